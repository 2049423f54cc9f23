"""A report's chapters for the terminal."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from glue_diag.analysis.names import listed_names
from glue_diag.render import marks
from glue_diag.render.escaping import for_terminal
from glue_diag.render.matrix import Line, Matrix, ShownScore
from glue_diag.render.sections import SUMMARY, Chapter, Section
from glue_diag.render.tables import Cell, Differences, TextTable, as_cell

_NAME_WIDTH = 32
_WIDE = 100
"""A terminal narrower than this shows the brief form of each cell."""
_STYLES = {"broad": "bold", "better": "green", "worse": "red"}
_GAP = Text()


def text(content: str, style: str = "") -> Text:
    """Text that Rich prints as it is, with no markup or control code."""
    return Text(for_terminal(content), style)


def heading(chapter: Chapter) -> Iterator[RenderableType]:
    yield text(chapter.heading, "bold")
    yield from map(text, chapter.notes)


def chapter_view(chapter: Chapter, width: int) -> Iterator[RenderableType]:
    """The sections with the summary last, where the eye stops."""
    yield from heading(chapter)
    for section in chapter.sections:
        if section.title != SUMMARY:
            yield from _section_view(section, width)
    for section in chapter.sections:
        if section.title == SUMMARY:
            # The sentences give a lone model's score, so its table would say nothing more.
            is_lone = all(len(table.rows) == 1 for table in section.tables)
            kept = Section(SUMMARY, section.sentences) if is_lone else section
            yield from _section_view(kept, width)
    yield _GAP


def _section_view(section: Section, width: int) -> Iterator[RenderableType]:
    for matrix in section.matrices:
        yield from _matrix_view(matrix, width)
    for table in section.tables:
        for part in _split(table, width):
            yield from drawn(part, narrow=width < _WIDE)
    yield from notes(section.notes)
    if section.sentences:
        yield _GAP
        yield bullets([sentence.text for sentence in section.sentences])


def _split(table: TextTable, width: int) -> Iterator[TextTable]:
    """A table with pinned columns in parts that fit, the title on the first and the notes last."""
    if not table.pinned:
        yield table
        return
    lines = [list(map(as_cell, table.header)), *table.main_rows]
    widths = [_width([_cell(c, brief=True) for c in column]) for column in zip(*lines, strict=True)]
    pinned, count = table.pinned, len(widths)
    fitting = max((width - sum(widths[:pinned])) // max(widths[pinned:]), 1)
    for start in range(pinned, count, fitting):
        header, *rows = ([*line[:pinned], *line[start : start + fitting]] for line in lines)
        title = table.title if start == pinned else ""
        last_notes = table.notes if start + fitting >= count else ()
        yield TextTable(title, header, rows, table.words, last_notes)


def bullets(lines: Sequence[str]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row("•", text(line))
    return grid


def notes(lines: Sequence[str]) -> Iterator[RenderableType]:
    return (text(line, "dim") for line in lines)


def drawn(table: TextTable, *, narrow: bool = False) -> Iterator[RenderableType]:
    yield _GAP
    if table.title:
        title = as_cell(table.title)
        yield text(title.brief or title.text, "bold")
    drawing = _frame()
    for column, name in enumerate(table.header):
        words = column in table.words
        is_verdict = column > 0 and isinstance(table, Differences)
        drawing.add_column(
            _cell(as_cell(name), brief=True),
            justify="left" if words else "right",
            no_wrap=is_verdict or not words,
            overflow="fold",
        )
    for name, *cells in table.main_rows:
        drawing.add_row(_cell(name, brief=True), *(_cell(cell, brief=narrow) for cell in cells))
    yield drawing
    yield from notes(table.notes)


def _frame() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, pad_edge=False)


def _cell(cell: Cell, *, brief: bool) -> Text:
    content = cell.brief if brief and cell.brief else str(cell)
    return text(f"  {content}" if cell.style == "nested" else content, _STYLES.get(cell.style, ""))


def _matrix_view(matrix: Matrix, width: int) -> Iterator[RenderableType]:
    """The models side by side, in as few tables as fit. A slice may take two lines."""
    names = [_cell(line.name, brief=True) for line in matrix.lines]
    sizes = ["" if line.n is None else f"{line.n:,}" for line in matrix.lines]
    room = width - min(max(name.cell_len for name in names), _NAME_WIDTH) - max(map(len, sizes)) - 1
    columns = [_column(matrix, model, stacked=False) for model in matrix.models]
    if not matrix.is_overall and sum(map(_width, columns)) > room:
        columns = [_column(matrix, model, stacked=True) for model in matrix.models]
    fitting = max(room // max(map(_width, columns)), 1)
    blocks = math.ceil(len(columns) / fitting)
    for start, end in pairwise(math.ceil(i * len(columns) / blocks) for i in range(blocks + 1)):
        block = columns[start:end]
        table = _frame()
        table.add_column(matrix.stub, max_width=_NAME_WIDTH, overflow="fold")
        table.add_column("n", justify="right", no_wrap=True)
        for column in block:
            table.add_column(column[0], no_wrap=True)
        for row, line in enumerate(matrix.lines):
            if row and _opens_group(line, matrix.lines[row - 1]):
                table.add_row()
            table.add_row(names[row], sizes[row], *(column[row + 1] for column in block))
        yield _GAP
        yield table
    if matrix.legend:
        yield from notes([f"For each model: {'; '.join(matrix.legend)}."])
    yield from notes(matrix.notes)


def _opens_group(line: Line, previous: Line) -> bool:
    if line.level == "phenomenon":
        # A chosen phenomenon may follow a category that it does not belong to.
        return previous.level == "category" and line.name.style != "nested"
    return line.level == "category" or line.level != previous.level


def _width(column: Sequence[Text]) -> int:
    return 1 + max(cell_len(line) for cell in column for line in cell.plain.split("\n"))


def _column(matrix: Matrix, model: str, *, stacked: bool) -> list[Text]:
    """A model's header and cells, with their parts aligned."""
    scores = matrix.column(model)
    roomy = len(matrix.models) == 1 or matrix.is_overall
    title = matrix.metric.title if matrix.metric else "score"
    if stacked and len(title) > len("score"):
        title = "score"
    rows = [
        _parts(score, line, digits=1 if roomy else 0, stacked=stacked)
        for score, line in zip(scores, matrix.lines, strict=True)
    ]
    used = [any(parts) for parts in zip(*rows, strict=True)]
    rows.insert(0, [title, "", "interval", "acc", "SD", "n"])
    widths = [max(map(len, parts)) for parts in zip(*rows, strict=True)]
    gap = "  " if roomy else " "
    cells = []
    for row, style in zip(rows, ["", *map(_style, matrix.lines, scores)], strict=True):
        value, _, interval, *others = (
            part.rjust(size) if is_used else ""
            for part, size, is_used in zip(row, widths, used, strict=True)
        )
        first = Text(f" {value}{row[1].ljust(widths[1])}", style)
        rest = Text("".join(gap + other for other in others if other))
        if not interval:
            cells.append(Text.assemble(first, rest))
        elif stacked and interval.strip():
            cells.append(Text.assemble(first, rest, (f"\n {interval}", "dim")))
        else:
            cells.append(Text.assemble(first, (gap + interval, "dim"), rest))
    name = for_terminal(listed_names(matrix.models)[model])
    if matrix.is_partial(model):
        name += " (partial)"
    room = max(_width(cells) - 2, 8)
    lines = _name_lines(name, room if cell_len(name) == len(name) else room // 2)
    return [Text("".join(f" {line}\n" for line in lines) + cells[0].plain), *cells[1:]]


def _name_lines(name: str, room: int) -> list[str]:
    """A model's name in lines that end between its parts, unless one part is too long."""
    lines = [""]
    for part in re.findall(r"[^ /]+[ /]*|[ /]+", name):
        pieces = [part] if len(part.rstrip()) <= room else re.split(r"(?<=[=_-])", part)
        for piece in pieces:
            if len(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [short for line in lines for short in textwrap.wrap(line, room)]


def _parts(score: ShownScore | None, line: Line, *, digits: int, stacked: bool) -> list[str]:
    if score is None:
        return [line.blank, "", "", "", "", ""]
    interval = score.interval(digits)
    if stacked:
        interval = interval.replace(" to ", "..")
    return [score.value, score.marks, interval, score.accuracy(digits), score.sd, score.answered]


def _style(line: Line, score: ShownScore | None) -> str:
    if score is None:
        return ""
    if marks.WORSE in score.marks or marks.BELOW_CHANCE in score.marks:
        return "red"
    return "green" if marks.BETTER in score.marks else _STYLES.get(line.name.style, "")
