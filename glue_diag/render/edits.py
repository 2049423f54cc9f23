"""An explanation's table: the right answers for each kind of edit and gold label."""

from collections.abc import Sequence
from itertools import groupby

from glue_diag.analysis.explain.records import Explained
from glue_diag.analysis.explain.wording import out_of
from glue_diag.analysis.names import MANY_MODELS
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.render.tables import TextTable

_NO_ROWS = "-"
_LONGEST_HEADING = 30
"""A longer one squeezes the other columns until a terminal breaks their words."""


def edit_table(results: Results, explained: Explained) -> TextTable:
    rows = []
    by_model = len(results.models) < MANY_MODELS
    for (edit, gold), group in groupby(explained.edits, key=lambda e: (e.edit, e.gold)):
        each = list(group)
        here = _cell([(e.right, e.n) for e in each], by_model=by_model)
        there = _cell([(e.contrast_right, e.contrast_n) for e in each], by_model=by_model)
        rows.append([edit, gold, here, there])
    contrast = explained.contrast.name if explained.contrast else "The other rows"
    name = explained.part.name
    header = ["Edit", "Gold", name if len(name) <= _LONGEST_HEADING else "This slice", contrast]
    if all(row[-1] == _NO_ROWS for row in rows):
        header, rows = header[:-1], [row[:-1] for row in rows]
    notes = []
    if len(results.models) > 1:
        which = "their range"
        if by_model:
            which = f"those of {listing(results.names)}, in that order"
        notes.append(f"Where the models' counts differ, a cell has {which}.")
    return TextTable("Right answers, by kind of edit", header, rows, (0, 1), notes)


def _cell(counts: Sequence[tuple[int, int]], *, by_model: bool) -> str:
    """Each model's right answers, out of the rows that it answers."""
    totals = {total for _, total in counts}
    if totals == {0}:
        return _NO_ROWS
    if not by_model or len(set(counts)) == 1:
        return out_of(counts)
    if len(totals) > 1:
        return "; ".join(out_of([count]) for count in counts)
    return f"{'/'.join(f'{right:,}' for right, _ in counts)} of {totals.pop():,}"
