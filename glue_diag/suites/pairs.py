"""Minimal pairs: rows that differ in one word, which should not change the answer."""

import numpy as np

from glue_diag.errors import GlueDiagError
from glue_diag.readers.table import Table
from glue_diag.stats.arrays import Ints


def adjacent_pairs(table: Table, gold: Ints) -> Ints:
    """Pair the first row with the second, the third with the fourth, and so on."""
    twins = np.arange(len(gold)) ^ 1
    if len(gold) % 2:
        fault = f"{table.place(len(gold) - 1)} is left over"
    elif len(unlike := np.flatnonzero(gold != gold[twins])):
        fault = f"{table.place(unlike[0])} has another gold label than the row after it"
    else:
        return np.arange(len(gold)) // 2
    raise GlueDiagError(
        f"The manifest says that adjacent rows are pairs, and {fault}.",
        "Keep each pair's two rows together, as the original file has them.",
    )
