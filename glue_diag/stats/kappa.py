"""Agreement between labellers, beyond chance."""

import numpy as np

from glue_diag.stats.arrays import Ints


def fleiss_kappa(votes: Ints) -> float | None:
    """Fleiss' kappa of a table with a row per item and the number of votes for each label.

    Items may have different numbers of votes, at least two, and each then counts equally. With
    no item, or only one label in use, kappa is undefined.

    >>> fleiss_kappa(np.array([[2, 0], [0, 2], [1, 1], [1, 1]]))
    0.0
    """
    if np.count_nonzero(votes.sum(axis=0)) < 2:
        return None
    sizes = votes.sum(axis=1)
    observed = ((votes * (votes - 1)).sum(axis=1) / (sizes * (sizes - 1))).mean()
    expected = np.square((votes / sizes[:, None]).mean(axis=0)).sum()
    return float((observed - expected) / (1 - expected))
