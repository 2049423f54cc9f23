"""A matplotlib figure that keeps its size, fonts and signature however it is saved."""

import io
from pathlib import PurePath
from typing import Any

from matplotlib.figure import Figure

from glue_diag.render.escaping import for_terminal
from glue_diag.render.figures.request import Format
from glue_diag.render.figures.style import own_settings

_PNG = {"compress_level": 3}
"""On flat colours and text, the usual level 6 takes half as long again for a file no smaller."""


class PaperFigure(Figure):
    caption = ""
    """Plain text that says what is drawn and by what method."""
    signature = ""
    print_dpi = 300

    def savefig(self, fname: Any, **options: Any) -> None:
        suffix = PurePath(fname).suffix[1:] if isinstance(fname, str | PurePath) else ""
        about = "\n".join(map(for_terminal, (self.signature, self.caption)))
        # Without a date, the same figure gives the same bytes.
        known: dict[str, dict[str, str | None]] = {
            "pdf": {"Subject": about, "CreationDate": None},
            "svg": {"Description": about, "Date": None},
            "png": {"Description": about},
        }
        format = (options.get("format") or suffix or "png").lower()
        if metadata := known.get(format):
            options["metadata"] = metadata | (options.get("metadata") or {})
        if format == "png":
            options["pil_kwargs"] = _PNG | (options.get("pil_kwargs") or {})
        with own_settings():
            super().savefig(fname, **{"dpi": self.print_dpi, **options})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        # Jupyter shows a Figure unaided only once pyplot has started its inline backend.
        return as_bytes(self, "png"), {"width": round(self.get_figwidth() * 120)}


def settle(figure: Figure) -> None:
    """Spare each save what leaves no mark. The figure can then no longer be edited or cropped."""
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        titled = bool(axis.get_label_text())
        if not titled:
            # Otherwise matplotlib measures every tick's label twice more, to place the title.
            axis.set_label_coords(0, 0)
        for tick in axis.get_major_ticks():
            for label in (tick.label1, tick.label2):
                label.set_in_layout(titled)
            for line in (tick.tick1line, tick.tick2line):
                if not line.get_markersize():
                    line.set_visible(False)


def as_bytes(figure: Figure, format: Format) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format)
    return file.getvalue()
