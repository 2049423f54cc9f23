"""Scores and comparisons for every slice of a suite."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import chain, product
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from glue_diag import progress
from glue_diag.analysis.records import LOPSIDED_BELOW, Comparison, Score
from glue_diag.analysis.settings import Settings
from glue_diag.analysis.tallies import Tallies
from glue_diag.linguistics.cues import cue_slices
from glue_diag.runs.run import Model
from glue_diag.stats import linear
from glue_diag.stats.arrays import Floats, Ints
from glue_diag.stats.chance import below_chance_p, below_guessing_p
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import Resampled, estimate_score, resample_difference
from glue_diag.stats.metrics import Metric
from glue_diag.stats.significance import holm
from glue_diag.suites.suite import Slice, SliceKey, Suite

T = TypeVar("T", bound=Score | Comparison)
C = TypeVar("C", bound=Comparison)
Pair = tuple[Model, Model]
"""A baseline and the model compared with it."""

_MANY_FAMILIES = 20_000
_MANY_RUNS = 100


class SliceScorer:
    """Scores models on one suite. Suites may share `draws`, which changes no number."""

    def __init__(
        self,
        suite: Suite,
        settings: Settings,
        draws: Draws | None = None,
        focus: Sequence[SliceKey] = (),
    ) -> None:
        self.suite, self.settings, self.focus = suite, settings, tuple(focus)
        self.draws = draws or Draws(settings.resamples, settings.seed)
        self.overall = Tallies(suite, suite.slices[0].rows)

    def tables(
        self,
        models: Sequence[Model],
        pairs: Sequence[Pair],
        metrics: Sequence[Metric],
        only: Sequence[Slice] = (),
    ) -> tuple[tuple[Score, ...], tuple[Comparison, ...]]:
        """Both tables, by metric, then model, then slice. Unanswered slices are left out.

        With `only`, they have just those slices, each corrected with the whole of its level.
        """
        wanted = {part.key for part in only or self.suite.slices}
        slices = self._whole_levels({key.level for key in wanted})
        scores: dict[Hashable, dict[Slice, Score]] = {
            (metric.name, model): {} for metric in metrics for model in models
        }
        comparisons: dict[Hashable, dict[Slice, Comparison]] = {
            (metric.name, pair): {} for metric in metrics for pair in pairs
        }

        def measure(part: Slice) -> None:
            whole = self.overall if part.level == "overall" else Tallies(self.suite, part.rows)
            for metric in metrics:
                for model in models:
                    if tallies := whole.answered_by([model], metric):
                        score = self._score(part.key, tallies, model, metric)
                        scores[metric.name, model][part] = score
                for pair in pairs:
                    if tallies := whole.answered_by(pair, metric):
                        comparison = self._compare(part.key, tallies, pair, metric)
                        comparisons[metric.name, pair][part] = comparison

        def in_order(found: Mapping[Slice, T]) -> list[T]:
            return [found[part] for part in slices if part in found]

        self._for_each_slice(measure, slices, sum(len(model.runs) for model in models))
        adjusted = (
            _per_level(in_order(s), _correct_chance, self.settings) for s in scores.values()
        )
        judged = (correct(in_order(c), self.settings, self.focus) for c in comparisons.values())
        return (
            tuple(score for score in chain(*adjusted) if score.key in wanted),
            tuple(self._among_phenomena(c) for c in chain(*judged) if c.key in wanted),
        )

    def _among_phenomena(self, comparison: Comparison) -> Comparison:
        """An intersection is corrected as one more phenomenon, so that naming it gains nothing."""
        if comparison.level != "intersection" or comparison.focus:
            return comparison
        tests = 1 + sum(part.level == "phenomenon" for part in self.suite.slices)
        return _judged(comparison, min(comparison.p * tests, 1.0), tests, self.settings)

    def _whole_levels(self, levels: Collection[str]) -> list[Slice]:
        """The slices that are corrected together. One cue brings all the others with it."""
        suite = self.suite.with_slices(cue_slices(self.suite)) if "cue" in levels else self.suite
        return [part for part in suite.slices if part.level in levels]

    def _for_each_slice(
        self, measure: Callable[[Slice], None], slices: Sequence[Slice], runs: int
    ) -> None:
        # The products are small, and BLAS's own threads would mostly wait for each other. Only
        # long work gains from a thread for each slice, and many labels leave no memory for that.
        large = self.suite.family_count > _MANY_FAMILIES or runs > _MANY_RUNS
        with _thread_pools().limit(limits=1, user_api="blas"):
            if large and 3 * len(self.suite.labels) < linear.TALLEST:
                _in_two_threads(measure, slices)
            else:
                for part in progress.track(slices, "Resampling"):
                    measure(part)

    def linearises(self, models: Iterable[Model], metrics: Iterable[Metric]) -> bool:
        """Whether the delta method stands in for resampling on any slice."""
        for model, metric in product(models, metrics):
            tallies = self.overall.answered_by([model], metric)
            if tallies and linear.is_too_large(list(tallies.sample(model, metric).distinct)):
                return True
        return False

    def _score(self, key: SliceKey, tallies: Tallies, model: Model, metric: Metric) -> Score:
        sample = tallies.sample(model, metric)
        estimate = estimate_score(sample, self.draws, self.settings.confidence)
        n = len(tallies.rows)
        score = Score(
            model.name,
            metric.name,
            *key,
            n=n,
            families=sample.families,
            value=estimate.value,
            low=estimate.low,
            high=estimate.high,
            undefined=sample.undefined,
            no_interval=estimate.no_interval,
        )
        if len(model.runs) > 1:
            sd = float((sample.values - sample.values[0]).std(ddof=1))
            score = replace(score, seeds=tuple(sample.spread.scores.tolist()), sd=sd)
            if self.suite.answers_give(metric):
                score = replace(score, unstable=float(model.unstable[tallies.rows].mean()))
        if not (self.suite.labels and self.suite.answers_give(metric)):
            return score

        counts = tallies.label_counts(model)
        confusion: Floats | Ints = counts[0].confusion
        if len(counts) > 1:
            confusion = np.sum([seed.confusion for seed in counts], axis=0) / len(counts)
        commonest_gold = np.bincount(tallies.cut.gold).max()
        seeds = [counts[seed] for seed in sorted(set(model.originals))]
        # With one gold label, answers are independent of the gold whatever they are.
        if commonest_gold == n:
            p = below_guessing_p(seeds, len(self.suite.labels), model.distinct_seeds)
        else:
            p = below_chance_p(seeds, model.distinct_seeds)
        return replace(
            score,
            accuracy=float(confusion.trace() / n),
            confusion=_as_tuples(confusion[:, :-1]),
            unparsed=tuple(confusion[:, -1].tolist()),
            lopsided=bool(n - commonest_gold < LOPSIDED_BELOW),
            p_below_chance=p,
        )

    def _compare(self, key: SliceKey, tallies: Tallies, pair: Pair, metric: Metric) -> Comparison:
        samples = [tallies.sample(model, metric) for model in pair]
        return comparison_of(
            (pair[0].name, pair[1].name),
            metric.name,
            key,
            resample_difference(samples[0], samples[1], self.draws),
            self.settings,
            n=len(tallies.rows),
            families=samples[0].families,
            changes=tallies.changes(*pair, metric=metric),
        )


@cache
def _thread_pools() -> ThreadpoolController:
    """The thread pools of the loaded libraries, NumPy's among them. Finding them is slow."""
    return ThreadpoolController()


def _in_two_threads(measure: Callable[[Slice], None], slices: Sequence[Slice]) -> None:
    pool = ThreadPoolExecutor(2)
    try:
        jobs = [pool.submit(measure, part) for part in slices]
        for job in progress.track(jobs, "Resampling"):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def comparison_of(
    names: tuple[str, str],
    metric: str,
    key: SliceKey,
    difference: Resampled,
    settings: Settings,
    *,
    n: int,
    families: int,
    changes: tuple[int, int],
) -> Comparison:
    """The record of a difference, which has no verdict until `correct` gives it one."""
    (baseline, model), (fixed, broken) = names, changes
    estimate = difference.estimate(settings.confidence)
    return Comparison(
        model,
        baseline,
        metric,
        *key,
        n=n,
        families=families,
        delta=estimate.value,
        low=estimate.low,
        high=estimate.high,
        no_interval=estimate.no_interval,
        fixed=fixed,
        broken=broken,
        p=difference.p,
    )


def _as_tuples(matrix: Floats | Ints) -> tuple[tuple[float, ...], ...]:
    """The empty rows share one tuple, since with many labels most rows of a slice are empty."""
    empty = tuple(np.zeros_like(matrix[0]).tolist())
    return tuple(tuple(row.tolist()) if row.any() else empty for row in matrix)


def correct(
    comparisons: Sequence[C], settings: Settings, focus: Collection[SliceKey] = ()
) -> list[C]:
    """Give one pair's comparisons their verdicts, under Holm's correction within each level.

    Those in `focus` are corrected among themselves. The others get what they would with no focus.
    """
    by_level = _per_level(comparisons, _correct_together, settings)
    focused = _correct_together([c for c in comparisons if c.key in focus], settings)
    return [
        replace(next(focused), focus=True) if c.key in focus else replace(c, focus=False)
        for c in by_level
    ]


def _per_level(
    records: Sequence[T], adjust: Callable[[list[T], Settings], Iterator[T]], settings: Settings
) -> list[T]:
    levels: dict[str, list[T]] = defaultdict(list)
    for record in records:
        levels[record.level].append(record)
    adjusted = {name: adjust(level, settings) for name, level in levels.items()}
    return [next(adjusted[record.level]) for record in records]


def _correct_together(group: list[C], settings: Settings) -> Iterator[C]:
    for comparison, adjusted in zip(group, holm([c.p for c in group]), strict=True):
        yield _judged(comparison, adjusted, len(group), settings)


def _judged(comparison: C, adjusted: float, tests: int, settings: Settings) -> C:
    return replace(
        comparison,
        p_adjusted=adjusted,
        testable=settings.can_test(comparison.families, tests) and not comparison.constant_gold,
        verdict=settings.verdict(comparison.delta, adjusted),
    )


def _correct_chance(level: list[Score], settings: Settings) -> Iterator[Score]:
    p_values = [1.0 if score.p_below_chance is None else score.p_below_chance for score in level]
    for score, adjusted in zip(level, holm(p_values), strict=True):
        if score.p_below_chance is not None:
            score = replace(score, p_below_chance=adjusted, below_chance=adjusted <= settings.alpha)
        yield score
