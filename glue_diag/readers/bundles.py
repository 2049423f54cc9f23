"""The files of a folder or a zip, listed alike and read in memory."""

import os
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from glue_diag.errors import GlueDiagError
from glue_diag.readers import limits
from glue_diag.readers.binary import unreadable_as
from glue_diag.readers.files import expand_home, parse_table, read_bytes, source_name
from glue_diag.readers.table import Table

_DEEPEST = 6
_DATA = re.compile(
    r"(.*)\.(?:tsv|csv|txt|jsonl?|ndjson|parquet|pq|arrow|xlsx|np[yz])(?:\.gz)?", re.I | re.S
)


@dataclass(frozen=True, eq=False)
class Member:
    """A file in a bundle. `file` is its path on disk, or that of the zip that holds `entry`."""

    path: PurePosixPath
    file: Path
    entry: zipfile.ZipInfo | None = None

    @property
    def source(self) -> str:
        """How messages name this file."""
        inside = f" ({source_name(self.entry.filename)})" if self.entry else ""
        return source_name(self.file) + inside

    @property
    def hidden(self) -> bool:
        """Whether this file is what macOS, an editor or a spreadsheet leaves behind."""
        names = (part for part in self.path.parts if part != "..")
        return any(name.startswith((".", "~$")) or name == "__MACOSX" for name in names)

    def read(self) -> bytes:
        if self.entry is None:
            return read_bytes(self.file)
        limits.enforce(self.source, "unpacked bytes", self.entry.file_size, limits.UNPACKED_BYTES)
        with (
            unreadable_as(self.source, "part of a zip"),
            zipfile.ZipFile(self.file) as zipped,
            zipped.open(self.entry) as stream,
        ):
            return stream.read(self.entry.file_size)

    def table(self, names: Collection[str]) -> Table:
        return parse_table(self.source, self.read(), names)


def list_members(path: str | os.PathLike[str], *, inner_zips: bool = False) -> list[Member]:
    """The files under a folder or in a zip. Any other file stands for itself."""
    root = expand_home(os.fspath(path))
    if not os.path.isdir(root):  # noqa: PTH112 (never raises)
        if not os.path.isfile(root):  # noqa: PTH113
            read_bytes(root)  # It says what is wrong with the path.
            raise GlueDiagError(f"{path} is not a regular file.", "Name a folder or a zip.")
        return _zipped(root) if is_zip(root) else [Member(PurePosixPath(root.name), root)]
    members = []
    for file in _walk(root):
        relative = PurePosixPath(source_name(file.relative_to(root).as_posix()))
        if inner_zips and file.suffix.lower() == ".zip":
            with suppress(GlueDiagError):  # A half-finished download beside the data.
                members += _zipped(file, relative)
        else:
            members.append(Member(relative, file))
    return members


def data_stem(path: PurePosixPath) -> str | None:
    """The name without its extension, if that is one that data is saved under."""
    match = _DATA.fullmatch(path.name)
    return match[1] if match else None


def is_zip(file: Path) -> bool:
    """Whether a file is a zip, by name or content. Workbooks and .npz files do not count."""
    suffix = file.suffix.lower()
    return suffix == ".zip" or (suffix not in (".xlsx", ".npz") and zipfile.is_zipfile(file))


def _zipped(file: Path, under: PurePosixPath | None = None) -> list[Member]:
    try:
        with zipfile.ZipFile(file) as zipped:
            entries = zipped.infolist()
    except Exception as error:  # A damaged directory can raise almost anything.
        raise GlueDiagError(
            f"{source_name(file)} cannot be read as a zip: {error}.",
            "If it was cut off while being copied, copy it again. Otherwise name the folder "
            "that holds the files.",
        ) from error
    names = (source_name(entry.filename).replace("\\", "/").lstrip("/") for entry in entries)
    return [
        Member(PurePosixPath(under or "", name), file, entry)
        for name, entry in zip(names, entries, strict=True)
        if name and not name.endswith("/")
    ]


def _walk(root: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        if error.filename == os.fspath(root):
            raise GlueDiagError(
                f"{source_name(root)} cannot be read: {error.strerror}.", "Check its permissions."
            )

    # Data folders are often links. A link to a folder above it would never end.
    for folder, inner, files in os.walk(root, onerror=refuse, followlinks=True):
        here = Path(folder)
        deep = len(here.relative_to(root).parts) >= _DEEPEST
        inner[:] = sorted(
            name
            for name in inner
            if not (deep or name.startswith(".") or _leads_back(here, here / name))
        )
        yield from (here / name for name in sorted(files))


def _leads_back(folder: Path, link: Path) -> bool:
    return link.is_symlink() and folder.resolve().is_relative_to(link.resolve())
