"""The table of pooled differences, in which each suite's own row stands under the pooled one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.records import Comparison, Pooled
from glue_diag.analysis.results import model_names
from glue_diag.analysis.study import Study
from glue_diag.render import marks
from glue_diag.render.tables import Cell, Differences, pair_title, verdict_cells
from glue_diag.stats.intervals import FEWEST_FAMILIES

LEFT_OUT = "-"
LEFT_OUT_REASON = (
    "Without the rows of earlier suites, it has one gold label or under "
    f"{FEWEST_FAMILIES} families there."
)
MIXED_NOTE = (
    "Mixed: the intervals of two suites do not overlap, so their own rows say more than the "
    "pooled one."
)
MODEL_LABELLED_NOTE = (
    "Model-labelled: the difference rests mostly on rows that a language model labelled, and no "
    "person checked."
)


def pooled_table(study: Study, rows: Sequence[Pooled], title: str = "") -> Differences:
    """One pair's pooled differences. With no `title`, it is named after the pair."""
    lines: list[Sequence[Cell]] = []
    comparisons: list[Comparison] = []
    for row in rows:
        name = Cell(row.slice, style="broad")
        *numbers, verdict = _difference_cells(study, row, None)
        verdict = replace(verdict, after="".join(f", {remark}" for remark in row.remarks))
        lines.append([name, Cell(f"{row.families:,}"), *numbers, verdict])
        comparisons.append(row)
        for results, own in study.own_rows(row):
            suite = results.suite.name
            name = Cell(suite, Filters(own.key, suite=suite), style="nested")
            changed = Filters(own.key, own.model, own.baseline, "changed", suite=suite)
            families = Cell(pooled_families(row, suite))
            lines.append([name, families, *_difference_cells(study, own, changed)])
            comparisons.append(own)
    header = ["Phenomenon", "Families", f"Δ {study.title_of(*rows)}", "Interval", "p", "Verdict"]
    heading = title or pair_title(model_names(study), (rows[0].baseline, rows[0].model))
    scale = study.pooled_scale
    return Differences(heading, header, lines, (0, 5), comparisons=comparisons, metric=scale)


def pooled_families(row: Pooled, suite: str) -> str:
    """How many of a suite's families a pooled row counts."""
    weights = row.weight_of
    return f"{round(weights[suite] * row.families):,}" if suite in weights else LEFT_OUT


def _difference_cells(study: Study, c: Comparison, opens: Filters | None) -> Iterator[Cell]:
    scale = study.pooled_scale
    yield Cell(shown(c.delta, scale, signed=True), opens, value=c.delta)
    yield Cell(
        shown_interval(c.low, c.high, scale, signed=True),
        brief=shown_interval(c.low, c.high, scale, 0, signed=True),
    )
    yield from verdict_cells(study.settings, c)


def pooled_notes(study: Study, rows: Sequence[Pooled]) -> list[str]:
    """What a reader needs to know of these rows and the suites' rows under them."""
    own = [(row, results, c) for row in rows for results, c in study.own_rows(row)]
    notes = [
        "A phenomenon's difference is the mean of its suites' differences, weighted by their "
        "families. Its p is adjusted by Holm's method over the pair's pooled phenomena, and a "
        "suite's p as in that suite's own table. Unclear does not mean equal."
    ]
    notes += marks.focus_notes(row.slice for row in rows if row.focus)
    notes += marks.unadjusted_notes([*rows, *(c for _, _, c in own)])
    if any(row.mixed for row in rows):
        notes.append(MIXED_NOTE)
    if any(row.model_labelled for row in rows):
        notes.append(MODEL_LABELLED_NOTE)
    if any(results.suite.name not in row.suites for row, results, _ in own):
        notes.append(
            f"A suite with {LEFT_OUT} for its families is left out of the mean. {LEFT_OUT_REASON}"
        )
    return notes
