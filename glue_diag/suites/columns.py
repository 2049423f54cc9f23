"""Finding the columns of a suite's file: those a manifest names, else those with usual names."""

import re
from collections import Counter
from dataclasses import fields
from typing import Any

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.readers.column_names import ID_NAMES
from glue_diag.readers.table import ROW_NUMBERS, Table, leaf_key, name_key
from glue_diag.suites.manifest import SEVERAL, Columns

GLUE_CATEGORIES = ("Lexical Semantics", "Predicate-Argument Structure", "Logic", "Knowledge")

USUAL_NAMES = {
    "id": ID_NAMES,
    "premise": ("premise", "sentence1"),
    "hypothesis": ("hypothesis", "sentence2"),
    "text": ("text", "sentence"),
    "label": ("gold_label", "gold", "label"),
    "family": ("family",),
    "reason": ("reason",),
    "category": ("category", "categories", "coarse"),
    "tags": ("phenomenon", "phenomena", "tags", "tag", "fine"),
    "categories": GLUE_CATEGORIES,
    "attributes": ("Domain",),
}

_GROUPING = USUAL_NAMES["tags"] + USUAL_NAMES["category"]
_NESTED = re.compile(r"([^\W\d][\w -]*)\.(\S.*)", re.S)
"""A nested column's name, such as `tags.Logic`; `1.2 Negation` and `Sg. vs pl.` are not."""


def header_names(wanted: Columns) -> list[str]:
    """The names by which the header row can be told."""
    # `tags = ""` names no column, and would make a row with empty cells look like the header.
    return [name for names in (*USUAL_NAMES.values(), wanted.named()) for name in names if name]


def resolve_columns(table: Table, wanted: Columns) -> Columns:
    """Fill every role with the table's own spelling of its columns."""
    roles: dict[str, tuple[str, ...]] = {}
    for role in (field.name for field in fields(Columns)):
        if (named := getattr(wanted, role)) is not None:
            names = filter(None, named if role in SEVERAL else [named])
            found = (c for name in names for c in _named(table, name, role in SEVERAL))
            roles[role] = tuple(dict.fromkeys(found))
    claims = dict(roles)
    for role, usual in USUAL_NAMES.items():
        if role not in roles:
            taken = {c for other in claims if _excludes(other, role) for c in claims[other]}
            roles[role] = tuple(c for c in _usual(table, role, usual) if c not in taken)
    chosen: dict[str, Any] = {
        role: found if role in SEVERAL else next(iter(found), None) for role, found in roles.items()
    }
    others = {chosen["category"], *chosen["categories"], *chosen["attributes"]}
    chosen["tags"] = tuple(column for column in chosen["tags"] if column not in others)
    if chosen["premise"] and chosen["hypothesis"] and wanted.text is None:
        chosen["text"] = None
    if chosen["id"] is None and wanted.id is None and ROW_NUMBERS in table.columns:
        numbers = table.text(ROW_NUMBERS)
        chosen["id"] = ROW_NUMBERS if len(set(numbers)) == len(numbers) else None
    return Columns(**chosen)


def titles_of(columns: Columns) -> dict[str, str]:
    """What each slicing column is called in slice names, however this file spells it."""
    usual = {name_key(name): name for name in (*GLUE_CATEGORIES, "Domain")}
    slicing = (*(columns.categories or ()), *(columns.tags or ()), *(columns.attributes or ()))
    leaves = {column: _split(column)[1] for column in slicing}
    uses = Counter(map(name_key, leaves.values()))
    return {
        column: usual.get(name_key(leaf), leaf) if uses[name_key(leaf)] == 1 else column
        for column, leaf in leaves.items()
    }


def holds_tags(column: str) -> bool:
    """Whether a column is called `tags` or the like, and so is not itself the name of a tag."""
    return leaf_key(column) in _GROUPING


def names_category(column: str) -> bool:
    """Whether a tag column is like `tags.Logic`, from {"tags": {"Logic": ["Negation"]}}."""
    return name_key(_split(column)[0]) in _GROUPING and not holds_tags(column)


def _split(column: str) -> tuple[str, str]:
    """The object that a column is nested in, if any, and its own name."""
    match = _NESTED.fullmatch(column)
    return (match[1], match[2]) if match else ("", column)


def _excludes(named: str, role: str) -> bool:
    """Whether a column that the manifest gave the role `named` cannot also have `role`."""
    if named in ("family", "group", "cross"):
        return role == "id"
    return not (named == "attributes" and role == "label")


def _usual(table: Table, role: str, names: tuple[str, ...]) -> list[str]:
    """The columns that have one of a role's usual names."""
    if role == "tags":
        return list(dict.fromkeys(table.find(names) + _inside(table, _GROUPING)))
    if role in (*SEVERAL, "category"):
        return table.find(names)
    # In {"tags": {"text": true}}, `text` is a tag.
    return [column for column in table.find(names) if not names_category(column)]


def _named(table: Table, name: str, several: bool) -> list[str]:
    """The column with this name or, for a role with several, those in the object with this name."""
    found = table.named(name)
    if several:
        found += _inside(table, (name,))
    if not found:
        raise GlueDiagError(
            f"The manifest names the column {quoted(name)}, which {table.source} does not have.",
            table.instead_of(name),
        )
    return found


def _inside(table: Table, parents: tuple[str, ...]) -> list[str]:
    keys = set(map(name_key, parents))
    return [c for c in table.columns if "." in c and name_key(c.partition(".")[0]) in keys]
