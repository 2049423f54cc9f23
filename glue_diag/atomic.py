"""Writing files so that a reader sees the old content or the new, never a part or a mixture."""

import os
import re
import secrets
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from glue_diag.errors import GlueDiagError
from glue_diag.locks import locked

_TEMPORARY = re.compile(r"\.[0-9a-f]{16}\.tmp")


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write files that belong together, and clear what a killed run left in their folders."""
    for path in contents:
        prepare(path)
    with ExitStack() as stack:
        # Two runs that lock in the same order cannot wait for each other.
        for folder in _distinct(path.parent for path in contents):
            if stack.enter_context(locked(folder)):
                remove_files(temporary_files(folder))
        swap_files(contents)


def swap_files(contents: Mapping[Path, bytes], stale: Iterable[Path] = ()) -> None:
    """Write `contents` and remove `stale`, or fail and change nothing. The caller holds the lock.

    Every old file goes before any new one comes, so even a killed run mixes none. The last of
    `contents` goes first and comes last: where it is present, so are the others.
    """
    staged = {path: _temporary_beside(path) for path in contents}
    outgoing = [*reversed(staged), *stale]
    if len(outgoing) == 1:
        outgoing = []  # One rename replaces a single file, which is then never absent.
    aside = {path: _temporary_beside(path) for path in outgoing}
    moved: list[tuple[Path, Path]] = []
    try:
        for path, content in contents.items():
            prepare(path)
            with _writing(path):
                staged[path].write_bytes(content)
        for path, temporary in aside.items():
            if os.path.lexists(path):
                moved.append((path, temporary))
                with _writing(path):
                    path.replace(temporary)
        for path, temporary in staged.items():
            if aside:
                moved.append((temporary, path))
            with _writing(path):
                temporary.replace(path)
    except BaseException:
        _undo(moved)
        raise
    finally:
        remove_files([*staged.values(), *aside.values()])


def prepare(path: Path) -> None:
    """Make the folder for a file, and refuse a name that a folder or a device has."""
    with _writing(path):
        # One look only: another run may be moving the file.
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise OSError("it is not a regular file")
        path.parent.mkdir(parents=True, exist_ok=True)


def temporary_files(folder: Path) -> list[Path]:
    """The files that a run has in `folder` while it writes, and leaves there if it is killed."""
    try:
        return [path for path in folder.glob(".*.tmp") if _TEMPORARY.fullmatch(path.name)]
    except OSError:
        return []


def remove_files(paths: Iterable[Path]) -> None:
    """Remove those of the files that exist and can be removed."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _undo(moved: list[tuple[Path, Path]]) -> None:
    """Reverse the renames. Going on past one that fails would put old files beside new."""
    with suppress(OSError):
        for source, target in reversed(moved):
            if not os.path.lexists(source):
                target.replace(source)


def _distinct(folders: Iterable[Path]) -> list[Path]:
    """Each folder once, however it is spelt, in an order that every run agrees on."""
    found = {}
    for folder in folders:
        with _writing(folder):
            status = folder.stat()
        found[status.st_ino, status.st_dev] = folder
    return [found[identity] for identity in sorted(found)]


def _temporary_beside(path: Path) -> Path:
    # Not `tempfile`, whose files only their owner may read.
    return path.parent / f".{secrets.token_hex(8)}.tmp"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GlueDiagError(
            f"Cannot write {path}: {error.strerror or error}.",
            "Choose a place that you can write to and that has room, and close any program that "
            "has the file open.",
        ) from error
