"""The cells of a file to labels or numbers, with the remedy for one that is neither."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from glue_diag.benchmark.items import Items
from glue_diag.benchmark.tasks import Part
from glue_diag.errors import GlueDiagError, counted, listing, quoted, suggestion
from glue_diag.readers.labels import NOT_ENTAILMENT, class_number, is_nli, nli_label
from glue_diag.readers.table import is_number
from glue_diag.stats.arrays import Floats


def number_in(text: str) -> float | None:
    """A finite number, also with a decimal comma or as the list of one that a regressor gives.

    >>> number_in("3,5"), number_in("[4.25]"), number_in("nan")
    (3.5, 4.25, None)
    """
    bare = text.removeprefix("[").removesuffix("]").strip()
    number = float(bare.replace(",", ".")) if is_number(bare) else math.nan
    return number if math.isfinite(number) else None


def read_numbers(items: Items, texts: Sequence[str]) -> Floats:
    numbers = list(map(number_in, texts))
    if bad := {text for text, number in zip(texts, numbers, strict=True) if number is None}:
        raise refusal(
            items, texts, bad, "is not a number", "Give each pair a similarity from 0 to 5."
        )
    return np.array(numbers, dtype=np.float64)


def label_remedy(part: Part, wrong: Sequence[str]) -> str:
    """What to write in place of these cells, which are not the task's labels as it spells them."""
    labels = listing(part.labels, joint="or")
    if meant := [
        f"{part.meaning(text)} for {quoted(text)}" for text in wrong if part.meaning(text)
    ]:
        return f"Write {listing(meant, 3)}."
    if class_number(wrong[0]) is not None and is_nli(part.labels):
        return (
            f"Toolchains disagree on what class numbers mean, so write the names: {labels}. See "
            "id2label in the model's config."
        )
    if NOT_ENTAILMENT in part.labels and nli_label(wrong[0]):
        return "This task is two-way: write not_entailment for neutral and for contradiction."
    if number_in(wrong[0]) is not None and class_number(wrong[0]) is None:
        return f"Write the label, and not its score: {labels}."
    return f"{suggestion(wrong[0], part.labels)}Write {labels}."


def refusal(
    items: Items, texts: Sequence[str], bad: Collection[str], fault: str, remedy: str
) -> GlueDiagError:
    """An error that names the first of the `bad` cells, and counts the rest."""
    rows = [row for row, text in enumerate(texts) if text in bad]
    first = f"{quoted(texts[rows[0]])} {fault}" if texts[rows[0]] else "the answer is empty"
    more = f" The same goes for {counted(len(rows) - 1, 'more row')}." * (len(rows) > 1)
    return GlueDiagError(f"{items.table.place(rows[0])}: {first}.{more}", remedy)
