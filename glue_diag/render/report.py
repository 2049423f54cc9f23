"""The folder that `report` writes."""

import hashlib
import os
import re
from pathlib import Path

from glue_diag import progress
from glue_diag.analysis.public import Analysis, results_of
from glue_diag.analysis.results import Results
from glue_diag.render.data import to_csv, to_json
from glue_diag.render.figures.request import Format
from glue_diag.render.folder import destination, replace_folder, replace_page

PAGE = "report.html"
FIGURE_FORMATS: tuple[Format, ...] = ("pdf", "png")

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


def write_report(
    analysis: Analysis, folder: str | os.PathLike[str] | None = None, *, figures: bool = True
) -> Path:
    """Write report.html, results.json, scores.csv, tables/ and figures/, and return the page.

    `folder` defaults to reports/<suite>/<model names>. An earlier report there is replaced, but
    only once the new one is complete; other files are left alone. A name that ends in .html gets
    the page alone.
    """
    results = results_of(analysis, shortcuts=True)
    page, alone = destination(default_folder(results) if folder is None else folder, PAGE)
    files = report_files(results, figures=figures and not alone)
    if alone:
        replace_page(page, files[PAGE])
    else:
        replace_folder(page.parent, files, subfolders=["figures"])
    return page


def report_files(results: Results, *, figures: bool) -> dict[str, bytes]:
    """A report's files by name, with the page last."""
    from glue_diag.render.figures.standard import standard_figures
    from glue_diag.render.html.report import report_html
    from glue_diag.render.latex.paper import paper_files

    charts = standard_figures(results)
    saved = charts if figures else []
    page = report_html(results, charts)
    texts = {
        "results.json": to_json([results]),
        "scores.csv": to_csv([results]),
        **paper_files(results, [(chart.kind, chart.caption) for chart in saved]),
    }
    files = {name: text.encode() for name, text in texts.items()}
    for chart in progress.track(saved, "Drawing figures"):
        files |= {f"figures/{chart.kind}.{kind}": chart.render(kind) for kind in FIGURE_FORMATS}
    return files | {PAGE: page.encode()}


def default_folder(results: Results) -> Path:
    return Path("reports", safe_name(results.suite.name), safe_name("_vs_".join(results.names)))


def safe_name(name: str) -> str:
    """A name that any file system takes. One that had to be cut ends in a hash, to stay distinct.

    >>> safe_name("../lr=0.1/AX"), safe_name("nul")
    ('lr-0.1-AX', 'nul-99e6')
    """
    safe = re.sub(r"[^\w.-]+", "-", name).strip(".-")
    short = safe.encode()[:_LONGEST_NAME].decode(errors="ignore")
    if safe and short == safe and not _WINDOWS_DEVICE.fullmatch(safe):
        return safe
    digest = hashlib.sha256(name.encode()).hexdigest()[:4]
    return f"{short.replace('.', '-')}-{digest}".lstrip("-")
