"""TSV, CSV and one value per line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from glue_diag.errors import GlueDiagError
from glue_diag.readers import grid, limits
from glue_diag.readers.bulk import read_bulk
from glue_diag.readers.column_names import REPLY_COLUMNS
from glue_diag.readers.table import Table, is_number

_DELIMITERS = "\t;,| "
_NONE = "\0"
"""The delimiter of a one-column file: `to_utf8` lets no NUL through."""
_BULK_BYTES = 8 << 20
"""From here on, Arrow saves more time than its import takes."""
_HEAD_BYTES = 1 << 19
_SAMPLE_BYTES = 16 << 20
"""No more than this is tried with every delimiter, however long the lines are."""
_REPLY_HEADER = "\t".join(REPLY_COLUMNS).encode()


class _BadQuotes(GlueDiagError):
    """A field opens a quote and never closes it, so the file's quotes may be mere text."""


def read_delimited(source: str, data: bytes, known: Collection[str]) -> Table:
    """Read UTF-8 text, working out its delimiter and whether quotes mean anything."""
    # numpy.savetxt writes its header as a comment.
    data = data.removeprefix(b"# ")
    # One reply of a model that loops must not make the rest of a paid run unreadable.
    with cell_limit(len(data) if _is_reply_file(data) else limits.CELL_CHARACTERS):
        delimiter = _find_delimiter(source, data, known)
        if len(data) > _BULK_BYTES:
            _refuse_oversized(source, data, delimiter)
        if len(data) > _BULK_BYTES and delimiter in "\t,;":
            with suppress(GlueDiagError):  # The start may end inside a quoted field.
                start = data[: data.rfind(b"\n", 0, _HEAD_BYTES) + 1]
                head = _by_row(source, start, delimiter, known)
                if len(head) > grid.SAMPLE and (table := read_bulk(head, data, delimiter)):
                    return table
        return _by_row(source, data, delimiter, known)


def _is_reply_file(data: bytes) -> bool:
    """Whether the header has the columns that `predict` writes for a model's replies."""
    return _REPLY_HEADER in data[:200]


def _refuse_oversized(source: str, data: bytes, delimiter: str) -> None:
    """Count a file's rows against the limits, which is far quicker than parsing up to them."""
    widths = Counter(map(len, _sample(source, data, delimiter)))
    width = max(widths, key=widths.__getitem__, default=1)
    most = min(limits.ROWS, limits.CELLS // width)
    if data.count(b"\n") <= most:
        return
    padding = f' \r\n"{delimiter}'.encode()
    lines = io.BytesIO(data)
    header = next(lines)
    # Titles above the table are no rows.
    rows, quotes = -grid.SAMPLE, 0
    for line in lines:
        quotes += line.count(b'"')
        ends_a_row = quotes % 2 == 0
        if ends_a_row and line != header and line.strip(padding):
            rows += 1
            if rows > most:
                limits.enforce_shape(source, rows, width)


def _by_row(source: str, data: bytes, delimiter: str, known: Collection[str]) -> Table:
    if delimiter in ",;":
        return grid.from_rows(source, _rows(source, data, delimiter, quoted=True), known)
    # GLUE's TSV files are unquoted and hold fields that start with a quote, while pandas and
    # Excel quote theirs. Quotes count only if the whole file reads properly with them.
    if data.startswith(b'"') or any(f'{c}"'.encode() in data for c in (delimiter, "\n", "\r")):
        with suppress(_BadQuotes):
            return grid.from_rows(source, _rows(source, data, delimiter, quoted=True), known)
    return grid.from_rows(source, _rows(source, data, delimiter, quoted=False), known)


@contextmanager
def cell_limit(characters: int) -> Iterator[None]:
    previous = csv.field_size_limit(characters)
    try:
        yield
    finally:
        csv.field_size_limit(previous)


def _rows(source: str, data: bytes, delimiter: str, *, quoted: bool) -> Iterator[grid.Row]:
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    # `predict` quotes properly, and a reply in its file may hold lines of tabs.
    doubts_quotes = delimiter == "\t" and not _is_reply_file(data)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and doubts_quotes and _swallows_rows(cells):
                raise csv.Error
            if delimiter != "|" or not _is_markdown_rule(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        place = f"{source}, line {line}"
        if "field limit" in str(error) and reader.line_num == line:
            raise limits.exceeded(place, "characters in a cell", limits.CELL_CHARACTERS) from None
        raise _BadQuotes(
            f"{place}: a field starts with a quote and does not end with one.",
            'Close the quote, and write a quote inside a quoted field as "".',
        ) from None


def _is_markdown_rule(cells: list[str]) -> bool:
    text = "".join(cells)
    return "--" in text and not text.strip(" :-")


def _swallows_rows(cells: list[str]) -> bool:
    """Whether a field of several lines is really the rows between two stray quotes."""
    return any(
        "\n" in cell
        and cell.count("\t") >= max(len(cells) - 1, 1)
        and all("\t" in line for line in cell.split("\n")[1:-1] if line)
        for cell in cells
    )


def _find_delimiter(source: str, data: bytes, known: Collection[str]) -> str:
    if len(data) > _SAMPLE_BYTES:
        data = data[: max(data.rfind(end, 0, _SAMPLE_BYTES) for end in b"\r\n") + 1]
    samples = {"\t": _sample(source, data, "\t")}
    if sum(len(cells) > 1 for cells in samples["\t"]) > len(samples["\t"]) / 2:
        return "\t"
    for delimiter in _DELIMITERS + _NONE:
        if delimiter not in samples:
            samples[delimiter] = _sample(source, data, delimiter)
    if (
        len(samples[_NONE]) > 1
        and grid.known_names(samples[_NONE][0], known)
        and not any(_has_header(samples[delimiter], known) for delimiter in "\t;,|")
    ):
        return _NONE
    lines = [cells[0] for cells in samples[_NONE]]
    best = max(_DELIMITERS, key=lambda delimiter: _merit(samples[delimiter], delimiter, known))
    merit = _merit(samples[best], best, known)
    return _NONE if merit <= 0.5 or (merit <= 1 and _is_prose(lines, best)) else best


def _is_prose(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter is only punctuation, as in "Neutral, because …"."""
    rows = [line.split(delimiter) for line in lines]
    if all(len(cells) > 2 and all(len(cell.split()) == 1 for cell in cells) for cells in rows):
        return False  # Single words in columns: "e, n, c".
    split = [line.partition(delimiter) for line in lines if delimiter in line]
    return bool(split) and all(
        rest.startswith(" ") and not (first.startswith('"') or _is_key(first))
        for first, _, rest in split
    )


def _is_key(cell: str) -> bool:
    """Whether a cell is a number, or an id such as ex7."""
    return is_number(cell) or (cell[-1:].isdigit() and re.fullmatch(r"[\w-]+", cell) is not None)


def _sample(source: str, data: bytes, delimiter: str) -> list[list[str]]:
    """The first rows as this delimiter splits them, up to any that is over a limit.

    Under the wrong delimiter a whole line is one cell, so a limit proves nothing against the file.
    """
    for quoted in (True, False):
        rows: list[list[str]] = []
        filled = grid.filled(_rows(source, data, delimiter, quoted=quoted))
        try:
            for _, cells in islice(filled, grid.SAMPLE):
                limits.enforce(source, "fields in a line", len(cells), limits.CELL_CHARACTERS)
                rows.append(cells)
        except _BadQuotes:
            continue
        except GlueDiagError:
            pass
        return rows
    return []


def _has_header(rows: list[list[str]], known: Collection[str]) -> bool:
    split = [cells for cells in rows if len(cells) > 1]
    named = any(grid.known_names(cells, known) for cells in split)
    return named or grid.is_titled_true(split, known)


def _merit(rows: list[list[str]], delimiter: str, known: Collection[str]) -> float:
    """The share of rows that split into the usual number of fields, plus 1 for a known header."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    usual = [cells for cells in rows if len(cells) == width]
    if delimiter == " ":
        # Spaces separate only ids or numbers from the rest, never the words of a reply.
        marks = ":)" if len(usual) == len(rows) and width == 2 else ""
        numbered = all(_is_key(cells[0].rstrip(marks)) for cells in usual[1:])
        return count / len(rows) if numbered else 0
    if _has_header(usual, known):
        return 1 + count / len(rows)
    if all(cells[0].startswith('"') and cells[0].count('"') % 2 for cells in usual):
        return 0  # It cuts through quoted fields.
    if delimiter == "," and all(len(c) == 2 and re.fullmatch("0+", c[1]) for c in usual):
        return 0  # One column of whole numbers with decimal commas: 2,0.
    return count / len(rows)
