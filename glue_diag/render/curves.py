"""Each slice's course along a curve, as every display words it, and the tables of trends."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glue_diag.analysis.curves import Curve
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown, shown_interval, shown_p
from glue_diag.analysis.records import Trend
from glue_diag.analysis.results import Results
from glue_diag.analysis.study import Study
from glue_diag.render import marks
from glue_diag.render.matrix import ShownScore, shown_score
from glue_diag.render.tables import Cell, TextTable, outline_cell
from glue_diag.stats.intervals import FEWEST_FAMILIES
from glue_diag.suites.suite import Slice

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 8
_FEWEST_BARS = 4
_NO_TEST = Cell("no test", style="unclear")
_TOO_FEW = Cell("too few families", brief="too few", style="unclear")
_NEAR_CHANCE = Cell("near chance", brief="chance", style="unclear")
_TURNS = {
    "peak": Cell("rises, then falls", brief="peak"),
    "dip": Cell("falls, then rises", brief="dip"),
}


@dataclass(frozen=True)
class Course:
    """One slice along one curve. A model that answers none of its rows has None for a score."""

    results: Results
    curve: Curve
    part: Slice
    scores: Sequence[ShownScore | None]
    trend: Trend | None

    @property
    def values(self) -> list[float]:
        return [each.score.value for each in self.scores if each]

    @property
    def ends(self) -> list[ShownScore | None]:
        return [self.scores[0], self.scores[-1]]

    @property
    def change(self) -> str:
        if not self.trend:
            return ""
        return shown(self.trend.change, self.results.metric, signed=True)

    def interval(self, digits: int = 1) -> str:
        if not self.trend:
            return ""
        low, high = self.trend.low, self.trend.high
        return shown_interval(low, high, self.results.metric, digits, signed=True)

    @property
    def p(self) -> str:
        return shown_p(self.trend.p_adjusted) if self.trend else ""

    @property
    def verdict(self) -> Cell:
        """The verdict, or a description of the curve, or that there could be no verdict."""
        trend = self.trend
        if trend is None:
            return _NO_TEST
        if trend.turn:
            return _TURNS[trend.turn]
        if trend.verdict != "unclear":
            return Cell(trend.verdict, style="better" if trend.verdict == "rises" else "worse")
        if trend.near_chance:
            return _NEAR_CHANCE
        if not trend.testable:
            return _TOO_FEW
        excludes_zero = trend.low > 0 or trend.high < 0
        return Cell("unclear" + marks.UNADJUSTED if excludes_zero else "unclear", style="unclear")


def courses(results: Results, parts: Sequence[Slice]) -> list[list[Course]]:
    """For each curve, its course on each of these slices."""
    trends = {(trend.model, trend.key): trend for trend in results.trends}
    # A mark for a verdict on the baseline would be a claim about one checkpoint among many.
    unmarked = replace(results, comparisons=())

    def course(curve: Curve, part: Slice) -> Course:
        found = (results.score(model.name, part.key) for model in curve.models)
        scores = [shown_score(unmarked, score) if score else None for score in found]
        return Course(results, curve, part, scores, trends.get((curve.name, part.key)))

    return [[course(curve, part) for part in parts] for curve in results.curves]


def curve_title(curve: Curve) -> str:
    return f"{curve.name}, from {curve.span} ({len(curve.models)} points)"


def slice_trends(own: Sequence[Course]) -> TextTable:
    """One curve's trends on the slices of one suite."""
    results, curve = own[0].results, own[0].curve
    names = [outline_cell(results, each.part.key, Filters(each.part.key)) for each in own]
    title = f"{results.metric.unit} of {curve_title(curve)}"
    return _trend_table(title, "Slice", names, own)


def overall_courses(study: Study) -> list[Course]:
    """Each curve's overall course on each suite."""
    return [own[0] for results in study for own in courses(results, results.suite.slices[:1])]


def suite_trends(overall: Sequence[Course]) -> list[TextTable]:
    """A table for each curve, of its overall trend on each suite."""
    by_curve: dict[str, list[Course]] = {}
    for course in overall:
        by_curve.setdefault(curve_title(course.curve), []).append(course)
    tables = []
    for title, own in by_curve.items():
        suites = ((each.results.suite.name, each.results.metric.title) for each in own)
        names = [Cell(name, Filters(suite=name), f" ({metric})") for name, metric in suites]
        tables.append(_trend_table(title, "Suite", names, own, across_suites=True))
    return tables


def _trend_table(
    title: str,
    stub: str,
    names: Sequence[Cell],
    own: Sequence[Course],
    *,
    across_suites: bool = False,
) -> TextTable:
    suites = [each.results.suite.name if across_suites else None for each in own]
    columns: dict[str, Sequence[str | Cell]] = {stub: names}
    if len(own[0].curve.models) >= _FEWEST_BARS:
        columns["Curve"] = _sparklines(own)
    columns |= {
        "First": [_end_cell(each.scores[0], s) for each, s in zip(own, suites, strict=True)],
        "Last": [_end_cell(each.scores[-1], s) for each, s in zip(own, suites, strict=True)],
        "Δ": [each.change for each in own],
        "Interval": list(map(_interval_cell, own)),
        "p": [each.p for each in own],
        "Verdict": [each.verdict for each in own],
    }
    words = [place for place, name in enumerate(columns) if name in (stub, "Verdict")]
    return TextTable(title, list(columns), list(zip(*columns.values(), strict=True)), words)


def _interval_cell(course: Course) -> Cell:
    return Cell(course.interval(), brief=course.interval(0).replace(" to ", ".."))


def _end_cell(score: ShownScore | None, suite: str | None) -> Cell:
    if score is None:
        return Cell("-")
    opens = score.opens._replace(suite=suite) if score.opens else None
    return Cell(score.value, opens, after=score.marks)


def _sparklines(own: Sequence[Course]) -> list[str]:
    """Each course as a few bars, on one scale. A bar is the mean of some neighbouring points."""
    heights = []
    for course in own:
        shares = np.array(course.values) / course.results.metric.highest
        stretches = np.array_split(shares, min(len(shares), _MOST_BARS)) if len(shares) else []
        heights.append([float(stretch.mean()) for stretch in stretches])
    every = [height for line in heights for height in line]
    # The scale spans a quarter of the metric's at least, so that a flat curve looks flat.
    low = min(every, default=0.0)
    high = max([low + 0.25, *every])
    steps = np.linspace(low, high, len(_BARS) + 1)[1:-1]
    return ["".join(_BARS[bar] for bar in np.digitize(line, steps)) for line in heights]


def trend_notes(shown_courses: Iterable[Course], *, intervals: bool = True) -> list[str]:
    """What a reader needs to know of these courses' numbers and verdicts."""
    every = list(shown_courses)
    verdicts = [course.verdict for course in every]
    interval = f", with its {every[0].results.settings.percent} interval" if intervals else ""
    notes = [
        "Δ is the change from the first point to the last along a line fitted to all of them"
        f"{interval}. p is adjusted by Holm's method for all the suite's slices. Unclear does not "
        "mean flat."
    ]
    notes += marks.focus_notes(c.part.name for c in every if c.trend and c.trend.focus)
    if any(turn in verdicts for turn in _TURNS.values()):
        notes.append("A peak or a dip describes a curve that turns, and is no verdict.")
    if _NEAR_CHANCE in verdicts:
        notes.append("Near chance: the whole interval of every point is close to chance.")
    if _TOO_FEW in verdicts:
        notes.append("Too few families: no trend there could pass the corrected test.")
    if _NO_TEST in verdicts:
        notes.append(
            f"No test: the slice has one gold label, or under {FEWEST_FAMILIES} families that "
            "every point answers."
        )
    if intervals and any(marks.UNADJUSTED in verdict.text for verdict in verdicts):
        notes.append(marks.UNADJUSTED_NOTE)
    ends = [end for course in every for end in course.ends if end]
    if any(score.partial for course in every for score in course.scores if score):
        notes.append("A score is on the rows that its model answers, and Δ on those that all do.")
    used = "".join(end.marks for end in ends)
    return notes + marks.mark_notes(used, [end.score for end in ends if end.marks], "")


def featured_notes(each: Iterable[Results]) -> list[str]:
    """A report's note on which models are described one by one, and where the others are."""
    return [f"{remark} The JSON and the CSV have every point." for remark in featured_remarks(each)]


def featured_remarks(each: Iterable[Results]) -> list[str]:
    """A sentence on which models are described one by one, where that is not all of them."""
    narrowed = [results for results in each if results.has_many_points]
    if not narrowed:
        return []
    curves = {curve.name for results in narrowed for curve in results.curves}
    which = "the last point of each curve" if len(curves) > 1 else "the curve's last point"
    if any(len(results.featured.models) > len(results.curves) for results in narrowed):
        which += ", and for the models on no curve"
    return [f"Shown only for {which}."]
