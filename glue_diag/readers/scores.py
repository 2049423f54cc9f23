"""Probabilities or logits, in a column for each label or as a list in one column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.readers.labels import Vocabulary, answer_key, class_number, is_nli, label_key
from glue_diag.readers.table import Table, cell_text, from_repr, is_number, leaf_key, name_words

_PROBABILITY = {"p", "prob", "probs", "proba", "probability", "probabilities", "softmax"}
_LOGIT = {"log", "logit", "logits", "logprob", "logprobs", "loglikelihood", "likelihood"}
_ABOUT_SCORES = _PROBABILITY | _LOGIT | {"score", "scores", "confidence"}
# R calls unnamed columns V1 or X1.
_AFFIXES = _ABOUT_SCORES | {"pred", "predicted", "prediction", "class", "label", "v", "x"}
_RESULT_NAMES = {
    "prediction", "predictions", "pred", "preds", "ypred", "output", "outputs", "result",
    "arr0", "arr1",  # numpy.savez without keywords
}  # fmt: skip
_SHORT = {"ent": "e", "neu": "n", "neut": "n", "con": "c", "cont": "c", "contra": "c"}
_TYPESET = str.maketrans(",−", ".-", "%")
_BETWEEN_NUMBERS = re.compile(r"[\s,;]+")
_WRAPPED_NUMBER = re.compile(r"np\.float\d+\(([^()]*)\)")
_PRINTED_LIST = re.compile(
    r"(?:(?:tensor|array)\()?[\[(]{1,2}([^\[\](){}]*)[\])]{1,2}(?:,.*\)|\))?"
)


@dataclass(frozen=True, eq=False)
class Scores:
    """A number for each row and class. A class is a label, or its position as text."""

    columns: tuple[str, ...]
    classes: tuple[str, ...]
    values: NDArray[np.float64]

    @property
    def called_logits(self) -> bool:
        return not _LOGIT.isdisjoint(name_words(self.columns[0]))

    @property
    def called_probabilities(self) -> bool:
        return not self.called_logits and not _PROBABILITY.isdisjoint(name_words(self.columns[0]))


def says_score(column: str) -> bool:
    return not _ABOUT_SCORES.isdisjoint(name_words(column))


def find_scores(
    table: Table, candidates: Sequence[str], vocabulary: Vocabulary, prefix: str = ""
) -> Scores | None:
    """The scores among the candidate columns; with `prefix`, only those of that model."""
    found = _by_name(table, candidates, vocabulary, prefix)
    found += in_lists(table, _list_columns(table, candidates, prefix), vocabulary)
    if not table.headed and (unnamed := _unnamed_scores(table, candidates)):
        found = [_stacked(table, {str(i): name for i, name in enumerate(unnamed)})]
    # Logits and their softmax say the same; so do two sets that pick the same answers.
    found.sort(key=lambda scores: _PROBABILITY.isdisjoint(name_words(scores.columns[0])))
    for other in found[1:]:
        if _disagree(found[0], other):
            raise GlueDiagError(
                f"{table.source} has two sets of scores that disagree: "
                f"{listing(found[0].columns)}; and {listing(other.columns)}.",
                "Remove one set from the file.",
            )
    return found[0] if found else None


def _unnamed_scores(table: Table, candidates: Sequence[str]) -> list[str]:
    """Several columns of numbers that are not class numbers, or that are one-hot."""
    numeric = {name: table.text(name, 1000) for name in candidates if _numeric(table, name)}
    scores = [
        name
        for name, cells in numeric.items()
        if any(class_number(cell) is None for cell in cells) or not any(map(class_number, cells))
    ]
    if len(scores) > 1:
        return scores
    rows = (list(map(class_number, row)) for row in zip(*numeric.values(), strict=True))
    one_hot = all(row.count(1) == 1 and row.count(0) == len(row) - 1 for row in rows)
    return list(numeric) if one_hot and len(numeric) > 1 else []


def _disagree(one: Scores, other: Scores) -> bool:
    """Whether some row has no top class in common. Rounding may tie two in one set alone."""
    if set(one.classes) != set(other.classes):
        return False
    ours, theirs = one.values, other.values[:, [other.classes.index(c) for c in one.classes]]
    tops = [values == values.max(axis=1, keepdims=True) for values in (ours, theirs)]
    return not (tops[0] & tops[1]).any(axis=1).all()


def _numeric(table: Table, column: str) -> bool:
    return any(is_number(cell.translate(_TYPESET).strip()) for cell in table.text(column, 100))


def _by_name(
    table: Table, candidates: Sequence[str], vocabulary: Vocabulary, prefix: str
) -> list[Scores]:
    """Sets of columns such as p_entailment, neutral_logit or prob_0 that cover every class."""
    sets: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    model = name_words(prefix)
    for column in candidates:
        words = name_words(column)
        if words[: len(model)] != model or not _numeric(table, column):
            continue
        words = words[len(model) :]
        # `p_very-good` as `predict` writes it first, since a label may be made of anything.
        if not prefix and (label := vocabulary.get(column.removeprefix("p_"))):
            sets["p",][label] = column
        elif label := _class_in(column, words, vocabulary):
            sets[tuple(word for word in words if word in _AFFIXES)][label] = column
    from_zero = (_from_zero(named, vocabulary) for named in sets.values())
    complete = (named for named in from_zero if _complete(named, vocabulary))
    found = (_stacked(table, named) for named in complete)
    return [scores for scores in found if not _are_seeds(scores, vocabulary)]


def _class_in(column: str, words: Sequence[str], vocabulary: Vocabulary) -> str | None:
    """The label or class number that a column's `words` name, once `prob` and the like are gone."""
    core = [word for word in words if word not in _AFFIXES]
    name = " ".join(_SHORT.get(word, word) if vocabulary.nli else word for word in core)
    if alike := vocabulary.alike.get(label_key(name)):
        # The words are in lower case, where mW is MW.
        written = [label for label in alike if label in column]
        return written[0] if len(written) == 1 else None
    return vocabulary.get(name) or (name if class_number(name) is not None else None)


def class_named_by(column: str, vocabulary: Vocabulary) -> str | None:
    """The label that a column such as `prob_spam` is named after, if any."""
    label = _class_in(column, name_words(column), vocabulary)
    return label if label in vocabulary.labels else None


def _are_seeds(scores: Scores, vocabulary: Vocabulary) -> bool:
    """Whether numbered columns hold the class numbers of several runs, and not marks or votes."""
    numbered = all(name.isdigit() for name in scores.classes) and not says_score(scores.columns[0])
    if not numbered or not np.isin(scores.values, range(vocabulary.most_classes + 1)).all():
        return False
    return len(np.unique(scores.values.sum(axis=1))) > 1


def _from_zero(named: dict[str, str], vocabulary: Vocabulary) -> dict[str, str]:
    """The columns by class, counted from 0 if their names count from 1."""
    from_one = [str(number + 1) for number in range(len(vocabulary.labels))]
    if set(named) != set(from_one) or any(map(vocabulary.get, from_one)):
        return named
    return {str(position): named[number] for position, number in enumerate(from_one)}


def _complete(classes: dict[str, str], vocabulary: Vocabulary) -> bool:
    numbered = len(classes) > 1 and set(classes) == set(map(str, range(len(classes))))
    named = is_nli(list(classes)) if vocabulary.nli else set(classes) == set(vocabulary.labels)
    return numbered or named


def _stacked(table: Table, named: dict[str, str]) -> Scores:
    # Column by column in memory, where NumPy sums and compares across a few classes far faster.
    values = np.array([read_scores(table, table.columns[column]) for column in named.values()]).T
    return Scores(tuple(named.values()), tuple(named), values)


def _list_columns(table: Table, candidates: Sequence[str], prefix: str) -> list[str]:
    """The columns whose names allow a list of scores: for the prefix `bert`, also `bert_logits`."""
    if not prefix:
        if not table.headed:
            return list(candidates)
        return [name for name in candidates if says_score(name) or leaf_key(name) in _RESULT_NAMES]
    own, model = table.named(prefix), name_words(prefix)
    endings = [[*model, word] for word in _ABOUT_SCORES]
    return [column for column in candidates if column in own or name_words(column) in endings]


def in_lists(table: Table, columns: Sequence[str], vocabulary: Vocabulary) -> list[Scores]:
    """The scores in each of these columns that has a list of them in every cell."""
    found = []
    for column in columns:
        cells = table.columns[column]
        if column == "scores" and isinstance(table.columns.get("labels", [None])[0], list):
            cells = list(map(_zero_shot, table.columns["labels"], cells))
        classes, first = _list_cell(cells[0], vocabulary)
        if len(first) < 2 or not all(is_number(cell_text(item)) for item in first):
            continue
        # A score for each generated token is no score for each label.
        lengths = {len(_list_cell(cell, vocabulary)[1]) for cell in cells[:20]}
        if len(lengths - {0}) > 1 and classes[0].isdigit() and len(table.columns) > 1:
            continue
        rows = []
        for row, cell in enumerate(cells):
            names, items = _list_cell(cell, vocabulary)
            if names != classes:
                raise GlueDiagError(
                    f"{table.place(row)} has scores for {len(items)} classes in {quoted(column)}, "
                    f"which are not the {len(first)} of the first row.",
                    "Give one score for each label in every row.",
                )
            rows.append(items)
        values = np.column_stack([read_scores(table, items) for items in zip(*rows, strict=True)])
        found.append(Scores((column,), classes, values))
    return found


def lone_number(cell: Any) -> Any:
    """The number in a cell such as `0.9`, `[0.9]` or `tensor([0.9])`, or else the cell as it is."""
    if isinstance(cell, str) and cell.rstrip().endswith(("]", ")")):
        text = _WRAPPED_NUMBER.sub(r"\1", cell.strip())
        cell = _parsed(text) or text
    return cell[0] if isinstance(cell, list) and len(cell) == 1 else cell


def _zero_shot(labels: Any, scores: Any) -> dict[str, Any]:
    """One row's scores by label. The zero-shot pipeline sorts each row's labels by score."""
    both = isinstance(labels, list) and isinstance(scores, list)
    return dict(zip(map(cell_text, labels), scores, strict=False)) if both else {}


def _list_cell(cell: Any, vocabulary: Vocabulary) -> tuple[tuple[str, ...], list[Any]]:
    """The classes and scores in a list, an object or a pipeline's output, or in the text of one."""
    if isinstance(cell, str):
        cell = _parsed(_WRAPPED_NUMBER.sub(r"\1", cell.strip()))
    if isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    if isinstance(cell, list):
        if not all(isinstance(item, dict) and {"label", "score"} <= item.keys() for item in cell):
            return tuple(map(str, range(len(cell)))), cell
        cell = {cell_text(item["label"]): item["score"] for item in cell}
    if not isinstance(cell, dict):
        return (), []
    named = {vocabulary.get(str(name)) or answer_key(str(name)): s for name, s in cell.items()}
    if not all(vocabulary.get(name) or name.isdigit() for name in named):
        return (), []
    return tuple(sorted(named)), [named[name] for name in sorted(named)]


def _parsed(text: str) -> Any:
    """The list or dictionary that Python, NumPy or torch printed into a cell, or None."""
    if match := _PRINTED_LIST.fullmatch(text):
        return _BETWEEN_NUMBERS.split(match[1].strip())
    return from_repr(text)


def read_scores(table: Table, cells: Sequence[Any]) -> NDArray[np.float64]:
    """A column of scores as numbers. One that is missing or is no number is refused."""

    def number(cell: Any) -> float:
        try:
            return float(cell.translate(_TYPESET) if isinstance(cell, str) else cell)
        except (TypeError, ValueError, OverflowError):
            return np.nan

    try:
        values = np.fromiter(map(float, cells), np.float64, len(cells))
    except (TypeError, ValueError, OverflowError):
        values = np.fromiter(map(number, cells), np.float64, len(cells))
    # The logit of an impossible label is minus infinity.
    values[np.isneginf(values)] = -1e30
    if len(bad := np.flatnonzero(~(np.abs(values) < 1e300))):
        text = cell_text(cells[bad[0]])
        what = f"the score {quoted(text)} is not a number" if text else "a score is empty or NaN"
        raise GlueDiagError(
            f"{table.place(bad[0])}: {what}.",
            "Run that example again. NaN often comes from an overflow in half precision.",
        )
    return values
