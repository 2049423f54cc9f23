"""Everything that was measured on a benchmark, with the look-ups that the renderers use."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.records import Key, TaskComparison, TaskScore
from glue_diag.benchmark.tasks import Benchmark, benchmarks
from glue_diag.findings import Finding


@dataclass(frozen=True, eq=False, repr=False)
class Standings:
    entries: tuple[Entry, ...]
    settings: Settings
    scores: tuple[TaskScore, ...]
    comparisons: tuple[TaskComparison, ...]
    findings: tuple[Finding, ...]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @cached_property
    def by_benchmark(self) -> Mapping[Benchmark, Sequence[Entry]]:
        every = {b: [entry for entry in self.entries if entry.benchmark is b] for b in benchmarks()}
        return {benchmark: entries for benchmark, entries in every.items() if entries}

    @cached_property
    def pairs(self) -> Mapping[tuple[str, str], Sequence[TaskComparison]]:
        """The comparisons of each baseline and model."""
        pairs: dict[tuple[str, str], list[TaskComparison]] = {}
        for comparison in self.comparisons:
            pairs.setdefault((comparison.baseline, comparison.model), []).append(comparison)
        return pairs

    @cached_property
    def _scores(self) -> Mapping[tuple[str, Key], TaskScore]:
        return {(score.model, score.key): score for score in self.scores}

    def score(self, entry: Entry, key: Key) -> TaskScore | None:
        return self._scores.get((entry.name, key))

    def mean(self, entry: Entry) -> TaskScore | None:
        """The benchmark's score or the partial mean: its `level` says which."""
        means = (s for s in self.scores if s.level in ("overall", "partial"))
        return next((score for score in means if score.model == entry.name), None)

    def baseline(self, benchmark: Benchmark) -> str | None:
        """The entry that marks of significance refer to."""
        return next((c.baseline for c in self.comparisons if c.category == benchmark.name), None)

    def outline(self, benchmark: Benchmark) -> list[Key]:
        """The rows that any entry has, in reading order."""
        places = [(part.task, metric) for part in benchmark.parts for metric in part.metrics]

        def position(key: Key) -> tuple[int, bool]:
            if key.level in ("overall", "partial"):
                return -1, key.level == "partial"
            own = (
                i
                for i, (task, m) in enumerate(places)
                if task == key.slice and key.metric in (m, "mean")
            )
            return next(own), key.level == "metric"

        return sorted({s.key for s in self.scores if s.category == benchmark.name}, key=position)

    def submission(self, entry: Entry) -> dict[str, Any]:
        """An entry as the JSON has it."""
        diagnostics: dict[str, dict[str, float]] = {}
        for score in self.scores:
            if score.model == entry.name and score.level == "diagnostic":
                diagnostics.setdefault(score.slice, {})[score.metric] = score.value
        return {
            "name": entry.name,
            "benchmark": entry.benchmark.name,
            "tasks": {task: dict(metrics) for task, metrics in entry.tasks.items()},
            "overall": None if entry.missing else entry.mean,
            "partial_mean": entry.mean if entry.missing else None,
            "missing": entry.missing,
            "diagnostics": diagnostics,
            "gold": {part.name: answered.gold.source for part, answered in entry.answered.items()},
        }

    @cached_property
    def signature(self) -> str:
        def gold(entries: Sequence[Entry]) -> str:
            hashes = {a.gold.fingerprint for entry in entries for a in entry.answered.values()}
            hashes |= {d.suite.fingerprint for entry in entries for d in entry.diagnostics.values()}
            return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()[:12]

        scored = {"gold": ", ".join(f"{b.name} {gold(e)}" for b, e in self.by_benchmark.items())}
        return self.settings.signature(scored, partial=any(entry.missing for entry in self.entries))
