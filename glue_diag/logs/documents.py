"""Parsing a log's JSON, and failing clearly where it is not what its harness writes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.readers import limits
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import read_bytes, source_name, unpack


def _read_text(path: Path) -> bytes:
    return _text(source_name(path), read_bytes(path))


def _text(source: str, data: bytes) -> bytes:
    return to_utf8(source, unpack(source, data)[1])[0]


def parse(place: str, data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass  # Harnesses write NaN and halves of surrogate pairs, which only `json` takes.
    try:
        text = json.dumps(json.loads(data.decode(errors="replace")), ensure_ascii=False)
        return json.loads(text.encode(errors="replace"))
    except RecursionError:
        raise limits.exceeded(place, "levels of nesting", limits.NESTING) from None
    except ValueError as error:
        raise GlueDiagError(
            f"{place} is not valid JSON: {error}.",
            "If the file was cut off, copy it again, or let the harness finish.",
        ) from None


def parse_document(source: str, data: bytes) -> Any:
    return parse(source, _text(source, data))


def read_document(path: Path) -> Any:
    return parse_document(source_name(path), read_bytes(path))


def read_records(path: Path) -> Iterator[Any]:
    """The lines of JSON Lines, one at a time since prompts make them long, or an array's items."""
    source = source_name(path)
    with path.open("rb", buffering=1 << 16) as file:
        as_written = file.read(2) == b'{"'
        file.seek(0)
        if not as_written and (data := _read_text(path)).lstrip().startswith(b"["):
            yield from parse(source, data)
            return
        for number, line in enumerate(file if as_written else data.splitlines(), 1):
            try:
                yield orjson.loads(line)
            except orjson.JSONDecodeError:
                if line.strip():
                    yield parse(f"{source}, line {number}", line)


def content_key(value: Any) -> bytes:
    """Equal for equal JSON values."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:
        return json.dumps(value, sort_keys=True).encode()


@contextmanager
def written_by(harness: str, path: Path) -> Iterator[None]:
    """A field that is missing or of another type may raise any of these, at any depth."""
    try:
        yield
    except OSError as error:
        raise GlueDiagError(
            f"{source_name(path)} cannot be read: {error.strerror}.", "Check its permissions."
        ) from error
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else quoted(error, 200)
        raise GlueDiagError(
            f"{source_name(path)} is not a log as {harness} writes them: {fault}.",
            "Give the harness's output unedited.",
        ) from error
