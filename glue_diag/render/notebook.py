"""An Analysis in Jupyter."""

from glue_diag.analysis.results import Results


def notebook_html(results: Results) -> str:
    return ""
