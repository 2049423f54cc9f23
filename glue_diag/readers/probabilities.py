"""Telling probabilities from logits and other scores, by what most of a file's rows are."""

import numpy as np
from numpy.typing import NDArray

from glue_diag.errors import counted, listing, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.scores import Scores
from glue_diag.readers.table import Table

ROUNDING = 0.0101
"""How far outside 0 to 1 a probability may lie, as 1 - p - q does when p and q were rounded."""


def as_probabilities(
    scores: Scores, table: Table
) -> tuple[NDArray[np.float64] | None, list[Finding]]:
    """The scores as probabilities, or None where some or all are of another kind."""
    values = scores.values
    what = f"{table.source}: the scores in {listing(map(quoted, scores.columns), 3)}"
    sums, lowest, highest = values.sum(axis=1), values.min(axis=1), values.max(axis=1)
    slack = min(max(0.02, 0.005 * len(scores.classes)), 0.5) + 1e-8
    for whole in (1, 100):
        in_range = (lowest >= -ROUNDING * whole) & (highest <= (1 + slack) * whole)
        sound = in_range & (np.abs(sums / whole - 1) <= slack)
        if sound.all():
            clipped = values.clip(min=0)
            return clipped / clipped.sum(axis=1, keepdims=True), []
        # Logits are seldom all positive with a sum of 1.
        if sound.mean() > 0.25:
            odd = np.flatnonzero(~sound).tolist()
            message = (
                f"{what} are probabilities on all but {counted(len(odd), 'row')} "
                f"({listing(map(table.line, odd), 5)}), so calibration is left out."
            )
            # Independent sigmoids often sum to 1, and are no fault where they do not.
            if in_range.all():
                return None, [notice("not-probabilities", message)]
            return None, [warning("not-probabilities", f"{message} Run those examples again.")]

    between_0_and_1 = np.mean((lowest >= -ROUNDING) & (highest <= 1 + ROUNDING)) >= 0.9
    unnormalised = scores.called_probabilities and lowest.min() >= 0
    if unnormalised or (between_0_and_1 and not scores.called_logits):
        message = f"{what} do not sum to 1, so calibration is left out."
        return None, [notice("not-probabilities", message)]
    finding = notice("logits", f"{what} were read as logits, and put through a softmax.")
    return softmax(values), [finding]


def softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row of scores as probabilities: NaN for a row whose highest score is not finite.

    >>> softmax(np.array([[1000, 1000, -np.inf], [-np.inf, -np.inf, -np.inf]])).tolist()
    [[0.5, 0.5, 0.0], [nan, nan, nan]]
    """
    with np.errstate(invalid="ignore"):
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
