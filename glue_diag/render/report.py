"""The folder that `report` writes."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from glue_diag import progress
from glue_diag.analysis.public import Analysis, each_suite
from glue_diag.errors import GlueDiagError
from glue_diag.render.file_names import distinct_names, safe_name
from glue_diag.render.folder import destination, replace_folder, replace_page
from glue_diag.render.plan import Plan, plan_of

if TYPE_CHECKING:
    from glue_diag.benchmark.public import BenchmarkScores

PAGE = "report.html"


def write_report(
    analysis: "Analysis | BenchmarkScores",
    folder: str | os.PathLike[str] | None = None,
    *,
    figures: bool = True,
) -> Path:
    """Write report.html, results.json, scores.csv, tables/ and figures/, and return the page.

    `analysis` is what `analyze` or `score_benchmark` returns. `folder` defaults to
    reports/<suite>/<model names>. An earlier report there is replaced, but only once the new one
    is complete; other files are left alone. A name that ends in .html gets the page alone.
    """
    plan = _plan(analysis)
    if folder is None:
        subject, models = "_".join(plan.subject), "_vs_".join(plan.models)
        folder = Path("reports", safe_name(subject), safe_name(models))
    page, alone = destination(folder, PAGE)
    files = report_files(plan, figures=figures and not alone)
    if alone:
        replace_page(page, files[PAGE])
    else:
        replace_folder(page.parent, files, subfolders=["figures"])
    return page


def _plan(analysis: "Analysis | BenchmarkScores") -> Plan:
    """Ask for the shortcuts and explanations, the last things computed, and plan the report."""
    if isinstance(analysis, Analysis):
        return plan_of(each_suite(analysis, explained=True))
    from glue_diag.benchmark.public import BenchmarkScores, standings_of
    from glue_diag.render.benchmark.plan import benchmark_plan

    if not isinstance(analysis, BenchmarkScores):
        raise GlueDiagError(
            f"Expected an Analysis, and got {type(analysis).__name__}.",
            "Pass what glue_diag.analyze or glue_diag.score_benchmark returns.",
        )
    return benchmark_plan(standings_of(analysis))


def report_files(plan: Plan, *, figures: bool) -> dict[str, bytes]:
    """A report's files by name, with the page last. Under an overview, suites get subfolders."""
    from glue_diag.render.figures.standard import main_figures, pooled_figures, standard_figures
    from glue_diag.render.html.report import report_html
    from glue_diag.render.latex.paper import figure_stem, paper_files, pooled_files, references

    # Every kind for each of several suites would take most of the time, and bury the forest plot.
    figures_of = main_figures if plan.study else standard_figures
    featured = {name for suite in plan.suites for name in suite.results.featured.names}
    colour_order = [name for name in plan.models if name in featured]
    charts = {s: figures_of(s.results, colour_order) for s in plan.suites if s.json_file}
    pooled = pooled_figures(plan.study) if plan.study else []
    page = report_html(plan, charts, pooled)
    subfolders = distinct_names(suite.name for suite in charts)
    texts = {**plan.files, **references(suite.results.suite for suite in charts)}
    drawings = []
    if plan.study:
        saved = pooled if figures else []
        texts |= pooled_files(plan.study, [(c.name, c.caption) for c in saved])
        drawings += [(figure_stem("", c.name), c) for c in saved]
    for suite, own in charts.items():
        subfolder = subfolders[suite.name] if plan.overview else ""
        saved = own if figures else []
        texts |= paper_files(suite.results, [(c.name, c.caption) for c in saved], subfolder)
        drawings += [(figure_stem(subfolder, c.name), c) for c in saved]
    files = {name: text.encode() for name, text in texts.items()}
    with ThreadPoolExecutor(1) as compressor:
        for stem, chart in progress.track(drawings, "Drawing figures"):
            png = chart.start_png(compressor)
            files[f"{stem}.pdf"] = chart.render("pdf")
            files[f"{stem}.png"] = png.result()
    return files | {PAGE: page.encode()}
