"""Surface cues as slices. They are cached by the suite's text, so that spaCy is imported once."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError
from glue_diag.suites.cache import cache_folder
from glue_diag.suites.suite import Slice, Suite

SHORT, LONG = 10, 30
_RULES = 2
"""Raise this whenever a cue changes, so that no cached one is read again."""


class Cue(NamedTuple):
    name: str
    clause: str
    """Completes "where …"."""


CUES = (
    OVERLAP := Cue("Full word overlap", "every word of the hypothesis is in the premise"),
    SUBSEQUENCE := Cue("Subsequence", "the hypothesis is an unbroken stretch of the premise"),
    NEGATED := Cue("Negation word on one side", "only one sentence has a negation word"),
    INSERTED := Cue("Words inserted", "the hypothesis only adds words to the premise"),
    DELETED := Cue("Words deleted", "the hypothesis only drops words from the premise"),
    SUBSTITUTED := Cue("Words substituted", "a few words are replaced and the rest stay in place"),
    REORDERED := Cue("Words only reordered", "the same words come in another order"),
    NUMBER := Cue("Number changed", "each sentence has a number that the other lacks"),
    BRIEF := Cue("Short sentences", f"neither sentence has more than {SHORT} words"),
    LENGTHY := Cue("Long sentences", f"a sentence has more than {LONG} words"),
)


def cue_slices(suite: Suite) -> tuple[Slice, ...]:
    """A slice for each cue that some row has."""
    if not suite.has_two_sentences:
        return ()
    path = _cache_path(suite)
    bits = _cached(path, len(suite))
    if bits is None:
        from glue_diag.linguistics.cues_matching import match_cues

        pairs = zip(suite.texts["premise"], suite.texts["hypothesis"], strict=True)
        found = match_cues(list(pairs), suite.about.language)
        bits = np.array([sum(1 << CUES.index(cue) for cue in own) for own in found], "<u2")
        with suppress(GlueDiagError):  # A cache that cannot be written only costs time.
            write_files({path: hashlib.sha256(bits.tobytes()).digest() + bits.tobytes()})
    members = (np.flatnonzero(bits >> position & 1) for position in range(len(CUES)))
    return tuple(
        Slice("cue", None, cue.name, rows, f"{cue.clause.capitalize()}.")
        for cue, rows in zip(CUES, members, strict=True)
        if len(rows)
    )


def _cache_path(suite: Suite) -> Path:
    digest = hashlib.sha256(f"{_RULES} {suite.about.language}".encode())
    for role in ("premise", "hypothesis"):
        digest.update("\0".join(suite.texts[role]).encode() + b"\1")
    return cache_folder() / "cues" / digest.hexdigest()[:32]


def _cached(path: Path, rows: int) -> np.ndarray | None:
    with suppress(OSError):
        content = path.read_bytes()
        checksum, data = content[:32], content[32:]
        if len(data) == 2 * rows and hashlib.sha256(data).digest() == checksum:
            return np.frombuffer(data, "<u2")
    return None
