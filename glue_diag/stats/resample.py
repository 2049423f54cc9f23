"""Randomly weighted sums of families: the one step behind every interval and test."""

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws, Pool

EXACT_FAMILIES = 512
"""The most families that get a draw of their own; see `weighted_sums`."""


def weighted_sums(tables: Floats, pool: Pool, draws: Draws) -> Floats:
    """Sum the columns of `tables`, one per family, under weights of mean 0 and variance 1.

    The families are sorted first, so that the result does not depend on the order of the rows.
    Past EXACT_FAMILIES, only the most influential are weighted one by one: the large ones, and
    those with a rare kind of answer, which are what makes a sum skewed. The sum of the many others
    is drawn from the normal distribution with its exact covariance, at a cost that does not grow.
    """
    if tables.shape[1] <= EXACT_FAMILIES:
        return pool.weigh(tables[:, np.lexsort(tables)])
    moments = tables @ tables.T
    variances, axes = _principal_axes(moments)
    # Single precision, so that rounding cannot rank equal families apart.
    leverage = np.square((axes / np.sqrt(variances)).T @ tables).sum(axis=0).astype(np.float32)
    leading = np.flatnonzero(leverage >= np.partition(leverage, -EXACT_FAMILIES)[-EXACT_FAMILIES])
    order = np.lexsort(np.vstack([tables[:, leading], -leverage[leading]]))
    influential = tables[:, leading[order[:EXACT_FAMILIES]]]
    rest = moments - influential @ influential.T
    variances, axes = _principal_axes(rest)
    # A count that is 0 must stay exactly 0, or macro-F1 would take rounding error for a label.
    axes[rest.diagonal() == 0] = 0
    root: Floats = (axes * np.sqrt(variances)) @ axes.T
    return pool.weigh(influential) + root @ draws.normals(len(tables))


def _principal_axes(moments: Floats) -> tuple[Floats, Floats]:
    variances, axes = np.linalg.eigh(moments)
    kept = variances > 1e-12 * abs(variances).max()
    return variances[kept], axes[:, kept]
