"""Taking an answer out of the lists and objects that pipelines and chat APIs wrap it in."""

from typing import Any

from glue_diag.readers.table import Table, cell_text, from_repr

_KEYS = (
    "generated_text", "choices", "candidates", "message", "content", "parts", "label", "text",
)  # fmt: skip
_REASONING = ("thinking", "redacted_thinking", "reasoning")
_MODEL_ROLES = ("assistant", "model")


def answer_texts(table: Table, column: str, most: int | None = None) -> list[str]:
    """The answers in a column, or in its first `most` cells."""
    cells = table.columns[column][:most]
    if isinstance(cells[0], str) and cells[0].startswith(("{'", "[{'", "['")):
        cells = [(isinstance(cell, str) and from_repr(cell)) or cell for cell in cells]
    if {list, dict}.isdisjoint(map(type, cells)):
        return table.text(column, most)
    return [cell_text(_innermost(cell)) for cell in cells]


def _innermost(cell: Any) -> Any:
    if isinstance(cell, dict):
        if cell.get("role") not in (None, *_MODEL_ROLES):
            return None  # A prompt that got no reply.
        # Parquet gives every object all the keys that any has, as nulls.
        inner = [cell[key] for key in _KEYS if key in cell]
        return _innermost(next((v for v in inner if v is not None), None)) if inner else cell
    if not isinstance(cell, list):
        return cell
    items = [item for item in cell if not _is_reasoning(item)]
    if not items:
        return None
    if len(items) == 1 or (isinstance(items[-1], dict) and items[-1].get("role")):
        return _innermost(items[-1])
    if all(isinstance(item, dict) and item.get("type") == "text" for item in items):
        return "\n".join(cell_text(item.get("text")) for item in items)
    return items


def _is_reasoning(block: Any) -> bool:
    return isinstance(block, dict) and (
        block.get("type") in _REASONING or block.get("thought") is True
    )
