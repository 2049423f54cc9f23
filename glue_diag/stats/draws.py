"""Random numbers, drawn once and shared by every slice and model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats

PRIOR_FAMILIES = 0.5
_PSEUDO_ROWS = 8
_USUAL_ROWS = 512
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


class Pool:
    """Rows of random numbers, a column per resample, drawn when they are first needed.

    It is a stream of its own and grows at the end, so no draw depends on who asked before.
    """

    def __init__(self, resamples: int, fill: Callable[[Floats], object]) -> None:
        self._fill = fill
        self._rows = self._totals = np.empty((0, resamples))
        self._drawn = self._added = 0

    def __call__(self, count: int) -> Floats:
        if count > self._drawn:
            self._rows = _with_room(self._rows, self._drawn, count)
            self._fill(self._rows[self._drawn : count])
            self._drawn = count
        return self._rows[:count]

    def weigh(self, tables: Floats) -> Floats:
        """`tables @ rows`. Runs of equal columns, as right-or-wrong scores give, cost one row."""
        count = tables.shape[1]
        ends = np.append(np.flatnonzero((tables[:, 1:] != tables[:, :-1]).any(axis=0)), count - 1)
        if len(ends) > count / 8:
            return tables @ self(count)
        rows = self(count)
        self._totals = totals = _with_room(self._totals, self._added, count)
        for row in range(self._added, count):
            np.add(rows[row], totals[row - 1] if row else 0, out=totals[row])
        self._added = max(self._added, count)
        return tables[:, ends] @ np.diff(totals[ends], axis=0, prepend=0)


def _with_room(rows: Floats, filled: int, count: int) -> Floats:
    if count <= len(rows):
        return rows
    # Rows that are never written take no memory.
    larger = np.empty((max(count, 2 * len(rows), _USUAL_ROWS), rows.shape[1]))
    larger[:filled] = rows[:filled]
    return larger


class Draws:
    """The pools of one analysis."""

    def __init__(self, resamples: int, seed: int) -> None:
        self.resamples = resamples
        self._seed = seed
        weights, signs, normals = map(self._stream, (_WEIGHTS, _SIGNS, _NORMALS))
        self.centred_weights = Pool(
            resamples, lambda out: np.subtract(weights.standard_exponential(out=out), 1, out=out)
        )
        """Exponential(1) draws, less their mean."""
        self.signs = Pool(
            resamples,
            lambda out: np.copysign(1.0, np.subtract(signs.random(out=out), 0.5, out=out), out=out),
        )
        self.normals = Pool(resamples, lambda out: normals.standard_normal(out=out))

    def _stream(self, *name: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, *name])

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
