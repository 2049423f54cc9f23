"""Telling rows that someone chose from those that a sample or a stopped job left."""

import numpy as np

from glue_diag.stats.arrays import Mask
from glue_diag.suites.suite import UNLABELLED, Suite

_MOST = 0.75
"""This share of a suite stands for the whole, however it was picked."""
_STANDARD_ERRORS = 5
"""Samples hardly ever miss a slice's share by this much, even those drawn by family."""


def is_chosen(answered: Mask, suite: Suite) -> bool:
    """Whether the answered rows lean to some slices or labels, unlike the suite as a whole."""
    labelled = suite.gold != UNLABELLED
    answered = answered & labelled
    share = answered.sum() / labelled.sum()
    if share >= _MOST or _is_broad_stretch(answered, suite):
        return False
    groups = [part.rows[labelled[part.rows]] for part in suite.slices]
    groups += [np.flatnonzero(suite.gold == label) for label in range(len(suite.labels))]
    sizes = np.array([len(rows) for rows in groups])
    counts = np.array([answered[rows].sum() for rows in groups])
    # The hypergeometric variance, and one row's grace for very small groups.
    variances = sizes * share * (1 - share) * (1 - sizes / labelled.sum())
    return bool((np.abs(counts - sizes * share) > _STANDARD_ERRORS * variances**0.5 + 1).any())


def _is_broad_stretch(answered: Mask, suite: Suite) -> bool:
    """Whether the rows follow one another, as a stopped job's do, and meet many phenomena."""
    positions = np.flatnonzero(answered[suite.gold != UNLABELLED])
    if positions[-1] - positions[0] >= len(positions):
        return False
    met = [bool(answered[part.rows].any()) for part in suite.slices if part.level == "phenomenon"]
    return sum(met) > max(len(met) / 4, 3)
