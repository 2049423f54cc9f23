"""The statistics of questions with several right options, and of answers that are spans of text.

A task's metrics read one table between them, so that they are resampled under the same weights
and their mean has an honest interval.
"""

import re
import string
from collections import Counter
from collections.abc import Sequence

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask
from glue_diag.stats.counts import any_answer_prior, count_groups, f1_by_class, split_counts
from glue_diag.stats.draws import PseudoRows

_OPTION_COUNTS = 7
"""The rows that the counts of two labels take."""
_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def option_table(gold: Ints, answers: Ints, questions: Ints, passages: Ints) -> Floats:
    """For each passage: its options' counts, the questions wholly right, and all its questions."""
    passage_of = np.empty(questions.max() + 1, np.int64)
    passage_of[questions] = passages
    flawless = np.bincount(questions, gold != answers) == 0
    return np.vstack(
        [
            count_groups(gold, answers, passages, labels=2),
            np.bincount(passage_of, flawless),
            np.bincount(passage_of),
        ]
    )


def option_prior(total: Floats, rows: PseudoRows) -> Floats:
    counts = total[:_OPTION_COUNTS]
    questions_per_option = total[-1] / split_counts(counts)[1].sum()
    return np.vstack([any_answer_prior(counts, rows), _coin_flips(rows) * questions_per_option])


def overlap(answer: str, right_answers: Sequence[str]) -> tuple[float, float]:
    """ReCoRD's token F1 and exact match, each against the right answer that suits it best.

    >>> overlap("The West Brom.", ["West Bromwich", "Albion"])
    (0.5, 0.0)
    """
    given, golds = _tokens(answer), list(map(_tokens, right_answers))
    shared = ((Counter(given) & Counter(gold)).total() for gold in golds)
    f1 = max(2 * n / max(len(given) + len(g), 1) for n, g in zip(shared, golds, strict=True))
    return f1, float(given in golds)


def _tokens(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION)).split()


def entity_table(f1: Floats, exact: Mask, passages: Ints) -> Floats:
    """For each passage: the sum of its queries' token F1, their exact matches, and their number."""
    return np.vstack([np.bincount(passages, amounts) for amounts in (f1, exact, None)])


def entity_prior(_: Floats, rows: PseudoRows) -> Floats:
    return _coin_flips(rows)[[0, 0, 1]]


def _coin_flips(rows: PseudoRows) -> Floats:
    """The weight of the imaginary rows that are wholly right, and of them all."""
    right = np.where(rows.answer < 0.5, rows.weight, 0)
    return np.vstack([right.sum(axis=0), rows.weight.sum(axis=0)])


def option_f1(table: Floats) -> Floats:
    return np.asarray(f1_by_class(table[:_OPTION_COUNTS])[1])
