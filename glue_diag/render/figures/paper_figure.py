"""A matplotlib figure that keeps its size, fonts and signature however it is saved."""

import io
from concurrent.futures import Executor, Future
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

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
        about = self._about()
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

    def start_png(self, compressor: Executor) -> Future[bytes]:
        """Draw now, at the print resolution, and leave the compressing to another thread.

        Only that step can move: drawing reads matplotlib's settings, which threads share.
        """
        self.set_dpi(self.print_dpi)
        with own_settings():
            canvas: Any = FigureCanvasAgg(self)  # Its methods have no types.
            canvas.draw()
        pixels, metadata = np.asarray(canvas.buffer_rgba()), {"Description": self._about()}

        def compress() -> bytes:
            file = io.BytesIO()
            imsave(
                file,
                pixels,
                format="png",
                origin="upper",
                dpi=self.print_dpi,
                metadata=metadata,
                pil_kwargs=dict(_PNG),
            )
            return file.getvalue()

        return compressor.submit(compress)

    def _about(self) -> str:
        return "\n".join(map(for_terminal, (self.signature, self.caption)))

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
