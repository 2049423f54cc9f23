"""The tables that the terminal, Markdown and the report share, as rows of text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from glue_diag.analysis.numbers import shown, shown_count, shown_interval, shown_p
from glue_diag.analysis.records import Comparison
from glue_diag.analysis.results import Results
from glue_diag.errors import counted, listing
from glue_diag.render.marks import score_marks, verdict_text
from glue_diag.stats.metrics import ACCURACY, PARITY, Metric
from glue_diag.suites.suite import OVERALL, SliceKey, Suite


@dataclass(frozen=True)
class TextTable:
    """Columns are numbers, set flush right, unless listed in `words`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Collection[int] = (0,)
    keys: Sequence[SliceKey | None] = ()
    """Each row's slice, where the rows are an outline of slices."""
    notes: Sequence[str] = ()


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


def overview(results: Results, metric: Metric) -> TextTable:
    """Each model's overall score."""
    scores = [results.overall(name, metric) for name in results.names]
    columns = {
        "Model": [score.model for score in scores],
        metric.title: [shown(score.value, metric) for score in scores],
        "": [score_marks(results, score) for score in scores],
        f"{results.settings.percent} interval": [
            shown_interval(s.low, s.high, metric) for s in scores
        ],
    }
    if metric.beside_accuracy:
        columns["Accuracy"] = [accuracy_text(score.accuracy, 1) for score in scores]
    if any(score.seeds for score in scores):
        columns["Seeds"] = [str(len(score.seeds or [0])) for score in scores]
        columns["SD"] = ["" if s.sd is None else shown(s.sd, metric) for s in scores]
    if results.partial:
        columns["Rows"] = [f"{s.n:,}" + " partial" * (s.model in results.partial) for s in scores]
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    return TextTable("", list(columns), list(zip(*columns.values(), strict=True)))


def accuracy_text(accuracy: float | None, digits: int = 0) -> str:
    return "" if accuracy is None else shown(accuracy, ACCURACY, digits)


def comparison_table(
    results: Results, comparisons: Sequence[Comparison], title: str, digits: int = 1
) -> TextTable:
    metric = results.metric_of(comparisons[0])
    header = ["Slice", f"Δ {metric.title}", "Interval", "Fixed", "Broken", "p", "Verdict"]
    rows = [
        [
            c.slice,
            shown(c.delta, metric, signed=True),
            shown_interval(c.low, c.high, metric, digits, signed=True),
            f"{c.fixed:,}",
            f"{c.broken:,}",
            shown_p(c.p_adjusted),
            verdict_text(results.settings, c),
        ]
        for c in comparisons
    ]
    notes = [fixed_note(results, metric)] if metric is PARITY else []
    return TextTable(title, header, rows, (0, 6), [c.key for c in comparisons], notes)


def fixed_note(results: Results, metric: Metric) -> str:
    """What a comparison's Fixed and Broken count."""
    if metric is PARITY:
        return (
            f"A {results.suite.group_noun} is fixed if only the model gives all its rows one "
            "answer, and broken if only the baseline does."
        )
    return "A row is fixed if only the model gets it right, and broken if only the baseline does."


def telling_comparisons(
    results: Results, pair: tuple[str, str], metric: Metric
) -> list[Comparison]:
    """Every slice for a single pair; among several pairs, the overall and the significant ones."""
    every = results.compared(pair, metric)
    if len(results.pairs) == 1:
        return every
    return [c for c in every if c.key == OVERALL or c.verdict != "unclear"]


def behaviour_tables(results: Results) -> list[TextTable]:
    """Those that apply to these results."""
    each = (_shortcut_table(results), _consistency_table(results), _calibration_table(results))
    return [table for table in each if table]


def _shortcut_table(results: Results) -> TextTable | None:
    rows = [
        [
            s.model,
            s.slice,
            s.gold or "any",
            f"{s.n:,}",
            accuracy_text(s.error_rate),
            accuracy_text(s.other_error_rate),
            shown_p(s.p_adjusted),
        ]
        for s in results.shortcuts or ()
    ]
    header = ["Model", "Cue", "Gold", "n", "Wrong", "Others", "p"]
    note = "The % wrong with the cue, and among the other rows with that gold. p is corrected."
    return TextTable("Shortcuts", header, rows, (0, 1, 2), notes=[note]) if rows else None


def _consistency_table(results: Results) -> TextTable | None:
    records = [record for record in results.consistency if record.key == OVERALL]
    rows = [
        [
            r.model,
            f"{shown_count(r.both_right)} of {r.pairs:,} ({r.both_right_share:.0%})",
            f"{shown_count(r.same_answer)} of {r.label_changes:,}",
            *([] if r.one_way_contradictions is None else [shown_count(r.one_way_contradictions)]),
        ]
        for r in records
    ]
    header = ["Model", "Both right", "Same answer", "One-way contradictions"]
    notes = [
        "Same answer: on the pairs whose gold label changes with the direction.",
        "A contradiction in one direction only is impossible, whatever the gold.",
    ]
    if not rows:
        return None
    width = len(rows[0])
    return TextTable("Both directions", header[:width], rows, notes=notes[: width - 2])


def _calibration_table(results: Results) -> TextTable | None:
    records = [record for record in results.calibration if record.key == OVERALL]
    rows = [[r.model, f"{r.ece:.4f}", f"{r.brier:.4f}", f"{r.log_loss:.4f}"] for r in records]
    note = "Lower is better. ECE is for the top label, in 10 equal-width bins."
    header = ["Model", "ECE", "Brier", "Log loss"]
    return TextTable("Calibration", header, rows, notes=[note]) if rows else None
