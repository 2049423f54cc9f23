"""Counts of a slice's errors: by label, by kind of edit, by direction, by other tags, by seed."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from glue_diag.analysis.explain.records import Companion, Directions, Edit, Mistake, SeedErrors
from glue_diag.analysis.results import Results
from glue_diag.linguistics.cues import EDITS
from glue_diag.readers.labels import UNPARSED
from glue_diag.runs.run import Model
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import Slice, Suite

OTHER_EDITS = "Other changes"

_MOST_MISTAKES = 3
_MOST_TAGS = 2
_FEWEST_TAG_FAMILIES = 4
_SMALLEST_GAP = 0.1


def _answered(model: Model, rows: Ints) -> Ints:
    return rows[model.answered[rows]]


def _right(results: Results, model: Model, rows: Ints) -> tuple[int, int]:
    """How many of these rows the model answers, and how many rightly."""
    rows = _answered(model, rows)
    return len(rows), int((model.answers[rows] == results.suite.gold[rows]).sum())


def commonest_mistakes(results: Results, part: Slice) -> Iterator[Mistake]:
    """Each model's count of the few confusions that the models together make most."""
    suite, names = results.suite, (*results.suite.labels, UNPARSED)
    cells: dict[str, Counter[tuple[int, int]]] = {}
    for model in results.models if suite.labels else ():
        rows = _answered(model, part.rows)
        pairs = zip(suite.gold[rows].tolist(), model.answers[rows].tolist(), strict=True)
        cells[model.name] = Counter(pairs)
    total: Counter[tuple[int, int]] = sum(cells.values(), Counter())
    wrong = sorted((cell for cell in total if cell[0] != cell[1]), key=lambda c: (-total[c], c))
    for gold, answer in wrong[:_MOST_MISTAKES]:
        for name, own in cells.items():
            n = sum(count for (label, _), count in own.items() if label == gold)
            yield Mistake(name, names[gold], names[answer], n, own[gold, answer])


def errors_by_edit(
    results: Results, part: Slice, contrast: Ints, cues: Sequence[Slice]
) -> Iterator[Edit]:
    """Each kind of edit that the slice has, under each gold label that it or the contrast has."""
    suite = results.suite
    cued = {cue.name: cue.rows for cue in cues}
    kinds = {edit.name: cued[edit.name] for edit in EDITS if edit.name in cued}
    if not any(np.isin(part.rows, rows).any() for rows in kinds.values()):
        return
    kinds[OTHER_EDITS] = np.setdiff1d(np.arange(len(suite)), np.concatenate(list(kinds.values())))
    for edit, rows in kinds.items():
        here, there = np.intersect1d(part.rows, rows), np.intersect1d(contrast, rows)
        for code in np.unique(suite.gold[np.concatenate([here, there])]) if len(here) else ():
            own, other = here[suite.gold[here] == code], there[suite.gold[there] == code]
            for model in results.models:
                counts = *_right(results, model, own), *_right(results, model, other)
                yield Edit(model.name, edit, suite.labels[code], *counts)


def both_directions(results: Results, part: Slice) -> Iterator[Directions]:
    """The pairs that lie in the slice both ways round, with another gold label each way."""
    suite = results.suite
    for model in results.models if suite.groups is None and suite.labels else ():
        rows = _answered(model, part.rows)
        first = rows[(suite.partners[rows] > rows) & np.isin(suite.partners[rows], rows)]
        first = first[suite.gold[first] != suite.gold[suite.partners[first]]]
        if not len(first):
            continue
        second = suite.partners[first]
        gold, reverse = suite.gold[first], suite.gold[second]
        one, other = model.answers[first], model.answers[second]
        yield Directions(
            model.name,
            pairs=len(first),
            both_right=int(((one == gold) & (other == reverse)).sum()),
            alike=int(((one == other) & (one < len(suite.labels))).sum()),
            backwards=int(((one == reverse) & (other == gold)).sum()),
        )


def other_tags(suite: Suite, part: Slice) -> list[Slice]:
    """The phenomena and attributes that some of a slice's rows have, and others lack."""
    return [
        other
        for other in suite.slices
        if other.level in ("phenomenon", "attribute")
        and not suite.is_mapped_tag(other.key)
        and 0 < np.isin(part.rows, other.rows).sum() < len(part.rows)
    ]


def companions(results: Results, part: Slice) -> list[Companion]:
    """The other tags with which the error rate rises most.

    The fewer the families on either side, the larger the rise must be: 50 points for 4 families,
    and 10 for 100.
    """
    suite, rows = results.suite, part.rows
    answers = np.sum([model.answered[rows] for model in results.models], axis=0)
    errors = np.sum([results.wrong(model)[rows] for model in results.models], axis=0)
    found = []
    for other in other_tags(suite, part):
        tagged = np.isin(rows, other.rows) & (answers > 0)
        untagged = ~tagged & (answers > 0)
        families = min(suite.families_in(rows[side]) for side in (tagged, untagged))
        if families < _FEWEST_TAG_FAMILIES:
            continue
        rate, others = (errors[side].sum() / answers[side].sum() for side in (tagged, untagged))
        if rate - others >= max(_SMALLEST_GAP, families**-0.5):
            found.append(Companion(other.name, int(tagged.sum()), float(rate), float(others)))
    found.sort(key=lambda tag: (tag.other_error_rate - tag.error_rate) * tag.n**0.5)
    return found[:_MOST_TAGS]


def seed_errors(results: Results, part: Slice) -> Iterator[SeedErrors]:
    for model in results.models:
        rows = _answered(model, part.rows)
        if len(model.runs) > 1 and len(rows):
            gold = results.suite.gold[rows]
            always_wrong = np.all([run.answers[rows] != gold for run in model.runs], axis=0)
            yield SeedErrors(
                model.name,
                seeds=len(model.runs),
                n=len(rows),
                unstable=int(model.unstable[rows].sum()),
                errors=int((model.answers[rows] != gold).sum()),
                unanimous=int(always_wrong.sum()),
            )
