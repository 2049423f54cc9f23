"""Several models' logs to one Suite and their Models."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from glue_diag.errors import GlueDiagError, listing, option
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs.answers import Aligned, choice_labels, graded_run, labelled_run, scores_of
from glue_diag.logs.classes import RIGHT, class_metrics
from glue_diag.logs.items import LM_EVAL, Item, Row, TaskLog, letter, shared_start
from glue_diag.logs.join import join
from glue_diag.logs.metrics import check_logs, choose_metrics, item_scores
from glue_diag.logs.models import Logged
from glue_diag.logs.topics import slice_items
from glue_diag.runs.load import Inputs
from glue_diag.runs.run import Run
from glue_diag.stats.means import round_range
from glue_diag.stats.metrics import Metric, mean_metric
from glue_diag.suites.manifest import read_annotation
from glue_diag.suites.suite import Slice, Suite
from glue_diag.suites.targets import Graded

_TITLES = {"acc": "Accuracy", "choice": "Accuracy"}


def load_logs(
    logged: Sequence[Logged],
    *,
    metric: str | Sequence[str] | None,
    slice_by: Sequence[str],
    table: str | Path | None,
    partial: bool,
) -> Inputs:
    logs = [log for model in logged for log in model.logs]
    if len(harnesses := {log.harness: log.file for log in logs}) > 1:
        raise GlueDiagError(
            f"These are logs of {listing(f'{name} ({file})' for name, file in harnesses.items())}.",
            "Harnesses prompt and score in their own ways, so score each one's logs apart.",
        )
    by_class = class_metrics(logs)
    chosen, findings = choose_metrics(logs, metric, by_class)
    names = item_scores(chosen, by_class)
    for model in logged:
        found = dict.fromkeys(check_logs(model.logs, chosen, by_class))
        findings += [replace(finding, model=model.name) for finding in found]
    rows, aligned, joined = join(logged, names, partial=partial)
    items, runs = [item for _, item in rows], [run for seeds in aligned for run in seeds]
    values = [{name: scores_of(run, name) for name in names} for run in runs]
    every = {name: np.concatenate([own[name] for own in values]) for name in names}
    every = {name: scores[~np.isnan(scores)] for name, scores in every.items()}
    means = {
        name: mean_metric(name, _TITLES.get(name, name), *round_range(every[name]))
        for name in names
    }
    if not np.isin(every[names[0]], (0, 1)).all():
        findings.append(_graded(means[names[0]]))

    labels, answered = _answers(items, runs, means[names[0]])
    _require_classes([name for name in chosen if name in by_class], names[0], labels)
    metrics = tuple(dict.fromkeys((means | by_class)[name] for name in chosen))
    seeds = (seed for model in logged for seed in model.seeds)
    replicates = (replicate for model in logged for replicate in model.source.replicates)
    complete = iter(
        replace(
            run,
            files=tuple(log.file for log in seed),
            recorded_names=tuple(log.model for log in seed if log.model),
            values=own_values,
            attributes=replicate,
        )
        for run, seed, own_values, replicate in zip(
            answered, seeds, values, replicates, strict=True
        )
    )
    models = [m.source.model([next(complete) for _ in m.seeds]) for m in logged]
    slices, sliced = slice_items(rows, slice_by, table)
    suite = _suite(rows, labels, slices, names)
    findings += [*joined, *_same_items(rows, suite), *_glue_run(logs), *sliced]
    return Inputs(suite, models, metrics, findings)


def _require_classes(counting: Sequence[str], first: str, labels: Sequence[str]) -> None:
    """A run has one answer for each item, and the metrics that count classes read that."""
    if counting and first != RIGHT:
        raise GlueDiagError(
            f"{counting[0]} counts the answers of {RIGHT}, and those of {first} may differ.",
            f"Put {counting[0]} first in {option('metric')}.",
        )
    if counting and not labels:
        raise GlueDiagError(
            f"{counting[0]} counts classes, and the choices in these logs cannot stand as such: "
            f"there are too many, or the likeliest do not give the harness's {RIGHT}.",
            f"Use {option('metric', RIGHT)}.",
        )


def _glue_run(logs: Sequence[TaskLog]) -> list[Finding]:
    """A notice where several of GLUE's tasks are pooled, which is not how GLUE averages them."""
    files = read_annotation("benchmarks/glue.toml")["files"].values()
    tasks = {log.task for log in logs if log.harness == LM_EVAL}
    if len(tasks & {file.get("lm_eval") for file in files}) < 2:
        return []
    message = (
        "The overall figure pools the items of GLUE's tasks, and is not the GLUE score. For the "
        "official metrics and their mean, give the same paths to `glue-diag benchmark score`."
    )
    return [notice("not-glue-score", message)]


def _same_items(rows: Sequence[Row], suite: Suite) -> list[Finding]:
    """A warning if one task asks another's questions again, as TruthfulQA's mc1 and mc2 do."""
    tasks, task_of = np.unique([log.task for log, _ in rows], return_inverse=True)
    first_rows = np.unique(suite.families, return_index=True)[1]
    asked_first = task_of[first_rows[suite.families]]
    repeated = np.bincount(task_of, asked_first != task_of) > np.bincount(task_of) / 2
    if not repeated.any():
        return []
    again = repeated.argmax()
    earlier = asked_first[(task_of == again) & (asked_first != again)][0]
    message = (
        f"{tasks[again]} asks the items of {tasks[earlier]} again, so the overall figure counts "
        f"them more than once, and is no task's own. Choose with {option('task')}."
    )
    return [warning("same-items", message)]


def _graded(metric: Metric) -> Finding:
    return notice(
        "graded",
        f"{metric.name} is graded, and taken to run from {metric.lowest:g} to {metric.highest:g}. "
        "Scores are its mean. For errors and the rows fixed or broken, an answer is right above "
        f"{metric.middle:g}.",
    )


def _answers(
    items: Sequence[Item], runs: Sequence[Aligned], metric: Metric
) -> tuple[tuple[str, ...], list[Run]]:
    """The labels and each run's choices among them, or else no labels and right or wrong."""
    if labels := choice_labels(items):
        labelled = []
        for run in runs:
            if (answered := labelled_run(items, run, metric.name, len(labels))) is None:
                break
            labelled.append(answered)
        else:
            return labels, labelled
    return (), [graded_run(run, metric.name, metric.middle) for run in runs]


def _suite(
    rows: Sequence[Row], labels: tuple[str, ...], slices: tuple[Slice, ...], metrics: list[str]
) -> Suite:
    tasks, items = sorted({log.task for log, _ in rows}), [item for _, item in rows]
    texts = {
        "context": [item.context for item in items],
        "question": [item.question for item in items],
    }
    if any(item.choices and tuple(item.choices) != labels for item in items):
        marks = [f"{letter(at)}. " for at in range(max(len(item.choices) for item in items))]
        texts["choices"] = ["\n".join(map(str.__add__, marks, item.choices)) for item in items]
    # The same item under two tasks, or twice in one, is not two observations.
    families: dict[object, str] = {}
    return Suite(
        name=_name(tasks),
        source=rows[0][0].file,
        ids=_distinct([f"{log.task}/{item.id}" if tasks[1:] else item.id for log, item in rows]),
        labels=labels,
        gold=np.array([item.gold if labels else 0 for item in items]),
        texts={role: column for role, column in texts.items() if any(column)},
        slices=slices,
        metrics=tuple(metrics),
        family_names=[families.setdefault(item.content, str(len(families))) for item in items],
        target=Graded(rows[0][0].harness, () if labels else [item.target for item in items]),
        unhashed=("context",),
    )


def _distinct(ids: list[str]) -> list[str]:
    """The ids, with any repeats numbered. Two partial runs may use one id for different items."""
    uses: Counter[str] = Counter()
    for position, id in enumerate(ids):
        uses[id] += 1
        if uses[id] > 1:
            ids[position] = f"{id} ({uses[id]})"
    return ids


def _name(tasks: Sequence[str]) -> str:
    """What the tasks' names share, or else the first few.

    >>> _name(["mmlu_anatomy", "mmlu_astronomy"]), _name(["arc", "boolq"])
    ('mmlu', 'arc+boolq')
    """
    if len(tasks) == 1:
        return tasks[0] or "logs"
    common = "_".join(shared_start([task.replace(":", "_").split("_") for task in tasks]))
    return common or ("+".join(tasks) if len(tasks) < 4 else f"{len(tasks)} tasks")
