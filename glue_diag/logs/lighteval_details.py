"""The rows of a lighteval details file, alike in its three layouts.

Since 0.11 a row is a `doc`, a `model_response` and a `metric`. Before, it had a flat column for
each of their fields, and until 0.7 every cell was the text that Python prints for its value.
"""

import ast
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from glue_diag.errors import GlueDiagError, listing
from glue_diag.logs.items import Record
from glue_diag.logs.lighteval_files import opened
from glue_diag.readers import limits
from glue_diag.readers.binary import unreadable_as
from glue_diag.readers.files import source_name

# Prompts, tokens and logits are most of a file, and are left unread.
_NESTED = (
    "metric", "doc.id", "doc.task_name", "doc.query", "doc.instruction", "doc.choices",
    "doc.gold_index", "doc.specific", "model_response.logprobs", "model_response.text",
    "model_response.text_post_processed",
)  # fmt: skip
_FLAT_TEXT = ("example", "instruction")
_FLAT_VALUES = ("metrics", "predictions", "choices", "gold", "gold_index", "specifics")
_NOT_FINITE = {"nan": math.nan, "inf": math.inf}


class Detail(NamedTuple):
    """One item under one kind of request. A task that both ranks and generates has two for each."""

    id: str
    task: str
    query: str
    instruction: str
    choices: list[str]
    """A task with no wrong answers lists the right ones here."""
    right: list[int]
    specific: Record
    metrics: Record
    replies: list[str]
    log_likelihoods: list[float]
    """Those of the choices, and then any of the choices without the question."""
    token_counts: list[int]
    """Each choice's length in tokens, if a metric needs it."""


def read_details(path: Path) -> Iterator[Detail]:
    for row in _rows(path):
        if "doc" in row:
            yield _nested(row)
        elif isinstance(row["metrics"], str):
            yield _flat({k: v if k in _FLAT_TEXT else _printed(v) for k, v in row.items()})
        else:
            yield _flat(row)


def _rows(path: Path) -> Iterator[Record]:
    import pyarrow.parquet

    source = source_name(path)
    with opened(path) as stream, unreadable_as(source, "Parquet", "run lighteval again"):
        file = pyarrow.parquet.ParquetFile(stream)
        limits.enforce(source, "rows", file.metadata.num_rows, limits.ROWS)
        for batch in file.iter_batches(batch_size=512, columns=_columns(source, file.schema_arrow)):
            yield from batch.to_pylist()


def _columns(source: str, schema: Any) -> list[str]:
    names = set(schema.names)
    if names >= {"doc", "metric", "model_response"}:
        columns, metrics, tokens = [*_NESTED], "metric", "model_response.output_tokens"
    elif names >= {"example", "metrics", "predictions"}:
        columns, metrics, tokens = [*_FLAT_TEXT, *_FLAT_VALUES], "metrics", "cont_tokens"
    else:
        raise GlueDiagError(
            f"{source} is not laid out as the details of lighteval 0.6 to 0.13: its columns are "
            f"{listing(schema.names, 20)}.",
            "Give lighteval's output unedited, from one of those versions.",
        )
    # Where the metrics are text, the schema does not name them.
    kind = str(schema.field(metrics).type).lower()
    if "token" in kind or not kind.startswith("struct"):
        columns.append(tokens)
    return columns


def _nested(row: Record) -> Detail:
    doc, response = row["doc"], row["model_response"]
    choices, right = _choices(doc["choices"], doc["gold_index"])
    # The metrics read a reply without its reasoning, where lighteval was told to remove that.
    replies = response.get("text_post_processed") or response.get("text")
    return Detail(
        "" if doc.get("id") is None else str(doc["id"]),
        doc.get("task_name") or "",
        doc["query"],
        doc.get("instruction") or "",
        choices,
        right,
        doc.get("specific") or {},
        row["metric"] or {},
        [str(reply) for reply in _leaves(replies)],
        [] if replies else [float(score) for score in _leaves(response.get("logprobs"))],
        [len(_leaves(tokens)) for tokens in response.get("output_tokens") or ()],
    )


def _flat(row: Record) -> Detail:
    choices, right = _choices(row.get("choices"), row.get("gold_index"))
    if not choices:
        choices = [str(gold) for gold in _leaves(row.get("gold"))]
        right = list(range(len(choices)))
    predictions = row["predictions"]
    replies = [each for each in _leaves(predictions) if isinstance(each, str)]
    # A choice's log-likelihood comes with a flag, unless every choice is one token.
    scores = [] if replies else [float(_leaves(each)[0]) for each in predictions if _leaves(each)]
    return Detail(
        "",
        "",
        row["example"],
        row.get("instruction") or "",
        choices,
        right,
        row.get("specifics") or {},
        row["metrics"] or {},
        replies,
        scores,
        [len(_leaves(tokens)) for tokens in row.get("cont_tokens") or ()],
    )


def _choices(listed: Sequence[Any] | None, gold_index: Any) -> tuple[list[str], list[int]]:
    """The choices and the right ones' positions. A choice may be a list of an answer's wordings."""
    golds = _leaves(gold_index)
    choices: list[str] = []
    right = []
    for position, wordings in enumerate(listed or ()):
        for wording in _leaves(wordings):
            if position in golds:
                right.append(len(choices))
            choices.append(str(wording))
    return choices, right


def _leaves(value: Any) -> list[Any]:
    """The values in lists of any depth. A single value stands for a list of one."""
    if isinstance(value, list):
        return [leaf for each in value for leaf in _leaves(each)]
    return [] if value is None else [value]


def _printed(text: str) -> Any:
    """The value that Python printed, or None if it is not plain data. Nothing is run."""
    with suppress(SyntaxError, RecursionError, MemoryError):
        return _value(ast.parse(text, mode="eval").body)
    return None


def _value(node: ast.expr | None) -> Any:
    """What `ast.literal_eval` gives, and also `nan`, `inf` and NumPy's `np.float64(0.5)`."""
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return {_value(key): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.Call(args=[only]):
            return _value(only)
        case ast.Name(name):
            return _NOT_FINITE.get(name)
    return None
