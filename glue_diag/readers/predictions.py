"""Finding the ids, the answers and whatever else a predictions file holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from glue_diag.errors import GlueDiagError, closest, listing, quoted, suggestion
from glue_diag.findings import Finding, notice
from glue_diag.readers.ids import ID_NAMES, id_key, read_ids
from glue_diag.readers.labels import NO_LABEL, Vocabulary, class_number, label_key
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.scores import Scores, find_scores
from glue_diag.readers.table import (
    ROW_NUMBERS,
    Table,
    cell_text,
    from_repr,
    is_number,
    plain_number,
)

ANSWER_NAMES = (
    "prediction", "predictions", "pred", "preds", "predicted", "predicted_label",
    "predicted_labels", "prediction_label", "pred_label", "pred_labels", "label_pred",
    "predicted_class", "pred_class", "y_pred", "y_hat", "model_prediction", "model_answer",
    "predicted_answer", "pred_answer", "model_pred", "model_label", "prediction.label", "predict",
)  # fmt: skip
REPLY_NAMES = (
    "response", "responses", "reply", "completion", "generation", "generated_text", "output",
    "outputs", "model_output", "model_response", "raw_response", "raw_output", "response.body",
)  # fmt: skip
EITHER_NAMES = ("label", "labels", "answer", "class")
"""SuperGLUE calls a prediction `label`, and most data sets call the gold that."""
GOLD_NAMES = (
    "gold_label", "gold", "reference", "references", "target", "targets", "y_true", "true_label",
    "ground_truth", "label_ids", "gold_labels", "true_labels", "truth", "true", "actual",
    "expected", "gt", "correct_label", "correct_answer",
)  # fmt: skip
TEXT_NAMES = {"premise": ("premise", "sentence1"), "hypothesis": ("hypothesis", "sentence2")}
_NOT_ANSWERS = (
    "correct",
    "is_correct",
    "match",
    "acc",
    "accuracy",
    "fold",
    "seed",
    "epoch",
    "rank",
)
_WRAPPERS = ("generated_text", "choices", "message", "content", "label", "text")

HEADER_NAMES = (
    *ID_NAMES, *ANSWER_NAMES, *REPLY_NAMES, *EITHER_NAMES, *GOLD_NAMES,
    "logits", "probs", "probabilities", "scores",
    *(name for names in TEXT_NAMES.values() for name in names),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Predictions:
    """A file's columns by role. It has answers, scores or both."""

    table: Table
    ids: list[str] | None
    answers: list[str] | None
    scores: Scores | None
    references: dict[str, list[str]]
    """Columns that claim to be the gold labels."""
    texts: dict[str, list[str]]
    columns: tuple[str, ...]
    """The id, answer and score columns."""
    findings: tuple[Finding, ...]


def id_columns(table: Table, preferred: str | None = None) -> list[str]:
    """The columns that could hold ids."""
    if not table.headed:
        first, *others = table.columns
        cells = table.text(first, 100)
        fractions = any(is_number(cell) and not plain_number(cell).isdigit() for cell in cells)
        varied = len(set(cells)) > max(len(cells) / 4, min(len(cells) - 1, 3))
        sentences = any(" " in cell for cell in cells)
        return [first] if others and varied and not fractions and not sentences else []
    named = table.find([preferred] if preferred and preferred != ROW_NUMBERS else [])
    if found := named[:1] or table.find(ID_NAMES):
        return found
    if ROW_NUMBERS in table.columns:
        # Rows merely counted off say no more than their order does.
        numbers = table.text(ROW_NUMBERS)
        start = int(numbers[0] == "1")
        counted_off = numbers == list(map(str, range(start, start + len(numbers))))
        return [] if counted_off else [ROW_NUMBERS]
    return []


def find_predictions(
    table: Table,
    vocabulary: Vocabulary,
    is_id: Callable[[str], bool],
    *,
    suite_id_column: str | None = None,
    id_column: str | None = None,
    column: str | None = None,
    by_order: bool = False,
    extract: bool = False,
) -> Predictions:
    """Give the table's columns their roles, and ask wherever two could be meant."""
    if not table.headed and not column and not extract:
        table = _with_unknown_header(table, vocabulary)
    possible_ids = id_columns(table, suite_id_column)
    if id_column:
        possible_ids = [_named(table, id_column, "--id-column")]
    elif not any(_known_share(table, name, is_id) for name in possible_ids):
        possible_ids = _unnamed_ids(table, is_id) or possible_ids
    chosen_id = None if by_order else _choose_id(table, possible_ids, is_id)
    texts = {role: found[0] for role, names in TEXT_NAMES.items() if (found := table.find(names))}
    taken = {*possible_ids, *texts.values(), ROW_NUMBERS, *table.find(ID_NAMES)}
    rest = [name for name in table.columns if name not in taken]

    usual = table.find((*ANSWER_NAMES, *REPLY_NAMES, *EITHER_NAMES))
    answer = None
    # In a wide file, a model may have only its scores: bert_entailment, bert_neutral…
    scores = find_scores(table, rest, vocabulary, column) if column else None
    if column and (not scores or column in table.columns or table.find([column])):
        answer = _named(table, column, "--column")
    if not column or (answer in usual and not scores):
        scores = find_scores(table, rest, vocabulary)
    if scores and answer in scores.columns:
        answer = None
    elif not column:
        rest = [name for name in rest if not (scores and name in scores.columns)]
        answer = _choose_answer(table, rest, vocabulary, scores, extract)

    used = [name for name in (chosen_id, answer) if name] + list(scores.columns if scores else ())
    gold = table.find(GOLD_NAMES if column else (*GOLD_NAMES, *EITHER_NAMES))
    gold = [name for name in gold if name not in used and _holds_labels(table, name, vocabulary)]
    findings = table.findings
    unusual = answer not in (*usual, None) and (table.headed or len(table.columns) > 2)
    if unusual or set(table.columns) - {*used, ROW_NUMBERS}:
        findings += (_columns_read(table, chosen_id, answer, scores, [*texts.values(), *gold]),)
    # `text` is as often a prompt or a reply as it is the example, so it takes no other role away.
    if own := [name for name in table.find(("text", "sentence")) if name != answer]:
        texts["text"] = own[0]
    return Predictions(
        table,
        ids=read_ids(table, chosen_id) if chosen_id else None,
        answers=_answers(table, answer) if answer else None,
        scores=scores,
        references={name: table.text(name) for name in gold},
        texts={role: table.text(name) for role, name in texts.items()},
        columns=tuple(used),
        findings=findings,
    )


def _answers(table: Table, column: str) -> list[str]:
    cells = table.columns[column]
    if isinstance(cells[0], str) and cells[0].startswith(("{'", "[{'", "['")):
        cells = [(isinstance(cell, str) and from_repr(cell)) or cell for cell in cells]
    if not {list, dict}.isdisjoint(map(type, cells)):
        return [cell_text(_innermost(cell)) for cell in cells]
    return table.text(column)


def _innermost(cell: Any) -> Any:
    """The answer inside a list of one, a pipeline's result, or a chat and its last message."""
    if isinstance(cell, list) and cell:
        chat = isinstance(cell[-1], dict) and cell[-1].get("role") == "assistant"
        return _innermost(cell[-1]) if chat or len(cell) == 1 else cell
    if isinstance(cell, dict):
        return next((_innermost(cell[key]) for key in _WRAPPERS if key in cell), cell)
    return cell


def _named(table: Table, name: str, option: str) -> str:
    found = [name] if name in table.columns else table.find([name])
    if not found:
        raise GlueDiagError(
            f"{table.source} has no column {quoted(name)} for {option}.",
            f"{suggestion(name, table.columns)}Its columns are {listing(table.columns, 20)}.",
        )
    return found[0]


def _with_unknown_header(table: Table, vocabulary: Vocabulary) -> Table:
    """Take the first row for a header if it is nothing like the labels under it."""
    first = [table.text(name, 1)[0] for name in table.columns]
    label_like = any(
        vocabulary.get(cell) or class_number(cell) is not None or closest(cell, vocabulary.labels)
        for cell in first
    )
    labelled = any(_holds_labels(table, name, vocabulary) for name in table.columns)
    if label_like or not labelled or len(table) < 3 or table.unit == "item" or "" in first:
        return table
    if len(set(first)) < len(first):
        return table
    columns = {name: cells[1:] for name, cells in zip(first, table.columns.values(), strict=True)}
    return replace(table, columns=columns, lines=table.lines[1:], headed=True)


def _unnamed_ids(table: Table, is_id: Callable[[str], bool]) -> list[str]:
    """Columns of any name whose values are distinct ids of the suite."""
    others = table.find((*ANSWER_NAMES, *EITHER_NAMES, *GOLD_NAMES))
    columns = [name for name in table.columns if name != ROW_NUMBERS]
    return [
        name
        for name in columns
        if len(columns) > 1 and name not in others and _known_share(table, name, is_id) > 0.9
    ]


def _known_share(table: Table, column: str, is_id: Callable[[str], bool]) -> float:
    cells = table.text(column, 1000)
    return sum(is_id(id_key(plain_number(cell))) for cell in set(cells) if cell) / len(cells)


def _choose_id(table: Table, candidates: Sequence[str], is_id: Callable[[str], bool]) -> str | None:
    if len(candidates) < 2:
        return next(iter(candidates), None)
    ids = {
        name: [id_key(plain_number(cell)) if cell else "" for cell in table.text(name)]
        for name in candidates
    }
    fitting = [name for name in candidates if all(map(is_id, ids[name]))]
    if any(ids[name] != ids[fitting[0]] for name in fitting):
        raise GlueDiagError(
            f"{table.source}: the ids could be in {listing(map(quoted, fitting), joint='or')}, "
            "which differ.",
            f"Say which with --id-column, as in --id-column {fitting[0]}",
        )
    return (fitting or candidates)[0]


def _holds_labels(table: Table, column: str, vocabulary: Vocabulary) -> bool:
    """Whether most of a column is labels, class numbers or marks for no label."""
    cells = table.text(column, 200)
    numbers = (class_number(cell) for cell in cells)
    return (
        sum(
            bool(vocabulary.get(cell))
            or label_key(cell) in NO_LABEL
            or (number is not None and number <= max(len(vocabulary.labels), 3))
            for cell, number in zip(cells, numbers, strict=True)
        )
        > len(cells) / 2
    )


def _choose_answer(
    table: Table, rest: Sequence[str], vocabulary: Vocabulary, scores: Scores | None, extract: bool
) -> str | None:
    def among(names: Sequence[str]) -> list[str]:
        return [name for name in table.find(names) if name in rest]

    def varied(name: str) -> bool:
        return len(set(table.text(name))) > 1

    def holds_replies(name: str) -> bool:
        cells = table.text(name, 20)
        read = map(ReplyReader(vocabulary).read, cells)
        return varied(name) and sum(map(bool, read)) > len(cells) / 4

    if found := among(ANSWER_NAMES):
        return _only(table, found, vocabulary)
    gold, either, replies = among(GOLD_NAMES), among(EITHER_NAMES), among(REPLY_NAMES)
    # A constant column of any other name is a seed, an epoch or a split.
    others = [
        name
        for name in rest
        if name not in gold + either + replies + among(_NOT_ANSWERS)
        and _holds_labels(table, name, vocabulary)
        and varied(name)
    ]
    if replies and (extract or not scores or scores.classes[0].isdigit()):
        # Instruction data calls the gold `output`.
        bare = any(_holds_labels(table, name, vocabulary) for name in replies)
        return _only(table, replies + others * bare, vocabulary)
    if scores and table.headed:
        # Any other `label` beside scores is checked as a reference.
        names = (name for name in either + others if _names_top_class(table, name, scores))
        return next(names, None) if scores.classes[0].isdigit() else None
    hidden = [name for name in either if {*map(label_key, set(table.text(name)))} <= NO_LABEL]
    either = [name for name in either if name not in hidden]
    unnamed = [name for name in rest if name not in gold + hidden]
    if scores and not others:
        return None
    found = either + others
    # Beside the gold under the name `label`, replies may be in a column of any name.
    if len(unnamed) > 1:
        found += [name for name in unnamed if name not in found and holds_replies(name)]
    if not found and (len(unnamed) == 1 or not table.headed):
        found = unnamed
    elif not found and not unnamed:
        found = table.find(["gold_label"]) if len(rest) == 1 else []  # As in HANS's own format.
    if not found:
        placeholder = f" {quoted(hidden[0])} holds only -1, a placeholder." if hidden else ""
        raise GlueDiagError(
            f"{table.source} has no column of predictions; its columns are "
            f"{listing(map(quoted, table.columns), 20)}.{placeholder}",
            "Call the column of the model's answers `prediction`, or name it with --column.",
        )
    return _only(table, found, vocabulary)


def _names_top_class(table: Table, column: str, scores: Scores) -> bool:
    """Whether a column gives a name to the number of each row's top score."""
    pairs = set(zip(table.text(column), scores.values.argmax(axis=1).tolist(), strict=True))
    names, numbers = map(set, zip(*pairs, strict=True))
    one_to_one = len(pairs) == len(names) == len(numbers)
    return one_to_one and all(class_number(name) is None for name in names)


def _only(table: Table, candidates: Sequence[str], vocabulary: Vocabulary) -> str:
    """The one candidate. Class numbers and their names count as one, and the names are read."""
    if len(candidates) > 1:
        columns = [list(map(cache(label_key), table.text(name))) for name in candidates]
        named = [name for name, c in zip(candidates, columns, strict=True) if vocabulary.get(c[0])]
        spelled = {tuple(map(cache(vocabulary.get), table.text(name))) for name in named}
        kinds = len(set(zip(*columns, strict=True)))
        recoded = len(spelled) == 1 and all(len(set(column)) == kinds for column in columns)
        if not recoded and any(column != columns[0] for column in columns):
            raise GlueDiagError(
                f"{table.source}: the predictions could be in "
                f"{listing(map(quoted, candidates), 20, 'or')}.",
                "Say which with --column. To score several as models, repeat it: "
                + " ".join(f"--column {quoted(name)}" for name in candidates[-2:]),
            )
        candidates = named or candidates
    return candidates[0]


def _columns_read(
    table: Table, ids: str | None, answer: str | None, scores: Scores | None, checked: list[str]
) -> Finding:
    roles = {
        "ids": [ids] if ids else [],
        "answers": [answer] if answer else [],
        "scores": list(scores.columns) if scores else [],
    }
    read = (f"{role} from {listing(map(quoted, c), 3)}" for role, c in roles.items() if c)
    message = f"{table.source}: read {', '.join(read)}"
    if checked:
        message += f"; checked {listing(map(quoted, checked))} against the suite"
    return notice("columns", f"{message}.")
