"""Parquet, Excel workbooks and NumPy arrays, each through its own library."""

import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

import numpy as np

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.readers import grid, limits, records
from glue_diag.readers.table import ROW_NUMBERS, Table, cell_text


@contextmanager
def unreadable_as(source: str, kind: str, otherwise: str = "save it as TSV") -> Iterator[None]:
    """Turn a library's failure on a damaged file, which may be any exception, into our error."""
    try:
        yield
    except GlueDiagError:
        raise
    except Exception as error:
        raise GlueDiagError(
            f"{source} cannot be read as {kind}: {quoted(error, 200)}.",
            f"If it was cut off while being copied, copy it again. Otherwise {otherwise}.",
        ) from error


def read_parquet(source: str, data: bytes) -> Table:
    import pyarrow.parquet as parquet

    rows: list[dict[str, Any]] = []
    with unreadable_as(source, "Parquet"):
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        limits.enforce_shape(source, about.num_rows, about.num_columns)
        size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.enforce(source, "unpacked bytes", size, limits.UNPACKED_BYTES)
        size = 0
        # A repeated value is stored once, so the size on record may be far below the real one.
        for batch in file.iter_batches(batch_size=512):
            size += batch.nbytes
            limits.enforce(source, "unpacked bytes", size, limits.UNPACKED_BYTES)
            rows += batch.to_pylist()
        # pandas stores an evenly spaced index, a reversed one too, as a note and not a column.
        for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(index, dict):
                numbers = range(index["start"], index["stop"], index["step"])
                if len(numbers) == len(rows) and (index["name"] or numbers != range(len(rows))):
                    for row, number in zip(rows, numbers, strict=True):
                        row.setdefault(index["name"] or ROW_NUMBERS, number)
    table = records.from_records(source, rows)
    columns = {grid.column_name(name, i): c for i, (name, c) in enumerate(table.columns.items())}
    return Table(source, columns, table.lines, "row")


def read_workbook(source: str, data: bytes, known: Collection[str]) -> Table:
    """Read the one sheet that holds a table."""
    import openpyxl

    # openpyxl warns about styles and extensions, which no value depends on.
    with unreadable_as(source, "a workbook"), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        with closing(book):
            merits = {sheet: _merit(source, sheet, known) for sheet in book.worksheets}
            best = [sheet for sheet, merit in merits.items() if merit == max(merits.values())]
            if len(best) > 1 and merits[best[0]] >= 0:
                raise GlueDiagError(
                    f"{source} has a table on each of the sheets "
                    f"{listing(quoted(sheet.title) for sheet in best)}.",
                    "Save the sheet that you mean as a file of its own.",
                )
            return grid.from_rows(source, _sheet_rows(source, best[0]), known, unit="row")


def _sheet_rows(source: str, sheet: Any) -> Iterator[grid.Row]:
    sheet.reset_dimensions()  # Some writers record a size that leaves rows out.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [cell_text(value) for value in values]
        longest = max(map(len, cells), default=0)
        limits.enforce(source, "characters in a cell", longest, limits.CELL_CHARACTERS)
        yield number, cells


def _merit(source: str, sheet: Any, known: Collection[str]) -> int:
    """A sheet's claim to hold the table: 1 with a known header, -1 if empty, otherwise 0."""
    sample = islice(grid.filled(_sheet_rows(source, sheet)), grid.SAMPLE)
    return max((min(grid.known_names(cells, known), 1) for _, cells in sample), default=-1)


def read_numpy(source: str, data: bytes) -> Table:
    """Read .npy, or the arrays of .npz as columns."""
    with unreadable_as(source, "an array of numbers or text (pickled objects are never loaded)"):
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return from_array(source, loaded)
        arrays = dict(loaded)
        if len(arrays) == 1:
            return from_array(source, *arrays.values())
        limits.enforce(source, "cells", sum(array.size for array in arrays.values()), limits.CELLS)
        return records.from_document(source, {name: a.tolist() for name, a in arrays.items()})


def from_array(source: str, array: np.ndarray) -> Table:
    """A table from an array of one answer per row, or of one row of scores per example."""
    shape = array.shape
    # Outputs stacked batch by batch keep axes of length one.
    if array.ndim > 1:
        array = np.atleast_1d(array.squeeze())
    if array.ndim not in (1, 2):
        raise GlueDiagError(
            f"{source} is an array of shape {shape}.",
            "Give one row per example: a label, or one score per label.",
        )
    limits.enforce_shape(source, len(array), array.shape[1] if array.ndim == 2 else 1)
    if array.dtype.kind in "iuf" and array.size:
        columns = dict(records.numbered(array.reshape(len(array), -1).T.tolist()))
        return Table(source, columns, range(1, len(array) + 1), "item", headed=False)
    if array.dtype.kind == "S":
        array = np.char.decode(array, errors="replace")
    cells = array.tolist()
    if array.dtype.names:
        cells = [dict(zip(array.dtype.names, row, strict=True)) for row in cells]
    return records.from_records(source, cells)
