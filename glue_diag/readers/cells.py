"""Cells to numbers, and the error for cells that cannot be read."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from glue_diag.errors import GlueDiagError, counted, quoted
from glue_diag.readers.table import Table, is_number


def number_in(text: str) -> float | None:
    """A finite number, also with a decimal comma or as the list of one that a regressor gives.

    >>> number_in("3,5"), number_in("[4.25]"), number_in("nan")
    (3.5, 4.25, None)
    """
    bare = text.removeprefix("[").removesuffix("]").strip()
    number = float(bare.replace(",", ".")) if is_number(bare) else math.nan
    return number if math.isfinite(number) else None


def read_numbers(table: Table, texts: Sequence[str]) -> NDArray[np.float64]:
    numbers = list(map(number_in, texts))
    if bad := {text for text, number in zip(texts, numbers, strict=True) if number is None}:
        raise refusal(
            table, texts, bad, "is not a number", "Give each pair a similarity from 0 to 5."
        )
    return np.array(numbers, dtype=np.float64)


def refusal(
    table: Table, texts: Sequence[str], bad: Collection[str], fault: str, remedy: str
) -> GlueDiagError:
    """An error that names the first of the `bad` cells, and counts the rest."""
    rows = [row for row, text in enumerate(texts) if text in bad]
    first = f"{quoted(texts[rows[0]])} {fault}" if texts[rows[0]] else "the answer is empty"
    more = f" The same goes for {counted(len(rows) - 1, 'more row')}." if rows[1:] else ""
    return GlueDiagError(f"{table.place(rows[0])}: {first}.{more}", remedy)
