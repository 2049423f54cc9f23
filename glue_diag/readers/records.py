"""Python values, from JSON or from memory, to a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from glue_diag.errors import GlueDiagError, counted, listing, quoted
from glue_diag.readers import grid, limits
from glue_diag.readers.column_names import ANSWER_NAMES, EITHER_NAMES, ID_NAMES, REPLY_NAMES
from glue_diag.readers.table import ROW_NUMBERS, Table, name_key

_ID_KEYS = {name_key(name) for name in ID_NAMES}
_NUMBERS = {int, float}
_ANSWER_KEYS = {name_key(name) for name in ANSWER_NAMES}
_REPLY_KEYS = {name_key(name) for name in (*EITHER_NAMES, *REPLY_NAMES)}
_MOST_SCORES = 50
"""A longer list of numbers is taken for a column."""


def from_records(source: str, records: Sequence[Any], lines: Sequence[int] | None = None) -> Table:
    """A table with a row per record. An object gives its fields and its inner objects' fields."""
    if not records:
        raise grid.empty(source)
    limits.enforce(source, "rows", len(records), limits.ROWS)
    unit = "item" if lines is None else "line"
    lines = range(1, len(records) + 1) if lines is None else lines
    records = [_unwrapped(record) for record in records]
    first = records[0]
    headed, listed = isinstance(first, Mapping), _is_row(first)
    columns: dict[str, list[Any]] = {}
    spellings: dict[str, list[Any]] = {}
    first_spelling: dict[str, str] = {}
    for row, record in enumerate(records):
        ragged = listed and not (isinstance(record, list | tuple) and len(record) == len(first))
        if ragged or isinstance(record, Mapping) != headed:
            raise GlueDiagError(
                f"{source}, {unit} {lines[row]} is not of the same kind or length as the first.",
                "Make every record an object, a list of the same length, or a plain value.",
            )
        values = record if listed else [record]
        for name, value in _fields(record) if headed else numbered(values):
            if name not in spellings:
                # "Label" in one record and "label" in the next are one column.
                same = first_spelling.setdefault(name_key(name), name)
                limits.enforce_shape(source, len(records), len(columns) + 1)
                title = name if same in columns and columns[same][row] is not None else same
                spellings[name] = columns.setdefault(title, [None] * len(records))
            spellings[name][row] = value if type(value) in _NUMBERS else _checked(source, value)
    if not columns:
        raise grid.empty(source)
    return Table(source, columns, lines, unit, headed)


def from_document(source: str, document: Any) -> Table:
    """A table from a list of records, an object of columns, or one that maps ids to records."""
    if not isinstance(document, Mapping):
        return from_records(source, document if isinstance(document, list) else [document])
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return from_records(source, _split_frame(source, document))
    if _is_one_prediction(document):
        return from_records(source, [document])
    if _keyed_by_id(document):
        return from_records(source, [_with_id(key, value) for key, value in document.items()])
    if lists := {name: value for name, value in document.items() if isinstance(value, list)}:
        return _from_columns(source, lists)
    objects = {name: value for name, value in document.items() if isinstance(value, Mapping)}
    # Beside its columns, an object may hold the run's name or settings.
    longest = max(map(len, objects.values()), default=0)
    columns = {name: value for name, value in objects.items() if len(value) > longest // 2}
    if not columns:
        return from_records(source, [document])
    only, *others = columns.values()
    if not others and any(isinstance(value, Mapping | list) for value in only.values()):
        return from_document(source, _checked(source, only))
    ids = dict.fromkeys(key for column in columns.values() for key in column)
    limits.enforce_shape(source, len(ids), len(columns))
    rows = ({ROW_NUMBERS: i} | {name: c.get(i) for name, c in columns.items()} for i in ids)
    return from_records(source, list(rows))


def _is_one_prediction(document: Mapping[Any, Any]) -> bool:
    """Whether an object is one example's answer with its details, and not a set of columns."""
    fields = {name_key(str(name)): value for name, value in document.items()}
    plain = {key for key, value in fields.items() if isinstance(value, str | int | float)}
    columns = {key for key, value in fields.items() if _could_be_column(value)}
    # An object of columns may have an id too: that of the run.
    has_id = not plain.isdisjoint((*_ID_KEYS, "customid"))
    if plain & _ANSWER_KEYS or (has_id and plain & _REPLY_KEYS):
        return columns.isdisjoint(_ANSWER_KEYS)
    return has_id and not columns


def _could_be_column(value: Any) -> bool:
    """Whether a value could hold something for each example, and is not one example's scores."""
    if not isinstance(value, list | Mapping):
        return False
    items = list(value.values()) if isinstance(value, Mapping) else value
    numbers = len(items) <= _MOST_SCORES and all(type(item) in _NUMBERS for item in items)
    if numbers and any(type(item) is float for item in items):
        return False
    if isinstance(value, Mapping):
        return _has_ids(value) or any(isinstance(item, list) for item in items)
    return True


def _has_ids(keys: Mapping[Any, Any]) -> bool:
    """Whether keys look like ids: most have digits in them, or they are very many."""
    return len(keys) > 100 or sum(any(map(str.isdigit, str(k))) for k in keys) > len(keys) / 2


def _keyed_by_id(document: Mapping[Any, Any]) -> bool:
    """Whether an object's keys are ids, each with less under it than a column would have."""
    return _has_ids(document) and not any(
        (isinstance(value, list) or (isinstance(value, Mapping) and _has_ids(value)))
        and len(value) > max(len(document), 3)
        for value in document.values()
    )


def _with_id(key: Any, value: Any) -> dict[str, Any]:
    if not isinstance(value := _unwrapped(value), Mapping):
        return {"id": key, "prediction": value}
    # pandas keys its records by row number, whatever ids they have.
    has_own = any(name_key(str(name)) in _ID_KEYS for name in value)
    return {ROW_NUMBERS if has_own else "id": key, **value}


def _unwrapped(record: Any) -> Any:
    """A record without the list of one that pipelines wrap each result in."""
    return record[0] if isinstance(record, list | tuple) and len(record) == 1 else record


def _is_row(record: Any) -> bool:
    """Whether a record is a list of cells, and not a pipeline's labels with their scores."""
    return isinstance(record, list | tuple) and not any(isinstance(c, dict) for c in record)


def numbered(values: Sequence[Any]) -> list[tuple[str, Any]]:
    """Each value with the name that its column has in a table without a header."""
    return [(f"column {number}", value) for number, value in enumerate(values, 1)]


def _from_columns(source: str, lists: Mapping[Any, list[Any]]) -> Table:
    lists = _unflattened(lists)
    length = max(map(len, lists.values()))
    # A much shorter list describes the run (its label names, say) and is not a column.
    lists = {name: cells for name, cells in lists.items() if len(cells) > min(length // 2, 50)}
    if any(len(cells) != length for cells in lists.values()):
        sizes = (f"{quoted(name)} has {counted(len(c), 'item')}" for name, c in lists.items())
        raise GlueDiagError(
            f"{source}: the lists differ in length: {listing(sizes)}.",
            "Write one item per example in each list.",
        )
    records = next(iter(lists.values()), [])
    if len(lists) == 1 and isinstance(_unwrapped(records[0]), Mapping):
        return from_records(source, records)
    rows = zip(*lists.values(), strict=True)
    return from_records(source, [dict(zip(lists, row, strict=True)) for row in rows])


def _unflattened(lists: Mapping[Any, list[Any]]) -> Mapping[Any, list[Any]]:
    """The lists with a row of scores per example, where mt-dnn wrote all scores in one list."""
    rows, flat = len(lists.get("predictions", ())), lists.get("scores", [])
    if not rows or len(flat) <= rows or len(flat) % rows:
        return lists
    step = len(flat) // rows
    return {**lists, "scores": [flat[i : i + step] for i in range(0, len(flat), step)]}


def _split_frame(source: str, document: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The records of pandas' `orient="split"`."""
    names = [str(name) for name in document["columns"]]
    try:
        records = [dict(zip(names, row, strict=True)) for row in document["data"]]
        if "index" in document:
            for record, index in zip(records, document["index"], strict=True):
                record[ROW_NUMBERS] = index
    except (TypeError, ValueError):
        raise GlueDiagError(
            f"{source}: 'data' does not have one value for each of 'columns' in each row.",
            "Write the file again, or save it as JSON Lines.",
        ) from None
    return records


def _fields(record: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    fields = []
    for name, value in record.items():
        if isinstance(value, dict):
            fields += [(_encodable(f"{name}.{key}"), inner) for key, inner in value.items()]
        else:
            fields.append((_encodable(str(name)), value))
    return fields


def _encodable(text: str) -> str:
    """The text without halves of surrogate pairs, which JSON holds and no output could write."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _checked(source: str, value: Any, depth: int = 1) -> Any:
    """A cell's value with its text made encodable. One that is too long or deep is refused."""
    if isinstance(value, str):
        limits.enforce(source, "characters in a cell", len(value), limits.CELL_CHARACTERS)
        return _encodable(value)
    if isinstance(value, list | tuple):
        limits.enforce(source, "levels of nesting", depth, limits.NESTING)
        return [_checked(source, item, depth + 1) for item in value]
    if isinstance(value, dict):
        limits.enforce(source, "levels of nesting", depth, limits.NESTING)
        return {_encodable(str(k)): _checked(source, v, depth + 1) for k, v in value.items()}
    return value
