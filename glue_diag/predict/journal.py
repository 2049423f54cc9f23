"""The work that a run has finished, kept on disk so that it can resume.

The first line says what is being run, and each later line is a batch or a reply, all as JSON.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError, listing

_MARK = "glue_diag_journal"
METHOD = "method"
"""The detail that only a run of replies has, so that neither kind of run takes up the other's."""


class Entry(Protocol):
    def as_json(self) -> Mapping[str, Any]: ...


E = TypeVar("E", bound=Entry)


class Journal(Generic[E]):
    def __init__(self, path: Path, identity: Mapping[str, Any], parse: Callable[[Any], E]) -> None:
        """Read what an earlier run with the same `identity` left, or start afresh.

        `parse` makes an entry from its JSON. It raises ValueError, TypeError or KeyError for a
        damaged one, whose work is then done again.
        """
        self._path = path
        header = _line({_MARK: 1, **identity})
        check_journal(path, {METHOD: identity.get(METHOD)})
        first, *lines = _read_lines(path)
        read = []
        # The last piece is empty, or else a line that was torn as it was written.
        for line in lines[:-1]:
            with suppress(ValueError, TypeError, KeyError):
                read.append((line, parse(json.loads(line))))
        if read:
            found, wanted = _header(path, first), json.loads(header)
            _require_same(path, found, dict.fromkeys(wanted | found) | wanted)
        self.entries = [entry for _, entry in read]
        write_files({path: header + b"".join(line + b"\n" for line, _ in read)})
        self._size = path.stat().st_size
        self._header = header

    def add(self, entry: E) -> None:
        with _guarded(self._path), self._path.open("r+b") as file:
            if file.readline() != self._header or file.seek(0, 2) != self._size:
                raise OSError("another run is writing to it")
            self._size += file.write(_line(entry.as_json()))


def check_journal(path: Path, identity: Mapping[str, Any]) -> None:
    """Refuse a journal with work that differs in any of these details, and write nothing."""
    if found := unfinished_run(path):
        _require_same(path, found, {METHOD: None, **identity})


def unfinished_run(path: Path) -> dict[str, Any]:
    """The details of the run whose work a journal holds. They are empty if it holds none."""
    first, *lines = _read_lines(path)
    found = _header(path, first) if first or lines else {}
    return found if lines[:-1] else {}


def differences(found: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """The names of the wanted details that an earlier run had otherwise."""
    return [key.replace("_", " ") for key in wanted if found.get(key) != wanted[key]]


def _read_lines(path: Path) -> list[bytes]:
    with _guarded(path):
        return path.read_bytes().split(b"\n") if path.exists() else [b""]


def _header(path: Path, line: bytes) -> dict[str, Any]:
    try:
        found = json.loads(line)
    except ValueError:
        found = None
    if not isinstance(found, dict) or _MARK not in found:
        raise GlueDiagError(
            f"{path} is in the way, and is not the record of an unfinished run.",
            "Move or delete it, or choose another name with -o.",
        )
    return found


def _require_same(path: Path, found: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    if changed := differences(found, wanted):
        raise GlueDiagError(
            f"{path} holds an unfinished run that differs from this one in its {listing(changed)}.",
            "Repeat the earlier command to finish it, delete the file to start again, or "
            "choose another name with -o.",
        )


@contextmanager
def _guarded(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GlueDiagError(
            f"Cannot keep this run's progress in {path}: {error.strerror or error}.",
            "Give each run its own -o, in a folder with free space that you can write to.",
        ) from error


def _line(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"
