"""Benchmark scores as chapters of a report, and a leaderboard's ranks as a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glue_diag.analysis.filters import Filters, outcome_for
from glue_diag.analysis.records import Comparison
from glue_diag.analysis.sentence import Sentence
from glue_diag.benchmark.board import Board
from glue_diag.benchmark.standings import Key, Standings, key_of
from glue_diag.benchmark.tasks import Benchmark, TaskFile
from glue_diag.errors import listing
from glue_diag.render.benchmark import words
from glue_diag.render.marks import comparison_notes
from glue_diag.render.matrix import Line, Matrix, ShownScore
from glue_diag.render.sections import SUMMARY, Chapter, Section
from glue_diag.render.tables import DIFFERENCE_COLUMNS, Cell, Differences, TextTable, verdict_cells
from glue_diag.stats.metrics import ACCURACY, PARITY
from glue_diag.suites.suite import OVERALL


def benchmark_chapters(standings: Standings) -> list[Chapter]:
    """A chapter for each benchmark. The first has the warnings, and the last the signature."""
    chapters = [_chapter(standings, benchmark) for benchmark in standings.by_benchmark]
    chapters[0] = replace(chapters[0], warnings=standings.warnings)
    chapters[-1] = replace(chapters[-1], signature=standings.signature)
    return chapters


def report_name(standings: Standings, file: TaskFile) -> str:
    """What a report calls a task's file. Both benchmarks have an RTE."""
    namesakes = [other for other in standings.results if other.name == file.name]
    return f"{file.benchmark} {file.name}" if len(namesakes) > 1 else file.name


def _chapter(standings: Standings, benchmark: Benchmark) -> Chapter:
    conclusions = words.conclusions(standings, standings.by_benchmark[benchmark])
    sections = [
        Section(SUMMARY, [Sentence(text) for text in conclusions]),
        Section("Scores", matrices=[_matrix(standings, benchmark)], template="matrix.html"),
    ]
    pairs = [rows for rows in standings.pairs.values() if rows[0].category == benchmark.name]
    if pairs:
        tables = [_differences(standings, rows) for rows in pairs]
        notes = comparison_notes(comparison for rows in pairs for comparison in rows)
        sections.append(
            Section("Comparison", tables=tables, notes=notes, template="comparison.html")
        )
    heading = f"{benchmark.name}: scores × 100, with {standings.settings.percent} intervals"
    return Chapter(heading, sections)


def _files(standings: Standings, key: Key) -> list[TaskFile]:
    """The files that a row is measured on: none for the average, and two for MNLI."""
    task = [f for f in standings.results if (f.benchmark, f.task) == (key.category, key.slice)]
    return [file for file in task if key.metric in file.metrics] or task


def _row_name(standings: Standings, key: Key, keys: Sequence[Key]) -> Cell:
    """A row's name, which opens the report on its first file."""
    files = _files(standings, key)
    opens = Filters(suite=report_name(standings, files[0])) if files else None
    name = Cell(words.row_title(key), opens, style="" if files else "broad")
    if key.level == "metric" and any(k.level == "task" and k.slice == key.slice for k in keys):
        return replace(name, brief=words.metric_title(key.metric), style="nested")
    return name


def _examples(standings: Standings, key: Key, filters: Filters) -> Filters | None:
    """The link to some of a row's examples, if they are all in one file."""
    files = _files(standings, key)
    if len(files) != 1:
        return None
    return filters._replace(suite=report_name(standings, files[0]))


def _matrix(standings: Standings, benchmark: Benchmark) -> Matrix:
    entries, keys = standings.by_benchmark[benchmark], standings.outline(benchmark)
    lines = []
    for key in keys:
        outcome = "flips" if key.metric == PARITY.name else "wrong"
        scores: list[ShownScore | None] = []
        for entry in entries:
            if score := standings.score(entry, key):
                opens = _examples(standings, key, Filters(OVERALL, entry.name, outcome=outcome))
                scores.append(ShownScore(score, ACCURACY, words.marks(standings, score), opens))
            else:
                scores.append(None)
        sizes = {each.score.n for each in scores if each}  # Partial means may differ in rows.
        n = sizes.pop() if len(sizes) == 1 else None
        lines.append(Line(_row_name(standings, key, keys), n, scores))
    notes = list(words.score_notes(standings, benchmark))
    return Matrix("", "Task", [entry.name for entry in entries], lines, notes)


def _differences(standings: Standings, comparisons: Sequence[Comparison]) -> Differences:
    keys = list(map(key_of, comparisons))
    rows = []
    for key, c in zip(keys, comparisons, strict=True):
        name, delta = _row_name(standings, key, keys), words.points(c.delta, signed=True)
        cells: list[str | Cell] = [name, delta, words.span(c)]
        for outcome, count in (("fixed", c.fixed), ("broken", c.broken)):
            filters = Filters(OVERALL, c.model, c.baseline, outcome_for(c.metric, outcome))
            opens = _examples(standings, key, filters)
            cells.append(Cell(f"{count:,}", opens) if standings.counts_rows(c) else "")
        rows.append([*cells, *verdict_cells(standings.settings, c)])
    title = f"{comparisons[0].model} against {comparisons[0].baseline}"
    header = ["Task", "Δ", *DIFFERENCE_COLUMNS]
    return Differences(title, header, rows, (0, 6), comparisons=comparisons, metric=ACCURACY)


def rank_tables(board: Board) -> Iterator[TextTable]:
    standings = board.standings
    for benchmark, entries in standings.by_benchmark.items():
        means = {entry.name: mean for entry in entries if (mean := standings.mean(entry))}
        rows = [
            [
                str(rank.rank),
                f"{rank.best} to {rank.worst}" if rank.best < rank.worst else "",
                f" {name}",
                words.points(means[name].value),
                words.span(means[name]),
            ]
            for name, rank in board.ranks.items()
            if name in means
        ]
        notes = []
        if unranked := [entry.name for entry in entries if entry.name not in board.ranks]:
            notes.append(f"Not ranked, as tasks are missing: {listing(unranked)}.")
        title = next((means[name].slice for name in board.ranks if name in means), "Score")
        header = ["Rank", " Could be", " Entry", f" {title}", "Interval"]
        yield TextTable(benchmark.name, header, rows, (2,), notes)
