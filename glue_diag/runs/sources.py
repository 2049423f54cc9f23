"""Which files make which model, and what each model is called."""

import glob
import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from glue_diag.errors import GlueDiagError, listing, option, quoted, suggestion
from glue_diag.readers.files import STDIN, expand_home
from glue_diag.readers.memory import has_extra_outputs, is_trainer_output
from glue_diag.runs.run import Attribute

EVERY_MODEL = "*"

PathLike = str | os.PathLike[str]
Runs = PathLike | Sequence[PathLike] | Mapping[str, Any]


@dataclass(frozen=True)
class Source:
    """A model's name and its seeds, each a path as text or a value in memory."""

    name: str
    seeds: tuple[Any, ...]
    columns: tuple[str, ...] = ()
    """The names or patterns of the columns that hold its answers. Each column is a seed."""
    named_by_user: bool = True
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    wide: bool = False
    """Whether `columns` are still the arguments of `--column`, which may make several models."""
    position: int = 0
    """Where it stands among those that were given, some of which a suite may lack."""


def gather(
    runs: Runs, column: str | Sequence[str] | Mapping[str, str] | None = None
) -> list[Source]:
    """The models in `runs`: a mapping of names, or paths and `NAME=PATH` as on the command line."""
    if isinstance(runs, Mapping):
        sources = [Source(checked_name(str(name)), seeds_of(value)) for name, value in runs.items()]
    elif isinstance(runs, str | os.PathLike):
        sources = _parse([runs])
    elif isinstance(runs, Sequence) and all(isinstance(run, str | os.PathLike) for run in runs):
        sources = _parse(runs)
    else:
        raise GlueDiagError(
            "Predictions in memory need a name.", 'Pass a mapping, as in {"my model": predictions}.'
        )
    if not sources:
        raise GlueDiagError("No predictions were given.", "Name at least one file.")
    return _with_columns(with_distinct_names(sources), column)


def with_distinct_names(sources: Sequence[Source]) -> list[Source]:
    """Number the repeats of a name, which stays with a model that the user gave it to."""
    taken: set[str] = set()
    renamed = list(sources)
    for position, source in sorted(enumerate(sources), key=lambda item: not item[1].named_by_user):
        name, copy = source.name, 1
        while name in taken:
            copy += 1
            name = f"{source.name} ({copy})"
        taken.add(name)
        renamed[position] = replace(source, name=name)
    return renamed


def for_each_model(value: Any, names: Sequence[str], keyword: str) -> dict[str, Any]:
    """An option's value for each model, from one value or from a mapping of names and "*"."""
    if not isinstance(value, Mapping):
        return dict.fromkeys(names, value)
    for name in value:
        if name != EVERY_MODEL:
            require_model(name, names, keyword)
    return {name: value.get(name, value.get(EVERY_MODEL)) for name in names}


def require_model(name: str, names: Sequence[str], keyword: str) -> None:
    if name not in names:
        raise GlueDiagError(
            f"{option(keyword)} names {quoted(name)}, which is not one of the models.",
            f"{suggestion(str(name), names)}The models are {listing(map(quoted, names), 20)}.",
        )


def _exists(path: str) -> bool:
    return os.path.lexists(expand_home(path))


def _expand(pattern: str) -> list[str]:
    """The files that a pattern matches. An existing path is never a pattern."""
    if _exists(pattern) or not any(mark in pattern for mark in "*?["):
        return [pattern]
    matches = _matches(str(expand_home(pattern)))
    if not matches:
        raise GlueDiagError(f"No file matches {quoted(pattern, 200)}.", "Check the path.")
    return matches


def is_checkpoint_folder(path: Path) -> bool:
    """Whether lm-evaluation-harness named this folder after a path, as `.__ckpt` after ./ckpt."""
    return path.name.startswith(".") and "__" in path.name and os.path.isdir(path)  # noqa: PTH112


def _matches(pattern: str) -> list[str]:
    """A wildcard passes over hidden names, except the folders that only seem to be hidden."""
    matches = set(glob.glob(pattern, recursive=True))  # noqa: PTH207
    for match in glob.glob(pattern, recursive=True, include_hidden=True):  # noqa: PTH207
        places = (Path(match), *Path(match).parents)
        hidden = [p for p in places if p.name.startswith(".") and p.name not in Path(pattern).parts]
        if all(map(is_checkpoint_folder, hidden)):
            matches.add(match)
    return sorted(matches)


def seeds_of(value: Any) -> tuple[Any, ...]:
    """Tell a list of runs from a list of labels."""

    def is_run(item: Any) -> bool:
        if isinstance(item, str):
            return bool(Path(item).suffix) and os.path.isfile(item)  # noqa: PTH113 (never raises)
        return isinstance(item, os.PathLike) or hasattr(item, "iloc") or is_trainer_output(item)

    def is_answers(item: Any) -> bool:
        """Labels, class numbers or rows of scores, as against one example's scores."""
        if isinstance(item, np.ndarray):
            return item.ndim > 1 or (item.ndim == 1 and item.dtype.kind != "f")
        return isinstance(item, list) and bool(item) and isinstance(item[0], str | int | list)

    def are_folders(items: Sequence[Any]) -> bool:
        """Labels may be the names of folders too, but labels repeat."""
        exist = all(isinstance(item, str) and os.path.isdir(item) for item in items)  # noqa: PTH112
        return exist and len(set(items)) == len(items)

    if isinstance(value, str):
        return tuple(_expand(value))
    if isinstance(value, os.PathLike):
        return (os.fspath(value),)
    if isinstance(value, list | tuple) and value and not has_extra_outputs(value):
        if is_run(value[0]) or are_folders(value):
            return tuple(seed for item in value for seed in seeds_of(item))
        if all(is_answers(item) and len(item) > len(value) for item in value):
            return tuple(value)
    return (value,)


def _parse(arguments: Sequence[PathLike]) -> list[Source]:
    entries: list[tuple[str | None, list[str]]] = []
    for argument in arguments:
        text = os.fspath(argument)
        name, paths = _split(text) if isinstance(argument, str) else (None, [text])
        earlier = next((entry for entry in entries if name and entry[0] == name), None)
        if earlier:
            earlier[1].extend(paths)
        else:
            entries += [(name, paths)] if name else [(None, [path]) for path in paths]
    given = {name.strip() for name, _ in entries if name}
    names = _file_names([paths[0] for name, paths in entries if name is None], given)
    return [
        Source(checked_name(name or names[paths[0]]), tuple(paths), named_by_user=bool(name))
        for name, paths in entries
    ]


def _split(argument: str) -> tuple[str | None, list[str]]:
    """`NAME=FILE`, unless the whole is a path. Either side may hold an = too."""
    if _exists(argument) or "=" not in argument or glob.glob(argument):  # noqa: PTH207
        return None, _expand(argument)
    cuts = [(argument[:i], argument[i + 1 :]) for i, mark in enumerate(argument) if mark == "="]
    existing = (cut for cut in cuts if _exists(cut[1]) or glob.glob(cut[1]))  # noqa: PTH207
    name, path = next(existing, cuts[0])
    if not name.strip() or not path:
        raise GlueDiagError(
            f"{quoted(argument)} is not a file, nor NAME=FILE.", "Write it as in bert=AX.tsv."
        )
    return name, _expand(path)


def _file_names(paths: Sequence[str], given: Collection[str]) -> dict[str, str]:
    """Each file's stem, with as many folders, or else the extension, as tell it from the rest."""

    def candidates(path: str) -> list[str]:
        if path == STDIN:
            return ["stdin"]
        file = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
        stem = file.name if os.path.isdir(file) else Path(file.name.removesuffix(".gz")).stem  # noqa: PTH112
        folders = file.parent.parts[1:]
        return [
            "/".join([*folders[len(folders) - depth :], last])
            for depth in range(len(folders) + 1)
            for last in (stem, file.name)
        ]

    choices = {path: candidates(path) for path in paths}
    uses = Counter(name for names in {tuple(n) for n in choices.values()} for name in set(names))
    uses.update(given)
    return {
        path: next((n for n in names if uses[n] == 1), names[0]) for path, names in choices.items()
    }


def checked_name(name: str) -> str:
    if not name.strip():
        raise GlueDiagError("A model has an empty name.", "Give it one, as in bert=AX.tsv.")
    return name.strip().encode(errors="replace").decode()


def _with_columns(
    sources: list[Source], column: str | Sequence[str] | Mapping[str, str] | None
) -> list[Source]:
    if column is None or isinstance(column, Mapping):
        chosen = for_each_model(column, [source.name for source in sources], "column")
        return [
            replace(source, columns=(chosen[source.name],)) if chosen[source.name] else source
            for source in sources
        ]
    columns = (column,) if isinstance(column, str) else tuple(column)
    return [replace(source, columns=columns, wide=bool(columns)) for source in sources]
