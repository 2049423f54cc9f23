"""A run's answers on one slice, reduced to statistics that add up over families."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import Draws
from glue_diag.stats.resample import EXACT_FAMILIES, weighted_sums


class Tally:
    """A table with a row for each statistic and a column for each family."""

    height: int
    families: int
    additive = True
    """Whether the statistics under other weights are the weighted sum of the columns."""

    def __init__(self, table: Floats) -> None:
        self._table = table
        self.height, self.families = table.shape

    @property
    def table(self) -> Floats:
        return self._table

    @cached_property
    def total(self) -> Floats:
        """The statistics of the whole slice."""
        return np.asarray(self.table.sum(axis=1))

    def project(self, coefficients: Floats) -> Floats:
        """For each family, the sum of its statistics times these coefficients."""
        return coefficients @ self.table

    def reweighted(self, tallies: Sequence[Self], draws: Draws) -> Iterator[Floats]:
        """The totals of this slice's tallies in every resample, under weights that they share."""
        tables = np.vstack([tally.table for tally in tallies])
        shifts: Iterable[Floats]
        if self.families > EXACT_FAMILIES:
            shifts = np.split(weighted_sums(tables, draws.centred_weights, draws), len(tallies))
        else:
            # As `weighted_sums` would, but a tally at a time, since there may be many tall ones.
            in_order = np.split(tables[:, np.lexsort(tables)], len(tallies))
            shifts = map(draws.centred_weights.weigh, in_order)
        for tally, shift in zip(tallies, shifts, strict=True):
            shift += tally.total[:, None]
            yield np.maximum(shift, 0, out=shift)
