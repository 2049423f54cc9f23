"""`score_benchmark`, and what it returns."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

from glue_diag import progress
from glue_diag.analysis.analyze import refuse_warnings
from glue_diag.analysis.inputs import Labels
from glue_diag.analysis.records import as_frame
from glue_diag.analysis.settings import CONFIDENCE, RESAMPLES, Settings
from glue_diag.benchmark.entries import Entry, Marker
from glue_diag.benchmark.records import TaskComparison, TaskScore
from glue_diag.benchmark.scoring import Pair, score_entries
from glue_diag.benchmark.standings import Standings
from glue_diag.benchmark.tasks import benchmarks
from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding
from glue_diag.runs.sources import PathLike, Runs, gather, require_model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class BenchmarkScores:
    """The scores of some submissions. Each table is made anew, with the fields of the JSON."""

    _standings: Standings

    def __repr__(self) -> str:
        return f"<BenchmarkScores of {', '.join(e.name for e in self._standings.entries)}>"

    @property
    def submissions(self) -> list[dict[str, Any]]:
        """For each: its `name`, the metrics of its `tasks`, and `overall`, or None if partial."""
        return list(map(self._standings.submission, self._standings.entries))

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each submission's average, tasks, metrics and diagnostics, with intervals."""
        return as_frame(TaskScore, self._standings.scores)

    @property
    def comparisons(self) -> "pd.DataFrame":
        """The same rows for each pair of submissions, with tests."""
        return as_frame(TaskComparison, self._standings.comparisons)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Notices and warnings about the input. The library prints nothing, so read these."""
        return self._standings.findings

    @property
    def signature(self) -> str:
        """One line to quote beside the numbers."""
        return self._standings.signature


def score_benchmark(
    submissions: Runs,
    gold: PathLike,
    *,
    labels: Labels = None,
    strict: bool = False,
    baseline: str | None = None,
    all_pairs: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
    confidence: float = CONFIDENCE,
) -> BenchmarkScores:
    """Score GLUE or SuperGLUE submissions against the gold files under `gold`, and compare them.

    `submissions` is the path of a zip or a folder, a list of these, or a mapping from names to
    them. In a mapping, a submission may also be in memory: `{"bert": {"CoLA": labels}}`.

    The keywords are the command line's options. Bad input raises GlueDiagError.
    """
    if not isinstance(gold, str | os.PathLike):
        raise GlueDiagError(
            f"`gold` is of type {type(gold).__name__}.", "Give the path of the folder of dev files."
        )
    settings = Settings(resamples, seed, confidence)
    sources = gather(submissions)
    if baseline is not None:
        require_model(baseline, [source.name for source in sources], "--baseline")
    marker = Marker(gold, sources, labels, settings)
    entries = tuple(map(marker.entry, progress.track(sources, "Reading submissions")))
    findings = (*marker.findings(entries), *(f for entry in entries for f in entry.findings))
    if strict:
        refuse_warnings(findings, "--strict allows none", "Mend the input, or leave --strict out.")
    rows = score_entries(entries, list(_pairs(entries, baseline, all_pairs)), settings)
    return BenchmarkScores(Standings(entries, settings, *rows, findings))


def standings_of(scores: BenchmarkScores) -> Standings:
    """The way in for the rest of the package."""
    return scores._standings


def _pairs(entries: Sequence[Entry], baseline: str | None, all_pairs: bool) -> Iterator[Pair]:
    ordered = sorted(entries, key=lambda entry: entry.name != baseline)
    for benchmark in benchmarks():
        rivals = [entry for entry in ordered if entry.benchmark is benchmark]
        yield from (pair for pair in combinations(rivals, 2) if all_pairs or pair[0] is rivals[0])
