"""`score_benchmark`, and what it returns."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from glue_diag import progress
from glue_diag.analysis.analyze import pairs_of, refuse_strictly
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Marker
from glue_diag.benchmark.scoring import Scored
from glue_diag.benchmark.standings import COMPARISON_FIELDS, SCORE_FIELDS, Standings
from glue_diag.benchmark.tasks import benchmarks
from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding
from glue_diag.runs.options import CONFIDENCE, RESAMPLES, Labels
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
        import pandas as pd

        return pd.DataFrame(self._standings.score_rows(), columns=SCORE_FIELDS)

    @property
    def comparisons(self) -> "pd.DataFrame":
        """A row for each pair of submissions and each row of `scores`, with its test."""
        import pandas as pd

        return pd.DataFrame(self._standings.comparison_rows(), columns=COMPARISON_FIELDS)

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
    gold: PathLike | None,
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
    A pattern or a list of paths under one name gives the seeds of one model. The folder of
    an lm-evaluation-harness run with `--tasks glue` is a submission too, for which `gold`
    may be None.

    The keywords are the command line's options. Bad input raises GlueDiagError.
    """
    if not isinstance(gold, str | os.PathLike | None):
        raise GlueDiagError(
            f"`gold` is of type {type(gold).__name__}.", "Give the path of the folder of dev files."
        )
    settings = Settings(resamples, seed, confidence)
    sources = gather(submissions)
    names = [source.name for source in sources]
    if baseline is not None:
        require_model(baseline, names, "baseline")
    marker = Marker(gold, sources, labels)
    entries = tuple(map(marker.entry, progress.track(sources, "Reading submissions")))
    findings = [*settings.findings, *marker.findings(entries)]
    if strict:
        refuse_strictly(findings)
    pairs = []
    for benchmark in benchmarks():
        if rivals := [entry.name for entry in entries if entry.benchmark is benchmark]:
            pairs += pairs_of(rivals, baseline if baseline in rivals else None, all_pairs)
    return BenchmarkScores(Scored(marker, entries, pairs, settings).standings(findings))


def standings_of(scores: BenchmarkScores) -> Standings:
    """The standings inside a result, for the renderers."""
    return scores._standings
