"""Checks of single rows, and of rows that have the same sentences."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from unicodedata import normalize

import numpy as np

from glue_diag.analysis.audit.records import Remark
from glue_diag.analysis.doubts import conflicting_gold, same_text
from glue_diag.errors import counted
from glue_diag.readers.labels import CONTRADICTION, ENTAILMENT, is_nli
from glue_diag.stats.arrays import Mask
from glue_diag.suites.automatic import automatic_slices
from glue_diag.suites.families import reversed_partners
from glue_diag.suites.suite import UNLABELLED, Suite

Groups = tuple[tuple[int, ...], ...]

_QUOTES = str.maketrans("‘’“”", "''\"\"")


def check_rows(suite: Suite) -> Iterator[Remark]:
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


def _remark(code: str, fault: bool, what: str, advice: str, rows: Groups) -> Remark:
    size = counted(sum(map(len, rows)), "row")
    return Remark(code, fault, f"{size} {what}. {advice}", rows)


def _repeats(suite: Suite) -> Iterator[Remark]:
    texts = same_text(suite).tolist()
    yield _remark(
        "conflicting-gold",
        True,
        "with the same text and different gold labels",
        "No model can get them all right.",
        _alike(texts, conflicting_gold(suite)),
    )
    yield _remark(
        "duplicates",
        True,
        "with the same text and the same label" if suite.labels else "with the same text",
        "Each copy counts in the scores.",
        _alike(zip(texts, suite.gold.tolist(), strict=True)),
    )


def _loosely(text: str) -> str:
    """Commas stay: a pair may differ in them on purpose."""
    return "".join(normalize("NFKC", text).casefold().translate(_QUOTES).split()).rstrip(".")


def _near_repeats(suite: Suite) -> Iterator[Remark]:
    exact = same_text(suite)
    keys = list(zip(*(map(_loosely, column) for column in suite.texts.values()), strict=True))
    groups = _alike(keys, np.array([any(key) for key in keys], bool))
    yield _remark(
        "near-duplicates",
        False,
        "with the same text but for letter case, spacing, quotation marks or a full stop",
        "Keep one of each, unless that is what they test.",
        tuple(rows for rows in groups if len(set(exact[list(rows)])) > 1),
    )


def _gaps(suite: Suite) -> Iterator[Remark]:
    empty = np.any([np.zeros(len(suite), bool), *(codes < 0 for codes in suite.sentences)], axis=0)
    yield _remark("empty-text", True, "with an empty sentence", "Fill it in.", _each(empty))
    if suite.labels:
        unlabelled = _each(suite.gold == UNLABELLED)
        yield _remark(
            "unlabelled-rows", False, "with no gold label", "Scores leave these out.", unlabelled
        )


def _untagged(suite: Suite) -> Iterator[Remark]:
    """A row with a category alone is untagged where the other rows have phenomena."""
    suggested = automatic_slices(suite)
    own = [part for part in suite.slices if part not in suggested]
    for level in ("phenomenon", "category"):
        if parts := [part.rows for part in own if part.level == level]:
            rows = _each(~np.isin(np.arange(len(suite)), np.concatenate(parts)))
            advice = f"These count overall, and for no {level}."
            yield _remark("untagged-rows", True, f"with no {level}", advice, rows)
            return


def _directions(suite: Suite) -> Iterator[Remark]:
    """What logic says of NLI labels, whatever the sentences mean."""
    if not (is_nli(suite.labels) and suite.has_two_sentences):
        return
    sentences = dict(zip(suite.texts, suite.sentences, strict=True))
    first, second = sentences["premise"], sentences["hypothesis"]
    labelled = suite.gold != UNLABELLED
    other = labelled & (suite.gold != suite.labels.index(ENTAILMENT))
    yield _remark(
        "same-sentences",
        True,
        "whose hypothesis is the premise, with a label other than entailment",
        "A sentence entails itself.",
        _each(other & (first == second) & (first >= 0)),
    )
    if CONTRADICTION in suite.labels:
        contradicts = suite.gold == suite.labels.index(CONTRADICTION)
        partners = reversed_partners(first, second)
        lopsided = contradicts & (partners >= 0) & labelled[partners] & ~contradicts[partners]
        yield _remark(
            "one-way-contradiction",
            True,
            "in pairs that are a contradiction in one direction only",
            "If two sentences cannot both be true, their order does not matter.",
            tuple(tuple(sorted((row, int(partners[row])))) for (row,) in _each(lopsided)),
        )
