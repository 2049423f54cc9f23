"""The tables of what a score does not show. Each has no rows where it does not apply."""

from collections.abc import Sequence

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown_count, shown_p
from glue_diag.analysis.records import Calibration, Consistency
from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import shortcut_rows
from glue_diag.render.tables import Cell, TextTable, accuracy_text, model_cell


def shortcut_table(results: Results) -> TextTable:
    rows: list[list[str | Cell]] = []
    for s in results.shown(results.shortcuts or ()):
        where, excess = shortcut_rows(s), accuracy_text(s.excess)
        if s.usual_answer:
            where += f", mostly answering {s.usual_answer}"
        cued = Filters(s.key, s.model, gold=s.gold)
        rows.append(
            [
                model_cell(results, s.model),
                Cell(where, brief=f"{s.slice}, gold {s.gold or 'any'}"),
                Cell(f"{s.n:,}", cued),
                Cell(f"{accuracy_text(s.error_rate)}%", cued._replace(outcome="wrong")),
                f"{accuracy_text(s.other_error_rate)}%",
                Cell(f"{excess} ({accuracy_text(s.low)} to {accuracy_text(s.high)})", brief=excess),
                shown_p(s.p_adjusted),
            ]
        )
    others = Cell("Without the cue", brief="Others")
    header: list[str | Cell] = ["Model", "Errs more where", "n", "Wrong", others, "Excess", "p"]
    notes = [
        "The share wrong with the cue, and among the other rows with that gold. The excess is in "
        "points, and holds the gold label and the model's earlier cues fixed; brackets hold its "
        f"{results.settings.percent} interval. p is corrected for every cue and label tried. A cue "
        "that predicts errors need not cause them."
    ]
    return TextTable("Shortcuts", header, rows, (0, 1), notes)


def consistency_table(results: Results) -> TextTable:
    def count(record: Consistency, number: float, outcome: str, after: str = "") -> Cell:
        return Cell(shown_count(number), Filters(record.key, record.model, outcome=outcome), after)

    rows = []
    for r in results.shown(results.consistency):
        row = [
            _row_name(results, r),
            count(r, r.both_right, "both-right", f" of {r.pairs:,} ({r.both_right_share:.0%})"),
            count(r, r.same_answer, "same-answer", f" of {r.label_changes:,}"),
        ]
        if r.one_way_contradictions is not None:
            row.append(count(r, r.one_way_contradictions, "one-way"))
        rows.append(row)
    same = Cell("Same answer where the label changes", brief="Same answer")
    header: list[str | Cell] = ["Model", "Both right", same]
    notes = [
        "These count pairs of sentences that are asked both ways round. "
        "Same answer counts only the pairs whose two gold labels differ."
    ]
    if any(record.one_way_contradictions is not None for record in results.consistency):
        header.append(Cell("Contradiction one way only", brief="One-way contradictions"))
        notes.append("A contradiction holds both ways, so a one-way contradiction is an error.")
    minor = _by_category(results.shown(results.consistency))
    return TextTable("Both directions", header, rows, notes=notes, minor=minor)


def calibration_table(results: Results) -> TextTable:
    rows = []
    for r in results.shown(results.calibration):
        opens = Filters(r.key, r.model)
        figures = (Cell(f"{figure:.4f}", opens) for figure in (r.ece, r.brier, r.log_loss))
        rows.append([_row_name(results, r), *figures])
    header: list[str | Cell] = ["Model", "ECE", Cell("Brier score", brief="Brier"), "Log loss"]
    note = (
        "Lower is better. ECE is the top label's expected calibration error, in 10 equal-width "
        "bins."
    )
    minor = _by_category(results.shown(results.calibration))
    return TextTable("Calibration", header, rows, notes=[note], minor=minor)


def _row_name(results: Results, record: Consistency | Calibration) -> Cell:
    """The model on its overall row, and the category on each row under that."""
    if record.level == "overall":
        return model_cell(results, record.model)
    return Cell(record.slice, style="nested")


def _by_category(records: Sequence[Consistency | Calibration]) -> set[int]:
    return {number for number, record in enumerate(records) if record.level != "overall"}
