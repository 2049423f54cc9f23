"""The user's choices about how predictions are read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """The options that apply to one file; each is the command-line flag of the same name."""

    labels: str | Sequence[str] | None = None
    column: str | None = None
    id_column: str | None = None
    by_order: bool = False
    partial: bool = False
    extract: bool = False
    model_columns: Sequence[str] = ()
    """Every `--column` of the command, so that one model is not taken for another's gold."""
