"""Example ids, which files write as 7, "7", 7.0 or 007, and the column that holds them."""

import re
from collections.abc import Callable, Sequence
from itertools import filterfalse

from glue_diag.errors import GlueDiagError, listing, offered, option, quoted
from glue_diag.readers.column_names import (
    ANSWER_NAMES,
    EITHER_NAMES,
    GOLD_NAMES,
    ID_NAMES,
    PAIR_NAMES,
)
from glue_diag.readers.table import ROW_NUMBERS, Table, is_number, name_words, plain_number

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
    if text[0] == "0" and text.isdigit():
        return text.lstrip("0") or "0"
    return text


def id_columns(table: Table, preferred: str | None = None) -> list[str]:
    """The columns that could hold ids, by their names. `preferred` is the suite's own name."""
    if not table.headed:
        first, *others = table.columns
        cells = table.text(first, 100)
        fractions = any(is_number(cell) and not plain_number(cell).isdigit() for cell in cells)
        varied = len(set(cells)) > max(len(cells) / 4, min(len(cells) - 1, 3))
        sentences = any(" " in cell for cell in cells)
        return [first] if others and varied and not fractions and not sentences else []
    named = table.find([preferred] if preferred and preferred != ROW_NUMBERS else [])
    if found := named[:1] or table.find(ID_NAMES):
        return found
    if ROW_NUMBERS in table.columns:
        # Rows merely counted off say no more than their order does.
        numbers = table.text(ROW_NUMBERS)
        start = 1 if numbers[0] == "1" else 0
        counted_off = numbers == list(map(str, range(start, start + len(numbers))))
        return [] if counted_off else [ROW_NUMBERS]
    return []


def id_candidates(table: Table, is_id: Callable[[str], bool], preferred: str | None) -> list[str]:
    """The columns that could hold a suite's ids, by their names or else by their cells."""
    named = id_columns(table, preferred)
    if not any(_known_share(table, name, is_id) for name in named):
        return _unnamed_ids(table, is_id) or named
    if preferred in named:
        return named
    # After a shuffle, `reset_index` leaves a fresh `index` beside the real `question_id`.
    rivals = [name for name in table.columns if name_words(name)[-1:] in (["id"], ["idx"])]
    return named + [name for name in rivals if name not in named and _are_ids(table, name, is_id)]


def _unnamed_ids(table: Table, is_id: Callable[[str], bool]) -> list[str]:
    """Columns of any name whose values are distinct ids of the suite."""
    others = table.find((*ANSWER_NAMES, *EITHER_NAMES, *GOLD_NAMES, *PAIR_NAMES, "text", "rank"))
    columns = [name for name in table.columns if name != ROW_NUMBERS]
    if len(columns) < 2:
        return []
    return [name for name in columns if name not in others and _are_ids(table, name, is_id)]


def _are_ids(table: Table, column: str, is_id: Callable[[str], bool]) -> bool:
    """Whether a column's values are distinct ids of the suite, or number the rows: request-7."""
    if _known_share(table, column, is_id) > 0.9:
        return True
    # Prompts may be numbered too.
    if " " in table.first(column) or not numbers_in(table.text(column, 20)):
        return False
    numbers = set(numbers_in(table.text(column)) or ())
    counted_off = bool(numbers) and min(numbers) < 2 and max(numbers) - min(numbers) < len(table)
    distinct = len(numbers) > max(0.9 * len(table), 10)
    return distinct and (counted_off or all(is_id(str(number)) for number in numbers))


def _known_share(table: Table, column: str, is_id: Callable[[str], bool]) -> float:
    cells = table.text(column, 1000)
    return sum(is_id(id_key(plain_number(cell))) for cell in set(cells) if cell) / len(cells)


def choose_id(table: Table, candidates: Sequence[str], is_id: Callable[[str], bool]) -> str | None:
    """The candidate whose ids fit the suite. Two that fit and differ are refused."""
    if len(candidates) < 2:
        return next(iter(candidates), None)
    ids = {name: _id_keys(table.text(name), is_id) for name in candidates}
    fitting = [name for name in candidates if all(map(is_id, ids[name]))]
    if any(ids[name] != ids[fitting[0]] for name in fitting):
        counted_off = list(map(str, range(len(table))))
        likelier = min(fitting, key=lambda name: ids[name] == counted_off)
        raise GlueDiagError(
            f"{table.source}: the ids could be in {listing(map(quoted, fitting), joint='or')}, "
            "which differ.",
            f"Say which with {option('id_column')}, as in {option('id_column', likelier)}"
            if offered("id_column")
            else "Keep one of them.",
        )
    return (fitting or candidates)[0]


def _id_keys(cells: Sequence[str], is_id: Callable[[str], bool]) -> list[str]:
    keys = [id_key(plain_number(cell)) if cell else "" for cell in cells]
    numbers = None if is_id(keys[0]) else numbers_in(keys)
    return list(map(str, numbers)) if numbers else keys
