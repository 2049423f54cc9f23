"""report.html: any overview, then each suite's report."""

import base64
from collections.abc import Callable, Mapping, Sequence

from markupsafe import Markup

from glue_diag.analysis.explain.wording import COUNTS_NOTE
from glue_diag.analysis.lowest import lowest_phenomena
from glue_diag.analysis.names import listed_names
from glue_diag.render import tables
from glue_diag.render.curves import featured_notes
from glue_diag.render.figures.standard import StandardFigure
from glue_diag.render.html.bidi import isolating
from glue_diag.render.html.links import Links
from glue_diag.render.html.page import embedded_json, render_page, render_template, static
from glue_diag.render.html.paths import paths_of, with_short_model_names, without_folders
from glue_diag.render.html.payload import browsed_slices, embedded_rows, payload
from glue_diag.render.html.places import places_of
from glue_diag.render.html.plots import Plots
from glue_diag.render.matrix import shown_score
from glue_diag.render.method import method_paragraph
from glue_diag.render.plan import Plan, SuiteReport
from glue_diag.render.sections import featured_pairs
from glue_diag.suites.published import published_scores
from glue_diag.suites.suite import OVERALL

_CHARTS = ("categories", "phenomena", "calibration", "seeds")
_MOST_FULL_PAIRS = 15
_SUITE_SCRIPTS = (
    "rows.js", "outcomes.js", "search.js", "state.js", "selection.js", "diff.js", "history.js",
    "examples.js", "confusion.js", "download.js", "browser.js",
)  # fmt: skip


def report_html(
    plan: Plan,
    figures: Mapping[SuiteReport, Sequence[StandardFigure]],
    pooled: Sequence[StandardFigure],
) -> str:
    """The page, with each suite's `figures` in its report and the `pooled` ones in the overview."""
    no_folders = without_folders([*plan.paths, *paths_of(suite.results for suite in plan.suites)])
    slices = {suite.name: browsed_slices(suite.results) for suite in plan.suites}
    links = {suite: Links(slices, suite.name, named=bool(plan.overview)) for suite in plan.suites}
    articles = []
    for number, suite in enumerate(plan.suites, 1):
        prefix = f"suite-{number}-" if plan.overview else ""
        article = _article(plan, suite, figures.get(suite, ()), prefix, links[suite], no_folders)
        articles.append(Markup(article))
    # Each suite gets its own copy of these scripts' variables, when it is first shown.
    start = f"function startReport(report) {{\n{static(*_SUITE_SCRIPTS)}}}\n"
    page = render_page(
        "report.html",
        style=static("base.css", "summary.css", "scores.css", "browser.css", "curves.css"),
        script=static("dom.js", "address.js", "sort.js", "points.js") + start + static("page.js"),
        plan=plan,
        articles=articles,
        charts=[(figure.caption, _data_url(figure)) for figure in pooled],
        suite_plots=[Plots(r, r.suite.slices[:1]) for r in plan.study or () if r.curves],
        lowest=lowest_phenomena([results.featured for results in plan.study or ()]),
        link=links[plan.suites[0]],
        no_folders=no_folders,
        isolated=isolating([*plan.models, *plan.subject]),
    )
    return with_short_model_names(page, plan.models)


def _article(
    plan: Plan,
    report: SuiteReport,
    figures: Sequence[StandardFigure],
    prefix: str,
    links: Links,
    no_folders: Callable[[str], str],
) -> str:
    """One suite's report. Under an overview, `prefix` keeps its ids apart from the others'."""
    results, featured = report.results, report.results.featured
    rows = embedded_rows(results)
    landmarks = sorted(
        (p for p in published_scores(results.suite, results.metric.name) if p.landmark),
        key=lambda published: -published.values[OVERALL.name],
    )
    called = listed_names(results.names)
    return render_template(
        "suite.html",
        report=report,
        results=results,
        suite=results.suite,
        prefix=prefix,
        leaderboard=plan.leaderboard,
        link=links,
        no_folders=no_folders,
        isolated=isolating([*called, *called.values(), *(s.name for s in results.outline)]),
        headlines=[
            [shown_score(featured, results.overall(name, metric)) for name in featured.names]
            for metric in results.metrics
        ],
        landmarks=landmarks,
        plots=Plots(results, results.outline) if results.curves else None,
        featured_notes=featured_notes([results]),
        lowest=lowest_phenomena([featured]),
        abridged=len(featured_pairs([results])) > _MOST_FULL_PAIRS,
        fixed_note=tables.fixed_note(results, results.metric),
        charts=[(f.caption, _data_url(f)) for f in figures if f.kind in _CHARTS],
        method=method_paragraph(results),
        places=places_of(results, plan.study),
        counts_note=COUNTS_NOTE,
        embedded=len(rows),
        data=embedded_json(payload(results, rows, links)),
    )


def _data_url(figure: StandardFigure) -> str:
    """A figure as an image, whose styles and ids cannot meet the page's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(figure.render('svg')).decode()}"
