"""A submission's diagnostic files, scored as `score` scores them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any, TypeVar

import numpy as np

from glue_diag.analysis.analyze import analyze
from glue_diag.analysis.inputs import Order
from glue_diag.analysis.public import results_of
from glue_diag.analysis.records import Comparison, Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.bundles import Member
from glue_diag.benchmark.records import Key, TaskComparison, TaskScore
from glue_diag.benchmark.submission import Submission
from glue_diag.benchmark.tasks import Part
from glue_diag.errors import GlueDiagError
from glue_diag.suites import cache
from glue_diag.suites.columns import header_names
from glue_diag.suites.load import build_suite, load_suite
from glue_diag.suites.manifest import Manifest, builtin_manifest
from glue_diag.suites.suite import OVERALL, UNLABELLED, Suite

T = TypeVar("T", TaskScore, TaskComparison)
Runs = Mapping[str, tuple[Any, Order | None]]
"""For each submission, its diagnostic file and its `--labels`."""


def diagnostic_suite(part: Part, held: Sequence[Member]) -> Suite:
    """A labelled copy among the gold files, or else the built-in suite."""
    manifest = builtin_manifest(part.suite or "")
    copies = list(_labelled_copies(part, manifest, held))
    for copy in copies:
        if copy.fingerprint == manifest.identity.fingerprint:
            return copy
    if not copies:
        return load_suite(manifest.name)
    # Hugging Face's exports have the labels, but not the tags.
    if cache.cached_data(manifest) is not None:
        builtin = load_suite(manifest.name)
        if np.array_equal(builtin.gold, copies[0].gold):
            return builtin
    return replace(copies[0], builtin=False)


def _labelled_copies(part: Part, manifest: Manifest, held: Sequence[Member]) -> Iterator[Suite]:
    for member in held:
        with suppress(GlueDiagError):
            table = member.table(header_names(manifest.columns))
            names = {str(number): label for number, label in enumerate(part.labels)}
            named = {c: [names.get(t, t) for t in table.text(c)] for c in table.find(["label"])}
            suite = build_suite(replace(table, columns=table.columns | named), manifest)
            # Without its sentences, the file could as well be someone's predictions.
            if suite.texts and (suite.gold != UNLABELLED).any():
                yield suite


def diagnostic_run(submission: Submission, part: Part, suite: Suite) -> Any:
    """What `analyze` takes for this file: a path if one leads to it, so that errors give lines."""
    file = submission.files[part]
    if not isinstance(file, Member):
        return file
    if file.entry is None or (suite.builtin and file.path.name == part.file):
        return file.file
    return submission.table(part).columns


def score_diagnostic(runs: Runs, part: Part, suite: Suite, settings: Settings) -> Results:
    files = {name: file for name, (file, _) in runs.items()}
    labels = {name: order for name, (_, order) in runs.items() if order}
    metrics = list(part.metrics.values())
    try:
        analysis = analyze(files, suite, labels=labels, metric=metrics, **asdict(settings))
    except GlueDiagError as error:
        if not re.search(r"--(?!labels)\w", error.remedy):
            raise
        elsewhere = f" Only `glue-diag score` has that option: here, mend {part.file} or remove it."
        raise GlueDiagError(error.cause, error.remedy + elsewhere) from None
    return results_of(analysis)


def diagnostic_scores(part: Part, results: Results) -> Iterator[TaskScore]:
    for key, metric in zip(part.metrics, results.metrics, strict=True):
        yield _on_benchmark(TaskScore, results.overall(results.names[0], metric), part, key)


def diagnostic_comparisons(
    runs: Runs, part: Part, suite: Suite, settings: Settings
) -> Iterator[TaskComparison]:
    """The second of two runs against the first."""
    results = score_diagnostic(runs, part, replace(suite, slices=suite.slices[:1]), settings)
    for key, metric in zip(part.metrics, results.metrics, strict=True):
        if c := results.comparison(results.pairs[0], OVERALL, metric):
            yield _on_benchmark(TaskComparison, c, part, key)


def _on_benchmark(kind: type[T], record: Score | Comparison, part: Part, metric: str) -> T:
    """A record of a suite's overall slice, as a row of the benchmark's tables."""
    shared = {field.name: getattr(record, field.name) for field in fields(kind)}
    return kind(**shared | Key(metric, "diagnostic", part.benchmark, part.name)._asdict())
