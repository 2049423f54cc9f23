"""report.html."""

import base64
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glue_diag.analysis import doubts
from glue_diag.analysis.names import MANY_MODELS, listed_names
from glue_diag.analysis.records import Comparison
from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import lowest_phenomena, shortcut_rows, summarize
from glue_diag.render import marks, tables
from glue_diag.render.figures.standard import StandardFigure
from glue_diag.render.html.bidi import isolating
from glue_diag.render.html.links import Links
from glue_diag.render.html.page import embedded_json, render_page
from glue_diag.render.html.payload import browsed_slices, embedded_rows, payload
from glue_diag.render.method import method_paragraph
from glue_diag.stats.metrics import PARITY, Metric
from glue_diag.suites.published import published_scores
from glue_diag.suites.suite import OVERALL

_CHARTS = ("categories", "phenomena", "calibration", "seeds")
_MOST_FULL_PAIRS = 15


@dataclass(frozen=True)
class Axis:
    """A range that holds 0 and the values, with round ends. Positions are percentages."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float | None]) -> "Axis":
        given = [0.0, *(value for value in values if value is not None)]
        low, high = math.floor(min(given) * 10) / 10, math.ceil(max(given) * 10) / 10
        return cls(low, max(high, low + 0.1))

    def __call__(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"


def report_html(results: Results, figures: Sequence[StandardFigure]) -> str:
    links = Links(browsed_slices(results), parity=results.metric is PARITY)
    rows = embedded_rows(results)
    overall = [results.overall(name) for name in results.names]
    landmarks = sorted(
        (p for p in published_scores(results.suite, results.metric.name) if p.landmark),
        key=lambda published: -published.values[OVERALL.name],
    )
    compared = {pair: _compared(results, pair) for pair in results.pairs}
    every = [comparison for comparisons in compared.values() for comparison in comparisons]
    called = listed_names(results.names)
    return render_page(
        "report.html",
        styles=("base.css", "scores.css", "browser.css"),
        scripts=("dom.js", "sort.js", "rows.js", "state.js", "diff.js", "examples.js",
                 "confusion.js", "download.js", "browser.js"),
        results=results,
        suite=results.suite,
        metric=results.metric,
        link=links,
        called=called,
        name_notes=tables.name_notes(results),
        many=len(results.models) >= MANY_MODELS,
        isolated=isolating([*called, *called.values(), *(s.name for s in results.outline)]),
        marks=marks,
        accuracy_text=tables.accuracy_text,
        overall=overall,
        landmarks=landmarks,
        lowest=lowest_phenomena(results),
        score_axes={metric.name: _score_axis(results, metric) for metric in results.metrics},
        summary=summarize(results),
        shortcut_rows=shortcut_rows,
        compared=compared,
        abridged=len(results.pairs) > _MOST_FULL_PAIRS,
        comparison_notes=marks.comparison_notes(every),
        fixed_note=tables.fixed_note(results, results.metric),
        is_minor=_is_minor,
        near_axis=_delta_axis(c for c in every if not _is_minor(c)),
        far_axis=_delta_axis(every),
        charts={f.kind: (f.caption, _data_url(f)) for f in figures if f.kind in _CHARTS},
        method=method_paragraph(results),
        doubts=doubts,
        embedded=len(rows),
        data=embedded_json(payload(results, rows, links)),
    )  # fmt: skip


def _score_axis(results: Results, metric: Metric) -> Axis:
    scores = [results.overall(name, metric) for name in results.names]
    return Axis.around([metric.highest, *(s.low for s in scores), *(s.value for s in scores)])


def _is_minor(comparison: Comparison) -> bool:
    """Whether its row is hidden until it is asked for."""
    return comparison.verdict == "unclear" and comparison.level not in ("overall", "category")


def _delta_axis(comparisons: Iterable[Comparison]) -> Axis:
    return Axis.around(end for c in comparisons for end in (c.low, c.delta, c.high))


def _compared(results: Results, pair: tuple[str, str]) -> list[Comparison]:
    if len(results.pairs) > _MOST_FULL_PAIRS:
        return tables.telling_comparisons(results, pair, results.metric)
    return results.compared(pair)


def _data_url(figure: StandardFigure) -> str:
    """As an image, whose styles and ids cannot meet the page's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(figure.render('svg')).decode()}"
