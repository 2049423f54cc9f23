"""The user's choices about how predictions are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from glue_diag.readers.labels import class_number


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


def is_class_map(value: Any) -> bool:
    """Whether a value has the form of a config's `id2label` or `label2id`."""
    return _numbered_labels(value) is not None


def as_order(value: Any) -> Any:
    """An `id2label` or `label2id` as `--labels` would give it; any other value as it is.

    >>> as_order({"1": "yes", "0": "no"}), as_order({"no": 1, "yes": 2})
    (['no', 'yes'], ['1:no', '2:yes'])
    """
    pairs = _numbered_labels(value)
    if pairs is None:
        return value
    numbers, labels = zip(*sorted(pairs), strict=True)
    if numbers == tuple(range(len(pairs))) and len(set(labels)) == len(labels):
        return list(labels)
    return [f"{number}:{label}" for number, label in sorted(pairs)]


def _numbered_labels(value: Any) -> list[tuple[int, str]] | None:
    if not isinstance(value, Mapping) or not value:
        return None
    numbers = {class_number(str(key)): label for key, label in value.items()}
    if None not in numbers and all(isinstance(label, str | Integral) for label in value.values()):
        return [(n, str(label)) for n, label in numbers.items() if n is not None]
    if all(isinstance(number, Integral) for number in value.values()):
        return [(int(number), str(label)) for label, number in value.items()]
    return None
