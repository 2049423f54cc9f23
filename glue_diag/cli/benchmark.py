"""`glue-diag benchmark`. Each command imports its own work, so that the others start no slower."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer
from typer import Argument, Option

from glue_diag.analysis.settings import settings_of
from glue_diag.cli import exits, output
from glue_diag.cli.options import with_options
from glue_diag.cli.score import Format
from glue_diag.findings import Severity
from glue_diag.render.escaping import for_terminal
from glue_diag.render.markdown import to_markdown
from glue_diag.render.terminal import drawn
from glue_diag.runs.options import Options

app = typer.Typer(name="benchmark", no_args_is_help=True)

_GOLD = "The folder of dev files with labels: as downloaded, or Hugging Face exports."
_BOARD_OPTIONS = ("labels", "resamples", "seed", "confidence")
_SCORE_OPTIONS = ("strict", "baseline", "all_pairs", *_BOARD_OPTIONS)


@app.callback()
def _benchmark() -> None:
    """Score, check and rank GLUE and SuperGLUE submissions.

    \b
    Example:
      glue-diag benchmark score submission.zip --gold glue_data
    """


@app.command(no_args_is_help=True)
@with_options(only=_SCORE_OPTIONS)
def score(
    submissions: Annotated[
        list[str],
        Argument(
            metavar="SUBMISSION...",
            help="A zip or a folder of dev predictions, a file per task, or an lm-eval run. "
            "NAME=PATH names one.",
        ),
    ],
    options: Options,
    gold: Annotated[
        Path | None, Option(metavar="DIR", help=f"{_GOLD} An lm-eval run needs none.")
    ] = None,
    format: Annotated[Format, Option("--format", "-f", help="How to print them.")] = "table",
) -> None:
    """Score dev predictions with the official metrics.

    Each task and the average get an interval, and several submissions are compared.

    \b
    Examples:
      glue-diag benchmark score submission.zip --gold glue_data
      glue-diag benchmark score old=runs/1 new=runs/2 --gold glue_data --format json
      glue-diag benchmark score lm_eval_run
    """
    from glue_diag.benchmark.public import score_benchmark, standings_of
    from glue_diag.render.benchmark import data, latex, tables

    keywords = {name: getattr(options, name) for name in _SCORE_OPTIONS}
    scores = score_benchmark(submissions, gold, **keywords)
    output.findings(scores.findings)
    standings = standings_of(scores)
    if format == "table":
        output.show_chapters(tables.benchmark_chapters(standings))
    elif format == "markdown":
        output.write(to_markdown(tables.benchmark_chapters(standings)))
    else:
        writers = {"json": data.to_json, "csv": data.to_csv, "latex": latex.to_latex}
        output.write(writers[format](standings))


@app.command(no_args_is_help=True)
def check(
    submission: Annotated[str, Argument(help="A zip or a folder of test predictions.")],
    format: Annotated[
        Literal["table", "json"], Option("--format", "-f", help="How to print the outcome.")
    ] = "table",
) -> None:
    """List all that is wrong with a submission before an upload.

    Exits with 2 on an error. The rules come from public toolkits, since the servers' own graders
    are not public.

    \b
    Example:
      glue-diag benchmark check submission.zip
    """
    from glue_diag.benchmark.check import check_submission
    from glue_diag.render.benchmark import check as check_output

    checked = check_submission(submission)
    if format == "json":
        output.write(check_output.to_json(checked))
    else:
        for problem in sorted(checked.problems, key=lambda p: get_args(Severity).index(p.severity)):
            cause = for_terminal(f"{problem.file or checked.source}: {problem.message}")
            output.flag(problem.severity, f"{cause} {problem.remedy}", problem.code)
        output.show(check_output.terminal_view(checked))
    if checked.count("error"):
        raise typer.Exit(exits.ERROR)


@app.command(no_args_is_help=True)
@with_options(only=_BOARD_OPTIONS)
def leaderboard(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="A folder with a zip or a folder for each submission.")
    ],
    gold: Annotated[Path, Option(metavar="DIR", help=_GOLD)],
    options: Options,
    site: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="SITE",
            help="The folder to write, or an .html file for the page alone.",
        ),
    ] = "reports/leaderboard",
) -> None:
    """Write a static leaderboard, linked to diagnostic reports.

    \b
    Example:
      glue-diag benchmark leaderboard submissions --gold glue_data -o site
    """
    from glue_diag.benchmark.board import build_board
    from glue_diag.render.benchmark import tables
    from glue_diag.render.benchmark.site import write_site

    board = build_board(folder, gold, Path(site), settings_of(options), options.labels)
    output.findings(board.standings.findings)
    for name, error in board.broken.items():
        output.flag("warning", f"{for_terminal(name)}: {error}", "not-scored")
    page = write_site(board, site)
    ranks = (part for table in tables.rank_tables(board) for part in drawn(table))
    output.show(ranks, "", board.standings.signature, f"Leaderboard: {page}")
