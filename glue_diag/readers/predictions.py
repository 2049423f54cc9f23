"""Finding the ids, the answers and whatever else a predictions file holds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from glue_diag.errors import GlueDiagError, closest, listing, option, quoted
from glue_diag.findings import Finding, notice
from glue_diag.readers.answer_column import (
    choose_answer,
    gold_columns,
    holds_labels,
    several_answers,
)
from glue_diag.readers.column_names import (
    EITHER_NAMES,
    GOLD_NAMES,
    ID_NAMES,
    OUTPUT_NAMES,
    REPLY_COLUMNS,
    TEXT_NAMES,
)
from glue_diag.readers.endings import Ending, find_endings, reply_column
from glue_diag.readers.grid import column_name
from glue_diag.readers.ids import choose_id, id_candidates, read_ids
from glue_diag.readers.labels import Vocabulary, class_number
from glue_diag.readers.one_score import find_one_score
from glue_diag.readers.scores import Scores, find_scores, in_lists
from glue_diag.readers.table import ROW_NUMBERS, Table, is_number
from glue_diag.readers.wrappers import answer_texts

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
    replies: list[str] | None = None
    """The model's whole replies, if the answers were taken from them or are to be."""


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
    if id_column:
        possible_ids = [_named(table, id_column, "id_column")]
    else:
        possible_ids = id_candidates(table, is_id, suite_id_column)
    chosen_id = None if by_order else choose_id(table, possible_ids, is_id)
    texts = {role: found[0] for role, names in TEXT_NAMES.items() if (found := table.find(names))}
    taken = {*possible_ids, *texts.values(), ROW_NUMBERS, *table.find(ID_NAMES)}
    rest = [name for name in table.columns if name not in taken]

    usual = table.find((*OUTPUT_NAMES, *EITHER_NAMES))
    answer = scores = None
    if scored_class:
        candidates = table.named(column) if column else rest
        scores = find_one_score(table, candidates, vocabulary, scored_class)
    # In a wide file, a model may have only its scores: bert_entailment, bert_neutral…
    if column and not scores:
        scores = find_scores(table, rest, vocabulary, column)
    if column and (not scores or table.named(column)):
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
    if unusual or set(table.columns) - {*used, ROW_NUMBERS, *_reply_columns(table)}:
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
        replies=_replies(table, answer, vocabulary, extract) if answer else None,
    )


def _reply_columns(table: Table) -> tuple[str, ...]:
    """The columns that `predict` writes beside a label, if the table has them all."""
    return REPLY_COLUMNS if table.columns.keys() >= set(REPLY_COLUMNS) else ()


def _replies(table: Table, answer: str, vocabulary: Vocabulary, extract: bool) -> list[str] | None:
    """The replies behind a column of answers, each after any reasoning that is kept apart."""
    if _reply_columns(table):
        pairs = zip(table.text("reasoning"), table.text("reply"), strict=True)
        return [f"<think>{first}</think>\n\n{reply}" if first else reply for first, reply in pairs]
    source = reply_column(table, answer) or answer
    # Instruction data calls the gold `output`, so a column of bare labels may be no one's replies.
    if source != answer and not holds_labels(table, source, vocabulary):
        return answer_texts(table, source)
    return answer_texts(table, answer) if extract else None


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
    if table.find(OUTPUT_NAMES):
        return None
    # Whole numbers are spans, token ids or the votes of annotators.
    lists = [
        scores
        for scores in in_lists(table, others, vocabulary)
        if len(scores.classes) <= vocabulary.most_classes and (scores.values % 1).any()
    ]
    either = table.find(EITHER_NAMES)
    if not lists or any(holds_labels(table, n, vocabulary) for n in others if n not in either):
        return None
    if len(lists) > 1:
        raise several_answers(table, [scores.columns[0] for scores in lists])
    return lists[0]


def _turned_upright(table: Table) -> Table:
    """The table with answers that were joined on one line as a column, or else as it is."""
    if table.headed or len(table) > 1 or len(table.columns) < _ONE_LINE:
        return table
    cells = [column[0] for column in table.columns.values()]
    return replace(table, columns={"column 1": cells}, lines=range(1, len(cells) + 1), unit="item")


def _with_unknown_header(table: Table, vocabulary: Vocabulary) -> Table:
    """Take the first row for a header if it is nothing like the labels under it."""
    first = list(map(table.first, table.columns))
    misspelt = any(closest(cell, vocabulary.labels) for cell in first)
    if misspelt or "" in first or len(table) < 3 or table.unit == "item":
        return table
    labelled = any(holds_labels(table, name, vocabulary) for name in table.columns)
    return _first_row_as_header(table, vocabulary) if labelled else table


def with_header(table: Table, vocabulary: Vocabulary, asked: Sequence[str | None]) -> Table:
    """Take the first row for a header if the user asks by name for a column that is not there."""
    if table.headed or len(table) < 2 or all(table.named(name) for name in asked if name):
        return table
    numeric = any(is_number(table.first(name)) for name in table.columns)
    return table if numeric else _first_row_as_header(table, vocabulary)


def _first_row_as_header(table: Table, vocabulary: Vocabulary) -> Table:
    """The table headed by its first row, unless that row holds a label or repeats a name."""
    first = list(map(table.first, table.columns))
    names = [column_name(cell, position) for position, cell in enumerate(first)]
    has_label = any(vocabulary.get(cell) or class_number(cell) is not None for cell in first)
    if has_label or len(set(names)) < len(names):
        return table
    columns = {name: cells[1:] for name, cells in zip(names, table.columns.values(), strict=True)}
    return replace(table, columns=columns, lines=table.lines[1:], headed=True)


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
