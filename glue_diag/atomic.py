"""Writing files so that a reader sees the old content or the new, never a part."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from glue_diag.errors import GlueDiagError


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its final name, and rename them only when all are written."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if path.exists() and not path.is_file():
                raise OSError("it is not a regular file")
            path.parent.mkdir(parents=True, exist_ok=True)
            # Not `tempfile`, whose files only their owner may read.
            staged[path] = path.with_name(f".{secrets.token_hex(8)}.tmp")
            staged[path].write_bytes(content)
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise GlueDiagError(
            f"Cannot write {path}: {error.strerror or error}.",
            "Choose a place that you can write to, and close any program that has the file open.",
        ) from error
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
