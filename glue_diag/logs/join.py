"""Lining up several runs by what their items are, and not by where they stand."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain

from glue_diag.errors import GlueDiagError, counted, listing, offered, option, quoted
from glue_diag.findings import Finding
from glue_diag.logs.items import Item, Row, TaskLog
from glue_diag.logs.models import Logged

Keyed = dict[Hashable, Row]


def join(
    models: Sequence[Logged], metrics: Sequence[str], *, partial: bool
) -> tuple[list[Row], list[list[list[Item | None]]], list[Finding]]:
    """Every scored item, and for each model and seed its own record of each, if it has one."""
    # A samples file that was renamed no longer says which task it is.
    anonymous = any(not log.task for model in models for log in model.logs)
    keyed = [[_keyed(seed, metrics, anonymous) for seed in model.seeds] for model in models]
    every: Keyed = {}
    for rows in chain.from_iterable(keyed):
        for key, row in rows.items():
            every.setdefault(key, row)
    findings = []
    for model, seeds in zip(models, keyed, strict=True):
        if any(len(own) < len(every) for own in seeds):
            lacking = [row for key, row in every.items() if any(key not in own for own in seeds)]
            difference = _difference(model, lacking, len(every))
            if not partial or len(lacking) == len(every):
                raise GlueDiagError(
                    f"The runs are on different items. {difference}",
                    "Run the same tasks with the same limit, choose the shared ones with "
                    f"{option('task')}, or add {option('partial', True)} to compare on the items "
                    "that both have."
                    if offered("partial")
                    else "Run the same tasks with the same limit, or choose the shared ones with "
                    f"{option('task')}.",
                )
            message = f"{difference} Its scores do not compare with those on all the items."
            findings.append(Finding(model.name, "warning", "partial", message))
    aligned = [[_aligned(own, every) for own in seeds] for seeds in keyed]
    return list(every.values()), aligned, findings


def _aligned(own: Keyed, every: Keyed) -> list[Item | None]:
    return [row[1] if row else None for row in map(own.get, every)]


def _keyed(logs: Sequence[TaskLog], metrics: Sequence[str], anonymous: bool) -> Keyed:
    """A run's scored items by content. The n-th copy of one goes with the n-th in another run."""
    rows: Keyed = {}
    copies: Counter[Hashable] = Counter()
    for log in logs:
        task = "" if anonymous else log.task
        for item in log.items:
            key, row = (task, item.content), (log, item)
            if rows.setdefault(key, row) is not row:
                copies[key] += 1
                rows[key, copies[key]] = row
    wanted = set(metrics)
    return {key: row for key, row in rows.items() if row[1].values.keys() >= wanted}


def _difference(model: Logged, lacking: Sequence[Row], total: int) -> str:
    tasks = {log.task for log in model.logs}
    absent = Counter(log.task for log, _ in lacking if log.task not in tasks and log.task)
    start = f"{model.name} lacks {len(lacking):,} of the {counted(total, 'item')}"
    if absent and all(tasks):
        return f"{start}, and has not run {listing(absent, 5)}."
    log, item = lacking[0]
    own_items = (each for own in model.logs if own.task == log.task for each in own.items)
    other = next((each for each in own_items if each.id == item.id), None)
    instead = ""
    if other and other.content != item.content:
        what = "other content" if other.question == item.question else quoted(other.question)
        instead = f", where it has {what}"
    return f"{start}, such as {item.id} of {log.file}, {quoted(item.question)}{instead}."
