"""Logs of a task that `suite export --for lm-eval` wrote, as predictions on its suite."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glue_diag.errors import GlueDiagError, counted, listing, offer, option
from glue_diag.findings import Finding, notice
from glue_diag.logs.items import TaskLog
from glue_diag.readers.probabilities import softmax
from glue_diag.readers.table import Table
from glue_diag.runs.source import Source
from glue_diag.suites.load import load_suite
from glue_diag.suites.manifest import builtin_manifests
from glue_diag.suites.suite import Suite

MARK = "glue_diag"
"""The field of each document that has its id, its suite and that suite's labels and hash.

In a collection's tasks it also has the suite's `position` there.
"""


def task_name(name: str) -> str:
    """What lm-evaluation-harness calls the task of a suite, or the group of a collection.

    >>> task_name("Negation-NLI")
    'glue_diag_negation_nli'
    """
    return "_".join([MARK, *re.findall("[a-z0-9]+", name.casefold())])


def is_exported(log: TaskLog) -> bool:
    return bool(log.items) and isinstance(log.items[0].fields.get(MARK), dict)


def has_replies(log: TaskLog) -> bool:
    """Whether the task was exported with `--generate`."""
    return log.items[0].reply is not None


def load_origins(logs: Sequence[TaskLog]) -> list[Suite]:
    """The suites that the logs were run on, in their collection's order."""
    firsts: list[TaskLog] = []
    for log in logs:
        if not any(_hash(log) == _hash(first) or log.task == first.task for first in firsts):
            firsts.append(log)
    return [_load_origin(log) for log in sorted(firsts, key=_position)]


def on_suite(
    source: Source, seeds: Sequence[Sequence[TaskLog]], suite: Suite, *, alone: bool, partial: bool
) -> Source | None:
    """A model's predictions on one suite. With `partial`, None if any seed lacks that log.

    Where the suite is `alone`, a seed's only log is taken to be meant for it.
    """
    tables = []
    for logs in seeds:
        found = logs if alone and len(logs) == 1 else _logs_for(suite, logs)
        if not found:
            if partial and not alone:
                return None
            who = f"A {source.over} of {source.name}" if len(seeds) > 1 else source.name
            raise GlueDiagError(
                f"{who} has no log for the suite {suite.name}, only of "
                f"{listing(log.task or log.file for log in logs)}.",
                f"Run the task {task_name(suite.name)}"
                + ("" if alone else offer(", or add {} to leave it out there", "partial", True))
                + ".",
            )
        if len(found) > 1:
            raise GlueDiagError(
                f"{found[0].file} and {found[1].file} are both of the suite {suite.name}.",
                f"Choose one with {option('task')}.",
            )
        tables.append(_as_predictions(found[0], suite))
    return replace(source, seeds=tuple(tables), columns=(), wide=False)


def other_suites(seeds: Sequence[Sequence[TaskLog]], suites: Sequence[Suite]) -> list[Finding]:
    """A notice of the logs that are of none of these suites."""
    others = []
    for logs in seeds:
        used = {log.file for suite in suites for log in _logs_for(suite, logs)}
        others += [log.file for log in logs if log.file not in used]
    if not others:
        return []
    message = f"Left out {counted(len(others), 'log')} of other suites: {listing(others, 3)}."
    return [notice("other-tasks", message)]


def _logs_for(suite: Suite, logs: Sequence[TaskLog]) -> list[TaskLog]:
    """The logs with the suite's hash; or else those with its name, which are of an old version."""
    same = [log for log in logs if _hash(log) == suite.fingerprint]
    named = [log for log in same or logs if log.task == task_name(suite.name)]
    return named or same


def _hash(log: TaskLog) -> object:
    return log.items[0].fields[MARK].get("hash")


def _position(log: TaskLog) -> int:
    position = log.items[0].fields[MARK].get("position")
    return position if isinstance(position, int) else 0


def _origin(log: TaskLog) -> str:
    """The name or path that the suite was exported under."""
    return str(log.items[0].fields[MARK].get("suite"))


def _load_origin(log: TaskLog) -> Suite:
    origin = _origin(log)
    if origin not in builtin_manifests() and not os.path.exists(origin):  # noqa: PTH110
        raise GlueDiagError(
            f"{log.file} was run on the suite {origin}, which is no longer there.",
            f"Say where it is now with {option('suite')}.",
        )
    return load_suite(origin)


def _as_predictions(log: TaskLog, suite: Suite) -> Table:
    """Each example's id, with the model's reply or else its score for each label."""
    try:
        marks = [item.fields[MARK] for item in log.items]
        ids = [str(mark["id"]) for mark in marks]
        if has_replies(log):
            answers = {"reply": [item.reply for item in log.items]}
        else:
            answers = _label_scores(log, marks[0]["labels"])
    except (LookupError, TypeError, ValueError):
        raise GlueDiagError(
            f"{log.file} lacks some example's id, or its reply or each label's log-likelihood.",
            "Run the exported task with its output type, choices and metric unchanged.",
        ) from None
    if marks[0].get("hash") != suite.fingerprint:
        raise GlueDiagError(
            f"{log.file} was run on {_origin(log)} as it was exported, and the suite "
            f"{suite.name} is not the same: its hash is {suite.fingerprint}, not "
            f"{marks[0].get('hash')}.",
            f"Name that suite with {option('suite')}, or export this one and run the model again.",
        )
    return Table(log.file, {"id": ids, **answers}, range(1, len(ids) + 1), "item")


def _label_scores(log: TaskLog, labels: Sequence[str]) -> dict[str, list[Any]]:
    """The likeliest label and a probability for each, as a classifier's file would have."""
    scores = np.array([item.answers["acc"].log_likelihoods for item in log.items], np.float64)
    shares = softmax(scores.reshape(len(log.items), len(labels)))
    columns = {"prediction": [labels[top] for top in scores.argmax(axis=1)]}
    if not np.isnan(shares).any():
        columns |= {f"p_{name}": p for name, p in zip(labels, shares.T.tolist(), strict=True)}
    return columns
