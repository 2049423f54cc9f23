"""A grid of coloured cells with text in them."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.text import Text

from glue_diag.render.figures.sheet import Sheet
from glue_diag.stats.arrays import Floats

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
    grid = np.ma.masked_invalid(np.array(values, float))
    mesh = ax.pcolormesh(
        grid, vmin=low, vmax=high, cmap=colours, edgecolor="white", linewidths=0.08 * sheet.em
    )
    rows, columns = grid.shape
    ax.set(xlim=(0, columns), ylim=(rows, 0), xticks=[], yticks=[], xlabel="", ylabel="")
    if texts is None:
        return []
    style = sheet.letters.style("".join(text for row in texts for text in row), size)
    style |= {"ha": "center", "va": "center_baseline"}
    dark = _luminance(mesh.to_rgba(grid)) < _EVEN
    numbers = []
    for row, column in np.argwhere(np.isfinite(values)):
        style["color"] = "white" if dark[row, column] else "black"
        numbers.append(ax.text(column + 0.5, row + 0.5, texts[row][column], **style))
    return numbers


def _luminance(shades: Floats) -> Floats:
    """The relative luminance of RGBA colours, as WCAG 2 defines it."""
    rgb = shades[..., :3]
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ [0.2126, 0.7152, 0.0722])
