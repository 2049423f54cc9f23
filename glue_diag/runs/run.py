"""A model's answers, in the order of a suite's rows."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import chain

import numpy as np

from glue_diag.runs.attributes import SEED, Attribute, Attributes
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
    """Numbers that come with each answer, such as a harness's score for each of its metrics."""
    replies: Sequence[str] | None = None
    """What the model said, where it answered in words."""
    recorded_names: tuple[str, ...] = ()
    """What the files call the model."""
    attributes: Attributes = field(default_factory=dict)
    """What sets it apart from its model's other runs, such as a seed or a prompt."""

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
    """One run, or several replicates under one name: seeds, unless `over` says otherwise."""

    name: str
    given: tuple[Run, ...]
    """The runs in the user's order, which only lists of files and of seeds' scores follow."""
    attributes: Attributes = field(default_factory=dict)
    """What sets it apart from its kin, such as a step or a size."""
    position: int = 0
    """Where its files stand among those that were given, some of which a suite may lack."""
    stem: str = ""
    """The name without the attributes. Models with one stem differ only in those."""
    over: str = SEED
    """The attribute that its replicates differ in."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stem", self.stem or self.name)

    @property
    def replicates(self) -> tuple[Attribute, ...]:
        """The value of `over` for each of `given`, or its place from 1 where nothing gives one."""
        return tuple(run.attributes.get(self.over, n) for n, run in enumerate(self.given, 1))

    @cached_property
    def varies(self) -> tuple[str, ...]:
        """What its runs differ in: nothing, the seed, `over`, or both of those."""
        if len(self.given) == 1:
            return ()
        values = len(set(self.replicates))
        if self.over == SEED or values == 1:
            return (SEED,)
        return (self.over,) if values == len(self.given) else (self.over, SEED)

    @cached_property
    def factors(self) -> Mapping[str, Sequence[Attribute]]:
        """The prompt, and any known seed, of each of `given`, if prompts have several runs each.

        Runs that share a prompt or a seed are not independent.
        """
        if len(self.varies) < 2:
            return {}
        seeds = [run.attributes.get(SEED, "") for run in self.given]
        if len(set(seeds)) == 1:
            return {self.over: self.replicates}
        return {self.over: self.replicates, SEED: seeds}

    def take(self, rows: Ints) -> "Model":
        return replace(self, given=tuple(run.take(rows) for run in self.given))

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        """The runs in an order set by their content, so that no result depends on the user's."""
        return tuple(sorted(self.given, key=_digest)) if len(self.given) > 1 else self.given

    @property
    def files(self) -> list[str]:
        return [file for run in self.given for file in run.files]

    @property
    def recorded_names(self) -> list[str]:
        return sorted({name for run in self.runs for name in run.recorded_names})

    @cached_property
    def answered(self) -> Mask:
        """The rows that every seed answers."""
        return np.asarray(np.all([run.answers != UNANSWERED for run in self.runs], axis=0))

    @cached_property
    def originals(self) -> tuple[int, ...]:
        """For each run, the first that is alike on the scored rows: itself, unless it is a copy."""
        first: dict[bytes, int] = {}
        originals = []
        for seed, run in enumerate(self.runs):
            columns = (run.answers, *run.values.values())
            content = b"".join(column[self.answered].tobytes() for column in columns)
            originals.append(first.setdefault(content, seed))
        return tuple(originals)

    @property
    def distinct_seeds(self) -> int:
        """The number of runs, with copies counted once, and at most the values of any factor."""
        return min(len(set(values)) for values in (self.originals, *self.factors.values()))

    @cached_property
    def answers(self) -> Ints:
        """One answer for each row: the seeds' commonest.

        A tie goes to the higher mean probability, and then to the suite's order of labels.
        """
        if len(self.runs) == 1:
            return self.runs[0].answers
        every = np.array([run.answers for run in self.runs])
        votes = np.array([(every == answers).sum(axis=0) for answers in every])
        support = np.zeros(every.shape)
        if self._probabilities:
            total = reduce(np.add, self._probabilities)
            # Rounded, so that 0.1 + 0.7 ties with 0.2 + 0.6.
            support = np.array([_probability_of(answers, total) for answers in every]).round(9)
        best = np.lexsort((every, -np.nan_to_num(support), -votes), axis=0)[0]
        return np.where(self.answered, every[best, np.arange(len(best))], UNANSWERED)

    @cached_property
    def agreeing(self) -> Ints:
        """For each row, how many seeds give the answer in `answers`."""
        return np.asarray(np.sum([run.answers == self.answers for run in self.runs], axis=0))

    @cached_property
    def unstable(self) -> Mask:
        """The rows that every seed answers, and not all alike."""
        return np.asarray(self.answered & (self.agreeing < len(self.runs)))

    @cached_property
    def confidence(self) -> Floats | None:
        """The mean probability of `answers` among the seeds that give it; NaN if there is none."""
        if not self._probabilities:
            return None
        total = np.zeros(len(self.answers))
        for run, probabilities in zip(self.runs, self._probabilities, strict=True):
            probability = _probability_of(self.answers, probabilities)
            total += np.where(run.answers == self.answers, probability, 0)
        return np.where(self.answered, total / np.maximum(self.agreeing, 1), np.nan)

    @property
    def _probabilities(self) -> list[Floats]:
        """Each run's probabilities, or nothing unless all have them."""
        each = [run.probabilities for run in self.runs if run.probabilities is not None]
        return each if len(each) == len(self.runs) else []

    def reply(self, row: int) -> str:
        """What a seed that gives the commonest answer said."""
        run = next((r for r in self.runs if r.answers[row] == self.answers[row]), self.runs[0])
        return run.replies[row] if run.replies else ""


def _probability_of(answers: Ints, probabilities: Floats) -> Floats:
    """Each row's probability for its answer, or NaN if that is unread or missing."""
    readable = (answers >= 0) & (answers < probabilities.shape[1])
    chosen = probabilities[np.arange(len(answers)), np.where(readable, answers, 0)]
    return np.where(readable, chosen, np.nan)


def _digest(run: Run) -> tuple[bytes, Sequence[str]]:
    """Replies only break ties, so that a file has the same intervals with and without them."""
    digest = hashlib.sha256()
    for array in (run.answers, run.probabilities, *run.values.values()):
        if array is not None:
            digest.update(array.tobytes())
    return digest.digest(), list(run.replies or ())


def names_as_given(by_suite: Iterable[Iterable[Model]]) -> list[str]:
    """The names of every suite's models, in the order that the user gave them."""
    models = sorted(chain.from_iterable(by_suite), key=lambda model: model.position)
    return list(dict.fromkeys(model.name for model in models))
