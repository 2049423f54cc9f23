"""The surface cues that predict a model's errors, once the gold label is accounted for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from glue_diag import progress
from glue_diag.analysis.records import Shortcut
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.linguistics.cues import cue_slices
from glue_diag.readers.labels import ENTAILMENT, NOT_ENTAILMENT, is_nli
from glue_diag.runs.run import Model
from glue_diag.stats.arrays import Mask
from glue_diag.stats.association import ErrorModel
from glue_diag.suites.suite import Slice, Suite

_MOST_LABELS = 5


def with_shortcuts(results: Results) -> Results:
    """The results with the featured models' shortcuts. Finding the cues needs spaCy."""
    if results.shortcuts is not None:
        return results
    suite = results.suite
    scored = {part.key: part for part in suite.slices}
    cues = tuple(scored.get(cue.key, cue) for cue in cue_slices(suite))
    each = (find_shortcuts(suite, cues, m, results.settings) for m in results.featured.models)
    return replace(results, cues=cues, shortcuts=tuple(chain.from_iterable(each)))


def find_shortcuts(
    suite: Suite, cues: Sequence[Slice], model: Model, settings: Settings
) -> Iterator[Shortcut]:
    """Name the strongest cue, account for it too, and go on while one passes the correction.

    Cues overlap, and one that only echoes a stronger one is then not named. A cue that helps on
    one label misleads on the others, so each is tested within a label.
    """
    rows = np.flatnonzero(model.answered)
    gold, answers, families = suite.gold[rows], model.answers[rows], suite.families[rows]
    errors = answers != gold
    strata = {name: members[rows] for name, members in _strata(suite).items()}
    cued = {cue: np.isin(rows, cue.rows) for cue in cues}
    candidates = {(cue, label): cued[cue] & strata[label] for cue in cues for label in strata}
    known: list[Mask] = []
    tests = 0
    while candidates:
        fitted = ErrorModel(errors, gold, known, families)
        tried = progress.track(list(candidates), "Looking for shortcuts")
        found = {key: p for key in tried if (p := fitted.p_value(candidates[key])) is not None}
        tests = tests or len(found)
        best = min(found, key=found.__getitem__, default=None)
        if best is None or found[best] * tests > settings.alpha:
            return
        (cue, label), holds = best, candidates[best]
        excess = fitted.excess(holds, settings.confidence)
        known.append(holds)
        given = np.bincount(answers[holds & errors])
        usual = int(given.argmax())
        mostly = usual < len(suite.labels) and given[usual] > given.sum() / 2
        yield Shortcut(
            model.name,
            *cue.key,
            gold=label,
            n=int(holds.sum()),
            families=len(np.unique(families[holds])),
            error_rate=float(errors[holds].mean()),
            other_error_rate=float(errors[strata[label] & ~holds].mean()),
            excess=excess.value,
            low=excess.low,
            high=excess.high,
            p_adjusted=found[best] * tests,
            usual_answer=suite.labels[usual] if mostly else None,
        )
        candidates = {
            key: candidates[key]
            for key in found
            if key[0] is not cue or not (strata[key[1]] & strata[label]).any()
        }


def _strata(suite: Suite) -> dict[str | None, Mask]:
    if is_nli(suite.labels):
        entailed = suite.gold == suite.labels.index(ENTAILMENT)
        merged: dict[str | None, Mask] = {ENTAILMENT: entailed, NOT_ENTAILMENT: ~entailed}
    else:
        merged = {None: np.ones(len(suite), bool)}
    single = enumerate(suite.labels if len(suite.labels) <= _MOST_LABELS else ())
    return merged | {label: suite.gold == code for code, label in single}
