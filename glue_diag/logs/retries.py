"""Which attempt at a task counts, where a harness keeps the logs of those that failed."""

from collections.abc import Sequence

from glue_diag.errors import GlueDiagError, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs.items import TaskLog


def last_attempts(paths: Sequence[Sequence[TaskLog]]) -> tuple[list[list[TaskLog]], list[Finding]]:
    """The logs under each of a model's paths that no other takes the place of."""
    every = [log for logs in paths for log in logs]
    kept: list[list[TaskLog]] = []
    findings = []
    for logs in paths:
        own = []
        for log in logs:
            if successor := _successor(log, logs, every):
                findings.append(_superseded(log, successor))
                continue
            if not log.items:
                raise GlueDiagError(
                    f"{log.file} holds no samples, or only invalidated ones.",
                    "Finish it with `inspect eval-retry`, or run it without --no-log-samples.",
                )
            if not log.attempt.finished:
                findings.append(_unfinished(log))
            own.append(log)
        if own:
            kept.append(own)
    return kept, findings


def _rank(log: TaskLog) -> tuple[bool, bool, bool, float, int]:
    """How far to prefer a log. One recovered from a crash differs only in having more items."""
    attempt = log.attempt
    whole = attempt.finished and not attempt.invalidated
    return bool(log.items), whole, attempt.finished, attempt.started, len(log.items)


def _successor(log: TaskLog, beside: Sequence[TaskLog], every: Sequence[TaskLog]) -> TaskLog | None:
    """A retry of a failed or invalidated log, or a finished run in a failed one's folder."""
    attempt = log.attempt
    if attempt.finished and not attempt.invalidated:
        return None
    rivals = [other for other in every if attempt.id and other.attempt.id == attempt.id]
    if not attempt.finished:
        rivals += [other for other in beside if other.attempt.finished or not log.items]
    same_task = (other for other in rivals if (other.model, other.task) == (log.model, log.task))
    best = max([log, *same_task], key=_rank)
    return None if best is log else best


def _superseded(log: TaskLog, successor: TaskLog) -> Finding:
    attempt = log.attempt
    fault = "invalidated samples" if attempt.finished else f"the status {quoted(attempt.status)}"
    message = f"{log.file} has {fault}, and is left out for {successor.file}."
    if successor.attempt.started < attempt.started:
        return warning("superseded-log", f"{message} That is an older run: name the one you mean.")
    lost = {item.content for item in log.items} - {item.content for item in successor.items}
    if successor.attempt.id != attempt.id and lost:
        return warning("superseded-log", f"{message} That run has other items, and is no retry.")
    return notice("superseded-log", message)


def _unfinished(log: TaskLog) -> Finding:
    message = (
        f"{log.file} has the status {quoted(log.attempt.status)}, so its scores are of a run "
        "that did not finish. `inspect eval-retry` finishes it."
    )
    return warning("unfinished-log", message)
