"""The rows of a forest plot: how they share the page, and their diamonds and markers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.transforms import offset_copy

from glue_diag.analysis.phenomena import SharedPhenomenon
from glue_diag.analysis.records import Comparison, Pooled
from glue_diag.render.figures import captions
from glue_diag.render.figures.estimates import Point, draw_scale, row_spacing, shade_rows
from glue_diag.render.figures.rows import Line, Panel, Spacing, check_length, place_rows
from glue_diag.render.figures.sheet import Sheet
from glue_diag.render.figures.style import SMALL

MODEL_LABELLED = "¶"
"""Not an asterisk, which a reader of a forest plot takes for significance."""
_DIAMOND_STEP, _MARKER_STEP, _PADDING = 1.0, 0.6, 0.5
"""The ems that each model takes in a phenomenon's row and in a suite's, and the rows' padding."""
_DIAMOND_HEIGHT, _GAP = 0.76, 0.4
_SMALLEST_MARKER, _LARGEST_MARKER = 0.3, 0.7
"""In ems, for no weight and for all of it. The area grows evenly between them."""
_NOTES = 90
"""The square ems that this figure's notes take beyond those of the others."""
_LEGEND = 2
"""The ems that a legend takes, at most, for each model."""


class Block(NamedTuple):
    """A phenomenon, and each model's pooled difference on it."""

    name: str
    phenomenon: SharedPhenomenon
    pooled: Mapping[str, Pooled]

    def lines(self) -> list[Line]:
        name = f"{self.name} (focus)" if self.phenomenon.is_focused else self.name
        if any(row.model_labelled for row in self.pooled.values()):
            # In front, since a name that is too long loses its middle or end.
            name = f"{MODEL_LABELLED} {name}"
        suites = (Line(results.suite.name, part) for results, part in self.phenomenon.members)
        return [Line(name, None, bold=True), *suites]

    def own_rows(self, model: str) -> Iterator[tuple[int, Comparison, float | None]]:
        """Each suite's line in the block, its difference, and its weight if the mean counts it."""
        row = self.pooled[model]
        for line, (results, part) in enumerate(self.phenomenon.members, 1):
            if own := results.comparison((row.baseline, model), part.key):
                yield line, own, row.weight_of.get(results.suite.name)


def most_models(sheet: Sheet, suites: int) -> int:
    """How many models leave room for a phenomenon with this many suites."""
    room = _room(sheet, _spacing(sheet, 1)) - _PADDING * (1 + suites)
    return max(1, int(room / (_DIAMOND_STEP + suites * _MARKER_STEP + _LEGEND)))


def fit(sheet: Sheet, blocks: Sequence[Block], models: int) -> bool:
    spacing = _spacing(sheet, models)
    tallest = max(_height(panel, spacing) for panel in _panels(sheet, blocks, spacing))
    return tallest <= _room(sheet, spacing) and len(blocks) <= (sheet.paper.rows or len(blocks))


def draw_blocks(sheet: Sheet, blocks: Sequence[Block], models: Sequence[str], title: str) -> None:
    spacing = _spacing(sheet, len(models))
    panels = _panels(sheet, blocks, spacing)
    lines = [_lines(panel) for panel in panels]
    check_length(sum(map(len, lines)))
    suffixes, shown = {}, []
    for block in blocks:
        compared = [next(iter(block.pooled.values())).baseline, *models]
        for results, part in block.phenomenon.members:
            marks = captions.fragile_marks(captions.fragile_scores(results, part, compared))
            suffixes[part] = f" ({len(part.rows):,}){marks}"
        for model, row in block.pooled.items():
            shown += [row, *(own for _, own, _ in block.own_rows(model))]
    points = [Point(c.delta, c.low, c.high, hollow=False) for c in shown]
    placed = place_rows(sheet, lines, spacing, suffixes.__getitem__)
    for own_blocks, (panel, labels) in zip(panels, placed, strict=True):
        starts = list(accumulate((len(block.lines()) for block in own_blocks[:-1]), initial=0))
        shade_rows(sheet, panel, labels, [panel.centres[i] for i in starts], spacing.heading)
        draw_scale(sheet, panel.ax, "x", panel.box.width, points, title)
        for block, start in zip(own_blocks, starts, strict=True):
            _draw_block(sheet, panel, block, models, panel.centres[start:])


def _spacing(sheet: Sheet, models: int) -> Spacing:
    usual = row_spacing(sheet, models, _MARKER_STEP)
    row = max(1.15, (models - 1) * _MARKER_STEP + _PADDING + 0.55)
    return Spacing(row, models * _DIAMOND_STEP + _PADDING, usual.panels, usual.reserved)


def _room(sheet: Sheet, spacing: Spacing) -> float:
    return sheet.room(spacing.reserved + _NOTES / sheet.width)


def _lines(blocks: Sequence[Block]) -> list[Line]:
    return [line for block in blocks for line in block.lines()]


def _height(blocks: Sequence[Block], spacing: Spacing) -> float:
    return sum(spacing.heights(_lines(blocks)))


def _panels(sheet: Sheet, blocks: Sequence[Block], spacing: Spacing) -> list[Sequence[Block]]:
    """One panel or, if that would be tall and there is room for two, the most even two."""
    is_short = _height(blocks, spacing) <= min(_room(sheet, spacing), sheet.width / 2)
    if spacing.panels == 1 or len(blocks) == 1 or is_short:
        return [blocks]
    splits = ([blocks[:cut], blocks[cut:]] for cut in range(len(blocks) - 1, 0, -1))
    return min(splits, key=lambda panels: max(_height(panel, spacing) for panel in panels))


def _draw_block(
    sheet: Sheet, panel: Panel, block: Block, models: Sequence[str], centres: Sequence[float]
) -> None:
    """`centres` start at the block's first line. Each artist's label starts with its model."""
    for position, model in enumerate(models):
        if model in block.pooled:
            shift = position - (len(models) - 1) / 2
            _diamond(sheet, panel, block.pooled[model], centres[0] + shift * _DIAMOND_STEP)
            for line, own, weight in block.own_rows(model):
                _marker(sheet, panel.ax, own, weight, centres[line] + shift * _MARKER_STEP)


def _diamond(sheet: Sheet, panel: Panel, row: Pooled, y: float) -> None:
    """As wide as the interval, and tallest at the difference."""
    scale, colour = sheet.results.metric.scale, sheet.look(row.model).colour
    middle, half = row.delta * scale, _DIAMOND_HEIGHT / 2
    low, high = (middle if end is None else end * scale for end in (row.low, row.high))
    hollow = row.verdict == "unclear"
    diamond = PolyCollection(
        [[(low, y), (middle, y - half), (high, y), (middle, y + half)]],
        facecolor="white" if hollow else colour,
        edgecolor=colour,
        linewidth=0.08 * sheet.em,
        zorder=3,
        label=f"{row.model}: {'hollow' if hollow else 'filled'} diamond",
    )
    panel.ax.add_collection(diamond, False)
    if row.mixed:
        _mark_mixed(sheet, panel, low, high, y)


def _mark_mixed(sheet: Sheet, panel: Panel, low: float, high: float, y: float) -> None:
    """Write "mixed" beside a diamond, away from the line at 0 if there is room on both sides."""
    left, right = panel.ax.get_xlim()
    needed = (SMALL * sheet.letters.width("mixed") + _GAP) * (right - left) / panel.box.width
    before, after = low - left, right - high
    goes_after = low + high >= 0 if min(before, after) >= needed else after >= before
    x, gap, align = (high, _GAP, "left") if goes_after else (low, -_GAP, "right")
    beside = offset_copy(panel.ax.transData, sheet.figure, x=gap * sheet.em, units="points")
    style = sheet.letters.style("mixed", SMALL)
    panel.ax.text(x, y, "mixed", ha=align, va="center_baseline", transform=beside, **style)


def _marker(sheet: Sheet, ax: Axes, own: Comparison, weight: float | None, y: float) -> None:
    scale, look = sheet.results.metric.scale, sheet.look(own.model)
    if own.low is not None and own.high is not None:
        span = [(own.low * scale, y), (own.high * scale, y)]
        label = f"{own.model}: intervals"
        line = LineCollection([span], color=look.colour, lw=0.1 * sheet.em, zorder=3, label=label)
        ax.add_collection(line, False)
    hollow = own.verdict == "unclear"
    dot = look.dot(sheet.em, hollow=hollow)
    if weight is None:
        kind = "left out"
        dot |= {"marker": "x", "markersize": 0.4 * sheet.em}
    else:
        kind = "hollow" if hollow else "filled"
        area = _SMALLEST_MARKER**2 + weight * (_LARGEST_MARKER**2 - _SMALLEST_MARKER**2)
        dot |= {"markersize": sqrt(area) * look.scale * sheet.em}
    ax.plot(own.delta * scale, y, label=f"{own.model}: {kind}", clip_on=False, zorder=4, **dot)
