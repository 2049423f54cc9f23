"""JSON and JSON Lines."""

import json
import re
from typing import Any

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.readers import limits, records
from glue_diag.readers.table import Table, from_repr

_START = re.compile(rb"""\s*(\{\s*["'}]|\[\s*([\[\]{"'\d-]|true|false|null|NaN))""")
_PRINTED = re.compile(r"[\[{]'.*")
"""A line that Python's `print` wrote."""
_SPACE = re.compile(r"[\s\ufeff]*")


def looks_like_json(data: bytes) -> bool:
    return _START.match(data) is not None


def read_json(source: str, data: bytes) -> Table:
    """Read one JSON document, or any number of values one after another."""
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    values: list[Any] = []
    lines: list[int] = []
    line, end, previous = 1, 0, 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", previous, start)
        previous = start
        try:
            value, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise limits.exceeded(source, "levels of nesting", limits.NESTING) from None
        except ValueError as error:
            printed = _PRINTED.match(text, start)
            if printed and (value := from_repr(printed[0])) is not None:
                end = printed.end()
            else:
                raise _invalid(source, error, line, bool(values)) from None
        values.append(value)
        lines.append(line)
        limits.enforce(source, "rows", len(values), limits.ROWS)
    if len(values) == 1 and not _is_one_record(values[0]):
        return records.from_document(source, values[0])
    return records.from_records(source, values, lines)


def _invalid(source: str, error: ValueError, line: int, later: bool) -> GlueDiagError:
    # Among JSON Lines a cut-off line fails on the next one, which is not at fault.
    where = line if later else getattr(error, "lineno", line)
    return GlueDiagError(
        f"{source}, line {where} is not valid JSON: {getattr(error, 'msg', error)}.",
        "If the file was cut off, write it again. From Python, write it with json.dumps.",
    )


def _is_one_record(value: Any) -> bool:
    """An example with a list of tags or questions, as against an object of columns."""
    return isinstance(value, dict) and (
        type(value.get("idx")) is int
        or any(isinstance(value.get(name), str) for name in ("premise", "sentence1", "text"))
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, of which `json` would silently keep the last."""
    result = dict(pairs)
    if len(result) < len(pairs):
        for key, value in pairs:
            if result[key] != value:
                raise ValueError(f"the key {quoted(key)} has two different values")
    return result
