"""Opening a file and telling its format by its content."""

import gzip
import io
import os
import re
import sys
import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from glue_diag.errors import GlueDiagError, listing, suggestion
from glue_diag.readers import binary, limits
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.delimited import read_delimited
from glue_diag.readers.json_text import looks_like_json, read_json, without_wrapping
from glue_diag.readers.table import Table, name_key

STDIN = "-"

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_WORKBOOK = "xl/workbook.xml"
_PICKLE = ("a pickle, which can run code and is never loaded", "Save it as TSV or .npy.")
_NOT_DATA = {
    rb"\s*(<\?xml[^>]*>\s*)?<(?i:!doctype|html|head|body)\b": (
        "a web page, not data",
        "A download probably failed or needed a login. Fetch the raw file again.",
    ),
    rb"version https://git-lfs": ("a Git LFS pointer, not the data", "Run `git lfs pull`."),
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"\xd0\xcf\x11\xe0": ("an old or password-protected workbook", "Save it as plain .xlsx."),
    rb"ARROW1|\xff\xff\xff\xff": ("an Arrow or Feather file", "Save it with to_parquet."),
    rb"RD[XA][23]\n|X\n\0\0\0": ("one of R's own data files", "Save it with write.csv."),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|(?s:.{257})ustar": (
        "an archive of a kind that glue-diag does not open",
        "Unpack it first. gzip and zip are read as they are.",
    ),
}


def expand_home(path: str | os.PathLike[str]) -> Path:
    """A path with `~` resolved. `Path.expanduser` would raise for `~nobody/x`, which is left be."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: str | Path) -> bytes:
    """The content of a file, or of standard input for `-`."""
    if path == STDIN:
        return _read_at_most(sys.stdin.buffer, source_name(path), "bytes", limits.FILE_BYTES)
    file = expand_home(path)
    try:
        if file.is_dir():
            raise GlueDiagError(f"{path} is a folder.", "Name a file inside it.")
        limits.enforce(str(path), "bytes", file.stat().st_size, limits.FILE_BYTES)
        if file.is_file():
            return file.read_bytes()
        with file.open("rb") as stream:  # A pipe, whose size is not known.
            return _read_at_most(stream, str(path), "bytes", limits.FILE_BYTES)
    except FileNotFoundError:
        nearby = suggestion(file.name, (other.name for other in file.parent.glob("*")))
        raise GlueDiagError(f"{path}: no such file.", f"{nearby}Check the path.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise GlueDiagError(
            f"{path} cannot be read: {reason}.", "Check the path and its permissions."
        ) from None


def source_name(path: str | Path) -> str:
    """How messages and results refer to a path."""
    return "standard input" if path == STDIN else str(path).encode(errors="replace").decode()


def unpack(source: str, data: bytes, members: Collection[str] = ()) -> tuple[str, bytes]:
    """Open gzip and zip in memory. From a zip, take its only file or one named in `members`."""
    for _ in range(limits.ARCHIVE_LAYERS + 1):
        if data.startswith(b"\x1f\x8b"):
            with binary.unreadable_as(source, "gzip"), gzip.open(io.BytesIO(data)) as stream:
                data = _read_at_most(stream, source, "unpacked bytes", limits.UNPACKED_BYTES)
        elif data.startswith(_ZIP):
            with binary.unreadable_as(source, "a zip"), zipfile.ZipFile(io.BytesIO(data)) as zipped:
                size = sum(info.file_size for info in zipped.infolist())
                limits.enforce(source, "unpacked bytes", size, limits.UNPACKED_BYTES)
                names = zipped.namelist()
                is_npz = names and all(name.endswith(".npy") for name in names)
                if _WORKBOOK in names or is_npz:
                    return source, data
                member = _choose_member(source, names, members)
                with zipped.open(member) as stream:
                    data = _read_at_most(stream, source, "unpacked bytes", limits.UNPACKED_BYTES)
                source = f"{source} ({member})"
        else:
            return source, data
    raise limits.exceeded(source, "archives inside one another", limits.ARCHIVE_LAYERS)


def parse_table(
    source: str, data: bytes, names: Collection[str], members: Collection[str] = ()
) -> Table:
    """Read any supported format. `names` are column names that would mark a row as the header."""
    known = {name_key(name) for name in names}
    source, data = unpack(source, data, members)
    # `unpack` has opened every zip but a workbook and an .npz.
    if data.startswith(_ZIP) and _WORKBOOK in zipfile.ZipFile(io.BytesIO(data)).namelist():
        return binary.read_workbook(source, data, known)
    if data.startswith(b"PAR1"):
        return binary.read_parquet(source, data)
    if data.startswith((*_ZIP, b"\x93NUMPY")):
        return binary.read_numpy(source, data)
    _refuse_other_formats(source, data)
    data, findings = to_utf8(source, data)
    _refuse_other_formats(source, data)
    data = without_wrapping(data)
    if looks_like_json(data):
        table = read_json(source, data)
    else:
        table = read_delimited(source, data, known)
    return replace(table, findings=findings + table.findings)


def read_table(path: str | Path, names: Collection[str], members: Collection[str] = ()) -> Table:
    return parse_table(source_name(path), read_bytes(path), names, members)


def _read_at_most(stream: IO[bytes] | gzip.GzipFile, source: str, what: str, limit: int) -> bytes:
    content = io.BytesIO()
    while block := stream.read(1 << 22):
        content.write(block)
        limits.enforce(source, what, content.tell(), limit)
    return content.getvalue()


def _refuse_other_formats(source: str, data: bytes) -> None:
    for pattern, (what, remedy) in _NOT_DATA.items():
        if re.match(pattern, data[:1024]):
            raise GlueDiagError(f"{source}: this is {what}.", remedy)


def _choose_member(source: str, names: list[str], wanted: Collection[str]) -> str:
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    if any(path.name == "data.pkl" for path in paths.values()):  # torch.save
        raise GlueDiagError(f"{source}: this is {_PICKLE[0]}.", _PICKLE[1])
    if "content.xml" in names:
        raise GlueDiagError(f"{source}: this is an OpenDocument file.", "Save it as .xlsx or CSV.")
    files = [
        name
        for name, path in paths.items()
        if not (name.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts)
    ]
    folded = {name.casefold() for name in wanted}
    chosen = [name for name in files if paths[name].name.casefold() in folded] or files
    if len(chosen) != 1:
        expected = f"one file named {listing(wanted, joint='or')}" if wanted else "one file"
        raise GlueDiagError(
            f"{source} should hold {expected}, and holds {listing(chosen) or 'nothing'}.",
            "Unpack it and name the file that you mean.",
        )
    return chosen[0]
