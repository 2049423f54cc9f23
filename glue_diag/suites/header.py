"""Finding a suite's header when none of its names is a usual one, and refusing a file without."""

import json
from collections.abc import Callable, Collection

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.readers.labels import nli_label
from glue_diag.readers.table import ROW_NUMBERS, Table, is_number
from glue_diag.suites.columns import USUAL_NAMES, header_names
from glue_diag.suites.manifest import TEXT_ROLES, Columns, Manifest
from glue_diag.suites.other_names import holds_classes, holds_sentences, with_other_names

_ESSENTIAL = [name for role in (*TEXT_ROLES, "label") for name in USUAL_NAMES[role]]


def read_with_header(parse: Callable[[Collection[str]], Table], wanted: Columns) -> Table:
    """Parse a file, given a function that takes the names by which to tell its header.

    The less usual names count only in the first row, since `true` and `claim` are cells as well.
    """
    usual, named = header_names(wanted), list(filter(None, wanted.named()))
    table = parse(usual)
    if table.headed and (table.find([*_ESSENTIAL, *named]) or not _is_a_row(table, usual)):
        return table
    bare = parse(named) if table.headed else table
    if bare.headed:
        return bare
    firsts = [bare.first(c) for c in bare.columns if _starts_with_title(bare, c)]
    titles = with_other_names(Table(bare.source, {cell: [] for cell in firsts}, []))
    return parse(titles) if titles else bare


def _is_a_row(table: Table, names: Collection[str]) -> bool:
    """Whether what was taken for the header may be a row, with a tag such as Logic in it."""
    found = table.find(names)
    skipped_rows = any(finding.code == "title-rows" for finding in table.findings)
    alone = len(found) == 1 and not with_other_names(table)
    return (skipped_rows and alone) or any(name in table.text(name, 1000) for name in found)


def no_known_columns(table: Table, manifest: Manifest | None) -> GlueDiagError:
    """The refusal of a table with no gold labels or text, with the manifest that may read it.

    A DataFrame has no manifest.
    """
    names = {column: column for column in table.columns if column != ROW_NUMBERS}
    classes = [column for column in names if holds_classes(table, column)]
    classes.sort(key=lambda column: not nli_label(table.text(column)[-1]))
    if not table.headed and classes and _starts_with_title(table, classes[0]):
        names = {column: table.first(column) for column in table.columns}
    texts = [c for c in names if c not in classes[:1] and holds_sentences(table, c)]
    roles = dict(zip(("premise", "hypothesis") if texts[1:] else ("text",), texts, strict=False))
    if classes:
        roles["label"] = classes[0]

    cause = (
        f"{table.source} has no column of gold labels or of text; its columns are "
        f"{listing(map(quoted, names.values()))}."
    )
    if manifest is None:
        return GlueDiagError(cause, "Name them label, premise and hypothesis, or label and text.")
    remedy = "Name them label, premise and hypothesis in a header, or say which is which in a"
    if not roles:
        return GlueDiagError(cause, f"{remedy} TOML manifest.")
    lines = ["[columns]", *(f"{role} = {_string(names[c])}" for role, c in roles.items())]
    if manifest.path:
        step = f"add them to {manifest.path}"
    else:
        step = "save them beside the file as suite.toml, and pass that as the suite"
        lines.insert(0, f"file = {_string(manifest.file.name)}")
    block = "".join(f"\n  {line}" for line in lines)
    return GlueDiagError(cause, f"{remedy} manifest. Check these lines, then {step}:{block}")


def _starts_with_title(table: Table, column: str) -> bool:
    """Whether a column's first cell may be its name: it is no label, and does not come again."""
    first, *others = table.text(column)
    return first not in others and not is_number(first) and not nli_label(first)


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
