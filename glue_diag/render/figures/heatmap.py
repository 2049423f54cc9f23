"""`heatmap`: slices × models on one colour scale."""

from collections.abc import Sequence
from math import nan

from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.records import Score
from glue_diag.render import marks
from glue_diag.render.figures import captions, selection
from glue_diag.render.figures.cells import draw_cells
from glue_diag.render.figures.rows import Spacing, choose_rows, label_room, parts_of, place_rows
from glue_diag.render.figures.sheet import LINE, Sheet
from glue_diag.render.figures.style import SMALL

_ROW, _TALL_ROW = 1.35, 2.3
_LONGEST_HEAD = 11
_SHORT_NOTES = {
    marks.UNDEFINED: "Undefined, counted as 0.",
    marks.LOPSIDED: "Nearly one gold label.",
    marks.BELOW_CHANCE: "Below chance.",
    marks.BETTER: "Better than the baseline.",
    marks.WORSE: "Worse than the baseline.",
}


def heatmap(sheet: Sheet) -> None:
    results, metric = sheet.results, sheet.results.metric
    unit, models = captions.unit(metric), selection.asked_models(sheet)
    sheet.say(f"{unit} {captions.on_suite(results)}, with each slice's number of rows in brackets.")
    bare, stacked, inline = (
        SMALL * sheet.letters.width(text) + 0.45
        for text in ("−88‡▼", "−88 to −88", "−88‡▼ (−88 to −88)")
    )

    def cell_width(panels: int) -> float:
        return (sheet.width / panels - label_room(sheet, panels) - 2) / len(models)

    models = selection.first_models(sheet, models, int(cell_width(1) * len(models) / bare))
    count = 2 if cell_width(2) >= stacked and not sheet.host else 1
    cell = cell_width(count)
    joint = " " if cell >= inline else "\n" if cell >= stacked else None
    heads, depth, turned = _heads(sheet, models, min(cell, inline + 2))
    row = _TALL_ROW if joint == "\n" else _ROW
    spacing = Spacing(row, row, count, depth + 0.2)
    rank = selection.lowest_first(results, models)
    panels = choose_rows(sheet, selection.tagged_slices(results), spacing, rank, "lowest")
    placed = place_rows(
        sheet,
        panels,
        spacing,
        lambda part: f" ({len(part.rows):,})",
        above=depth,
        widest=(inline + 2) * len(models),
    )
    for panel, labels in placed:
        grid = [[x.part and results.score(m, x.part.key) for m in models] for x in panel.lines]
        values = [[s.value * metric.scale if s else nan for s in scores] for scores in grid]
        texts = [[_text(sheet, s, joint) if s else "" for s in scores] for scores in grid]
        limits = metric.lowest * metric.scale, metric.highest * metric.scale
        draw_cells(sheet, panel.ax, values, texts, limits, SMALL)
        bold = [line.bold for line in panel.lines]
        sheet.ticks(panel.ax, "y", [centre / row for centre in panel.centres], labels, bold)
        panel.ax.tick_params(labeltop=True, labelbottom=False)
        places = [i + 0.5 for i in range(len(models))]
        sheet.ticks(panel.ax, "x", places, heads, rotation=90 * turned)
    scores = selection.scores_on(results, models, parts_of(panels))
    _explain(sheet, models, scores, with_intervals=joint is not None)


def _heads(sheet: Sheet, models: Sequence[str], cell: float) -> tuple[list[str], float, bool]:
    """The columns' names, the height that they take, and whether they are turned on end."""
    ends = [sheet.partial(model) for model in models]
    names = [model + end for model, end in zip(models, ends, strict=True)]
    if wrapped := sheet.letters.wrap_all(names, cell - 0.5, 4):
        return wrapped, 0.5 + LINE * max(name.count("\n") + 1 for name in wrapped), False
    short = sheet.letters.shorten_all(models, _LONGEST_HEAD, ends)
    return short, 0.6 + max(map(sheet.letters.width, short)), True


def _text(sheet: Sheet, score: Score, joint: str | None) -> str:
    metric = sheet.results.metric
    text = shown(score.value, metric, 0) + marks.score_marks(sheet.results, score)
    if joint and (interval := shown_interval(score.low, score.high, metric, 0)):
        text += f" ({interval})" if joint == " " else f"\n{interval}"
    return captions.signed(text)


def _explain(
    sheet: Sheet, models: Sequence[str], scores: Sequence[Score], *, with_intervals: bool
) -> None:
    results, unit = sheet.results, captions.unit(sheet.results.metric)
    colours = "red is below 0, blue above" if results.metric.lowest < 0 else "darker is higher"
    if with_intervals:
        sheet.say(
            f"Ranges are {captions.interval_method(results, models)}.",
            f"{unit} with {results.settings.percent} intervals; {colours}.",
        )
    else:
        sheet.say("The cells are too narrow for intervals.", f"{unit}; {colours}.")
    used = "".join(marks.score_marks(results, score) for score in scores)
    for mark, note in _SHORT_NOTES.items():
        sheet.say("", f"{mark}\N{NO-BREAK SPACE}{note}" * (mark in used))
    sheet.say(" ".join(marks.score_notes(results, scores)))
    captions.explain_runs(sheet, models)
