"""Finding the columns of a suite's file: those a manifest names, else those with usual names."""

from dataclasses import fields
from typing import Any

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.readers.ids import ID_NAMES
from glue_diag.readers.table import ROW_NUMBERS, Table, leaf_key, name_key
from glue_diag.suites.manifest import Columns

GLUE_CATEGORIES = ("Lexical Semantics", "Predicate-Argument Structure", "Logic", "Knowledge")

USUAL_NAMES = {
    "id": ID_NAMES,
    "premise": ("premise", "sentence1"),
    "hypothesis": ("hypothesis", "sentence2"),
    "text": ("text", "sentence"),
    "label": ("gold_label", "gold", "label"),
    "family": ("family",),
    "category": ("category", "categories", "coarse"),
    "tags": ("phenomenon", "phenomena", "tags", "tag", "fine"),
    "categories": GLUE_CATEGORIES,
    "attributes": ("Domain",),
}


def header_names(wanted: Columns) -> list[str]:
    """The names by which the header row can be told."""
    return [name for names in USUAL_NAMES.values() for name in names] + wanted.named()


def resolve_columns(table: Table, wanted: Columns) -> Columns:
    """Fill every role with the table's own spelling of its columns."""
    claimed = {column for name in wanted.named() for column in _named(table, name)}
    roles: dict[str, Any] = {}
    for role in (field.name for field in fields(Columns)):
        named = getattr(wanted, role)
        if isinstance(named, str):
            roles[role] = _named(table, named)[0] if named else None
        elif named is not None:
            roles[role] = tuple(column for name in named for column in _named(table, name))
        else:
            names = USUAL_NAMES.get(role, ())
            found = [column for column in table.find(names) if column not in claimed]
            if role in ("tags", "categories", "attributes", "cross"):
                nested = _inside(table, names + USUAL_NAMES["category"]) if role == "tags" else []
                roles[role] = tuple(dict.fromkeys(found + nested))
            else:
                roles[role] = next(iter(found), None)
    roles["tags"] = tuple(column for column in roles["tags"] if column not in roles["categories"])
    if roles["premise"] and roles["hypothesis"] and wanted.text is None:
        roles["text"] = None
    if roles["id"] is None and wanted.id is None and ROW_NUMBERS in table.columns:
        numbers = table.text(ROW_NUMBERS)
        roles["id"] = ROW_NUMBERS if len(set(numbers)) == len(numbers) else None
    return Columns(**roles)


def title_of(column: str) -> str:
    """What a column is called in slice names, however this file spells it."""
    usual = {name_key(name): name for name in (*GLUE_CATEGORIES, "Domain")}
    return usual.get(leaf_key(column), column.partition(".")[2].strip() or column)


def names_category(column: str) -> bool:
    """Whether a tag column is like `tags.Logic`, from {"tags": {"Logic": ["Negation"]}}."""
    parent, nested, leaf = map(name_key, column.partition("."))
    grouping = USUAL_NAMES["tags"] + USUAL_NAMES["category"]
    return bool(nested) and parent in grouping and leaf not in grouping


def _named(table: Table, name: str) -> list[str]:
    """The column with this name, or the columns nested in the object with this name."""
    if not name or name in table.columns:
        return [name]
    found = table.find([name])[:1] or _inside(table, (name,))
    if not found:
        raise GlueDiagError(
            f"The manifest names the column {quoted(name)}, which {table.source} does not have.",
            f"{suggestion(name, table.columns)}Its columns are {listing(table.columns, 20)}.",
        )
    return found


def _inside(table: Table, parents: tuple[str, ...]) -> list[str]:
    keys = set(map(name_key, parents))
    return [c for c in table.columns if "." in c and name_key(c.partition(".")[0]) in keys]
