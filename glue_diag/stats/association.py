"""Whether a property of rows goes with more errors, beyond what other properties explain."""

from dataclasses import dataclass

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask, ratio
from glue_diag.stats.logistic import fitted_rates

FEWEST_FAMILIES = 6
"""With the property, and without it among the rows that it is compared with."""


@dataclass(frozen=True)
class Excess:
    """How much higher the error rate is with the property."""

    value: float
    low: float
    high: float


class ErrorModel:
    """A logistic regression of errors on the gold label and on the properties in `known`.

    Rows that agree in all of these form a cell, so the fit's cost does not grow with the rows.
    """

    def __init__(self, errors: Mask, gold: Ints, known: list[Mask], families: Ints) -> None:
        codes = gold << len(known) | sum(own.astype(int) << i for i, own in enumerate(known))
        _, first, self._cells = np.unique(codes, return_index=True, return_inverse=True)
        self._labels = np.unique(gold[first], return_inverse=True)[1]
        self._known = np.array([own[first] for own in known], np.float64).reshape(-1, len(first))
        self._errors, self._families = errors, families
        self._sizes = np.bincount(self._cells)
        wrong = np.bincount(self._cells, errors).astype(np.float64)
        # With the gold label alone, the fit is each label's error rate.
        self._rates = self._fitted_rates(wrong) if known else wrong / self._sizes
        self._spread = self._rates * (1 - self._rates)
        self._row_spread = self._spread[self._cells]
        self._surprise = errors - self._rates[self._cells]

    def p_value(self, holds: Mask) -> float | None:
        """A one-sided score test, with families as the observations; None if there are too few."""
        from scipy.special import stdtr

        novel = self._unexplained(holds, self._spread)
        count = self._smaller_side(holds, novel)
        if count < FEWEST_FAMILIES:
            return None
        shares = np.bincount(self._families, novel * self._surprise)
        # Where errors are common, a few families that all err would seem to have no variance.
        variance = max(shares @ shares, np.square(novel) @ self._row_spread)
        return float(stdtr(count - 1, -shares.sum() / np.sqrt(variance)))

    def excess(self, holds: Mask, confidence: float) -> Excess:
        """The least-squares coefficient of a property that has a p-value, with its interval."""
        from scipy.special import stdtrit

        count = self._smaller_side(holds, self._unexplained(holds, self._spread))
        evenly = np.ones(len(self._sizes))
        novel = self._unexplained(holds, evenly)
        value = float(novel @ self._errors / (novel @ novel))
        residuals = self._unexplained(self._errors, evenly) - value * novel
        pulls = np.bincount(self._families, novel * residuals) / (novel @ novel)
        error = np.sqrt(pulls @ pulls * count / (count - 1))
        margin = float(stdtrit(count - 1, (1 + confidence) / 2) * error)
        return Excess(value, max(value - margin, -1.0), min(value + margin, 1.0))

    def _smaller_side(self, holds: Mask, novel: Floats) -> int:
        """The families that bear on the test, with the property or without it."""
        informative = abs(novel) * self._row_spread > 1e-6
        sides = (np.bincount(self._families[informative & side]) for side in (holds, ~holds))
        return int(min(map(np.count_nonzero, sides)))

    def _unexplained(self, column: Mask, weights: Floats) -> Floats:
        """The residuals of a weighted least-squares fit on the gold label and the known properties.

        Subtracting each label's mean does what a column for each label would, at less cost.
        """
        weights = weights * self._sizes
        label_weights = np.bincount(self._labels, weights).astype(np.float64)

        def centred(values: Floats) -> Floats:
            sums = np.bincount(self._labels, weights * values).astype(np.float64)
            return np.asarray(values - ratio(sums, label_weights)[self._labels])

        means = np.bincount(self._cells, column) / self._sizes
        residuals = centred(means)
        if len(self._known):
            design, root = np.column_stack(list(map(centred, self._known))), np.sqrt(weights)
            residuals -= design @ np.linalg.lstsq(design * root[:, None], residuals * root)[0]
        return np.asarray(column - (means - residuals)[self._cells])

    def _fitted_rates(self, wrong: Floats) -> Floats:
        """Each cell's error rate by the regression, given its number of errors."""
        from scipy import sparse

        cells = len(wrong)
        labels = sparse.csr_array((np.ones(cells), (np.arange(cells), self._labels)))
        design = sparse.hstack([labels, sparse.csr_array(self._known.T)], format="csr")
        return fitted_rates(design, wrong, self._sizes)
