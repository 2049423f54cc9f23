"""Metrics that count classes, for the logs in which every item has the same choices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glue_diag.errors import quoted
from glue_diag.logs.items import Item, TaskLog
from glue_diag.stats.counts import confusion_matrix, counts_of
from glue_diag.stats.metrics import MACRO_F1, MCC, METRICS, R3, Metric

RIGHT = "acc"
"""The score for each item whose answers are the classes that these metrics count."""


def class_metrics(logs: Sequence[TaskLog]) -> dict[str, Metric]:
    """The metrics that these logs allow, under each name that the harness or a user calls them.

    A name that the harness gives to a score for each item, as SQuAD's f1, keeps that meaning.
    """
    items = [item for log in logs for item in log.items]
    if not (classes := _classes(items)):
        return {}
    correlation = R3 if R3.offered(len(classes)) else MCC
    metrics = {correlation.name: correlation, MCC.name: correlation, MACRO_F1.name: MACRO_F1}
    # Only the harness can say that the second choice is the positive class.
    if len(classes) == 2 and all("f1" in log.class_metrics for log in logs):
        description = f"the F1 of the class {quoted(classes[1])}"
        metrics["f1"] = replace(METRICS["positive_f1"], name="f1", description=description)
    taken = {name for item in items for name in item.values}
    return {name: metric for name, metric in metrics.items() if name not in taken}


def _classes(items: Sequence[Item]) -> Sequence[str]:
    """The choices, if all the items have the same, and the right one is not always one of them."""
    choices = items[0].choices if items else ()
    for item in items:
        answer = item.answers.get(RIGHT)
        if item.choices != choices or item.gold is None or not answer or answer.choice is None:
            return ()
    varied = len({item.gold for item in items}) > 1
    return choices if varied and len(set(choices)) == len(choices) else ()


def class_figure(metric: Metric, items: Sequence[Item]) -> float:
    """The metric's value on one task's items."""
    gold = np.array([item.gold for item in items])
    answers = np.array([item.answers[RIGHT].choice for item in items])
    return float(metric.compute(counts_of(confusion_matrix(gold, answers, len(items[0].choices)))))
