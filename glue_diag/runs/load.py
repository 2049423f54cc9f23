"""Predictions, in files or in memory, to Models on a suite."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.files import STDIN, read_table
from glue_diag.readers.memory import from_memory
from glue_diag.readers.predictions import HEADER_NAMES, find_predictions
from glue_diag.readers.table import Table
from glue_diag.runs.align import align, refuse_conflicts
from glue_diag.runs.answers import Decoder
from glue_diag.runs.checks import diagnose
from glue_diag.runs.options import Reading
from glue_diag.runs.run import UNANSWERED, Model, Run
from glue_diag.runs.sources import Source
from glue_diag.runs.verify import verify
from glue_diag.stats.metrics import Metric
from glue_diag.suites.manifest import DEFAULT_SUITE, TWO_WAY_SUITE, builtin_manifests
from glue_diag.suites.suite import UNLABELLED, Suite


class Inputs(NamedTuple):
    """Everything that was read, ready to be scored."""

    suite: Suite
    models: list[Model]
    metrics: tuple[Metric, ...]
    findings: list[Finding]


class Tables:
    """Opens the seeds of a command's models. A pipe can be read only once, so the last is kept."""

    def __init__(self, extra_names: Sequence[str]) -> None:
        self._names = (*HEADER_NAMES, *extra_names)
        self._kept: dict[str, Table] = {}

    def open(self, source: Source, seed: int, suite: Suite | None = None) -> Table:
        value = source.seeds[seed]
        if isinstance(value, Table):
            return value
        if not isinstance(value, str):
            label = source.name + f" (seed {seed + 1})" * (len(source.seeds) > 1)
            return from_memory(label, value, self._names)
        if value not in self._kept:
            names = (*self._names, *([suite.id_column] if suite and suite.id_column else []))
            members = _submission_files(suite)
            self._kept = {path: table for path, table in self._kept.items() if path == STDIN}
            self._kept[value] = read_table(_in_folder(value, members), names, members)
        return self._kept[value]


def _submission_files(suite: Suite | None) -> list[str]:
    """What the file for this suite is called in a whole submission."""
    manifests = builtin_manifests()
    # Before the suite is known, a submission may be GLUE's or SuperGLUE's.
    names = [suite.name] if suite and suite.builtin else [DEFAULT_SUITE, TWO_WAY_SUITE]
    return [file for name in names if (file := manifests[name].identity.submission_file)]


def _in_folder(path: str, members: Sequence[str]) -> str:
    """An unpacked submission stands for the file in it, as a zipped one does."""
    inside = (str(Path(path, member)) for member in members)
    return next(filter(os.path.isfile, inside), path)


def load_model(
    source: Source, tables: Tables, suite: Suite, reading: Reading
) -> tuple[Model, list[Finding]]:
    runs, findings = [], []
    for seed, value in enumerate(source.seeds):
        run, found = load_run(tables.open(source, seed, suite), suite, reading, value)
        runs.append(run)
        findings += found
    model = Model(source.name, tuple(runs))
    if not (model.answered & (suite.gold != UNLABELLED)).any():
        raise GlueDiagError(
            f"The files of {source.name} have no row in common.",
            "Files under one name are seeds. If these are parts of one run, join them first.",
        )
    if copies := len(runs) - len(set(model.originals)):
        message = (
            f"{copies} of the {len(runs)} seeds of {source.name} repeat another answer for answer. "
            "They count in the mean, but do not narrow its interval."
        )
        findings.append(notice("repeated-seed", message))
    if any((model.answered != (run.answers != UNANSWERED)).any() for run in runs):
        shared = int(model.answered.sum())
        message = f"The seeds of {source.name} are scored on the {shared:,} rows that all answer."
        findings.append(warning("partial", message))
    return model, [replace(finding, model=source.name) for finding in dict.fromkeys(findings)]


def load_run(
    table: Table, suite: Suite, reading: Reading, origin: Any
) -> tuple[Run, list[Finding]]:
    # A file in the suite's own order never needs the index of all ids, which is slow to build.
    first_ids = set(suite.ids[:1000])
    file = find_predictions(
        table,
        suite.vocabulary,
        lambda key: key in first_ids or key in suite.row_of,
        suite_id_column=suite.id_column,
        id_column=reading.id_column,
        column=reading.column,
        by_order=reading.by_order,
        extract=reading.extract,
        model_columns=reading.model_columns,
    )
    rows, aligned = align(file.table, file.ids, suite, reading)
    decoder = Decoder(file, rows, suite, reading)
    given = decoder.answers()
    given_probabilities = decoder.probabilities(given)
    findings = [
        *file.findings,
        *aligned,
        *refuse_conflicts(file.table, rows, given, suite),
        *verify(file, rows, given, suite),
        *decoder.findings,
    ]
    answers = np.full(len(suite), UNANSWERED)
    answers[rows] = given
    probabilities = None
    if given_probabilities is not None:
        probabilities = np.full((len(suite), len(suite.labels)), np.nan)
        probabilities[rows] = given_probabilities
    if fault := diagnose(table.source, answers, suite):
        varied = len(np.unique(given)) > 1
        expected = suite.adversarial and fault.code in ("chance", "constant") and varied
        findings.append(replace(fault, severity="notice") if expected else fault)
    files = (table.source,) * isinstance(origin, str | Table)
    return Run(answers, probabilities, files, file.columns), findings
