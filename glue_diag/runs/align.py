"""Which row of the suite each row of a predictions file answers."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glue_diag.errors import GlueDiagError, counted, listing, offer, offered, option, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.ids import id_key, numbers_in
from glue_diag.readers.table import Table
from glue_diag.runs.options import Options
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import UNLABELLED, Suite

_UNKNOWN = -1


class Misaligned(GlueDiagError):
    """A file whose rows are not the suite's. The benchmark gives it its own remedy."""


def align(
    table: Table, ids: Sequence[str] | None, suite: Suite, options: Options
) -> tuple[Ints, list[Finding]]:
    """The suite's row for each of the table's. A row may be answered more than once."""
    if ids is None:
        rows, findings = _by_order(table, suite, options)
    else:
        among_labelled = None if options.partial else _among_labelled(table, ids, suite)
        rows, findings = among_labelled or _by_id(table, ids, suite)
    missing = suite.gold != UNLABELLED
    needed = int(missing.sum())
    missing[rows] = False
    if not missing.any():
        return rows, findings
    count = int(missing.sum())
    which = _ranges(suite, np.flatnonzero(missing))
    if ids is not None:
        _refuse_restarting_ids(table, rows)
    if not options.partial or count == needed:
        remedy = "Predict the missing rows"
        remedy += offer(", or add {} to score only those answered", "partial", True) + "."
        if len(table) in (needed, len(suite)):
            by_order = option("by_order", True)
            remedy += f" If the rows are in the suite's order, {by_order} ignores the ids."
        if ids is not None and rows_if_one_based(ids, suite) is not None:
            which += ". If its ids start from 1, the missing rows are others"
        raise Misaligned(
            f"{table.source} has {counted(count, 'id')} missing, of the {needed:,} in the suite "
            f"{suite.name}: {which}.",
            remedy,
        )
    message = (
        f"{table.source} answers {needed - count:,} of {needed:,} rows (missing: {which}). Its "
        "scores are on those rows alone, and do not compare with scores on the whole suite. "
        "Predict the rest before you publish them."
    )
    return rows, [*findings, warning("partial", message)]


def rows_if_one_based(ids: Sequence[str], suite: Suite) -> Ints | None:
    """The suite's rows if 1 is subtracted from ids that would fit it either way; otherwise None.

    Ids from 1 to 11 may be those from 0 to 11 less the first, or from 1 to 12 less the last.
    """
    if ids == suite.ids or not (found := numbers_in(ids)) or min(found) != 1:
        return None
    numbers = np.array(found)
    rows = _look_up_numbers(numbers - 1, suite)
    return None if _UNKNOWN in rows or _UNKNOWN in _look_up_numbers(numbers, suite) else rows


def refuse_conflicts(
    table: Table, rows: Ints, answers: NDArray[Any], suite: Suite
) -> list[Finding]:
    """Rows answered more than once must be answered alike."""
    first = np.empty(len(suite), np.int64)
    first[rows[::-1]] = np.arange(len(rows))[::-1]
    earlier = first[rows]
    if len(conflicts := np.flatnonzero(answers != answers[earlier])):
        again = conflicts[0]
        others = len(set(rows[conflicts])) - 1
        more = f", as do {others:,} more" if others else ""
        raise GlueDiagError(
            f"{table.source}: id {suite.ids[rows[again]]} has two different answers, on "
            f"{table.line(earlier[again])} and {table.line(again)}{more}.",
            "Keep one answer for each id. If two runs were written to one file, split them.",
        )
    repeats = int(np.count_nonzero(earlier != np.arange(len(rows))))
    message = (
        f"{table.source} repeats {counted(repeats, 'row')} with the same answer, as padded "
        "batches do. Each is counted once."
    )
    return [notice("repeated-ids", message)] if repeats else []


def _by_order(table: Table, suite: Suite, options: Options) -> tuple[Ints, list[Finding]]:
    labelled = np.flatnonzero(suite.gold != UNLABELLED)
    excess = len(table) - len(suite)
    if excess < 0 and len(table) != len(labelled):
        _refuse_blank_answers(table, len(suite))
    if excess and len(table) == len(labelled):
        rows, which = labelled, "the suite's labelled rows"
    elif excess == 0 or (excess < 0 and options.by_order and options.partial):
        rows, which = np.arange(len(table)), "the suite"
    else:
        cut = ""
        if excess < 0 and offered("partial"):
            cut = (
                f" If only the last rows are missing, add {option('by_order', True)} and "
                f"{option('partial', True)}."
            )
        if excess == 1 and not table.headed:
            cut = " If its first row is a header, call the column `prediction`."
        elif excess > 0 and len(table) % 8 == 0 and excess < 512:
            cut = " If the last batch was padded, remove the padding."
        raise Misaligned(
            f"{table.source} is {counted(abs(excess), 'row')} {'short' if excess < 0 else 'long'} "
            f"for matching by order: it has {len(table):,}, and the suite {suite.name} has "
            f"{len(suite):,}.",
            f"Write an id beside each answer, or check {option('suite')}.{cut}",
        )
    why = "its ids were ignored" if options.by_order else "it has no ids"
    message = f"{table.source} was matched to {which} by order, as {why}."
    return rows, [notice("matched-by-order", message)]


def _refuse_blank_answers(table: Table, expected: int) -> None:
    """With no ids, a blank line may be a missing answer, and all after it would move up a row."""
    gaps = np.flatnonzero(np.diff(table.lines) > 1)
    if len(gaps) and table.lines[-1] - table.lines[0] < expected:
        before = int(gaps[0])
        if not any("\n" in str(cells[before]) for cells in table.columns.values()):
            raise Misaligned(
                f"{table.source}, {table.unit} {table.lines[before] + 1} is blank, and the file "
                f"is {counted(expected - len(table), 'row')} short for matching by order.",
                "Fill in the missing answers, or write an id beside each answer.",
            )


def _among_labelled(
    table: Table, ids: Sequence[str], suite: Suite
) -> tuple[Ints, list[Finding]] | None:
    """Ids that count off the labelled rows alone, as they do once a loader has dropped the rest."""
    labelled = np.flatnonzero(suite.gold != UNLABELLED)
    if len(labelled) == len(suite) or not (found := numbers_in(ids)) or min(found) > 1:
        return None
    numbers = np.array(found)
    positions = numbers - numbers.min()
    counted_off = np.array_equal(np.unique(positions), np.arange(len(labelled)))
    if not counted_off or np.isin(labelled, _look_up_numbers(numbers, suite)).all():
        return None
    message = f"{table.source}: its ids were taken as positions among the suite's labelled rows."
    return labelled[positions], [notice("matched-by-order", message)]


def _by_id(table: Table, ids: Sequence[str], suite: Suite) -> tuple[Ints, list[Finding]]:
    if ids == suite.ids:
        return np.arange(len(suite)), []
    rows = _look_up(ids, suite)
    unknown = np.flatnonzero(rows == _UNKNOWN)
    if not len(unknown):
        return rows, []
    if (found := numbers_in(ids)) and (numbered := _by_number(table, np.array(found), suite)):
        rows, findings = numbered
        if not ids[0].isdigit():
            message = f"{table.source}: ids such as {quoted(ids[0])} were read as their numbers."
            findings.insert(0, notice("affixed-ids", message))
        return rows, findings
    example = quoted(ids[unknown[0]])
    cause = f"{table.place(unknown[0])}: the id {example} is not in the suite {suite.name}"
    if len(unknown) > 1:
        cause += f", nor are those of {counted(len(unknown) - 1, 'more row')}"
    cause += f". Its ids run from {quoted(suite.ids[0])} to {quoted(suite.ids[-1])}."
    remedy = f"Check {option('suite')}, or remove the rows that do not belong."
    if len(ids) == len(suite):
        remedy += f" If the rows are in the suite's order, add {option('by_order', True)}."
    raise Misaligned(cause, remedy)


def _look_up(ids: Sequence[str], suite: Suite) -> Ints:
    row_of = suite.row_of
    return np.fromiter(map(row_of.get, map(id_key, ids), repeat(_UNKNOWN)), np.int64, len(ids))


def _look_up_numbers(numbers: Ints, suite: Suite) -> Ints:
    return _look_up(list(map(str, numbers.tolist())), suite)


def _by_number(table: Table, numbers: Ints, suite: Suite) -> tuple[Ints, list[Finding]] | None:
    """Numbers that are the suite's ids or one more, or that count all its rows off from 0 or 1."""
    rows = _look_up_numbers(numbers, suite)
    if _UNKNOWN not in rows:
        return rows, []
    start = int(numbers.min())
    rows = _look_up_numbers(numbers - 1, suite)
    if start == 1 and _UNKNOWN not in rows:
        message = f"{table.source} counts ids from 1 and the suite from 0, so 1 was subtracted."
        return rows, [notice("one-based-ids", message)]
    if start > 1 or not np.array_equal(np.unique(numbers) - start, np.arange(len(suite))):
        return None
    message = (
        f"{table.source} numbers its rows from {start} where the suite has ids of its own, so the "
        "numbers were taken as positions in the suite."
    )
    return numbers - start, [notice("matched-by-order", message)]


def _refuse_restarting_ids(table: Table, rows: Ints) -> None:
    """Catch the index within a batch, written in place of the example's."""
    restarts = np.flatnonzero(rows == rows[0])
    period = int(restarts[1]) if len(restarts) > 1 else len(rows)
    if len(rows) >= 1.5 * period and np.array_equal(rows, np.resize(rows[:period], len(rows))):
        raise Misaligned(
            f"{table.source}: the ids restart every {counted(period, 'row')}, first on "
            f"{table.line(period)}. They look like positions within a batch.",
            f"If the rows are in the suite's order, add {option('by_order', True)}. Otherwise "
            "write each example's own id.",
        )


def _ranges(suite: Suite, rows: Ints) -> str:
    """The ids of these rows, with neighbours as `1088 to 1103`."""
    stretches = np.split(rows, np.flatnonzero(np.diff(rows) > 1)[:5] + 1)
    shown = []
    for stretch in stretches[:5]:
        first, last = suite.ids[stretch[0]], suite.ids[stretch[-1]]
        shown.append(f"{first} to {last}" if len(stretch) > 1 else first)
    return listing([*shown, "others"] if len(stretches) > 5 else shown)
