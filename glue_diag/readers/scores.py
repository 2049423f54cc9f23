"""Probabilities or logits, in a column for each label or as a list in one column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.findings import Finding, notice
from glue_diag.readers.labels import Vocabulary, class_number, is_nli
from glue_diag.readers.table import Table, cell_text, is_number, name_key

_PROBABILITY = {"p", "prob", "probs", "proba", "probability", "probabilities", "softmax"}
_LOGIT = {"log", "logit", "logits", "logprob", "logprobs", "loglikelihood", "likelihood"}
_AFFIXES = _PROBABILITY | _LOGIT | {"score", "scores", "confidence", "pred", "class", "label"}
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_BETWEEN_NUMBERS = re.compile(r"[\s,;]+")


@dataclass(frozen=True, eq=False)
class Scores:
    """A number for each row and class. A class is a label, or its position as text."""

    columns: tuple[str, ...]
    classes: tuple[str, ...]
    values: NDArray[np.float64]

    def probabilities(self, source: str) -> tuple[NDArray[np.float64] | None, list[Finding]]:
        """The values as probabilities, or None where they are scores of some other kind."""
        values, sums = self.values, self.values.sum(axis=1, keepdims=True)
        what = f"{source}: the scores in {listing(map(quoted, self.columns), 3)}"
        called_logits = not _LOGIT.isdisjoint(_words(self.columns[0]))
        if values.min() >= 0 and not called_logits:
            rounding = max(0.02, 0.005 * len(self.classes))
            if any(np.allclose(sums, whole, rtol=min(rounding, 0.5)) for whole in (1, 100)):
                return values / sums, []
            if values.max() <= 1:
                message = f"{what} do not sum to 1, so calibration is left out."
                return None, [notice("not-probabilities", message)]
        exponentials = np.exp(values - values.max(axis=1, keepdims=True))
        finding = notice("logits", f"{what} were read as logits, and put through a softmax.")
        return exponentials / exponentials.sum(axis=1, keepdims=True), [finding]


def find_scores(
    table: Table, candidates: Sequence[str], vocabulary: Vocabulary, prefix: str = ""
) -> Scores | None:
    """The scores among the candidate columns; with `prefix`, only those of that model."""
    found = [*_by_name(table, candidates, vocabulary, prefix)]
    if not prefix:
        found += _in_lists(table, candidates, vocabulary)
    if not found and not table.headed and _all_scores(table, candidates):
        found = [_from_columns(table, {str(i): name for i, name in enumerate(candidates)})]
    # Logits and their softmax say the same; so do two sets that pick the same answers.
    found.sort(key=lambda scores: _PROBABILITY.isdisjoint(_words(scores.columns[0])))
    for other in found[1:]:
        if set(other.classes) == set(found[0].classes) and _top(other) != _top(found[0]):
            raise GlueDiagError(
                f"{table.source} has two sets of scores that disagree: "
                f"{listing(found[0].columns)}; and {listing(other.columns)}.",
                "Remove one set, or name the column of answers with --column.",
            )
    return found[0] if found else None


def _all_scores(table: Table, columns: Sequence[str]) -> bool:
    """Whether several unnamed columns hold numbers, and not just class numbers."""
    cells = [cell for column in columns for cell in table.text(column, 100)]
    numeric = len(columns) > 1 and all(_numeric(table, column) for column in columns)
    return numeric and any(class_number(cell) is None for cell in cells)


def _top(scores: Scores) -> list[str]:
    return [scores.classes[best] for best in scores.values.argmax(axis=1)]


def _words(column: str) -> list[str]:
    return [word.casefold() for word in _WORDS.findall(column)]


def _numeric(table: Table, column: str) -> bool:
    return any(is_number(cell) for cell in table.text(column, 100))


def _by_name(
    table: Table, candidates: Sequence[str], vocabulary: Vocabulary, prefix: str
) -> list[Scores]:
    """Sets of columns such as p_entailment, neutral_logit or prob_0 that cover every class."""
    sets: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    model = _words(prefix)
    for column in candidates:
        words = _words(column)
        if words[: len(model)] != model or not _numeric(table, column):
            continue
        words = words[len(model) :]
        # `p_very-good` as `predict` writes it first, since a label may be made of anything.
        if label := vocabulary.get(column.removeprefix("p_")) if not prefix else None:
            sets["p",][label] = column
            continue
        core = [word for word in words if word not in _AFFIXES]
        name = " ".join(core)
        if label := vocabulary.get(name) or (name if class_number(name) is not None else None):
            sets[tuple(word for word in words if word in _AFFIXES)][label] = column
    return [_from_columns(table, named) for named in sets.values() if _complete(named, vocabulary)]


def _complete(classes: dict[str, str], vocabulary: Vocabulary) -> bool:
    numbered = len(classes) > 1 and set(classes) == set(map(str, range(len(classes))))
    named = is_nli(list(classes)) if vocabulary.nli else set(classes) == set(vocabulary.labels)
    return numbered or named


def _from_columns(table: Table, named: dict[str, str]) -> Scores:
    values = np.column_stack([_numbers(table, table.columns[column]) for column in named.values()])
    return Scores(tuple(named.values()), tuple(named), values)


def _in_lists(table: Table, candidates: Sequence[str], vocabulary: Vocabulary) -> list[Scores]:
    found = []
    for column in candidates:
        about_scores = not _AFFIXES.isdisjoint(_words(column)) or not table.headed
        if not (about_scores or name_key(column).startswith(("prediction", "output"))):
            continue
        classes, first = _list_cell(table.columns[column][0], vocabulary)
        if len(first) < 2 or not all(is_number(cell_text(item)) for item in first):
            continue
        rows = []
        for row, cell in enumerate(table.columns[column]):
            names, items = _list_cell(cell, vocabulary)
            if names != classes:
                raise GlueDiagError(
                    f"{table.place(row)} has scores for {len(items)} classes in {quoted(column)}, "
                    f"which are not the {len(first)} of the first row.",
                    "Give one score for each label in every row.",
                )
            rows.append(items)
        values = np.column_stack([_numbers(table, cells) for cells in zip(*rows, strict=True)])
        found.append(Scores((column,), classes, values))
    return found


def _list_cell(cell: Any, vocabulary: Vocabulary) -> tuple[tuple[str, ...], list[Any]]:
    """The classes and scores in a list, in its text, or in a transformers pipeline's output."""
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        cell = _BETWEEN_NUMBERS.split(cell[1:-1].strip())
    if not isinstance(cell, list):
        return (), []
    if cell and all(isinstance(item, dict) and {"label", "score"} <= item.keys() for item in cell):
        pairs = sorted(((cell_text(item["label"]), item["score"]) for item in cell), key=str)
        return tuple(vocabulary.get(name) or name for name, _ in pairs), [s for _, s in pairs]
    return tuple(map(str, range(len(cell)))), cell


def _numbers(table: Table, cells: Sequence[Any]) -> NDArray[np.float64]:
    def number(cell: Any) -> float:
        try:
            return float(cell.replace(",", ".").rstrip("% ") if isinstance(cell, str) else cell)
        except (TypeError, ValueError, OverflowError):
            return np.nan

    values = np.fromiter(map(number, cells), np.float64, len(cells))
    # The logit of an impossible label is minus infinity.
    values[np.isneginf(values)] = -1e30
    if len(bad := np.flatnonzero(~(np.abs(values) < 1e300))):
        raise GlueDiagError(
            f"{table.place(bad[0])}: the score {quoted(cell_text(cells[bad[0]]) or 'NaN')} is "
            "not a number.",
            "Run that example again. NaN often comes from an overflow in half precision.",
        )
    return values
