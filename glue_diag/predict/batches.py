"""Scoring every example, in batches sorted by length."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from glue_diag.errors import GlueDiagError, option, quoted
from glue_diag.predict.scorer import Encoded, Scorer
from glue_diag.stats.arrays import Floats

BATCH_SIZE = 32


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows of the suite, scored."""

    rows: list[int]
    scores: Floats
    seconds: float

    def as_json(self) -> dict[str, Any]:
        return {"rows": self.rows, "scores": self.scores.tolist(), "seconds": self.seconds}

    @staticmethod
    def from_json(record: Any, *, suite_rows: int, classes: int) -> "Batch":
        rows, scores = list(record["rows"]), np.array(record["scores"], np.float64)
        known = all(type(row) is int and 0 <= row < suite_rows for row in rows)
        if not known or scores.shape != (len(rows), classes) or np.isnan(scores).any():
            raise ValueError("The batch is damaged.")
        return Batch(rows, scores, float(record["seconds"]))


def plan(rows: Iterable[int], length: Callable[[int], int], size: int) -> Iterator[list[int]]:
    """Batches of rows with one length each, the longest first.

    With no padding no work is wasted, and no score depends on how a model treats padding. A run
    that is going to exhaust the memory tends to do so at its start.

    >>> list(plan(range(5), [3, 9, 3, 3, 9].__getitem__, 2))
    [[1, 4], [0, 2], [3]]
    """
    for _, group in groupby(sorted(rows, key=length, reverse=True), key=length):
        alike = list(group)
        for start in range(0, len(alike), size):
            yield alike[start : start + size]


def score_rows(
    scorer: Scorer, encoded: Sequence[Encoded], ids: Sequence[str], done: set[int], size: int
) -> Iterator[Batch]:
    """Score the rows that are not done yet."""
    waiting = (row for row in range(len(encoded)) if row not in done)
    for rows in plan(waiting, lambda row: encoded[row].length, size):
        start = time.perf_counter()
        scores = scorer.score([encoded[row] for row in rows])
        if len(broken := np.flatnonzero(~np.isfinite(scores.max(axis=1)))):
            raise GlueDiagError(
                f"The model's scores for the example {quoted(ids[rows[broken[0]]])} are not "
                "finite numbers.",
                f"Half precision may have overflowed: {option('device', 'cpu')} runs in float32. "
                "If that does not help, the weights diverged in training.",
            )
        yield Batch(rows, scores, time.perf_counter() - start)
