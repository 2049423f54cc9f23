"""The summary's sentences on curves. Each claim rests on a slice's one test of trend."""

from collections.abc import Iterator, Sequence

from glue_diag.analysis.curves import Curve
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import Trend
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import Brief, Sentence, Topic, tested_figures
from glue_diag.errors import counted, listing
from glue_diag.suites.suite import OVERALL

_MOST_CURVES = 4
_MOST_SLICES = 6
_FEW_POINTS = 5


def trend_sentences(results: Results) -> Iterator[Sentence]:
    yield from trend_claims(results)
    yield from _limits(results)


def trend_claims(results: Results) -> Iterator[Sentence]:
    for curve in results.curves[:_MOST_CURVES]:
        trends = [trend for trend in _listed(results) if trend.model == curve.name]
        named = [trend for trend in trends if trend.focus]
        named += [trend for trend in trends if trend.key == OVERALL and not trend.focus]
        yield from (_with_figures(results, curve, trend) for trend in named)
        rest = [t for t in trends if t not in named and not results.suite.is_mapped_tag(t.key)]
        yield from _verdicts(results, curve, rest)
        yield from _descriptions(curve, rest)
    if others := len(results.curves[_MOST_CURVES:]):
        yield Sentence(f"The tables have the trends of {counted(others, 'more curve')}.")


def _listed(results: Results) -> list[Trend]:
    keys = {part.key for part in results.outline}
    return [trend for trend in results.trends if trend.key in keys]


def _with_figures(results: Results, curve: Curve, trend: Trend) -> Sentence:
    metric = results.metric
    where = "overall" if trend.key == OVERALL else f"on {trend.slice}"
    fitted = f"fitted change in {tested_figures(trend, trend.change, metric, results.settings)}"
    if trend.turn:
        claim = f"{_turning(trend)} {where}, {_turn(curve, trend)} (a description, with no test)"
    elif trend.verdict == "unclear" and trend.p <= results.settings.alpha:
        claim = f"shows no clear trend {where} once the number of tests is allowed for ({fitted})"
    elif trend.verdict == "unclear":
        claim = f"shows no clear trend {where} ({fitted})"
    else:
        claim = f"{trend.verdict} {where} ({fitted})"
    lead = f"Focus on {trend.slice}: from" if trend.focus else "From"
    ends = f"starts at {shown(trend.first, metric)} and ends at {shown(trend.last, metric)}"
    if any(model.name in results.partial for model in curve.models):
        ends += f", on the {counted(trend.n, 'row')} that every point answers"
    text = f"{lead} {curve.span}, {curve.name} {claim}. It {ends}."
    course = "shows no clear trend" if trend.verdict == "unclear" else trend.verdict
    brief = (
        f"{curve.name} {_turning(trend) if trend.turn else course} {where}, from {metric.title} "
        f"{shown(trend.first, metric)} to {shown(trend.last, metric)}."
    )
    topic = Topic.FOCUS if trend.focus else Topic.TREND
    return Sentence(text, [Filters(trend.key)], Brief(topic, brief))


def _turning(trend: Trend) -> str:
    return "rises and then falls" if trend.turn == "peak" else "falls and then rises"


def _turn(curve: Curve, trend: Trend) -> str:
    return f"turning near {curve.attribute} {trend.turn_at}"


def _verdicts(results: Results, curve: Curve, trends: Sequence[Trend]) -> Iterator[Sentence]:
    ordered = sorted(trends, key=lambda trend: (trend.level != "phenomenon", -abs(trend.change)))
    for verdict in ("falls", "rises"):
        if hits := [trend for trend in ordered if trend.verdict == verdict]:
            named = (f"{t.slice} ({shown(t.change, results.metric, signed=True)})" for t in hits)
            text = f"{curve.name} {verdict} on {listing(named, _MOST_SLICES)}."
            brief = f"{curve.name} {verdict} on {listing((t.slice for t in hits), 2)}."
            topic = Topic.FAILURE if verdict == "falls" else Topic.DIFFERENCE
            yield Sentence(text, [Filters([t.key for t in hits])], Brief(topic, brief))
    if any(t.testable for t in trends) and all(t.verdict == "unclear" for t in trends):
        which = "slice" if results.chosen is not None and not results.focus else "other slice"
        if results.chosen is not None:
            which += " shown"
        yield Sentence(
            f"For {curve.name}, no {which} has a clear trend once the number of tests is allowed "
            "for."
        )


def _descriptions(curve: Curve, trends: Sequence[Trend]) -> Iterator[Sentence]:
    for shape in ("peak", "dip"):
        if turning := [trend for trend in trends if trend.turn == shape]:
            named = (f"{trend.slice} ({_turn(curve, trend)})" for trend in turning)
            yield Sentence(
                f"{curve.name} {_turning(turning[0])} on {listing(named, 4)}. That describes the "
                "curve, and is no test."
            )
    if flat := [trend.slice for trend in trends if trend.near_chance]:
        yield Sentence(f"{curve.name} stays near chance on {listing(flat, _MOST_SLICES)}.")


def _limits(results: Results) -> Iterator[Sentence]:
    if not results.curves:
        return
    if (points := max(len(curve.models) for curve in results.curves)) < _FEW_POINTS:
        yield Sentence(f"With only {points} points on a curve, only a very steady trend can show.")
    judged = {trend.model for trend in _listed(results) if trend.verdict != "unclear"}
    single = [c.name for c in results.curves if all(m.distinct_seeds == 1 for m in c.models)]
    if judged.intersection(single):
        yield Sentence(
            "With one run, a trend is about these checkpoints, and another run may drift another "
            "way. Several seeds, as with {seed} in a path, would allow for that."
        )
