"""Bytes to text, in whatever encoding they were saved."""

import codecs
import re

from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding, notice

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")


def to_utf8(source: str, data: bytes) -> tuple[bytes, tuple[Finding, ...]]:
    """The same text as UTF-8 with no byte-order mark, and a notice if the encoding is a guess."""
    findings: tuple[Finding, ...] = ()
    if encoding := _wide_encoding(data):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError:
            raise _not_text(source) from None
    # DOS programs end a file with Ctrl-Z.
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\0" in data:
        raise _not_text(source)
    if not _is_utf8(data):
        encoding = _legacy_encoding(source, data)
        data = data.decode(encoding, errors="replace").encode()
        findings = (notice("encoding", f"{source} is not UTF-8, and was read as {encoding}."),)
    return data, findings


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:64]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) == 0:
        return "utf-16-le" if odd else "utf-16-be"
    return None


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    step = 1 << 22
    try:
        for start in range(0, len(data), step):
            decoder.decode(data[start : start + step], final=start + step >= len(data))
    except UnicodeDecodeError:
        return False
    return True


def _legacy_encoding(source: str, data: bytes) -> str:
    # Western text has single accented letters among plain ones, too few for a detector to tell
    # Windows-1252 from its neighbours. Other scripts have long runs of high bytes.
    runs = _NOT_ASCII.findall(data[: 1 << 20])
    if sum(map(len, runs)) <= 2 * len(runs):
        return "windows-1252"
    from charset_normalizer import from_bytes

    match = from_bytes(data[: 1 << 20].rpartition(b"\n")[0] or data[: 1 << 20]).best()
    if match is None:
        raise _not_text(source)
    return match.encoding


def _not_text(source: str) -> GlueDiagError:
    return GlueDiagError(
        f"{source} is damaged, or is not in a format that glue-diag reads.",
        "Save it as UTF-8 TSV, CSV or JSON Lines, or as Parquet, .xlsx or .npy.",
    )
