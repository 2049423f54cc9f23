"""Replacing an output folder's files without touching anyone else's."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError, listing

LEDGER = ".glue-diag-files"
"""Lists what was written last time, as `sha256sum` would."""
_SIGNED = "| correction: holm"


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files` under `folder`, and remove what the last run wrote and this one does not.

    A figure left from an earlier run would pass for a current one. One that the user has edited
    since is theirs, and stays.
    """
    earlier = _read_ledger(folder)
    foreign = [
        name
        for name, content in files.items()
        if name not in earlier and not _replaceable(folder / name, content)
    ]
    if foreign:
        raise GlueDiagError(
            f"{folder} already has {listing(foreign, 3)}, which glue-diag did not write.",
            "Choose another folder with -o, or move the files away.",
        )
    ledger = "".join(f"{_digest(content)}  {name}\n" for name, content in sorted(files.items()))
    write_files(
        {folder / name: content for name, content in {**files, LEDGER: ledger.encode()}.items()}
    )
    for name in earlier.keys() - files.keys():
        path = folder / name
        with suppress(OSError):
            if (
                path.resolve().is_relative_to(folder.resolve())
                and _digest(path.read_bytes()) == earlier[name]
            ):
                path.unlink()
                path.parent.rmdir()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_ledger(folder: Path) -> dict[str, str]:
    try:
        lines = (folder / LEDGER).read_text(encoding="utf-8").splitlines()
    except (OSError, UnicodeError):
        return {}
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _replaceable(path: Path, content: bytes) -> bool:
    """A folder copied without its hidden ledger is still ours: the files carry a signature."""
    try:
        existing = path.read_bytes()
    except OSError:
        return True  # Absent, or a fault that writing will report.
    # A PDF keeps text that is not ASCII as UTF-16.
    signed = (_SIGNED.encode(encoding) in existing for encoding in ("ascii", "utf-16-be"))
    return existing == content or any(signed)
