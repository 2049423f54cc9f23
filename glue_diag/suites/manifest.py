"""The TOML file that describes a suite. docs/suites.md lists its keys."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.readers.labels import exact_key
from glue_diag.suites.data_files import DataFile, Download, read_data_files
from glue_diag.suites.mapping import TagMapping, read_mapping
from glue_diag.suites.suite import About
from glue_diag.suites.taxonomy import Term, read_taxonomy
from glue_diag.suites.toml_file import Section, read_toml

FORMAT_VERSION = 1
DEFAULT_SUITE = "glue"
TWO_WAY_SUITE = "ax-b"
"""The same rows as the default, with two labels."""
TEXT_ROLES = ("premise", "hypothesis", "text")
SEVERAL = ("tags", "categories", "attributes", "cross")
"""The roles that take a list of columns."""


@dataclass(frozen=True)
class Columns:
    """Which columns mean what. None leaves a role to the usual names."""

    id: str | None = None
    premise: str | None = None
    hypothesis: str | None = None
    text: str | None = None
    label: str | None = None
    family: str | None = None
    group: str | None = None
    reason: str | None = None
    category: str | None = None
    tags: tuple[str, ...] | None = None
    categories: tuple[str, ...] | None = None
    attributes: tuple[str, ...] | None = None
    cross: tuple[str, ...] | None = None

    def named(self) -> list[str]:
        """Every column that has a role."""
        values = [getattr(self, role.name) or () for role in fields(self)]
        return [name for value in values for name in ([value] if isinstance(value, str) else value)]


@dataclass(frozen=True)
class Identity:
    """How a built-in suite is recognised without its data."""

    rows: int | None = None
    id_prefix: str = ""
    """What its ids start with, before a number. It marks predictions given without a suite."""
    fingerprint: str | None = None
    submission_file: str | None = None
    """The usual name of a file of predictions for it, such as AX.tsv."""
    by_name_only: bool = False
    """Whether the suite is used only when it is asked for by name, and no file has that name.

    Users had files of their own with its content, its length or its name before it was built in.
    """


@dataclass(frozen=True)
class Manifest:
    name: str
    file: Path
    """The data file, or the first of several."""
    about: About = field(default_factory=About)
    columns: Columns = field(default_factory=Columns)
    separator: str | None = None
    labels: tuple[str, ...] | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)
    metrics: tuple[str, ...] | None = None
    taxonomy: tuple[Term, ...] = ()
    adjacent_pairs: bool = False
    adversarial: bool = False
    model_labelled: bool = False
    listed_files: tuple[DataFile, ...] = ()
    """The data files as the TOML file describes them."""
    ticks: tuple[str, ...] = ()
    """What else ticks a tag in a 0/1 column."""
    leave_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For some columns, the values whose rows are not scored."""
    mapping: TagMapping | None = None
    identity: Identity = field(default_factory=Identity)
    builtin: bool = False
    path: Path | None = None
    """The TOML file. A bare data file has none."""

    @property
    def files(self) -> tuple[DataFile, ...]:
        return self.listed_files or (DataFile(self.file),)

    @property
    def downloads(self) -> list[Download]:
        return [file.download for file in self.files if file.download]


def annotations_folder() -> Path:
    """Inside the package in a wheel; beside it in a checkout or an editable install."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "annotations"
    return inside if inside.is_dir() else package.parent / "annotations"


@cache
def read_annotation(name: str) -> dict[str, Any]:
    """One of the package's own TOML files. Every caller gets the same dictionary."""
    return tomllib.loads((annotations_folder() / name).read_text(encoding="utf-8"))


@cache
def glue_taxonomy() -> tuple[Term, ...]:
    return read_taxonomy(annotations_folder() / "taxonomy.toml")


@cache
def builtin_collections() -> dict[str, list[str]]:
    """The names of the suites in each built-in collection."""
    paths = sorted((annotations_folder() / "collections").glob("*.toml"))
    return {path.stem: read_annotation(f"collections/{path.name}")["suites"] for path in paths}


def builtin_name(name: str, folder: Path = Path()) -> str | None:
    """The built-in suite or collection that a name means, unless it means a file in `folder`."""
    key, manifests = name.casefold(), builtin_manifests()
    if key not in manifests and key not in builtin_collections():
        return None
    files_come_first = key not in manifests or manifests[key].identity.by_name_only
    if files_come_first and os.path.isfile(folder / name):  # noqa: PTH113 (never raises)
        return None
    return key


def not_one_suite(collection: object, members: Sequence[object] = ()) -> GlueDiagError:
    """The refusal of a collection by what takes one suite."""
    choices = f": {listing(members, joint='or')}" if members else ""
    return GlueDiagError(
        f"{collection} is a collection of suites, and this takes one suite.",
        f"Name one of the suites that it lists{choices}.",
    )


@cache
def builtin_manifests() -> dict[str, Manifest]:
    """The built-in suites by name, the default first."""
    paths = (annotations_folder() / "suites").glob("*.toml")
    ordered = sorted(paths, key=lambda path: (path.stem != DEFAULT_SUITE, path.stem))
    return {path.stem: read_manifest(path, builtin=True) for path in ordered}


def builtin_manifest(name: str) -> Manifest:
    manifests = builtin_manifests()
    if members := builtin_collections().get(name.casefold()):
        raise not_one_suite(name, members)
    if name.casefold() not in manifests:
        raise GlueDiagError(
            f"{quoted(name)} is not a built-in suite.",
            f"{suggestion(name, manifests)}The built-in suites are {listing(manifests, 20)}.",
        )
    return manifests[name.casefold()]


def read_manifest(path: Path, *, builtin: bool = False) -> Manifest:
    top = read_versioned(path)
    if "suites" in top.values:
        raise not_one_suite(path)
    if base := top.text("extend"):
        top.values = _inherited(base, top.values)
    files, taxonomy = read_data_files(top), top.file("taxonomy")
    leave_out, mapping = top.section("leave_out"), top.section("mapping")
    about: dict[str, Any] = {key.name: top.text(key.name) or "" for key in fields(About)}
    if top.flag("model_labelled") and not about["caveat"]:
        about["caveat"] = "model-labelled"
    spellings = top.section("spellings")
    manifest = Manifest(
        name=top.text("name") or path.stem,
        file=files[0].path,
        about=About(**about),
        columns=_columns(top.section("columns")),
        separator=top.text("separator"),
        labels=_labels(top),
        spellings={key: spellings.text(key) or "" for key in spellings.values},
        metrics=top.texts("metrics"),
        taxonomy=read_taxonomy(taxonomy) if taxonomy else (),
        adjacent_pairs=_pairs(top),
        adversarial=top.flag("adversarial"),
        model_labelled=top.flag("model_labelled"),
        listed_files=files,
        ticks=top.texts("ticks") or (),
        leave_out={column: leave_out.texts(column) or () for column in leave_out.values},
        mapping=read_mapping(mapping, glue_taxonomy()) if mapping.values else None,
        identity=_identity(top.section("identity")) if builtin else Identity(),
        builtin=builtin,
        path=path,
    )
    top.refuse_unread()
    return manifest


def read_versioned(path: Path) -> Section:
    """A manifest or a collection, refused if it is of a later format."""
    top = read_toml(path)
    if top.integer("format_version") not in (None, FORMAT_VERSION):
        raise top.wrong("format_version", f"{FORMAT_VERSION}, unless you upgrade glue-diag")
    return top


def _inherited(name: str, own: dict[str, Any]) -> dict[str, Any]:
    """A built-in manifest's keys, but for those about its own file, overridden by the user's."""
    path = annotations_folder() / "suites" / f"{builtin_manifest(name).name}.toml"
    base = read_toml(path).values
    for key in ("name", "title", "file", "files", "encoding", "language", "download", "identity"):
        base.pop(key, None)
    if "labels" in own:
        base.pop("metrics", None)
    base.get("columns", {}).pop("reason", None)
    if "taxonomy" in base:
        base["taxonomy"] = str(path.parent / base["taxonomy"])
    tables = {
        key: base[key] | own[key]
        for key in base.keys() & own.keys()
        if isinstance(base[key], dict) and isinstance(own[key], dict)
    }
    return base | own | tables


def _labels(top: Section) -> tuple[str, ...] | None:
    labels = top.texts("labels")
    if labels is not None:
        keys = set(map(exact_key, labels))
        if len(labels) < 2 or len(keys - {""}) < len(labels):
            raise top.wrong("labels", "a list of two or more different labels")
    return labels


def _pairs(top: Section) -> bool:
    if top.text("pairs") not in (None, "", "adjacent"):
        raise top.wrong("pairs", '"adjacent"; to name a column, set `group` under [columns]')
    return bool(top.text("pairs"))


def _columns(section: Section) -> Columns:
    roles: dict[str, Any] = {
        role.name: section.texts(role.name) if role.name in SEVERAL else section.text(role.name)
        for role in fields(Columns)
    }
    section.refuse_unread()
    if roles["cross"] and len(set(roles["cross"]) - {""}) < 2:
        raise section.wrong("cross", "a list of two or more columns")
    return Columns(**roles)


def _identity(section: Section) -> Identity:
    identity = Identity(
        section.integer("rows"),
        section.text("id_prefix") or "",
        section.text("fingerprint"),
        section.text("submission_file"),
        section.flag("by_name_only"),
    )
    section.refuse_unread()
    return identity
