"""A logistic regression on counts, by Newton's method.

Every report fits a few of these, in milliseconds. scikit-learn finds the same rates, but importing
it would take a quarter of the report's time.
"""

from typing import TYPE_CHECKING

import numpy as np

from glue_diag.stats.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PENALTY = 1e-3
"""On half the squared coefficients. It only keeps a cell with no events, or only events, from an
infinite coefficient."""
_TOLERANCE = 1e-8
"""For each trial, on the loss's slope and on what the last step gained."""
_MOST_STEPS = 100
_ROUNDING = 1e-12


def fitted_rates(design: "csr_array[np.float64]", events: Floats, trials: Ints) -> Floats:
    """The fitted rate of each cell. A cell is a row of `design`, which has no intercept added."""
    from scipy.sparse import csr_array
    from scipy.special import expit

    def loss(coefficients: Floats) -> float:
        odds = np.asarray(design @ coefficients)
        misfit = events @ np.logaddexp(0, -odds) + (trials - events) @ np.logaddexp(0, odds)
        return float(misfit + _PENALTY * coefficients @ coefficients / 2)

    coefficients, gain = np.zeros(design.shape[1]), np.inf
    for _ in range(_MOST_STEPS):
        rates: Floats = expit(np.asarray(design @ coefficients))
        slope = design.T @ (trials * rates - events) + _PENALTY * coefficients
        if max(abs(slope).max(), gain) <= _TOLERANCE * trials.sum():
            break
        weighted = design * (trials * rates * (1 - rates))[:, None]
        curvature = csr_array(design.T @ weighted).toarray() + _PENALTY * np.eye(len(slope))
        step = np.linalg.solve(curvature, -slope)
        gain = -(slope @ step) / 2
        # Far from the fit, a whole step can overshoot.
        ceiling = loss(coefficients) * (1 + _ROUNDING)
        while loss(coefficients + step) > ceiling:
            step /= 2
        coefficients = coefficients + step
    return rates
