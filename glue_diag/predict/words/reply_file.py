"""The file of a run in words: each row's label beside its whole reply."""

import csv
import io
from collections.abc import Sequence

from glue_diag.predict.classes import ModelClasses
from glue_diag.predict.files import to_tsv
from glue_diag.predict.words.replier import Reply
from glue_diag.readers.column_names import REPLY_COLUMNS
from glue_diag.readers.delimited import cell_limit
from glue_diag.readers.endings import find_endings
from glue_diag.readers.labels import NOT_ENTAILMENT, UNPARSED, Vocabulary, answer_key
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.table import Table
from glue_diag.runs.unfinished import ended_in_thought
from glue_diag.suites.suite import Suite


def labels_of(replies: Sequence[Reply], classes: ModelClasses) -> list[str]:
    """The label that each reply gives. One that is unclear, refused or cut off is UNPARSED."""
    meanings = dict(zip(map(answer_key, classes.names), classes.meanings, strict=True))
    reader = ReplyReader(Vocabulary(classes.labels), meanings)
    texts = [reply.reply for reply in replies]
    columns = {"reply": texts, "finish_reason": [reply.finish_reason for reply in replies]}
    table = Table("the replies", columns, range(len(replies)))
    unfinished = find_endings(table, "reply") | ended_in_thought(texts, reader)
    labels = []
    for place, text in enumerate(texts):
        label = None if place in unfinished else reader.read(text)
        if label and label not in classes.labels:
            label = NOT_ENTAILMENT  # The suite has merged neutral and contradiction.
        labels.append(label or UNPARSED)
    return labels


def replies_tsv(replies: Sequence[Reply], labels: Sequence[str], suite: Suite) -> bytes:
    columns = {"index": [suite.ids[reply.row] for reply in replies], "prediction": list(labels)}
    for name in REPLY_COLUMNS:
        values = (getattr(reply, name) for reply in replies)
        columns[name] = ["" if value is None else str(value) for value in values]
    return to_tsv(columns)


def replies_in(content: bytes, suite: Suite) -> list[Reply]:
    """The replies in a file that is exactly as `replies_tsv` wrote it."""
    row_of = {name: row for row, name in enumerate(suite.ids)}
    with cell_limit(len(content)):
        records = list(csv.DictReader(io.StringIO(content.decode(), newline=""), delimiter="\t"))
    return [
        Reply(
            row_of[record["index"]],
            record["reply"],
            record["reasoning"],
            record["finish_reason"],
            _count(record["prompt_tokens"]),
            _count(record["completion_tokens"]),
        )
        for record in records
    ]


def _count(cell: str) -> int | None:
    return int(cell) if cell else None
