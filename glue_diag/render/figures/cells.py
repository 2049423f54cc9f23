"""A grid of coloured cells with text in them."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.text import Text
from seaborn.utils import relative_luminance

from glue_diag.render.figures.sheet import Sheet

_DIVERGING = ListedColormap(colormaps["RdBu"](np.linspace(0.17, 0.83, 255)))
"""Without the darkest ends, so that all of its numbers can be black."""
_EVEN = 0.179
"""The luminance on which white and black have the same contrast."""


def draw_cells(
    sheet: Sheet,
    ax: Axes,
    values: Sequence[Sequence[float]],
    texts: Sequence[Sequence[str]] | None,
    limits: tuple[float, float],
    size: float = 1,
) -> list[Text]:
    """Returns the cells' texts. NaN leaves a cell blank; a scale is red below 0."""
    low, high = limits
    colours = _DIVERGING if low < 0 else colormaps["Blues"]
    grid = np.array(values, float)
    sns.heatmap(
        grid,
        vmin=low,
        vmax=high,
        cmap=colours,
        annot=None if texts is None else np.array(texts, object),
        fmt="",
        annot_kws=sheet.letters.style("".join(text for row in texts or () for text in row), size),
        linewidths=0.08 * sheet.em,
        cbar=False,
        xticklabels=False,
        yticklabels=False,
        ax=ax,
    )
    numbers = list(ax.texts)[len(ax.texts) - int(np.isfinite(grid).sum()) :] if texts else []
    for number in numbers:
        # seaborn's own choice puts white on shades where black is twice as legible.
        column, row = map(int, number.get_position())
        shade = colours((grid[row, column] - low) / (high - low))
        number.set(color="white" if relative_luminance(shade) < _EVEN else "black")
        number.set(verticalalignment="center_baseline")
    return numbers
