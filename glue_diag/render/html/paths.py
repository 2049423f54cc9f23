"""Keeping the folders of the author's machine off a page that is made for sharing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import quote_plus

from markupsafe import escape

from glue_diag.analysis.path_names import distinct_endings, is_rooted, parts_of, path_names
from glue_diag.analysis.results import Results
from glue_diag.render.html.page import embedded_json


def paths_of(each: Iterable[Results]) -> Iterator[str]:
    """The files that were read, and any folders by which a harness's logs name their models."""
    for results in each:
        yield from (results.suite.source, *results.suite.files)
        for model in results.models:
            yield from model.files
            yield from filter(is_rooted, model.recorded_names)


def without_folders(paths: Iterable[str]) -> Callable[[str], str]:
    """Rewrites a message so that each path keeps only as many of its last parts as tell it apart.

    Other names in the paths' folders, such as the pattern that found them, lose those folders.

    >>> hide = without_folders(["/home/me/a/AX.tsv", "/home/me/b/AX.tsv", "/data/suite.tsv"])
    >>> hide("/home/me/a/AX.tsv and /home/me/*.tsv do not fit /data/suite.tsv.")
    'a/AX.tsv and *.tsv do not fit suite.tsv.'
    """
    endings = distinct_endings(paths)
    shown = {}
    for parts in map(parts_of, filter(is_rooted, endings)):
        for end in range(2, len(parts)):
            if name := parts[end - 1].rstrip("/\\_"):
                folder = "".join(parts[:end])
                shown[folder] = ""
                shown[folder.rstrip("/\\_")] = name
    return _replacing(shown | endings)


def with_short_model_names(page: str, names: Sequence[str]) -> str:
    """A page on which each model that is named by a path goes by that path's ending.

    The name is also a key, in the links and in the script's data, so it changes in every form.
    """
    shown: dict[str, str] = {}
    for name, ending in path_names(names).items():
        shown |= dict(zip(_forms(name), _forms(ending), strict=True))
    return _replacing(shown)(page) if shown else page


def _forms(name: str) -> tuple[str, ...]:
    """A name as the page's text, its table rows, its links and its data write it."""
    text = str(escape(name))
    return text, text.replace("/", "/<wbr>"), quote_plus(name), str(embedded_json(name))[1:-1]


def _replacing(shown: dict[str, str]) -> Callable[[str], str]:
    longest_first = sorted(filter(None, shown), key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w/\\+])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})")
    return lambda text: pattern.sub(lambda match: shown[match[0]], text)
