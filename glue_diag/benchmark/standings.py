"""Everything that was measured on a benchmark, with the look-ups that the renderers use."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from glue_diag.analysis.aggregates import MEAN
from glue_diag.analysis.records import Comparison, Score, as_dict
from glue_diag.analysis.results import Results, interval_methods
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.gold import TaskGold
from glue_diag.benchmark.tasks import Benchmark, TaskFile, benchmarks
from glue_diag.findings import Finding, warnings_among
from glue_diag.suites.suite import Level

PARTIAL_MEAN = "Partial mean"

_ROW = ("model", "metric", "level", "category", "slice", "n", "families")
SCORE_FIELDS = (*_ROW, "value", "low", "high", "undefined", "no_interval")
COMPARISON_FIELDS = (
    *_ROW, "baseline", "delta", "low", "high", "no_interval", "fixed", "broken", "p", "p_adjusted",
    "testable", "verdict",
)  # fmt: skip


class Key(NamedTuple):
    """A row of a benchmark's tables. `category` is the benchmark."""

    metric: str
    level: Level
    category: str | None
    slice: str


def key_of(record: Score | Comparison) -> Key:
    return Key(record.metric, *record.key)


@dataclass(frozen=True, eq=False, repr=False)
class Standings:
    entries: tuple[Entry, ...]
    settings: Settings
    results: Mapping[TaskFile, Results]
    """The analysis that the rows below are a view of."""
    golds: Mapping[TaskFile, TaskGold]
    scores: tuple[Score, ...]
    comparisons: tuple[Comparison, ...]
    findings: tuple[Finding, ...]
    paths: tuple[str, ...]
    """The gold and the submissions, as messages name them."""

    @property
    def warnings(self) -> list[Finding]:
        return warnings_among(self.findings)

    @cached_property
    def by_benchmark(self) -> Mapping[Benchmark, Sequence[Entry]]:
        every = {b: [entry for entry in self.entries if entry.benchmark is b] for b in benchmarks()}
        return {benchmark: entries for benchmark, entries in every.items() if entries}

    @cached_property
    def pairs(self) -> Mapping[tuple[str, str], Sequence[Comparison]]:
        """The comparisons of each baseline and model."""
        pairs: dict[tuple[str, str], list[Comparison]] = {}
        for comparison in self.comparisons:
            pairs.setdefault((comparison.baseline, comparison.model), []).append(comparison)
        return pairs

    @cached_property
    def _scores(self) -> Mapping[tuple[str, Key], Score]:
        return {(score.model, key_of(score)): score for score in self.scores}

    def score(self, entry: Entry, key: Key) -> Score | None:
        return self._scores.get((entry.name, key))

    def mean(self, entry: Entry) -> Score | None:
        """The benchmark's score or the partial mean: its `level` says which."""
        means = (s for s in self.scores if s.level in ("overall", "partial"))
        return next((score for score in means if score.model == entry.name), None)

    def baseline(self, benchmark: Benchmark) -> str | None:
        """The entry that marks of significance refer to."""
        return next((c.baseline for c in self.comparisons if c.category == benchmark.name), None)

    def results_on(self, benchmark: Benchmark) -> list[Results]:
        return [each for file, each in self.results.items() if file.benchmark == benchmark.name]

    def comparisons_on(self, benchmark: Benchmark) -> list[Comparison]:
        return [c for c in self.comparisons if c.category == benchmark.name]

    def outline(self, benchmark: Benchmark) -> list[Key]:
        """The rows that any entry has, in reading order."""
        places = [(file.task, metric) for file in benchmark.files for metric in file.metrics]

        def position(key: Key) -> tuple[int, bool]:
            if key.level in ("overall", "partial"):
                return -1, key.level == "partial"
            own = (
                i
                for i, (task, m) in enumerate(places)
                if task == key.slice and key.metric in (m, MEAN)
            )
            return next(own), key.level == "metric"

        return sorted(
            {key_of(s) for s in self.scores if s.category == benchmark.name}, key=position
        )

    def score_rows(self) -> list[dict[str, Any]]:
        """The scores as the JSON has them."""
        return [{name: row[name] for name in SCORE_FIELDS} for row in map(as_dict, self.scores)]

    def comparison_rows(self) -> list[dict[str, Any]]:
        """The comparisons as the JSON has them."""
        records = map(as_dict, self.comparisons)
        rows = [{name: record[name] for name in COMPARISON_FIELDS} for record in records]
        for row, comparison in zip(rows, self.comparisons, strict=True):
            if not self.counts_rows(comparison):
                row.update(fixed=None, broken=None)
        return rows

    def counts_rows(self, comparison: Comparison) -> bool:
        """Whether fixed and broken apply. The average weighs rows unequally; STS-B's are graded."""
        graded = {file.task for file in self.results if file.kind == "similarity"}
        return comparison.level not in ("overall", "partial") and comparison.slice not in graded

    def metrics(self, entry: Entry, *, diagnostics: bool = False) -> dict[str, dict[str, float]]:
        """The official metrics of each of an entry's tasks, or of its diagnostic sets."""
        tasks: dict[str, dict[str, float]] = {}
        for score in self.scores:
            wanted = score.metric != MEAN and (score.level == "diagnostic") == diagnostics
            if score.model == entry.name and wanted:
                tasks.setdefault(score.slice, {})[score.metric] = score.value
        return tasks

    def submission(self, entry: Entry) -> dict[str, Any]:
        """An entry as the JSON has it."""
        mean = score.value if (score := self.mean(entry)) else None
        return {
            "name": entry.name,
            "benchmark": entry.benchmark.name,
            "tasks": self.metrics(entry),
            "overall": None if entry.missing else mean,
            "partial_mean": mean if entry.missing else None,
            "missing": entry.missing,
            "diagnostics": self.metrics(entry, diagnostics=True),
            "gold": {file.name: self.golds[file].source for file in entry.models if not file.suite},
        }

    @cached_property
    def signature(self) -> str:
        def gold(entries: Sequence[Entry]) -> str:
            hashes = {self.golds[file].fingerprint for entry in entries for file in entry.models}
            return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()[:12]

        scored = {"gold": ", ".join(f"{b.name} {gold(e)}" for b, e in self.by_benchmark.items())}
        methods = ["shared-draws", *interval_methods(list(self.results.values()))]
        partial = any(entry.missing for entry in self.entries)
        return self.settings.signature(scored, methods, partial=partial)
