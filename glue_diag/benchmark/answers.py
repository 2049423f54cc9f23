"""A task's predictions on their way to `runs/`, and the refusal of those for other rows."""

from dataclasses import replace

from glue_diag.benchmark.gold import Gold
from glue_diag.benchmark.items import predicted_items
from glue_diag.benchmark.tasks import Part
from glue_diag.errors import GlueDiagError, counted, listing, offering, option
from glue_diag.findings import Finding
from glue_diag.readers.labels import TOOLCHAINS, UnnamedClasses, is_nli
from glue_diag.readers.predictions import id_columns
from glue_diag.readers.table import Table
from glue_diag.runs.align import Misaligned
from glue_diag.runs.load import Tables, load_model
from glue_diag.runs.options import Reading
from glue_diag.runs.run import Model
from glue_diag.runs.sources import Source


class ForTheTestSet(GlueDiagError):
    """Predictions whose labels only the official server has."""

    def __init__(self, cause: str, benchmark: str) -> None:
        super().__init__(
            f"{cause} The test labels of {benchmark} are private, so only the server can score it.",
            "Score predictions on the dev set here. `glue-diag benchmark check` checks test "
            "predictions before an upload, and `glue-diag score` scores their diagnostics.",
        )


def load_task(
    source: Source, part: Part, gold: Gold, reading: Reading
) -> tuple[Model, list[Finding]]:
    """Read a model whose seeds are tables."""
    seeds = tuple(_flattened(table, part) for table in source.seeds)
    try:
        with offering(["labels"]):
            model, findings = load_model(
                replace(source, seeds=seeds), Tables(()), gold.suite, reading
            )
    except Misaligned as error:
        reasons = (_wrong_size(table, part, gold) for table in seeds)
        whose = "the row's position in that file, from 0" if part.by_position else "the gold's own"
        remedy = f"Predict every row of {gold.source}. The {part.id_name} is {whose}."
        raise next(filter(None, reasons), GlueDiagError(error.cause, remedy)) from None
    except UnnamedClasses:
        raise _unnamed_classes(seeds[0], part) from None
    if gold.size == part.test:
        doubt = (
            f" The test set of {part.name} has as many rows as its dev set: if these are test "
            "predictions, their labels are private."
        )
        findings = [
            replace(f, message=f.message + doubt) if f.code == "chance" else f for f in findings
        ]
    return model, findings


def _unnamed_classes(table: Table, part: Part) -> GlueDiagError:
    remedy = f"Write the label, and not its score: {listing(part.labels, joint='or')}."
    if is_nli(part.labels):
        toolchains = listing((name for name in TOOLCHAINS if part.order(name)), 4, "or")
        remedy = (
            "Toolchains disagree on what class numbers mean. Write the names, or give "
            f"{option('labels')} one that has an order for this task: {toolchains}."
        )
    return GlueDiagError(f"{table.source} gives numbers that are no labels of {part.name}.", remedy)


def _flattened(table: Table, part: Part) -> Table:
    """A row for each answer, in the tasks whose files nest them or whose answers are no labels."""
    if part.kind == "classes":
        return table
    items = predicted_items(table, part)
    ids = {} if items.ids is None else {"id": items.ids}
    return replace(items.table, columns=ids | {"prediction": items.cells}, headed=True)


def _wrong_size(table: Table, part: Part, gold: Gold) -> GlueDiagError | None:
    """The error for a number of rows that tells what the predictions are for."""
    expected = gold.size
    size = len(set(table.text(ids[0]))) if (ids := id_columns(table, part.id_name)) else len(table)
    has = f"{table.source} has {counted(size, part.unit)}"
    releases = {part.dev: "the current release", part.withdrawn.get("dev"): "the withdrawn release"}
    if size == expected:
        return None
    if size in releases and expected in releases:
        return GlueDiagError(
            f"{has}, as {releases[size]} of {part.name} has, and the gold {gold.source} is "
            f"{releases[expected]}, with {expected:,}.",
            "Use the current release (QNLIv2) for both the predictions and the gold.",
        )
    if size == part.dev:
        return GlueDiagError(
            f"{has}, as the dev set has, and the gold {gold.source} has {expected:,}.",
            f"Point {option('gold')} at the whole dev set.",
        )
    if size in (part.test, part.withdrawn.get("test")):
        return ForTheTestSet(f"{has}, as the test set has.", part.benchmark)
    return None
