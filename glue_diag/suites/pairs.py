"""Minimal pairs and larger groups: rows that differ in a word that should not change the answer."""

from collections.abc import Sequence

import numpy as np

from glue_diag.errors import GlueDiagError, counted, quoted
from glue_diag.findings import Finding, notice
from glue_diag.readers.table import Table, plain_number
from glue_diag.stats.arrays import Ints
from glue_diag.suites.cells import MISSING
from glue_diag.suites.families import codes_of, whole_groups
from glue_diag.suites.suite import UNLABELLED


def group_names(table: Table, column: str) -> list[str]:
    """The name that a column gives each row's family or group; empty where it gives none."""
    cells = table.text(column)
    names = {cell: "" if cell.casefold() in MISSING else plain_number(cell) for cell in set(cells)}
    return list(map(names.__getitem__, cells))


def adjacent_pairs(table: Table, gold: Ints, unused: Sequence[str]) -> Ints:
    """Pair the first row with the second, the third with the fourth, and so on.

    A refusal suggests one of the `unused` columns that could group the rows.
    """
    twins = np.arange(len(gold)) ^ 1
    if len(gold) % 2:
        fault = f"{table.place(len(gold) - 1)} is left over"
    elif len(unlike := np.flatnonzero(gold != gold[twins])):
        fault = f"{table.place(unlike[0])} has another gold label than the row after it"
    else:
        return np.arange(len(gold)) // 2
    fitting = (column for column in unused if _could_group(table, column, gold))
    raise GlueDiagError(
        f"The manifest says that adjacent rows are pairs, and {fault}.",
        "Keep each pair's two rows together. If the rows are in another order, or a group has "
        "more than two, name the column that groups them in place of `pairs`:\n"
        f'  [columns]\n  group = "{next(fitting, "COLUMN")}"',
    )


def named_groups(table: Table, column: str, gold: Ints) -> tuple[Ints, list[Finding]]:
    """Group the rows that have the same cell in a column. A row that is alone gets -1."""
    groups = _groups(table, column)
    if groups.max() < 0:
        raise GlueDiagError(
            f"No two rows of {table.source} have the same value in {quoted(column)}.",
            "As `group`, name a column with one value for all the rows that should get one answer.",
        )
    if conflict := _conflict(groups, gold):
        first, other = conflict
        raise GlueDiagError(
            f"{table.place(other)} has another gold label than {table.line(first)}, and "
            f"{quoted(column)} puts them in one group.",
            "The rows of a group should get one answer. Correct the label, or name another column "
            "as `group`.",
        )
    alone = np.flatnonzero(groups < 0)
    if not len(alone):
        return groups, []
    message = (
        f"{table.source}: parity leaves out {counted(len(alone), 'row')} that {quoted(column)} "
        f"groups with no other, the first at {table.line(alone[0])}."
    )
    return groups, [notice("ungrouped-rows", message)]


def _groups(table: Table, column: str) -> Ints:
    return whole_groups(*codes_of(group_names(table, column)))


def _conflict(groups: Ints, gold: Ints) -> tuple[int, int] | None:
    """Two rows of one group that have different gold labels, if there are any."""
    firsts: dict[int, int] = {}
    for row in np.flatnonzero((groups >= 0) & (gold != UNLABELLED)).tolist():
        first = firsts.setdefault(int(groups[row]), row)
        if gold[first] != gold[row]:
            return first, row
    return None


def _could_group(table: Table, column: str, gold: Ints) -> bool:
    """Whether a column puts every row in a group with one label, and is no copy of the labels."""
    groups = _groups(table, column)
    finer = groups.max() + 1 > len(np.unique(gold))
    return bool(groups.min() >= 0 and finer) and _conflict(groups, gold) is None
