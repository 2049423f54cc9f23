"""Which models and slices a figure shows."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from glue_diag.analysis.lowest import mean_score
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.render.figures.request import NothingToDrawError, as_list
from glue_diag.render.figures.sheet import Sheet
from glue_diag.render.figures.style import MOST_MODELS
from glue_diag.suites.suite import USER_LEVELS, Slice


class Ranking(NamedTuple):
    key: Callable[[Slice], tuple[float, ...]]
    first: str
    """As in "the 10 lowest"."""
    method: str


def asked_models(sheet: Sheet) -> list[str]:
    """The models to show, among those that have predictions on this suite."""
    present = sheet.results.names
    asked = as_list(sheet.request.models) or present
    if models := [name for name in asked if name in present]:
        return models
    raise NothingToDrawError(
        f"The suite {sheet.results.suite.name} has no predictions from {listing(asked)}.",
        "Choose other models or slices.",
    )


def first_models(sheet: Sheet, models: Sequence[str], most: int = MOST_MODELS) -> list[str]:
    if len(models) > most:
        first = "first" if most == 1 else f"first {most}"
        cut = f"The {first} of {len(models):,} models"
        sheet.say(f"{cut} {'is' if most == 1 else 'are'} shown.", f"{cut}.")
    return list(models[:most])


def at_levels(results: Results, *levels: str) -> list[Slice]:
    return [part for part in results.outline if part.level in levels]


def broad_slices(results: Results) -> list[Slice]:
    return at_levels(results, "overall", "category")


def tagged_slices(results: Results) -> list[Slice]:
    """The outline, with attributes only where there are no tags to show."""
    if not at_levels(results, "category", "phenomenon"):
        return list(results.outline)
    return at_levels(results, "overall", "category", "phenomenon", *USER_LEVELS)


def finest_slices(results: Results) -> list[Slice]:
    levels = ("phenomenon", "category", "attribute", "cue", "overall")
    finest = next(level for level in levels if at_levels(results, level))
    return at_levels(results, finest, *USER_LEVELS)


def scores_on(results: Results, models: Sequence[str], parts: Sequence[Slice]) -> list[Score]:
    return [score for m in models for part in parts if (score := results.score(m, part.key))]


def lowest_first(results: Results, models: Sequence[str]) -> Ranking:
    def rank(part: Slice) -> tuple[float]:
        mean = mean_score(results, models, part)
        return (inf if mean is None else mean,)

    method = with_fragile_last(results, "the mean score of the models shown")
    return Ranking(rank, "lowest", method)


def with_fragile_last(results: Results, method: str) -> str:
    """A ranking's method, with a word on the scores that it avoids, if there are any."""
    if any(results.is_fragile(s) for s in results.scores if s.metric == results.metric.name):
        return f"{method}, with undefined scores and slices of nearly one label as a last resort"
    return method
