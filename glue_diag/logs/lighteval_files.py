"""Where lighteval puts a run's files, in a folder or in a zip of one.

    details/MODEL/TIME/details_TASK_TIME.parquet
    results/MODEL/results_TIME.json

A file in a zip goes by the zip's path followed by its own: `run.zip/results/…`.
"""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from glue_diag.errors import GlueDiagError
from glue_diag.logs.items import STAMP
from glue_diag.readers.bundles import Member, is_zip, list_members
from glue_diag.readers.files import source_name

DETAILS_NAME = re.compile(rf"details_(.+[|_]\d+)_{STAMP.pattern}\.parquet")
"""Its group is the task and its number of shots. Windows unpacks `|` and `:` as `_`."""

_RESULTS_NAME = re.compile(rf"results_{STAMP.pattern}\.json")
_COLUMNS = ({"doc", "metric", "model_response"}, {"cont_tokens", "full_prompt", "predictions"})
"""Columns that mark a details file, since lighteval 0.11 and before it."""


def is_details(file: Path) -> bool:
    """Whether a file has lighteval's items, going by its name or else by its columns."""
    if DETAILS_NAME.fullmatch(file.name) and "|" in file.name:
        return True
    if file.suffix.lower() != ".parquet":
        return False
    import pyarrow.parquet

    # Whoever reads a damaged file as predictions will say what is wrong.
    with suppress(Exception), opened(file) as stream:
        columns = set(pyarrow.parquet.read_schema(stream).names)
        return any(columns >= marks for marks in _COLUMNS)
    return False


def task_names(details: Path) -> list[str]:
    """A file's task, and then that task as lighteval writes it; none if the file was renamed."""
    match = DETAILS_NAME.fullmatch(source_name(details.name))
    return [plain_task(match[1]), match[1]] if match and "|" in match[1] else []


def plain_task(written: str) -> str:
    """A task without its suite and its number of shots, which leave its items the same.

    >>> plain_task("leaderboard|mmlu:anatomy|5"), plain_task("anli:r1|0"), plain_task("mine")
    ('mmlu:anatomy', 'anli:r1', 'mine')
    """
    return written.split("|")[-2] if "|" in written else written


def in_zip(file: Path) -> list[Path]:
    """The files in a zip that are named as lighteval's are; none if this is not a zip."""
    names = (DETAILS_NAME, _RESULTS_NAME)
    with suppress(GlueDiagError, OSError):
        if is_zip(file):
            paths = sorted(_members(file))
            return [path for path in paths if any(name.fullmatch(path.name) for name in names)]
    return []


def opened(file: Path) -> IO[bytes]:
    """A file on disk or in a zip, to be read."""
    archive = _zip_above(file)
    return io.BytesIO(_members(archive)[file].read()) if archive else file.open("rb")


def results_of(details: Path) -> Path | None:
    """The file with the totals of the run that wrote these details, if it can be found."""
    if not (stamp := STAMP.search(details.name)):
        return None
    name, folder = f"results_{stamp[0]}.json", details.absolute().parent
    places = [(twin, name) for twin in _twins(folder.parent, "details", "results")]
    # The Hub, and a user who copies a few files, keep the totals beside or just above the details.
    places += [(folder, name), (folder.parent, name)]
    # --results-path-template puts them elsewhere in the output folder.
    if root := next((above.parent for above in folder.parents if above.name == "details"), None):
        places += [(root, "*/" * depth + name) for depth in range(4)]
    for place, pattern in places:
        if len(found := _matching(place, pattern)) == 1:
            return found[0]
    return None


def details_of(results: Path) -> list[Path]:
    """The details files of the run that wrote these totals."""
    stamp = STAMP.search(results.name)
    time = stamp[0] if stamp else "*"
    folders = [results.parent, *_twins(results.parent, "results", "details")]
    folders += _twins(results.absolute().parent, "results", "details")
    for folder in folders:
        for pattern in (f"{time}/details_*_{time}.parquet", f"details_*_{time}.parquet"):
            if found := _matching(folder, pattern):
                return found
    return []


def model_in_path(details: Path) -> str:
    """The model that a file's folders are named after, if it lies where lighteval put it."""
    *above, last = details.absolute().parent.parts
    if "details" not in above or not STAMP.fullmatch(last):
        return ""
    start = len(above) - above[::-1].index("details")
    return source_name("/".join(above[start:]))


def _twins(folder: Path, old: str, new: str) -> Iterator[Path]:
    """The folder with a part of its path renamed, for each part called `old`, innermost first."""
    for above in (folder, *folder.parents):
        if above.name == old:
            yield above.with_name(new) / folder.relative_to(above)


def _zip_above(path: Path) -> Path | None:
    return next((above for above in path.parents if above.is_file()), None)


def _members(archive: Path) -> Mapping[Path, Member]:
    state = archive.stat()
    return _listed(archive, (state.st_ino, state.st_size, state.st_mtime_ns))


@lru_cache(maxsize=1)
def _listed(archive: Path, _version: object) -> Mapping[Path, Member]:
    """A zip is listed once, and not for each of its files, unless it has changed."""
    return {archive / member.path: member for member in list_members(archive)}


def _matching(folder: Path, pattern: str) -> list[Path]:
    if not (archive := _zip_above(folder / pattern)):
        return sorted(folder.glob(pattern))
    depth = len(Path(pattern).parts) - 1
    files = (file for file in in_zip(archive) if file.match(pattern))
    return [file for file in files if file.parents[depth] == folder]
