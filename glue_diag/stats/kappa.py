"""Agreement between labellers, beyond chance."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean


def fleiss_kappa(items: Sequence[Counter[int]]) -> float | None:
    """Fleiss' kappa of items that each have a number of votes for some labels.

    Items may have different numbers of votes, at least two, and each then counts equally. With
    no item, or only one label in use, kappa is undefined.

    >>> fleiss_kappa([Counter(votes) for votes in ([0, 0], [1, 1], [0, 1], [0, 1])])
    0.0
    """
    agreements = []
    shares: dict[int, float] = defaultdict(float)
    for votes in items:
        size = votes.total()
        agreements.append(sum(n * (n - 1) for n in votes.values()) / (size * (size - 1)))
        for label, count in votes.items():
            shares[label] += count / size
    if len(shares) < 2:
        return None
    expected = sum((share / len(items)) ** 2 for share in shares.values())
    return (fmean(agreements) - expected) / (1 - expected)
