"""`glue-diag figure`."""

from pathlib import Path
from typing import Annotated, cast, get_args

from typer import Argument, Option

from glue_diag.analysis.public import each_suite
from glue_diag.atomic import write_files
from glue_diag.cli import output
from glue_diag.cli.options import Files, analyze_files, with_options
from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.render.escaping import for_terminal
from glue_diag.render.figures.kinds import draw
from glue_diag.render.figures.request import FORMATS, Format, Kind, Request, Width
from glue_diag.runs.options import Options

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}


@with_options(without=["all_pairs"])
def figure(
    kind: Annotated[str, Argument(metavar="KIND", help=f"{listing(_KINDS, joint='or')}.")],
    files: Files,
    options: Options,
    paths: Annotated[
        list[Path],
        Option("--output", "-o", metavar="FILE", help="A .pdf, .svg or .png. May be repeated."),
    ],
    width: Annotated[
        str,
        Option(metavar="NAME", help="column or page (ACL), neurips, or slide (16:9)."),
    ] = "page",
    slices: Annotated[
        list[str] | None,
        Option("--slice", metavar="NAME", help="A slice to show. Repeat it, in the order wanted."),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option(
            "--model", metavar="NAME", help="A model to show, in its own colour. May be repeated."
        ),
    ] = None,
    top: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Keep the N lowest slices; for delta, forest and curve, the most changed.",
        ),
    ] = None,
    every: Annotated[bool, Option("--all", help="Show every slice, however tall.")] = False,
    x: Annotated[
        str | None,
        Option("--x", metavar="FIELD", help="For curve: the number to run along, such as step."),
    ] = None,
    no_notes: Annotated[
        bool, Option("--no-notes", help="Leave out the notes, which repeat the caption.")
    ] = False,
) -> None:
    """Draw one figure for a paper, and print its caption. Each suite has a panel, except in forest.

    \b
    Examples:
      glue-diag figure phenomena a.tsv b.tsv --width column -o phenomena.pdf
      glue-diag figure confusion a.tsv b.tsv --slice Negation -o negation.png
      glue-diag figure forest a/ b/ --suite battery --top 8 -o forest.pdf
      glue-diag figure curve "run/checkpoint-{step}/AX.tsv" --x step -o curve.pdf
    """
    if kind not in _KINDS:
        raise GlueDiagError(
            f"{quoted(kind)} is not a kind of figure.",
            f"{suggestion(kind, _KINDS)}Start with {listing(_KINDS, joint='or')}.",
        )
    if every and top is not None:
        raise GlueDiagError("--top and --all contradict each other.", "Give one of them.")
    if x is not None and kind != "curve":
        raise GlueDiagError(
            f"Only the curve figure takes --x, and this is {kind}.",
            "Leave --x out, or start with curve.",
        )
    formats = {path: _format_of(path) for path in paths}
    request = Request(
        cast(Width, width), slices, models, "all" if every else top, notes=not no_notes, x=x
    )
    drawing = draw(_KINDS[kind], each_suite(analyze_files(files, options)), request)

    from glue_diag.render.figures.paper_figure import as_bytes

    write_files({path: as_bytes(drawing.figure, format) for path, format in formats.items()})
    output.tell("", "", for_terminal(f"Wrote {listing(map(str, formats))}"))
    if drawing.warning:
        remedy = "Install a font for that script, and delete matplotlib's font cache."
        output.flag("warning", f"{drawing.warning} {remedy}")
    output.write(f"{for_terminal(drawing.caption)}\n")


def _format_of(path: Path) -> Format:
    for format in FORMATS:
        if path.suffix.lower() == f".{format}":
            return format
    raise GlueDiagError(
        f"The name {quoted(path)} does not say which format to write.",
        f"End it with {listing((f'.{format}' for format in FORMATS), joint='or')}.",
    )
