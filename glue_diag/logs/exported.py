"""Logs of a task that `suite export --for lm-eval` wrote, as predictions on its suite."""

import os
from collections.abc import Sequence

import numpy as np

from glue_diag.errors import GlueDiagError, option
from glue_diag.logs.items import TaskLog
from glue_diag.readers.probabilities import softmax
from glue_diag.readers.table import Table
from glue_diag.suites.load import load_suite
from glue_diag.suites.manifest import builtin_manifests
from glue_diag.suites.suite import Suite

MARK = "glue_diag"
"""The field of each document that has its id, its suite and that suite's labels and hash."""


def is_exported(log: TaskLog) -> bool:
    return isinstance(log.items[0].fields.get(MARK), dict)


def _origin(log: TaskLog) -> str:
    """The name or path that the suite was exported under."""
    return str(log.items[0].fields[MARK].get("suite"))


def load_origin(log: TaskLog) -> Suite:
    origin = _origin(log)
    if origin not in builtin_manifests() and not os.path.exists(origin):  # noqa: PTH110
        raise GlueDiagError(
            f"{log.file} was run on the suite {origin}, which is no longer there.",
            f"Say where it is now with {option('suite')}.",
        )
    return load_suite(origin)


def as_predictions(logs: Sequence[TaskLog], suite: Suite) -> Table:
    """An id and a score for each label, as a classifier's file would have."""
    if len(logs) > 1:
        raise GlueDiagError(
            f"{logs[0].file} and {logs[1].file} are of different tasks, and one is a suite's.",
            f"Choose one with {option('task')}.",
        )
    (log,) = logs
    try:
        marks = [item.fields[MARK] for item in log.items]
        ids, labels = [str(mark["id"]) for mark in marks], marks[0]["labels"]
        scores = np.array([item.answers["acc"].log_likelihoods for item in log.items], np.float64)
        shares = softmax(scores.reshape(len(ids), len(labels)))
        table = {"id": ids, "prediction": [labels[top] for top in scores.argmax(axis=1)]}
        if not np.isnan(shares).any():
            table |= {f"p_{name}": p for name, p in zip(labels, shares.T.tolist(), strict=True)}
    except (LookupError, TypeError, ValueError):
        raise GlueDiagError(
            f"{log.file} lacks the log-likelihood of each label for each example.",
            "Run the exported task with its output type, choices and metric unchanged.",
        ) from None
    if marks[0].get("hash") != suite.fingerprint:
        raise GlueDiagError(
            f"{log.file} was run on {_origin(log)} as it was exported, and the suite "
            f"{suite.name} is not the same: its hash is {suite.fingerprint}, not "
            f"{marks[0].get('hash')}.",
            f"Name that suite with {option('suite')}, or export this one and run the model again.",
        )
    return Table(log.file, table, range(1, len(ids) + 1), "item")
