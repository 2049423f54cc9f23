"""Replacing an output folder's files, or a single page, without touching anyone else's."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from glue_diag import atomic
from glue_diag.errors import GlueDiagError, listing
from glue_diag.locks import locked
from glue_diag.readers.files import expand_home

LEDGER = ".glue-diag-files"
"""Lists what was written last time, as `sha256sum` would."""
UNFINISHED = "glue-diag-unfinished.txt"
"""Is there while files are being replaced, and lists the old and the new as the ledger does."""

_NOTICE = (
    "glue-diag has not finished writing this folder, so files may be missing.\n"
    "If it was stopped, repeat the command. That clears up the files below, and this one.\n\n"
)
_ENTRY = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)
_PRODUCER = re.compile(rb"glue-diag \d+\.\d+\S* \| ")
"""The program and version with which every signature opens."""

Entries = set[tuple[str, str]]
"""Files, each as its digest and its name under the folder."""


def destination(output: str | os.PathLike[str], page: str) -> tuple[Path, bool]:
    """Where `-o` puts the page, and whether it goes there alone or with its folder's files.

    A name that ends in .html is a page alone, unless a folder has that name. The page of an
    earlier folder stands for that folder, whose other files would otherwise contradict it.
    """
    path = expand_home(output)
    named_as_page = os.fspath(output).lower().endswith((".html", ".htm"))
    if not named_as_page or os.path.isdir(path):  # noqa: PTH112 (never raises)
        return path / page, False
    listed = _entries([path.parent / LEDGER, path.parent / UNFINISHED])
    return path, path.name != page or page not in _names(listed)


def replace_page(path: Path, content: bytes) -> None:
    """Write a page that has no folder."""
    _refuse_foreign(path.parent, {path.name: content})
    atomic.write_files({path: content})


def replace_folder(
    folder: Path, files: Mapping[str, bytes], subfolders: Iterable[str] = ()
) -> None:
    """Write `files` under `folder`, and remove what earlier runs wrote and this one does not.

    A figure left from an earlier run would pass for a current one. One that the user has edited
    since is theirs, and stays. The last of `files` is never there without the rest. `subfolders`
    are those that a killed run may have written in, though this one does not.
    """
    atomic.prepare(folder / LEDGER)
    with locked(folder):
        recorded = _entries([folder / LEDGER])
        # Version 0.1 wrote no UNFINISHED. Killed, it left its ledger under a temporary name.
        pending = _entries([folder / UNFINISHED, *atomic.temporary_files(folder)])
        earlier = recorded | pending
        unedited = _names(entry for entry in earlier if _is_unedited(folder, *entry))
        ours = _names(recorded) | unedited
        _refuse_foreign(folder, {name: files[name] for name in files if name not in ours})

        current = {(_digest(content), name) for name, content in files.items()}
        known = _names(earlier | current)
        present = _present(folder, known)
        atomic.swap_files({folder / UNFINISHED: _NOTICE.encode() + _ledger(earlier | current)})
        places = {(folder / name).parent for name in known} | {folder / s for s in subfolders}
        places = {place for place in places if _is_inside(folder, place)}
        places |= {(folder / name).parent for name in files}
        for place in places:
            atomic.remove_files(atomic.temporary_files(place))

        contents = {LEDGER: _ledger(current), **files}
        try:
            atomic.swap_files(
                {folder / name: content for name, content in contents.items()},
                stale=[folder / name for name in sorted(unedited - files.keys())],
            )
        except BaseException:
            if not pending and _present(folder, known) == present:
                atomic.remove_files([folder / UNFINISHED])
            raise
        _remove_empty(folder, places)
        atomic.remove_files([folder / UNFINISHED])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _ledger(entries: Entries) -> bytes:
    by_name = sorted((name, digest) for digest, name in entries)
    return "".join(f"{digest}  {name}\n" for name, digest in by_name).encode()


def _entries(ledgers: Iterable[Path]) -> Entries:
    entries: Entries = set()
    for ledger in ledgers:
        with suppress(OSError, UnicodeError):
            entries.update(_ENTRY.findall(ledger.read_text(encoding="utf-8")))
    return entries


def _names(entries: Iterable[tuple[str, str]]) -> set[str]:
    return {name for _, name in entries}


def _present(folder: Path, names: Collection[str]) -> set[str]:
    return {name for name in names if os.path.lexists(folder / name)}


def _is_inside(folder: Path, path: Path) -> bool:
    try:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    except ValueError:  # A damaged ledger can name what no file system would.
        return False


def _is_unedited(folder: Path, digest: str, name: str) -> bool:
    path = folder / name
    return _is_inside(folder, path) and _digest(_content(path)) == digest


def _content(path: Path) -> bytes:
    """A file's bytes. There are none if it is absent, or has a fault that writing will report."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


def _refuse_foreign(folder: Path, files: Mapping[str, bytes]) -> None:
    """Refuse to replace a file that glue-diag did not write. One that it did has a signature."""
    foreign = []
    for name, content in files.items():
        existing = _content(folder / name)
        # A PDF keeps text that is not ASCII as UTF-16.
        if existing not in (b"", content) and not _PRODUCER.search(existing.replace(b"\0", b"")):
            foreign.append(name)
    if foreign:
        raise GlueDiagError(
            f"{folder} already has {listing(foreign, 3)}, which glue-diag did not write.",
            "Choose another place with -o, or move the files away.",
        )


def _remove_empty(folder: Path, places: Iterable[Path]) -> None:
    for place in places:
        with suppress(OSError):
            while place != folder and _is_inside(folder, place):
                place.rmdir()
                place = place.parent
