"""A gold or predictions file as a flat list of things to answer, however it nests them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from glue_diag.benchmark.tasks import TaskFile
from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.readers.column_names import ANSWER_NAMES, EITHER_NAMES, HEADER_NAMES, ID_NAMES
from glue_diag.readers.ids import choose_id, id_candidates, id_key, read_ids
from glue_diag.readers.labels import is_nli
from glue_diag.readers.table import ROW_NUMBERS, Table, cell_text, from_repr, plain_number

GOLD_COLUMNS = ("gold_label", "label", "labels", "Quality", "is_duplicate", "score", "answer")
COLUMN_NAMES = (*HEADER_NAMES, *GOLD_COLUMNS, "sentence", "question", "prediction_text")
"""Any of these marks a row as the header."""

_SHOWN = (
    "word", "passage", "paragraph", "premise", "hypothesis", "question", "query", "sentence",
    "sentence1", "sentence2", "question1", "question2", "text", "span1_text", "span2_text",
    "choice1", "choice2", "answer",
)  # fmt: skip
_MULTIRC = '{"idx": 0, "passage": {"questions": [{"idx": 0, "answers": [{"idx": 0, "label": 1}]}]}}'


@dataclass(frozen=True, eq=False)
class Items:
    """`table` says where each item stands in the file. `cells` are None where there is no label."""

    table: Table
    ids: list[str] | None
    cells: list[Any]
    passages: list[str] | None = None
    questions: list[str] | None = None
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.cells)

    def text(self) -> list[str]:
        return replace(self.table, columns={"": self.cells}).text("")


def gold_items(table: Table, file: TaskFile) -> Items:
    if file.kind == "options":
        return _options(table, file, ("label",))
    if file.kind == "entities":
        return _queries(table, file)
    if table.headed:
        column = next(iter(table.find(GOLD_COLUMNS)), None)
    else:  # CoLA has no header, and its label second.
        column = "column 2" if file.name == "CoLA" and "column 2" in table.columns else None
    named = [] if file.by_position else table.find(ID_NAMES)
    ids = read_ids(table, (table.find(["idx"]) or named)[0]) if named else None
    cells = table.columns[column] if column else [None] * len(table)
    return Items(table, ids, cells, texts=_texts(table, file))


def _texts(table: Table, file: TaskFile) -> dict[str, list[str]]:
    """The columns that a reader needs to follow an example, by the name that it is shown under."""
    if not table.headed:
        return {"sentence": table.text("column 4")} if "column 4" in table.columns else {}
    texts = {role: table.text(found[0]) for role in _SHOWN if (found := table.find([role]))}
    for role, name in (("sentence1", "#1 String"), ("sentence2", "#2 String")):
        if name in table.columns:
            texts[role] = table.text(name)
    if is_nli(file.labels):
        roles = {"sentence1": "premise", "sentence2": "hypothesis"}
        return {roles.get(role, role): cells for role, cells in texts.items()}
    return texts


def predicted_items(table: Table, file: TaskFile, is_id: Callable[[str], bool]) -> Items:
    """A file's answers as they are written. `is_id` tells the ids of the task's examples."""
    # A lone column of MultiRC's answers is matched by order, like any other task's.
    if file.kind == "options" and len(table.columns) > 1:
        return _options(table, file, (*ANSWER_NAMES, "label"))
    candidates = (
        ["idx.query"] if "idx.query" in table.columns else id_candidates(table, is_id, None)
    )
    id_column = choose_id(table, candidates, is_id)
    rest = [name for name in table.columns if name not in (id_column, ROW_NUMBERS)]
    found = table.find((*ANSWER_NAMES, "prediction_text")) or table.find(EITHER_NAMES) or rest
    if not found or any(table.text(name) != table.text(found[0]) for name in found[1:]):
        raise GlueDiagError(
            f"{table.source} has no one column of predictions; its columns are "
            f"{listing(map(quoted, table.columns))}.",
            f"Keep two: {file.id_name}, and {'prediction' if file.by_position else 'label'}.",
        )
    ids = read_ids(table, id_column) if id_column else None
    return Items(table, ids, table.columns[found[0]])


def _options(table: Table, file: TaskFile, label_names: Sequence[str]) -> Items:
    """MultiRC: nested as SuperGLUE has it, or a row per option as Hugging Face has it."""
    rows: list[int] = []
    keys: list[Sequence[Any]] = []
    cells: list[Any] = []
    texts: dict[str, list[str]] = {"paragraph": [], "question": [], "answer": []}
    if "passage.questions" in table.columns and "idx" in table.columns:
        for row, questions in enumerate(table.columns["passage.questions"]):
            for question in _objects(table, row, questions, "questions"):
                for answer in _objects(table, row, question.get("answers"), "answers"):
                    rows.append(row)
                    keys.append((table.columns["idx"][row], question["idx"], answer["idx"]))
                    cells.append(answer.get("label"))
                    texts["paragraph"].append(_passage(table, row))
                    texts["question"].append(cell_text(question.get("question")))
                    texts["answer"].append(cell_text(answer.get("text")))
    elif flat := _nested_ids(table, ("paragraph", "question", "answer")):
        column = next(iter(table.find(label_names)), None)
        rows, keys, texts = list(range(len(table))), flat, _texts(table, file)
        cells = table.columns[column] if column else [None] * len(table)
    if not rows:
        raise GlueDiagError(
            f"{table.source} is not laid out as MultiRC is.",
            f"Write a line for each passage, as in {_MULTIRC}",
        )
    names = [tuple(map(_id, key)) for key in keys]
    return Items(
        _at(table, rows),
        ["/".join(name) for name in names],
        cells,
        passages=[name[0] for name in names],
        questions=["/".join(name[:2]) for name in names],
        texts=texts,
    )


def _passage(table: Table, row: int) -> str:
    return cell_text(table.columns["passage.text"][row]) if "passage.text" in table.columns else ""


def _queries(table: Table, file: TaskFile) -> Items:
    """ReCoRD's gold. Each cell is the list of a query's right answers."""
    found: list[tuple[int, Any, Any, Any]]
    if "qas" in table.columns:
        asked = [
            (row, query)
            for row, queries in enumerate(table.columns["qas"])
            for query in _objects(table, row, queries, "qas")
        ]
        found = [(row, row, query["idx"], query.get("answers")) for row, query in asked]
        texts = {
            "passage": [_passage(table, row) for row, _ in asked],
            "query": [cell_text(query.get("query")) for _, query in asked],
        }
    else:
        texts = _texts(table, file)
        answers = table.columns.get("answers", [None] * len(table))
        flat = _nested_ids(table, ("passage", "query"))
        found = [(row, passage, query, answers[row]) for row, (passage, query) in enumerate(flat)]
    if not found:
        raise GlueDiagError(
            f"{table.source} is not laid out as ReCoRD is: it has neither `qas` nor an `idx` with "
            "a passage and a query.",
            "Use SuperGLUE's val.jsonl, or Hugging Face's export with all its columns.",
        )
    rows, passages, ids, cells = zip(*found, strict=True)
    return Items(
        _at(table, rows),
        list(map(_id, ids)),
        [list(_entities(table, row, cell)) or None for row, cell in zip(rows, cells, strict=True)],
        passages=list(map(_id, passages)),
        texts=texts,
    )


def _entities(table: Table, row: int, answers: Any) -> Iterator[str]:
    if not isinstance(answers, list | None):
        raise GlueDiagError(
            f"{table.place(row)}: the answers are {quoted(answers)}, and not a list.",
            "Save the gold as JSON Lines or Parquet, which keep lists.",
        )
    for answer in answers or ():
        yield cell_text(answer.get("text") if isinstance(answer, Mapping) else answer)


def _nested_ids(table: Table, names: Sequence[str]) -> list[Sequence[Any]]:
    """The numbers inside each row's `idx`, or nothing if it does not hold these."""
    if all(f"idx.{name}" in table.columns for name in names):
        return list(zip(*(table.columns[f"idx.{name}"] for name in names), strict=True))
    printed = [from_repr(cell) for cell in table.text("idx")] if "idx" in table.columns else []
    if all(isinstance(cell, dict) and cell.keys() >= set(names) for cell in printed):
        return [[cell[name] for name in names] for cell in printed]
    return []


def _objects(table: Table, row: int, value: Any, name: str) -> list[Mapping[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(v, dict) and "idx" in v for v in value):
        raise GlueDiagError(
            f"{table.place(row)}: `{name}` is {quoted(cell_text(value)) if value else 'missing'}.",
            'It must be a list of objects, each with an "idx".',
        )
    return value


def _id(value: Any) -> str:
    return id_key(plain_number(cell_text(value)) or "(none)")


def _at(table: Table, rows: Sequence[int]) -> Table:
    return replace(table, columns={}, lines=[table.lines[row] for row in rows])
