"""A model's answers, in the order of a suite's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from glue_diag.stats.arrays import Floats, Ints, Mask

UNANSWERED = -1


@dataclass(frozen=True, eq=False)
class Run:
    """One file's answers: a label's position, one past the last if unreadable, or UNANSWERED.

    On a suite with no labels, an answer is 0 if it is right and 1 if not.
    """

    answers: Ints
    probabilities: Floats | None = None
    files: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    values: Mapping[str, Floats] = field(default_factory=dict)
    """A harness's score for each row, by metric."""
    replies: Sequence[str] | None = None
    """What the model said, on a suite with no labels."""

    def take(self, rows: Ints) -> "Run":
        return replace(
            self,
            answers=self.answers[rows],
            probabilities=None if self.probabilities is None else self.probabilities[rows],
            values={name: values[rows] for name, values in self.values.items()},
            replies=self.replies and [self.replies[row] for row in rows],
        )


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
        contents = (
            b"".join([run.answers.tobytes(), *(values.tobytes() for values in run.values.values())])
            for run in self.runs
        )
        return tuple(first.setdefault(content, seed) for seed, content in enumerate(contents))

    @cached_property
    def answers(self) -> Ints:
        """One answer per row, for showing examples: the seeds' commonest, or the first such."""
        every = np.array([run.answers for run in self.runs])
        votes = np.array([(every == answers).sum(axis=0) for answers in every])
        commonest = every[votes.argmax(axis=0), np.arange(every.shape[1])]
        return np.where(self.answered, commonest, UNANSWERED)

    @property
    def files(self) -> list[str]:
        return [file for run in self.runs for file in run.files]

    def reply(self, row: int) -> str:
        """What a seed that gives the commonest answer said."""
        run = next((r for r in self.runs if r.answers[row] == self.answers[row]), self.runs[0])
        return run.replies[row] if run.replies else ""

    @cached_property
    def confidence(self) -> Floats | None:
        """The mean probability of `answers`, NaN where there is none."""
        given = [run.probabilities for run in self.runs if run.probabilities is not None]
        if len(given) < len(self.runs):
            return None
        mean = np.mean(given, axis=0)
        readable = (self.answers >= 0) & (self.answers < mean.shape[1])
        return np.where(readable, mean[np.arange(len(mean)), self.answers * readable], np.nan)
