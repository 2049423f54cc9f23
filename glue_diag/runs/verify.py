"""Checking the sentences and gold labels that a predictions file carries against the suite's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from glue_diag.errors import GlueDiagError, counted, offer, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.answer_column import gold_columns
from glue_diag.readers.labels import NO_LABEL, NOT_ENTAILMENT, label_key
from glue_diag.readers.predictions import Predictions
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import UNLABELLED, Suite

_NOT_A_WORD = re.compile(r"\[(?:CLS|SEP|PAD)\]|</?s>|<(?:pad|SOS|EOS)>|[\W_]")


def verify(file: Predictions, rows: Ints, answers: Ints, suite: Suite) -> Iterator[Finding]:
    """Refuse a file whose own columns show that it is not aligned with the suite."""
    yield from _verify_sentences(file, rows, suite)
    for column, cells in file.references.items():
        yield from _verify_references(file, column, cells, rows, answers, suite)


def proves_alignment(file: Predictions, suite: Suite) -> bool:
    """Whether the file has sentences or gold labels by which `verify` would see it out of step."""
    if any(role in suite.texts for role in file.texts if role != "text"):
        return True
    return any(
        len(_labels_in(file.references[name])) > 1
        for name in gold_columns(file.table)
        if name in file.references
    )


def _labels_in(cells: Sequence[str]) -> list[str]:
    return [cell for cell in set(cells) if cell and label_key(cell) not in NO_LABEL]


def _words(sentences: Sequence[str]) -> tuple[str, ...]:
    """Sentences without what tokenizers and quoting change."""
    return tuple(_NOT_A_WORD.sub("", sentence).casefold() for sentence in sentences)


def _verify_sentences(file: Predictions, rows: Ints, suite: Suite) -> Iterator[Finding]:
    roles = [role for role in file.texts if role in suite.texts]
    if not roles:
        return
    theirs = list(zip(*(file.texts[role] for role in roles), strict=True))
    ours = list(zip(*(suite.texts[role] for role in roles), strict=True))
    differing = [
        line
        for line, row in enumerate(rows.tolist())
        if theirs[line] != ours[row] and _words(theirs[line]) != _words(ours[row])
    ]
    if not differing:
        return
    place = file.table.place
    if all(_words(theirs[line][::-1]) == _words(ours[rows[line]]) for line in differing):
        raise GlueDiagError(
            f"{place(differing[0])} has the suite's premise as its hypothesis and the reverse, "
            f"as do {counted(len(differing) - 1, 'more row')}.",
            "Run the model again with the premise first, or correct the columns' names.",
        )
    row_of = {_words(sentences): row for row, sentences in enumerate(ours)}
    for line in differing:
        if (other := row_of.get(_words(theirs[line]))) is not None:
            raise GlueDiagError(
                f"{place(line)} is matched to id {suite.ids[rows[line]]}, but has the sentences "
                f"of id {suite.ids[other]}. In all, {counted(len(differing), 'row')} differ.",
                "The rows were reordered or some were lost. Write each example's own id.",
            )
    if roles == ["text"]:
        return  # A prompt, most likely.
    line = differing[0]
    given, wanted = next(
        p for p in zip(theirs[line], ours[rows[line]], strict=True) if p[0] != p[1]
    )
    report = warning if len(differing) > len(rows) / 20 else notice
    yield report(
        "sentences-differ",
        f"{place(line)} has {quoted(given)} where the suite has {quoted(wanted)}; the text "
        f"differs on {counted(len(differing), 'row')}. Check that the model saw this suite.",
    )


def _verify_references(
    file: Predictions, column: str, cells: list[str], rows: Ints, answers: Ints, suite: Suite
) -> Iterator[Finding]:
    values = _labels_in(cells)
    if len(values) < 2:
        return  # Hidden or placeholder labels.
    gold = suite.gold[rows]
    claimed = _decode(cells, values, gold, suite)
    checked = (claimed != UNLABELLED) & (gold != UNLABELLED)
    wrong = np.flatnonzero(checked & (claimed != gold))
    if not len(wrong):
        return
    repeated = _decode(cells, values, answers, suite)
    if np.array_equal(repeated, answers) and column not in gold_columns(file.table):
        return  # The model's answers once more, under the name `label`.
    line = wrong[0]
    evidence = (
        f"{file.table.place(line)}: {quoted(column)} gives the gold label as "
        f"{quoted(cells[line])}, and the suite {suite.name} has {suite.labels[gold[line]]} for id "
        f"{suite.ids[rows[line]]}. They disagree on {len(wrong):,} of {checked.sum():,} rows"
    )
    if column in file.doubtful:
        yield warning(
            "references-differ",
            f"{evidence}. If that column is the gold, the rows are out of step or this is another "
            "suite, and the scores are wrong. If it is not, rename it.",
        )
        return
    # A row lost near the end disturbs few rows, but all of them in a stretch.
    scattered = len(wrong) < 3 or wrong[-1] - wrong[0] > 10 * len(wrong)
    if len(wrong) > checked.sum() / 100 or not scattered:
        raise GlueDiagError(
            f"{evidence}, so the file cannot be aligned with the suite.",
            "Rows were lost or reordered, or this is another suite: run the model again and write "
            "each example's id."
            + offer(" If that column holds the predictions, name it with {}.", "column"),
        )
    yield warning(
        "references-differ", f"{evidence}. The suite's labels were used; check its version."
    )


def _decode(cells: list[str], values: list[str], target: Ints, suite: Suite) -> Ints:
    """Names as they are; numbers, whose order is unknown, as they best fit `target`."""
    beside: dict[str, Counter[int]] = defaultdict(Counter)
    for (cell, label), count in Counter(zip(cells, target.tolist(), strict=True)).items():
        if label != UNLABELLED:
            beside[cell][label] = count
    codes = {}
    for value in values:
        name = suite.vocabulary.of_answer(value)
        if name in suite.labels:
            codes[value] = suite.labels.index(name)
        elif name and NOT_ENTAILMENT in suite.labels:
            codes[value] = suite.labels.index(NOT_ENTAILMENT)
        elif name is None and beside[value]:
            codes[value] = beside[value].most_common(1)[0][0]
    return np.fromiter((codes.get(cell, UNLABELLED) for cell in cells), np.int64, len(cells))
