"""What a chat API's own fields say about the replies that did not end by themselves."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from glue_diag.errors import quoted
from glue_diag.readers.column_names import OUTPUT_NAMES, REPLY_NAMES
from glue_diag.readers.table import Table, cell_text, name_key, name_words
from glue_diag.readers.wrappers import REPLY_KEYS, answer_texts, restored


class Cause(IntEnum):
    """Why a reply is unfinished. Where fields give several causes, the highest holds."""

    LIMIT = 1
    """It reached the limit on tokens."""
    STOPPED = 2
    """A filter, the server or the user stopped it."""
    FAILED = 3
    """The request failed."""


class Ending(NamedTuple):
    """How one reply was left unfinished, the field that says so, and what there is of the reply."""

    cause: Cause
    evidence: str
    reply: str


class _Sign(NamedTuple):
    """A field and its values that show a cause, as patterns for their `name_key`s."""

    field: str
    value: str
    cause: Cause
    if_empty: bool = False
    """A user's own `status` or `error` may grade an answer, so these count only with no reply."""


_REASON = r"(?:finish|stop|done|completion|incomplete(?:details\.?)?)reason(?:\.type)?|stoptype"
_ENUM = r"(?:<?\w+\.)?"  # As in FinishReason.MAX_TOKENS.
_SIGNS = (
    # vLLM's `stop_reason` is the user's own stop string, so only known values count.
    _Sign(
        _REASON,
        _ENUM + r"(?:\w*length|max\w*tokens?|\w*limit|\w*contextwindow\w*|truncated)\b.*",
        Cause.LIMIT,
    ),
    _Sign(
        _REASON,
        _ENUM + r"(?:(?:content|guardrail|error|malformed|abort|schemaenforcement)\w*|\w*safety"
        r"|\w*recitation|\w*prohibitedcontent|\w*cancel\w*|refusal|pauseturn|language|other|spii"
        r"|blocklist|modelarmor|toomanytoolcalls|timeout|repetition|incomplete"
        r"|insufficientsystemresource|networkerror)\b.*",
        Cause.STOPPED,
    ),
    # Gemini's older client writes its reasons as numbers, of which 1 is a normal stop.
    _Sign("finishreason", "2", Cause.LIMIT),
    _Sign("finishreason", "[3-9]", Cause.STOPPED),
    _Sign("blockreason", r"(?!.*unspecified)[a-z1-9].*", Cause.STOPPED, if_empty=True),
    _Sign("stoppedlimit", "true|1", Cause.LIMIT),
    _Sign("finish", "length|maxtokens", Cause.LIMIT),
    _Sign(r"(?<![a-z])done", "false", Cause.STOPPED),
    _Sign("status", "incomplete", Cause.LIMIT),
    _Sign("status", "inprogress|cancell?ed", Cause.STOPPED),
    _Sign(r"error\.message", ".+", Cause.FAILED),
    _Sign(r"error(?:\.?(?:code|message))?", "(?!false$|0$).+", Cause.FAILED, if_empty=True),
    _Sign("statuscode", r"[45]\d\d", Cause.FAILED, if_empty=True),
    _Sign(r"status|result\.type", "failed|errored|expired|canceled", Cause.FAILED, if_empty=True),
)
_PRINTED_REASON = re.compile(r"""\b((?:finish|stop|done)_reason)['"]?[:=] ?['"<]([\w.]+)""")
"""A reason inside an SDK's object that was saved with `str`."""
_FIRST_ITEM = re.compile(r"(?:(?<=s)|(?<=output)|(?<=content))[._/\[]0[._/\]]")
"""The index in a flattened name, as in `choices.0.finish_reason`."""

_WRAPPING = {
    *(word for key in REPLY_KEYS for word in name_words(key)),
    "responses", "reply", "raw", "result", "messages", "meta", "metadata", "info", "details",
    "incomplete", "error", "feedback", "finish", "reason",
}  # fmt: skip
"""Last words in the names of the fields that may have a sign inside them."""
_COMMON = _WRAPPING | {
    "stop", "stopped", "limit", "done", "type", "block", "status", "code", "pred", "prediction",
    "predicted", "parsed", "extracted", "final", "llm", "api", "http", "full",
}  # fmt: skip
"""Words of a column's name that do not say which model the column is about."""


def find_endings(table: Table, column: str) -> dict[int, Ending]:
    """The rows whose reply was cut off or never came, for the answers in `column`."""
    beside = _columns_about(table, column)
    signs: dict[int, list[tuple[_Sign, str]]] = {}
    for name in beside:
        for row, cell in _telling_cells(table, name, is_answer=name == column):
            if found := list(_signs_in(name, cell)):
                signs.setdefault(row, []).extend(found)
    if not signs:
        return {}
    answers = answer_texts(table, column)
    # Where the answers were parsed from replies beside them, it is those that were cut off.
    replies = answer_texts(table, reply_column(table, column) or column)
    endings = {}
    for row in sorted(signs):
        holding = [pair for pair in signs[row] if not (pair[0].if_empty and answers[row])]
        if holding:
            sign, evidence = max(holding, key=lambda pair: (pair[0].cause, not pair[0].if_empty))
            endings[row] = Ending(sign.cause, evidence, replies[row])
    return endings


def reply_column(table: Table, column: str) -> str | None:
    """The column of the replies that the answers in `column` were taken from, or that they are."""
    if not (named := table.find(REPLY_NAMES)):
        return None
    beside = _columns_about(table, column)
    sources = [name for name in named if name in beside]
    return column if column in sources else next(iter(sources), None)


def _columns_about(table: Table, column: str) -> list[str]:
    """The columns that are not another model's, as `b_finish_reason` is beside `a` and `b`."""
    owners = {name: _owner(name) for name in table.columns}
    models = {owner for name, owner in owners.items() if not _signs_for(name)}
    ours = {owners[column]}
    # A plain `finish_reason` is about a plain `response` if there is one, and else about any reply.
    if all(owners[name] for name in table.find(REPLY_NAMES)):
        ours.add(frozenset())
    # `openai_finish_reason` may stand beside a plain `response`.
    ours |= {owners[name] for name in table.columns if re.search(_REASON, name_key(name))} - models
    return [name for name, owner in owners.items() if owner in ours]


def _owner(name: str) -> frozenset[str]:
    """The words of a column's name that say which model the column is about."""
    if name_key(name) in map(name_key, OUTPUT_NAMES):
        return frozenset()
    return frozenset(name_words(_FIRST_ITEM.sub(".", name))) - _COMMON


def _telling_cells(table: Table, name: str, *, is_answer: bool) -> Iterator[tuple[int, Any]]:
    """A column's cells that may hold a sign, so that a column of plain labels costs little."""
    cells: Sequence[Any] = table.columns[name]
    if _signs_for(name):
        yield from enumerate(restored(cells))
    elif (is_answer or _is_wrapping(name)) and not _is_plain(cells):
        for row, cell in enumerate(restored(cells)):
            if ("_reason" in cell) if type(cell) is str else isinstance(cell, list | dict):
                yield row, cell


def _is_plain(cells: Sequence[Any]) -> bool:
    """Whether no cell is an object, or the text of one."""
    try:
        texts = set(map(str, set(cells)))
    except TypeError:
        return False
    return not any(text.startswith(("{", "[")) or "_reason" in text for text in texts)


def _signs_in(path: str, value: Any) -> Iterator[tuple[_Sign, str]]:
    """The signs in a field or anywhere inside it, each with the words that show it to a user."""
    if isinstance(value, list):
        for item in value:
            yield from _signs_in(path, item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if _is_wrapping(key) or _signs_for(f"{path}.{key}"):
                yield from _signs_in(f"{path}.{key}", inner)
    elif signs := _signs_for(path):
        text = cell_text(value)
        for sign in signs:
            if re.fullmatch(sign.value, name_key(text)):
                yield sign, f"{'.'.join(path.split('.')[-2:])} is {quoted(text)}"
    elif isinstance(value, str):
        for field, reason in _PRINTED_REASON.findall(value):
            yield from _signs_in(field, reason)


@lru_cache(maxsize=1000)
def _signs_for(path: str) -> tuple[_Sign, ...]:
    """The signs that a field of this name can show. A model's name may follow a reason's."""
    key = name_key(path)
    return tuple(
        sign
        for sign in _SIGNS
        if re.search(f"(?:{sign.field})$", key)
        or (sign.field == _REASON and re.match(_REASON, key))
    )


@lru_cache(maxsize=1000)
def _is_wrapping(name: str) -> bool:
    return not _WRAPPING.isdisjoint(name_words(name)[-1:])
