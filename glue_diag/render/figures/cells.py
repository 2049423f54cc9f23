"""A grid of coloured cells with text in them."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from glue_diag.render.figures.sheet import Sheet


def draw_cells(
    sheet: Sheet,
    ax: Axes,
    values: Sequence[Sequence[float]],
    texts: Sequence[Sequence[str]] | None,
    limits: tuple[float, float],
    size: float = 1,
) -> None:
    """NaN leaves a cell blank. A scale that goes below 0 is red there, and white at 0."""
    low, high = limits
    style = sheet.letters.style("".join(text for row in texts or () for text in row), size)
    del style["color"]  # seaborn chooses black or white, to stand out from the cell.
    sns.heatmap(
        np.array(values, float),
        vmin=low,
        vmax=high,
        cmap="RdBu" if low < 0 else "Blues",
        annot=None if texts is None else np.array(texts, object),
        fmt="",
        annot_kws=style | {"va": "center_baseline"},
        linewidths=0.08 * sheet.em,
        cbar=False,
        xticklabels=False,
        yticklabels=False,
        ax=ax,
    )
