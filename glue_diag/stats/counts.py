"""Answers reduced to the few counts that every classification metric is a function of.

For K labels the counts are 3K + 1 numbers along the first axis: the right answers for each label,
the gold labels, and the answers given, of which the last class is the unreadable ones. Counts add,
so a slice's are the sum of its families', and their size grows with K where a confusion matrix's
grows with its square.
"""

from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask, ratio
from glue_diag.stats.draws import PseudoRows
from glue_diag.stats.tally import Tally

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
    table_rows = gold, labels + gold, 2 * labels + answers
    cells = np.concatenate([row * size + groups for row in table_rows])
    amounts = np.concatenate([np.where(gold == answers, weights, 0), weights, weights])
    counts = np.bincount(cells, amounts, minlength=(3 * labels + 1) * size)
    return counts.reshape(-1, size).astype(np.float64, copy=False)


class LabelTally(Tally):
    """Label counts by family. With many labels the table is huge, so it is made only on request."""

    def __init__(self, gold: Ints, answers: Ints, families: Ints, labels: int) -> None:
        self._gold, self._answers, self._family_of, self._labels = gold, answers, families, labels
        self.height, self.families = 3 * labels + 1, int(families.max()) + 1

    @cached_property
    def table(self) -> Floats:
        return count_groups(self._gold, self._answers, self._family_of, self._labels)

    @cached_property
    def confusion(self) -> Ints:
        return confusion_matrix(self._gold, self._answers, self._labels)

    @cached_property
    def total(self) -> Floats:
        return counts_of(self.confusion)

    def project(self, coefficients: Floats) -> Floats:
        right, gold, answers = split_counts(coefficients)
        by_row = np.where(self._gold == self._answers, right[self._gold], 0.0)
        by_row += gold[self._gold] + answers[self._answers]
        return np.asarray(np.bincount(self._family_of, by_row), np.float64)


def confusion_matrix(gold: Ints, answers: Ints, labels: int) -> Ints:
    """Gold labels as rows, answers as columns, and a last column for unread answers."""
    cells = np.bincount(gold * (labels + 1) + answers, minlength=labels * (labels + 1))
    return cells.reshape(labels, labels + 1)


def counts_of(confusion: Ints) -> Floats:
    """The counts of a matrix from `confusion_matrix`."""
    parts = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return np.concatenate(parts).astype(np.float64)


def matthews(counts: Floats) -> Floats:
    """The K-class Matthews correlation (Gorodkin, 2004), 0 where it is undefined."""
    right, gold, answers = split_counts(counts)
    n = gold.sum(axis=0)
    squared = n * n
    covariance = n * right.sum(axis=0) - np.einsum("k...,k...->...", gold, answers[:-1])
    gold_spread = squared - np.einsum("k...,k...->...", gold, gold)
    answer_spread = squared - np.einsum("k...,k...->...", answers, answers)
    # With weights, a spread that is really 0 comes out as rounding error.
    defined = np.minimum(gold_spread, answer_spread) > 1e-12 * squared
    return ratio(covariance, np.sqrt(gold_spread * answer_spread * defined))


def accuracy(counts: Floats) -> Floats:
    right, gold, _ = split_counts(counts)
    return ratio(right.sum(axis=0), gold.sum(axis=0))


def macro_f1(counts: Floats) -> Floats:
    """The mean F1 of the labels that occur as gold or as an answer, as in scikit-learn."""
    _, gold, answers = split_counts(counts)
    occurring = gold + answers[:-1] > 1e-12
    return ratio(f1_by_class(counts).sum(axis=0), occurring.sum(axis=0))


def f1_by_class(counts: Floats) -> Floats:
    right, gold, answers = split_counts(counts)
    occurrences = gold + answers[:-1]
    return ratio(2 * right, np.where(occurrences > 1e-12, occurrences, 0))


def any_answer_prior(total: Floats, rows: PseudoRows) -> Floats:
    """The counts of imaginary rows: a gold label that occurs in the slice, and any answer."""
    return _prior(split_counts(total)[1] > 0, rows)


def rare_label_prior(total: Floats, rows: PseudoRows) -> Floats:
    """Prior counts for macro-F1, which changes abruptly when a rare label appears or vanishes.

    A label that occurs only as an answer may be gold too. One that does not occur at all is added
    only in the resamples that give it enough weight, which are fewer the larger the slice; in the
    others its rows stay wrong, as unread answers.
    """
    _, gold, answers = split_counts(total)
    occurs = gold + answers[:-1] > 0
    prior = _prior(occurs, rows)
    if occurs.all():
        return prior
    prior = prior.copy()
    imagined, lacking = split_counts(prior)[2], np.flatnonzero(~occurs)
    enough = gold.sum() * _NEW_LABEL_FAMILIES_PER_ROW
    traces = np.where(imagined[lacking] < enough, imagined[lacking], 0)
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
