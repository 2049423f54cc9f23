"""What goes into the report on a benchmark's scores."""

from dataclasses import replace

from glue_diag.analysis.results import Results, table_rows
from glue_diag.analysis.shortcuts import with_shortcuts
from glue_diag.analysis.study import Study
from glue_diag.benchmark.standings import Standings
from glue_diag.render import data
from glue_diag.render.benchmark.data import to_csv, to_json
from glue_diag.render.benchmark.latex import to_latex
from glue_diag.render.benchmark.tables import benchmark_chapters, report_name
from glue_diag.render.plan import RESULTS, Plan, SuiteReport
from glue_diag.render.sections import Chapter, suite_chapter

_DIAGNOSTICS = "diagnostics.json"


def benchmark_plan(standings: Standings) -> Plan:
    """The benchmark's tables, then a report on each task. Only diagnostic sets get shortcuts."""
    suites, diagnostics = [], []
    for file, results in standings.results.items():
        name = report_name(standings, file)
        if file.suite:
            searched = with_shortcuts(results)
            diagnostics.append(searched)
            suites.append(SuiteReport(name, searched, _chapter(searched), _DIAGNOSTICS))
        else:
            suites.append(SuiteReport(name, results, _chapter(results), None))
    files = {
        RESULTS: to_json(standings, shortcuts=table_rows(diagnostics, "shortcuts")),
        "scores.csv": to_csv(standings),
        "tables/benchmark.tex": to_latex(standings),
    }
    if diagnostics:
        files[_DIAGNOSTICS] = data.to_json(Study(diagnostics))
    subject = [*(benchmark.name for benchmark in standings.by_benchmark), "benchmark"]
    models = [entry.name for entry in standings.entries]
    overview = benchmark_chapters(standings)
    return Plan(subject, models, overview, suites, files, paths=standings.paths)


def _chapter(results: Results) -> Chapter:
    """A task's chapter. With no slices, its matrices would only repeat its summary."""
    chapter = suite_chapter(results)
    if len(results.outline) == 1:
        chapter = replace(chapter, sections=[s for s in chapter.sections if not s.matrices])
    if results.pairs:
        note = "Tests here are of this set alone. The overview corrects them for the other tasks."
        chapter = replace(chapter, notes=[*chapter.notes, note])
    return chapter
