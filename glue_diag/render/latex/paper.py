"""The material for a paper that `report` writes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from glue_diag.analysis.examples import choose_errors
from glue_diag.analysis.results import Results
from glue_diag.errors import GlueDiagError
from glue_diag.render.latex import measure
from glue_diag.render.latex.escaping import for_latex
from glue_diag.render.latex.examples import examples_latex
from glue_diag.render.latex.floats import Caption, announced, tex_file
from glue_diag.render.latex.scores import (
    Slices,
    comparison_floats,
    listed,
    outline,
    paper_slices,
    score_floats,
)
from glue_diag.render.method import method_paragraph, suite_title


def paper_files(results: Results, figures: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Each file's text by its relative path. `figures` has each figure's kind and caption."""
    files = {f"tables/{name}.tex": text for name, text in _tables(results)}
    files["tables/methods.tex"] = _methods(results)
    if bibtex := results.suite.about.bibtex.strip():
        files["tables/references.bib"] = bibtex + "\n"
    return files | {f"figures/{kind}.tex": _figure(results, kind, text) for kind, text in figures}


def _tables(results: Results) -> Iterator[tuple[str, str]]:
    def scores(name: str, slices: Slices, *, model_rows: bool, digits: int = 1) -> tuple[str, str]:
        each = (
            score_floats(results, metric, slices, name, model_rows=model_rows, digits=digits)
            for metric in results.metrics
        )
        return name, tex_file(results, [block for blocks in each for block in blocks])

    broad = [part for part in results.outline if part.level in ("overall", "category")]
    yield scores("overview", listed(broad), model_rows=True)
    if len(broad) < len(results.outline):
        yield scores("scores", outline(results), model_rows=False)
    with suppress(GlueDiagError):  # Most suites lack the GLUE paper's slices.
        yield scores("like-paper", paper_slices(results), model_rows=True, digits=0)
    if results.pairs:
        yield "differences", tex_file(results, comparison_floats(results))
    if results.suite.texts and (selection := choose_errors(results)).rows:
        yield "examples", examples_latex({results: selection})


def _methods(results: Results) -> str:
    text = for_latex(method_paragraph(results))
    if key := re.search(r"@\w+\s*\{\s*([\w:./+-]+)\s*,", results.suite.about.bibtex, re.ASCII):
        title = for_latex(suite_title(results))
        text = text.replace(title, rf"{title}~\cite{{{key[1]}}}", 1)
    # Models' names cannot be hyphenated, and would stick out of a narrow column.
    lines = [r"\begin{sloppypar}", announced(text), r"\end{sloppypar}"]
    return tex_file(results, ["\n".join(lines)], package=None)


def _figure(results: Results, kind: str, caption: str) -> str:
    share = Caption(kind, caption).room(measure.PAGE_WIDTH, first=True) / measure.PAGE_HEIGHT
    lines = [
        r"\begin{figure*}[tp]",
        r"\centering",
        rf"\includegraphics[width=\linewidth,height={share:.2f}\textheight,keepaspectratio]"
        f"{{figures/{kind}.pdf}}",
        rf"\caption{{{announced(for_latex(caption))}}}",
        rf"\label{{fig:{kind}}}",
        r"\end{figure*}",
    ]
    return tex_file(results, ["\n".join(lines)], package="graphicx")
