"""`calibration`: a reliability diagram for each model."""

from matplotlib.axes import Axes

from glue_diag.analysis.records import Calibration
from glue_diag.errors import listing, option
from glue_diag.render.figures import captions, selection
from glue_diag.render.figures.multiples import Frame, describe_slice, one_slice, place_facets
from glue_diag.render.figures.request import NothingToDrawError
from glue_diag.render.figures.sheet import Sheet
from glue_diag.render.figures.style import GREY, RULE
from glue_diag.stats.calibration import BINS

_SPARSE = 10
"""A bin with fewer rows says little."""


def calibration(sheet: Sheet) -> None:
    results, models = sheet.results, selection.asked_models(sheet)
    part = one_slice(sheet, "calibration")
    found = {record.model: record for record in results.calibration if record.key == part.key}
    records = {model: found[model] for model in models if model in found}
    if not records:
        if any(record.model in models for record in results.calibration):
            raise NothingToDrawError(
                f"Calibration is not measured on {part.name}.",
                f"Choose a category that the models answer, or leave out {option('slice')}.",
            )
        raise NothingToDrawError(
            "The calibration figure needs probabilities, and these models have none.",
            results.suite.target.source_of_probabilities,
        )
    sheet.say(
        f"Reliability of the top label for {describe_slice(sheet, part)} "
        f"{captions.on_suite(results)}: accuracy against mean confidence in {BINS} equal-width "
        "bins, without intervals."
    )
    sheet.say(
        "Points below the diagonal are overconfident. Grey bars are each bin's share of the rows. "
        "ECE is the expected calibration error.",
        "Bars: share of rows.",
    )
    if without := [model for model in models if model not in records]:
        sheet.say(f"Left out, having no probabilities on these rows: {listing(without)}.")
    subtitles = {model: f"ECE {record.ece:.3f}" for model, record in records.items()}
    facets, width = place_facets(sheet, subtitles, Frame(9, 19, 3.9, 3.1, gap=2))
    ticks = list(range(0, 101, 25 if width > 12 else 50))
    for ax, model, leftmost, lowest in facets:
        _diagram(sheet, ax, records[model])
        sheet.ticks(ax, "x", ticks, [str(tick) if lowest else "" for tick in ticks])
        sheet.ticks(ax, "y", ticks, [str(tick) if leftmost else "" for tick in ticks])
        sheet.label(ax, "x", "Confidence (%)" if lowest else "")
        sheet.label(ax, "y", "Accuracy (%)" if leftmost else "")
    if any(b.n < _SPARSE for facet in facets for b in records[facet.model].bins):
        sheet.say(f"Hollow bins have under {_SPARSE} rows.", f"Hollow: under {_SPARSE} rows.")
    captions.explain_runs(sheet, [facet.model for facet in facets])


def _diagram(sheet: Sheet, ax: Axes, record: Calibration) -> None:
    look, em, bins = sheet.look(record.model), sheet.em, record.bins
    ax.set(xlim=(0, 100), ylim=(0, 100))
    ax.spines[["left", "bottom"]].set_visible(True)
    ax.tick_params(length=0.25 * em, width=0.06 * em, pad=0.2 * em, color=GREY)
    total = sum(b.n for b in bins)
    centres = [50 * (b.low + b.high) for b in bins]
    ax.bar(centres, [100 * b.n / total for b in bins], 90 / BINS, color=RULE, linewidth=0)
    ax.plot([0, 100], [0, 100], color=GREY, linewidth=0.07 * em, linestyle=(0, (4, 3)))
    for sparse in (True, False):
        chosen = [b for b in bins if (b.n < _SPARSE) == sparse]
        style = look.dot(em, hollow=sparse)
        style.update(linestyle="none" if sparse else "-", linewidth=0.13 * em)
        ax.plot(
            [100 * b.confidence for b in chosen],
            [100 * b.accuracy for b in chosen],
            label=f"{record.model}: {'hollow' if sparse else 'filled'}",
            clip_on=False,
            zorder=3,
            **style,
        )
