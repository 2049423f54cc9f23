"""An Analysis for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from glue_diag.analysis.names import listed_names
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import summarize
from glue_diag.render import marks, tables
from glue_diag.render.escaping import for_terminal
from glue_diag.stats.metrics import Metric
from glue_diag.suites.suite import SliceKey

_NAME_WIDTH = 32
_GAP = Text()


def text(content: str, style: str = "") -> Text:
    """Text that Rich prints as it is, with no markup or control code."""
    return Text(for_terminal(content), style)


def heading(results: Results) -> Iterator[RenderableType]:
    yield text(tables.heading(results.suite), "bold")
    yield from map(text, tables.name_notes(results))


def full_view(results: Results, width: int) -> Iterator[RenderableType]:
    """Everything, with the summary last, where the eye is when the output stops."""
    yield from heading(results)
    for metric in results.metrics:
        yield from _score_tables(results, metric, width)
        scores = [score for score in results.scores if score.metric == metric.name]
        yield from notes([_legend(results, metric), *marks.score_notes(results, scores)])
        yield from _comparison_tables(results, metric, width)
    for table in tables.behaviour_tables(results):
        yield from drawn(table)
    yield from _conclusion(results)


def short_view(results: Results) -> Iterator[RenderableType]:
    yield from heading(results)
    yield from _conclusion(results)


def _conclusion(results: Results) -> Iterator[RenderableType]:
    if len(results.models) > 1:
        for metric in results.metrics:
            yield from drawn(tables.overview(results, metric))
        yield from notes(marks.score_notes(results, map(results.overall, results.names)))
    yield _GAP
    yield bullets([sentence.text for sentence in summarize(results)])
    yield _GAP


def bullets(lines: Sequence[str]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row("•", text(line))
    return grid


def notes(lines: Sequence[str]) -> Iterator[RenderableType]:
    return (text(line, "dim") for line in lines)


def drawn(table: tables.TextTable) -> Iterator[RenderableType]:
    yield _GAP
    if table.title:
        yield text(table.title, "bold")
    drawing = _frame()
    for column, name in enumerate(table.header):
        words = column in table.words
        drawing.add_column(
            text(name),
            justify="left" if words else "right",
            no_wrap=not words or (column > 0 and bool(table.keys)),
            overflow="fold",
        )
    for row, key in zip(table.rows, table.keys or [None] * len(table.rows), strict=True):
        cells = [text(cell, _VERDICT_STYLES.get(cell, "")) for cell in row]
        drawing.add_row(*([_slice_name(key), *cells[1:]] if key else cells))
    yield drawing
    yield from notes(table.notes)


_VERDICT_STYLES = {"better": "green", "worse": "red"}


def _frame() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, pad_edge=False)


def _slice_name(key: SliceKey) -> Text:
    indent = "  " if key.level == "phenomenon" and key.category else ""
    return text(indent + key.name, "bold" if key.level in ("overall", "category") else "")


def _legend(results: Results, metric: Metric) -> str:
    parts = [metric.unit, f"its {results.settings.percent} interval"]
    if metric.beside_accuracy:
        parts.append("accuracy in %")
    if any(len(model.runs) > 1 for model in results.models):
        parts.append("the standard deviation over seeds")
    return f"For each model: {'; '.join(parts)}."


def _score_tables(results: Results, metric: Metric, width: int) -> Iterator[RenderableType]:
    """All models on one line per slice if they fit; otherwise two lines, and several tables."""
    outline = results.outline
    names = [_slice_name(part.key) for part in outline]
    sizes = [f"{len(part.rows):,}" for part in outline]
    room = width - min(max(name.cell_len for name in names), _NAME_WIDTH) - max(map(len, sizes)) - 1
    columns = [_column(results, name, metric, stacked=False) for name in results.names]
    if sum(map(_width, columns)) > room:
        columns = [_column(results, name, metric, stacked=True) for name in results.names]
    fitting = max(room // max(map(_width, columns)), 1)
    blocks = -(-len(columns) // fitting)
    for start, end in pairwise(-(-i * len(columns) // blocks) for i in range(blocks + 1)):
        block = columns[start:end]
        table = _frame()
        table.add_column("Slice", max_width=_NAME_WIDTH, overflow="fold")
        table.add_column("n", justify="right", no_wrap=True)
        for column in block:
            table.add_column(column[0], no_wrap=True)
        for row, part in enumerate(outline):
            if row and (
                part.level == "category" or outline[row - 1].level != part.level != "phenomenon"
            ):
                table.add_row()
            table.add_row(names[row], sizes[row], *(column[row + 1] for column in block))
        yield _GAP
        yield table


def _width(column: Sequence[Text]) -> int:
    return 1 + max(cell_len(line) for cell in column for line in cell.plain.split("\n"))


def _column(results: Results, model: str, metric: Metric, *, stacked: bool) -> list[Text]:
    """A model's header and cells, with their parts aligned."""
    scores = [results.score(model, part.key, metric) for part in results.outline]
    partial = model in results.partial
    roomy = len(results.models) == 1
    titles = [metric.title, "", "interval", "acc", "SD", "n"]
    rows = [titles] + [_parts(results, s, metric, partial, roomy) for s in scores]
    if stacked:
        titles[0] = titles[0] if len(titles[0]) < 6 else "score"
        rows[1:] = [[*row[:2], row[2].replace(" to ", ".."), *row[3:]] for row in rows[1:]]
    widths = [max(len(row[i]) for row in rows) * any(row[i] for row in rows[1:]) for i in range(6)]
    cells = []
    for row, score in zip(rows, [None, *scores], strict=True):
        value, mark, interval, *others = (
            (part.ljust(size) if i == 1 else part.rjust(size)) if size else ""
            for i, (part, size) in enumerate(zip(row, widths, strict=True))
        )
        gap = "  " if roomy else " "
        first = Text(" " + value + mark, _style(score, mark))
        rest = Text("".join(gap + other for other in others if other))
        spread = Text(("\n " if stacked else gap) + interval if interval else "", "dim")
        cells.append(Text.assemble(first, *((rest, spread) if stacked else (spread, rest))))
    name = for_terminal(listed_names(results.names)[model]) + " (partial)" * partial
    room = max(_width(cells) - 2, 8)
    lines = textwrap.wrap(name, room if cell_len(name) == len(name) else room // 2)
    return [Text("".join(f" {line}\n" for line in lines) + cells[0].plain), *cells[1:]]


def _parts(
    results: Results, score: Score | None, metric: Metric, partial: bool, roomy: bool
) -> list[str]:
    if score is None:
        return ["-", "", "", "", "", "0"]
    digits = int(roomy)
    return [
        shown(score.value, metric),
        marks.score_marks(results, score),
        shown_interval(score.low, score.high, metric, digits),
        tables.accuracy_text(score.accuracy, digits) * metric.beside_accuracy,
        "" if score.sd is None else shown(score.sd, metric),
        f"{score.n:,}" * partial,
    ]


def _style(score: Score | None, mark: str) -> str:
    if marks.WORSE in mark or marks.BELOW_CHANCE in mark:
        return "red"
    if marks.BETTER in mark:
        return "green"
    return "bold" if score and score.level in ("overall", "category") else ""


def _comparison_tables(results: Results, metric: Metric, width: int) -> Iterator[RenderableType]:
    listed, called = [], listed_names(results.names)
    for pair in results.pairs:
        comparisons = tables.telling_comparisons(results, pair, metric)
        title = f"{called[pair[1]]} against {called[pair[0]]}"
        yield from drawn(tables.comparison_table(results, comparisons, title, int(width >= 100)))
        listed += comparisons
    if listed:
        yield from notes(marks.comparison_notes(listed))
    if len(results.pairs) > 1:
        yield from notes(["Unclear slices are left out here; --format csv or json has them all."])
