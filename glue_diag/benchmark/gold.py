"""A task's gold labels, from its native file or a Hugging Face export."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glue_diag.benchmark.items import COLUMN_NAMES, GOLD_COLUMNS, Items, gold_items
from glue_diag.benchmark.tasks import TaskFile
from glue_diag.errors import GlueDiagError, counted, listing, option, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.bundles import Member
from glue_diag.readers.ids import refuse_repeats
from glue_diag.readers.labels import NO_LABEL, class_number, label_key
from glue_diag.readers.table import Table
from glue_diag.stats.arrays import Ints
from glue_diag.suites.families import codes_of
from glue_diag.suites.suite import OVERALL, UNLABELLED, Slice, Suite
from glue_diag.suites.targets import Classes, Number, QuestionOptions, Span, read_similarities


class PrivateLabels(GlueDiagError):
    """A gold file of the test set, which has no labels."""


@dataclass(frozen=True, eq=False)
class TaskGold:
    """A task as a suite that has every row of its file."""

    suite: Suite
    fingerprint: str
    """A hash of the labels, whatever format the file was in."""

    @property
    def source(self) -> str:
        return self.suite.source

    @property
    def size(self) -> int:
        """The rows that have a label."""
        return int((self.suite.gold != UNLABELLED).sum())


def read_task_gold(file: TaskFile, copies: Sequence[Sequence[Member]]) -> TaskGold:
    """Read the task's file. Where several could be meant, they must agree."""
    first, *others = (gold_from(file, _joined(shards)) for shards in copies)
    for other in others:
        if other.fingerprint != first.fingerprint or other.suite.ids != first.suite.ids:
            raise GlueDiagError(
                f"The gold for {file.name} could be {first.source} or {other.source}: they differ.",
                f"Point {option('gold')} at the folder that holds only the one that you mean.",
            )
    return first


def _joined(shards: Sequence[Member]) -> Table:
    first, *rest = tables = [shard.table(COLUMN_NAMES) for shard in shards]
    if not rest:
        return first
    columns = {
        name: [cell for t in tables for cell in t.columns.get(name, [None] * len(t))]
        for name in first.columns
    }
    return replace(first, columns=columns, lines=range(1, sum(map(len, tables)) + 1), unit="row")


def gold_from(file: TaskFile, table: Table) -> TaskGold:
    items = gold_items(table, file)
    texts = items.text()
    blank = {text for text in set(texts) if not text or label_key(text) in NO_LABEL}
    rows = [row for row, text in enumerate(texts) if text not in blank]
    if not rows:
        raise _unlabelled(file, table, hidden=any(blank), nested=bool(items.passages))
    labelled = replace(items.table, lines=[items.table.lines[row] for row in rows])
    given = [texts[row] for row in rows]
    codes = np.full(len(items), UNLABELLED)
    codes[rows] = 0
    findings: list[Finding] = []
    target: Classes
    hashed: list[Any]
    if file.kind == "similarity":
        target = Number(np.full(len(items), np.nan))
        target.gold[rows] = read_similarities(labelled, given)
        hashed = target.gold[rows].round(4).tolist()  # Hugging Face has single precision.
    elif file.kind == "entities":
        target = Span([sorted(set(cell or ())) for cell in items.cells])
        hashed = [target.answers[row] for row in rows]
    else:
        target = QuestionOptions(_numbered(items.questions)) if items.questions else Classes()
        codes[rows], findings = _label_codes(file, labelled, given)
        hashed = codes[rows].tolist()
    ids = items.ids or list(map(str, range(len(items))))
    refuse_repeats(items.table, ids, "Use the gold file as published, with each example once.")
    families = items.passages or ids
    suite = Suite(
        file.name,
        table.source,
        ids,
        file.labels,
        codes,
        {role: column for role, column in items.texts.items() if any(column)},
        (Slice(*OVERALL, np.arange(len(items))),),
        tuple(file.metrics.values()),
        family_names=families,
        spellings=file.aliases,
        findings=(*table.findings, *findings, *_doubts(file, items, codes)),
        target=target,
    )
    content = repr((file.name, hashed, _numbered([families[row] for row in rows]).tolist()))
    return TaskGold(suite, hashlib.sha256(content.encode()).hexdigest()[:12])


def _label_codes(file: TaskFile, table: Table, texts: list[str]) -> tuple[Ints, list[Finding]]:
    meanings = {text: file.meaning(text) for text in set(texts)}
    findings = []
    numbers = {text: class_number(text) for text in meanings}
    if not any(meanings.values()) and set(numbers.values()) <= set(range(len(file.labels))):
        meanings = {text: file.labels[number or 0] for text, number in numbers.items()}
        order = listing(f"{number} is {label}" for number, label in enumerate(file.labels))
        message = f"{table.source} was read in Hugging Face's order: {order}."
        findings.append(notice("gold-order", message))
    if bad := {text for text, label in meanings.items() if label is None}:
        remedy = f"Its labels are {listing(file.labels)}. Check that this is the task's gold file."
        raise table.refusal(texts, bad, f"is not a label of {file.name}", remedy)
    codes = {text: file.labels.index(label or "") for text, label in meanings.items()}
    return np.fromiter(map(codes.__getitem__, texts), np.int64, len(texts)), findings


def _numbered(names: Sequence[str]) -> Ints:
    """A number from 0 for each name, in the order in which they first occur."""
    return np.unique(codes_of(names)[0], return_inverse=True)[1]


def _unlabelled(file: TaskFile, table: Table, *, hidden: bool, nested: bool) -> GlueDiagError:
    """`hidden` labels are -1. A `nested` file has no column that could be misnamed."""
    if hidden or nested or "test" in table.source.casefold()[-40:]:
        what = "has -1 for every label" if hidden else "has no labels"
        return PrivateLabels(
            f"{table.source} {what}: the test labels of {file.benchmark} are private.",
            "Score predictions on the dev (validation) set against its files. Test predictions "
            "can only be uploaded; `glue-diag benchmark check` checks them first.",
        )
    return GlueDiagError(
        f"{table.source} has no column of gold labels; its columns are "
        f"{listing(map(quoted, table.columns))}.",
        f"Call it {listing(GOLD_COLUMNS[:2], joint='or')}. If this is the test set, its labels are "
        "private: use the dev (validation) set.",
    )


def _doubts(file: TaskFile, items: Items, codes: Ints) -> Iterator[Finding]:
    source, blank = items.table.source, np.flatnonzero(codes == UNLABELLED)
    size = len(items) - len(blank)
    if len(blank):
        # The first releases of QQP and MNLI have such rows on top of the official number.
        yield (notice if size == file.dev else warning)(
            "unlabelled-gold",
            f"{source} has no label on {counted(len(blank), file.unit)}, first on "
            f"{items.table.line(int(blank[0]))}. They are not scored.",
        )
    if size == file.withdrawn.get("dev"):
        yield warning(
            "withdrawn-release",
            f"{source} has {size:,} rows: it is the withdrawn first release of {file.name}, whose "
            f"scores do not compare with those on the current one ({file.dev:,} rows).",
        )
