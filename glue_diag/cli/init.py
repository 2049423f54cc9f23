"""`glue-diag suite init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from glue_diag.cli import output
from glue_diag.errors import for_shell
from glue_diag.readers.files import expand_home
from glue_diag.suites.starter import write_starter


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write; it names the suite.")],
) -> None:
    """Write a starter sheet and manifest for a suite of your own.

    \b
    Example:
      glue-diag suite init legal-nli
    """
    sheet, manifest = write_starter(expand_home(folder))
    named = for_shell(manifest.as_posix())
    output.show(
        (),
        f"Wrote {sheet} and {manifest}",
        "Replace the sheet's examples and the manifest's caveat with your own, then:",
        f"  glue-diag suite audit {named}",
        f"  glue-diag predict MODEL --suite {named} -o model.tsv",
        f"  glue-diag report model.tsv --suite {named}",
    )
