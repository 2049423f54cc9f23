"""Tests that treat a family as one observation, and Holm's correction."""

from collections.abc import Sequence

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.metrics import Metric
from glue_diag.stats.resample import weighted_sums

_TIE = 1e-12


def permutation_p(metric: Metric, first: Floats, second: Floats, draws: Draws) -> float:
    """How often exchanging two models' answers, family by family, gives so large a difference.

    Every exchange is tried where there are no more of them than resamples.
    """
    totals = first.sum(axis=1, keepdims=True), second.sum(axis=1, keepdims=True)
    observed = abs(metric.compute(totals[1]) - metric.compute(totals[0]))[0]
    if observed <= _TIE:
        return 1.0
    halves = (second - first)[:, (second != first).any(axis=0)] / 2
    # A sign is as likely as its opposite, so fixing each column's gives the same p whichever
    # model is the baseline.
    halves *= np.sign(halves[(halves != 0).argmax(axis=0), np.arange(halves.shape[1])])
    differing = halves.shape[1]
    exact = differing < draws.resamples.bit_length()
    if exact:
        bits = np.arange(2**differing) >> np.arange(differing)[:, None] & 1
        shift = halves @ (2.0 * bits - 1)
    else:
        shift = weighted_sums(halves, draws.signs, draws)
    middle = (totals[0] + totals[1]) / 2
    differences = abs(metric.compute(middle + shift) - metric.compute(middle - shift))
    extreme = np.count_nonzero(differences >= observed - _TIE)
    return extreme / len(differences) if exact else (extreme + 1) / (len(differences) + 1)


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
