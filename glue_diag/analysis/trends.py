"""Whether each slice's score rises or falls along a curve."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from glue_diag import progress
from glue_diag.analysis.curves import Curve
from glue_diag.analysis.records import Score, Trend
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.analysis.tallies import Tallies
from glue_diag.runs.run import Model
from glue_diag.stats.arrays import Floats
from glue_diag.stats.intervals import FEWEST_FAMILIES, Sample
from glue_diag.stats.metrics import Undefined
from glue_diag.stats.significance import holm, smallest_p
from glue_diag.stats.trend import Turn, slope_of, turn_of
from glue_diag.suites.suite import ADDED_LEVELS, Slice, SliceKey

NOTABLE = 0.1
"""The share of a metric's highest value that makes a turn, and that counts as near chance."""


def with_trends(results: Results) -> Results:
    """The results with one test of trend for each curve and slice, in the headline metric."""
    trends: list[Trend] = []
    for curve in results.curves:
        slices = progress.track(results.suite.slices, "Following the curves")
        found = [trend for part in slices if (trend := _trend(results, curve, part))]
        trends += _corrected(found, results.settings, results.suite.subdivision_keys)
    return replace(results, trends=tuple(trends))


def _trend(results: Results, curve: Curve, part: Slice) -> Trend | None:
    """The trend on the rows that every checkpoint answers, if those allow a test."""
    metric = results.metric
    tallies = Tallies(results.suite, part.rows).answered_by(curve.models, metric)
    if tallies is None or tallies.families < FEWEST_FAMILIES:
        return None
    samples = [tallies.sample(model, metric) for model in curve.models]
    if samples[0].undefined is Undefined.CONSTANT_GOLD:
        return None
    slope = slope_of(samples, _by_seed(curve, samples))
    scores = [score for model in curve.models if (score := results.score(model.name, part.key))]
    values = np.array([sample.value for sample in samples])
    turn = turn_of(values, NOTABLE * metric.highest)
    if turn and not _stands_out(turn, scores):
        turn = None
    low, high = slope.ends(results.settings.confidence)
    return Trend(
        curve.name,
        curve.attribute,
        metric.name,
        *part.key,
        n=len(tallies.rows),
        families=tallies.families,
        points=len(values),
        first=float(values[0]),
        last=float(values[-1]),
        change=slope.change,
        low=low,
        high=high,
        turn=turn.shape if turn else None,
        turn_at=curve.labels[turn.position] if turn else None,
        near_chance=_stays_near_chance(results, scores),
        p=slope.p,
        focus=part.key in results.focus,
    )


def _by_seed(curve: Curve, samples: Sequence[Sample]) -> Floats | None:
    """A curve of scores for each replicate that every checkpoint has, if there are two."""
    scores = [
        dict(zip(_replicate_keys(model), sample.spread.scores, strict=True))
        for model, sample in zip(curve.models, samples, strict=True)
    ]
    shared = [key for key in scores[0] if all(key in own for own in scores)]
    if len(shared) < 2:
        return None
    return np.array([[own[key] for own in scores] for key in shared])


def _replicate_keys(model: Model) -> list[Hashable]:
    return [tuple(run.attributes.items()) or place for place, run in enumerate(model.given)]


def _stands_out(turn: Turn, scores: Sequence[Score]) -> bool:
    """Whether the score at a turn lies beyond the intervals of both ends."""
    value, ends = scores[turn.position].value, (scores[0], scores[-1])
    if turn.shape == "peak":
        return all(value > (end.value if end.high is None else end.high) for end in ends)
    return all(value < (end.value if end.low is None else end.low) for end in ends)


def _stays_near_chance(results: Results, scores: Sequence[Score]) -> bool:
    """Whether every checkpoint's whole interval is near chance. A wide one says nothing."""
    chance = results.metric.chance
    ends = [end for score in scores for end in (score.low, score.high)]
    return chance is not None and all(e is not None and abs(e - chance) <= NOTABLE for e in ends)


def _corrected(
    trends: Sequence[Trend], settings: Settings, subdivisions: Collection[SliceKey]
) -> Iterator[Trend]:
    """Holm's correction over all the suite's own slices, or else among the focused.

    The levels are not corrected apart, since a reader takes any verdict on a curve for a trend. A
    slice that was added to the suite counts as one more. Subdivisions count only for their own
    tests, since hundreds of them would hide every other trend. A curve that turns gets no verdict.
    """
    own = [trend for trend in trends if trend.level not in ADDED_LEVELS]
    listed = [trend for trend in own if trend.key not in subdivisions]
    adjusted = {t.key: (min(t.p * (len(listed) + 1), 1.0), len(listed) + 1) for t in trends}
    # A trend that is in several of these groups keeps the correction of the last.
    for group in (own, listed, [trend for trend in trends if trend.focus]):
        for trend, p in zip(group, holm([trend.p for trend in group]), strict=True):
            adjusted[trend.key] = p, len(group)
    for trend in trends:
        p, tests = adjusted[trend.key]
        testable = smallest_p(trend.families) * tests <= settings.alpha
        judged = replace(trend, p_adjusted=p, testable=testable)
        if p <= settings.alpha and not trend.turn:
            judged = replace(judged, verdict="rises" if trend.change > 0 else "falls")
        yield judged
