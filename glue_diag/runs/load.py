"""Predictions, in files or in memory, to Models on a suite."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.bundles import Member
from glue_diag.readers.column_names import HEADER_NAMES
from glue_diag.readers.files import STDIN, expand_home, read_table
from glue_diag.readers.memory import from_memory
from glue_diag.readers.one_score import named_class
from glue_diag.readers.predictions import Predictions, find_predictions, with_header
from glue_diag.readers.table import Table
from glue_diag.runs.align import align, refuse_conflicts, rows_if_one_based
from glue_diag.runs.answers import Decoder
from glue_diag.runs.checks import diagnose, one_based_doubt
from glue_diag.runs.folders import submission_file
from glue_diag.runs.long import Stretch, splitting_hint
from glue_diag.runs.options import Reading
from glue_diag.runs.replicates import replicate_words
from glue_diag.runs.run import UNANSWERED, Model, Run
from glue_diag.runs.source import Source
from glue_diag.runs.verify import proves_alignment, verify
from glue_diag.runs.wide import seed_columns
from glue_diag.runs.written import load_written
from glue_diag.stats.arrays import Ints
from glue_diag.stats.metrics import Metric
from glue_diag.suites.manifest import DEFAULT_SUITE, TWO_WAY_SUITE
from glue_diag.suites.suite import UNLABELLED, Suite
from glue_diag.suites.targets import Written


class Inputs(NamedTuple):
    """Everything that was read, ready to be scored."""

    suite: Suite
    models: list[Model]
    metrics: tuple[Metric, ...]
    findings: list[Finding]
    whole: Suite | None = None
    """The suite as it was read, if rows have since been dropped from it."""

    def labelled(self) -> "Inputs":
        """These inputs without the rows that have no gold."""
        rows = np.flatnonzero(self.suite.gold != UNLABELLED)
        if len(rows) == len(self.suite):
            return self
        models = [model.take(rows) for model in self.models]
        return self._replace(suite=self.suite.take(rows), models=models, whole=self.suite)


class Tables:
    """Opens the seeds of a command's models. A pipe can be read only once, so it is kept."""

    def __init__(self, extra_names: Sequence[str]) -> None:
        self._names = (*HEADER_NAMES, *extra_names)
        self._kept: dict[str, Table] = {}

    def open(self, source: Source, seed: int, suite: Suite | None = None) -> Table:
        value = source.seeds[seed]
        names = (*self._names, suite.id_column) if suite and suite.id_column else self._names
        if isinstance(value, Table):
            return value
        if isinstance(value, Stretch):
            return value.table
        if isinstance(value, Member):
            return value.table(names)
        if not isinstance(value, str):
            label = f"{source.name} (seed {seed + 1})" if source.seeds[1:] else source.name
            return from_memory(label, value, self._names)
        if value not in self._kept:
            # Before the suite is known, a submission may be GLUE's or SuperGLUE's.
            suites = [suite.name] if suite and suite.builtin else [DEFAULT_SUITE, TWO_WAY_SUITE]
            members = list(filter(None, map(submission_file, suites)))
            self._kept = {path: table for path, table in self._kept.items() if _is_pipe(path)}
            self._kept[value] = read_table(_in_folder(value, members), names, members)
        return self._kept[value]

    def whole(self, source: Source, seed: int, suite: Suite | None = None) -> Stretch:
        table = self.open(source, seed, suite)
        return Stretch(table, _files(table, source.seeds[seed]))


def _files(table: Table, origin: Any) -> tuple[str, ...]:
    """The name of the file that a table came from, or nothing if it was given in memory."""
    if isinstance(origin, Stretch):
        return origin.files
    return (table.source,) if isinstance(origin, str | Table | Member) else ()


def _is_pipe(path: str) -> bool:
    return path == STDIN or expand_home(path).is_fifo()


def _in_folder(path: str, members: Sequence[str]) -> str:
    """An unpacked submission stands for the file in it, as a zipped one does."""
    inside = (str(Path(path, member)) for member in members)
    return next(filter(os.path.isfile, inside), path)


def load_model(
    source: Source, tables: Tables, suite: Suite, reading: Reading
) -> tuple[Model, list[Finding]]:
    runs, findings = [], []
    for seed, value in enumerate(source.seeds):
        table = tables.open(source, seed, suite)
        try:
            read, found = _load_columns(table, source, suite, reading, value)
        except GlueDiagError as error:
            if hint := splitting_hint(table, suite, reading.options.id_column):
                raise GlueDiagError(error.cause, hint) from None
            raise
        runs += [replace(run, attributes=source.replicate(seed)) for run in read]
        findings += found
    model = source.model(runs)
    seeds = replicate_words([model]).many
    if not (model.answered & (suite.gold != UNLABELLED)).any():
        raise GlueDiagError(
            f"The files of {source.name} have no row in common.",
            f"Files under one name are {seeds}. If these are parts of one run, join them first.",
        )
    if copies := len(runs) - len(set(model.originals)):
        message = (
            f"{copies} of the {len(runs)} {seeds} of {source.name} repeat another answer for "
            "answer. They count in the mean, but do not narrow its interval."
        )
        findings.append(notice("repeated-seed", message))
    if any((model.answered != (run.answers != UNANSWERED)).any() for run in runs):
        shared = int(model.answered.sum())
        message = f"The {seeds} of {source.name} are scored on the {shared:,} rows that all answer."
        findings.append(warning("partial", message))
    return model, [replace(finding, model=source.name) for finding in dict.fromkeys(findings)]


def _load_columns(
    table: Table, source: Source, suite: Suite, reading: Reading, origin: Any
) -> tuple[list[Run], list[Finding]]:
    """A run for each of the model's columns in one file."""
    table = with_header(table, suite.vocabulary, source.columns)
    columns = seed_columns(table, source.columns, suite.vocabulary, reading.options)
    if len(columns) < 2:
        column = columns[0] if columns else reading.column
        run, findings = load_run(table, suite, replace(reading, column=column), origin)
        return [run], findings
    reading = replace(reading, model_columns=(*reading.model_columns, *columns))
    message = f"{table.source}: read {listing(map(quoted, columns), 20)} as seeds of {source.name}."
    runs: list[Run] = []
    findings = [notice("columns", message)]
    for column in columns:
        seed = f"{table.source} ({column})"
        run, found = load_run(table, suite, replace(reading, column=column), origin, seed)
        # What was read beside the first seed was read beside all.
        findings += [finding for finding in found if not runs or finding.code != "columns"]
        runs.append(run)
    return runs, findings


def load_run(
    table: Table, suite: Suite, reading: Reading, origin: Any, name: str = ""
) -> tuple[Run, list[Finding]]:
    """Read one run. `name` is what the checks call it, if the file's name would not tell."""
    if isinstance(suite.target, Written):
        return load_written(table, suite, suite.target, reading.options)
    scored_class = named_class(reading.labels, suite.vocabulary)
    # A file in the suite's own order never needs the index of all ids, which is slow to build.
    first_ids = set(suite.ids[:1000])
    file = find_predictions(
        table,
        suite.vocabulary,
        lambda key: key in first_ids or key in suite.row_of,
        suite_id_column=suite.id_column,
        id_column=reading.options.id_column,
        column=reading.column,
        by_order=reading.options.by_order,
        extract=reading.options.extract,
        model_columns=reading.model_columns,
        scored_class=scored_class,
    )
    if scored_class and file.scores and scored_class in file.scores.classes:
        reading = replace(reading, labels=None)
    rows, aligned = align(file.table, file.ids, suite, reading.options)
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
    replies = None
    if file.replies:
        reply_of = dict(zip(rows.tolist(), file.replies, strict=True))
        replies = [reply_of.get(row, "") for row in range(len(suite))]
    findings += _faults(name or table.source, file, rows, answers, suite)
    run = Run(answers, probabilities, _files(table, origin), file.columns, replies=replies)
    return run, findings


def _faults(name: str, file: Predictions, rows: Ints, answers: Ints, suite: Suite) -> list[Finding]:
    """What suggests that a run is broken. `answers` are in the suite's order."""
    doubts = []
    shifted = None if file.ids is None else rows_if_one_based(file.ids, suite)
    if shifted is not None and not proves_alignment(file, suite):
        doubt = one_based_doubt(name, answers[rows], rows, shifted, suite)
        doubts = [doubt] if doubt else []
    fault = diagnose(name, answers, suite)
    if fault is None or (doubts and fault.code in ("row-shift", "chance")):
        return doubts
    varied = len(np.unique(answers[rows])) > 1
    if suite.adversarial and fault.code in ("chance", "constant") and varied:
        fault = replace(fault, severity="notice")
    return [*doubts, fault]
