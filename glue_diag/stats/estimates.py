"""The estimate for one model on one slice, and for the difference between two."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.intervals import FEWEST_FAMILIES, Sample, Seeds, interval, resample
from glue_diag.stats.metrics import Undefined
from glue_diag.stats.significance import Exchanged, exchanges, tail_p

TOO_FEW_FAMILIES = f"fewer than {FEWEST_FAMILIES} families"


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    no_interval: str | None = None


@dataclass(frozen=True, eq=False)
class Resampled:
    """A score or a difference, with all that its interval and test need."""

    value: float
    over_families: Floats
    """Its value in each resample of the families."""
    seeds: tuple[Seeds, ...]
    """The model's, after the baseline's if it is a difference."""
    families: int
    bounds: tuple[float, float]
    no_interval: str | None
    draws: Draws
    exchanged: Exchanged | None = None
    """The permutation test of a difference between single runs."""

    @cached_property
    def values(self) -> Floats:
        """Its value in each resample, with the variation between seeds."""
        noise = [seeds.noise(self.draws, side) for side, seeds in enumerate(self.seeds)]
        return self.over_families + noise[-1] - sum(noise[:-1])

    def estimate(self, confidence: float) -> Estimate:
        if self.no_interval:
            return Estimate(self.value, no_interval=self.no_interval)
        ends = interval(self.values, self.value, self.families, confidence, self.bounds)
        return Estimate(self.value, *ends)

    @property
    def p(self) -> float:
        """The two-sided p-value of a difference."""
        if self.exchanged:
            return self.exchanged.p
        if self.no_interval or abs(self.value) <= 1e-12:
            return 1.0
        return tail_p(self.values, self.families)


def _why_no_interval(sample: Sample) -> str | None:
    """Why the slice itself allows no interval, whatever the answers are."""
    if sample.undefined is Undefined.CONSTANT_GOLD:
        return Undefined.CONSTANT_GOLD
    return TOO_FEW_FAMILIES if sample.families < FEWEST_FAMILIES else None


def resample_score(sample: Sample, draws: Draws) -> Resampled:
    reason = _why_no_interval(sample)
    (scores,) = [np.zeros(draws.resamples)] if reason else resample([sample], draws)
    bounds = sample.metric.lowest, sample.metric.highest
    return Resampled(sample.value, scores, (sample.spread,), sample.families, bounds, reason, draws)


def estimate_score(sample: Sample, draws: Draws, confidence: float) -> Estimate:
    if sample.undefined:
        return Estimate(sample.value, no_interval=sample.undefined)
    return resample_score(sample, draws).estimate(confidence)


def resample_difference(baseline: Sample, model: Sample, draws: Draws) -> Resampled:
    """The model's score less the baseline's, on the same rows."""
    reason = _why_no_interval(model)
    differences = np.zeros(draws.resamples)
    if reason is None:
        before, after = resample([baseline, model], draws)
        differences = after - before
    exchanged = None
    if len(baseline.distinct) == len(model.distinct) == 1:
        tallies = [baseline.seeds[0], model.seeds[0]]
        (exchanged,) = exchanges(model.metric, tallies, [(0, 1)], draws)
    span = model.metric.highest - model.metric.lowest
    return Resampled(
        model.value - baseline.value,
        differences,
        (baseline.spread, model.spread),
        model.families,
        (-span, span),
        reason,
        draws,
        exchanged,
    )
