"""lm-evaluation-harness: a samples file for each task, and the run's totals beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError, counted
from glue_diag.findings import notice
from glue_diag.logs import lm_eval_items
from glue_diag.logs.classes import RIGHT
from glue_diag.logs.documents import read_document, read_records, written_by
from glue_diag.logs.items import LM_EVAL, STAMP, Item, Record, TaskLog, is_score
from glue_diag.readers.files import source_name

_NOT_METRICS = frozenset({"doc_id", "target", "filter"})
_NOT_MEANS = frozenset({"perplexity", "word_perplexity", "byte_perplexity", "bypass"})
_FILE_NAME = re.compile(rf"samples_(.+?)(?:_{STAMP.pattern})?\.jsonl?(?:\.gz)?")
_BY_CLASS = {"mcc": "matthews_corrcoef", "f1": "f1"}
"""The metrics that are logged as (gold, answer) pairs, each with its usual aggregation."""


class Reader:
    """Reads samples files, and each run's totals only once."""

    def __init__(self) -> None:
        self._totals: dict[tuple[Path, str], Record] = {}

    def read(self, path: Path) -> list[TaskLog]:
        with written_by(LM_EVAL, path):
            totals, task = self._totals_beside(path), task_of(path)
            task = task or _task_among(list(totals.get("configs", ())), path)
            config = totals.get("configs", {}).get(task, {})
            sizes = totals.get("n-samples", {}).get(task, {})
            log = TaskLog(
                LM_EVAL,
                source_name(path),
                totals.get("model_name") or "",
                task,
                [],
                group=_parent(totals, task),
                expected=sizes.get("effective"),
                available=sizes.get("original"),
            )
            names = _add_items(log, read_records(path), _left_out(totals, task), config)
            figures = totals.get("results", {}).get(task, {})
            names |= {f"{name},none": name for name in log.class_metrics}
            log.recorded = {
                name: figures[key] for key, name in names.items() if is_score(figures.get(key))
            }
            return [log]

    def _totals_beside(self, path: Path) -> Record:
        stamp = STAMP.search(path.name)
        key = path.parent, f"*{stamp[0]}*.json" if stamp else "results*.json"
        if key not in self._totals:
            files = [file for file in path.parent.glob(key[1]) if not task_of(file)]
            self._totals[key] = read_document(files[0]) if len(files) == 1 else {}
        return self._totals[key]


def task_of(path: Path) -> str:
    """The task in a samples file's name, or nothing if it was renamed."""
    match = _FILE_NAME.fullmatch(path.name)
    return source_name(match[1]) if match else ""


def _task_among(tasks: Sequence[str], path: Path) -> str:
    """A file's task in early versions, whose names start with the model's arguments."""
    named = [task for task in tasks if path.stem.endswith(f"_{task}") or len(tasks) == 1]
    return max(named, key=len, default="")


def _parent(totals: Record, task: str) -> str | None:
    groups = totals.get("group_subtasks") or {}
    return next((group for group, members in groups.items() if task in members), None)


def _left_out(totals: Record, task: str) -> set[str]:
    """The metrics that are not a mean over items, and those where less is better."""
    listed = totals.get("configs", {}).get(task, {}).get("metric_list") or ()
    better = totals.get("higher_is_better", {}).get(task) or {}
    return {
        *_NOT_MEANS,
        *(name for name, higher in better.items() if higher is False),
        *(m["metric"] for m in listed if m.get("aggregation") in ("median", "perplexity")),
    }


def _pairs_as_scores(
    log: TaskLog, records: Iterator[Record], layout: lm_eval_items.Layout, config: Record
) -> Iterator[Record]:
    """Note the metrics that are a pair of classes in every record. With no others, add acc."""
    first = next(records)
    paired = [name for name in _BY_CLASS if layout.is_class_pair(first, name)]
    if not any(is_score(first.get(name)) for name in _metrics_of(first)):
        log.main = paired[:1]
    for record in chain([first], records):
        paired = [name for name in paired if layout.is_class_pair(record, name)]
        if not log.main:
            yield record
            continue
        if log.main[0] not in paired:
            raise GlueDiagError(
                f"In {log.file}, {log.main[0]} of doc_id {record['doc_id']} is not the right "
                "choice and the likeliest, and the task has no other metric.",
                "Add acc to the task's metrics, and run it again.",
            )
        gold, answer = record[log.main[0]]
        yield {**record, "metrics": [RIGHT], RIGHT: float(gold == answer)}
    # A task's own function, such as CB's, may average the classes in any way.
    aggregations = {m["metric"]: m.get("aggregation") for m in config.get("metric_list") or ()}
    log.class_metrics = [n for n in paired if aggregations.get(n) in (None, _BY_CLASS[n])]


def _metrics_of(record: Record) -> Sequence[str]:
    return record.get("metrics") or [key for key in record if key not in _NOT_METRICS]


def _with_filters(records: Iterator[Record], config: Record) -> Iterator[Record]:
    """Early versions do not name a record's filter, but write a document's in the task's order."""
    names = [each["name"] for each in config.get("filter_list") or ()] or ["none"]
    seen: Counter[Any] = Counter()
    for record in records:
        turn = seen[record["doc_id"]]
        seen[record["doc_id"]] += 1
        yield {**record, "filter": names[turn % len(names)] if config else f"filter-{turn + 1}"}


def _add_items(
    log: TaskLog, records: Iterator[Record], left_out: set[str], config: Record
) -> dict[str, str]:
    """Make an item of each document's records, and return our name for each `metric,filter`."""
    if (first := next(records, None)) is None:
        raise GlueDiagError(f"{log.file} is empty.", "Let the harness finish, or remove the file.")
    layout = lm_eval_items.Layout(first, config)
    records = chain([first], records)
    if "filter" not in first and (config or not layout.ranked):
        records = _with_filters(records, config)
    if not _BY_CLASS.keys().isdisjoint(first):
        records = _pairs_as_scores(log, records, layout, config)
    names: dict[tuple[str, str], str] = {}
    items: dict[Any, Item] = {}
    repeats = set()
    main = None
    for record in records:
        doc_id, through = record["doc_id"], record.get("filter", "none")
        main = main or through
        if (item := items.get(doc_id)) is None:
            item = items[doc_id] = layout.item(record)
        for metric in _metrics_of(record):
            value: Any = record.get(metric)
            if metric in left_out or not is_score(value):
                continue
            if (name := names.get((metric, through))) is None:
                name = names[metric, through] = metric if through == main else f"{metric}:{through}"
            if name in item.values:
                repeats.add(doc_id)
                if item.values[name] != value or item.fields != record["doc"]:
                    raise GlueDiagError(
                        f"{log.file} has doc_id {doc_id} twice, with different results.",
                        "If two runs or tasks were written to one file, split them.",
                    )
            item.values[name] = value
            item.answers[name] = layout.answer(record, item, metric)
    if repeats:
        message = f"{log.file} repeats {counted(len(repeats), 'document')}. Each is counted once."
        log.findings.append(notice("repeated-ids", message))
    log.items = [items[doc_id] for doc_id in sorted(items)]
    if any(through != main for _, through in names):
        full = {name: f"{metric}:{through}" for (metric, through), name in names.items()}
        for item in log.items:
            item.values = {full[name]: value for name, value in item.values.items()}
            item.answers = {full[name]: answer for name, answer in item.answers.items()}
        names = {key: full[name] for key, name in names.items()}
    return {",".join(key): name for key, name in names.items()}
