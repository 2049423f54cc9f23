"""A run of lm-evaluation-harness as a submission. Its logs have both the answers and the gold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from glue_diag.benchmark.gold import TaskGold, gold_from
from glue_diag.benchmark.tasks import TaskFile, benchmarks
from glue_diag.errors import GlueDiagError, counted, listing, option
from glue_diag.findings import Finding, notice
from glue_diag.logs.classes import RIGHT, class_metrics
from glue_diag.logs.find import Search
from glue_diag.logs.items import LM_EVAL, STAMP, TaskLog
from glue_diag.logs.lighteval_files import DETAILS_NAME
from glue_diag.logs.lm_eval import task_of
from glue_diag.logs.metrics import check_logs
from glue_diag.logs.models import read_models
from glue_diag.readers.bundles import Member
from glue_diag.readers.files import source_name
from glue_diag.readers.table import Table
from glue_diag.runs.source import Source


class HarnessRun(NamedTuple):
    logs: Mapping[TaskFile, TaskLog]
    findings: list[Finding]


def logged_tasks() -> dict[str, TaskFile]:
    """The files of a submission, under the names that the harness gives their tasks."""
    return {file.lm_eval: file for b in benchmarks() for file in b.files if file.lm_eval}


def read_run(label: str, search: Search, wanted: Mapping[str, TaskFile]) -> HarnessRun:
    """The logs of the `wanted` tasks among those that were found at `label`."""
    found = [(kind, path) for kind, path in search.logs if _task(kind, path) in wanted]
    if not found:
        return HarnessRun({}, [])
    model, *others = read_models(Source(label, (label,)), [found], (), None)[0]
    if others:
        raise GlueDiagError(
            f"{label} has the runs of several models: {listing(m.name for m in (model, *others))}.",
            "Give each model's own folder.",
        )
    findings = [*search.findings]
    for log in model.logs:
        _require_classes(log, wanted[log.task])
        by_class = class_metrics([log])
        findings += check_logs([log], [RIGHT, *by_class], by_class)
    message = (
        f"{label} is a run of {LM_EVAL}: its answers are to the harness's prompts, on the dev "
        "sets. The scores do not compare with the leaderboard's, which are on the test sets."
    )
    findings.append(notice("harness-run", message))
    if unused := [source_name(each[1]) for each in search.logs if each not in found]:
        left_out = f"{label}: left out {counted(len(unused), 'log')}: {listing(unused, 3)}."
        findings.append(notice("other-tasks", left_out))
    return HarnessRun({wanted[log.task]: log for log in model.logs}, findings)


def is_named_as_log(member: Member) -> bool:
    """Whether a file has the name that lm-evaluation-harness or lighteval gives a task's items."""
    path = Path(member.path)
    return bool(STAMP.search(path.name) and (task_of(path) or DETAILS_NAME.fullmatch(path.name)))


def refuse_packed_logs(label: str, members: Sequence[Member]) -> None:
    """A log in a zip is named after its task, and would be taken for that task's predictions."""
    tasks = logged_tasks()
    for member in members:
        if is_named_as_log(member) and task_of(Path(member.path)) in tasks:
            raise GlueDiagError(
                f"{label} has {LM_EVAL}'s logs, such as {member.path.name}, which are not read "
                "from a zip.",
                "Unpack it, and give the folder.",
            )


def _task(harness: str, path: Path) -> str:
    return task_of(path) if harness == LM_EVAL else ""


def _require_classes(log: TaskLog, file: TaskFile) -> None:
    """The harness lists a task's choices in the order of Hugging Face's labels, as `file` does."""
    for item in log.items:
        answer = item.answers.get(RIGHT)
        has_classes = len(item.choices) == len(file.labels) and item.gold is not None
        is_own_label = item.gold == item.fields.get("label", item.gold)
        if not (has_classes and is_own_label and answer and answer.choice is not None):
            raise GlueDiagError(
                f"{log.file} is not a scored run of {LM_EVAL}'s own {log.task}: doc_id {item.id} "
                f"is not a choice among {file.name}'s {len(file.labels)} labels, in their order.",
                "Run the task with its choices, target and metrics unchanged, or give the log to "
                "`glue-diag score`.",
            )


def logged_answers(log: TaskLog, file: TaskFile) -> Table:
    """The run's answers, as a submission's file would have them."""
    answers = [file.labels[item.answers[RIGHT].choice or 0] for item in log.items]
    return _table(log, {file.id_name: list(map(str, range(len(answers)))), "prediction": answers})


def logged_gold(log: TaskLog, file: TaskFile) -> TaskGold:
    """The examples and labels that the run was scored on."""
    names = [name for name, value in log.items[0].fields.items() if isinstance(value, str)]
    texts = {name: [str(item.fields.get(name, "")) for item in log.items] for name in names}
    return gold_from(file, _table(log, texts | {"gold_label": _gold_labels(log, file)}))


def require_same_examples(log: TaskLog, file: TaskFile, gold: TaskGold) -> None:
    """Answers are matched to the gold by position, which only the same examples allow."""
    ours = [gold.suite.gold_text(row) for row in range(len(gold.suite))]
    if _gold_labels(log, file) == ours:
        return
    difference = "their labels differ"
    if len(log.items) != len(ours):
        difference = f"it has {counted(len(log.items), 'row')}, not {len(ours):,}"
    raise GlueDiagError(
        f"{log.file} was not run on the examples of {gold.source}: {difference}.",
        f"Run every model on the whole task. Without {option('gold')}, a run that is scored alone "
        "has its own labels.",
    )


def _gold_labels(log: TaskLog, file: TaskFile) -> list[str]:
    return [file.labels[item.gold or 0] for item in log.items]


def _table(log: TaskLog, columns: dict[str, list[str]]) -> Table:
    return Table(log.file, columns, range(1, len(log.items) + 1), "item")
