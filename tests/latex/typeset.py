"""pdflatex on a page with ACL's geometry."""

import re
import subprocess
from dataclasses import dataclass

from pypdf import PdfReader

TIMES = r"\usepackage{times}\usepackage[T1]{fontenc}"
COMPUTER_MODERN = ""

_PAGE = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[a4paper,margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage{booktabs,graphicx}
%s
\begin{document}
Text.
%s
\end{document}
"""
_FAULT = re.compile(r"^(?:!|Overfull|Missing character|LaTeX Warning: Float too large).*", re.M)


@dataclass
class Typeset:
    faults: list[str]
    text: str
    """Without white space, which PDF extraction does not keep reliably."""


def typeset(folder, files, fonts=TIMES):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    inputs = "\n".join(rf"\input{{{name}}}\clearpage" for name in files if name.endswith(".tex"))
    (folder / "main.tex").write_text(_PAGE % (fonts, inputs))
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    faults = _FAULT.findall((folder / "main.log").read_text(errors="replace"))
    pages = PdfReader(folder / "main.pdf").pages
    return Typeset(faults, "".join("".join(page.extract_text() for page in pages).split()))
