"""A name, a manifest, a data file or a DataFrame to a Suite."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.findings import Finding, notice
from glue_diag.readers.column_names import OUTPUT_NAMES
from glue_diag.readers.files import expand_home, parse_table, read_bytes, source_name, unpack
from glue_diag.readers.ids import read_ids, refuse_repeats
from glue_diag.readers.memory import from_memory
from glue_diag.readers.table import ROW_NUMBERS, Table
from glue_diag.stats.metrics import default_metrics, metric_named
from glue_diag.suites import cache
from glue_diag.suites.automatic import with_automatic_tags
from glue_diag.suites.columns import header_names
from glue_diag.suites.fetching import fetch
from glue_diag.suites.gold import read_gold
from glue_diag.suites.header import no_known_columns, read_with_header
from glue_diag.suites.joining import FILE_TAG, join_tables, require_in_every_file
from glue_diag.suites.left_out import left_out_rows
from glue_diag.suites.manifest import (
    Columns,
    Manifest,
    builtin_collections,
    builtin_manifest,
    builtin_manifests,
    builtin_name,
    read_manifest,
)
from glue_diag.suites.mapped_slices import mapped_slices
from glue_diag.suites.other_names import OTHER_NAMES, find_columns, unused_columns
from glue_diag.suites.pairs import adjacent_pairs, group_names, named_groups
from glue_diag.suites.suite import Suite
from glue_diag.suites.tags import read_slices

if TYPE_CHECKING:
    import pandas as pd

SuiteSource: TypeAlias = "str | os.PathLike[str] | Suite | pd.DataFrame"

_FRAME = Manifest(name="DataFrame", file=Path())


def load_suite(source: SuiteSource = "glue") -> Suite:
    """Load a built-in suite by name, or your own from a data file, a TOML manifest or a DataFrame.

    A public suite is downloaded on first use, unless GLUE_DIAG_OFFLINE is set.
    """
    if isinstance(source, Suite):
        return source
    if isinstance(source, str | os.PathLike):
        return load_described(find_manifest(source))
    if not hasattr(source, "columns"):
        raise GlueDiagError(
            f"The suite is of type {type(source).__name__}.",
            "Give a built-in suite's name, a path or a DataFrame.",
        )
    if not len(source):
        raise GlueDiagError("The suite's DataFrame has no rows.", "Check how it was filtered.")
    names = [*header_names(Columns()), *OTHER_NAMES]
    return suite_from(from_memory("the suite's DataFrame", source, names), _FRAME)


def load_described(manifest: Manifest) -> Suite:
    return suite_from(read_data(manifest), manifest)


def read_data(manifest: Manifest) -> Table:
    """The rows of all a suite's files."""
    fetched = fetch([manifest])
    tables = []
    for file in manifest.files:
        if file.download:
            source, data, members = file.path.name, fetched[file.download], [file.path.name]
        else:
            source, data, members = source_name(file.path), read_bytes(file.path), []
        if file.encoding:
            source, data = unpack(source, data, members)
            data = _in_utf8(source, data, file.encoding)
        parse = partial(parse_table, source, data, members=members)
        tables.append(read_with_header(parse, manifest.columns))
    return join_tables(tables, [file.tag for file in manifest.files])


def _in_utf8(source: str, data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except UnicodeError:
        raise GlueDiagError(
            f"{source} is not text in {encoding}, as its manifest says.",
            "Correct `encoding`, or remove it to have the encoding detected.",
        ) from None


def suite_from(table: Table, manifest: Manifest) -> Suite:
    """The suite in a table. A bare data file with a built-in suite's content is that suite."""
    builtin = None if manifest.path else _as_builtin(table, manifest.file)
    return builtin or build_suite(table, manifest)


def find_manifest(source: str | os.PathLike[str]) -> Manifest:
    """The manifest that `source` names, or an empty one for a bare data file."""
    if isinstance(source, str) and (name := builtin_name(source)):
        return builtin_manifest(name)
    path = Path(source)
    if path.suffix.lower() == ".toml":
        return read_manifest(expand_home(path))
    if str(source) == path.stem and not os.path.exists(path):  # noqa: PTH110 (never raises)
        builtins = [*builtin_manifests(), *builtin_collections()]
        raise GlueDiagError(
            f"{quoted(source)} is neither a built-in suite nor a file.",
            f"{suggestion(path.stem, builtins)}The built-in suites are {listing(builtins, 20)}.",
        )
    return Manifest(name=source_name(Path(path.name.removesuffix(".gz")).stem), file=path)


def build_suite(table: Table, manifest: Manifest) -> Suite:
    table, columns, guesses = find_columns(table, manifest.columns)
    roles = {"premise": columns.premise, "hypothesis": columns.hypothesis, "text": columns.text}
    if not columns.label and not any(roles.values()):
        raise no_known_columns(table, None if manifest is _FRAME else manifest)
    require_in_every_file(table, [columns.id, columns.label, columns.family, *roles.values()])
    if FILE_TAG in table.columns and FILE_TAG not in columns.named():
        columns = replace(columns, tags=(*(columns.tags or ()), FILE_TAG))
    ids = _unique_ids(table, columns.id)
    left_out, about_left_out = left_out_rows(table, manifest)
    gold = read_gold(table, columns, manifest, left_out)
    slices, findings = read_slices(table, columns, manifest, gold.names)
    if manifest.mapping:
        slices = mapped_slices(slices, manifest.mapping, str(manifest.path))
    groups = None
    if columns.group:
        groups, ungrouped = named_groups(table, columns.group, gold.codes)
        findings += ungrouped
    elif manifest.adjacent_pairs:
        groups = adjacent_pairs(table, gold.codes, unused_columns(table, columns))
    paired = groups is not None
    metrics = default_metrics(len(gold.labels), paired=paired)
    if gold.labels and manifest.metrics:
        named = (metric_named(name, len(gold.labels), paired=paired) for name in manifest.metrics)
        metrics = tuple(dict.fromkeys(metric.name for metric in named))
    suite = Suite(
        name=manifest.name,
        source=table.source,
        ids=ids,
        labels=gold.labels,
        gold=gold.codes,
        texts={role: table.text(column) for role, column in roles.items() if column},
        slices=slices,
        metrics=metrics,
        about=manifest.about,
        builtin=manifest.builtin,
        family_names=group_names(table, columns.family) if columns.family else None,
        reasons=table.text(columns.reason) if columns.reason else None,
        id_column=columns.id,
        spellings=gold.spellings,
        adversarial=manifest.adversarial,
        model_labelled=manifest.model_labelled,
        groups=groups,
        mapping=manifest.mapping,
        files=tuple(str(file.path) for file in manifest.listed_files if not file.download),
        findings=(
            *table.findings,
            *guesses,
            *_column_notices(table, columns, manifest, ids),
            *about_left_out,
            *gold.findings,
            *findings,
        ),
    )
    return with_automatic_tags(suite, table)


def _column_notices(
    table: Table, columns: Columns, manifest: Manifest, ids: list[str]
) -> Iterator[Finding]:
    # A file may be its own suite, and then the model's answers are in it.
    answers = table.find(OUTPUT_NAMES)
    selecting = table.find(manifest.leave_out)
    unused = [c for c in unused_columns(table, columns) if c not in (*answers, *selecting)]
    if unused and not manifest.columns.named() and not manifest.builtin:
        yield notice(
            "unused-columns",
            f"{table.source}: columns not used: {listing(unused, 30)}. A manifest can name them.",
        )
    if columns.id == ROW_NUMBERS and any(text != str(row) for row, text in enumerate(ids)):
        yield notice(
            "unnamed-ids",
            f"{table.source}: the ids are those of its unnamed first column ({listing(ids, 3)}), "
            "and not the rows' positions.",
        )


def _unique_ids(table: Table, column: str | None) -> list[str]:
    if column is None:
        return list(map(str, range(len(table))))
    ids = read_ids(table, column)
    remedy = (
        f"Make {quoted(column)} unique, or name another id column in a manifest "
        '(id = "" numbers the rows from 0).'
    )
    refuse_repeats(table, ids, remedy)
    return ids


def _as_builtin(table: Table, file: Path) -> Suite | None:
    """The built-in suite that has this file's content, however the file was saved."""
    for manifest in builtin_manifests().values():
        if manifest.identity.by_name_only or manifest.identity.rows != len(table):
            continue
        try:
            candidate = build_suite(table, manifest)
        except GlueDiagError:
            continue
        if manifest.identity.fingerprint is None and file.is_file():
            if any(cache.verified(each, read_bytes(file)) for each in manifest.downloads):
                return candidate
        elif candidate.fingerprint == manifest.identity.fingerprint:
            return candidate
    return None
