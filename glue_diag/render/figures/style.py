"""Colours, markers and matplotlib's settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl

INK, GREY, RULE, BAND = "#1a1a1a", "#595959", "#d9d9d9", "#f3f3f3"
SMALL = 7 / 8
"""The smallest type, as a share of the usual size."""

# The first four differ in lightness too, so they stay apart in greyscale.
_COLOURS = (
    *("#0b4f8a", "#eda32f", "#b8452a", "#45a5a0", "#7b5cb8", "#262626"),
    *("#74b9f0", "#e377ae", "#3d7a2e", "#8c8c8c", "#7a1745", "#a8a632"),
)
# Each with the factor that makes it look as large as the circle.
_MARKERS = (
    *(("o", 1.0), ("s", 0.88), ("D", 0.8), ("^", 1.08), ("v", 1.08), ("X", 1.12)),
    *(("P", 1.12), ("<", 1.08), (">", 1.08), ("*", 1.4), ("p", 1.08), ("d", 0.95)),
)
MOST_MODELS = len(_COLOURS)
# The groups of matplotlib's settings that would change a figure.
_THEMED = (
    *("axes", "figure", "font", "grid", "legend", "lines", "markers", "patch", "path"),
    *("pcolor", "pcolormesh", "pdf", "savefig", "svg", "text", "xtick", "ytick"),
)


class Look(NamedTuple):
    colour: str
    marker: str
    scale: float

    def dot(self, em: float, *, hollow: bool = False) -> dict[str, Any]:
        """The keywords that draw this marker."""
        return {
            "linestyle": "none",
            "marker": self.marker,
            "color": self.colour,
            "markersize": 0.46 * em * self.scale,
            "markerfacecolor": "white" if hollow else self.colour,
            "markeredgecolor": self.colour,
            "markeredgewidth": 0.09 * em,
        }


def look_of(position: int) -> Look:
    """By the model's place in the analysis, so that every figure of it agrees."""
    lap, step = divmod(position, MOST_MODELS)
    return Look(_COLOURS[step], *_MARKERS[(step + lap) % MOST_MODELS])


@contextmanager
def own_settings() -> Iterator[None]:
    """Set the user's theme aside for a moment, so that the same input gives the same figure."""
    defaults: Any = mpl.rcParamsDefault
    settings = {key: defaults[key] for key in defaults if key.partition(".")[0] in _THEMED}
    settings |= {
        "pdf.fonttype": 42,
        "ps.fonttype": 42,
        "svg.hashsalt": "glue-diag",
        # Hinted text is not as wide as it was measured.
        "text.hinting": "no_hinting",
    }
    with mpl.rc_context(settings):
        yield
