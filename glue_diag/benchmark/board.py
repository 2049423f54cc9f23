"""A leaderboard: every submission in a folder, scored and ranked."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from glue_diag import progress
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Marker
from glue_diag.benchmark.ranks import Rank, rank_entries
from glue_diag.benchmark.scoring import Scored
from glue_diag.benchmark.standings import Standings
from glue_diag.benchmark.tasks import benchmarks
from glue_diag.errors import GlueDiagError, listing
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.files import expand_home, source_name
from glue_diag.runs.options import Labels
from glue_diag.runs.sources import gather


@dataclass(frozen=True, eq=False)
class Board:
    standings: Standings
    ranks: Mapping[str, Rank]
    """By name, best first within each benchmark. An entry with fewer tasks than others has none."""
    broken: Mapping[str, GlueDiagError]


def build_board(
    folder: Path, gold: Path, site: Path, settings: Settings, labels: Labels = None
) -> Board:
    """`gold` and `site` may lie inside `folder`, and are then not taken for submissions."""
    gold = expand_home(gold)
    paths, findings = _submissions(expand_home(folder), [gold, expand_home(site)])
    sources = gather(paths)
    marker = Marker(gold, sources, labels)
    entries, broken = [], {}
    for source in progress.track(sources, "Reading submissions"):
        try:
            entries.append(marker.entry(source))
        except GlueDiagError as error:
            broken[source.name] = error
    if not entries:
        lines = "".join(f"\n  {name}: {error.cause}" for name, error in broken.items())
        remedy = next(iter(broken.values())).remedy
        raise GlueDiagError(f"No submission in {folder} can be scored:{lines}", remedy)
    findings += [*settings.findings, *marker.findings(entries)]
    if settings.resamples_for(len(entries) - 1) > settings.resamples:
        message = (
            f"{settings.resamples:,} resamples are too few to tell any of {len(entries)} entries "
            "apart. Raise --resamples."
        )
        findings.append(warning("few-resamples", message))
    scored = Scored(marker, entries, [], settings)
    standings = scored.standings(findings)
    ranks = (rank for b in standings.by_benchmark for rank in rank_entries(scored, standings, b))
    return Board(standings, {rank.model: rank for rank in ranks}, broken)


def _submissions(folder: Path, besides: Collection[Path]) -> tuple[list[Path], list[Finding]]:
    remedy = "Name the folder that holds a zip or a folder for each submission."
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise GlueDiagError(
            f"{source_name(folder)} cannot be listed: {error.strerror}.", remedy
        ) from None
    others = [Path(os.path.realpath(path)) for path in besides]
    visible = [
        child
        for child in children
        if not child.name.startswith((".", "__MACOSX"))
        and not any(other.is_relative_to(os.path.realpath(child)) for other in others)
    ]
    # A tarball is listed with its error, where leaving it out would look like an oversight.
    paths = [
        c
        for c in visible
        if c.is_dir() or {".zip", ".tar", ".tgz", ".7z", ".rar"} & set(map(str.lower, c.suffixes))
    ]
    loose = [source_name(child.name) for child in visible if child not in paths]
    if not paths:
        own = {file.filename for benchmark in benchmarks() for file in benchmark.files} & set(loose)
        what = (
            "is one submission, and not a folder of them" if own else "has no zip or folder in it"
        )
        raise GlueDiagError(f"{source_name(folder)} {what}.", remedy)
    message = f"{source_name(folder)}: not a zip or a folder, so left out: {listing(loose)}."
    return paths, [notice("unused-files", message)] if loose else []
