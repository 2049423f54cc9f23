"""`glue-diag suite`, and its commands for the built-in suites."""

from typing import Annotated

import typer

from glue_diag.cli import output
from glue_diag.render import terminal
from glue_diag.render.tables import TextTable
from glue_diag.suites import cache
from glue_diag.suites.load import find_manifest
from glue_diag.suites.manifest import Manifest, builtin_manifests

app = typer.Typer(name="suite", no_args_is_help=True)


@app.callback()
def _suite() -> None:
    """Work with the sets of examples that models are scored on.

    \b
    Example:
      glue-diag suite list
    """


@app.command("list")
def list_suites() -> None:
    """List the built-in suites, and whether each is ready to use.

    \b
    Example:
      glue-diag suite list
    """
    rows = [
        [
            name,
            f"{manifest.identity.rows:,}",
            _status(manifest),
            ", ".join(filter(None, [manifest.about.title, manifest.about.caveat])),
        ]
        for name, manifest in builtin_manifests().items()
    ]
    table = TextTable("", ["Suite", "Rows", "Data", "About"], rows, words=(0, 2, 3))
    output.show(terminal.drawn(table), "", f"Cache: {cache.cache_folder()}")


@app.command(no_args_is_help=True)
def add(
    name: Annotated[str, typer.Argument(help="A built-in suite, or a manifest with [download].")],
    file: Annotated[str, typer.Argument(help="A copy of its data.")],
) -> None:
    """Install a local copy of a suite, for use with no network.

    \b
    Example:
      glue-diag suite add glue diagnostic-full.tsv
    """
    manifest = find_manifest(name)
    output.show((), f"Added {manifest.name}: {cache.add(manifest, file)}")


def _status(manifest: Manifest) -> str:
    if manifest.download is None:
        return "included"
    if cache.is_damaged(manifest):
        return "damaged"
    return "not downloaded" if cache.cached_data(manifest) is None else "cached"
