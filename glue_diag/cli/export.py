"""`glue-diag suite export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glue_diag.cli import output
from glue_diag.errors import counted
from glue_diag.readers.files import expand_home
from glue_diag.render.export import export_suite
from glue_diag.suites.load import load_suite


def export(
    suite: Annotated[
        str, Argument(metavar="SUITE", help="A built-in suite, a data file or a manifest.")
    ],
    out: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="A .tsv, .jsonl or .parquet file.")
    ],
    gold: Annotated[
        bool, Option("--gold/--no-gold", help="Whether to write the labels and their reasons.")
    ] = True,
) -> None:
    """Write a suite's examples and tags, to run a model with your own code.

    \b
    Examples:
      glue-diag suite export glue -o glue.jsonl
      glue-diag suite export companion -o inputs.tsv --no-gold
    """
    loaded, out = load_suite(suite), expand_home(out)
    exported = export_suite(loaded, out, gold=gold)
    output.findings((*loaded.findings, *exported.findings))
    named = ", ".join(filter(None, [loaded.name, loaded.about.caveat]))
    lines = [f"Wrote {counted(len(loaded), 'example')} ({named}) to {out}"]
    if exported.manifest:
        lines.append(f"To score against this copy, use its manifest: --suite {exported.manifest}")
    output.show((), *lines)
