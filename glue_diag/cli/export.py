"""`glue-diag suite export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from glue_diag.cli import output
from glue_diag.errors import GlueDiagError, counted, for_shell
from glue_diag.readers.files import expand_home
from glue_diag.render.export import export_suite
from glue_diag.render.lm_eval_task import export_task
from glue_diag.suites.load import load_suite
from glue_diag.suites.suite import Suite


def export(
    suite: Annotated[
        str, Argument(metavar="SUITE", help="A built-in suite, a data file or a manifest.")
    ],
    out: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .tsv, .jsonl or .parquet file; with --for, a folder.",
        ),
    ],
    gold: Annotated[
        bool, Option("--gold/--no-gold", help="Whether to write the labels and their reasons.")
    ] = True,
    harness: Annotated[
        Literal["lm-eval"] | None, Option("--for", help="Write a task for lm-evaluation-harness.")
    ] = None,
) -> None:
    """Write a suite's examples for your own code or a harness.

    \b
    Examples:
      glue-diag suite export glue -o glue.jsonl
      glue-diag suite export companion -o inputs.tsv --no-gold
      glue-diag suite export glue --for lm-eval -o tasks/
    """
    loaded, out = load_suite(suite), expand_home(out)
    if harness:
        _export_task(loaded, suite, out, gold)
        return
    exported = export_suite(loaded, out, gold=gold)
    output.findings((*loaded.findings, *exported.findings))
    named = ", ".join(filter(None, [loaded.name, loaded.about.caveat]))
    lines = [f"Wrote {counted(len(loaded), 'example')} ({named}) to {out}"]
    if exported.manifest:
        flag = for_shell("--suite", exported.manifest)
        lines.append(f"To score against this copy, use its manifest: {flag}")
    output.show((), *lines)


def _export_task(suite: Suite, given: str, folder: Path, gold: bool) -> None:
    if not gold:
        raise GlueDiagError("lm-evaluation-harness needs the gold labels.", "Leave --no-gold out.")
    origin = suite.name if suite.builtin else str(expand_home(given).resolve())
    task = export_task(suite, origin, folder)
    output.findings(suite.findings)
    command = ["lm_eval", "--include_path", str(folder), "--tasks", task, "--log_samples"]
    output.show(
        (),
        f"Wrote the task {task} to {folder / task}",
        f"Next: {for_shell(*command)} --output_path run --model_args pretrained=MODEL",
        "Then: glue-diag report run",
    )
