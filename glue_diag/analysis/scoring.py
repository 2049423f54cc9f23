"""Scores and comparisons for every slice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from glue_diag import progress
from glue_diag.analysis.records import LOPSIDED_BELOW, Comparison, Score
from glue_diag.analysis.settings import Settings
from glue_diag.runs.run import Model
from glue_diag.stats.arrays import Floats, Ints
from glue_diag.stats.chance import below_chance_p, below_guessing_p
from glue_diag.stats.counts import confusion_matrix, count_groups
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import estimate_difference, estimate_score
from glue_diag.stats.intervals import Sample
from glue_diag.stats.means import sum_groups
from glue_diag.stats.metrics import CONSTANT_GOLD, PARITY, Metric
from glue_diag.stats.parity import consistent_groups, parity_table
from glue_diag.stats.significance import holm
from glue_diag.suites.suite import Slice, Suite

T = TypeVar("T", Score, Comparison)
Pair = tuple[Model, Model]
"""A baseline and the model compared with it."""

_THREADS, _MANY_FAMILIES = 2, 20_000


class _Rows:
    """Some rows of a slice, with each model's answers on them counted by family."""

    def __init__(self, suite: Suite, rows: Ints) -> None:
        self.rows = rows
        self.gold = suite.gold[rows]
        self.labels = len(suite.labels)
        self._suite = suite
        self._families = np.unique(suite.families[rows], return_inverse=True)[1]
        self._counts: dict[Model, list[Floats]] = {}

    def counts(self, model: Model) -> list[Floats]:
        if model not in self._counts:
            self._counts[model] = [
                count_groups(self.gold, run.answers[self.rows], self._families, self.labels)
                for run in model.runs
            ]
        return self._counts[model]

    def sample(self, model: Model, metric: Metric) -> Sample:
        if metric is PARITY:
            seeds = [
                parity_table(run.answers[self.rows], self._groups, self._families, self.labels)
                for run in model.runs
            ]
        elif metric.per_row:
            seeds = [
                sum_groups(run.values[metric.name][self.rows], self._families) for run in model.runs
            ]
        else:
            seeds = self.counts(model)
        return Sample(metric, seeds, len(self.rows), model.originals)

    @cached_property
    def _groups(self) -> Ints:
        assert self._suite.groups is not None
        return np.unique(self._suite.groups[self.rows], return_inverse=True)[1]

    def confusion(self, model: Model) -> Floats | Ints:
        """With the unread answers as a last column; the mean, for seeds."""
        each = [confusion_matrix(self.gold, r.answers[self.rows], self.labels) for r in model.runs]
        return each[0] if len(each) == 1 else np.mean(each, axis=0)

    def answers_give(self, metric: Metric) -> bool:
        """A harness's answers are those of its headline metric; another may pick other choices."""
        return not self._suite.harness or metric.name == self._suite.metrics[0]

    def right(self, model: Model, metric: Metric) -> Ints:
        """1 for each row that the model gets right or, for parity, each consistent group."""
        if metric is PARITY:
            answers = model.answers[self.rows]
            return consistent_groups(answers, self._groups, self.labels).astype(np.int64)
        if self.answers_give(metric):
            return np.equal(model.answers[self.rows], self.gold).astype(np.int64)
        values = np.mean([run.values[metric.name][self.rows] for run in model.runs], axis=0)
        return np.asarray(values > metric.middle, np.int64)


def score_slices(
    suite: Suite,
    models: Sequence[Model],
    pairs: Sequence[Pair],
    metrics: Sequence[Metric],
    settings: Settings,
) -> tuple[tuple[Score, ...], tuple[Comparison, ...]]:
    """Both tables, ordered by metric, then model, then slice. Unanswered slices are left out."""
    draws = Draws(settings.resamples, settings.seed)
    scores: dict[Hashable, dict[Slice, Score]] = {
        (metric.name, model.name): {} for metric in metrics for model in models
    }
    comparisons: dict[Hashable, dict[Slice, Comparison]] = {
        (metric.name, pair): {} for metric in metrics for pair in pairs
    }

    def measure(part: Slice) -> None:
        whole = _Rows(suite, part.rows)
        for metric in metrics:
            for model in models:
                if rows := _answered(suite, whole, [model], metric):
                    score = _score(part, rows, model, metric, draws, settings)
                    scores[metric.name, model.name][part] = score
            for pair in pairs:
                if rows := _answered(suite, whole, pair, metric):
                    comparison = _compare(part, rows, pair, metric, draws, settings)
                    comparisons[metric.name, pair][part] = comparison

    def in_order(found: Mapping[Slice, T]) -> list[T]:
        return [found[part] for part in suite.slices if part in found]

    # The products are small, and BLAS's own threads would mostly wait for each other. Only large
    # slices spend long enough outside Python to gain from a thread each.
    pool = ThreadPoolExecutor(_THREADS if suite.family_count > _MANY_FAMILIES else 1)
    try:
        with threadpool_limits(1, "blas"):
            jobs = [pool.submit(measure, part) for part in suite.slices]
            for job in progress.track(jobs, "Resampling"):
                job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    adjusted = (_per_level(in_order(found), _correct_chance, settings) for found in scores.values())
    judged = (correct(in_order(found), settings) for found in comparisons.values())
    return tuple(chain(*adjusted)), tuple(chain(*judged))


def _answered(suite: Suite, whole: _Rows, models: Iterable[Model], metric: Metric) -> _Rows | None:
    answered = np.logical_and.reduce([model.answered[whole.rows] for model in models])
    if metric is PARITY and suite.groups is not None:
        # A group counts only if all its rows are answered, and lie in the slice.
        others = np.delete(suite.groups, whole.rows[answered])
        answered &= ~np.isin(suite.groups[whole.rows], np.append(others, -1))
    if answered.all():
        return whole
    return _Rows(suite, whole.rows[answered]) if answered.any() else None


def _score(
    part: Slice, rows: _Rows, model: Model, metric: Metric, draws: Draws, settings: Settings
) -> Score:
    sample = rows.sample(model, metric)
    estimate = estimate_score(sample, draws, settings.confidence)
    n, grouped = len(rows.rows), len(model.runs) > 1
    as_given = [model.runs.index(run) for run in model.given]
    score = Score(
        model.name,
        metric.name,
        *part.key,
        n=n,
        families=sample.families,
        value=estimate.value,
        low=estimate.low,
        high=estimate.high,
        undefined=sample.undefined,
        no_interval=estimate.no_interval,
        accuracy=None,
        confusion=None,
        unparsed=None,
        seeds=tuple(sample.values[as_given].tolist()) if grouped else None,
        sd=float((sample.values - sample.values[0]).std(ddof=1)) if grouped else None,
        lopsided=False,
        p_below_chance=None,
        below_chance=False,
    )
    if not (rows.labels and rows.answers_give(metric)):
        return score
    confusion = rows.confusion(model)
    commonest_gold = np.bincount(rows.gold).max()
    seeds = [rows.counts(model)[seed] for seed in sample.distinct]
    # With one gold label, answers are independent of the gold whatever they are.
    p = below_guessing_p(seeds, rows.labels) if commonest_gold == n else below_chance_p(seeds)
    return replace(
        score,
        accuracy=float(confusion.trace() / n),
        confusion=tuple(map(tuple, confusion[:, :-1].tolist())),
        unparsed=tuple(confusion[:, -1].tolist()),
        lopsided=bool(n - commonest_gold < LOPSIDED_BELOW),
        p_below_chance=p,
    )


def _compare(
    part: Slice, rows: _Rows, pair: Pair, metric: Metric, draws: Draws, settings: Settings
) -> Comparison:
    baseline, model = pair
    before, after = rows.sample(baseline, metric), rows.sample(model, metric)
    estimate, p = estimate_difference(before, after, draws, settings.confidence)
    change = rows.right(model, metric) - rows.right(baseline, metric)
    return Comparison(
        model.name,
        baseline.name,
        metric.name,
        *part.key,
        n=len(rows.rows),
        families=after.families,
        delta=estimate.value,
        low=estimate.low,
        high=estimate.high,
        no_interval=estimate.no_interval,
        fixed=int((change > 0).sum()),
        broken=int((change < 0).sum()),
        p=float(p),
        p_adjusted=1.0,
        testable=False,
        verdict="unclear",
    )


def correct(comparisons: Sequence[Comparison], settings: Settings) -> list[Comparison]:
    """Give one pair's comparisons their verdicts, under Holm's correction within each level."""
    return _per_level(comparisons, _correct_level, settings)


def _per_level(
    records: Sequence[T], adjust: Callable[[list[T], Settings], Iterator[T]], settings: Settings
) -> list[T]:
    levels: dict[str, list[T]] = defaultdict(list)
    for record in records:
        levels[record.level].append(record)
    return [record for level in levels.values() for record in adjust(level, settings)]


def _correct_level(level: list[Comparison], settings: Settings) -> Iterator[Comparison]:
    for comparison, adjusted in zip(level, holm([c.p for c in level]), strict=True):
        testable = settings.can_test(comparison.families, len(level))
        yield replace(
            comparison,
            p_adjusted=adjusted,
            testable=testable and comparison.no_interval != CONSTANT_GOLD,
            verdict=settings.verdict(comparison.delta, adjusted),
        )


def _correct_chance(level: list[Score], settings: Settings) -> Iterator[Score]:
    p_values = [1.0 if score.p_below_chance is None else score.p_below_chance for score in level]
    for score, adjusted in zip(level, holm(p_values), strict=True):
        if score.p_below_chance is not None:
            score = replace(score, p_below_chance=adjusted, below_chance=adjusted <= settings.alpha)
        yield score
