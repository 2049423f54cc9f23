"""Benchmark scores and checks as rows of text, for the terminal and for Markdown."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import RenderableType

from glue_diag.analysis.numbers import shown_p
from glue_diag.benchmark.board import Board
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.standings import Key, Standings, key_of
from glue_diag.benchmark.tasks import Benchmark
from glue_diag.errors import listing
from glue_diag.render import markdown, terminal
from glue_diag.render.benchmark import words
from glue_diag.render.escaping import for_markdown
from glue_diag.render.marks import comparison_notes, verdict_text
from glue_diag.render.tables import TextTable

_STUB = 28
"""The columns of a terminal that the tasks' names and sizes take."""
_ENTRY = 23
"""And those that a score and its interval take."""


def terminal_view(standings: Standings, width: int) -> Iterator[RenderableType]:
    """As many entries side by side as fit, with the averages last, where the eye stops."""
    for benchmark, entries in standings.by_benchmark.items():
        yield terminal.text(_heading(standings, benchmark), "bold")
        widest = max(_ENTRY, *(min(cell_len(entry.name) + 1, 30) for entry in entries))
        fitting = max((width - _STUB) // widest, 1)
        for start in range(0, len(entries), fitting):
            block = entries[start : start + fitting]
            yield from terminal.drawn(_score_table(standings, benchmark, block, aligned=True))
        yield from terminal.notes(list(words.score_notes(standings, benchmark)))
        for table in _comparison_tables(standings, benchmark, indent="  "):
            yield from terminal.drawn(table)
        yield terminal.text("")
        yield terminal.bullets(list(words.conclusions(standings, entries)))
        yield terminal.text("")


def ranks_view(board: Board) -> Iterator[RenderableType]:
    standings = board.standings
    for benchmark, entries in standings.by_benchmark.items():
        means = {entry.name: mean for entry in entries if (mean := standings.mean(entry))}
        rows = [
            [
                str(rank.rank),
                f"{rank.best} to {rank.worst}" * (rank.best < rank.worst),
                f" {name}",
                words.points(means[name].value),
                words.span(means[name]),
            ]
            for name, rank in board.ranks.items()
            if name in means
        ]
        unranked = [entry.name for entry in entries if entry.name not in board.ranks]
        title = next((means[name].slice for name in board.ranks if name in means), "Score")
        notes = [f"Not ranked, as tasks are missing: {listing(unranked)}."] * bool(unranked)
        header = ["Rank", " Could be", " Entry", f" {title}", "Interval"]
        yield from terminal.drawn(TextTable(benchmark.name, header, rows, (2,), notes=notes))
    yield terminal.text("")


def to_markdown(standings: Standings) -> str:
    blocks = [f"> **Warning ({f.code}):** {for_markdown(f.message)}" for f in standings.warnings]
    for benchmark, entries in standings.by_benchmark.items():
        blocks.append(f"## {for_markdown(_heading(standings, benchmark))}")
        blocks.append(markdown.bullets(words.conclusions(standings, entries)))
        blocks += markdown.table_blocks(_score_table(standings, benchmark, entries, aligned=False))
        blocks += map(for_markdown, words.score_notes(standings, benchmark))
        for table in _comparison_tables(standings, benchmark):
            blocks += markdown.table_blocks(table)
    return markdown.document([*blocks, f"<sub>{for_markdown(standings.signature)}</sub>"])


def _heading(standings: Standings, benchmark: Benchmark) -> str:
    return f"{benchmark.name}: scores × 100, with {standings.settings.percent} intervals"


def _name(key: Key, keys: Sequence[Key], indent: str) -> str:
    under_task = any(other.level == "task" and other.slice == key.slice for other in keys)
    if indent and key.level == "metric" and under_task:
        return indent + words.metric_title(key.metric)
    return words.row_title(key)


def _score_table(
    standings: Standings, benchmark: Benchmark, entries: Sequence[Entry], *, aligned: bool
) -> TextTable:
    keys = [k for k in standings.outline(benchmark) if any(standings.score(e, k) for e in entries)]
    columns = [
        [_name(key, keys, "  " * aligned) for key in keys],
        [_size(standings, entries, key) for key in keys],
    ]
    for entry in entries:
        scores = [standings.score(entry, key) for key in keys]
        cells = [
            (words.points(s.value), words.marks(standings, s), words.span(s))
            if s
            else ("-", "", "")
            for s in scores
        ]
        if aligned:
            sizes = [max(map(len, part)) for part in zip(*cells, strict=True)]
            columns.append(
                [f" {v:>{sizes[0]}}{m:<{sizes[1]}}  {i:>{sizes[2]}}" for v, m, i in cells]
            )
        else:
            columns.append([v + m + f" ({i})" * bool(i) for v, m, i in cells])
    header = ["Task", "n", *(" " * aligned + entry.name for entry in entries)]
    flush_left = (0, *range(2, len(header))) if aligned else (0,)
    return TextTable("", header, list(zip(*columns, strict=True)), flush_left)


def _size(standings: Standings, entries: Sequence[Entry], key: Key) -> str:
    """Partial means may be over different rows."""
    sizes = {score.n for entry in entries if (score := standings.score(entry, key))}
    return f"{sizes.pop():,}" if len(sizes) == 1 else ""


def _comparison_tables(
    standings: Standings, benchmark: Benchmark, indent: str = ""
) -> Iterator[TextTable]:
    pairs = {
        pair: rows for pair, rows in standings.pairs.items() if rows[0].category == benchmark.name
    }
    for number, ((baseline, model), rows) in enumerate(pairs.items(), 1):
        keys = [key_of(row) for row in rows]
        cells = [
            [
                _name(key_of(row), keys, indent),
                words.points(row.delta, signed=True),
                words.span(row),
                *(f"{n:,}" if standings.counts_rows(row) else "" for n in (row.fixed, row.broken)),
                shown_p(row.p_adjusted),
                verdict_text(standings.settings, row),
            ]
            for row in rows
        ]
        header = ["Task", "Δ", "Interval", "Fixed", "Broken", "p", "Verdict"]
        notes = (
            comparison_notes([c for each in pairs.values() for c in each])
            if number == len(pairs)
            else []
        )
        yield TextTable(f"{model} against {baseline}", header, cells, (0, 6), notes=notes)
