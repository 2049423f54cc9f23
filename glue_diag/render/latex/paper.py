"""The material for a paper that `report` writes."""

import re
from collections.abc import Sequence

from glue_diag.analysis.results import Results
from glue_diag.render.latex.escaping import for_latex
from glue_diag.render.latex.floats import announced, tex_file
from glue_diag.render.method import method_paragraph, suite_title


def paper_files(results: Results, figures: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Each file's text by its relative path. `figures` has each figure's kind and caption."""
    files = {"tables/methods.tex": _methods(results)}
    if bibtex := results.suite.about.bibtex.strip():
        files["tables/references.bib"] = bibtex + "\n"
    return files | {f"figures/{kind}.tex": _figure(results, kind, text) for kind, text in figures}


def _methods(results: Results) -> str:
    text = for_latex(method_paragraph(results))
    if key := re.search(r"@\w+\s*\{\s*([\w:./+-]+)\s*,", results.suite.about.bibtex, re.ASCII):
        title = for_latex(suite_title(results))
        text = text.replace(title, rf"{title}~\cite{{{key[1]}}}", 1)
    # Models' names cannot be hyphenated, and would stick out of a narrow column.
    lines = [r"\begin{sloppypar}", announced(text), r"\end{sloppypar}"]
    return tex_file(results, ["\n".join(lines)], package=None)


def _figure(results: Results, kind: str, caption: str) -> str:
    lines = [
        r"\begin{figure*}[tp]",
        r"\centering",
        r"\includegraphics[width=\linewidth,height=0.8\textheight,keepaspectratio]"
        f"{{figures/{kind}.pdf}}",
        rf"\caption{{{announced(for_latex(caption))}}}",
        rf"\label{{fig:{kind}}}",
        r"\end{figure*}",
    ]
    return tex_file(results, ["\n".join(lines)], package="graphicx")
