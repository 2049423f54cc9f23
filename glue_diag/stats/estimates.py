"""The estimate for one model on one slice, and for the difference between two."""

from dataclasses import dataclass

import numpy as np

from glue_diag.stats.draws import Draws
from glue_diag.stats.intervals import FEWEST_FAMILIES, Sample, interval, resample
from glue_diag.stats.metrics import CONSTANT_GOLD
from glue_diag.stats.significance import permutation_p, tail_p

TOO_FEW_FAMILIES = f"fewer than {FEWEST_FAMILIES} families"


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    no_interval: str | None = None


def why_no_interval(sample: Sample) -> str | None:
    """Why the slice itself allows no interval, whatever the answers are."""
    if sample.undefined == CONSTANT_GOLD:
        return CONSTANT_GOLD
    return TOO_FEW_FAMILIES if sample.families < FEWEST_FAMILIES else None


def estimate_score(sample: Sample, draws: Draws, confidence: float) -> Estimate:
    if reason := sample.undefined or why_no_interval(sample):
        return Estimate(sample.value, no_interval=reason)
    (scores,) = resample([sample], draws)
    bounds = sample.metric.lowest, sample.metric.highest
    return Estimate(
        sample.value, *interval(scores, sample.value, sample.families, confidence, bounds)
    )


def estimate_difference(
    baseline: Sample, model: Sample, draws: Draws, confidence: float
) -> tuple[Estimate, float]:
    """The difference, model minus baseline, and its two-sided p-value."""
    delta = model.value - baseline.value
    reason = why_no_interval(model)
    differences = np.zeros(1)
    if reason is None:
        before, after = resample([baseline, model], draws)
        differences = after - before
    if len(baseline.distinct) == len(model.distinct) == 1:
        p = permutation_p(model.metric, baseline.seeds[0], model.seeds[0], draws)
    else:
        p = tail_p(differences, model.families) if abs(delta) > 1e-12 else 1.0
    if reason:
        return Estimate(delta, no_interval=reason), p
    span = model.metric.highest - model.metric.lowest
    return Estimate(
        delta, *interval(differences, delta, model.families, confidence, (-span, span))
    ), p
