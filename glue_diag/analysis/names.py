"""Short forms of long model names, for table headings and lists."""

import re
from collections.abc import Sequence
from itertools import takewhile

MANY_MODELS = 5

_LONGEST = 24
_TO_LAST_SEPARATOR = re.compile(r"(?s).*[\s/_-]")


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Drop the start that a long name shares with the others; never make two names alike.

    >>> list(short_names(["my-lab/a-long-name-of-run-7", "my-lab/a-long-name-of-run-8"]).values())
    ['…run-7', '…run-8']
    """
    long = [name for name in names if len(name) > _LONGEST]
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*long, strict=False))
    prefix = "".join(letters[0] for letters in alike)
    shared = _TO_LAST_SEPARATOR.match(prefix) if len(long) > 1 else None
    start = shared.end() if shared else 0
    # A bare number says too little, so it keeps the word before it.
    if start and any(len(name) - start < 4 or name[start:].isdigit() for name in long):
        earlier = _TO_LAST_SEPARATOR.match(long[0][: start - 1])
        start = earlier.end() if earlier else 0

    def shorten(name: str) -> str:
        rest = "…" * bool(start) + name[start:]
        return rest if len(rest) <= _LONGEST else f"{rest[:9]}…{rest[-14:]}"

    short = {name: shorten(name) if name in long else name for name in names}
    taken = list(short.values())
    return {name: brief if taken.count(brief) == 1 else name for name, brief in short.items()}


def listed_names(names: Sequence[str]) -> dict[str, str]:
    """What to call each model where they are listed: a few go by their whole names."""
    return short_names(names) if len(names) >= MANY_MODELS else {name: name for name in names}
