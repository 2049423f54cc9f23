"""The leaderboard's page."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from glue_diag.analysis.aggregates import MEAN
from glue_diag.analysis.records import Score
from glue_diag.benchmark.board import Board
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.ranks import Rank
from glue_diag.benchmark.standings import PARTIAL_MEAN, Key
from glue_diag.benchmark.tasks import Benchmark
from glue_diag.errors import counted, listing
from glue_diag.findings import Finding
from glue_diag.render.benchmark import words
from glue_diag.render.html.axis import Axis
from glue_diag.render.html.page import render_page, static
from glue_diag.render.html.paths import paths_of, without_folders


@dataclass(frozen=True)
class _Column:
    key: Key
    metrics: Sequence[str]
    best: str
    """The highest score as it is printed, or nothing if there is no contest."""


@dataclass(frozen=True)
class _Row:
    number: int
    entry: Entry
    rank: Rank | None
    mean: Score | None
    ties: Sequence[int]
    warnings: Sequence[Finding]


@dataclass(frozen=True)
class _Section:
    benchmark: Benchmark
    mean_title: str
    lead: str
    columns: Sequence[_Column]
    rows: Sequence[_Row]
    axis: Axis
    notes: Sequence[str]


def leaderboard_html(board: Board, reports: Mapping[tuple[str, str], str] | None) -> str:
    """`reports` has the path of each entry's report on each diagnostic set, or is None."""
    standings = board.standings
    no_folders = without_folders([*standings.paths, *paths_of(standings.results.values())])
    return render_page(
        "leaderboard.html",
        style=static("base.css", "leaderboard.css"),
        script=static("dom.js", "address.js", "sort.js", "leaderboard.js"),
        title=f"{listing(b.name for b in standings.by_benchmark)} leaderboard",
        standings=standings,
        broken=board.broken,
        sections=[_section(board, b, linked=bool(reports)) for b in standings.by_benchmark],
        reports={key: quote(path) for key, path in (reports or {}).items()},
        alone=reports is None,
        notices=[no_folders(f.message) for f in standings.findings if f.severity == "notice"],
        no_folders=no_folders,
        words=words,
    )


def _section(board: Board, benchmark: Benchmark, *, linked: bool) -> _Section:
    standings = board.standings
    places = {name: place for place, name in enumerate(board.ranks)}
    entries = sorted(
        standings.by_benchmark[benchmark],
        key=lambda entry: (places.get(entry.name, len(places)), len(entry.missing)),
    )
    numbers = {entry.name: number for number, entry in enumerate(standings.entries)}
    rows = []
    for entry in entries:
        rank = board.ranks.get(entry.name)
        ties = [numbers[name] for name in (rank.tied_with if rank else ())]
        warnings = [finding for finding in standings.warnings if finding.model == entry.name]
        rows.append(_Row(numbers[entry.name], entry, rank, standings.mean(entry), ties, warnings))
    return _Section(
        benchmark,
        PARTIAL_MEAN if entries[0].missing else f"{benchmark.name} score",
        _lead(rows),
        list(_columns(board, benchmark)),
        rows,
        _axis([row.mean for row in rows if row.rank and row.mean]),
        [*_legend(rows, linked), *words.score_notes(standings, benchmark)],
    )


def _columns(board: Board, benchmark: Benchmark) -> Iterator[_Column]:
    standings = board.standings
    for key in standings.outline(benchmark):
        if key.level in ("task", "diagnostic"):
            found = (standings.score(entry, key) for entry in standings.by_benchmark[benchmark])
            values = [score.value for score in found if score]
            files = benchmark.tasks.get(key.slice, ()) if key.metric == MEAN else ()
            # A constant model has the highest parity.
            contest = len(set(values)) > 1 and key.metric != "parity"
            metrics = [name for file in files for name in file.metrics] or [key.metric]
            yield _Column(key, metrics, words.points(max(values)) if contest else "")


def _axis(means: Sequence[Score]) -> Axis:
    """From the lowest interval to the highest, in whole points. From 0, all would look alike."""
    ends = [end for s in means for end in (s.low, s.value, s.high) if end is not None] or [0.0]
    low = math.floor(100 * min(ends))
    return Axis(low / 100, max(math.ceil(100 * max(ends)), low + 1) / 100)


def _lead(rows: Sequence[_Row]) -> str:
    ranked = [row.rank for row in rows if row.rank]
    if not ranked:
        return "No entry has a whole task, so none is ranked."
    first = ranked[0]
    if len(ranked) == 1:
        return f"{first.model} is the only ranked entry."
    if not first.tied_with:
        rest = (
            ranked[1].model if len(ranked) == 2 else f"all {len(ranked) - 1} other ranked entries"
        )
        return f"{first.model} ranks first, and is better than {rest}."
    rivals = (
        listing(first.tied_with)
        if len(first.tied_with) < 4
        else counted(len(first.tied_with), "other")
    )
    return f"{first.model} ranks first, but cannot be told apart from {rivals}."


def _legend(rows: Sequence[_Row], linked: bool) -> Iterator[str]:
    if len(rows) > 1:
        yield "Bold marks each task's highest score, not significance."
    if linked and any(row.entry.diagnostics for row in rows):
        yield "Names and diagnostic scores open the diagnostic reports."
    if rows[0].rank and not rows[-1].rank:
        yield "Means over different tasks do not compare, so entries that lack some are not ranked."
