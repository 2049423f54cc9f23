"""A two-class model's single probability or logit, for the class that `--labels` names."""

from collections.abc import Sequence

import numpy as np

from glue_diag.errors import GlueDiagError, listing, offer, offered, option, quoted
from glue_diag.readers.column_names import OUTPUT_NAMES
from glue_diag.readers.labels import ENTAILMENT, UnnamedClasses, Vocabulary
from glue_diag.readers.probabilities import ROUNDING
from glue_diag.readers.scores import Scores, class_named_by, lone_number, read_scores, says_score
from glue_diag.readers.table import Table, cell_text, is_number, plain_number


def named_class(order: str | Sequence[str] | None, vocabulary: Vocabulary) -> str | None:
    """The label that `--labels` gives, if it gives one alone."""
    items = [order] if isinstance(order, str) else list(order if order is not None else ())
    return vocabulary.get(str(items[0])) if len(items) == 1 else None


def are_single_scores(cells: Sequence[object]) -> bool:
    """Whether most cells hold one number, and not all of those are whole."""
    texts = [plain_number(cell_text(lone_number(cell))) for cell in cells[:1000]]
    fractions = sum(is_number(text) and not text.lstrip("-").isdigit() for text in texts)
    whole = sum(text in ("0", "1") for text in texts)
    return fractions > 0 and fractions + whole > len(texts) / 2


def find_one_score(
    table: Table, candidates: Sequence[str], vocabulary: Vocabulary, label: str
) -> Scores | None:
    """Scores for both classes, from the one candidate column that holds a score for `label`."""
    found = [name for name in candidates if are_single_scores(table.columns[name])]
    usual = table.find(OUTPUT_NAMES)
    found = [name for name in found if says_score(name) or name in usual] or found
    if not found:
        return None
    if len(found) > 1:
        raise GlueDiagError(
            f"{table.source}: the probability of {label} could be in "
            f"{listing(map(quoted, found), joint='or')}.",
            offer("Say which with {}.", "column") or "Keep one of them.",
        )
    if len(vocabulary.labels) != 2 or label not in vocabulary.labels:
        raise class_needed(table.source, vocabulary)
    (column,) = found
    (other,) = (name for name in vocabulary.labels if name != label)
    if class_named_by(column, vocabulary) == other:
        raise GlueDiagError(
            f"{table.source}: {quoted(column)} is named after {other}, and {option('labels')} "
            f"says that it is the score of {label}.",
            f"Give {option('labels', other)}, or rename the column.",
        )
    values = read_scores(table, list(map(lone_number, table.columns[column])))
    if "logit" in column.casefold():
        return Scores((column,), (other, label), np.column_stack([np.zeros(len(values)), values]))
    if len(outside := np.flatnonzero((values < -ROUNDING) | (values > 1 + ROUNDING))):
        raise GlueDiagError(
            f"{table.place(outside[0])}: {values[outside[0]]:g} in {quoted(column)} is not a "
            "probability.",
            "Write a number from 0 to 1. If these are logits, call the column `logit`.",
        )
    return Scores((column,), (other, label), np.column_stack([1 - values, values]))


def class_needed(source: str, vocabulary: Vocabulary) -> GlueDiagError:
    """The refusal of one score per row, with the way to say what it is a score for."""
    labels = vocabulary.labels
    cause = f"{source} gives one score for each row, not a label."
    if len(labels) == 2:
        flags = listing((option("labels", label) for label in labels), joint="or")
        remedy = f"If it is the probability of one class, name that class: {flags}."
        return UnnamedClasses(cause, f"{remedy} It is then the answer where its score is over 0.5.")
    remedy = (
        f"One score cannot choose among {len(labels)} labels. Write the label, or a column of "
        f"scores for each, as in p_{labels[0]}."
    )
    if vocabulary.nli and offered("two_way"):
        remedy += (
            f" For the probability of entailment, add {option('two_way', True)} "
            f"{option('labels', ENTAILMENT)}"
        )
    return GlueDiagError(cause, remedy)
