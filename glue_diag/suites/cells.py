"""The tags in one cell, however it was written, and the columns that hold ticks in their place."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from glue_diag.readers import limits
from glue_diag.readers.labels import label_key
from glue_diag.readers.table import cell_text, is_number, name_key, plain_number
from glue_diag.suites.columns import USUAL_NAMES

MISSING = frozenset({"", "-", "nan", "na", "n/a", "#n/a", "<na>", "null"})
"""What pandas, R and Excel write in an empty cell."""
OTHER_SEMICOLONS = "[\N{FULLWIDTH SEMICOLON}\N{ARABIC SEMICOLON}]"

_TICKS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "x", "✓", "✔"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", *MISSING), False),
}
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*" """.strip()
_NUMPY_ARRAY = re.compile(rf"\[\s*(?:(?:{_STRING})\s*)+\]")
_LONGEST_LITERAL = 10_000


class Tag(NamedTuple):
    name: str
    category: str | None = None
    """The tag's category, where the cell is an object that gives it."""


def tick(cell: str) -> bool | None:
    """What a cell of a 0/1 column says, or None if it could not be in one."""
    return _TICKS.get(plain_number(cell).casefold())


def read_tags(cell: str, separator: str | None) -> list[Tag]:
    """The tags in a cell, which may be a list or an object as JSON, Python or R writes it.

    >>> [tag.name for tag in read_tags("Negation; Conditionals", ";")]
    ['Negation', 'Conditionals']
    >>> read_tags("{'Logic': ['Negation'], 'long': False}", ";")
    [Tag(name='Negation', category='Logic')]
    """
    return list(_tags_in(_literal(cell), separator, None, limits.NESTING))


def is_plain(cell: str) -> bool:
    """Whether a cell is bare text, and not a list or an object."""
    return _literal(cell) is cell


def is_fraction(cell: str) -> bool:
    return is_number(cell) and not label_key(cell).lstrip("+-").isdigit()


def _literal(cell: str) -> Any:
    """The list or object that a cell spells, or else the cell."""
    if cell.startswith('c("') and cell.endswith('")'):  # R
        cell = f"[{cell[2:-1]}]"
    if cell[:1] + cell[-1:] not in ("[]", "{}", "()"):
        return [] if cell in ("set()", "character(0)") else cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if len(cell) > _LONGEST_LITERAL:
        return cell
    # NumPy writes no commas, and Python would join the strings into one.
    source = f"[{','.join(re.findall(_STRING, cell))}]" if _NUMPY_ARRAY.fullmatch(cell) else cell
    failures = ValueError, SyntaxError, TypeError, MemoryError, RecursionError
    with suppress(*failures), warnings.catch_warnings(action="ignore"):
        return json.loads(json.dumps(ast.literal_eval(source), default=sorted))
    return cell[1:-1].split(",") if cell[0] == "[" and "]" not in cell[:-1] else cell


def _tags_in(value: Any, separator: str | None, category: str | None, depth: int) -> Iterator[Tag]:
    if not depth:
        raise limits.exceeded("A cell of tags", "levels of nesting", limits.NESTING)
    if isinstance(value, list):
        for item in value:
            yield from _tags_in(item, separator, category, depth - 1)
    elif not isinstance(value, dict):
        text = cell_text(value)
        if separator == ";":
            text = re.sub(OTHER_SEMICOLONS, ";", text)
        for name in map(_tidy, text.split(separator) if separator else [text]):
            if name.casefold() not in MISSING:
                yield Tag(name, category)
    elif (tags := _field(value, *USUAL_NAMES["tags"], "name")) is not None:
        parent = _tidy(cell_text(_field(value, *USUAL_NAMES["category"])))
        yield from _tags_in(tags, separator, parent or category, depth - 1)
    else:
        for key, inner in value.items():
            name = _tidy(str(key))
            if (ticked := None if isinstance(inner, list | dict) else tick(str(inner))) is None:
                yield from _tags_in(inner, separator, category or name, depth - 1)
            elif ticked and name:
                yield Tag(name, category)


def _field(record: Mapping[Any, Any], *names: str) -> Any:
    fields = {name_key(str(key)): value for key, value in record.items()}
    return next((fields[name] for name in names if name in fields), None)


def _tidy(name: str) -> str:
    return plain_number(" ".join(name.encode(errors="replace").decode().split()))
