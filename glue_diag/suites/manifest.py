"""The TOML file that describes a suite. docs/suites.md lists its keys."""

import hashlib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.readers.files import expand_home
from glue_diag.readers.labels import exact_key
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
class Download:
    urls: tuple[str, ...]
    checksum: str
    """The data file's SHA-256, or where none is published, the 40 digits of its git blob id."""

    def matches(self, data: bytes) -> bool:
        if len(self.checksum) == 40:
            return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest() == self.checksum
        return hashlib.sha256(data).hexdigest() == self.checksum


@dataclass(frozen=True)
class Identity:
    """How a built-in suite is recognised without its data."""

    rows: int | None = None
    id_prefix: str = ""
    fingerprint: str | None = None
    submission_file: str | None = None


@dataclass(frozen=True)
class Manifest:
    name: str
    file: Path
    about: About = field(default_factory=About)
    columns: Columns = field(default_factory=Columns)
    separator: str | None = None
    labels: tuple[str, ...] | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)
    metrics: tuple[str, ...] | None = None
    taxonomy: tuple[Term, ...] = ()
    adjacent_pairs: bool = False
    adversarial: bool = False
    download: Download | None = None
    identity: Identity = field(default_factory=Identity)
    builtin: bool = False
    path: Path | None = None
    """The TOML file. A bare data file has none."""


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
def builtin_manifests() -> dict[str, Manifest]:
    """The built-in suites by name, the default first."""
    paths = (annotations_folder() / "suites").glob("*.toml")
    ordered = sorted(paths, key=lambda path: (path.stem != DEFAULT_SUITE, path.stem))
    return {path.stem: read_manifest(path, builtin=True) for path in ordered}


def builtin_manifest(name: str) -> Manifest:
    manifests = builtin_manifests()
    if name.casefold() not in manifests:
        raise GlueDiagError(
            f"{quoted(name)} is not a built-in suite.",
            f"{suggestion(name, manifests)}The built-in suites are {listing(manifests)}.",
        )
    return manifests[name.casefold()]


def read_manifest(path: Path, *, builtin: bool = False) -> Manifest:
    top = _read_versioned(path)
    if "suites" in top.values:
        raise GlueDiagError(
            f"{path} is a collection of suites, and this takes one suite.",
            "Name one of the suites that it lists.",
        )
    if base := top.text("extend"):
        top.values = _inherited(base, top.values)
    file, taxonomy = _path(top, "file"), _path(top, "taxonomy")
    if not file:
        raise GlueDiagError(f"{path} does not name its data.", 'Add a line: file = "data.tsv"')
    about: dict[str, Any] = {key.name: top.text(key.name) or "" for key in fields(About)}
    spellings = top.section("spellings")
    manifest = Manifest(
        name=top.text("name") or path.stem,
        file=file,
        about=About(**about),
        columns=_columns(top.section("columns")),
        separator=top.text("separator"),
        labels=_labels(top),
        spellings={key: spellings.text(key) or "" for key in spellings.values},
        metrics=top.texts("metrics"),
        taxonomy=read_taxonomy(taxonomy) if taxonomy else (),
        adjacent_pairs=_pairs(top),
        adversarial=top.flag("adversarial"),
        download=_download(top.section("download")),
        identity=_identity(top.section("identity")) if builtin else Identity(),
        builtin=builtin,
        path=path,
    )
    top.refuse_unread()
    return manifest


def read_collection(path: Path) -> list[str | Path] | None:
    """The built-in names and the paths in a manifest that lists suites; None for any other."""
    top = _read_versioned(path)
    if "suites" not in top.values:
        return None
    names = top.texts("suites")
    top.refuse_unread()
    if not names or not all(names):
        raise top.wrong("suites", 'a list of one or more suites, such as ["glue", "mine.tsv"]')
    return [
        name if name.casefold() in builtin_manifests() else _beside(top, "suites", name)
        for name in names
    ]


def _read_versioned(path: Path) -> Section:
    top = read_toml(path)
    if top.integer("format_version") not in (None, FORMAT_VERSION):
        raise top.wrong("format_version", f"{FORMAT_VERSION}, unless you upgrade glue-diag")
    return top


def _inherited(name: str, own: dict[str, Any]) -> dict[str, Any]:
    """A built-in manifest's keys, but for those about its own file, overridden by the user's."""
    path = annotations_folder() / "suites" / f"{builtin_manifest(name).name}.toml"
    base = read_toml(path).values
    for key in ("name", "title", "file", "language", "download", "identity"):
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


def _path(top: Section, key: str) -> Path | None:
    text = top.text(key)
    return _beside(top, key, text) if text else None


def _beside(top: Section, key: str, text: str) -> Path:
    """A path that is absolute, or relative to the manifest."""
    # In TOML's double quotes, data\test.tsv has a tab in it.
    if min(text) < " ":
        raise top.wrong(key, "a path, written with forward slashes")
    return top.path.parent / expand_home(text)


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


def _download(section: Section) -> Download | None:
    if not section.values:
        return None
    urls, sha256, blob = section.texts("urls"), section.text("sha256"), section.text("git_blob")
    section.refuse_unread()
    if not urls or not all(url.startswith(("https://", "http://")) for url in urls):
        raise section.wrong("urls", "a list of https:// or http:// addresses")
    if blob and not sha256:
        if not re.fullmatch("[0-9a-fA-F]{40}", blob):
            raise section.wrong("git_blob", "what `git hash-object` prints, 40 hexadecimal digits")
        return Download(urls, blob.lower())
    if not sha256 or not re.fullmatch("[0-9a-fA-F]{64}", sha256):
        raise section.wrong("sha256", "the data file's SHA-256, 64 hexadecimal digits")
    return Download(urls, sha256.lower())


def _identity(section: Section) -> Identity:
    identity = Identity(
        section.integer("rows"),
        section.text("id_prefix") or "",
        section.text("fingerprint"),
        section.text("submission_file"),
    )
    section.refuse_unread()
    return identity
