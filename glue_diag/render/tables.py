"""Tables of text that every display can draw, and the table of differences between two models."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from glue_diag.analysis.filters import Filters, outcome_for
from glue_diag.analysis.names import listed_names
from glue_diag.analysis.numbers import shown, shown_interval, shown_p
from glue_diag.analysis.records import Comparison, Verdict
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.errors import counted, listing
from glue_diag.render.marks import verdict_text
from glue_diag.stats.metrics import ACCURACY, PARITY, Metric
from glue_diag.suites.suite import SliceKey, Suite

Style = Literal["", "broad", "nested"] | Verdict
"""A broad row sums up the nested rows under it."""
DIFFERENCE_COLUMNS = ("Interval", "Fixed", "Broken", "p", "Verdict")


@dataclass(frozen=True)
class Cell:
    """The text of a table's cell, with what some displays can add to it."""

    text: str
    opens: Filters | None = None
    after: str = ""
    """Text that follows, and is no part of the link."""
    brief: str = ""
    """A shorter form, for a row's name, and for the terminal's headings or a narrow terminal."""
    style: Style = ""
    value: float | None = None
    """What the page sorts by. A `fragile` value sorts last."""
    fragile: bool = False

    def __str__(self) -> str:
        return self.text + self.after


def as_cell(content: str | Cell) -> Cell:
    return Cell(content) if isinstance(content, str) else content


@dataclass(frozen=True)
class TextTable:
    """A table whose columns are numbers, set flush right, unless they are listed in `words`."""

    title: str | Cell
    header: Sequence[str | Cell]
    rows: Sequence[Sequence[str | Cell]]
    words: Collection[int] = (0,)
    notes: Sequence[str] = ()
    minor: Collection[int] = ()
    """The rows that only the page holds, and shows on request."""
    pinned: int = 0
    """If set, a terminal may split the table, and repeats so many first columns in each part."""

    @property
    def main_rows(self) -> list[list[Cell]]:
        rows = (row for number, row in enumerate(self.rows) if number not in self.minor)
        return [list(map(as_cell, row)) for row in rows]


@dataclass(frozen=True, kw_only=True)
class Differences(TextTable):
    """A table with a row for each of these comparisons, which the page also plots."""

    comparisons: Sequence[Comparison]
    metric: Metric


def heading(suite: Suite) -> str:
    families = counted(suite.family_count, "family", "families")
    return f"Suite {suite.full_name}: {counted(len(suite), 'row')} in {families}"


def name_notes(results: Results) -> list[str]:
    """Which model a name stands for, where a harness's logs call it something else."""
    return [
        f"{model.name} is the model {listing(model.recorded_names, 3)}."
        for model in results.models
        if model.recorded_names not in ([], [model.name])
    ]


def accuracy_text(accuracy: float | None, digits: int = 0) -> str:
    return "" if accuracy is None else shown(accuracy, ACCURACY, digits)


def model_cell(results: Results, name: str) -> Cell:
    return Cell(name, brief=listed_names(results.names)[name])


def pair_title(models: Sequence[str], pair: tuple[str, str]) -> Cell:
    (baseline, model), called = pair, listed_names(models)
    return Cell(f"{model} against {baseline}", brief=f"{called[model]} against {called[baseline]}")


def slice_cell(key: SliceKey, opens: Filters | None = None) -> Cell:
    style: Style = ""
    if key.level in ("overall", "category"):
        style = "broad"
    elif key.level == "phenomenon" and key.category:
        style = "nested"
    return Cell(key.name, opens, style=style)


def outline_cell(results: Results, key: SliceKey, opens: Filters | None = None) -> Cell:
    """A slice's name in a suite's table. Chosen slices stand under no category, and are flat."""
    if results.chosen is None:
        return slice_cell(key, opens)
    if sum(part.name == key.name for part in results.chosen) > 1:
        return Cell(f"{key.category or key.level}: {key.name}", opens)
    return Cell(key.name, opens)


def comparison_table(
    results: Results, comparisons: Sequence[Comparison], title: str | Cell, digits: int = 1
) -> Differences:
    """The differences on these slices, in one metric. `digits` are those of the intervals."""
    metric = results.metric_of(comparisons[0])
    rows = []
    for c in comparisons:
        changed, fixed, broken = (
            Filters(c.key, c.model, c.baseline, outcome_for(c.metric, outcome))
            for outcome in ("changed", "fixed", "broken")
        )
        delta = shown(c.delta, metric, signed=True)
        rows.append(
            [
                outline_cell(results, c.key, Filters(c.key)),
                Cell(delta, changed, value=c.delta, fragile=results.rests_on_fragile(c)),
                Cell(
                    shown_interval(c.low, c.high, metric, digits, signed=True),
                    brief=shown_interval(c.low, c.high, metric, 0, signed=True),
                ),
                Cell(f"{c.fixed:,}", fixed, value=c.fixed),
                Cell(f"{c.broken:,}", broken, value=c.broken),
                *verdict_cells(results.settings, c),
            ]
        )
    header = ["Slice", f"Δ {metric.title}", *DIFFERENCE_COLUMNS]
    notes = [fixed_note(results, metric)] if metric is PARITY else []
    return Differences(title, header, rows, (0, 6), notes, comparisons=comparisons, metric=metric)


def verdict_cells(settings: Settings, comparison: Comparison) -> tuple[Cell, Cell]:
    """A comparison's adjusted p and its verdict."""
    return (
        Cell(shown_p(comparison.p_adjusted), value=comparison.p_adjusted),
        Cell(verdict_text(settings, comparison), style=comparison.verdict),
    )


def fixed_note(results: Results, metric: Metric) -> str:
    """What a comparison's Fixed and Broken count."""
    if metric is PARITY:
        return (
            f"A {results.suite.group_noun} is fixed if only the model gives all its rows one "
            "answer, and broken if only the baseline does."
        )
    return "A row is fixed if only the model gets it right, and broken if only the baseline does."
