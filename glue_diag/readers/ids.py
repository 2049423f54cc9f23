"""Example ids, which files write as 7, "7", 7.0 or 007."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.readers.table import Table, plain_number

ID_NAMES = ("id", "idx", "index", "pairID", "uid", "guid", "example_id", "sample_id")

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \xa0\u202f]\d{3})+", re.A)
_AFFIXED = re.compile(r"(\D*)(\d{1,9})(\D*)", re.A)


def read_ids(table: Table, column: str) -> list[str]:
    ids = table.text(column)
    odd = list(filterfalse(str.isdigit, ids))
    # After 999, a spreadsheet's 1,000 is a thousand and not 1.000.
    if odd and all(map(_GROUPED.fullmatch, odd)) and any(len(text) == 3 for text in ids):
        ids = [re.sub(r"\D", "", text) for text in ids]
    elif odd:
        ids = [plain_number(text) for text in ids]
    if "" in ids:
        raise GlueDiagError(
            f"{table.place(ids.index(''))} has no id in the column {column!r}.",
            "Give every row an id, and remove totals or notes from under the table.",
        )
    return ids


def refuse_repeats(table: Table, ids: Sequence[str], remedy: str) -> None:
    """Refuse a file of examples in which two rows have one id."""
    if len(set(map(id_key, ids))) == len(ids):
        return
    first: dict[str, int] = {}
    for row, key in enumerate(map(id_key, ids)):
        if first.setdefault(key, row) != row:
            earlier = table.line(first[key])
            raise GlueDiagError(
                f"{table.place(row)} repeats the id {quoted(ids[row])} of {earlier}.", remedy
            )


def numbers_in(ids: Sequence[str]) -> list[int] | None:
    """The numbers in ids that differ in nothing else, as batch APIs and jiant write them.

    >>> numbers_in(["request-7", "request-10"]), numbers_in(["dev-7", "test-8"])
    ([7, 10], None)
    """
    numbers, affixes = [], set()
    for text in ids:
        if not (match := _AFFIXED.fullmatch(text)):
            return None
        numbers.append(int(match[2]))
        affixes.add((match[1], match[3]))
    # A minus sign or a decimal point is part of a number.
    return numbers if len(affixes) == 1 and affixes.pop()[0] not in ("-", ".") else None


def id_key(text: str) -> str:
    """The form in which ids are compared: spreadsheets drop leading zeros."""
    return text.lstrip("0") or "0" if text[0] == "0" and text.isdigit() else text
