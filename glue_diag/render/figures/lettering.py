"""Users' text in a figure: fonts that have its characters, and its width in ems."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.textpath import text_to_path

from glue_diag.render.escaping import for_terminal
from glue_diag.render.figures.style import INK

_SPARE = "DejaVu Sans"
_LONGEST = 200
_PIECES = re.compile(r"[^ /_-]+[ /_-]*|[ /_-]+")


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
        if len(text) > _LONGEST:
            text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 + 1 :]}"
        return "".join(map(drawable, text))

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
            "path_effects": [Normal()] * outlined,
        }

    def width(self, text: str, *, bold: bool = False) -> float:
        lines = filter(None, text.split("\n"))
        return max((_width(line, self._families(line, bold), bold) for line in lines), default=0)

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
        """Names that can still be told apart, with their `ends` left whole."""

        def cut(name: str, end: str) -> str:
            return self.shorten(name, room - self.width(end, bold=bold), bold=bold) + end

        whole, ends = [self.plain(name) for name in names], ends or [""] * len(names)
        short = list(map(cut, whole, ends))
        long = [i for i, name in enumerate(whole) if short[i] != name + ends[i]]
        for tails in _tails([whole[i] for i in long]):
            tried = {i: tail + ends[i] for i, tail in zip(long, tails, strict=True)}
            if all(self.width(name, bold=bold) <= room for name in tried.values()):
                short = [tried.get(i, name) for i, name in enumerate(short)]
                break
        for clash in _clashes(whole, short):
            for i, name in zip(clash, _differences([whole[i] for i in clash]), strict=True):
                short[i] = cut(name, ends[i])
        for clash in _clashes(names, short):
            for i in clash:
                short[i] = cut(whole[i], f" #{i + 1}{ends[i]}")
        return short

    def wrap(self, text: str, room: float) -> list[str]:
        """Break after spaces, hyphens, slashes and underscores. A long word is left too wide."""
        lines = [""]
        for piece in _PIECES.findall(text):
            if lines[-1] and self.width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def wrap_all(self, names: Sequence[str], room: float, most: int) -> list[str] | None:
        """Each name in at most this many lines, or None if one does not fit."""
        wrapped = [self.wrap(self.plain(name), room) for name in names]
        fits = all(len(x) <= most and self.width("\n".join(x)) <= room for x in wrapped)
        return ["\n".join(lines) for lines in wrapped] if fits else None


def _clashes(whole: Sequence[str], short: Sequence[str]) -> list[list[int]]:
    """The positions of names that differ, and whose short forms do not."""
    groups = ([i for i, other in enumerate(short) if other == text] for text in set(short))
    return [group for group in groups if len({whole[i] for i in group}) > 1]


def _shared(lists: Iterable[Iterable[str]]) -> int:
    return len(list(takewhile(lambda x: len(set(x)) == 1, zip(*lists, strict=False))))


def _tails(names: Sequence[str]) -> Iterator[list[str]]:
    """Several names without more and more of the words that all of them start with.

    >>> list(_tails(["org/bert-a", "org/bert-b"]))
    [['…bert-a', '…bert-b'], ['…a', '…b']]
    """
    words = [_PIECES.findall(name) for name in names]
    if len(set(names)) > 1:
        for start in range(1, min(_shared(words) + 1, *map(len, words))):
            yield ["…" + "".join(each[start:]) for each in words]


def _differences(names: Sequence[str]) -> list[str]:
    """Each name without the words that all of them start and end with.

    >>> _differences(["org/bert-step10-final", "org/bert-step20-final"])
    ['…step10…', '…step20…']
    """
    words = [_PIECES.findall(name) for name in names]
    spare = min(map(len, words)) - 1
    start = min(_shared(words), spare)
    end = min(_shared(map(reversed, words)), spare - start)
    middles = ("".join(each[start : len(each) - end]).rstrip(" /_-") for each in words)
    return ["…" * bool(start) + middle + "…" * bool(end) for middle in middles]
