"""Answers reduced to the few counts that every classification metric is a function of.

For K labels the counts are 3K + 1 numbers along the first axis: the right answers for each label,
the gold labels, and the answers given, of which the last class is the unreadable ones. Counts add,
so a slice's are the sum of its families', and their size grows with K where a confusion matrix's
grows with its square.
"""

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask
from glue_diag.stats.draws import PseudoRows

_MOST_REMEMBERED = 100
_NEW_LABEL_FAMILIES_PER_ROW = 1 / 200


def split_counts(counts: Floats) -> tuple[Floats, Floats, Floats]:
    """The right answers, the gold labels and the answers, each by class."""
    labels = len(counts) // 3
    return counts[:labels], counts[labels : 2 * labels], counts[2 * labels :]


def count_groups(
    gold: Ints, answers: Ints, groups: Ints, labels: int, weights: Floats | None = None
) -> Floats:
    """One column of counts for each group, numbered from 0. An unread answer is class `labels`.

    >>> count_groups(np.array([0, 1]), np.array([0, 0]), np.array([0, 0]), labels=2).T
    array([[1., 0., 1., 1., 2., 0., 0.]])
    """
    size = int(groups.max(initial=0)) + 1
    weights = np.ones(len(gold)) if weights is None else weights

    def tally(classes: Ints, height: int, amounts: Floats) -> Floats:
        totals = np.bincount(classes * size + groups, amounts, minlength=height * size)
        return totals.reshape(height, size).astype(np.float64, copy=False)

    return np.vstack(
        [
            tally(gold, labels, weights * (gold == answers)),
            tally(gold, labels, weights),
            tally(answers, labels + 1, weights),
        ]
    )


def confusion_matrix(gold: Ints, answers: Ints, labels: int) -> Ints:
    """Gold labels as rows, answers as columns, and a last column for unread answers."""
    cells = np.bincount(gold * (labels + 1) + answers, minlength=labels * (labels + 1))
    return cells.reshape(labels, labels + 1)


def counts_of(confusion: Ints) -> Floats:
    """The counts of a matrix from `confusion_matrix`."""
    parts = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return np.concatenate(parts).astype(np.float64)


def any_answer_prior(total: Floats, rows: PseudoRows) -> Floats:
    """The counts of imaginary rows: a gold label that occurs in the slice, and any answer."""
    return _prior(split_counts(total)[1] > 0, rows)


def rare_label_prior(total: Floats, rows: PseudoRows) -> Floats:
    """The same for a mean over the labels that occur, which jumps with the rarest of them.

    A label that occurs only as an answer may be gold too. One that does not occur at all is added
    only in the resamples that give it enough weight, which are fewer the larger the slice; in the
    others its rows stay wrong, as unread answers.
    """
    _, gold, answers = split_counts(total)
    occurs = gold + answers[:-1] > 0
    prior = _prior(occurs, rows).copy()
    imagined, lacking = split_counts(prior)[2], np.flatnonzero(~occurs)
    traces = imagined[lacking] * (imagined[lacking] < gold.sum() * _NEW_LABEL_FAMILIES_PER_ROW)
    imagined[lacking] -= traces
    imagined[-1] += traces.sum(axis=0)
    return prior


def _prior(golds: Mask, rows: PseudoRows) -> Floats:
    key, labels = golds.tobytes(), len(golds)
    if (prior := rows.memo.get(key)) is None:
        if len(rows.memo) * labels > _MOST_REMEMBERED:
            rows.memo.clear()
        gold = np.flatnonzero(golds)[(rows.gold.ravel() * golds.sum()).astype(np.int64)]
        answer = (rows.answer.ravel() * labels).astype(np.int64)
        resample = np.tile(np.arange(rows.gold.shape[1]), len(rows.gold))
        prior = rows.memo[key] = count_groups(gold, answer, resample, labels, rows.weight.ravel())
    return prior
