"""Why a file's answers cannot be read, and the option that would read them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations

import numpy as np

from glue_diag.errors import (
    GlueDiagError,
    closest,
    counted,
    for_shell,
    listing,
    offer,
    offered,
    option,
    quoted,
)
from glue_diag.readers.endings import Ending
from glue_diag.readers.labels import (
    SPELLINGS,
    THREE_WAY,
    TOOLCHAINS,
    UnnamedClasses,
    class_number,
)
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.table import Table, is_number
from glue_diag.runs.agreement import code_of, correlation, correlation_title
from glue_diag.runs.unfinished import count_unfinished, how_to_finish
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import UNLABELLED, Suite

_LONGEST_WORD = 40
"""A longer answer is no other name for a label, so --labels is not suggested for it."""


def unfinished_replies(table: Table, endings: Mapping[int, Ending]) -> GlueDiagError:
    """Say how many replies were cut off or never came, and what shows it for the first."""
    first = min(endings)
    return GlueDiagError(
        f"{table.source}: {count_unfinished(endings.values())}. "
        f"On {table.line(first)}, {endings[first].evidence}.",
        how_to_finish(endings.values())
        + offer(", or add {} to count them as wrong", "extract", True)
        + ".",
    )


def unknown_answer(
    table: Table,
    cells: Sequence[str],
    unknown: Sequence[str],
    suite: Suite,
    meanings: Mapping[str, str],
) -> GlueDiagError:
    """Say what the first unreadable answer looks like. `meanings` are those of --labels."""
    labels = suite.labels
    # Among class numbers, the fault is the cell that is none.
    unknown = sorted(unknown, key=lambda value: class_number(value) is not None)
    cell = unknown[0]
    counts = Counter(cells)
    affected = sum(counts[value] for value in unknown)
    others = f" {counted(affected - 1, 'more row')} cannot be read either." if affected > 1 else ""
    spelled = {s: label for label, names in SPELLINGS.items() for s in names if len(s) > 1}
    choices = spelled if suite.vocabulary.nli else {label: label for label in labels}
    wordy = sum(counts[value] for value in unknown if len(value.split()) > 1)
    reader = ReplyReader(suite.vocabulary, meanings)
    readable = [reader.read(value) for value in unknown[:20]]
    what, remedy = f"{quoted(cell)} is not a label", f"The labels are {listing(labels)}. "
    or_extract = offer(", or add {} to count it as wrong", "extract", True)
    label_alone = "Write the label alone."
    if not cell:
        what, remedy = "the answer is empty", f"Fill it in{or_extract}."
    elif wordy > affected / 2 and (wordy > len(cells) / 2 or any(readable)):
        what = f"{quoted(cell)} is free text, not a label"
        remedy = offer("Add {} to find the label in each reply.", "extract", True) or label_alone
    elif class_number(cell) is not None and meanings and offered("labels"):
        what = f"{quoted(cell)} is not one of the {len(meanings)} classes in {option('labels')}"
        pair = for_shell(f"1:{labels[0]}")
        remedy = f"The list counts from 0. Other numbers go in pairs, as in {pair}."
    elif is_number(cell) and class_number(cell) is None and not cell.startswith("-1"):
        what = f"{quoted(cell)} is a score, not a label"
        remedy = f"Write the label, or one column of scores for each, as in p_{labels[0]}."
    elif readable[0]:
        remedy = "It has more in it than the label. "
        remedy += offer("Add {} to find the label in each.", "extract", True) or label_alone
    elif cell.startswith(("{", "[")) or len(cell) > _LONGEST_WORD:
        remedy += f"Correct it{offer(', name another column with {}', 'column')}{or_extract}."
    elif meant := closest(cell, choices):
        remedy = f"Did you mean {quoted(choices[meant])}? Correct the file."
    elif not offered("labels"):
        remedy += "Correct it."
    else:
        words = [value for value in unknown if 0 < len(value) <= _LONGEST_WORD]
        pairs = option("labels", ",".join(f"{value}:LABEL" for value in words[:4]))
        remedy += "Correct it, "
        if affected < len(cells) / 4:
            remedy += offer("add {} to count it as wrong, ", "extract", True)
        remedy += f"or give each answer's meaning, as in {pairs}"
    return GlueDiagError(f"{table.place(cells.index(cell))}: {what}.{others}", remedy)


def order_needed(
    table: Table, cells: Sequence[str], rows: Ints, classes: int, suite: Suite
) -> GlueDiagError:
    """Show what each order would score, and leave the choice to the user."""
    labels = THREE_WAY if suite.vocabulary.nli and classes > 2 else suite.labels
    given = np.array(list(map(cache(class_number), cells)), dtype=float)
    numbers = np.nan_to_num(given, nan=np.nanmin(given)).astype(int)
    gold = np.where(np.isnan(given), UNLABELLED, suite.gold[rows])
    start = int(classes == len(labels) + 1 and numbers.min() == 1)
    cause = f"{table.source} gives class numbers, and toolchains disagree on what they mean."
    if classes - start > len(labels):
        return GlueDiagError(
            f"{table.place(int(numbers.argmax()))} gives the class {numbers.max()}, "
            f"and the suite {suite.name} has {len(suite.labels)} labels.",
            "Check that this column holds the predictions"
            + offer(", or name it with {}", "column")
            + ".",
        )
    if len(labels) > 4:
        flag = option("labels", ",".join([*labels[:20], "…"] if len(labels) > 20 else labels))
        return UnnamedClasses(cause, f"List the labels in the model's order: {flag}")
    lines = []
    for order in permutations(labels):
        codes = np.array([code_of(label, suite) for label in order])
        value = correlation(gold, codes[numbers - start], len(suite.labels))
        flag = ",".join(f"{i + 1}:{name}" if start else name for i, name in enumerate(order))
        users = [name for name, orders in TOOLCHAINS.items() if order in orders and not start]
        known = f"  ({', '.join(users[:2])})" if users else ""
        lines.append((value, f"{option('labels', flag)}{known}"))
    choices = "\n".join(
        f"  {correlation_title(suite)} {100 * value:5.1f}  {flag}"
        for value, flag in sorted(lines, reverse=True)
    )
    remedy = (
        f"Pass the {option('labels')} that the model was trained with (see id2label in its config)."
    )
    if classes < 3 and suite.vocabulary.nli and len(suite.labels) == 3:
        remedy += offer(" If it has only two classes, add {}.", "two_way", True)
    return UnnamedClasses(f"{cause} Each order would score:\n{choices}", remedy)
