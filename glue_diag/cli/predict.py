"""`glue-diag predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from glue_diag.cli import exits, output
from glue_diag.errors import counted, for_shell
from glue_diag.predict.batches import BATCH_SIZE
from glue_diag.predict.files import predict_to_file, sidecar_of
from glue_diag.predict.labelling import ModelSetup
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import expand_home, read_bytes
from glue_diag.suites.load import load_suite
from glue_diag.suites.suite import UNLABELLED


def predict(
    model: Annotated[str, Argument(metavar="MODEL", help="A Hugging Face name, or a folder.")],
    out: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="The TSV file of predictions to write.")
    ],
    suite: Annotated[
        str, Option(metavar="NAME|FILE", help="A built-in suite, a data file or a manifest.")
    ] = "glue",
    labels: Annotated[
        str | None,
        Option(
            metavar="ORDER",
            help="What a classifier's LABEL_0, LABEL_1, … mean, as a list or a toolchain. For a "
            "language model, its answers: yes:entailment,maybe:neutral,no:contradiction.",
        ),
    ] = None,
    prompt: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A language model's prompt, with {premise} and {hypothesis}, or {text}.",
        ),
    ] = None,
    two_way: Annotated[
        bool, Option("--two-way", help="Answer entailment or not_entailment.")
    ] = False,
    submission: Annotated[
        bool, Option("--submission", help="Leave out the probabilities, as GLUE's server requires.")
    ] = False,
    revision: Annotated[
        str | None, Option(metavar="NAME", help="The model's branch, tag or commit.")
    ] = None,
    device: Annotated[
        str | None,
        Option(metavar="NAME", help="cpu, cuda, cuda:1 or mps. [default: a GPU if there is one]"),
    ] = None,
    batch_size: Annotated[
        int, Option(metavar="N", help="The most examples to run at once.")
    ] = BATCH_SIZE,
    trust_remote_code: Annotated[
        bool, Option("--trust-remote-code", help="Run Python code that comes with the model.")
    ] = False,
) -> None:
    """Run a classifier or a language model on a suite. An interrupted run resumes.

    \b
    Examples:
      glue-diag predict FacebookAI/roberta-large-mnli -o AX.tsv
      glue-diag predict google/flan-t5-base --suite companion -o flan.tsv
    """
    template = None
    if prompt is not None:
        text, findings = to_utf8(prompt, read_bytes(prompt))
        template = text.decode()
        output.findings(findings)
    loaded, out = load_suite(suite), expand_home(out)
    # Scores leave unlabelled rows out, but a model answers them.
    output.findings(found for found in loaded.findings if found.code != "unlabelled-rows")
    setup = ModelSetup(
        model, labels, template, two_way, revision, device, batch_size, trust_remote_code
    )
    try:
        done = predict_to_file(setup, loaded, out, submission=submission)
    except KeyboardInterrupt:
        output.tell("Interrupted.", "bold", "Repeat the command to resume.")
        raise Exit(exits.INTERRUPTED) from None
    output.findings(done.findings)
    record = done.record
    named = ", ".join(filter(None, [loaded.name, loaded.about.caveat]))
    lines = [
        f"Labelled {counted(len(loaded), 'example')} ({named}) on {record['device']}, "
        f"{record['examples_per_second']:,.1f} a second; {record['truncated']:,} truncated.",
        f"Wrote {out} and {sidecar_of(out)}",
    ]
    if (loaded.gold != UNLABELLED).any():
        command = ["glue-diag", "report", str(out), "--suite", suite]
        if two_way:
            command.append("--two-way")
        lines.append(f"Next: {for_shell(*command)}")
    output.show((), *lines)
