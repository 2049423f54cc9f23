"""Telling paths apart by their last parts, and models that a harness has named by their folders."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

# Inspect writes a local model as hf//home/me/model, and lm-eval's folder is __home__me__model.
_ROOTED = re.compile(r"[/\\~]|\.\.?[/\\]|[A-Za-z]:[/\\]|[\w-]+//|__")
_FEWEST_PARTS = 4
"""The root, two folders and a name. A name with fewer, such as /r/news, may be no path at all."""


def is_rooted(path: str) -> bool:
    return bool(_ROOTED.match(path))


def parts_of(path: str) -> list[str]:
    """A path's parts, each with the separator that follows it."""
    parts = []
    for part in re.split(r"(?<=[/\\])", path.rstrip("/\\")):
        parts += re.split(r"(?<=__)(?=[^_/\\])", part) if part.startswith("__") else [part]
    return parts


def distinct_endings(paths: Iterable[str]) -> dict[str, str]:
    """Each path with only as many of its last parts as tell it from the others."""
    endings = {}
    for path in paths:
        parts = parts_of(path)
        endings[path] = ["".join(parts[start:]) for start in reversed(range(len(parts)))]
    uses = Counter(ending for own in endings.values() for ending in own)
    return {
        path: next((ending for ending in own if uses[ending] == 1), own[0])
        for path, own in endings.items()
    }


def path_names(names: Sequence[str]) -> dict[str, str]:
    """The names that are paths, each with an ending that no other name has.

    >>> path_names(["/home/me/a/best", "/home/me/b/best", "org/model"])
    {'/home/me/a/best': 'a/best', '/home/me/b/best': 'b/best'}
    """
    paths = [name for name in names if is_rooted(name) and len(parts_of(name)) >= _FEWEST_PARTS]
    endings = distinct_endings(names) if paths else {}
    # Two names that differ only in a last slash have one ending, and must stay two models.
    uses = Counter(endings.values())
    return {path: endings[path] for path in paths if uses[endings[path]] == 1}
