"""The delta method, for slices whose tables would be too large to resample.

A table's height grows with the labels and the seeds, and the cost of resampling it with the square
of that. But over many families a metric is close to linear. Each family then comes down to one
number, its influence on the score, and those numbers are resampled in the table's place.
"""

from collections.abc import Sequence

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.metrics import Metric
from glue_diag.stats.resample import EXACT_FAMILIES
from glue_diag.stats.tally import Tally

TALLEST = 64
"""The most statistics that a model's seeds may have between them, and be resampled as they are."""
_STEP = 1e-3


def is_too_large(seeds: Sequence[Tally]) -> bool:
    tall = sum(seed.height for seed in seeds) > TALLEST
    return tall and seeds[0].additive and seeds[0].families > EXACT_FAMILIES


def gradient(metric: Metric, total: Floats) -> Floats:
    """How the metric changes with each statistic. From 0, where it may jump, by a whole row."""
    if metric.undefined(total):
        return np.zeros(len(total))
    up, down = np.where(total == 0, 1, _STEP), np.where(total == 0, 0, _STEP)
    above = metric.compute(total[:, None] + np.diag(up))
    below = metric.compute(total[:, None] - np.diag(down))
    return np.asarray((above - below) / (up + down))


def influences(slopes: Floats, tally: Tally) -> Floats:
    """Each family's share of a change in the score."""
    # Single precision, so that rounding cannot tell equal families apart.
    return tally.project(slopes).astype(np.float32).astype(np.float64)
