"""Keeping the folders of the author's machine off a page that is made for sharing."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from glue_diag.analysis.results import Results

_SEPARATOR = re.compile(r"(?<=[/\\])")
_ROOTED = re.compile(r"[/\\~]|\.\.?[/\\]|[A-Za-z]:[/\\]")


def paths_of(each: Iterable[Results]) -> Iterator[str]:
    """The files that were read, and any folders by which a harness's logs name their models."""
    for results in each:
        yield from (results.suite.source, *results.suite.files)
        for model in results.models:
            yield from model.files
            yield from filter(_ROOTED.match, model.recorded_names)


def without_folders(paths: Iterable[str]) -> Callable[[str], str]:
    """Rewrites a message so that each path keeps only as many of its last parts as tell it apart.

    Other names in the paths' folders, such as the pattern that found them, lose those folders.

    >>> hide = without_folders(["/home/me/a/AX.tsv", "/home/me/b/AX.tsv", "/data/suite.tsv"])
    >>> hide("/home/me/a/AX.tsv and /home/me/*.tsv do not fit /data/suite.tsv.")
    'a/AX.tsv and *.tsv do not fit suite.tsv.'
    """
    parts_of = {path: _SEPARATOR.split(path.rstrip("/\\")) for path in paths}
    endings = {
        path: ["".join(parts[start:]) for start in reversed(range(len(parts)))]
        for path, parts in parts_of.items()
    }
    uses = Counter(ending for own in endings.values() for ending in own)
    shown = {}
    for path, parts in parts_of.items():
        if _ROOTED.match(path):
            for end in range(2, len(parts)):
                folder = "".join(parts[:end])
                shown[folder] = ""
                shown[folder[:-1]] = parts[end - 1][:-1]
    for path, own in endings.items():
        shown[path] = next((ending for ending in own if uses[ending] == 1), own[0])
    longest_first = sorted(filter(None, shown), key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w/\\])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})")
    return lambda text: pattern.sub(lambda match: shown[match[0]], text)
