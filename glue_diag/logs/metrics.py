"""Choosing among a harness's metrics, and checking ours against the figures that it recorded."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean

from glue_diag.errors import GlueDiagError, counted, listing, option, quoted, suggestion
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs.classes import RIGHT, class_figure
from glue_diag.logs.items import TaskLog
from glue_diag.stats.metrics import Metric

_RIGHT_OR_WRONG = re.compile(r"(.*_)?(acc|accuracy|exact_match|choice)(:.*)?")

Had = Sequence[Collection[str]]
"""For each log, the metrics that it has."""


def choose_metrics(
    logs: Sequence[TaskLog], wanted: str | Sequence[str] | None, by_class: Collection[str]
) -> tuple[list[str], list[Finding]]:
    """The metrics asked for, or else the default, among those of every task and `by_class`."""
    had = [dict.fromkeys(name for item in log.items for name in item.values) for log in logs]
    shared = [name for name in had[0] if all(name in names for names in had)]
    if not shared:
        raise _nothing_shared(logs, had)
    usual = min(shared, key=lambda name: not _RIGHT_OR_WRONG.fullmatch(name))
    if not wanted:
        logged = [name for name in by_class if all(name in log.class_metrics for log in logs)]
        return _default_metric(logs, had, shared + logged, usual)
    shared += by_class
    names: list[str] = []
    for given in [wanted] if isinstance(wanted, str) else wanted:
        # lm-evaluation-harness writes a metric and its filter with a comma between them.
        for part in re.sub(r",none\b", "", given).split(","):
            if names and f"{names[-1]}:{part}" in shared:
                names[-1] += f":{part}"
            else:
                names.append(part.strip())
    if _RIGHT_OR_WRONG.fullmatch(usual):
        names = [usual if n in ("acc", "accuracy") and n not in shared else n for n in names]
    for name in names:
        if name not in shared:
            raise _not_shared(name, logs, had, shared)
    return list(dict.fromkeys(names)), []


def _default_metric(
    logs: Sequence[TaskLog], had: Had, shared: Sequence[str], usual: str
) -> tuple[list[str], list[Finding]]:
    """The metric that the harness leads with in every log, or else `usual`."""
    leading: dict[str, str] = {}
    for log, own in zip(logs, had, strict=True):
        if log.main:
            main = next((name for name in log.main if name in own), log.main[0])
            leading.setdefault(main, log.task or log.file)
    chosen = usual
    if len(leading) == 1 and leading.keys() <= set(shared):
        (chosen,) = leading
    harness, findings = logs[0].harness, []
    if others := listing((name for name in shared if name != chosen), 12):
        message = f"The metric is {harness}'s {chosen}. {option('metric')} can pick {others}."
        findings.append(notice("metric", message))
    if leading.keys() - {chosen}:
        mains = listing((f"{name} for {task}" for name, task in leading.items()), 3)
        why = "is not a score for each item, with higher better"
        if len(leading) > 1 or not all(log.main for log in logs):
            why = "is not the same in every log"
        message = (
            f"The figures are {chosen}, because {harness}'s main metric {why}: it is {mains}. "
            f"Choose with {option('metric')} or {option('task')}."
        )
        findings.append(warning("main-metric", message))
    return [chosen], findings


def _not_shared(name: str, logs: Sequence[TaskLog], had: Had, shared: list[str]) -> GlueDiagError:
    cause = f"{quoted(name)} is not a score for each item"
    remedy = f"{suggestion(name, shared)}Choose {listing(shared, 20, 'or')}"
    if paired := sorted({log.task for log in logs if name in log.class_metrics and log.task}):
        return GlueDiagError(
            f"{quoted(name)} counts the classes of {listing(paired, 4)}. That needs the same "
            f"choices on every item, more than one gold label, and the answers of {RIGHT}.",
            f"{remedy}, or choose tasks with {option('task')}.",
        )
    if not any(name in own for own in had):
        return GlueDiagError(f"{cause} in these logs, with higher better.", f"{remedy}.")
    lacking = sorted({log.task for log, own in zip(logs, had, strict=True) if name not in own})
    return GlueDiagError(
        f"{cause} of {listing(lacking, 4)}.", f"{remedy}, or choose tasks with {option('task')}."
    )


def _nothing_shared(logs: Sequence[TaskLog], had: Had) -> GlueDiagError:
    tasks: dict[str, dict[str, None]] = {}
    for log, names in zip(logs, had, strict=True):
        if not names:
            return GlueDiagError(
                f"{log.file} has no metric that is a mean of items' scores, with higher better.",
                "Perplexity and corpus BLEU are not, and an unscored run has none. Choose other "
                f"tasks with {option('task')}.",
            )
        tasks.setdefault(listing(names, 3), {})[log.task or log.file] = None
    lines = "".join(f"\n  {listing(own, 3)}: {names}" for names, own in tasks.items())
    return GlueDiagError(
        f"These tasks have no metric in common:{lines}",
        f"Give runs of the same tasks, or choose among them with {option('task')}, as in "
        f"{option('task', written=quoted(logs[0].task or 'mmlu*'))}.",
    )


def item_scores(names: Sequence[str], by_class: Collection[str]) -> list[str]:
    """The harness's scores that each item needs for these metrics."""
    return list(dict.fromkeys(RIGHT if name in by_class else name for name in names))


def check_logs(
    logs: Sequence[TaskLog], metrics: Sequence[str], by_class: Mapping[str, Metric]
) -> Iterator[Finding]:
    """Say where one model's logs are not the whole run, or do not give the harness's figure."""
    short, differing, wanted = [], [], set(item_scores(metrics, by_class))
    # What we call r3, the harness calls mcc.
    counting = [by_class[name] for name in metrics if name in by_class]
    checked = {*wanted, *(name for name, metric in by_class.items() if metric in counting)}
    for log in logs:
        yield from log.findings
        scored = [item for item in log.items if item.values.keys() >= wanted]
        if len(scored) < max(log.expected or 0, len(log.items)):
            short.append(f"{log.file} ({len(scored):,} of {log.expected or len(log.items):,})")
            continue
        for name in sorted(log.recorded.keys() & checked):
            if name in by_class:
                ours = class_figure(by_class[name], scored)
            else:
                ours = fmean(item.values[name] for item in scored)
            if not math.isclose(ours, log.recorded[name], rel_tol=1e-6, abs_tol=1e-9):
                differing.append(f"{log.file} ({name} {ours:.4f}, not {log.recorded[name]:.4f})")
    if short:
        yield warning(
            "partial-log",
            f"Not every item of the run has a score in {listing(short, 3)}. The figures are means "
            "over those that do. Look for a cut-off file, or for samples that failed.",
        )
    if differing:
        yield warning(
            "harness-differs",
            f"The items do not give the figure that {logs[0].harness} recorded, in "
            f"{listing(differing, 3)}. The task may aggregate otherwise, or the log was edited.",
        )
    if limited := [log for log in logs if log.expected and log.expected < (log.available or 0)]:
        run = sum(log.expected or 0 for log in limited)
        available = counted(sum(log.available or 0 for log in limited), "item")
        others = " and the logs beside it" if len(limited) > 1 else ""
        message = f"{limited[0].file}{others}: the harness was limited to {run:,} of {available}."
        yield notice("limited-run", message)
