"""`confusion`: a matrix for each model."""

from collections.abc import Sequence
from math import prod

import numpy as np

from glue_diag.analysis.numbers import shown_count
from glue_diag.errors import counted, listing
from glue_diag.render.figures import captions, selection
from glue_diag.render.figures.cells import draw_cells
from glue_diag.render.figures.multiples import Frame, describe_slice, one_slice, place_facets
from glue_diag.render.figures.request import NothingToDrawError
from glue_diag.render.figures.sheet import LINE, Sheet
from glue_diag.render.figures.style import SMALL

_SMALLEST_CELL = 1.15
_LONGEST_LABEL, _FEWEST_LABELS = 8, 5
_TITLE = 2.2
"""The depth of an axis's title, with its gaps."""


def confusion(sheet: Sheet) -> None:
    results, letters = sheet.results, sheet.letters
    part = one_slice(sheet, "confusion")
    models = selection.asked_models(sheet)
    found = selection.scores_on(results, models, [part])
    scores = {score.model: score for score in found if score.confusion}
    if not results.suite.labels:
        raise NothingToDrawError(
            "A confusion matrix needs one right choice for each item, not always in one place, and "
            "answers that give the harness's scores. These logs lack that.",
            "Draw another kind of figure, or list the wrong answers with `glue-diag errors`.",
        )
    if not scores:
        raise NothingToDrawError(f"No model has labels on {part.name}.", "Choose another slice.")
    sheet.say(f"Confusion matrices for {describe_slice(sheet, part)} {captions.on_suite(results)}.")
    sheet.say(
        "Rows are gold labels and columns are answers. The shade is the share of the row, from "
        "white (none) to dark blue (all)."
    )
    if without := [model for model in models if model not in scores]:
        sheet.say(f"Left out, having no answers on these rows: {listing(without)}.")
    counts = {
        model: np.column_stack([np.array(score.confusion), np.array(score.unparsed)])
        for model, score in scores.items()
    }
    names = letters.shorten(results.suite.labels, _LONGEST_LABEL)
    label_width = max(map(letters.width, names))
    rows = _commonest(sheet, next(iter(counts.values())).sum(axis=1), label_width)
    unread = any(matrix[:, -1].any() for matrix in counts.values())
    columns = [*rows, len(names)] if unread else rows
    heads = [[*names, "unparsed"][i] for i in columns]
    texts = {
        model: [[_count(matrix[i, j], len(rows)) for j in columns] for i in rows]
        for model, matrix in counts.items()
    }
    longest = max((text for grid in texts.values() for row in grid for text in row), key=len)
    numbered = max(SMALL * letters.width(longest) + 0.4, 1.5)
    left, aspect = label_width + _TITLE, len(rows) / len(columns)

    def framed(cell: float) -> tuple[Frame, list[str] | None]:
        least = max(8.5, cell * len(columns))
        level = _level_heads(sheet, heads, least / len(columns))
        depth = LINE if level else max(map(letters.width, heads))
        return Frame(least, max(least, 17), left, depth + _TITLE, aspect), level

    def holds(cell: float) -> int:
        return min(len(scores), prod(framed(cell)[0].capacity(sheet)))

    # The numbers go before a model does.
    roomy = holds(numbered) >= max(1, holds(_SMALLEST_CELL))
    frame, level = framed(numbered if roomy else _SMALLEST_CELL)
    subtitles = {model: counted(score.n, "row") for model, score in scores.items()}
    facets, width = place_facets(sheet, subtitles, frame)
    cell = width / len(columns)
    size = 1 if cell >= numbered / SMALL else SMALL
    for ax, model, leftmost, _ in facets:
        totals = counts[model].sum(axis=1, keepdims=True)
        shares = (counts[model] / np.where(totals > 0, totals, 1))[np.ix_(rows, columns)]
        draw_cells(sheet, ax, shares.tolist(), texts[model] if roomy else None, (0, 1), size)
        if leftmost:
            sheet.ticks(ax, "y", [i + 0.5 for i in range(len(rows))], heads[: len(rows)])
            sheet.label(ax, "y", "Gold")
    if level:
        heads = _level_heads(sheet, heads, cell) or level
    for facet in (facet for facet in facets if facet.lowest):
        places = [i + 0.5 for i in range(len(columns))]
        sheet.ticks(facet.ax, "x", places, heads, rotation=0 if level else 90)
        sheet.label(facet.ax, "x", "Answer")
    sheet.say("Numbers count examples." if roomy else "", "Shade: share of the row.")
    captions.explain_runs(sheet, [facet.model for facet in facets])


def _count(count: float, labels: int) -> str:
    """In a large matrix, zeros would hide the few cells that matter."""
    return shown_count(count) if count or labels <= _FEWEST_LABELS else ""


def _commonest(sheet: Sheet, totals: Sequence[float], label_width: float) -> list[int]:
    """The labels to show, in the suite's order: all, or as many as fit."""
    side = min(sheet.width - label_width - _TITLE - 1, sheet.room(label_width + 6))
    most = max(_FEWEST_LABELS, int(side / _SMALLEST_CELL) - 1)
    if len(totals) > most:
        cut = f"The {most} commonest of {len(totals):,} labels"
        sheet.say(f"{cut} are shown.", f"{cut}.")
    return sorted(sorted(range(len(totals)), key=lambda i: -totals[i])[:most])


def _level_heads(sheet: Sheet, heads: list[str], cell: float) -> list[str] | None:
    """Names that fit under the columns unturned. The rows spell them out, so they may be cut."""
    for cut in (heads, [head if len(head) < 5 else f"{head[:3]}." for head in heads]):
        if len(set(cut)) == len(cut) and max(map(sheet.letters.width, cut)) <= cell - 0.3:
            return cut
    return None
