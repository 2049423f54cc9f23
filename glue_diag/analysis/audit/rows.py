"""Checks of single rows, and of rows that have the same sentences."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from unicodedata import normalize

import numpy as np

from glue_diag.analysis.audit.records import FAULT, OBSERVATION
from glue_diag.analysis.doubts import conflicting_gold, same_text
from glue_diag.errors import counted
from glue_diag.findings import DetailedFinding, Severity
from glue_diag.readers.labels import CONTRADICTION, ENTAILMENT, is_nli
from glue_diag.stats.arrays import Mask
from glue_diag.suites.automatic import automatic_slices
from glue_diag.suites.families import reversed_partners
from glue_diag.suites.suite import UNLABELLED, Suite

Groups = tuple[tuple[int, ...], ...]

_QUOTES = str.maketrans("‘’“”", "''\"\"")


def check_rows(suite: Suite) -> Iterator[DetailedFinding]:
    checks = (_repeats, _near_repeats, _gaps, _untagged, _directions)
    return (remark for check in checks for remark in check(suite) if remark.rows)


def _alike(keys: Iterable[Hashable], among: Mask | None = None) -> Groups:
    """The groups of two or more rows that have one key."""
    groups = defaultdict(list)
    for row, key in enumerate(keys):
        if among is None or among[row]:
            groups[key].append(row)
    return tuple(tuple(rows) for rows in groups.values() if len(rows) > 1)


def _each(rows: Mask) -> Groups:
    return tuple((row,) for row in np.flatnonzero(rows).tolist())


def _remark(severity: Severity, code: str, what: str, advice: str, rows: Groups) -> DetailedFinding:
    size = counted(sum(map(len, rows)), "row")
    return DetailedFinding(severity, code, f"{size} {what}. {advice}", rows=rows)


def _repeats(suite: Suite) -> Iterator[DetailedFinding]:
    texts = same_text(suite).tolist()
    yield _remark(
        FAULT,
        "conflicting-gold",
        "with the same text and different gold labels",
        "No model can get them all right.",
        _alike(texts, conflicting_gold(suite)),
    )
    yield _remark(
        FAULT,
        "duplicates",
        "with the same text and the same label" if suite.labels else "with the same text",
        "Each copy counts in the scores.",
        _alike(zip(texts, suite.gold.tolist(), strict=True)),
    )


def _loosely(text: str) -> str:
    """A text without what near duplicates differ in. Commas stay: they may be what is tested."""
    return "".join(normalize("NFKC", text).casefold().translate(_QUOTES).split()).rstrip(".")


def _near_repeats(suite: Suite) -> Iterator[DetailedFinding]:
    exact = same_text(suite)
    keys = list(zip(*(map(_loosely, column) for column in suite.texts.values()), strict=True))
    groups = _alike(keys, np.array([any(key) for key in keys], bool))
    yield _remark(
        OBSERVATION,
        "near-duplicates",
        "with the same text but for letter case, spacing, quotation marks or a full stop",
        "Keep one of each, unless that is what they test.",
        tuple(rows for rows in groups if len(set(exact[list(rows)])) > 1),
    )


def _gaps(suite: Suite) -> Iterator[DetailedFinding]:
    empty = np.any([np.zeros(len(suite), bool), *(codes < 0 for codes in suite.sentences)], axis=0)
    yield _remark(FAULT, "empty-text", "with an empty sentence", "Fill it in.", _each(empty))
    if suite.labels:
        unlabelled = _each(suite.gold == UNLABELLED)
        advice = "Scores leave these out."
        yield _remark(OBSERVATION, "unlabelled-rows", "with no gold label", advice, unlabelled)


def _untagged(suite: Suite) -> Iterator[DetailedFinding]:
    """A row with a category alone is untagged where the other rows have phenomena."""
    suggested = automatic_slices(suite)
    own = [part for part in suite.slices if part not in suggested]
    for level in ("phenomenon", "category"):
        if parts := [part.rows for part in own if part.level == level]:
            rows = _each(~np.isin(np.arange(len(suite)), np.concatenate(parts)))
            advice = f"These count overall, and for no {level}."
            yield _remark(FAULT, "untagged-rows", f"with no {level}", advice, rows)
            return


def _directions(suite: Suite) -> Iterator[DetailedFinding]:
    """What logic says of NLI labels, whatever the sentences mean."""
    if not (is_nli(suite.labels) and suite.has_two_sentences):
        return
    sentences = dict(zip(suite.texts, suite.sentences, strict=True))
    first, second = sentences["premise"], sentences["hypothesis"]
    labelled = suite.gold != UNLABELLED
    other = labelled & (suite.gold != suite.labels.index(ENTAILMENT))
    yield _remark(
        FAULT,
        "same-sentences",
        "whose hypothesis is the premise, with a label other than entailment",
        "A sentence entails itself.",
        _each(other & (first == second) & (first >= 0)),
    )
    if CONTRADICTION in suite.labels:
        contradicts = suite.gold == suite.labels.index(CONTRADICTION)
        partners = reversed_partners(first, second)
        lopsided = contradicts & (partners >= 0) & labelled[partners] & ~contradicts[partners]
        yield _remark(
            FAULT,
            "one-way-contradiction",
            "in pairs that are a contradiction in one direction only",
            "If two sentences cannot both be true, their order does not matter.",
            tuple(tuple(sorted((row, int(partners[row])))) for (row,) in _each(lopsided)),
        )
