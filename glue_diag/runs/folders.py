"""A model's answers on several suites: a folder, a zip or a mapping, with a file for each."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from glue_diag.errors import GlueDiagError, listing, offer
from glue_diag.readers.bundles import Member, data_stem, is_zip, list_members
from glue_diag.readers.column_names import HEADER_NAMES
from glue_diag.readers.files import expand_home
from glue_diag.readers.table import name_key
from glue_diag.runs.sources import Source, seeds_of
from glue_diag.suites.manifest import builtin_manifests
from glue_diag.suites.suite import Suite


def on_suite(source: Source, suite: Suite, *, alone: bool, partial: bool) -> Source | None:
    """The model's files for one suite. With `partial`, None if it lacks them.

    Where the suite is `alone`, whatever holds no file of the suite's name is left as it is.
    """
    seeds: list[Any] = []
    for seed in source.seeds:
        if not alone and not (_is_bundle(seed) or isinstance(seed, Mapping)):
            raise GlueDiagError(
                f"There are several suites, and {_called(seed, source)} is not a folder or a zip.",
                f"Put a file for each suite in one, named after it, as in {suite.name}.tsv. In "
                "Python, a mapping from the suites' names works too.",
            )
        found = _named_after(suite, seed)
        if not (found or alone):
            if partial:
                return None
            raise GlueDiagError(
                f"{_called(seed, source)} has no predictions for the suite {suite.name}.",
                f"Add {suite.name}.tsv, in any format"
                + offer(", or add {} to leave it out there", "partial", True)
                + ".",
            )
        seeds += found or [seed]
    return replace(source, seeds=tuple(seeds))


def _called(seed: Any, source: Source) -> str:
    return seed if isinstance(seed, str) else source.name


def _is_bundle(seed: Any) -> bool:
    if not isinstance(seed, str):
        return False
    path = expand_home(seed)
    return os.path.isdir(path) or (os.path.isfile(path) and is_zip(path))  # noqa: PTH112, PTH113


def _named_after(suite: Suite, seed: Any) -> tuple[Any, ...]:
    if isinstance(seed, Mapping):
        is_table = any(key in HEADER_NAMES for key in seed)
        return seeds_of(seed[suite.name]) if suite.name in seed and not is_table else ()
    if _is_bundle(seed) and (member := _member_for(suite, seed)):
        return (member if member.entry else os.fspath(member.file),)
    return ()


def submission_file(name: str) -> str | None:
    """What a built-in suite's file is called in a whole submission, such as AX.tsv."""
    return builtin_manifests()[name].identity.submission_file


def _member_for(suite: Suite, path: str) -> Member | None:
    """The topmost file named after the suite; of several, the one that a submission would have."""
    official = submission_file(suite.name) if suite.builtin else None
    names = {name_key(name) for name in (suite.name, os.path.splitext(official or "")[0]) if name}  # noqa: PTH122
    ranked: dict[tuple[int, bool], list[Member]] = {}
    for member in list_members(path):
        if not member.hidden and name_key(data_stem(member.path) or "") in names:
            rank = len(member.path.parts), member.path.name != official
            ranked.setdefault(rank, []).append(member)
    if not ranked:
        return None
    best, *rivals = found = ranked[min(ranked)]
    if rivals:
        raise GlueDiagError(
            f"{path} has {len(found)} files for the suite {suite.name}: "
            f"{listing((member.path for member in found), 3)}.",
            'Keep one. If they are seeds, give their folders, as in NAME="runs/*".',
        )
    return best
