"""The curves that a page draws: a plot for each slice, with a line and a band for each curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glue_diag.analysis import history
from glue_diag.analysis.curves import needs_log_axis
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.history import History
from glue_diag.analysis.names import listed_names
from glue_diag.analysis.results import Results
from glue_diag.render.curves import Course, courses
from glue_diag.render.html.axis import Axis, around
from glue_diag.render.tables import Cell, TextTable, outline_cell
from glue_diag.runs.attributes import in_words
from glue_diag.stats.arrays import Ints
from glue_diag.stats.metrics import ACCURACY
from glue_diag.suites.suite import Slice

SIZE = 500
"""The width and height of a plot's coordinates, which the page stretches to fit."""

_LEVEL_TITLES = {"category": "Categories", "attribute": "Attributes", "cue": "Cues"}


@dataclass(frozen=True)
class Trace:
    """A course in SVG coordinates. `says` has each point's place on its curve, and its score."""

    course: Course
    line: str
    band: str
    says: Sequence[tuple[int, str]]
    histories: Sequence[tuple[History, Cell]]


@dataclass(frozen=True)
class Plot:
    """One slice's traces. A point opens `opens` with its own model, if there is anything to."""

    part: Slice
    axis: Axis
    traces: Sequence[Trace]
    opens: Filters | None


class Plots:
    """One suite's plots. All share a horizontal scale, and those of a level a vertical one."""

    def __init__(self, results: Results, parts: Sequence[Slice]) -> None:
        """`parts` starts with the overall slice."""
        self.results = results
        self.attribute = results.curves[0].attribute
        self.called = listed_names([curve.name for curve in results.curves])
        self._labels = {
            position: str(label)
            for curve in results.curves
            for position, label in zip(curve.positions, curve.labels, strict=True)
        }
        positions = sorted(self._labels)
        self.is_log = needs_log_axis(positions)
        self._across = dict(zip(positions, _shares(positions, log=self.is_log), strict=True))
        self._histories = [history.histories(results.suite, curve) for curve in results.curves]
        overall, *others = zip(*courses(results, parts), strict=True)
        self.overall = self._plot(overall, self._axis(overall))
        by_level: dict[str, list[Course]] = {}
        for own in others:
            by_level.setdefault(self._title(own[0].part), []).extend(own)
        axes = {title: self._axis(drawn) for title, drawn in by_level.items()}
        self.slices = [self._plot(own, axes[self._title(own[0].part)]) for own in others]

    @property
    def chance(self) -> float | None:
        """What guessing scores: for accuracy, guessing each label equally often."""
        if self.results.metric is ACCURACY and self.results.suite.labels:
            return 1 / len(self.results.suite.labels)
        return self.results.metric.chance

    @property
    def points(self) -> list[list[tuple[str, str]]]:
        """For each curve, the name of the model at each point, and words for where it lies."""
        return [
            [
                (model.name, in_words({self.attribute: label}))
                for model, label in zip(curve.models, curve.labels, strict=True)
            ]
            for curve in self.results.curves
        ]

    @property
    def groups(self) -> dict[str, list[Plot]]:
        """The slices' plots under a title for each level."""
        groups: dict[str, list[Plot]] = {}
        for plot in self.slices:
            groups.setdefault(self._title(plot.part), []).append(plot)
        return groups

    def heights(self, axis: Axis) -> list[float]:
        """The scores to label: chance, and the ends of the axis unless they are too near it."""
        if self.chance is None:
            return [axis.low, axis.high]
        gap = (axis.high - axis.low) / 7
        return [self.chance, *(e for e in (axis.low, axis.high) if abs(e - self.chance) > gap)]

    def ticks(self, characters: int) -> list[tuple[float, str]]:
        """The points to label on an axis so many characters wide, with their share of its width."""
        fitting = characters // (max(map(len, self._labels.values())) + 3)
        most = max(min(fitting, len(self._labels)), 2)
        shares = {share: self._labels[position] for position, share in self._across.items()}
        ticks = []
        for wanted in np.linspace(0, 1, most):
            nearest = min(shares, key=lambda share: abs(share - wanted))
            if abs(nearest - wanted) < 0.25 / (most - 1):
                ticks.append((nearest, shares[nearest]))
        return ticks

    @property
    def history_notes(self) -> list[str]:
        return list(dict.fromkeys(map(history.definition, self.results.curves)))

    def history_table(self, number: int) -> TextTable:
        """How many rows of each slice have each history, along the curve with this number."""
        rows = []
        for plot in (self.overall, *self.slices):
            name = outline_cell(self.results, plot.part.key, Filters(plot.part.key))
            rows.append([name, *(count for _, count in plot.traces[number].histories)])
        header = ["Slice", *(kind.capitalize() for kind in History)]
        return TextTable(f"Rows by history along {self.results.curves[number].name}", header, rows)

    def _title(self, part: Slice) -> str:
        if part.level == "phenomenon":
            return self.results.suite.target.slice_nouns[1].capitalize()
        return _LEVEL_TITLES.get(part.level, "Your slices")

    def _axis(self, drawn: Sequence[Course]) -> Axis:
        scores = (each.score for course in drawn for each in course.scores if each)
        return around([self.chance, *(end for s in scores for end in (s.low, s.value, s.high))])

    def _plot(self, own: Sequence[Course], axis: Axis) -> Plot:
        traces = [self._trace(c, axis, h) for c, h in zip(own, self._histories, strict=True)]
        given = (score.opens for course in own for score in course.scores if score)
        opens = next(given, None)
        return Plot(own[0].part, axis, traces, opens._replace(model=None) if opens else None)

    def _trace(self, course: Course, axis: Axis, codes: Ints) -> Trace:
        line, upper, lower, says = [], [], [], []
        for place, position in enumerate(course.curve.positions):
            if each := course.scores[place]:
                score, x = each.score, round(SIZE * self._across[position])
                low = score.value if score.low is None else score.low
                high = score.value if score.high is None else score.high
                line.append(f"{x},{height(axis, score.value)}")
                lower.append(f"{x},{height(axis, low)}")
                upper.append(f"{x},{height(axis, high)}")
                says.append((place, str(each)))
        band = " ".join([*upper, *reversed(lower)])
        return Trace(course, " ".join(line), band, says, _history_counts(course, codes))


def height(axis: Axis, value: float) -> int:
    """A value's vertical coordinate, which grows downwards."""
    return round(SIZE * (axis.high - value) / (axis.high - axis.low))


def _history_counts(course: Course, codes: Ints) -> list[tuple[History, Cell]]:
    """Each count opens its rows at the curve's last model, which tells the page the curve."""
    counts = []
    for kind in History:
        count = np.count_nonzero(codes[course.part.rows] == kind.code)
        opens = Filters(course.part.key, course.curve.models[-1].name, outcome=kind.filter)
        counts.append((kind, Cell(f"{count:,}", opens if count else None)))
    return counts


def _shares(rising: Sequence[float], *, log: bool) -> list[float]:
    """How far along the axis each position lies, from 0 to 1."""
    places = list(rising)
    if log:
        places = [math.log(position) for position in rising if position > 0]
        if rising[0] == 0:
            # A log axis has no place for 0, so it stands one wide step before the rest.
            places.insert(0, places[0] - max(b - a for a, b in pairwise(places)))
    return [(place - places[0]) / (places[-1] - places[0]) for place in places]
