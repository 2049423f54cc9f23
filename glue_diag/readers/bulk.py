"""A quick way through a large, tidy TSV or CSV. Anything irregular is left to the row reader."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glue_diag import progress
from glue_diag.readers import limits
from glue_diag.readers.table import Table

_BLOCK_BYTES = 1 << 21
_SAMPLE = 200
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_QUOTATION = re.compile(r'"(?:[^"]|"")*"[^"].*')
"""A cell that goes on after its closing quote, which shows that the file quotes nothing."""
_SCORES = re.compile(r"(p|probs?|logits?)_.+|.+_(probs?|logits?)")
"""Columns that are only ever read as numbers, so that their spelling need not be kept."""

_Cell = tuple[list[str], int]
"""A column and a row."""


def read_bulk(head: Table, data: bytes, delimiter: str) -> Table | None:
    """The table that the row reader would give, or None. `head` is what it made of the start."""
    import pyarrow
    from pyarrow import compute, csv

    header = data[: data.find(b"\n")].decode().rstrip("\r").split(delimiter)
    if not head.headed or head.lines[0] != 2 or len(header) != len(head.columns):
        return None
    if '"' in "".join(header) or (b"\r" in data and data.count(b"\r") != data.count(b"\r\n")):
        return None
    # Every row follows a line end, and none follows one that ends the file.
    rows, names = data.count(b"\n", 0, -1), list(head.columns)
    columns: list[list[Any]] = [[] for _ in names]
    opened: list[_Cell] = []
    try:
        # Block by block, since fresh memory for the whole file would cost more than the parsing.
        for block in csv.open_csv(
            pyarrow.BufferReader(data),
            csv.ReadOptions(column_names=names, skip_rows=1, block_size=_BLOCK_BYTES),
            csv.ParseOptions(delimiter=delimiter, quote_char=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
        ):
            limits.enforce_shape(head.source, len(columns[0]) + len(block), len(names))
            if _is_irregular(block.columns, header):
                return None
            for name, cells, new in zip(names, columns, block.columns, strict=True):
                starts = compute.indices_nonzero(compute.starts_with(new, '"')).to_pylist()
                opened += [(cells, len(cells) + row) for row in starts]
                cells += (_SCORES.fullmatch(name) and _floats(new)) or _strings(new)
            progress.advance(f"Reading {head.source}", len(columns[0]), rows)
    except pyarrow.ArrowInvalid:  # A row of another width.
        return None
    # Arrow skips empty lines, after which the rows' lines would be unknown.
    if len(columns[0]) != rows or not _settle_quotes(opened, delimiter):
        return None
    return replace(head, columns=dict(zip(names, columns, strict=True)), lines=range(2, rows + 2))


def _is_irregular(columns: Sequence[Any], header: Sequence[str]) -> bool:
    """Whether the row reader might trim or refuse a cell, or skip a blank row or a header."""
    from pyarrow import compute

    for column in columns:
        longest = compute.max(compute.binary_length(column)).as_py() or 0
        padded = compute.any(compute.starts_with(column, " ")).as_py()
        if padded or longest > limits.CELL_CHARACTERS:
            return True
    suspects = None
    for name, column in zip(header, columns, strict=True):
        title = re.sub(r"[^A-Za-z0-9]", ".", name.lstrip(" "))
        found = compute.match_substring_regex(column, f'^([^!#-~]*|"?{title}"?)$')
        suspects = found if suspects is None else compute.and_(suspects, found)
        if not compute.any(suspects).as_py():
            return False
    return True


def _floats(column: Any) -> list[float]:
    """An Arrow column as numbers, or an empty list unless every cell is a finite number."""
    from pyarrow import ArrowInvalid

    try:
        numbers = np.frombuffer(column.cast("float64").buffers()[1], np.float64, len(column))
    except ArrowInvalid:
        return []
    return list(numbers.tolist()) if np.isfinite(numbers).all() else []


def _strings(column: Any) -> list[str]:
    """An Arrow column as text, in which equal cells share one string to save memory."""
    if len(column[:_SAMPLE].unique()) > 0.9 * _SAMPLE:
        return list(column.to_pylist())
    coded = column.dictionary_encode()
    kinds = coded.dictionary.to_pylist()
    codes = np.frombuffer(coded.indices.buffers()[1], np.int32, len(column))
    cells: list[str] = np.array(kinds, object)[codes].tolist()
    return cells


def _settle_quotes(opened: Sequence[_Cell], delimiter: str) -> bool:
    """Unquote the cells that start with a quote if all are quoted. False if it cannot be told."""
    others = [cells[row] for cells, row in opened if not _QUOTED.fullmatch(cells[row])]
    if others:
        return delimiter == "\t" and all(map(_QUOTATION.fullmatch, others))
    for cells, row in opened:
        cells[row] = cells[row][1:-1].replace('""', '"')
    return True
