"""Finding the ids, the answers and whatever else a predictions file holds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from glue_diag.errors import GlueDiagError, closest, listing, offered, option, quoted
from glue_diag.findings import Finding, notice
from glue_diag.readers.answer_column import (
    ANSWER_NAMES,
    EITHER_NAMES,
    GOLD_NAMES,
    REPLY_NAMES,
    choose_answer,
    gold_columns,
    holds_labels,
    several_answers,
)
from glue_diag.readers.endings import Ending, find_endings
from glue_diag.readers.grid import column_name
from glue_diag.readers.ids import ID_NAMES, id_key, numbers_in, read_ids
from glue_diag.readers.labels import Vocabulary, class_number
from glue_diag.readers.one_score import find_one_score
from glue_diag.readers.scores import Scores, find_scores, in_lists
from glue_diag.readers.table import (
    ROW_NUMBERS,
    Table,
    is_number,
    name_words,
    plain_number,
)
from glue_diag.readers.wrappers import answer_texts

__all__ = [
    "ANSWER_NAMES", "EITHER_NAMES", "GOLD_NAMES", "HEADER_NAMES", "REPLY_NAMES", "TEXT_NAMES",
    "Predictions", "find_predictions", "id_columns",
]  # fmt: skip

TEXT_NAMES = {
    "premise": ("premise", "sentence1", "sent1", "text_a", "text1"),
    "hypothesis": ("hypothesis", "sentence2", "sent2", "text_b", "text2", "text_pair"),
}

HEADER_NAMES = (
    *ID_NAMES, *ANSWER_NAMES, *REPLY_NAMES, *EITHER_NAMES, *GOLD_NAMES,
    "logits", "probs", "probabilities", "scores",
    "finish_reason", "stop_reason", "done_reason", "stop_type",
    *(name for names in TEXT_NAMES.values() for name in names),
)  # fmt: skip

_ONE_LINE = 20
"""A single row of this many cells is a list of answers, and not one example."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """A file's columns by role. It has answers, scores or both."""

    table: Table
    ids: list[str] | None
    answers: list[str] | None
    scores: Scores | None
    references: dict[str, list[str]]
    """Columns that claim to be the gold labels."""
    doubtful: Collection[str]
    """The references whose names could also be those of a model's answers."""
    texts: dict[str, list[str]]
    columns: tuple[str, ...]
    """The id, answer and score columns."""
    findings: tuple[Finding, ...]
    endings: dict[int, Ending]
    """The rows whose reply, by the file's own account, was cut off or never came."""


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
    model_columns: Sequence[str] = (),
    scored_class: str | None = None,
) -> Predictions:
    """Give the table's columns their roles, and ask wherever two could be meant.

    `model_columns` are the columns that the user says hold answers, of this model or another.
    `scored_class` is the label that a single score is for.
    """
    table = with_header(_turned_upright(table), vocabulary, [column, id_column])
    if not table.headed and not column and not extract:
        table = _with_unknown_header(table, vocabulary)
    possible_ids = id_columns(table, suite_id_column)
    if id_column:
        possible_ids = [_named(table, id_column, "id_column")]
    elif not any(_known_share(table, name, is_id) for name in possible_ids):
        possible_ids = _unnamed_ids(table, is_id) or possible_ids
    elif suite_id_column not in possible_ids:
        # After a shuffle, `reset_index` leaves a fresh `index` beside the real `question_id`.
        rivals = [name for name in table.columns if name_words(name)[-1:] in (["id"], ["idx"])]
        possible_ids += [
            name for name in rivals if name not in possible_ids and _are_ids(table, name, is_id)
        ]
    chosen_id = None if by_order else _choose_id(table, possible_ids, is_id)
    texts = {role: found[0] for role, names in TEXT_NAMES.items() if (found := table.find(names))}
    taken = {*possible_ids, *texts.values(), ROW_NUMBERS, *table.find(ID_NAMES)}
    rest = [name for name in table.columns if name not in taken]

    usual = table.find((*ANSWER_NAMES, *REPLY_NAMES, *EITHER_NAMES))
    answer = None
    # In a wide file, a model may have only its scores: bert_entailment, bert_neutral…
    scores = None
    if scored_class:
        candidates = table.named(column) if column else rest
        scores = find_one_score(table, candidates, vocabulary, scored_class)
    if column and not scores:
        scores = find_scores(table, rest, vocabulary, column)
    if column and (not scores or column in table.columns or table.find([column])):
        answer = _named(table, column, "column")
    if not scores and (not column or answer in usual):
        scores = find_scores(table, rest, vocabulary)
    if not scores and not column:
        scores = _unnamed_list(table, rest, vocabulary)
    if scores and answer in scores.columns:
        answer = None
    elif not column:
        rest = [name for name in rest if not (scores and name in scores.columns)]
        answer = choose_answer(table, rest, vocabulary, scores, extract)

    used = [name for name in (chosen_id, answer) if name] + list(scores.columns if scores else ())
    gold = table.find(GOLD_NAMES if column else (*GOLD_NAMES, *EITHER_NAMES))
    gold = [name for name in gold if name not in used and holds_labels(table, name, vocabulary)]
    doubtful = []
    if not gold:
        claimed = {*used, *table.find(model_columns)}
        possible = gold_columns(table) + table.find(("label", "labels", "label_id"))
        gold = doubtful = [
            name
            for name in possible
            if name not in claimed and holds_labels(table, name, vocabulary)
        ]
    findings = table.findings
    unusual = answer not in (*usual, None) and (table.headed or len(table.columns) > 2)
    if unusual or set(table.columns) - {*used, ROW_NUMBERS}:
        findings += (_columns_read(table, chosen_id, answer, scores, [*texts.values(), *gold]),)
    # `text` is as often a prompt or a reply as it is the example, so it takes no other role away.
    if own := [name for name in table.find(("text", "sentence")) if name != answer]:
        texts["text"] = own[0]
        if table.find(["text_pair"]):
            texts.setdefault("premise", own[0])
    return Predictions(
        table,
        ids=read_ids(table, chosen_id) if chosen_id else None,
        answers=answer_texts(table, answer) if answer else None,
        scores=scores,
        references={name: table.text(name) for name in gold},
        doubtful=doubtful,
        texts={role: table.text(name) for role, name in texts.items()},
        columns=tuple(used),
        findings=findings,
        endings=find_endings(table, answer) if answer else {},
    )


def _named(table: Table, name: str, keyword: str) -> str:
    found = table.named(name)
    if not found:
        raise GlueDiagError(
            f"{table.source} has no column {quoted(name)} for {option(keyword)}.",
            table.instead_of(name),
        )
    return found[0]


def _unnamed_list(table: Table, rest: Sequence[str], vocabulary: Vocabulary) -> Scores | None:
    """A list of scores under any name, such as the model's, if nothing else could be the answer."""
    gold = gold_columns(table)
    others = [name for name in rest if name not in gold]
    if table.find((*ANSWER_NAMES, *REPLY_NAMES)):
        return None
    # Whole numbers are spans, token ids or the votes of annotators.
    lists = [
        scores
        for scores in in_lists(table, others, vocabulary)
        if len(scores.classes) <= max(len(vocabulary.labels), 3) and (scores.values % 1).any()
    ]
    either = table.find(EITHER_NAMES)
    if not lists or any(holds_labels(table, n, vocabulary) for n in others if n not in either):
        return None
    if len(lists) > 1:
        raise several_answers(table, [scores.columns[0] for scores in lists])
    return lists[0]


def _turned_upright(table: Table) -> Table:
    """Answers joined on one line, as a column."""
    if table.headed or len(table) > 1 or len(table.columns) < _ONE_LINE:
        return table
    cells = [column[0] for column in table.columns.values()]
    return replace(table, columns={"column 1": cells}, lines=range(1, len(cells) + 1), unit="item")


def _with_unknown_header(table: Table, vocabulary: Vocabulary) -> Table:
    """Take the first row for a header if it is nothing like the labels under it."""
    first = [table.text(name, 1)[0] for name in table.columns]
    label_like = any(
        vocabulary.get(cell) or class_number(cell) is not None or closest(cell, vocabulary.labels)
        for cell in first
    )
    labelled = any(holds_labels(table, name, vocabulary) for name in table.columns)
    if label_like or not labelled or len(table) < 3 or table.unit == "item" or "" in first:
        return table
    return _first_row_as_header(table)


def with_header(table: Table, vocabulary: Vocabulary, asked: Sequence[str | None]) -> Table:
    """Take the first row for a header if the user asks by name for a column that is not there."""
    if table.headed or len(table) < 2 or all(table.named(name) for name in asked if name):
        return table
    first = [table.text(name, 1)[0] for name in table.columns]
    if any(vocabulary.get(cell) or class_number(cell) is not None for cell in first):
        return table
    return table if any(map(is_number, first)) else _first_row_as_header(table)


def _first_row_as_header(table: Table) -> Table:
    first = [column_name(table.text(name, 1)[0], i) for i, name in enumerate(table.columns)]
    if len(set(first)) < len(first):
        return table
    columns = {name: cells[1:] for name, cells in zip(first, table.columns.values(), strict=True)}
    return replace(table, columns=columns, lines=table.lines[1:], headed=True)


def _unnamed_ids(table: Table, is_id: Callable[[str], bool]) -> list[str]:
    """Columns of any name whose values are distinct ids of the suite."""
    texts = (name for names in TEXT_NAMES.values() for name in names)
    others = table.find((*ANSWER_NAMES, *EITHER_NAMES, *GOLD_NAMES, *texts, "text", "rank"))
    columns = [name for name in table.columns if name != ROW_NUMBERS]
    return [
        name
        for name in columns
        if len(columns) > 1 and name not in others and _are_ids(table, name, is_id)
    ]


def _are_ids(table: Table, column: str, is_id: Callable[[str], bool]) -> bool:
    """Whether a column's values are distinct ids of the suite, or number the rows: request-7."""
    if _known_share(table, column, is_id) > 0.9:
        return True
    # Prompts may be numbered too.
    if " " in table.text(column, 1)[0] or not numbers_in(table.text(column, 20)):
        return False
    numbers = set(numbers_in(table.text(column)) or ())
    counted_off = bool(numbers) and min(numbers) < 2 and max(numbers) - min(numbers) < len(table)
    distinct = len(numbers) > max(0.9 * len(table), 10)
    return distinct and (counted_off or all(is_id(str(number)) for number in numbers))


def _known_share(table: Table, column: str, is_id: Callable[[str], bool]) -> float:
    cells = table.text(column, 1000)
    return sum(is_id(id_key(plain_number(cell))) for cell in set(cells) if cell) / len(cells)


def _choose_id(table: Table, candidates: Sequence[str], is_id: Callable[[str], bool]) -> str | None:
    if len(candidates) < 2:
        return next(iter(candidates), None)
    ids = {name: _id_keys(table.text(name), is_id) for name in candidates}
    fitting = [name for name in candidates if all(map(is_id, ids[name]))]
    if any(ids[name] != ids[fitting[0]] for name in fitting):
        counted_off = list(map(str, range(len(table))))
        likelier = min(fitting, key=lambda name: ids[name] == counted_off)
        raise GlueDiagError(
            f"{table.source}: the ids could be in {listing(map(quoted, fitting), joint='or')}, "
            "which differ.",
            f"Say which with {option('id_column')}, as in {option('id_column', likelier)}"
            if offered("id_column")
            else "Keep one of them.",
        )
    return (fitting or candidates)[0]


def _id_keys(cells: Sequence[str], is_id: Callable[[str], bool]) -> list[str]:
    keys = [id_key(plain_number(cell)) if cell else "" for cell in cells]
    numbers = None if is_id(keys[0]) else numbers_in(keys)
    return list(map(str, numbers)) if numbers else keys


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
