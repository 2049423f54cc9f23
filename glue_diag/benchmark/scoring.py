"""Scores and paired comparisons for each metric, each task and the average."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

from threadpoolctl import threadpool_limits

from glue_diag import progress
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.diagnostics import diagnostic_comparisons, diagnostic_scores
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.measures import Answered, Resampler, metrics_of
from glue_diag.benchmark.records import MEAN, PARTIAL_MEAN, Key, TaskComparison, TaskScore
from glue_diag.benchmark.tasks import Benchmark, Part
from glue_diag.stats.averages import Exchanged, Resampled, exchanges, mean_exchanged, mean_of
from glue_diag.stats.significance import holm

Pair = tuple[Entry, Entry]
"""A baseline and the entry compared with it."""


@dataclass(frozen=True, eq=False)
class _Figure:
    """A score, or a difference with its test, on some rows."""

    resampled: Resampled
    n: int
    families: int
    undefined: str | None = None
    exchanged: Exchanged | None = None
    changes: tuple[int, int] | None = None
    """The rows fixed and broken."""


def score_entries(
    entries: Sequence[Entry], pairs: Sequence[Pair], settings: Settings
) -> tuple[tuple[TaskScore, ...], tuple[TaskComparison, ...]]:
    alone: dict[Entry, dict[Part, list[_Figure]]] = defaultdict(dict)
    paired: dict[Pair, dict[Part, list[_Figure]]] = defaultdict(dict)
    parts = list(dict.fromkeys(part for entry in entries for part in entry.answered))
    with threadpool_limits(1, "blas"):
        for part in progress.track(parts, "Resampling"):
            resampler = Resampler(part, settings)
            for entry in entries:
                if part in entry.answered:
                    alone[entry][part] = _scores(entry.answered[part], resampler)
            for pair in pairs:
                if all(part in entry.answered for entry in pair):
                    before, after = (entry.answered[part] for entry in pair)
                    paired[pair][part] = _differences(before, after, resampler)
    return (
        tuple(row for entry in entries for row in _score_rows(entry, alone[entry], settings)),
        tuple(
            row
            for pair in pairs
            for row in _corrected(list(_comparison_rows(pair, paired[pair], settings)), settings)
        ),
    )


def _scores(answered: Answered, resampler: Resampler) -> list[_Figure]:
    return [
        _Figure(resampled, sample.rows, sample.families, sample.undefined)
        for sample, (resampled,) in zip(answered.samples, resampler.scores(answered), strict=True)
    ]


def _differences(before: Answered, after: Answered, resampler: Resampler) -> list[_Figure]:
    metrics, sample = metrics_of(after.gold.part), after.samples[0]
    (tests,) = exchanges(metrics, [before.table, after.table], [(0, 1)], resampler.draws)
    changes = None
    if before.right is not None and after.right is not None:
        changes = int((after.right & ~before.right).sum()), int((before.right & ~after.right).sum())
    return [
        _Figure(new - old, sample.rows, sample.families, None, test, changes)
        for (old, new), test in zip(resampler.scores(before, after), tests, strict=True)
    ]


def _mean(figures: Sequence[_Figure], *, independent: bool) -> _Figure:
    """Figures that are not independent are a file's metrics, all on the same rows."""
    counted = figures if independent else figures[:1]
    tests = [figure.exchanged for figure in figures if figure.exchanged]
    changes = [figure.changes for figure in counted if figure.changes]
    fixed, broken = (sum(change[side] for change in changes) for side in (0, 1))
    return _Figure(
        mean_of([figure.resampled for figure in figures], independent=independent),
        sum(figure.n for figure in counted),
        sum(figure.families for figure in counted),
        next((figure.undefined for figure in figures if figure.undefined), None),
        mean_exchanged(tests, independent=independent) if tests else None,
        (fixed, broken) if len(changes) == len(counted) else None,
    )


def _outline(
    benchmark: Benchmark, figures: Mapping[Part, list[_Figure]]
) -> list[tuple[Key, _Figure]]:
    """The average, then each task followed by its metrics if it has two."""
    rows, whole = [], []
    for task, parts in benchmark.tasks.items():
        names = [name for part in parts for name in part.metrics]
        if all(part in figures for part in parts):
            files = [_mean(figures[part], independent=False) for part in parts]
            whole.append(_mean(files, independent=True))
            rows.append(
                (Key(MEAN if names[1:] else names[0], "task", benchmark.name, task), whole[-1])
            )
        if len(names) > 1:
            rows += [
                (Key(name, "metric", benchmark.name, task), figure)
                for part in parts
                for name, figure in zip(part.metrics, figures.get(part, ()), strict=False)
            ]
    if not whole:
        return rows
    key = Key(MEAN, "overall", benchmark.name, f"{benchmark.name} score")
    if len(whole) < len(benchmark.tasks):
        key = Key(MEAN, "partial", benchmark.name, PARTIAL_MEAN)
    # A mean is defined even if one of its tasks counts as 0, and weighs rows unequally.
    return [(key, replace(_mean(whole, independent=True), undefined=None, changes=None)), *rows]


def _score_rows(
    entry: Entry, figures: Mapping[Part, list[_Figure]], settings: Settings
) -> Iterator[TaskScore]:
    for key, figure in _outline(entry.benchmark, figures):
        value, low, high, reason = astuple(figure.resampled.estimate(settings.confidence))
        if figure.undefined:
            low, high, reason = None, None, figure.undefined
        yield TaskScore(
            entry.name, *key, figure.n, figure.families, value, low, high, figure.undefined, reason
        )
    for part, diagnostic in entry.diagnostics.items():
        yield from diagnostic_scores(part, diagnostic.results)


def _comparison_rows(
    pair: Pair, figures: Mapping[Part, list[_Figure]], settings: Settings
) -> Iterator[TaskComparison]:
    baseline, model = pair
    for key, figure in _outline(model.benchmark, figures):
        assert figure.exchanged
        delta, low, high, reason = astuple(figure.resampled.estimate(settings.confidence))
        fixed, broken = figure.changes or (None, None)
        yield TaskComparison(
            *(model.name, *key, figure.n, figure.families, baseline.name),
            *(delta, low, high, reason, fixed, broken, figure.exchanged.p),
        )
    for part, diagnostic in model.diagnostics.items():
        if part in baseline.diagnostics:
            runs = {e.name: (e.diagnostics[part].run, e.diagnostics[part].order) for e in pair}
            yield from diagnostic_comparisons(runs, part, diagnostic.suite, settings)


def _corrected(rows: list[TaskComparison], settings: Settings) -> list[TaskComparison]:
    """Give one pair's comparisons their verdicts, under Holm's correction within each level."""
    corrected = {}
    for level in {row.level for row in rows}:
        family = [row for row in rows if row.level == level]
        for row, adjusted in zip(family, holm([row.p for row in family]), strict=True):
            corrected[row] = replace(
                row,
                p_adjusted=adjusted,
                testable=settings.can_test(row.families, len(family)),
                verdict=settings.verdict(row.delta, adjusted),
            )
    return [corrected[row] for row in rows]
