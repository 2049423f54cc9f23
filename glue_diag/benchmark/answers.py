"""A task's predictions, read and put in the order of its gold."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glue_diag.benchmark.cells import label_remedy, read_numbers, refusal
from glue_diag.benchmark.gold import Gold
from glue_diag.benchmark.items import Items, predicted_items
from glue_diag.benchmark.tasks import Part
from glue_diag.errors import GlueDiagError, counted, listing, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.ids import id_key
from glue_diag.readers.labels import TOOLCHAINS, answer_key, class_number, is_nli
from glue_diag.readers.table import Table
from glue_diag.runs.align import refuse_conflicts
from glue_diag.stats.arrays import Ints

_UNKNOWN = -1


class ForTheTestSet(GlueDiagError):
    """Predictions whose labels only the official server has."""

    def __init__(self, cause: str, benchmark: str) -> None:
        super().__init__(
            f"{cause} The test labels of {benchmark} are private, so only the server can score it.",
            "Score predictions on the dev set here. `glue-diag benchmark check` checks test "
            "predictions before an upload, and `glue-diag score` scores their diagnostics.",
        )


def read_answers(
    table: Table, gold: Gold, order: str | Sequence[str] | None
) -> tuple[NDArray[Any], list[Finding]]:
    """An answer for each labelled row of the gold. `order` is that of `--labels`."""
    items = predicted_items(table, gold.part)
    rows, aligned = _align(items, gold)
    given = _decode(items, gold.part, order)
    repeats = refuse_conflicts(items.table, rows, given, gold.suite)
    answers = np.empty(len(gold.suite), given.dtype)
    answers[rows] = given
    return answers[gold.labelled], [*table.findings, *aligned, *repeats, *_blanks(items, given)]


def _blanks(items: Items, given: NDArray[Any]) -> Iterator[Finding]:
    """A model that generates its entity may generate nothing, so that is no error."""
    if given.dtype == object and len(blank := np.flatnonzero(given == "")):
        yield warning(
            "unparsed",
            f"{items.table.source} has no answer on {counted(len(blank), 'row')}, first on "
            f"{items.table.line(int(blank[0]))}. They count as wrong.",
        )


def _decode(items: Items, part: Part, order: str | Sequence[str] | None) -> NDArray[Any]:
    texts = items.text()
    if part.kind == "similarity":
        return read_numbers(items, texts)
    if part.kind == "entities":
        if sum(map(str.isdigit, texts)) > len(texts) / 2:
            numbers = set(filter(str.isdigit, texts))
            raise refusal(items, texts, numbers, "is a number", "Write the entity's text.")
        return np.array(texts, dtype=object)
    numbering = part.numbering(order)
    meanings = {t: numbering.get(answer_key(t)) or part.meaning(t) for t in dict.fromkeys(texts)}
    if bad := [text for text, label in meanings.items() if label is None]:
        numbered = is_nli(part.labels) and class_number(bad[0]) in range(len(part.labels))
        remedy = _order_remedy(part) if numbered else label_remedy(part, bad)
        raise refusal(items, texts, set(bad), f"is not a label of {part.name}", remedy)
    codes = {text: part.labels.index(label or "") for text, label in meanings.items()}
    return np.fromiter(map(codes.__getitem__, texts), np.int64, len(texts))


def _order_remedy(part: Part) -> str:
    toolchains = [name for name in TOOLCHAINS if part.numbering(name)]
    return (
        "Toolchains disagree on what class numbers mean. Write the names, or give --labels one "
        f"that has an order for this task: {listing(toolchains, 4, 'or')}."
    )


def _align(items: Items, gold: Gold) -> tuple[Ints, list[Finding]]:
    """The gold's row for each item."""
    source, suite, part = items.table.source, gold.suite, gold.part
    labelled = np.flatnonzero(gold.labelled)
    orders = {len(labelled): labelled, len(suite): np.arange(len(suite))}
    if items.ids is None:
        if len(items) not in orders:
            raise _wrong_size(items, gold, len(items)) or GlueDiagError(
                f"{source} has no ids and {counted(len(items), 'row')}, and the gold "
                f"{gold.source} has {len(labelled):,}.",
                "Predict every row of the gold file, and write its index beside each answer.",
            )
        message = f"{source} was matched to the gold by order, as it has no ids."
        return orders[len(items)], [notice("matched-by-order", message)]

    keys = list(map(id_key, items.ids))
    rows = np.fromiter(map(suite.row_of.get, keys, repeat(_UNKNOWN)), np.int64, len(keys))
    answered = np.isin(labelled, rows)
    if answered.all() and _UNKNOWN not in rows:
        return rows, []
    distinct = set(keys)
    for start in (0, 1) if len(distinct) in orders else ():
        if distinct == set(map(str, range(start, start + len(distinct)))):
            positions = np.array(list(map(int, keys))) - start
            return _counted_off(source, gold, orders[len(distinct)], positions, start)
    if error := _wrong_size(items, gold, len(distinct)):
        raise error
    whose = "the row's position in the gold file, from 0" if part.by_position else "the gold's own"
    whose = {"entities": "the query's, not the passage's"}.get(part.kind, whose)
    remedy = f"Predict every row of the gold file. The {part.id_name} is {whose}."
    if len(unknown := np.flatnonzero(rows == _UNKNOWN)):
        raise GlueDiagError(
            f"{items.table.place(int(unknown[0]))}: the id {quoted(keys[unknown[0]])} is not in "
            f"{gold.source}, which has {counted(len(suite), part.unit)}"
            + f"; nor are {len(unknown) - 1:,} more" * (len(unknown) > 1)
            + ".",
            remedy,
        )
    missing = [suite.ids[row] for row in labelled[~answered]]
    raise GlueDiagError(
        f"{source} lacks {len(missing):,} of the {counted(len(labelled), part.unit)} in "
        f"{gold.source}: {'id' if len(missing) == 1 else 'ids'} {listing(missing, 5)}.",
        remedy,
    )


def _counted_off(
    source: str, gold: Gold, order: Ints, positions: Ints, start: int
) -> tuple[Ints, list[Finding]]:
    """Ids that number the rows from 0 or 1, where the gold's are not those."""
    own = [gold.suite.row_of.get(str(position), _UNKNOWN) for position in positions.tolist()]
    if start and _UNKNOWN not in own and len(order) == len(gold.suite):
        message = f"{source} counts ids from 1 and the gold from 0, so 1 was subtracted."
        return np.array(own), [notice("one-based-ids", message)]
    which = "rows" if len(order) == len(gold.suite) else "labelled rows"
    message = f"{source}: its ids were taken as positions among the {which} of {gold.source}."
    return order[positions], [notice("matched-by-order", message)]


def _wrong_size(items: Items, gold: Gold, size: int) -> GlueDiagError | None:
    """The error for a number of rows that tells what the predictions are for."""
    part, expected = gold.part, len(gold.values)
    has = f"{items.table.source} has {counted(size, part.unit)}"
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
            "Point --gold at the whole dev set.",
        )
    if size in (part.test, part.withdrawn.get("test")):
        return ForTheTestSet(f"{has}, as the test set has.", part.benchmark)
    return None
