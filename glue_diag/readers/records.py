"""Python values, from JSON or from memory, to a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from glue_diag.errors import GlueDiagError, counted, listing, quoted
from glue_diag.readers import grid, limits
from glue_diag.readers.table import ROW_NUMBERS, Table, name_key

_ONLY_COLUMN = "column 1"


def from_records(source: str, records: Sequence[Any], lines: Sequence[int] | None = None) -> Table:
    """One row per record. An object gives its fields, and those of the objects inside it."""
    if not records:
        raise grid.empty(source)
    limits.enforce(source, "rows", len(records), limits.ROWS)
    unit = "item" if lines is None else "line"
    lines = range(1, len(records) + 1) if lines is None else lines
    headed = isinstance(records[0], Mapping)
    columns: dict[str, list[Any]] = {}
    spellings: dict[str, list[Any]] = {}
    for row, record in enumerate(records):
        if isinstance(record, Mapping) != headed:
            raise GlueDiagError(
                f"{source}, {unit} {lines[row]} is not of the same kind as the first.",
                "Make every record an object, or every record a plain value.",
            )
        for name, value in _fields(record) if headed else [(_ONLY_COLUMN, record)]:
            if name not in spellings:
                # "Label" in one record and "label" in the next are one column.
                same = [c for c in columns if name_key(c) == name_key(name) and c not in record]
                limits.enforce_shape(source, len(records), len(columns) + 1)
                spellings[name] = columns.setdefault((*same, name)[0], [None] * len(records))
            spellings[name][row] = _checked(source, value)
    if not columns:
        raise grid.empty(source)
    return Table(source, columns, lines, unit, headed)


def from_document(source: str, document: Any) -> Table:
    """A list of records, an object of columns, or an object that maps ids to records."""
    if not isinstance(document, Mapping):
        return from_records(source, document if isinstance(document, list) else [document])
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return from_records(source, _split_frame(source, document))
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if lists and not _keyed_by_id(document):
        return _from_columns(source, lists)
    if document and not _keyed_by_id(document):
        if all(isinstance(value, Mapping) for value in document.values()):
            ids = dict.fromkeys(key for column in document.values() for key in column)
            limits.enforce_shape(source, len(ids), len(document))
            rows = ({ROW_NUMBERS: i} | {n: c.get(i) for n, c in document.items()} for i in ids)
            return from_records(source, list(rows))
        return from_records(source, [document])
    return from_records(
        source,
        [
            {"id": key, **(value if isinstance(value, Mapping) else {"prediction": value})}
            for key, value in document.items()
        ],
    )


def _keyed_by_id(document: Mapping[Any, Any]) -> bool:
    """Ids have digits in them, and are many; the names of columns are not both."""
    numbered = sum(any(map(str.isdigit, str(key))) for key in document)
    return all(str(key).isdigit() for key in document) or (len(document) > 20 and numbered > 10)


def _from_columns(source: str, lists: Mapping[Any, list[Any]]) -> Table:
    length = max(map(len, lists.values()))
    # A much shorter list describes the run (its label names, say) and is not a column.
    lists = {name: cells for name, cells in lists.items() if len(cells) > length // 2}
    if any(len(cells) != length for cells in lists.values()):
        sizes = (f"{quoted(name)} has {counted(len(c), 'item')}" for name, c in lists.items())
        raise GlueDiagError(
            f"{source}: the lists differ in length: {listing(sizes)}.",
            "Write one item per example in each list.",
        )
    if len(lists) == 1 and isinstance((records := next(iter(lists.values())))[0], Mapping):
        return from_records(source, records)
    rows = zip(*lists.values(), strict=True)
    return from_records(source, [dict(zip(lists, row, strict=True)) for row in rows])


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
    """JSON can hold half of a surrogate pair, which no output could write."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _checked(source: str, value: Any, depth: int = 1) -> Any:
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
