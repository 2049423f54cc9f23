"""Intervals and tests for a mean of scores, such as a benchmark's over its tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import Estimate, why_no_interval
from glue_diag.stats.intervals import Sample, interval
from glue_diag.stats.metrics import Metric
from glue_diag.stats.resample import weighted_sums
from glue_diag.stats.significance import smallest_p

_TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Resampled:
    """A score or a difference, and its value in each resample."""

    value: float
    draws: Floats
    families: int
    """For a mean of independent scores, the number that would leave its variance as uncertain."""
    bounds: tuple[float, float]
    no_interval: str | None = None

    @classmethod
    def of(cls, sample: Sample, draws: Floats) -> "Resampled":
        bounds = sample.metric.lowest, sample.metric.highest
        return cls(sample.value, draws, sample.families, bounds, why_no_interval(sample))

    def __sub__(self, baseline: "Resampled") -> "Resampled":
        span = self.bounds[1] - self.bounds[0]
        delta, draws = self.value - baseline.value, self.draws - baseline.draws
        return Resampled(delta, draws, self.families, (-span, span), self.no_interval)

    def estimate(self, confidence: float) -> Estimate:
        if self.no_interval:
            return Estimate(self.value, no_interval=self.no_interval)
        ends = interval(self.draws, self.value, self.families, confidence, self.bounds)
        return Estimate(self.value, *ends)


def mean_of(terms: Sequence[Resampled], *, independent: bool) -> Resampled:
    """The mean of scores on the same families, or of `independent` ones with draws of their own.

    Those take the Welch–Satterthwaite degrees of freedom: a small task brings most of the
    variance, and knows it least well.
    """
    reason = next((term.no_interval for term in terms if term.no_interval), None)
    families = min(term.families for term in terms)
    if independent and len(terms) > 1 and not reason:
        variances = np.array([term.draws.var() for term in terms]) + _TIE
        degrees = np.array([term.families - 1 for term in terms])
        families = int(variances.sum() ** 2 / (np.square(variances) / degrees).sum()) + 1
    low, high = np.mean([term.bounds for term in terms], axis=0).tolist()
    value = sum(term.value for term in terms) / len(terms)
    draws = np.mean([term.draws for term in terms], axis=0)
    return Resampled(value, draws, families, (low, high), reason)


@dataclass(frozen=True, eq=False)
class Exchanged:
    """A difference between two models, and its value when their answers are exchanged at random."""

    delta: float
    draws: Floats
    differing: int
    """The families in which an exchange changes anything."""

    @property
    def p(self) -> float:
        """Two-sided, with ties counted, and never less than trying every exchange could give."""
        extreme = np.count_nonzero(abs(self.draws) >= abs(self.delta) - _TIE)
        return min(max((extreme + 1) / (len(self.draws) + 1), smallest_p(self.differing)), 1.0)


def mean_exchanged(terms: Sequence[Exchanged], *, independent: bool) -> Exchanged:
    counts = [term.differing for term in terms]
    return Exchanged(
        sum(term.delta for term in terms) / len(terms),
        np.mean([term.draws for term in terms], axis=0),
        sum(counts) if independent else max(counts),
    )


def exchanges(
    metrics: Sequence[Metric],
    tables: Sequence[Floats],
    pairs: Sequence[tuple[int, int]],
    draws: Draws,
) -> Iterator[list[Exchanged]]:
    """For each pair of tables, baseline first, each metric under exchanges family by family.

    Exchanging is linear in the tables, so one sum under random signs serves every pair.
    """
    halves = np.vstack([table - tables[0] for table in tables[1:]]) / 2
    halves = halves[:, halves.any(axis=0)]
    # Fixing each column's sign gives the same p whichever model is the baseline.
    halves *= np.sign(halves[(halves != 0).argmax(axis=0), np.arange(halves.shape[1])])
    signed = weighted_sums(halves, draws.signs, draws).reshape(len(tables) - 1, -1, draws.resamples)
    shifts = [np.zeros(signed.shape[1:]), *signed]
    totals = [table.sum(axis=1, keepdims=True) for table in tables]
    for first, second in pairs:
        middle, shift = (totals[first] + totals[second]) / 2, shifts[second] - shifts[first]
        above, below = middle + shift, middle - shift
        differing = np.count_nonzero((tables[first] != tables[second]).any(axis=0))
        yield [
            Exchanged(
                float((metric.compute(totals[second]) - metric.compute(totals[first]))[0]),
                metric.compute(above) - metric.compute(below),
                int(differing),
            )
            for metric in metrics
        ]
