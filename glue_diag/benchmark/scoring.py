"""A benchmark's tables, as a view of an analysis that has a suite for each of its files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glue_diag import progress
from glue_diag.analysis.aggregates import MEAN, Aggregate, Summand
from glue_diag.analysis.analyze import measure
from glue_diag.analysis.records import Comparison, Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import SliceScorer, correct
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Entry, Marker
from glue_diag.benchmark.standings import PARTIAL_MEAN, Key, Standings
from glue_diag.benchmark.tasks import Benchmark, TaskFile, benchmarks
from glue_diag.findings import Finding
from glue_diag.runs.load import Inputs
from glue_diag.stats.draws import Draws
from glue_diag.suites.suite import OVERALL, SliceKey

Pair = tuple[str, str]


class Scored:
    """The entries, measured on every file that any of them has."""

    def __init__(
        self, marker: Marker, entries: Sequence[Entry], pairs: Sequence[Pair], settings: Settings
    ) -> None:
        self._marker, self._pairs, self._settings = marker, pairs, settings
        self._entries = {entry.name: entry for entry in entries}
        self._draws = Draws(settings.resamples, settings.seed)
        self._scorers: dict[TaskFile, SliceScorer] = {}
        self._results: dict[TaskFile, Results] = {}
        answered = {file for entry in entries for file in entry.models}
        given = [file for benchmark in benchmarks() for file in benchmark.files if file in answered]
        for file in progress.track(given, "Scoring tasks"):
            rivals = [entry for entry in entries if file in entry.models]
            suite = marker.golds[file].suite
            findings = [*suite.findings, *(f for e in rivals for f in e.findings_on[file])]
            models = [entry.models[file] for entry in rivals]
            inputs = Inputs(suite, models, file.scored_by, findings).labelled()
            self._scorers[file] = SliceScorer(inputs.suite, settings, self._draws)
            self._results[file] = measure(inputs, pairs, self._scorers[file])

    def standings(self, findings: Sequence[Finding]) -> Standings:
        scores = (score for entry in self._entries.values() for score in self._scores(entry))
        each = (correct(list(self._comparisons(pair)), self._settings) for pair in self._pairs)
        comparisons = tuple(comparison for rows in each for comparison in rows)
        return Standings(
            tuple(self._entries.values()),
            self._settings,
            self._results,
            self._marker.golds,
            tuple(scores),
            comparisons,
            tuple(findings),
            self._marker.paths,
        )

    def mean_of(self, key: Key, tasks: Sequence[Sequence[TaskFile]]) -> Aggregate:
        """Each task counts once, however many files it has."""
        terms = [
            Summand(self._results[file], self._scorers[file].overall, 1 / len(files))
            for files in tasks
            for file in files
        ]
        return Aggregate(SliceKey(*key[1:]), terms, self._draws)

    def _scores(self, entry: Entry) -> Iterator[Score]:
        for key, source in self._rows(entry.benchmark, list(entry.models)):
            if isinstance(source, Aggregate):
                yield source.score(entry.name)
            else:
                own = source.overall(entry.name, source.metric_named(key.metric))
                yield replace(own, **key._asdict())

    def _comparisons(self, pair: Pair) -> Iterator[Comparison]:
        baseline, model = (self._entries[name] for name in pair)
        shared = [file for file in model.models if file in baseline.models]
        for key, source in self._rows(model.benchmark, shared):
            if isinstance(source, Aggregate):
                yield source.comparison(pair)
            elif own := source.comparison(pair, OVERALL, source.metric_named(key.metric)):
                yield replace(own, **key._asdict())

    def _rows(
        self, benchmark: Benchmark, given: Sequence[TaskFile]
    ) -> Iterator[tuple[Key, Aggregate | Results]]:
        """The average, each task followed by its metrics if it has two, then the diagnostics."""
        whole = {task: files for task, files in benchmark.tasks.items() if set(files) <= set(given)}
        if whole:
            key = mean_key(benchmark, len(whole))
            yield key, self.mean_of(key, list(whole.values()))
        for task, files in benchmark.tasks.items():
            metrics = {name: file for file in files for name in file.metrics}
            if task in whole:
                name = MEAN if len(metrics) > 1 else next(iter(metrics))
                key = Key(name, "task", benchmark.name, task)
                yield key, self.mean_of(key, [files]) if len(files) > 1 else self._results[files[0]]
            for name, file in metrics.items():
                if len(metrics) > 1 and file in given:
                    yield Key(name, "metric", benchmark.name, task), self._results[file]
        for file in benchmark.diagnostics:
            if file in given:
                for name in file.metrics:
                    yield Key(name, "diagnostic", benchmark.name, file.name), self._results[file]


def mean_key(benchmark: Benchmark, tasks: int) -> Key:
    """The row of the mean of so many tasks."""
    if tasks < len(benchmark.tasks):
        return Key(MEAN, "partial", benchmark.name, PARTIAL_MEAN)
    return Key(MEAN, "overall", benchmark.name, f"{benchmark.name} score")
