"""Choosing a built-in suite for a file, from the manifests alone and before any download."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from glue_diag.errors import listing, offer
from glue_diag.readers.bundles import data_stem, list_members
from glue_diag.readers.ids import id_columns
from glue_diag.readers.labels import CONTRADICTION, NEUTRAL, NOT_ENTAILMENT, nli_label
from glue_diag.readers.table import Table, name_key
from glue_diag.suites.manifest import (
    DEFAULT_SUITE,
    TWO_WAY_SUITE,
    builtin_collections,
    builtin_manifests,
    builtin_name,
)

_SAMPLE = 300


def guess_suite(table: Table, order: str | Sequence[str] | None, *, two_way: bool) -> str:
    """Go by the ids, then the number of rows, the file's name and its labels."""
    ids = [cell for column in id_columns(table) for cell in table.text(column, 1)]
    if marked := _marked_by_ids(table, ids):
        return marked
    identities = {
        name: manifest.identity
        for name, manifest in builtin_manifests().items()
        if not manifest.identity.by_name_only
    }
    if namesake := _named_after(table):
        return namesake
    # With ids, a file of another suite's length is more likely one with rows missing.
    sized = [
        name for name, i in identities.items() if i.rows == len(table) and not (ids and i.id_prefix)
    ]
    source = table.source.rstrip(")").casefold()
    named = [
        name
        for name, identity in identities.items()
        if identity.submission_file and source.endswith(identity.submission_file.casefold())
    ]
    name = next(iter([name for name in named if name in sized] or sized or named), DEFAULT_SUITE)
    if name == DEFAULT_SUITE and not two_way and _is_two_way(table, order):
        return TWO_WAY_SUITE
    return name


def _marked_by_ids(table: Table, first_ids: Sequence[str]) -> str | None:
    """The suite whose prefix the ids have.

    A suite that adds rows to another has both prefixes, and its own is the longer.
    """
    prefixes = {name: each.identity.id_prefix for name, each in builtin_manifests().items()}
    marked = sorted(filter(prefixes.get, prefixes), key=lambda name: -len(prefixes[name]))

    def first_among(ids: Sequence[str]) -> str | None:
        patterns = {name: re.compile(rf"{prefixes[name]}\d") for name in marked}
        return next((name for name in marked if any(map(patterns[name].match, ids))), None)

    if not first_among(first_ids):
        return None
    return first_among([cell for column in id_columns(table) for cell in table.text(column)])


def _named_after(table: Table) -> str | None:
    """The suite of the `by_name_only` kind that has both the file's name and its length."""
    stem = name_key(data_stem(PurePosixPath(table.source.rstrip(")").replace("\\", "/"))) or "")
    for name in _of_length(len(table)):
        if name_key(name) == stem and builtin_name(name):
            return name
    return None


def _of_length(rows: int) -> list[str]:
    identities = {name: manifest.identity for name, manifest in builtin_manifests().items()}
    return [name for name, each in identities.items() if each.by_name_only and each.rows == rows]


def length_hint(table: Table) -> str:
    """Advice for a refused file that has as many rows as a suite which is never guessed by that."""
    names = _of_length(len(table))
    if not names or _named_after(table):
        return ""
    advice = f"{table.source} has as many rows as the suite {names[0]}."
    return advice + offer(" If it is for that suite, add {}.", "suite", names[0])


def bundle_hint(path: str) -> str:
    """Advice for a refused folder or zip whose files are named after built-in suites."""
    members = (member for member in list_members(path) if not member.hidden)
    stems = {name_key(data_stem(member.path) or "") for member in members}
    names = [name for name in builtin_manifests() if name_key(name) in stems]
    # A submission's own files are found without --suite, so its refusal has another cause.
    if all(builtin_manifests()[name].identity.submission_file for name in names):
        return ""
    chosen = names
    for collection, suites in builtin_collections().items():
        # The default suite's file may have its submission name.
        if set(suites) - {DEFAULT_SUITE} <= set(names):
            chosen = [collection, *(name for name in names if name not in suites)]
    advice = f"{path} has predictions for {listing(names)}."
    return advice + offer(" To score them, add {}.", "suite", chosen)


def _is_two_way(table: Table, order: str | Sequence[str] | None) -> bool:
    items = order.split(",") if isinstance(order, str) else order or ()
    cells = {cell for column in table.columns for cell in table.text(column, _SAMPLE)}
    words = {*cells, *table.columns, *(str(item).rpartition(":")[2] for item in items)}
    labels = {nli_label(word) for word in words if 1 < len(word) < 30}
    return NOT_ENTAILMENT in labels and labels.isdisjoint((NEUTRAL, CONTRADICTION))
