"""Metrics that are the mean of a score per row. A family's statistics are its sum and its rows."""

from functools import partial

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, ratio
from glue_diag.stats.draws import PseudoRows


def sum_groups(values: Floats, groups: Ints) -> Floats:
    """A column for each group, numbered from 0.

    >>> sum_groups(np.array([1, 0.5, 0]), np.array([0, 0, 1])).tolist()
    [[1.5, 0.0], [2.0, 1.0]]
    """
    return np.array([np.bincount(groups, values), np.bincount(groups)], np.float64)


def mean(sums: Floats) -> Floats:
    total, rows = sums
    return ratio(total, rows)


def prior_at_ends(lowest: float, highest: float) -> partial[Floats]:
    """Imaginary rows that score one end of the range or the other."""
    return partial(_prior, lowest, highest)


def _prior(lowest: float, highest: float, total: Floats, rows: PseudoRows) -> Floats:
    key = f"{lowest} to {highest}".encode()
    if (prior := rows.memo.get(key)) is None:
        ends = np.where(rows.answer < 0.5, lowest, highest)
        prior = rows.memo[key] = np.array([rows.weight * ends, rows.weight]).sum(axis=1)
    return prior


def round_range(values: Floats) -> tuple[float, float]:
    """The scale that some scores seem to be on: up to 1, 5 or a power of ten, from 0 or below.

    >>> round_range(np.array([0.2, 1.0000001])), round_range(np.array([-12.0, 41.0]))
    ((0.0, 1.0), (-100.0, 100.0))
    """
    size = float(np.abs(values).max()) - 1e-6
    top = 1.0 if size <= 1 else 5.0 if size <= 5 else float(10 ** np.ceil(np.log10(size)))
    return -top if values.min() < -1e-6 else 0.0, top
