"""`glue-diag score`."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from glue_diag.analysis.public import results_of
from glue_diag.cli import output
from glue_diag.cli.options import Files, Scoring, with_scoring
from glue_diag.render import data, markdown, terminal


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"


@with_scoring()
def score(
    files: Files,
    scoring: Scoring,
    format: Annotated[Format, Option("--format", "-f", help="How to print them.")] = Format.table,
) -> None:
    """Print the scores and comparisons for every slice.

    \b
    Examples:
      glue-diag score AX.tsv
      glue-diag score old=AX.tsv new='seeds/*/AX.tsv' --format json
    """
    results = results_of(scoring.analyze(files))
    if format is Format.table:
        output.show(terminal.full_view(results, output.width()), results.signature)
    else:
        writers = {
            Format.json: data.to_json,
            Format.csv: data.to_csv,
            Format.markdown: markdown.to_markdown,
        }
        output.write(writers[format](results))
