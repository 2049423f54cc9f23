"""How well probabilities match outcomes."""

from dataclasses import dataclass

import numpy as np

from glue_diag.stats.arrays import Floats, Ints

BINS = 10
_SMALLEST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class Bin:
    """The rows whose top probability is above `low` and at most `high`."""

    low: float
    high: float
    n: int
    confidence: float
    accuracy: float


def reliability(gold: Ints, probabilities: Floats) -> tuple[Bin, ...]:
    """Mean confidence and accuracy of the top label, in the equal-width bins that hold any row."""
    top = probabilities.argmax(axis=1)
    confidence, right = probabilities[np.arange(len(top)), top], top == gold
    edges = np.arange(BINS + 1) / BINS
    bins = np.searchsorted(edges[1:-1], confidence)
    sizes, sure, correct = (np.bincount(bins, w, BINS) for w in (None, confidence, right))
    return tuple(
        Bin(float(edges[i]), float(edges[i + 1]), int(n), float(sure[i] / n), float(correct[i] / n))
        for i, n in enumerate(sizes)
        if n
    )


def expected_error(bins: tuple[Bin, ...]) -> float:
    """The top-label expected calibration error (ECE)."""
    return sum(b.n * abs(b.accuracy - b.confidence) for b in bins) / sum(b.n for b in bins)


def brier(gold: Ints, probabilities: Floats) -> float:
    """The squared error summed over the labels, from 0 to 2."""
    on_gold = probabilities[np.arange(len(gold)), gold]
    return float((np.square(probabilities).sum(axis=1) - 2 * on_gold + 1).mean())


def log_loss(gold: Ints, probabilities: Floats) -> float:
    """In nats. A probability rounded to 0 is counted as 1e-15."""
    on_gold = probabilities[np.arange(len(gold)), gold]
    return float(-np.log(np.maximum(on_gold, _SMALLEST_PROBABILITY)).mean())
