"""Short forms of long names, for tables, figures and lists."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from glue_diag.analysis.path_names import path_names

Measure = Callable[[str], float]
"""How much room a text takes: in characters, or as a font sets it."""

MANY_MODELS = 5
WORD = re.compile(r"[^ /_-]+[ /_-]*|[ /_-]+")
"""A word of a name, with the separators that follow it."""

_LONGEST = 24


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Each model's name, cut to fit a heading."""
    return dict(zip(names, shorten(names, _LONGEST), strict=True))


def listed_names(names: Sequence[str]) -> dict[str, str]:
    """What to call each model where they are listed: a few go by their whole names."""
    return short_names(names) if len(names) >= MANY_MODELS else {name: name for name in names}


def shorten(
    names: Sequence[str],
    room: float,
    measure: Measure = len,
    ends: Sequence[str] = (),
    written: Callable[[str], str] = str,
) -> list[str]:
    """The names within `room`, still distinct, and each followed by the whole of its end.

    A path loses its folders. Those that are too long lose the words that they all start with,
    then the words that they all end with, and then their middle. `written` gives a name as the
    output can show it.

    >>> shorten(["my-lab/bert-run-7", "my-lab/bert-run-8", "bart"], 12)
    ['…run-7', '…run-8', 'bart']
    >>> shorten(["org/bert-step10-final", "org/bert-step20-final"], 12)
    ['…step10…', '…step20…']
    """
    ends = ends or [""] * len(names)
    rooms = [room - measure(end) for end in ends]
    endings = path_names(names)
    whole = [written(endings.get(name, name)) for name in names]
    short = list(whole)

    def shorten_together(group: Sequence[int]) -> None:
        alike = [whole[i] for i in group]
        kept = _differences(alike, keep_ending=True)
        if any(measure(text) > rooms[i] for i, text in zip(group, kept, strict=True)):
            kept = _differences(alike, keep_ending=False)
        for i, text in zip(group, kept, strict=True):
            short[i] = cut_middle(text, rooms[i], measure)

    shorten_together([i for i, name in enumerate(whole) if measure(name) > rooms[i]])
    for clash in _clashes(names, short):
        shorten_together(clash)
    for clash in _clashes(names, short):
        for i in clash:
            number = f" #{i + 1}"
            short[i] = cut_middle(whole[i], rooms[i] - measure(number), measure) + number
    return [text + end for text, end in zip(short, ends, strict=True)]


def cut_middle(text: str, room: float, measure: Measure = len) -> str:
    """One text within `room`. Both its ends stay, since checkpoints' names differ at the end."""
    short, kept = text, len(text)
    while kept > 1 and (width := measure(short)) > room:
        kept = max(1, min(kept - 1, int(kept * room / width) + 1))
        short = f"{text[: (kept + 1) // 2].rstrip()}…{text[len(text) - kept // 2 :].lstrip()}"
    return short


def _clashes(names: Sequence[str], short: Sequence[str]) -> list[list[int]]:
    """The positions of names that differ, and whose short forms do not."""
    groups: dict[str, list[int]] = {}
    for i, text in enumerate(short):
        groups.setdefault(text, []).append(i)
    return [group for group in groups.values() if len({names[i] for i in group}) > 1]


def _differences(names: Sequence[str], *, keep_ending: bool) -> list[str]:
    """The names without the words that all start with and, unless kept, that all end with."""
    if len(set(names)) < 2:
        return list(names)
    words = [WORD.findall(name) for name in names]
    spare = min(map(len, words)) - 1
    start = min(_shared(words), spare)
    end = 0 if keep_ending else min(_shared(map(reversed, words)), spare - start)
    middles = ["".join(each[start : len(each) - end]).rstrip(" /_-") for each in words]
    # A bare number says too little, so it keeps the word before it.
    if start and any(len(middle) < 4 or middle.isdigit() for middle in middles):
        start -= 1
        middles = [words[0][start] + middle for middle in middles]
    before, after = "…" if start else "", "…" if end else ""
    return [before + middle + after for middle in middles]


def _shared(lists: Iterable[Iterable[str]]) -> int:
    """How many items all the lists start with."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))
