"""Random numbers, drawn once and shared by every slice and model."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats

PRIOR_FAMILIES = 0.5
_PSEUDO_ROWS = 8
_WEIGHTS, _SIGNS, _NORMALS, _PRIOR, _SEEDS = range(5)


@dataclass(frozen=True, eq=False)
class PseudoRows:
    """The prior as a few weighted imaginary rows in each resample, one column per resample.

    `gold` and `answer` are uniform on [0, 1); a metric turns them into labels or scores.
    """

    weight: Floats
    gold: Floats
    answer: Floats
    memo: dict[bytes, Floats] = field(default_factory=dict)


class Draws:
    """Pools with a column per resample.

    Each pool is a stream of its own and grows at the end, so no draw depends on which slices or
    models asked before.
    """

    def __init__(self, resamples: int, seed: int) -> None:
        self.resamples = resamples
        self._seed = seed
        self._pools: dict[int, tuple[np.random.Generator, Floats]] = {}

    def _stream(self, *name: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, *name])

    def _rows(self, pool: int, count: int) -> Floats:
        if pool not in self._pools:
            self._pools[pool] = self._stream(pool), np.empty((0, self.resamples))
        random, drawn = self._pools[pool]
        if count > len(drawn):
            shape = count - len(drawn), self.resamples
            if pool == _WEIGHTS:
                new = random.standard_exponential(shape) - 1
            elif pool == _SIGNS:
                new = np.copysign(1.0, random.random(shape) - 0.5)
            else:
                new = random.standard_normal(shape)
            drawn = np.vstack([drawn, new]) if len(drawn) else new
            self._pools[pool] = random, drawn
        return drawn[:count]

    def centred_weights(self, count: int) -> Floats:
        """Exponential(1) draws, less their mean."""
        return self._rows(_WEIGHTS, count)

    def signs(self, count: int) -> Floats:
        return self._rows(_SIGNS, count)

    def normals(self, count: int) -> Floats:
        return self._rows(_NORMALS, count)

    def student(self, degrees: int, side: int) -> Floats:
        """Draws of Student's t, independent for the two sides of a comparison."""
        return self._stream(_SEEDS, side, degrees).standard_t(degrees, self.resamples)

    @cached_property
    def priors(self) -> tuple[PseudoRows, PseudoRows]:
        """The prior for each side of a comparison: the same rows, answered independently.

        Independent Gamma(0.5 / C) masses on C cells are a Gamma(0.5) mass broken into sticks that
        fall on cells at random. Seven breaks leave 1/2187 of it on average for the last stick, and
        the cost no longer depends on C.
        """
        random = self._stream(_PRIOR)
        shape = _PSEUDO_ROWS, self.resamples
        taken = random.beta(1, PRIOR_FAMILIES, shape)
        taken[-1] = 1
        left = np.vstack([np.ones(self.resamples), np.cumprod(1 - taken[:-1], axis=0)])
        weight = random.gamma(PRIOR_FAMILIES, size=self.resamples) * left * taken
        gold = random.random(shape)
        return (
            PseudoRows(weight, gold, random.random(shape)),
            PseudoRows(weight, gold, random.random(shape)),
        )
