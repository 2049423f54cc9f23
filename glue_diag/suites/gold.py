"""A suite's label column to its label set and gold array."""

from collections import Counter

import numpy as np

from glue_diag.errors import GlueDiagError, closest, counted, listing, quoted, suggestion
from glue_diag.findings import Finding, notice
from glue_diag.readers import limits
from glue_diag.readers.labels import (
    NO_LABEL,
    NOT_ENTAILMENT,
    THREE_WAY,
    TWO_WAY,
    Vocabulary,
    is_nli,
    label_key,
    nli_label,
)
from glue_diag.readers.table import Table, plain_number
from glue_diag.stats.arrays import Ints
from glue_diag.suites.manifest import Manifest
from glue_diag.suites.suite import UNLABELLED


def read_gold(
    table: Table, column: str | None, manifest: Manifest
) -> tuple[tuple[str, ...], Ints, list[Finding]]:
    """The labels, each row's position among them, and notices. A file may have no gold at all."""
    cells = table.text(column) if column else [""] * len(table)
    counts = Counter(cells)
    limits.enforce(
        f"{table.source}: the column {column!r}", "labels", len(counts), 4 * limits.LABELS
    )
    spellings = {label_key(key): label for key, label in manifest.spellings.items()}
    declared = set(map(label_key, manifest.labels or ()))
    names = {}
    for cell in counts:
        name = spellings.get(label_key(cell), cell)
        if name and (label_key(name) not in NO_LABEL or label_key(name) in declared):
            names[cell] = name
    if not names:
        labels = _canonical(manifest.labels) if manifest.labels else ()
        return labels, np.full(len(table), UNLABELLED), []
    if "" in counts and "" not in spellings:
        raise GlueDiagError(
            f"{table.place(cells.index(''))} has no gold label.",
            "Fill it in, or write - there to leave the row out.",
        )

    frequencies: Counter[str] = Counter()
    for cell, name in names.items():
        frequencies[name] += counts[cell]
    labels = _canonical(manifest.labels) if manifest.labels else _infer(frequencies)
    limits.enforce(f"{table.source}: the column {column!r}", "labels", len(labels), limits.LABELS)
    if len(labels) < 2 or len(set(map(label_key, labels))) < len(labels):
        raise GlueDiagError(
            f"The labels of {table.source} are {listing(map(quoted, labels))}.",
            "A suite needs two or more different labels: list them as `labels` in a manifest.",
        )

    vocabulary = Vocabulary(labels)
    codes = dict.fromkeys(counts, UNLABELLED)
    for cell, name in names.items():
        label = vocabulary.get(name)
        if label is None or label not in labels:
            raise GlueDiagError(
                f"{table.place(cells.index(cell))}: the gold label {quoted(cell)} is not one of "
                f"{listing(labels, joint='or')}.",
                f"{suggestion(cell, labels)}Correct it, or say what it means under [spellings] "
                "in a manifest.",
            )
        codes[cell] = labels.index(label)
    gold = np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells))
    return labels, gold, _notices(table, labels, gold)


def _canonical(labels: tuple[str, ...]) -> tuple[str, ...]:
    """NLI labels under their usual names, in the order given."""
    usual = tuple(nli_label(label) or "" for label in labels)
    return usual if is_nli(usual) else labels


def _infer(frequencies: Counter[str]) -> tuple[str, ...]:
    """NLI's whole label set if these are NLI labels; otherwise the labels that occur."""
    known = {nli_label(name) for name in frequencies} - {None}
    others = [name for name in frequencies if nli_label(name) is None]
    # A misspelt NLI label is refused by the caller, and must not become a class of its own.
    if known and all(closest(name, (*THREE_WAY, NOT_ENTAILMENT), 0.8) for name in others):
        return TWO_WAY if NOT_ENTAILMENT in known else THREE_WAY
    spelled: dict[str, str] = {}
    for name in sorted(frequencies, key=lambda name: (-frequencies[name], name)):
        spelled.setdefault(label_key(name), plain_number(name))
    return tuple(
        sorted(spelled.values(), key=lambda name: name.casefold().zfill(9 * name.isdigit()))
    )


def _notices(table: Table, labels: tuple[str, ...], gold: Ints) -> list[Finding]:
    findings = []
    left_out = np.flatnonzero(gold == UNLABELLED)
    if len(left_out):
        findings.append(
            notice(
                "unlabelled-rows",
                f"{table.source}: left out {counted(len(left_out), 'row')} whose gold label is "
                f"- or -1, the first at {table.line(left_out[0])}. If -1 is a class, list it "
                "under `labels` in a manifest.",
            )
        )
    counts = dict(zip(labels, np.bincount(gold + 1, minlength=len(labels) + 1)[1:], strict=True))
    if absent := [label for label, count in counts.items() if not count]:
        advice = " If the suite is two-way, add --two-way." * (set(labels) == set(THREE_WAY))
        message = f"{table.source}: no row is labelled {listing(absent, joint='or')}.{advice}"
        findings.append(notice("absent-label", message))
    for label, count in counts.items():
        common = [other for other in labels if counts[other] >= max(5 * count, 5)]
        if 0 < count < 3 and (meant := closest(label, common, 0.85)):
            findings.append(
                notice(
                    "rare-label",
                    f"{table.source}: {quoted(label)} labels only {counted(count, 'row')}, and is "
                    f"scored as a class of its own. Is it a misspelling of {quoted(meant)}?",
                )
            )
    return findings
