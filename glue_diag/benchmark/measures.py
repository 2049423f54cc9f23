"""One submission's answers on one file, counted and resampled under the official metrics."""

import re
import string
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.gold import Gold
from glue_diag.benchmark.tasks import Part
from glue_diag.findings import Finding, warning
from glue_diag.runs.checks import FEWEST_ROWS, diagnose
from glue_diag.runs.run import UNANSWERED
from glue_diag.stats import task_metrics as tasks
from glue_diag.stats.arrays import Floats, Mask
from glue_diag.stats.averages import Resampled
from glue_diag.stats.correlation import PEARSON, SPEARMAN, correlation_table, reweighted_sums
from glue_diag.stats.counts import count_groups
from glue_diag.stats.draws import Draws
from glue_diag.stats.intervals import Sample, resample
from glue_diag.stats.metrics import ACCURACY, MCC, Metric

METRICS = {
    metric.name: metric
    for metric in (
        *(ACCURACY, MCC, PEARSON, SPEARMAN, tasks.POSITIVE_F1, tasks.CLASS_F1),
        *(tasks.OPTION_F1, tasks.QUESTION_MATCH, tasks.TOKEN_F1, tasks.ENTITY_MATCH),
    )
}

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def metrics_of(part: Part) -> list[Metric]:
    return [METRICS[name] for name in part.metrics.values()]


@dataclass(frozen=True, eq=False)
class Answered:
    """`answers` are in the order of the gold's labelled rows."""

    gold: Gold
    answers: NDArray[Any]

    @cached_property
    def table(self) -> Floats:
        """The statistics that the task's metrics share, with a column per family."""
        gold, part = self.gold, self.gold.part
        if part.kind == "similarity":
            return correlation_table(gold.values, self.answers)
        if part.kind == "entities":
            return tasks.entity_table(self._overlaps[:, 0], self._overlaps[:, 1], gold.families)
        if gold.questions is not None:
            return tasks.option_table(gold.values, self.answers, gold.questions, gold.families)
        return count_groups(gold.values, self.answers, gold.families, len(part.labels))

    @cached_property
    def samples(self) -> list[Sample]:
        return [Sample(m, [self.table], len(self.answers)) for m in metrics_of(self.gold.part)]

    @property
    def right(self) -> Mask | None:
        """Which rows are answered rightly, where the task has such a thing."""
        if self.gold.part.kind == "similarity":
            return None
        if self.gold.part.kind == "entities":
            return np.asarray(self._overlaps[:, 1] == 1)
        return np.asarray(self.answers == self.gold.values)

    @cached_property
    def _overlaps(self) -> Floats:
        return np.array(list(map(overlap, self.answers, self.gold.values)))


def overlap(answer: str, right_answers: Sequence[str]) -> tuple[float, float]:
    """ReCoRD's token F1 and exact match, each against the right answer that suits it best.

    >>> overlap("The West Brom.", ["West Bromwich", "Albion"])
    (0.5, 0.0)
    """
    given, golds = _tokens(answer), list(map(_tokens, right_answers))
    shared = ((Counter(given) & Counter(gold)).total() for gold in golds)
    f1 = max(2 * n / max(len(given) + len(g), 1) for n, g in zip(shared, golds, strict=True))
    return f1, float(given in golds)


def _tokens(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION)).split()


class Resampler:
    """The random numbers of one file. Tasks are independent, so no two files share a draw."""

    def __init__(self, part: Part, settings: Settings) -> None:
        entropy = [settings.seed, zlib.crc32(part.file.encode())]
        self._seeds = np.random.SeedSequence(entropy).generate_state(2).tolist()
        self.draws = Draws(settings.resamples, self._seeds[0])
        self._sums: dict[Answered, Floats] = {}

    def scores(self, *sides: Answered) -> Iterator[list[Resampled]]:
        """For each metric, the score of one submission, or of two under the same weights."""
        for samples in zip(*(side.samples for side in sides), strict=True):
            if sides[0].gold.part.kind == "similarity":
                metric = samples[0].metric
                drawn = [
                    metric.compute(self._reweighted(side) + metric.prior(side.table, prior))
                    for side, prior in zip(sides, self.draws.priors, strict=False)
                ]
            else:
                drawn = resample(samples, self.draws)
            yield list(map(Resampled.of, samples, drawn))

    def _reweighted(self, side: Answered) -> Floats:
        if side not in self._sums:
            random = np.random.default_rng(self._seeds[1])
            resamples = self.draws.resamples
            self._sums[side] = reweighted_sums(side.gold.values, side.answers, resamples, random)
        return self._sums[side]


def likely_fault(source: str, answered: Answered) -> Finding | None:
    """A warning for predictions that look broken rather than weak."""
    gold, answers, part = answered.gold, answered.answers, answered.gold.part
    if part.labels:
        every = np.full(len(gold.suite), UNANSWERED)
        every[gold.labelled] = answers
        fault = diagnose(source, every, gold.suite)
    else:
        fault = _graded_fault(source, answered)
    if fault and fault.code == "chance" and len(answers) == part.test:
        message = (
            f"{fault.message} The test set of {part.name} has as many rows as its dev set: if "
            "these are test predictions, their labels are private."
        )
        return replace(fault, message=message)
    return fault


def _graded_fault(source: str, answered: Answered) -> Finding | None:
    n, sample = len(answered.answers), answered.samples[0]
    if n >= 10 and (answered.answers == answered.answers[0]).all():
        return warning(
            "constant",
            f"{source} gives the same answer on all {n:,} rows. It may be a placeholder, or the "
            "model may have collapsed in training.",
        )
    # Picking any entity of the passage scores an F1 above 0.1.
    luck = min(3 / n**0.5, 0.1) if sample.metric is PEARSON else 0.05
    if n >= FEWEST_ROWS and sample.value < luck:
        return warning(
            "chance",
            f"{source} scores {sample.metric.title} {100 * sample.value:.1f}, no better than "
            "guessing. Check that shuffled or length-sorted rows kept their ids.",
        )
    return None
