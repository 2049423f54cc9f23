"""Taking an answer out of the lists and objects that pipelines and chat APIs wrap it in."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from glue_diag.readers.table import Table, cell_text, from_repr, name_words

REPLY_KEYS = (
    "generated_text", "choices", "candidates", "message", "content", "parts", "label", "output",
    "text", "answer", "body", "outputs", "generations", "results", "outputText", "response",
    "generation", "completion",
)  # fmt: skip
"""The keys that lead to the reply. Of those that an object has, the first is followed."""

_REASONING = {"thinking", "reasoning", "thought", "thoughts", "scratchpad"}
_PIECES = {"content", "text", "details", "summary", "trace"}
_MODEL_ROLES = ("assistant", "model")
_API_FIELD = re.compile(
    r'"(?:(?:finish|stop|done|completion)_?reason|stop_type|stopped_limit'
    r'|role|choices|candidates|error|output_text)"',
    re.I,
)
"""What tells an API's response, saved as JSON in a cell, from JSON that the model wrote."""


def answer_texts(table: Table, column: str, most: int | None = None) -> list[str]:
    """The answers in a column, or in its first `most` cells."""
    cells = restored(table.columns[column][:most])
    if {list, dict}.isdisjoint(map(type, cells)):
        return table.text(column, most)
    return [cell_text(_innermost(cell)) for cell in cells]


def restored(cells: Sequence[Any]) -> Sequence[Any]:
    """The cells, with the objects that were printed or dumped into them as objects again."""
    with suppress(TypeError, AttributeError):  # Not every cell may be text.
        if not any(cell.startswith(("{", "[")) for cell in set(cells)):
            return cells
    return [_as_object(cell) if isinstance(cell, str) else cell for cell in cells]


def names_reasoning(name: str) -> bool:
    """Whether a column, a field or a type of block is named for a model's reasoning.

    >>> [names_reasoning(name) for name in ("message.reasoning_content", "thinking_model")]
    [True, False]
    """
    words = [word for word in name_words(name) if word not in _PIECES]
    return bool(words) and words[-1] in _REASONING


def _as_object(text: str) -> Any:
    if text.startswith(("{'", "[{'", "['")):
        return from_repr(text) or text
    if text.startswith(("{", "[")) and _API_FIELD.search(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _innermost(cell: Any) -> Any:
    if isinstance(cell, dict):
        return _from_object(cell)
    if not isinstance(cell, list):
        return cell
    items = [item for item in cell if not _is_aside(item)]
    if not items:
        return None
    if len(items) == 1 or (isinstance(items[-1], dict) and items[-1].get("role")):
        return _innermost(items[-1])
    if all(map(_is_text_block, items)):
        return "\n".join(cell_text(item["text"]) for item in items)
    return items


def _from_object(cell: dict[str, Any]) -> Any:
    if cell.get("role") not in (None, *_MODEL_ROLES):
        return None  # A prompt that got no reply.
    # Parquet gives every object all the keys that any has, as nulls.
    if inner := [cell[key] for key in REPLY_KEYS if key in cell]:
        return _innermost(next((value for value in inner if value is not None), None))
    if cell.get("error"):
        return None
    return {key: value for key, value in cell.items() if not names_reasoning(key)}


def _is_aside(block: Any) -> bool:
    """Whether a block of content is reasoning or a refusal, and so no part of the answer."""
    if not isinstance(block, dict):
        return False
    kind = str(block.get("type"))
    marked = block.get("thought") is True or bool(block.get("reasoningContent"))
    return marked or kind == "refusal" or names_reasoning(kind)


def _is_text_block(block: Any) -> bool:
    """Whether a block is a piece of one reply, as against one of several numbered choices."""
    if not isinstance(block, dict) or "text" not in block:
        return False
    kind = block.get("type")
    return kind in ("text", "output_text") or (kind is None and "index" not in block)
