"""Pearson's and Spearman's correlations, resampled under the same weights.

The table has a column per row: six moments of the values, then the same six of their ranks. Both
are standardised, so that two models' answers can be exchanged whatever scales they are on.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np

from glue_diag.stats.arrays import Floats, Ints
from glue_diag.stats.draws import Draws, PseudoRows
from glue_diag.stats.tally import Tally

_VALUES, _RANKS = slice(0, 6), slice(6, 12)
_BLOCK = 1 << 17
"""Weights are drawn about this many at a time, which the processor's cache holds."""


class CorrelationTally(Tally):
    """Ranks depend on every row's weight, so they cannot be resampled by adding up columns."""

    additive = False

    def __init__(self, gold: Floats, answers: Floats) -> None:
        super().__init__(_correlation_table(gold, answers))
        self._gold, self._answers = gold, answers
        self._sums: dict[Draws, Floats] = {}

    def reweighted(self, tallies: Sequence[Self], draws: Draws) -> Iterator[Floats]:
        for tally in tallies:
            if draws not in tally._sums:
                rows = tally._gold, tally._answers
                tally._sums[draws] = reweighted_sums(*rows, draws.resamples, draws.row_weights())
            yield tally._sums[draws]


def _correlation_table(gold: Floats, answers: Floats) -> Floats:
    ranks = (_ranker(values)(np.ones((len(values), 1)))[:, 0] for values in (gold, answers))
    return np.vstack(
        [_moments(standardised(gold), standardised(answers)), _moments(*map(standardised, ranks))]
    )


def reweighted_sums(
    gold: Floats, answers: Floats, resamples: int, random: np.random.Generator
) -> Floats:
    """The table's sums under Exponential(1) weights, with the rows ranked anew each time."""
    n = len(gold)
    values = _correlation_table(gold, answers)[_VALUES]
    rankers = _ranker(gold), _ranker(answers)
    blocks, step = [], max(_BLOCK // n, 1)
    for done in range(0, resamples, step):
        weights = random.standard_exponential((n, min(step, resamples - done)))
        total = weights.sum(axis=0)
        # Weighted ranks have their mean at half the total weight, so these are centred.
        x, y = (rank(weights) - total / 2 for rank in rankers)
        xx, yy, xy = (np.einsum("nr,nr,nr->r", weights, a, b) for a, b in ((x, x), (y, y), (x, y)))
        unit = np.square(total) / 12  # The variance of ranks, which the prior takes to be 1.
        zero = np.zeros_like(total)
        blocks.append(
            np.vstack([values @ weights, total, zero, zero, xx / unit, yy / unit, xy / unit])
        )
    return np.hstack(blocks)


def _ranker(values: Floats) -> Callable[[Floats], Floats]:
    """From weights to each row's rank: the weight below it, and half of that tied with it."""
    order: Ints = np.argsort(values, kind="stable")
    first, last = (np.searchsorted(values[order], values, side) for side in ("left", "right"))

    def rank(weights: Floats) -> Floats:
        below = np.zeros((len(values) + 1, weights.shape[1]))
        np.cumsum(weights[order], axis=0, out=below[1:])
        ranks: Floats = (below[first] + below[last]) / 2
        return ranks

    return rank


def standardised(values: Floats) -> Floats:
    if values.min() == values.max():
        return np.zeros(len(values))
    scaled = values / abs(values).max()  # The squares of a diverged model's answers would overflow.
    standard: Floats = (scaled - scaled.mean()) / scaled.std()
    return standard


def _moments(x: Floats, y: Floats) -> Floats:
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y])


def _correlation(moments: Floats) -> Floats:
    n, x, y, xx, yy, xy = moments
    spread = np.maximum(n * xx - x * x, 0) * np.maximum(n * yy - y * y, 0)
    defined = spread > 1e-12 * n**4
    value = np.divide(n * xy - x * y, np.sqrt(spread), out=np.zeros(np.shape(n)), where=defined)
    return np.asarray(np.clip(value, -1, 1))


def prior(_: Floats, rows: PseudoRows) -> Floats:
    """Imaginary rows whose gold and answer lie a standard deviation out, each on either side."""
    x, y = (np.where(uniform < 0.5, -1.0, 1.0) for uniform in (rows.gold, rows.answer))
    return np.tile((_moments(x, y) * rows.weight).sum(axis=1), (2, 1))


def pearson(sums: Floats) -> Floats:
    return _correlation(sums[_VALUES])


def spearman(sums: Floats) -> Floats:
    return _correlation(sums[_RANKS])


def spreads(total: Floats) -> tuple[float, float]:
    """The sums of squares of the gold and of the answers: 0 where they are constant."""
    *_, gold, answers, _ = total[_VALUES]
    return gold, answers
