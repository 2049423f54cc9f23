"""JSON and JSON Lines, also among the other lines that a chat or a program printed."""

import json
import re
from typing import Any

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.readers import limits, records
from glue_diag.readers.table import Table, from_repr

_START = re.compile(rb"""\s*(\{\s*["'}]|\[\s*([\[\]{"'\d-]|true|false|null|NaN))""")
_PRINTED = re.compile(r"[\[{]'.*")
"""A line that Python's `print` wrote."""
_SPACE = re.compile(r"[\s\ufeff]*")
_ALLENNLP_INPUT = re.compile(rb"^input(?: \d+)?: +(.*)", re.M)
_ALLENNLP_PREDICTION = re.compile(rb"^prediction: +(\{.*)", re.M)


def looks_like_json(data: bytes) -> bool:
    return _START.match(data) is not None


def without_wrapping(data: bytes) -> bytes:
    """Blank out a chat's code fence, comments above JSON and AllenNLP's log, keeping the lines."""
    if fence := re.match(rb"\s{0,20}```\w*", data):
        data = fence[0].partition(b"`")[0] + data[fence.end() :].rstrip().removesuffix(b"```")
    comments = re.match(rb"(?:(?://|#)[^\n]*\n){1,20}", data)
    if comments and looks_like_json(data[comments.end() : comments.end() + 1024]):
        data = b"\n" * comments[0].count(b"\n") + data[comments.end() :]
    return _from_allennlp(data) if _is_allennlp(data[: 1 << 20]) else data


def _is_allennlp(head: bytes) -> bool:
    """Whether the start of a file has an input and a prediction, after any lines of the log."""
    if b"\nprediction: " not in head:
        return False
    return bool(_ALLENNLP_INPUT.search(head) and _ALLENNLP_PREDICTION.search(head))


def _from_allennlp(data: bytes) -> bytes:
    """JSON Lines from what `allennlp predict` prints: `input 0: {…}`, then `prediction: {…}`."""
    lines, example = [], b"{}"
    for line in data.splitlines():
        record = b""
        # With --use-dataset-reader, the input is a description that runs over several lines.
        if given := _ALLENNLP_INPUT.match(line):
            example = given[1] if given[1].startswith(b'{"') else b"{}"
        elif predicted := _ALLENNLP_PREDICTION.match(line):
            record = b'{"input": %b, "prediction": %b}' % (example, predicted[1])
            example = b"{}"
        lines.append(record)
    return b"\n".join(lines)


def read_json(source: str, data: bytes) -> Table:
    """Read one JSON document, or any number of values one after another."""
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    values: list[Any] = []
    lines: list[int] = []
    line, end, previous = 1, 0, 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", previous, start)
        previous = start
        try:
            value, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise limits.exceeded(source, "levels of nesting", limits.NESTING) from None
        except ValueError as error:
            printed = _PRINTED.match(text, start)
            if printed and (value := from_repr(printed[0])) is not None:
                end = printed.end()
            else:
                raise _invalid(source, error, line, bool(values)) from None
        values.append(value)
        lines.append(line)
        limits.enforce(source, "rows", len(values), limits.ROWS)
    if len(values) == 1 and not _is_one_record(values[0]):
        return records.from_document(source, values[0])
    return records.from_records(source, values, lines)


def _invalid(source: str, error: ValueError, line: int, later: bool) -> GlueDiagError:
    # Among JSON Lines a cut-off line fails on the next one, which is not at fault.
    where = line if later else getattr(error, "lineno", line)
    return GlueDiagError(
        f"{source}, line {where} is not valid JSON: {getattr(error, 'msg', error)}.",
        "If the file was cut off, write it again. From Python, write it with json.dumps.",
    )


def _is_one_record(value: Any) -> bool:
    """Whether a document is one example, with lists of tags or questions that are no columns."""
    return isinstance(value, dict) and (
        type(value.get("idx")) is int
        or any(isinstance(value.get(name), str) for name in ("premise", "sentence1", "text"))
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, of which `json` would silently keep the last."""
    result = dict(pairs)
    if len(result) < len(pairs):
        for key, value in pairs:
            if result[key] != value:
                raise ValueError(f"the key {quoted(key)} has two different values")
    return result
