"""The F1 scores and exact matches of benchmark tasks.

A task's metrics read one table between them, so that they are resampled under the same weights
and their mean has an honest interval.
"""

import numpy as np

from glue_diag.stats.arrays import Floats, Ints
from glue_diag.stats.counts import any_answer_prior, count_groups, split_counts
from glue_diag.stats.draws import PseudoRows
from glue_diag.stats.metrics import Metric

_OPTION_COUNTS = 7
"""The rows that the counts of two labels take."""


def _f1_by_class(counts: Floats) -> Floats:
    right, gold, answers = split_counts(counts)
    occurrences = gold + answers[:-1]
    f1: Floats = np.divide(
        2 * right, occurrences, out=np.zeros(right.shape), where=occurrences > 1e-12
    )
    return f1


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


def _option_prior(total: Floats, rows: PseudoRows) -> Floats:
    counts = total[:_OPTION_COUNTS]
    questions_per_option = total[-1] / split_counts(counts)[1].sum()
    return np.vstack([any_answer_prior(counts, rows), _coin_flips(rows) * questions_per_option])


def entity_table(f1: Floats, exact: Floats, passages: Ints) -> Floats:
    """For each passage: the sum of its queries' token F1, their exact matches, and their number."""
    return np.vstack([np.bincount(passages, amounts) for amounts in (f1, exact, None)])


def _entity_prior(_: Floats, rows: PseudoRows) -> Floats:
    return _coin_flips(rows)[[0, 0, 1]]


def _coin_flips(rows: PseudoRows) -> Floats:
    """The weight of the imaginary rows that are wholly right, and of them all."""
    return np.vstack([(rows.weight * (rows.answer < 0.5)).sum(axis=0), rows.weight.sum(axis=0)])


POSITIVE_F1 = Metric("positive_f1", "F1", lambda counts: _f1_by_class(counts)[1])
CLASS_F1 = Metric("class_f1", "F1", lambda counts: _f1_by_class(counts).mean(axis=0))
"""Unlike macro-F1, it counts a label that does not occur, as 0."""
OPTION_F1 = Metric(
    "option_f1", "F1a", lambda table: _f1_by_class(table[:_OPTION_COUNTS])[1], _option_prior
)
QUESTION_MATCH = Metric("question_match", "EM", lambda table: table[-2] / table[-1], _option_prior)
TOKEN_F1 = Metric("token_f1", "F1", lambda table: table[0] / table[2], _entity_prior)
ENTITY_MATCH = Metric("entity_match", "EM", lambda table: table[1] / table[2], _entity_prior)
