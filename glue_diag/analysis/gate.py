"""A release check: has the candidate regressed from the baseline?"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from glue_diag.analysis.analyze import refuse_warnings
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.public import Analysis, each_suite
from glue_diag.analysis.records import Comparison, Pooled
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import correct
from glue_diag.analysis.sentence import label_caveat
from glue_diag.analysis.settings import Settings, more_resamples
from glue_diag.analysis.slices import named_slices
from glue_diag.analysis.study import Study
from glue_diag.errors import GlueDiagError, counted, listing, option
from glue_diag.stats.metrics import ACCURACY, PARITY, Metric
from glue_diag.suites.suite import SliceKey

MARGIN = 0.05
MAX_LOSS = 0.5
_BROAD = ("overall", "category")
_MOST_DROPS = 5

Outcome = Literal["pass", "fail", "unclear"]
_WORST_FIRST = ("fail", "unclear", "pass")


class Judgement(NamedTuple):
    """What the gate found on one suite."""

    outcome: Outcome
    reasons: tuple[str, ...]
    smallest_margin: float | None
    tested: tuple[Comparison, ...]
    failed: tuple[Comparison, ...]
    drops: tuple[Comparison, ...]
    """The phenomena that failed without a test, then the largest drops among the others."""
    untestable: tuple[Comparison, ...]
    broken_rows: tuple[int, ...]
    """The rows that only the baseline gets right, those in the failed slices first."""


@dataclass(frozen=True)
class Decision:
    """What `gate` decided. It is true only if the candidate passed."""

    outcome: Outcome
    reasons: tuple[str, ...]
    smallest_margin: float | None
    """The smallest margin that every suite's overall interval satisfies, if there is one."""
    margin: float
    max_loss: float
    _judgements: tuple[Judgement, ...] = field(repr=False)
    """One for each suite, in the analysis's order."""
    _pooled: tuple[Pooled, ...] = field(default=(), repr=False)
    """The pooled phenomena, of which the named ones are corrected among themselves."""

    def __bool__(self) -> bool:
        return self.outcome == "pass"


def gate(
    analysis: Analysis,
    *,
    margin: float = MARGIN,
    slices: str | Sequence[str] = (),
    max_loss: float = MAX_LOSS,
) -> Decision:
    """Decide whether the second of two analysed models may replace the baseline.

    It fails if the overall score, a category or one of `slices` is significantly worse by more
    than `margin`, or if any phenomenon loses the share `max_loss` of its rows, net. Otherwise it
    passes if the overall interval rules out a drop beyond `margin`, and is unclear if not.
    Parity is judged together with accuracy, since wrong answers can keep it.

    Each of several suites is judged as it would be alone, and the worst outcome counts. It also
    fails if a pooled phenomenon is significantly worse by more than `margin`.
    """
    each = each_suite(analysis, slices=slices)
    for results in each:
        _check_limits(margin, max_loss, results.metric)
    _check_input(analysis)
    named = named_slices(each, slices)
    chosen = {r: {*r.focus, *(part.key for part in named.get(r, []))} for r in each}
    judgements = tuple(_judge(results, chosen[results], margin, max_loss) for results in each)
    pooled = _pooled(each, chosen)
    ranked = sorted(
        zip(judgements, analysis.suites, strict=True),
        key=lambda judged: _WORST_FIRST.index(judged[0].outcome),
    )
    regressions = [_pooled_change(each, row) for row in pooled if is_regression(row, margin)]
    reasons = regressions + [
        f"{suite.name}: {reason}" if len(each) > 1 else reason
        for judgement, suite in ranked
        for reason in judgement.reasons
    ]
    margins = [j.smallest_margin for j in judgements if j.smallest_margin is not None]
    needed = max(margins) if len(margins) == len(each) else None
    worst, _ = ranked[0]
    outcome: Outcome = "fail" if regressions else worst.outcome
    return Decision(outcome, tuple(reasons), needed, margin, max_loss, judgements, pooled)


def is_regression(c: Comparison, margin: float) -> bool:
    """Whether a difference is significantly worse, with all of its interval beyond the margin."""
    return c.verdict == "worse" and c.high is not None and c.high < -margin


def _pooled(study: Study, chosen: Mapping[Results, Collection[SliceKey]]) -> tuple[Pooled, ...]:
    if not study.pooled:
        return ()
    _check_resamples(study.pooled, study.settings)
    named = {
        phenomenon.key
        for phenomenon in study.phenomena
        if any(part.key in chosen[results] for results, part in phenomenon.members)
    }
    return tuple(correct(study.pooled, study.settings, named))


def _pooled_change(study: Study, row: Pooled) -> str:
    metric = study.metric_of(row)
    where = f"On {row.slice}, pooled over {listing(row.suites)}"
    figures = _figures(row, metric, study.settings)
    return f"{where}, {figures}, a drop beyond the margin.{label_caveat([row])}"


def _judge(
    results: Results, chosen: Collection[SliceKey], margin: float, max_loss: float
) -> Judgement:
    (pair,) = results.pairs
    # Corrected again, for only the slices that the gate looks at.
    by_metric = [
        correct(
            [c for c in results.compared(pair, metric) if c.level in _BROAD or c.key in chosen],
            results.settings,
        )
        for metric in results.metrics
    ]
    tested = tuple(c for comparisons in by_metric for c in comparisons)
    _check_resamples(tested, results.settings)
    worse = [c for c in tested if is_regression(c, margin)]
    # Parity's fixed and broken count pairs, and not right answers.
    row_metric = ACCURACY if results.metric is PARITY else results.metric
    phenomena = [c for c in results.compared(pair, row_metric) if c.level == "phenomenon"]
    lost = [c for c in phenomena if (c.broken - c.fixed) / c.n >= max_loss]
    overalls = [comparisons[0] for comparisons in by_metric]
    overall = min(overalls, key=lambda c: -math.inf if c.low is None else c.low)
    needed = _smallest_margin(overall, results.metric)

    outcome: Outcome
    if worse or lost:
        outcome = "fail"
        reasons = [f"{_change(results, c)}, a drop beyond the margin." for c in worse]
        reasons += [
            f"{c.slice} loses {c.broken - c.fixed} of its {counted(c.n, 'row')}, net." for c in lost
        ]
    elif overall.low is None:
        outcome, reasons = "unclear", [f"There is no overall interval: {overall.no_interval}."]
    elif overall.low >= -margin:
        outcome = "pass"
        reasons = [
            f"{_change(results, c)}, which rules out a drop beyond the margin." for c in overalls
        ]
    else:
        outcome = "unclear"
        advice = f"The smallest that would pass is {option('margin', written=str(needed))}."
        reasons = [
            f"{_change(results, overall)}, which neither shows nor rules out a drop beyond the "
            f"margin. {'No margin would pass.' if needed is None else advice}"
        ]
    failed = tuple({(c.metric, c.key): c for c in (*lost, *worse)}.values())
    untested = [c for c in phenomena if c.key not in chosen]
    others = [c for c in untested if c.delta < 0 and c not in lost]
    others.sort(key=lambda c: (results.rests_on_fragile(c), c.delta))
    drops = (*(c for c in untested if c in lost), *others[:_MOST_DROPS])
    corrected = {c.key: c for c in tested}
    compared = (corrected.get(c.key, c) for c in results.compared(pair))
    untestable = tuple(c for c in compared if not c.testable)
    broken = _broken_rows(results, failed)
    return Judgement(outcome, tuple(reasons), needed, tested, failed, drops, untestable, broken)


def _broken_rows(results: Results, failed: Sequence[Comparison]) -> tuple[int, ...]:
    suite, keys = results.suite, {comparison.key for comparison in failed}
    before, after = (results.model(name).answers == suite.gold for name in results.pairs[0])
    blame = np.zeros(len(suite))
    for part in suite.slices:
        if part.key in keys:
            blame[part.rows] += 1 / len(part.rows)
    rows = np.flatnonzero(before & ~after)
    return tuple(rows[np.argsort(-blame[rows], kind="stable")].tolist())


def _check_resamples(tested: Sequence[Comparison], settings: Settings) -> None:
    """A gate whose tests cannot fire would pass any regression that is confined to a slice."""
    tests = max(Counter((c.metric, c.level) for c in tested).values())
    if (needed := settings.resamples_for(tests)) > settings.resamples:
        raise GlueDiagError(
            f"{settings.resamples:,} resamples are too few for the gate to show a drop on any of "
            f"{counted(tests, 'slice')} at {settings.percent} confidence.",
            more_resamples(needed),
        )


def _check_input(analysis: Analysis) -> None:
    models = analysis.models
    if len(models) != 2:
        raise GlueDiagError(
            f"The gate compares two models, and was given {len(models)}.",
            'Give a baseline and a candidate. Seeds go under one name, as in new="seed*.tsv".',
        )
    for results in each_suite(analysis):
        if len(results.metrics) > 1 and set(results.metrics) != {PARITY, ACCURACY}:
            raise GlueDiagError(
                f"The gate tests one metric, and was given {len(results.metrics)}.",
                f"Run it once for each {option('metric')}.",
            )
        if lacking := [m for m in models if m in results.partial or m not in results.names]:
            raise GlueDiagError(
                f"Not every row is answered by {listing(lacking)} on {results.suite.name}.",
                "The gate needs them all, since a regression could lie in the missing ones.",
            )
    refuse_warnings(analysis.findings, "the gate does not judge a doubtful file", "Mend it first.")


def _check_limits(margin: float, max_loss: float, metric: Metric) -> None:
    if not 0 <= margin < metric.highest:
        raise GlueDiagError(
            f"{option('margin')} is {margin:g}, and must be at least 0 and under "
            f"{metric.highest:g}.",
            f"It is on the JSON's scale, where 5 points are {5 / metric.scale:g}.",
        )
    if not 0 < max_loss <= 1:
        raise GlueDiagError(
            f"{option('max_loss')} is {max_loss:g}, and must be above 0 and at most 1.",
            "It is a share of a phenomenon's rows, so half is 0.5.",
        )


def _smallest_margin(overall: Comparison, metric: Metric) -> float | None:
    """Rounded up, so that it passes when it is typed back."""
    if overall.low is None:
        return None
    margin = max(math.floor(-overall.low * 1000) + 1, 0) / 1000
    return margin if margin < metric.highest else None


def _change(results: Results, c: Comparison) -> str:
    where = "Overall" if c.level == "overall" else f"On {c.slice}"
    return f"{where}, {_figures(c, results.metric_of(c), results.settings)}"


def _figures(c: Comparison, metric: Metric, settings: Settings) -> str:
    interval = shown_interval(c.low, c.high, metric, signed=True)
    return (
        f"{metric.title} changes by {shown(c.delta, metric, signed=True)} "
        f"({settings.percent} interval {interval})"
    )
