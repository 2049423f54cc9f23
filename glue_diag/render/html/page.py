"""Filling a template, with its styles and scripts inline."""

import base64
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from glue_diag.analysis import doubts, numbers
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import MANY_MODELS, listed_names
from glue_diag.errors import counted, listing
from glue_diag.render import marks
from glue_diag.render.html import plots
from glue_diag.render.html.axis import delta_axis, score_axis
from glue_diag.render.html.terms import TERMS, with_terms
from glue_diag.render.tables import as_cell
from glue_diag.suites.suite import OVERALL

_FOLDER = Path(__file__).parent


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # Folding constants costs more than it saves in one page.
    )
    environment.globals.update(
        shown=numbers.shown,
        shown_count=numbers.shown_count,
        counted=counted,
        listing=listing,
        listed_names=listed_names,
        MANY_MODELS=MANY_MODELS,
        as_cell=as_cell,
        Filters=Filters,
        OVERALL=OVERALL,
        delta_axis=delta_axis,
        score_axis=score_axis,
        plot_height=plots.height,
        PLOT_SIZE=plots.SIZE,
        marks=marks,
        doubts=doubts,
        TERMS=TERMS,
    )
    environment.filters.update(terms=with_terms, commands=_with_commands)
    return environment


def _with_commands(sentence: str) -> Markup:
    """A sentence as HTML, with the commands that it puts in backticks set as code.

    >>> print(_with_commands("Run `glue-diag score <b>`."))
    Run <code>glue-diag score &lt;b&gt;</code>.
    """
    # Given Markup and not plain text, `re.sub` would escape the tags that it adds.
    escaped = str(escape(sentence))
    return Markup(re.sub(r"`((?:glue-diag |--)[^`<]*)`", r"<code>\1</code>", escaped))


def render_template(name: str, **context: Any) -> str:
    return _environment().get_template(name).render(**context)


def render_page(name: str, *, style: str, script: str, **context: Any) -> str:
    """A whole page. Its security policy allows its own script, and no request of any kind."""
    script = f'\n"use strict";\n{script}'
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render_template(
        name, style=Markup(style), script=Markup(script), script_hash=digest, **context
    )


def static(*names: str) -> str:
    """The text of these style sheets or scripts, joined."""
    return "\n".join((_FOLDER / "static" / name).read_text(encoding="utf-8") for name in names)


def embedded_json(value: Any) -> Markup:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))
