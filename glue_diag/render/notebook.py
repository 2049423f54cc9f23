"""An Analysis in Jupyter."""

from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import summarize
from glue_diag.render import marks, tables
from glue_diag.render.html.page import render_template
from glue_diag.render.markdown import score_table


def notebook_html(results: Results) -> str:
    """A fragment with no script or style sheet, so that it takes on the notebook's theme."""
    return render_template(
        "notebook.html",
        results=results,
        heading=tables.heading(results.suite),
        summary=summarize(results),
        overview=tables.overview(results, results.metric),
        overview_notes=marks.score_notes(results, map(results.overall, results.names)),
        scores=score_table(results, results.metric),
    )
