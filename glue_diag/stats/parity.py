"""Parity: the share of minimal pairs, or larger groups, whose rows all get one readable answer."""

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask


def consistent_groups(answers: Ints, groups: Ints, labels: int) -> Mask:
    """Whether each group, numbered from 0, has one answer. An unread answer is class `labels`.

    >>> consistent_groups(np.array([1, 1, 0, 1, 2, 2]), np.array([0, 0, 1, 1, 2, 2]), 2).tolist()
    [True, False, False]
    """
    any_answer = np.empty(groups.max() + 1, np.int64)
    any_answer[groups] = answers
    faults = (answers != any_answer[groups]) | (answers == labels)
    return np.asarray(np.bincount(groups, faults) == 0)


def parity_table(answers: Ints, groups: Ints, families: Ints, labels: int) -> Floats:
    """For each family, its consistent groups and all its groups.

    Both are multiplied by the mean size of a group, since the prior is weighed in rows.
    """
    consistent = consistent_groups(answers, groups, labels)
    family_of = np.empty(len(consistent), np.int64)
    family_of[groups] = families
    counts = np.array([np.bincount(family_of, consistent), np.bincount(family_of)], np.float64)
    return counts * (len(answers) / len(consistent))
