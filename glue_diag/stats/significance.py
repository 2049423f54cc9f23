"""Tests that treat a family as one observation, and Holm's correction."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from glue_diag.stats import linear
from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.metrics import Metric
from glue_diag.stats.resample import weighted_sums
from glue_diag.stats.tally import Tally

_TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Exchanged:
    """A difference between two models, and what it becomes when their answers are exchanged."""

    delta: float
    null: Floats
    differing: int
    """The families in which an exchange changes anything."""
    exact: bool = False
    """Whether `null` has every exchange, and not a random sample of them."""
    least: float = 0.0

    @property
    def p(self) -> float:
        """Two-sided, with ties counted against significance."""
        extreme = int(np.count_nonzero(abs(self.null) >= abs(self.delta) - _TIE))
        p = extreme / len(self.null) if self.exact else (extreme + 1) / (len(self.null) + 1)
        return min(max(p, self.least), 1.0)


def exchanges(
    metric: Metric, tallies: Sequence[Tally], pairs: Sequence[tuple[int, int]], draws: Draws
) -> Iterator[Exchanged]:
    """The permutation test for each pair of tallies, baseline first, family by family.

    Every exchange is tried where there are no more of them than resamples.
    """
    if linear.is_too_large(tallies[:1]):
        return (_exchange_influences(metric, tallies[a], tallies[b], draws) for a, b in pairs)
    return _exchanges(metric.compute, tallies, pairs, draws)


def _exchanges(
    compute: Callable[[Floats], Floats],
    tallies: Sequence[Tally],
    pairs: Sequence[tuple[int, int]],
    draws: Draws,
) -> Iterator[Exchanged]:
    @cache
    def random_shifts() -> list[Floats | int]:
        """Exchanging is linear in the tables, so one sum under random signs serves every pair."""
        halves = _halves([tally.table - tallies[0].table for tally in tallies[1:]])
        return [0, *np.split(weighted_sums(halves, draws.signs, draws), len(tallies) - 1)]

    for first, second in pairs:
        before, after = tallies[first], tallies[second]
        differing = int(np.count_nonzero((before.table != after.table).any(axis=0)))
        exact = differing < draws.resamples.bit_length()
        if exact:
            bits = np.arange(2**differing) >> np.arange(differing)[:, None] & 1
            shift = _halves([after.table - before.table]) @ (2.0 * bits - 1)
        else:
            shift = random_shifts()[second] - random_shifts()[first]
        middle = (before.total + after.total)[:, None] / 2
        delta = float(compute(after.total) - compute(before.total))
        yield Exchanged(delta, compute(middle + shift) - compute(middle - shift), differing, exact)


def _halves(differences: Sequence[Floats]) -> Floats:
    """Half of the tables' differences, in the families that have any."""
    stacked = np.vstack(differences)
    halves: Floats = stacked[:, stacked.any(axis=0)] / 2
    # A sign is as likely as its opposite, so fixing each column's gives the same p whichever
    # model is the baseline.
    halves *= np.sign(halves[(halves != 0).argmax(axis=0), np.arange(halves.shape[1])])
    return halves


def _exchange_influences(metric: Metric, before: Tally, after: Tally, draws: Draws) -> Exchanged:
    """The test on the metric's linear form at the models' mean, which no exchange moves."""
    slopes = linear.gradient(metric, (before.total + after.total) / 2)
    tallies = [Tally(linear.influences(slopes, tally)[None]) for tally in (before, after)]
    (test,) = _exchanges(lambda sums: sums[0], tallies, [(0, 1)], draws)
    # A little less than the linear difference, so that rounding breaks no tie; and never more
    # than the true one, whose sign the verdict takes.
    true = float(metric.compute(after.total) - metric.compute(before.total))
    delta = np.clip(test.delta * (1 - 1e-5), min(true, 0), max(true, 0))
    return replace(test, delta=float(delta))


def tail_p(differences: Floats, families: int) -> float:
    """Twice the smaller share of resampled differences on one side of 0."""
    tail = min(np.count_nonzero(differences <= _TIE), np.count_nonzero(differences >= -_TIE))
    return min(max((2 * tail + 1) / (len(differences) + 1), smallest_p(families)), 1.0)


def smallest_p(families: int) -> float:
    """No sign test on this many families can give less.

    >>> smallest_p(6)
    0.03125
    """
    return 2.0 ** (1 - families)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment.

    >>> holm([0.25, 0.0625, 0.125])
    [0.25, 0.1875, 0.25]
    """
    p = np.array(p_values, dtype=np.float64)
    order = np.argsort(p, kind="stable")
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return [float(value) for value in p]
