"""The one way to draw a figure. matplotlib is imported here, and only when it is needed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from glue_diag.analysis.slices import with_slices
from glue_diag.analysis.study import Study
from glue_diag.errors import GlueDiagError
from glue_diag.render.figures.curve_lines import attribute_along, shown_stems
from glue_diag.render.figures.request import Kind, Request, as_list

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from glue_diag.render.figures.stack import Drawing

_SCORES = ("categories", "phenomena", "seeds")


def draw(kind: Kind, each: Study, request: Request, ax: "Axes | None" = None) -> "Drawing":
    from matplotlib.axes import Axes

    from glue_diag.render.figures.stack import draw_study, draw_suites
    from glue_diag.render.figures.style import own_settings

    if not isinstance(ax, Axes | None):
        raise GlueDiagError(
            f"ax= is {type(ax).__name__}, not one matplotlib Axes.",
            "Pass a single Axes, or leave it out for a new figure.",
        )
    if ax and len(each) > 1 and kind != "forest":
        raise GlueDiagError(
            f"ax= holds the chart of one suite, and this analysis has {len(each)}.",
            "Leave it out for a panel per suite, or analyse one suite for each Axes.",
        )
    if kind == "curve":
        request = replace(request, x=attribute_along(each, request.x))
    each = with_slices(each, as_list(request.slices))
    if request.models:
        stems = shown_stems(each, request.x)
        request = replace(request, models=_with_stems_spelt_out(as_list(request.models), stems))
    # By name, since each of these modules imports matplotlib.
    module = import_module(f"{__package__}.{'scores' if kind in _SCORES else kind}")
    with own_settings():
        if kind == "forest":
            return draw_study(module.forest, each, request, ax)
        return draw_suites(getattr(module, kind), each, request, ax)


def _with_stems_spelt_out(asked: Sequence[str], stems: Mapping[str, str]) -> list[str]:
    """The names, with each stem replaced by all its models. A model's own name comes first."""
    names = []
    for name in asked:
        kin = [model for model, stem in stems.items() if stem == name]
        names += kin if kin and name not in stems else [name]
    return list(dict.fromkeys(names))
