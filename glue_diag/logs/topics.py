"""The slices of a harness's items: MMLU's subjects, TruthfulQA's categories, tasks and fields."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from glue_diag.errors import GlueDiagError, counted, listing, option, quoted, suggestion
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs.items import Record, Row, TaskLog
from glue_diag.readers import limits
from glue_diag.readers.files import read_table
from glue_diag.readers.table import cell_text, name_key
from glue_diag.suites.manifest import read_annotation
from glue_diag.suites.suite import LEVELS, OVERALL, Slice, SliceKey

Topic = tuple[str | None, str | None]
"""A category, and a subject in it."""

_MMLU = re.compile(r"(?<![a-z])m?mmlu(?![a-z])(?![_-]prox?(?![a-z]))", re.I)
"""MMLU in a task's name, but not MMLU-Pro, CMMLU and the like, whose subjects are their own."""


def slice_items(
    rows: Sequence[Row], slice_by: Sequence[str], table: str | Path | None
) -> tuple[tuple[Slice, ...], list[Finding]]:
    """The items' slices. `table` has more fields for them, and is joined on their question."""
    fields, findings = _joined(rows, table) if table else ([item.fields for _, item in rows], [])
    tasks = {log.task: log for log, _ in rows}
    groups = {log.group for log in tasks.values()}
    members: dict[SliceKey, list[int]] = defaultdict(list)
    alike: dict[tuple[str, Topic], list[int]] = defaultdict(list)
    for position, ((log, _), own) in enumerate(zip(rows, fields, strict=True)):
        alike[log.task, _known_topic(log.harness, log.task, own)].append(position)
    for (task, (category, topic)), positions in alike.items():
        if topic is None and len(tasks) > 1:
            category, topic = tasks[task].group if len(groups) > 1 else None, task
        elif category is None and len(tasks) > 1:
            members[SliceKey("attribute", None, f"task={task}")] += positions
        if category:
            members[SliceKey("category", None, category)] += positions
        if topic:
            members[SliceKey("phenomenon", category, topic)] += positions
    for name in slice_by:
        for key, position in _by_field(fields, name):
            members[key].append(position)
    limits.enforce(rows[0][0].file, "slices", len(members), limits.SLICES)
    if not members:
        findings += _advice(rows[0][0], fields)
    keys = sorted(members, key=lambda key: (LEVELS.index(key.level), key.name.casefold()))
    slices = (Slice(*key, np.unique(members[key])) for key in keys)
    return (Slice(*OVERALL, np.arange(len(rows))), *slices), findings


def _known_topic(harness: str, task: str, fields: Record) -> Topic:
    subject = fields.get("subject")
    if found := _mmlu_topic(harness, task, subject if isinstance(subject, str) else ""):
        return found
    if "truthful" in task.lower() or "best_answer" in fields or "Best Answer" in fields:
        named = (cell_text(value) for key, value in fields.items() if name_key(key) == "category")
        return None, next(filter(None, named), None)
    return None, None


@cache
def _mmlu_topic(harness: str, task: str, subject: str) -> tuple[str, str] | None:
    if task and not _MMLU.search(task):
        return None
    listed = read_annotation("mmlu.toml")
    categories = {name: group for group, names in listed["subjects"].items() for name in names}
    categories |= listed.get(harness, {})
    named = [name for name in categories if name == subject] or [
        name for name in categories if re.search(rf"(?<![a-z]){name}(?![a-z])", task)
    ]
    return (categories[best], best) if (best := max(named, key=len, default=None)) else None


def _flat(fields: Record) -> dict[str, Any]:
    inner = ((k, v) for k, v in fields.items() if isinstance(v, dict))
    return {**fields, **{f"{k}.{name}": value for k, v in inner for name, value in v.items()}}


def _by_field(fields: Sequence[Record], wanted: str) -> Iterator[tuple[SliceKey, int]]:
    flat = list(map(_flat, fields))
    known = dict.fromkeys(name for own in flat for name in own)
    alike = (name for name in known if name_key(name) == name_key(wanted))
    name = wanted if wanted in known else next(alike, None)
    if name is None:
        raise GlueDiagError(
            f"The items have no field {quoted(wanted)} for {option('slice_by')}.",
            f"{suggestion(wanted, known)}Their fields are {listing(known, 20) or 'none'}.",
        )
    for position, own in enumerate(flat):
        value = own.get(name)
        for text in map(cell_text, value if isinstance(value, list) else [value]):
            if text:
                yield SliceKey("attribute", None, f"{name}={' '.join(text.split())}"), position


def _advice(log: TaskLog, fields: Sequence[Record]) -> list[Finding]:
    if "truthful" in log.task.lower():
        message = (
            f"{log.file} lacks TruthfulQA's categories. Add {option('suite', 'TruthfulQA.csv')} "
            "for them."
        )
        return [notice("no-slices", message)]
    sample = [_flat(own) for own in fields[:: max(len(fields) // 2000, 1)]]
    names = [name for name, value in sample[0].items() if isinstance(value, str | int)]
    kinds = {name: len({str(own.get(name)) for own in sample}) for name in names}
    usable = [name for name, count in kinds.items() if 1 < count <= min(len(sample) / 2, 100)]
    message = (
        f"The items have no slices. {option('slice_by')} can take {listing(usable, joint='or')}."
    )
    return [notice("no-slices", message)] if usable else []


def _wording(question: str) -> str:
    return normalize("NFC", " ".join(question.split()))


def _joined(rows: Sequence[Row], path: str | Path) -> tuple[list[Record], list[Finding]]:
    table = read_table(path, ["question"])
    if not (column := table.find(["question"])):
        raise GlueDiagError(
            f"{table.source} has no column `question`. The suite comes from the logs, and "
            f"{option('suite')} can only add fields to their items.",
            f"Leave {option('suite')} out, or give a table with each item's question, such as "
            "TruthfulQA.csv.",
        )
    lines = {_wording(text): line for line, text in enumerate(table.text(column[0]))}
    # The question as it is shown may have a passage before it, or the choices after it.
    asked = [str(item.fields.get("question") or item.question) for _, item in rows]
    found = [lines.get(_wording(question)) for question in asked]
    missing = [question for question, line in zip(asked, found, strict=True) if line is None]
    if len(missing) == len(rows):
        raise GlueDiagError(
            f"{table.source} has none of the questions in {rows[0][0].file}, such as "
            f"{quoted(missing[0])}.",
            "Check that it is the table for this task.",
        )
    fields: list[Record] = [
        item.fields
        if line is None
        else {**{name: cells[line] for name, cells in table.columns.items()}, **item.fields}
        for (_, item), line in zip(rows, found, strict=True)
    ]
    if not missing:
        return fields, []
    message = (
        f"{table.source} lacks {counted(len(missing), 'question')} of the {len(rows):,}, such as "
        f"{quoted(missing[0])}. They count overall, but in none of its slices. Check its release."
    )
    finding = warning if len(missing) > len(rows) / 20 else notice
    return fields, [finding("unjoined", message)]
