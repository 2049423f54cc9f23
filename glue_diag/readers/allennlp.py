"""What `allennlp predict` prints: a line `input 0: {…}`, then a line `prediction: {…}`."""

import re

_INPUT = re.compile(rb"^input(?: \d+)?: +(.*)", re.M)
_PREDICTION = re.compile(rb"^prediction: +(\{.*)", re.M)
_HEAD_BYTES = 1 << 20


def looks_like_allennlp(data: bytes) -> bool:
    """Whether an input and a prediction are near the start, after any lines of the log."""
    head = data[:_HEAD_BYTES]
    if b"\nprediction: " not in head:
        return False
    return bool(_INPUT.search(head) and _PREDICTION.search(head))


def as_json_lines(data: bytes) -> bytes:
    """A record for each prediction, with its input. Other lines are left blank, to keep count."""
    lines, example = [], b"{}"
    for line in data.splitlines():
        record = b""
        # With --use-dataset-reader, the input is a description that runs over several lines.
        if given := _INPUT.match(line):
            example = given[1] if given[1].startswith(b'{"') else b"{}"
        elif predicted := _PREDICTION.match(line):
            record = b'{"input": %b, "prediction": %b}' % (example, predicted[1])
            example = b"{}"
        lines.append(record)
    return b"\n".join(lines)
