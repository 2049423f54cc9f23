"""`glue-diag suite export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from glue_diag.cli import output
from glue_diag.errors import GlueDiagError, counted, for_shell
from glue_diag.readers.files import expand_home
from glue_diag.render.export import export_collection, export_suite
from glue_diag.render.lm_eval_task import LM_EVAL_VERSION, export_tasks
from glue_diag.suites.collection import find_manifests, is_collection, load_suites
from glue_diag.suites.suite import Suite

_LOCAL_MODEL = "--model_args pretrained=MODEL"
_SERVED_MODEL = (
    "--model local-chat-completions --apply_chat_template "
    "--model_args model=MODEL,base_url=URL/chat/completions"
)


def export(
    suite: Annotated[
        str,
        Argument(
            metavar="SUITE", help="A built-in suite or collection, a data file or a manifest."
        ),
    ],
    out: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .tsv, .jsonl or .parquet file; for a collection or with --for, a folder.",
        ),
    ],
    gold: Annotated[
        bool, Option("--gold/--no-gold", help="Whether to write the labels and their reasons.")
    ] = True,
    file_format: Annotated[
        Literal["tsv", "jsonl", "parquet"] | None,
        Option("--format", "-f", help="The format of a collection's files. [default: tsv]"),
    ] = None,
    harness: Annotated[
        Literal["lm-eval"] | None,
        Option("--for", help=f"Write a task for lm-evaluation-harness {LM_EVAL_VERSION} or later."),
    ] = None,
    generate: Annotated[
        bool,
        Option("--generate", help="With --for: ask for a reply, and for no log-probabilities."),
    ] = False,
) -> None:
    """Write a suite's examples for your own code or a harness.

    \b
    Examples:
      glue-diag suite export glue -o glue.jsonl
      glue-diag suite export companion -o inputs.tsv --no-gold
      glue-diag suite export battery -o inputs/ -f jsonl
      glue-diag suite export glue --for lm-eval -o tasks/
      glue-diag suite export glue --for lm-eval --generate -o tasks/
    """
    suites, out, several = load_suites([suite]), expand_home(out), is_collection(suite)
    if file_format and (harness or not several):
        raise GlueDiagError(
            "--format is only for the data files of a collection.",
            "Leave it out. One suite's format is that of the name given to -o.",
        )
    if generate and not harness:
        raise GlueDiagError(
            "--generate is only for a harness's task.", "Add --for lm-eval, or leave it out."
        )
    if harness:
        _export_tasks(suites, suite, out, gold=gold, generate=generate)
        return
    if several:
        paths, exported = export_collection(suites, out, f".{file_format or 'tsv'}", gold=gold)
    else:
        paths, exported = [out], export_suite(suites[0], out, gold=gold)
    output.findings((*(found for each in suites for found in each.findings), *exported.findings))
    lines = [f"Wrote {examples_of(s)} to {path}" for s, path in zip(suites, paths, strict=True)]
    if exported.manifest:
        flag = for_shell("--suite", exported.manifest)
        lines.append(f"To score against this copy, use its manifest: {flag}")
    output.show((), *lines)


def examples_of(suite: Suite) -> str:
    """A suite's size, with its name and whatever must be said beside that."""
    named = ", ".join(filter(None, [suite.name, suite.about.caveat]))
    return f"{counted(len(suite), 'example')} ({named})"


def _export_tasks(
    suites: Sequence[Suite], given: str, folder: Path, *, gold: bool, generate: bool
) -> None:
    if not gold:
        raise GlueDiagError("lm-evaluation-harness needs the gold labels.", "Leave --no-gold out.")
    collection = Path(given).stem if is_collection(given) else None
    origins = _origins(suites, given)
    tasks, group = export_tasks(suites, origins, folder, collection, generate=generate)
    output.findings(found for suite in suites for found in suite.findings)
    lines = [f"Wrote the task {task} to {folder / task}" for task in tasks]
    if group:
        lines.append(f"Wrote the group {group}, which runs them all, to {folder / group}")
    command = ["lm_eval", "--include_path", folder, "--tasks", group or tasks[0], "--log_samples"]
    model = _SERVED_MODEL if generate else _LOCAL_MODEL
    output.show(
        (),
        *lines,
        f"It needs lm-eval {LM_EVAL_VERSION} or later.",
        f"Next: {for_shell(*command)} --output_path run {model}",
        "Then: glue-diag report run",
    )


def _origins(suites: Sequence[Suite], given: str) -> list[str]:
    """The name or the full path that loads each suite again."""
    paths = {manifest.name: manifest.path or manifest.file for manifest in find_manifests(given)}
    return [
        suite.name if suite.builtin else str(expand_home(paths[suite.name]).resolve())
        for suite in suites
    ]
