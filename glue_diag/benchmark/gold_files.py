"""Finding each task's gold among the files that the user holds."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path, PurePosixPath

from glue_diag.benchmark import naming
from glue_diag.benchmark.tasks import Benchmark, TaskFile, benchmarks
from glue_diag.errors import GlueDiagError, listing
from glue_diag.readers.bundles import Member, data_stem, list_members
from glue_diag.readers.files import expand_home

_HALVES = naming.MATCHED | naming.MISMATCHED
_PLAIN = (
    naming.SPLITS
    | _HALVES
    | {"data", "default", "of", "glue", "superglue", "gold", "labels", "full"}
)
"""Words that say nothing against a file being a task's gold."""
_SHARD = re.compile(r"(\d{5})-of-(\d{5})")


class _Split(IntEnum):
    """The split that a file's name gives, the likeliest gold first."""

    DEV, UNSAID, TEST = range(3)


@dataclass(frozen=True)
class _Candidate:
    member: Member
    home: PurePosixPath
    """The folder that holds the task's folder or file, and perhaps those of other tasks."""
    split: _Split
    other_words: int
    flat: bool
    """Whether the file's own name gives the task, as the names of predictions do."""


class GoldFiles:
    """The files under --gold, by task. `besides` are paths that hold predictions."""

    def __init__(self, path: str | os.PathLike[str] | None, besides: Collection[str] = ()) -> None:
        self.source = "" if path is None else os.fspath(path)
        self._found: dict[TaskFile, list[_Candidate]] = defaultdict(list)
        if path is None:
            return
        members = [m for m in list_members(path, inner_zips=True) if not m.hidden]
        root = PurePosixPath(*Path(os.path.abspath(path)).parts[-2:])  # noqa: PTH100 (a link keeps its name)
        alone = len(members) == 1 and members[0].entry is None and members[0].path.name == root.name
        real = Path(os.path.realpath(expand_home(path)))
        under = [other for other in besides if not real.is_relative_to(other)]
        for member in members:
            for benchmark in benchmarks():
                for file, found in _recognise(benchmark, member, root.parent if alone else root):
                    if not _is_predictions(found, besides, under):
                        self._found[file].append(found)
        for file, candidates in self._found.items():
            candidates[:] = [c for c in candidates if not self._is_foreign(file, c)]

    def of(self, file: TaskFile) -> list[list[Member]]:
        """The likeliest files for a task, each as its shards. More than one are equally likely."""
        candidates = self._found[file]
        ranks = [
            (c.split, -self._belonging(file, c), c.other_words, *_form(file, c)) for c in candidates
        ]
        files: dict[str, list[Member]] = defaultdict(list)
        for candidate, rank in zip(candidates, ranks, strict=True):
            if rank == min(ranks):
                files[_SHARD.sub("", str(candidate.member.path))].append(candidate.member)
        return [_whole(shards) for shards in files.values()]

    def every(self, file: TaskFile) -> list[Member]:
        return [candidate.member for candidate in self._found[file]]

    def _belonging(self, file: TaskFile, candidate: _Candidate) -> int:
        """1 if the candidate seems to be this benchmark's, -1 if the other's, and 0 if either's."""
        own, other = self._votes(file, candidate)
        if own == other:
            return 0
        return 1 if own > other else -1

    def _is_foreign(self, file: TaskFile, candidate: _Candidate) -> bool:
        own, other = self._votes(file, candidate)
        return own == 0 < other

    def _votes(self, file: TaskFile, candidate: _Candidate) -> tuple[int, int]:
        """Both benchmarks have an RTE: its neighbours and its folder's name say whose it is."""
        if file.name != "RTE":
            return 0, 0
        named = set(naming.words_of(candidate.home.name))
        votes = {b.name: 10 if b.name.casefold() in named else 0 for b in benchmarks()}
        for other, found in self._found.items():
            if other.name != file.name and any(c.home == candidate.home for c in found):
                votes[other.benchmark] += 1
        return votes.pop(file.benchmark), max(votes.values())


def _recognise(
    benchmark: Benchmark, member: Member, root: PurePosixPath
) -> Iterator[tuple[TaskFile, _Candidate]]:
    """The task is named by the file, or by the first folder above it that is more than a split."""
    stem = data_stem(member.path)
    if stem is None:
        return
    path = root / member.path
    seen: list[str] = []
    for name, home in zip([stem, *reversed(path.parent.parts)], path.parents, strict=False):
        words = naming.words_of(name)
        file = naming.file_named(benchmark, words, seen)
        own = set(naming.words_of(file.task)) if file else set()
        others = [w for w in words if not (w in _PLAIN or w in own or w.isdigit())]
        every = {*seen, *words}
        if file:
            above = naming.words_of(home.name)
            if naming.SPLITS.issuperset(above) and not every & naming.SPLITS:
                every.update(above)  # validation/cola.jsonl
            split = _Split.TEST if every & naming.TEST else _Split.UNSAID
            if every & naming.DEV:
                split = _Split.DEV
            strange = [word for word in seen if not (word in _PLAIN or word.isdigit())]
            if not every & naming.TRAIN and (split != _Split.UNSAID or not strange):
                # MNLI/mnli_dev_matched.tsv is at home beside MNLI/, not in it.
                home = home.parent if own & set(naming.words_of(home.name)) else home
                yield file, _Candidate(member, home, split, len(others) + len(strange), not seen)
            return
        if seen and others:
            return
        seen += words


def _form(file: TaskFile, candidate: _Candidate) -> tuple[bool, bool, bool]:
    """A task's folder first, and in it the benchmark's own format; then a file before a zip's.

    Loose files may be anyone's predictions, so none is preferred to another and all must agree.
    """
    member, flat = candidate.member, candidate.flat
    foreign = member.path.suffix != PurePosixPath(file.filename).suffix
    return flat, foreign and not flat, bool(member.entry)


def _whole(shards: list[Member]) -> list[Member]:
    numbered = _SHARD.search(shards[0].path.name)
    if numbered and int(numbered[2]) != len(shards):
        raise GlueDiagError(
            f"{listing(shard.source for shard in shards)}: only {len(shards)} of "
            f"{int(numbered[2])} shards.",
            "Download the rest, since rows are matched by their position.",
        )
    return sorted(shards, key=lambda shard: shard.path)


def _is_predictions(found: _Candidate, every: Collection[str], under: Collection[str]) -> bool:
    """Whether a file belongs to a submission.

    `every` has the submissions' paths, and `under` those that do not contain the gold's folder.
    """
    on_disk = found.member.file
    paths = [os.path.realpath(path) for path in (on_disk, *on_disk.parents)]
    beside = found.split == _Split.UNSAID and any(path in every for path in paths[:2])
    return beside or (found.flat and any(path in under for path in paths))
