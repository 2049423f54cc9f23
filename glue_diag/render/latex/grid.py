"""A grid of numbers, set in as few floats as hold it at a readable size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from glue_diag.render.latex import measure
from glue_diag.render.latex.escaping import for_latex
from glue_diag.render.latex.floats import SMALL, Caption, paginate, table_floats, tabular

_LONGEST_HEADING = 330.0
_INDENT, _MARK, _RULE = 8.0, 4.9, 6.0
_MARKS = {"†": r"\dagger", "‡": r"\ddagger", "↑": r"\uparrow", "↓": r"\downarrow", "§": r"\S"}


@dataclass(frozen=True)
class Cell:
    value: str
    marks: str = ""
    details: tuple[str, ...] = ()
    """In small type, beside or under the value."""
    bold: bool = False


@dataclass(frozen=True)
class Heading:
    name: str
    bold: bool = False
    italic: bool = False
    indented: bool = False
    opens_group: bool = False

    @cached_property
    def text(self) -> str:
        return measure.clipped(self.name, _LONGEST_HEADING)

    @property
    def latex(self) -> str:
        text = for_latex(self.text)
        text = rf"\textit{{{text}}}" if self.italic else text
        return rf"\textbf{{{text}}}" if self.bold else text

    def width(self, most: float) -> float:
        """As wide as its text, or wrapped as near to `most` as its words allow."""
        whole = measure.width(self.text, bold=self.bold)
        least = measure.least_width(self.text, bold=self.bold)
        indent = _INDENT * self.indented
        return indent + min(whole, max(least, most - indent))

    def lines(self, room: float) -> int:
        return measure.lines(self.text, room - _INDENT * self.indented, bold=self.bold)


@dataclass(frozen=True)
class Grid:
    corner: str
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    cells: Sequence[Sequence[Cell]]
    pinned: int = 0
    """This many leading columns are repeated when the others are split."""

    def transposed(self, corner: str) -> "Grid":
        columns = [replace(row, bold=False, indented=False) for row in self.rows]
        return Grid(corner, self.columns, columns, list(zip(*self.cells, strict=True)))


@dataclass(frozen=True)
class _Style:
    page: float
    stacked: bool
    stub: float
    header: float
    padding: float


_STYLES = [
    _Style(page, stacked, *spacing)
    for page, stacked, spacing in product(
        (measure.COLUMN_WIDTH, measure.PAGE_WIDTH),
        (False, True),
        ((170, 100, 5), (150, 0, 4), (120, 0, 3), (95, 0, 2), (70, 0, 2)),
    )
    # A column's width is no reason to squeeze a table or to double its height.
    if page == measure.PAGE_WIDTH or (spacing[0] > 100 and not stacked)
]
"""Best first."""


class _Column:
    """One column of the grid in one style. Details beside the values take a column of their own."""

    def __init__(self, heading: Heading, cells: Sequence[Cell], style: _Style) -> None:
        self.heading, self.cells = heading, cells
        value = max(measure.width(cell.value, bold=cell.bold) for cell in cells)
        details = [cell.details if style.stacked else [" ".join(cell.details)] for cell in cells]
        detail = max(
            (measure.width(d, measure.SMALL_TYPE) for ds in details for d in ds), default=0
        )
        marks = _MARK * max(len(cell.marks) for cell in cells)
        self.paired = detail > 0 and not style.stacked
        if self.paired:
            gap = max(marks, 2) + 1
            self.body, after = value + gap + detail, 2 * style.padding
            self.spec = rf"r@{{\hspace{{{gap:.1f}pt}}}}l"
        else:
            self.body, after = max(value, detail), max(2 * style.padding, marks + 2)
            self.spec = "r" + rf"@{{\hspace{{{after:.1f}pt}}}}" * (after > 2 * style.padding)
        self.hanging = bool(marks) and not self.paired
        self.head = heading.width(max(self.body, style.header))
        self.width = max(self.body, self.head) + after

    def header(self, *, last: bool) -> str:
        align = "r" if not self.paired else "c" if self.head <= self.body else "l"
        text = self.heading.latex
        if self.heading.lines(self.head) > 1:
            shape = {"r": r"\raggedleft", "c": r"\centering", "l": r"\raggedright"}[align]
            text = rf"\parbox[b]{{{self.head:.1f}pt}}{{{shape}\strut {text}\strut}}"
        return rf"\multicolumn{{2}}{{{align}{'@{}' * last}}}{{{text}}}" if self.paired else text

    def entry(self, row: int) -> str:
        cell = self.cells[row]
        text = _number(cell.value)
        text = rf"\textbf{{{text}}}" if cell.bold else text
        if cell.marks:
            text += rf"\rlap{{$^{{{''.join(f'{{{_MARKS.get(m, m)}}}' for m in cell.marks)}}}$}}"
        return f"{text} & {_small(' '.join(cell.details))}" if self.paired else text


class _Layout:
    """The grid in one style, cut into blocks of columns and pages of rows."""

    def __init__(self, grid: Grid, style: _Style, caption: Caption) -> None:
        self.grid, self.style = grid, style
        stubs = [Heading(grid.corner), *grid.rows]
        self.stub = max(row.width(style.stub) for row in stubs)
        columns = [
            _Column(heading, cells, style)
            for heading, cells in zip(grid.columns, zip(*grid.cells, strict=True), strict=True)
        ]
        pinned, others = columns[: grid.pinned], columns[grid.pinned :]
        room = style.page - self.stub - 2 * style.padding - sum(c.width for c in pinned)
        self.fits = all(column.width <= room for column in others)
        rooms = caption.room(style.page, first=True), caption.room(style.page, first=False)
        self.parts: list[tuple[list[_Column], list[int]]] = []
        for block in paginate(others, lambda column: column.width, room, room):
            pages = self._pages(pinned + block, rooms[bool(self.parts)], rooms[1])
            self.parts += [(pinned + block, rows) for rows in pages]

    def _depth(self, columns: Sequence[_Column], row: int) -> int:
        """The lines of details under a row."""
        return max(len(column.cells[row].details) for column in columns) * self.style.stacked

    def _pages(self, columns: Sequence[_Column], first: float, later: float) -> list[list[int]]:
        header = measure.LEADING * max(column.heading.lines(column.head) for column in columns)
        heights = []
        for row, heading in enumerate(self.grid.rows):
            own, depth = heading.lines(self.stub) * measure.LEADING, self._depth(columns, row)
            heights.append(own + depth * measure.LEADING + _RULE * heading.opens_group)
        groups: list[list[int]] = []
        for row, heading in enumerate(self.grid.rows):
            if heading.opens_group or not groups:
                groups.append([])
            groups[-1].append(row)

        def pages(units: Sequence[list[int]]) -> list[list[int]]:
            filled = paginate(
                units, lambda unit: sum(heights[r] for r in unit), first - header, later - header
            )
            return [[row for unit in page for row in unit] for page in filled]

        anywhere = pages([[row] for row in range(len(heights))])
        if max(sum(heights[row] for row in group) for group in groups) > first - header:
            return anywhere
        return min(pages(groups), anywhere, key=len)

    def tabulars(self) -> Iterator[list[str]]:
        wrapped = any(row.lines(self.stub) > 1 for row in self.grid.rows)
        stub = f"p{{{self.stub:.1f}pt}}" if wrapped else "l"
        for columns, rows in self.parts:
            spec = "".join(column.spec for column in columns)
            if not (columns[-1].hanging or spec.endswith("}")):
                spec += "@{}"
            names = [column.header(last=column is columns[-1]) for column in columns]
            head = _row([for_latex(self.grid.corner), *names])
            body = [
                line for row in rows for line in self._lines(columns, row, first=row == rows[0])
            ]
            yield tabular(f"@{{}}{stub}{spec}", head, body, self.style.padding)

    def _lines(self, columns: Sequence[_Column], row: int, *, first: bool) -> Iterator[str]:
        heading = self.grid.rows[row]
        if heading.opens_group and not first:
            yield r"\midrule"
        name, count = heading.latex, heading.lines(self.stub)
        depth = self._depth(columns, row)
        if count > 1:
            indent = _INDENT * heading.indented
            name = rf"\parbox[t]{{{self.stub - indent:.1f}pt}}{{\raggedright {name}\strut}}"
        if count > 1 and depth:
            # The name runs on beside the details, so that they stay under their values.
            name = rf"\smash{{{name}}}"
        name = rf"\hspace*{{{_INDENT:g}pt}}" * heading.indented + name
        entries = _row([name, *(column.entry(row) for column in columns)])
        yield entries + "[-2pt]" * bool(depth)
        for line in range(depth):
            details = ("".join(column.cells[row].details[line : line + 1]) for column in columns)
            spare = (count - 1 - depth) * measure.LEADING + 2 * depth if count > depth else 1.5
            skip = spare if line == depth - 1 else -2
            yield _row(["", *map(_small, details)]) + f"[{skip:g}pt]"


def grid_floats(grid: Grid, caption: Caption) -> list[str]:
    """The grid in the best style among those that need the fewest floats."""
    layouts: list[_Layout] = []
    for style in _STYLES:
        layout = _Layout(grid, style, caption)
        if layout.fits and len(layout.parts) == 1:
            layouts = [layout]
            break
        if style.page == measure.PAGE_WIDTH:
            layouts.append(layout)
    best = min(layouts, key=lambda layout: (not layout.fits, len(layout.parts)))
    return table_floats(list(best.tabulars()), caption, wide=best.style.page == measure.PAGE_WIDTH)


def _row(entries: Sequence[str]) -> str:
    return " & ".join(entries) + r" \\"


def _number(text: str) -> str:
    return for_latex(text).replace("{[}", "[")


def _small(text: str) -> str:
    return f"{{{SMALL} {_number(text)}}}" if text else ""
