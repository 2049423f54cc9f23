"""What a score does not show: consistency between the two directions, and calibration."""

from collections.abc import Callable, Iterator, Sequence
from statistics import mean

import numpy as np

from glue_diag.analysis.records import Calibration, Consistency
from glue_diag.readers.labels import CONTRADICTION
from glue_diag.runs.run import Model
from glue_diag.stats import calibration
from glue_diag.stats.arrays import Ints, Mask
from glue_diag.suites.suite import Slice, Suite


def _broad_slices(suite: Suite) -> list[Slice]:
    return [part for part in suite.slices if part.level in ("overall", "category")]


def measure_consistency(suite: Suite, models: Sequence[Model]) -> Iterator[Consistency]:
    for model in models if suite.groups is None else ():
        for part in _broad_slices(suite):
            member = np.zeros(len(suite), bool)
            member[part.rows] = model.answered[part.rows]
            first = np.flatnonzero(member & (suite.partners > np.arange(len(suite))))
            first = first[member[suite.partners[first]]]
            if len(first):
                yield _consistency(suite, model, part, first, suite.partners[first])


def _consistency(suite: Suite, model: Model, part: Slice, first: Ints, second: Ints) -> Consistency:
    def count(holds: Callable[[Ints, Ints], Mask]) -> float:
        return mean(int(holds(r.answers[first], r.answers[second]).sum()) for r in model.runs)

    gold, reverse, unread = suite.gold[first], suite.gold[second], len(suite.labels)
    both_right = count(lambda a, b: (a == gold) & (b == reverse))
    one_way = None
    if CONTRADICTION in suite.labels:
        c = suite.labels.index(CONTRADICTION)
        one_way = count(lambda a, b: ((a == c) != (b == c)) & (a != unread) & (b != unread))
    return Consistency(
        model.name,
        *part.key,
        pairs=len(first),
        both_right=both_right,
        both_right_share=both_right / len(first),
        one_way_contradictions=one_way,
        label_changes=int((gold != reverse).sum()),
        same_answer=count(lambda a, b: (gold != reverse) & (a == b) & (a != unread)),
    )


def measure_calibration(suite: Suite, models: Sequence[Model]) -> Iterator[Calibration]:
    for model in models:
        given = [run.probabilities for run in model.runs if run.probabilities is not None]
        for part in _broad_slices(suite) if len(given) == len(model.runs) else ():
            rows = part.rows[model.answered[part.rows]]
            if not len(rows):
                continue
            gold, seeds = suite.gold[rows], [probabilities[rows] for probabilities in given]
            bins = [calibration.reliability(gold, seed) for seed in seeds]
            if len(seeds) > 1:
                pooled = calibration.reliability(np.tile(gold, len(seeds)), np.vstack(seeds))
            yield Calibration(
                model.name,
                *part.key,
                n=len(rows),
                ece=mean(map(calibration.expected_error, bins)),
                brier=mean(calibration.brier(gold, seed) for seed in seeds),
                log_loss=mean(calibration.log_loss(gold, seed) for seed in seeds),
                bins=pooled if len(seeds) > 1 else bins[0],
            )
