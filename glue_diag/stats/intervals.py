"""Intervals from a Bayesian bootstrap over families, with half a family of prior."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.metrics import Metric
from glue_diag.stats.resample import weighted_sums

FEWEST_FAMILIES = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """One model on one slice: for each seed, statistics with a column per family."""

    metric: Metric
    seeds: Sequence[Floats]
    rows: int
    originals: Sequence[int] = ()
    """For each seed, the first that gives the same answers on the whole suite."""

    @property
    def families(self) -> int:
        return int(self.seeds[0].shape[1])

    @cached_property
    def values(self) -> Floats:
        """Each seed's score."""
        return np.array([self.metric.compute(tables.sum(axis=1)) for tables in self.seeds])

    @property
    def value(self) -> float:
        """The mean of the seeds' scores, never the score of their pooled rows."""
        return float(self.values[0] + (self.values - self.values[0]).mean())

    @cached_property
    def undefined(self) -> str | None:
        """Why the metric has no value, for any seed. Such a seed counts as 0."""
        reasons = [self.metric.undefined(tables.sum(axis=1)) for tables in self.seeds]
        given = [reason for reason in reasons if reason]
        if 0 < len(given) < len(reasons):
            return f"{given[0]} in {len(given)} of {len(reasons)} seeds"
        return given[0] if given else None

    @cached_property
    def distinct(self) -> dict[int, int]:
        """Each seed that is not a copy of an earlier one, with its number of copies.

        They are sorted by their statistics, since their order decides which family gets which
        random weight, and must not depend on the order of the suite's rows.
        """
        copies = Counter(self.originals or range(len(self.seeds)))
        if len(copies) == 1:
            return copies

        def statistics(seed: int) -> list[float]:
            tables = self.seeds[seed]
            return [*tables.sum(axis=1).round(6), *np.square(tables).sum(axis=1).round(6)]

        return {seed: copies[seed] for seed in sorted(copies, key=statistics)}


def resample(samples: Sequence[Sample], draws: Draws) -> list[Floats]:
    """Resampled scores of one model, or of two on the same rows under the same family weights."""
    tables = np.vstack([sample.seeds[seed] for sample in samples for seed in sample.distinct])
    totals = tables.sum(axis=1, keepdims=True)
    sums = np.maximum(totals + weighted_sums(tables, draws.centred_weights, draws), 0)
    height = len(samples[0].seeds[0])
    parts = zip(totals.reshape(-1, height), sums.reshape(-1, height, draws.resamples), strict=True)
    scores = []
    for side, sample in enumerate(samples):
        mean = np.zeros(draws.resamples)
        for copies in sample.distinct.values():
            total, weighted = next(parts)
            prior = sample.metric.prior(total, draws.priors[side]) * (sample.rows / sample.families)
            mean += sample.metric.compute(weighted + prior) * (copies / len(sample.seeds))
        # Copies of one run say nothing about the spread between runs, so they are not counted.
        if (count := len(sample.distinct)) > 1:
            error = sample.values[list(sample.distinct)].std(ddof=1) / np.sqrt(count)
            mean += error * draws.student(count - 1, side)
        scores.append(mean)
    return scores


@cache
def expanded_tail(families: int, confidence: float) -> float:
    """The share to cut from each tail. Few families make a bootstrap too narrow, so cut less.

    >>> round(expanded_tail(11, 0.95), 4), round(expanded_tail(10**6, 0.95), 4)
    (0.0097, 0.025)
    """
    from scipy.special import stdtrit

    t = float(stdtrit(families - 1, (1 + confidence) / 2))
    return NormalDist().cdf(-t * (families / (families - 1)) ** 0.5)


def interval(
    scores: Floats, value: float, families: int, confidence: float, bounds: tuple[float, float]
) -> tuple[float, float]:
    """The expanded percentile interval, widened to hold `value` and kept within `bounds`."""
    tail = expanded_tail(families, confidence)
    low, high = np.clip(np.quantile(scores, [tail, 1 - tail]), *bounds)
    return min(float(low), value), max(float(high), value)
