"""Runs whose answers are written out, as numbers or spans of text, and not chosen from labels."""

from collections.abc import Iterator

import numpy as np

from glue_diag.findings import Finding, warning
from glue_diag.readers.table import Table
from glue_diag.runs.align import align, refuse_conflicts
from glue_diag.runs.checks import FEWEST_ROWS
from glue_diag.runs.options import Options
from glue_diag.runs.run import UNANSWERED, Run
from glue_diag.stats.metrics import METRICS
from glue_diag.suites.suite import UNLABELLED, Suite
from glue_diag.suites.targets import Cut, Written


def load_written(
    table: Table, suite: Suite, target: Written, options: Options
) -> tuple[Run, list[Finding]]:
    """Read a table with the column `prediction` and, if it has ids, `id`."""
    cells = table.text("prediction")
    rows, aligned = align(table, table.columns.get("id"), suite, options)
    read = target.read(table, cells, rows)
    repeats = refuse_conflicts(table, rows, np.array(cells, object), suite)
    in_file = Run(read.codes, files=(table.source,), values=read.values, replies=cells)
    line_of = np.full(len(suite), -1)
    line_of[rows] = np.arange(len(rows))
    run = in_file.take(line_of)
    run.answers[line_of < 0] = UNANSWERED
    faults = _faults(table.source, run, suite, target)
    return run, [*table.findings, *aligned, *repeats, *read.findings, *faults]


def _faults(source: str, run: Run, suite: Suite, target: Written) -> Iterator[Finding]:
    """A warning for predictions that look broken rather than weak."""
    rows = np.flatnonzero((run.answers != UNANSWERED) & (suite.gold != UNLABELLED))
    n, metric = len(rows), METRICS[suite.metrics[0]]
    tally = target.tally(
        metric, Cut(rows, suite.gold[rows], np.arange(n), 0), run.answers, run.values
    )
    score = float(metric.compute(tally.total))
    if n >= 10 and len(set(run.take(rows).replies or ())) == 1:
        yield warning(
            "constant",
            f"{source} gives the same answer on all {n:,} rows. It may be a placeholder, or the "
            "model may have collapsed in training.",
        )
    elif n >= FEWEST_ROWS and score < target.luck(n):
        yield warning(
            "chance",
            f"{source} scores {metric.title} {100 * score:.1f}, no better than guessing. Check "
            "that shuffled or length-sorted rows kept their ids.",
        )
