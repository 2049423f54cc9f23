"""The figures that a report holds."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

from glue_diag.analysis.results import Results, model_names
from glue_diag.analysis.study import Study
from glue_diag.render.curves import featured_remarks
from glue_diag.render.figures.kinds import draw
from glue_diag.render.figures.request import Format, Kind, Request

if TYPE_CHECKING:
    from glue_diag.render.figures.paper_figure import PaperFigure
    from glue_diag.render.figures.stack import Drawing

_MOST_CHANGED = 9
"""With the overall score, two full rows of panels."""


@dataclass(frozen=True, eq=False)
class StandardFigure:
    """A figure at ACL page width, drawn when its caption or its bytes are first asked for."""

    kind: Kind
    _study: Study
    _request: Request
    variant: str = ""
    """What tells it from another figure of its kind."""

    @property
    def name(self) -> str:
        """The name of its files."""
        return f"{self.kind}-{self.variant}" if self.variant else self.kind

    @cached_property
    def _drawing(self) -> "Drawing":
        from glue_diag.render.figures.paper_figure import settle

        drawing = draw(self.kind, self._study, self._request)
        settle(drawing.figure)
        return drawing

    @property
    def caption(self) -> str:
        """Plain text that says what is shown, and by what method."""
        return self._drawing.caption

    def render(self, format: Format) -> bytes:
        from glue_diag.render.figures.paper_figure import as_bytes

        return as_bytes(self._drawing.figure, format)

    def start_png(self, compressor: Executor) -> Future[bytes]:
        """The bytes of `render("png")`, compressed while the caller goes on."""
        return cast("PaperFigure", self._drawing.figure).start_png(compressor)


def standard_figures(results: Results, models: Sequence[str] = ()) -> list[StandardFigure]:
    """The kinds that have something to show for these results. `models` orders the colours."""
    request = Request(colour_order=models, remarks=featured_remarks([results]))
    featured = results.featured
    study = Study([featured])
    others = (StandardFigure(kind, study, request) for kind in _kinds_for(featured))
    return [*_curve_figures(results), *others]


def _curve_figures(results: Results) -> list[StandardFigure]:
    """The curves of the categories, and those of the phenomena that change most."""
    if not results.curves:
        return []
    study, levels = Study([results]), {part.level for part in results.suite.slices}
    figures = [StandardFigure("curve", study, Request())]
    # Without categories, the first figure has the phenomena.
    if {"category", "phenomenon"} <= levels:
        figures.append(StandardFigure("curve", study, Request(top=_MOST_CHANGED), "phenomena"))
    return figures


def _kinds_for(results: Results) -> list[Kind]:
    levels = {part.level for part in results.suite.slices}
    applies: dict[Kind, bool] = {
        "categories": True,
        "phenomena": bool(levels - {"overall", "category"}),
        "heatmap": len(levels) > 1,
        "delta": bool(results.comparisons),
        "confusion": any(results.overall(name).confusion for name in results.names),
        "calibration": bool(results.calibration),
        "seeds": any(len(model.runs) > 1 for model in results.models),
    }
    return [kind for kind, wanted in applies.items() if wanted]


def main_figures(results: Results, models: Sequence[str]) -> list[StandardFigure]:
    """What a suite gets in a report on several: its finest chart, and any curves and seeds."""
    levels = {part.level for part in results.suite.slices}
    figures = standard_figures(results, models)
    kinds = {figure.kind for figure in figures}
    finest: Kind = "categories"
    if "phenomena" in kinds:
        finest = "phenomena"
    elif "confusion" in kinds and "category" not in levels:
        finest = "confusion"
    return [figure for figure in figures if figure.kind in ("curve", finest, "seeds")]


def pooled_figures(study: Study) -> list[StandardFigure]:
    """The forest plot, if anything is pooled."""
    if not study.pooled:
        return []
    request = Request()
    if remarks := featured_remarks(study):
        featured = model_names(results.featured for results in study)
        baseline = study.pooled[0].baseline
        if not any((baseline, name) in study.pooled_by_pair for name in featured):
            return []
        request = Request(models=featured, colour_order=featured, remarks=remarks)
    return [StandardFigure("forest", study, request)]
