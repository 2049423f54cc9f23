"""`glue-diag predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from glue_diag.cli import exits, output
from glue_diag.cli.predict_options import asking_from, prompts_from
from glue_diag.cli.predict_outcome import describe, failure_of, next_command
from glue_diag.predict.batches import BATCH_SIZE
from glue_diag.predict.model_setup import ModelSetup
from glue_diag.predict.prompts import NAMED_PROMPTS
from glue_diag.predict.run import Layout, predict_files
from glue_diag.predict.words.address import KEY_VARIABLE
from glue_diag.predict.words.generator import MAX_TOKENS
from glue_diag.predict.words.replier import CONCURRENCY
from glue_diag.readers.files import expand_home
from glue_diag.suites.collection import is_collection, load_suites
from glue_diag.suites.manifest import DEFAULT_SUITE
from glue_diag.suites.suite import UNLABELLED


def predict(
    model: Annotated[
        str,
        Argument(metavar="MODEL", help="A Hugging Face name, a folder, or a served model's name."),
    ],
    out: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="The TSV file of predictions to write. With several suites or prompts, a folder.",
        ),
    ],
    suite: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="A built-in suite or collection, a data file or a manifest. Repeat it for "
            "several. [default: glue]",
        ),
    ] = None,
    labels: Annotated[
        str | None,
        Option(
            metavar="ORDER",
            help="What a classifier's LABEL_0, LABEL_1, … mean, as a list or a toolchain. For a "
            "language model, its answers: yes:entailment,maybe:neutral,no:contradiction.",
        ),
    ] = None,
    prompt: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help=f"A language model's prompt: {', '.join(NAMED_PROMPTS)}, or a file with "
            "{premise} and {hypothesis}, or {text}. Repeat it for several.",
        ),
    ] = None,
    endpoint: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Ask a model on this OpenAI-compatible server, such as http://localhost:8000/v1. "
            f"Any key is read from {KEY_VARIABLE}.",
        ),
    ] = None,
    generate: Annotated[
        bool,
        Option("--generate", help="Have a local model write replies, in place of scoring labels."),
    ] = False,
    max_tokens: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            help="The most tokens in a reply, reasoning included. "
            f"[default: the server's own, or {MAX_TOKENS} with --generate]",
        ),
    ] = None,
    limit: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            help="Ask only about N random families of examples. The full run reuses the replies.",
        ),
    ] = None,
    concurrency: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"The most requests at a time. [default: {CONCURRENCY}]"),
    ] = None,
    request_field: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="Add a field to each request, such as temperature=0. Repeat it for several.",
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
    """Run a classifier or a language model, local or served, on suites. An interrupted run resumes.

    \b
    Examples:
      glue-diag predict FacebookAI/roberta-large-mnli -o AX.tsv
      glue-diag predict google/flan-t5-base --suite companion -o flan.tsv
      glue-diag predict FacebookAI/roberta-large-mnli --suite battery -o roberta
      glue-diag predict qwen3:8b --endpoint http://localhost:11434/v1 -o qwen.tsv --limit 10
    """
    local_options = {
        "revision": revision is not None,
        "device": device is not None,
        "batch_size": batch_size != BATCH_SIZE,
        "trust_remote_code": trust_remote_code,
    }
    asking = asking_from(
        endpoint,
        generate=generate,
        concurrency=concurrency,
        max_tokens=max_tokens,
        request_fields=request_field or [],
        limit=limit,
        submission=submission,
        local_options=[name for name, is_given in local_options.items() if is_given],
    )
    prompts = prompts_from(prompt or [])
    given = list(dict.fromkeys(suite or [DEFAULT_SUITE]))
    suites = load_suites(given)
    # Scores leave unlabelled rows out, but a model answers them.
    about_suites = (found for each in suites for found in each.findings)
    output.findings(found for found in about_suites if found.code != "unlabelled-rows")
    setup = ModelSetup(
        model, labels, None, two_way, revision, device, batch_size, trust_remote_code, asking
    )
    by_suite = len(given) > 1 or is_collection(given[0])
    layout = Layout(expand_home(out), suites, by_suite, prompts)
    try:
        files, findings = predict_files(setup, layout, submission=submission)
    except KeyboardInterrupt:
        output.tell("Interrupted.", "bold", "Repeat the command to resume.")
        raise Exit(exits.INTERRUPTED) from None
    output.findings(findings)
    lines, failure = describe(files, layout), failure_of(files)
    if not failure and all((each.gold != UNLABELLED).any() for each in suites):
        lines.append(f"Next: {next_command(files, layout, given, two_way=two_way)}")
    output.show((), *lines)
    if failure:
        raise failure
