"""How much room text takes, in points, so that tables can be fitted without running TeX.

Each character counts as the wider of its Times and Computer Modern forms, so either font fits.
"""

import re
import unicodedata
from functools import lru_cache

from glue_diag.render.latex.characters import STAND_IN, command_for
from glue_diag.render.latex.escaping import words

COLUMN_WIDTH, PAGE_WIDTH, PAGE_HEIGHT = 219.0, 455.0, 702.0
"""ACL's page: A4 with margins of 2.5 cm, and two columns 0.6 cm apart."""

TYPE, LEADING = 9.0, 11.0
SMALL_TYPE, SMALL_LEADING = 7.0, 8.0

_EMS = {
    character: ems
    for ems, characters in {
        0.29: "il.,:;![]|'‘’",
        0.35: " fj-",
        0.41: "rstI()",
        0.46: "cez",
        0.52: "0123456789agoJ$*?/\\_{}“”–`^",
        0.58: "bdhknpquvxyS~",
        0.70: "EFLPZ",
        0.81: "wABCDGHKNOQRTUVXY+=<>&−×",
        0.86: "m#%",
    }.items()
    for character in characters
}
_WIDEST = 1.06
_STAND_IN_EMS = 5.3
_WORTH_CLIPPING = 200.0
"""The note in place of the missing text takes half as much room itself."""
_BOLD = 1.16
_SMALL = 1.11
"""Computer Modern's small sizes are wider for their height."""


def width(text: str, size: float = TYPE, *, bold: bool = False) -> float:
    scale = size * (_BOLD if bold else 1) * (_SMALL if size < TYPE else 1)
    return scale * sum(piece + space for piece, space in _pieces(text))


def least_width(text: str, size: float = TYPE, *, bold: bool = False) -> float:
    """The narrowest column that the text can be wrapped into."""
    return width("0", size, bold=bold) / _EMS["0"] * max((p for p, _ in _pieces(text)), default=0)


def lines(text: str, room: float, size: float = TYPE, *, bold: bool = False) -> int:
    room /= width("0", size, bold=bold) / _EMS["0"]
    count, used = 1, 0.0
    for piece, space in _pieces(text):
        if used and used + space + piece > room + 1e-9:
            count, used = count + 1, piece
        else:
            used += space + piece
    return count


def clipped(text: str, room: float) -> str:
    """The text, or its two ends and a count of what is left out between them.

    >>> clipped("short", 100), clipped("a" * 50 + "z" * 50, 100)
    ('short', 'aaaaaaaaaaa [… 78 characters …] zzzzzzzzzzz')
    """
    if len(text) < room and width(text) <= room + _WORTH_CLIPPING:
        return text
    kept = min(len(text) // 2, int(room))
    while kept > 1 and width(text[:kept] + text[-kept:]) > room:
        kept = min(kept - 1, int(kept * 0.95))
    return f"{text[:kept]} [… {len(text) - 2 * kept:,} characters …] {text[-kept:]}"


@lru_cache(maxsize=4096)
def _pieces(text: str) -> tuple[tuple[float, float], ...]:
    """Each unbreakable piece's width in ems, with that of the space before it."""
    found: list[tuple[float, float]] = []
    for word in words(text):
        # TeX also breaks after a hyphen.
        pieces = [part for piece in word for part in re.split(r"(?<=\w-)(?=\w)", piece)]
        for position, piece in enumerate(pieces):
            space = _EMS[" "] if found and position == 0 else 0
            found.append((sum(map(_ems, piece)), space))
    return tuple(found)


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    command = command_for(character)
    if command.startswith(STAND_IN):
        return _STAND_IN_EMS
    base = unicodedata.normalize("NFD", character)[0]
    if base != character:
        return _EMS.get(base, _WIDEST) + 0.1
    return _WIDEST + 0.3 if character == "…" else _WIDEST
