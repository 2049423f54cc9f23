"""Finding each task's gold among the files that the user holds."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from glue_diag.benchmark import naming
from glue_diag.benchmark.bundles import Member, list_members
from glue_diag.benchmark.tasks import Benchmark, Part, benchmarks
from glue_diag.errors import GlueDiagError, listing

_SPLITS = naming.DEV | naming.TEST | naming.TRAIN
_HALVES = naming.MATCHED | naming.MISMATCHED
_PLAIN = (
    _SPLITS | _HALVES | {"data", "default", "of", "glue", "superglue", "gold", "labels", "full"}
)
"""Words that say nothing against a file being a task's gold."""
_SHARD = re.compile(r"(\d{5})-of-(\d{5})")


@dataclass(frozen=True)
class _Candidate:
    member: Member
    home: PurePosixPath
    """The folder that holds the task's folder or file, and perhaps those of other tasks."""
    split: int
    """0 for dev, 1 where the name does not say, 2 for test."""
    other_words: int


class GoldFiles:
    """The files under --gold, by task. `besides` are paths that hold predictions."""

    def __init__(self, path: str | os.PathLike[str], besides: Collection[str] = ()) -> None:
        self.source = os.fspath(path)
        members = [m for m in list_members(path, inner_zips=True) if not m.hidden]
        self._found: dict[Part, list[_Candidate]] = defaultdict(list)
        root = PurePosixPath(*Path(os.path.abspath(path)).parts[-2:])  # noqa: PTH100 (a link keeps its name)
        alone = len(members) == 1 and members[0].entry is None and members[0].path.name == root.name
        for member in members:
            for benchmark in benchmarks():
                for part, found in _recognise(benchmark, member, root.parent if alone else root):
                    if found.split != 1 or not _among(member.file, besides):
                        self._found[part].append(found)

    def of(self, part: Part) -> list[list[Member]]:
        """The likeliest files for a task, each as its shards. More than one are equally likely."""
        candidates = self._found[part]
        ranks = [
            (c.split, -self._belonging(part, c), c.other_words, *_form(part, c)) for c in candidates
        ]
        files: dict[str, list[Member]] = defaultdict(list)
        for candidate, rank in zip(candidates, ranks, strict=True):
            if rank == min(ranks):
                files[_SHARD.sub("", str(candidate.member.path))].append(candidate.member)
        return [_whole(shards) for shards in files.values()]

    def every(self, part: Part) -> list[Member]:
        return [candidate.member for candidate in self._found[part]]

    def _belonging(self, part: Part, candidate: _Candidate) -> int:
        """Both benchmarks have an RTE: its neighbours and its folder's name say whose it is."""
        named = set(naming.words_of(candidate.home.name))
        votes = {b.name: 10 * (b.name.casefold() in named) for b in benchmarks()}
        for other, found in self._found.items():
            votes[other.benchmark] += any(c.home == candidate.home for c in found)
        own = votes.pop(part.benchmark)
        return (
            (own > max(votes.values())) - (own < max(votes.values())) if part.name == "RTE" else 0
        )


def _recognise(
    benchmark: Benchmark, member: Member, root: PurePosixPath
) -> Iterator[tuple[Part, _Candidate]]:
    """The task is named by the file, or by the first folder above it that is more than a split."""
    stem = naming.data_stem(member.path)
    if stem is None:
        return
    path = root / member.path
    seen: list[str] = []
    for name, home in zip([stem, *reversed(path.parent.parts)], path.parents, strict=False):
        words = naming.words_of(name)
        part = naming.part_named(benchmark, words, seen)
        own = set(naming.words_of(part.task)) if part else set()
        others = [w for w in words if not (w in _PLAIN or w in own or w.isdigit())]
        every = {*seen, *words}
        if part:
            if _SPLITS.issuperset(above := naming.words_of(home.name)) and not every & _SPLITS:
                every.update(above)  # validation/cola.jsonl
            split = 0 if every & naming.DEV else 2 if every & naming.TEST else 1
            strange = [word for word in seen if not (word in _PLAIN or word.isdigit())]
            if not every & naming.TRAIN and (split != 1 or not strange):
                # MNLI/mnli_dev_matched.tsv is at home beside MNLI/, not in it.
                home = home.parent if own & set(naming.words_of(home.name)) else home
                yield part, _Candidate(member, home, split, len(others) + len(strange))
            return
        if seen and others:
            return
        seen += words


def _form(part: Part, candidate: _Candidate) -> tuple[bool, bool, int]:
    """The benchmark's own format first, then a file before a zip's, then the nearest."""
    member = candidate.member
    return (
        member.path.suffix != PurePosixPath(part.file).suffix,
        bool(member.entry),
        len(member.path.parts),
    )


def _whole(shards: list[Member]) -> list[Member]:
    numbered = _SHARD.search(shards[0].path.name)
    if numbered and int(numbered[2]) != len(shards):
        raise GlueDiagError(
            f"{listing(shard.source for shard in shards)}: only {len(shards)} of "
            f"{int(numbered[2])} shards.",
            "Download the rest, since rows are matched by their position.",
        )
    return sorted(shards, key=lambda shard: shard.path)


def _among(file: Path, submissions: Collection[str]) -> bool:
    return any(os.path.realpath(path) in submissions for path in (file, file.parent))
