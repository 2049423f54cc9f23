"""A model's answers, in the order of a suite's rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask

UNANSWERED = -1


@dataclass(frozen=True, eq=False)
class Run:
    """One file's answers: a label's position, one past the last if unreadable, or UNANSWERED."""

    answers: Ints
    probabilities: Floats | None = None
    file: str | None = None
    columns: tuple[str, ...] = ()

    def take(self, rows: Ints) -> "Run":
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        return Run(self.answers[rows], probabilities, self.file, self.columns)


@dataclass(frozen=True, eq=False)
class Model:
    """One run, or several seeds under one name."""

    name: str
    runs: tuple[Run, ...]

    @cached_property
    def answered(self) -> Mask:
        """The rows that every seed answers."""
        return np.asarray(np.all([run.answers != UNANSWERED for run in self.runs], axis=0))

    @cached_property
    def originals(self) -> tuple[int, ...]:
        """For each seed, the first that gives the same answers: itself, unless it is a copy."""
        first: dict[bytes, int] = {}
        return tuple(first.setdefault(r.answers.tobytes(), i) for i, r in enumerate(self.runs))

    @cached_property
    def answers(self) -> Ints:
        """One answer per row, for showing examples: the seeds' commonest, or the first such."""
        every = np.array([run.answers for run in self.runs])
        votes = np.array([(every == answers).sum(axis=0) for answers in every])
        commonest = every[votes.argmax(axis=0), np.arange(every.shape[1])]
        return np.where(self.answered, commonest, UNANSWERED)

    @cached_property
    def confidence(self) -> Floats | None:
        """The mean probability of `answers`, NaN where there is none."""
        given = [run.probabilities for run in self.runs if run.probabilities is not None]
        if len(given) < len(self.runs):
            return None
        mean = np.mean(given, axis=0)
        readable = (self.answers >= 0) & (self.answers < mean.shape[1])
        return np.where(readable, mean[np.arange(len(mean)), self.answers * readable], np.nan)
