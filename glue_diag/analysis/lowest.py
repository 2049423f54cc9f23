"""The phenomena with the lowest scores. They are a place to start reading, and no test."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from glue_diag.analysis.results import Results
from glue_diag.suites.suite import Slice
from glue_diag.suites.taxonomy import tag_key

_LOWEST = 5


class Low(NamedTuple):
    """A suite's phenomenon, with the mean of the models' scores on it."""

    results: Results
    part: Slice
    mean: float


def mean_score(results: Results, models: Iterable[str], part: Slice) -> float | None:
    """The mean of the scores that are not fragile, since those say nothing about difficulty."""
    scores = (results.score(model, part.key) for model in models)
    values = [score.value for score in scores if score and not results.is_fragile(score)]
    return fmean(values) if values else None


def lowest_phenomena(each: Sequence[Results]) -> list[Low]:
    """A few, from the lowest up, and at most half of all.

    A phenomenon that several suites have stands once, with its lowest score. A suite whose metric
    has another range than the first suite's cannot be ranked with it, and is left out.
    """
    lows = [
        Low(results, part, mean)
        for results in each
        if _range(results) == _range(each[0])
        for part in results.outline
        if part.level == "phenomenon" and _has_interval(results, part)
        if (mean := mean_score(results, results.names, part)) is not None
    ]
    distinct: dict[object, Low] = {}
    for low in sorted(lows, key=lambda low: low.mean):
        distinct.setdefault(tag_key(low.part.name) if each[1:] else low.part.key, low)
    return list(distinct.values())[: min(_LOWEST, len(distinct) // 2)]


def _has_interval(results: Results, part: Slice) -> bool:
    """A slice too small for an interval would come lowest by one wrong answer."""
    scores = (results.score(model, part.key) for model in results.names)
    return any(score and score.low is not None for score in scores)


def _range(results: Results) -> tuple[float, float]:
    return results.metric.lowest, results.metric.highest
