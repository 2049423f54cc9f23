"""A suite's examples as a data file that loads again as the same suite."""

import io
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from glue_diag.atomic import remove_files, write_files
from glue_diag.errors import GlueDiagError, counted, listing, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.predict.files import paths_in, sidecar_of, spare_suite, to_tsv
from glue_diag.readers.files import parse_table
from glue_diag.readers.table import name_key
from glue_diag.suites import automatic
from glue_diag.suites.columns import GLUE_CATEGORIES, header_names
from glue_diag.suites.load import build_suite
from glue_diag.suites.manifest import FORMAT_VERSION, Columns, Manifest
from glue_diag.suites.suite import UNLABELLED, Slice, Suite

Cells = Mapping[str, list[Any]]

COLLECTION = "collection.toml"
_SCORING = attrgetter("metrics", "spellings", "adversarial", "fingerprint")
_FORMULA = re.compile(r"[=+@-](?![\d.]*\Z)")
_BARE_KEY = re.compile("[A-Za-z_]+")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


@dataclass(frozen=True)
class Exported:
    manifest: Path | None
    """What to score against, if that is not one data file alone."""
    findings: tuple[Finding, ...]


def export_suite(suite: Suite, path: Path, *, gold: bool) -> Exported:
    """Write the examples in the format that the name ends with. Text is never altered."""
    writer = writer_for(path)
    spare_suite(suite, path)
    gold = gold and bool((suite.gold != UNLABELLED).any())
    cells, manifest = _lay_out(suite, path, gold)
    files = {path: writer(cells)}
    findings = formula_notices(path, cells) if writer is to_tsv else []
    manifest_path, beside = None, manifest_beside(path)
    # Only a manifest can say that a model labelled the user's own suite.
    needs_mark = suite.model_labelled and not suite.builtin
    bare = Manifest(suite.name, path)
    if gold and (needs_mark or not loads_as(suite, files[path], bare, _SCORING)):
        manifest_path = beside
        files[manifest_path] = _to_toml(manifest)
        if not loads_as(suite, files[path], manifest, _SCORING):
            message = (
                f"{path} does not load as exactly the suite {suite.name}: a tag or a text changes "
                "on the way. Score against the original."
            )
            findings.append(warning("export-differs", message))
    write_files(files)
    if manifest_path is None and _exported_values(beside).get("file") == path.name:
        remove_files([beside])
    return Exported(manifest_path, tuple(findings))


def export_collection(
    suites: Sequence[Suite], folder: Path, suffix: str, *, gold: bool
) -> tuple[list[Path], Exported]:
    """Write each suite to a file named after it and, with `gold`, a manifest that lists them."""
    paths, listed = paths_in(folder, suites, suffix), folder / COLLECTION
    taken = [path for path in paths if sidecar_of(path).exists()]
    if gold and listed.exists() and "suites" not in _exported_values(listed):
        taken.append(listed)
    if taken:
        raise GlueDiagError(
            f"{taken[0]} is in the way, and is not from an export.",
            "Choose another folder with -o.",
        )
    members = []
    findings: list[Finding] = []
    for suite, path in zip(suites, paths, strict=True):
        exported = export_suite(suite, path, gold=gold)
        members.append((exported.manifest or path).name)
        findings += exported.findings
    if gold:
        write_files({listed: toml_bytes({"format_version": FORMAT_VERSION, "suites": members})})
    elif "suites" in _exported_values(listed):
        remove_files([listed])
    return paths, Exported(listed if gold else None, tuple(findings))


def manifest_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.toml")


def _exported_values(manifest: Path) -> dict[str, Any]:
    """A manifest's keys if it is as an export writes one. The user's own has none."""
    try:
        content = manifest.read_bytes()
        values = tomllib.loads(content.decode())
        written = "format_version" in values and toml_bytes(values) == content
    except (OSError, ValueError, TypeError):
        return {}
    return values if written else {}


def writer_for(path: Path) -> Callable[[Cells], bytes]:
    if path.suffix.lower() not in _WRITERS:
        raise GlueDiagError(
            f"The name {path} does not say which format to write.",
            f"End it with {listing(_WRITERS, joint='or')}.",
        )
    return _WRITERS[path.suffix.lower()]


def _lay_out(suite: Suite, path: Path, gold: bool) -> tuple[Cells, Manifest]:
    """The columns, under their usual names where they have any, and a manifest for them."""
    cells = {"id": list(suite.ids)} | {role: list(text) for role, text in suite.texts.items()}
    if gold:
        unlabelled = "-1" if "-" in suite.labels else "-"
        cells["label"] = [unlabelled if g == UNLABELLED else suite.labels[g] for g in suite.gold]
    names = "".join(part.name for part in suite.slices if part.level in ("category", "phenomenon"))
    separator = next((mark for mark in ";|¦" if mark not in names), ";")
    # Crossed columns may include the label, as HANS's do.
    attributes, crossed = _attributes(suite, gold), _crossed(suite) if gold else {}
    cells |= _tags(suite, separator) | attributes | crossed
    if suite.family_names is not None:
        cells["family"] = list(suite.family_names)
    if gold and suite.reasons is not None:
        cells["reason"] = list(suite.reasons)
    pairs = [row // 2 for row in range(len(suite))]
    adjacent = suite.groups is not None and suite.groups.tolist() == pairs
    if suite.groups is not None and not adjacent:
        cells["parity_group"] = ["" if group < 0 else str(group) for group in suite.groups]
    columns = Columns(
        group="parity_group" if "parity_group" in cells else None,
        text="text" if "text" in cells else None,
        reason="reason" if "reason" in cells else None,
        attributes=tuple(attributes),
        cross=tuple(crossed),
        # A mapping gives the phenomena again, so their columns are only for people to read.
        categories=("",) if suite.mapping else None,
    )
    manifest = Manifest(
        suite.name,
        path,
        suite.about,
        columns,
        separator,
        suite.labels,
        suite.spellings,
        suite.metrics,
        adjacent_pairs=adjacent,
        adversarial=suite.adversarial,
        model_labelled=suite.model_labelled,
        mapping=suite.mapping,
    )
    return cells, manifest


def _column(suite: Suite, values: list[tuple[Slice, str]], separator: str = ";") -> list[str]:
    return [separator.join(row) for row in _row_values(suite, values)]


def _row_values(suite: Suite, values: list[tuple[Slice, str]]) -> list[list[str]]:
    rows: list[list[str]] = [[] for _ in suite.ids]
    for part, value in values:
        for row in part.rows.tolist():
            rows[row].append(value)
    return rows


def _tags(suite: Suite, separator: str) -> dict[str, list[str]]:
    """A column of phenomena for each category, since one name may occur under two."""
    suggested = automatic.automatic_slices(suite)
    own = [part for part in suite.slices if part not in suggested]
    grouped: dict[str | None, list[tuple[Slice, str]]] = defaultdict(list)
    for part in own:
        if part.level == "phenomenon":
            grouped[part.category].append((part, part.name))
    cells, bare = {}, []
    if suggested:
        named = [(part, part.name) for part in suggested if part.level == "phenomenon"]
        cells[automatic.TAGS] = _column(suite, named, automatic.SEPARATOR)
    for category, parts in grouped.items():
        name = category if category in GLUE_CATEGORIES else f"tags.{category}"
        cells[name if category else "tags"] = _column(suite, parts, separator)
    for part in own:
        if part.level == "category":
            tagged = {row for child, _ in grouped[part.name] for row in child.rows.tolist()}
            if len(rows := part.rows[[row not in tagged for row in part.rows.tolist()]]):
                bare.append((replace(part, rows=rows), part.name))
    return cells | ({"category": _column(suite, bare, separator)} if bare else {})


def _attributes(suite: Suite, gold: bool) -> dict[str, list[str]]:
    grouped: dict[str, list[tuple[Slice, str]]] = defaultdict(list)
    for part in suite.slices:
        title, named, value = part.name.partition("=")
        if part.level == "attribute" and named:
            grouped[title].append((part, value))
    taken = set(map(name_key, (*header_names(Columns()), "reason", "group", "subgroup")))
    taken.discard("domain")
    cells = {}
    for title, parts in grouped.items():
        if gold or not all(suite.vocabulary.get(value) for _, value in parts):
            clashes = name_key(title) in taken or "." in title
            cells[f"attribute.{title}" if clashes else title] = [
                # No separator splits an attribute's cell, but a list is read as several values.
                json.dumps(row, ensure_ascii=False) if len(row) > 1 else "".join(row)
                for row in _row_values(suite, parts)
            ]
    return cells


def _crossed(suite: Suite) -> dict[str, list[str]]:
    """Two columns that give each crossed slice's name when they are crossed again."""
    parts = [part for part in suite.slices if part.level == "attribute" and "=" not in part.name]
    return {
        name: _column(suite, [(part, part.name.partition(" / ")[side]) for part in parts])
        for name, side in (("group", 0), ("subgroup", 2))
        if parts
    }


def loads_as(suite: Suite, data: bytes, manifest: Manifest, kept: Callable[[Suite], Any]) -> bool:
    """Whether `data` loads as a suite that agrees with this one in what is `kept`."""
    try:
        table = parse_table(suite.name, data, header_names(manifest.columns))
        return bool(kept(build_suite(table, manifest)) == kept(suite))
    except GlueDiagError:
        return False


def formula_notices(path: Path, cells: Cells) -> list[Finding]:
    found = [
        cell for column in (list(cells), *cells.values()) for cell in column if _FORMULA.match(cell)
    ]
    if not found:
        return []
    message = (
        f"{path} has {counted(len(found), 'cell')} that a spreadsheet would run as a formula, such "
        f"as {quoted(found[0])}. The text is unchanged, for models to read: import it as text."
    )
    return [notice("formula-cells", message)]


def _to_json_lines(cells: Cells) -> bytes:
    rows = (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    # JSON allows these in a string, but `str.splitlines` would end the record at one.
    return _LINE_BREAKS.sub(lambda mark: json.dumps(mark[0])[1:-1], text).encode()


def _to_parquet(cells: Cells) -> bytes:
    import pyarrow
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(cells), file)
    return file.getvalue()


def _to_toml(manifest: Manifest) -> bytes:
    top = {
        "format_version": FORMAT_VERSION,
        "name": manifest.name,
        "file": manifest.file.name,
        **{key: value for key, value in vars(manifest.about).items() if value},
        "labels": manifest.labels,
        "metrics": manifest.metrics,
        "separator": manifest.separator,
        **({"pairs": "adjacent"} if manifest.adjacent_pairs else {}),
        **({"adversarial": True} if manifest.adversarial else {}),
        **({"model_labelled": True} if manifest.model_labelled else {}),
    }
    columns = {key: value for key, value in vars(manifest.columns).items() if value}
    tables = {"columns": columns, "spellings": dict(manifest.spellings)}
    if manifest.mapping:
        tables["mapping"] = manifest.mapping.as_table()
    return toml_bytes(top | tables)


def toml_bytes(values: Mapping[str, Any]) -> bytes:
    """A manifest's keys, and its tables but for empty ones."""

    def literal(value: object) -> str:
        """JSON's strings and lists are TOML's too, once DEL is escaped."""
        if isinstance(value, dict):
            return f"{{ {', '.join(line(*item) for item in value.items())} }}"
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

    def line(key: str, value: object) -> str:
        return f"{key if _BARE_KEY.fullmatch(key) else literal(key)} = {literal(value)}"

    lines = [line(key, value) for key, value in values.items() if not isinstance(value, dict)]
    for name, table in values.items():
        if table and isinstance(table, dict):
            lines += ["", f"[{name}]", *(line(*item) for item in table.items())]
    return "".join(f"{line}\n" for line in lines).encode()


_WRITERS: dict[str, Callable[[Cells], bytes]] = {
    ".tsv": to_tsv,
    ".jsonl": _to_json_lines,
    ".parquet": _to_parquet,
}
