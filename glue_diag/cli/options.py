"""The arguments and options that every command which scores predictions shares."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option

from glue_diag.analysis.analyze import analyze
from glue_diag.analysis.public import Analysis
from glue_diag.analysis.settings import CONFIDENCE, RESAMPLES
from glue_diag.cli import output
from glue_diag.errors import GlueDiagError
from glue_diag.runs.sources import EVERY_MODEL

Files = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        help="Predictions or a harness's logs, a file or folder per model. NAME=FILE names a "
        'model, NAME="seed*.tsv" groups seeds, and - is standard input.',
    ),
]


def _flag(name: str, help: str) -> Any:
    return Option(name, help=help)


@dataclass(frozen=True)
class Scoring:
    """Each field is an option, and an argument of `analyze`."""

    suite: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="A built-in suite, a data file or a manifest. Repeat it for several, and give "
            "each model as a folder with a file for each. [default: glue, or the built-in suite "
            "that the ids point to]",
        ),
    ] = None
    labels: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]ORDER",
            help="What 0, 1, 2 mean: a list such as entailment,neutral,contradiction, or a "
            "toolchain such as hf-datasets or fairseq. For every file, or for one model. One label "
            "alone names the class of a single probability.",
        ),
    ] = None
    column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help='The column of answers. Repeat it for a column per model; NAME="seed_*" groups '
            "columns as seeds.",
        ),
    ] = None
    id_column: Annotated[str | None, Option(metavar="NAME", help="The column of ids.")] = None
    by_order: Annotated[bool, _flag("--by-order", "Ignore ids, and match rows by order.")] = False
    partial: Annotated[bool, _flag("--partial", "Score a file that lacks some rows.")] = False
    extract: Annotated[bool, _flag("--extract", "Find the label in free-text replies.")] = False
    two_way: Annotated[
        bool, _flag("--two-way", "Merge neutral and contradiction, and score with MCC.")
    ] = False
    strict: Annotated[bool, _flag("--strict", "Exit with 2 on any warning.")] = False
    task: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help='Harness logs: only these tasks, such as "mmlu*".'),
    ] = None
    split: Annotated[
        str | None, Option(metavar="NAME", help="HELM's logs: the split. [default: test]")
    ] = None
    slice_by: Annotated[
        list[str] | None,
        Option(metavar="FIELD", help="Harness logs: a slice for each value of this field."),
    ] = None
    cues: Annotated[bool, _flag("--cues", "Add slices for surface cues, such as word overlap.")] = (
        False
    )
    metric: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="r3, mcc, accuracy, macro_f1 or a harness's own. Repeat it for several. "
            "[default: the suite's first]",
        ),
    ] = None
    baseline: Annotated[
        str | None,
        Option(metavar="NAME", help="The model to compare the others with. [default: the first]"),
    ] = None
    all_pairs: Annotated[bool, _flag("--all-pairs", "Compare every pair of models.")] = False
    resamples: Annotated[int, Option(metavar="N", help="For intervals and tests.")] = RESAMPLES
    seed: Annotated[int, Option(metavar="N", help="The resampling's random seed.")] = 0
    confidence: Annotated[
        float, Option(metavar="SHARE", help="The intervals' level; tests use 1 minus this.")
    ] = CONFIDENCE

    def analyze(self, files: Sequence[str], *, quiet: bool = False) -> Analysis:
        """Run the analysis, and print its findings."""
        arguments: dict[str, Any] = vars(self) | {
            "labels": label_orders(self.labels or ()),
            "metric": ",".join(self.metric) if self.metric else None,
            "column": self.column or None,
        }
        analysis = analyze(files, **arguments)
        output.findings(f for f in analysis.findings if not quiet or f.severity == "notice")
        return analysis


def label_orders(values: Sequence[str]) -> dict[str, str]:
    orders: dict[str, str] = {}
    for value in values:
        name, _, order = value.rpartition("=")
        if orders.setdefault(name or EVERY_MODEL, order) != order:
            raise GlueDiagError(
                f"--labels gives two orders for {name or 'every file'}.",
                "Say which model each is for, as in --labels bert=hf-datasets.",
            )
    return orders


Command = Callable[..., None]


def with_scoring(*, without: Sequence[str] = ()) -> Callable[[Command], Command]:
    """Offer the fields of Scoring as options, and pass them to the command as `scoring`."""

    def decorate(command: Command) -> Command:
        shared = [
            p for p in inspect.signature(Scoring).parameters.values() if p.name not in without
        ]
        own = [p for p in inspect.signature(command).parameters.values() if p.name != "scoring"]

        @wraps(command)
        def run(**given: Any) -> None:
            command(scoring=Scoring(**{p.name: given.pop(p.name) for p in shared}), **given)

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in own + shared]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate
