"""Users' text in a figure: fonts that have its characters, and its width in ems."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.textpath import text_to_path

from glue_diag.render.escaping import for_terminal
from glue_diag.render.figures.style import INK

_SPARE = "DejaVu Sans"
_LONGEST = 200
_PIECES = re.compile(r"[^\s/_-]*[\s/_-]*")


def _has(family: str, character: str) -> bool:
    return bool(get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(character)))


@cache
def _family_with(character: str, typeface: str) -> str | None:
    for family in (typeface, _SPARE):
        if _has(family, character):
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
        if len(text) > _LONGEST:
            text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 + 1 :]}"
        return "".join(map(drawable, text))

    def _families(self, text: str) -> tuple[str, ...]:
        needed = (_family_with(character, self.typeface) for character in text.replace("\n", ""))
        return tuple(dict.fromkeys([self.typeface, *filter(None, needed)]))

    def style(
        self, text: str, size: float = 1, *, bold: bool = False, colour: str = INK
    ) -> dict[str, Any]:
        """The keywords that draw `text` as it is written."""
        families = self._families(text)
        # matplotlib embeds OpenType fonts wrongly in a PDF, so a system font is drawn as outlines.
        outlined = not set(families) <= {self.typeface, _SPARE}
        return {
            "fontfamily": list(families),
            "fontsize": size * self.em,
            "fontweight": "bold" if bold else "normal",
            "color": colour,
            "parse_math": False,
            "usetex": False,
            "path_effects": [Normal()] * outlined,
        }

    def width(self, text: str, *, bold: bool = False) -> float:
        lines = filter(None, text.split("\n"))
        return max((_width(line, self._families(line), bold) for line in lines), default=0)

    def shorten(self, text: str, room: float, *, bold: bool = False) -> str:
        """Cut from the middle, since the names of checkpoints differ at their ends."""
        short, kept = text, len(text)
        while kept > 1 and (width := self.width(short, bold=bold)) > room:
            kept = max(1, min(kept - 1, int(kept * room / width) + 1))
            short = f"{text[: (kept + 1) // 2].rstrip()}…{text[len(text) - kept // 2 :].lstrip()}"
        return short

    def shorten_all(
        self, names: Sequence[str], room: float, ends: Sequence[str] = (), *, bold: bool = False
    ) -> list[str]:
        """Names with their `ends` left whole, and numbered where cutting made two the same."""

        def cut(name: str, end: str) -> str:
            return self.shorten(name, room - self.width(end, bold=bold), bold=bold) + end

        pairs = list(zip(map(self.plain, names), ends or [""] * len(names), strict=True))
        short = [cut(*pair) for pair in pairs]
        return [
            text if short.count(text) == pairs.count((name, end)) else cut(name, f" #{i}{end}")
            for i, (text, (name, end)) in enumerate(zip(short, pairs, strict=True), 1)
        ]

    def wrap(self, text: str, room: float) -> list[str]:
        """Break after spaces, hyphens, slashes and underscores. A long word is left too wide."""
        lines = [""]
        for piece in _PIECES.findall(text):
            if lines[-1] and piece and self.width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def wrap_all(self, names: Sequence[str], room: float, most: int) -> list[str] | None:
        """Each name in at most this many lines, or None if one does not fit."""
        wrapped = [self.wrap(self.plain(name), room) for name in names]
        fits = all(len(x) <= most and self.width("\n".join(x)) <= room for x in wrapped)
        return ["\n".join(lines) for lines in wrapped] if fits else None
