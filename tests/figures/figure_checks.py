"""Measuring a figure, and reading back what it draws."""

from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from glue_diag.render.figures.style import own_settings

KINDS = ("categories", "phenomena", "heatmap", "delta", "confusion", "calibration", "seeds")
CENTIMETRES = {"column": 7.7, "page": 16, "neurips": 13.97, "slide": 30.48}


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def words(figure):
    """All the text, on one line."""
    return " ".join(" ".join(text.get_text() for text in texts(figure)).split())


def faults(figure):
    """Text that is small, clipped, or over other text or another panel."""
    figure.set_dpi(144)
    with own_settings():
        canvas = FigureCanvasAgg(figure)
        figure.draw_without_rendering()
        boxes = {t: t.get_window_extent(canvas.get_renderer()).padded(-0.5) for t in texts(figure)}
    found = [f"small: {text}" for text in boxes if text.get_fontsize() < 7]
    found += [
        f"clipped: {text}"
        for text, box in boxes.items()
        if figure.bbox.count_contains(box.corners()) < 4
    ]
    found += [f"overlap: {a} {b}" for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])]
    found += [
        f"over a panel: {text}"
        for ax in figure.axes
        for text, box in boxes.items()
        if text not in ax.texts and box.overlaps(ax.bbox)
    ]
    return found


def row_labels(figure):
    return [label.get_text() for ax in figure.axes for label in ax.get_yticklabels()]


def drawn(figure, label, scale="x"):
    """What the artists with this label show, under the name of the slice that each lies beside."""
    along, across = (0, 1) if scale == "x" else (1, 0)
    found = {}
    for ax in figure.axes:
        axis = ax.yaxis if scale == "x" else ax.xaxis
        names = [" ".join(text.get_text().split()).split(" (")[0] for text in axis.get_ticklabels()]
        ticks = dict(zip(axis.get_ticklocs(), names, strict=True))
        marks = [[xy] for x in ax.lines if x.get_label() == label for xy in x.get_xydata()]
        marks += [
            path.vertices
            for x in ax.collections
            if x.get_label() == label
            for path in x.get_paths()
        ]
        for mark in marks:
            _, name = min((abs(tick - mark[0][across]), name) for tick, name in ticks.items())
            found.setdefault(name, []).extend(float(xy[along]) for xy in mark)
    return found
