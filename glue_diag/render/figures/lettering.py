"""Users' text in a figure: fonts that have its characters, and its width in ems."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.textpath import text_to_path

from glue_diag.analysis.names import WORD, cut_middle, shorten
from glue_diag.render.escaping import for_terminal
from glue_diag.render.figures.style import INK

_SPARE = "DejaVu Sans"
_LONGEST = 200


def _has(family: str, character: str, bold: bool = False) -> bool:
    font = FontProperties(family=[family], weight="bold" if bold else "normal")
    return bool(get_font(findfont(font)).get_char_index(ord(character)))


@cache
def _family_with(character: str, typeface: str, bold: bool = False) -> str | None:
    for family in (typeface, _SPARE):
        if _has(family, character, bold):
            return family
    # Last Resort has a box for every character; the Computer Modern fonts have their own encoding.
    upright = {
        (font.name, font.fname)
        for font in fontManager.ttflist
        if font.style == "normal" and not font.name.startswith(("Last Resort", "cm", "STIX"))
    }
    for family, path in sorted(upright, key=lambda font: ("Sans" not in font[0], font)):
        try:
            if get_font(path).get_char_index(ord(character)) and _has(family, character):
                return family
        except (OSError, RuntimeError):
            continue  # Removed since matplotlib listed it.
    return None


@lru_cache(4096)
def _width(text: str, families: tuple[str, ...], bold: bool) -> float:
    font = FontProperties(family=list(families), weight="bold" if bold else "normal", size=1)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


class Lettering:
    """Sets text in one typeface, and remembers the characters that no installed font has."""

    def __init__(self, typeface: str, em: float) -> None:
        self.typeface, self.em = typeface, em
        self.missing: set[str] = set()

    def plain(self, text: str) -> str:
        """One line that can be drawn: a character with no glyph becomes its code."""

        def drawable(character: str) -> str:
            if _family_with(character, self.typeface):
                return character
            self.missing.add(character)
            return f"[U+{ord(character):04X}]"

        text = unicodedata.normalize("NFC", for_terminal(text))
        return "".join(map(drawable, cut_middle(text, _LONGEST)))

    def _families(self, text: str, bold: bool) -> tuple[str, ...]:
        needed = (_family_with(c, self.typeface, bold) for c in text.replace("\n", ""))
        return tuple(dict.fromkeys([self.typeface, *filter(None, needed)]))

    def style(
        self, text: str, size: float = 1, *, bold: bool = False, colour: Any = INK
    ) -> dict[str, Any]:
        """The keywords that draw `text` as it is written."""
        families = self._families(text, bold)
        # matplotlib embeds OpenType fonts wrongly in a PDF, so a system font is drawn as outlines.
        outlined = not set(families) <= {self.typeface, _SPARE}
        return {
            "fontfamily": list(families),
            "fontsize": size * self.em,
            "fontweight": "bold" if bold else "normal",
            "color": colour,
            "linespacing": 1.15,
            "parse_math": False,
            "usetex": False,
            "path_effects": [Normal()] if outlined else [],
        }

    def width(self, text: str, *, bold: bool = False) -> float:
        lines = filter(None, text.split("\n"))
        return max((_width(line, self._families(line, bold), bold) for line in lines), default=0)

    def cut(self, text: str, room: float) -> str:
        """Drawable text, without its middle if it is wider than `room`."""
        return cut_middle(text, room, self.width)

    def shorten(
        self, names: Sequence[str], room: float, ends: Sequence[str] = (), *, bold: bool = False
    ) -> list[str]:
        """Drawable names that can still be told apart, with their `ends` left whole."""
        return shorten(names, room, partial(self.width, bold=bold), ends, self.plain)

    def wrap(self, text: str, room: float) -> list[str]:
        """Break after spaces, hyphens, slashes and underscores. A long word is left too wide."""
        lines = [""]
        for piece in WORD.findall(text):
            if lines[-1] and self.width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def wrap_all(self, names: Sequence[str], room: float, most: int) -> list[str] | None:
        """Each name in at most this many lines, or None if one does not fit."""
        wrapped = [self.wrap(self.plain(name), room) for name in names]
        fits = all(len(x) <= most and self.width("\n".join(x)) <= room for x in wrapped)
        return ["\n".join(lines) for lines in wrapped] if fits else None
