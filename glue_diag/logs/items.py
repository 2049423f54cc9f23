"""What every harness's log is reduced to."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from string import ascii_uppercase
from typing import Any, NamedTuple

from glue_diag.findings import Finding

LM_EVAL, INSPECT, HELM = "lm-evaluation-harness", "Inspect AI", "HELM"
LIGHTEVAL = "lighteval"

STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d[-:]\d\d[-:]\d\d(?:\.\d+)?")
"""When a run of lm-evaluation-harness or lighteval ended, as all its files' names have it."""

Record = Mapping[str, Any]
"""A JSON object in a log."""

_LETTER = re.compile(r"\s*\(?([A-Z])\)?\.?\s*")


class Answer(NamedTuple):
    text: str
    choice: int | None = None
    log_likelihoods: Sequence[float] | None = None
    epochs: Sequence[tuple[float, str]] = ()
    """The score and text of each epoch, if there are several. The other fields are the first's."""


@dataclass(slots=True)
class Item:
    id: str
    """The harness's own, which may be no more than a position."""
    content: Hashable
    """Equal for the same item in any run."""
    question: str
    choices: Sequence[str]
    gold: int | None
    """The right choice, if there is exactly one."""
    target: str
    """The right answer, as it is shown."""
    fields: Record
    values: dict[str, float]
    """The harness's scores, by metric."""
    answers: dict[str, Answer]
    """By metric, since a filter or a length penalty changes what the answer is taken to be."""
    context: str = ""
    """What else the prompt gave the model to read, such as a paragraph."""
    reply: str | None = None
    """All that the model wrote, before any filter. None if there is no one such text."""


class Attempt(NamedTuple):
    """One try at a run. The defaults suit a harness that writes nothing until it has finished."""

    id: str = ""
    """Equal for a run and its retries."""
    started: float = 0.0
    status: str = "success"
    invalidated: bool = False

    @property
    def finished(self) -> bool:
        return self.status == "success"


@dataclass
class TaskLog:
    """One model's one pass over one task."""

    harness: str
    file: str
    model: str
    task: str
    items: list[Item]
    trial: int = 0
    group: str | None = None
    """The harness's own grouping of the task."""
    recorded: Mapping[str, float] = field(default_factory=dict)
    """The harness's own figure for each metric."""
    expected: int | None = None
    """How many items the harness was to score."""
    available: int | None = None
    """How many items the data set has."""
    main: Sequence[str] = ()
    """The metric that the harness leads with; several if that depends on which the run has."""
    class_metrics: Sequence[str] = ()
    """The harness's metrics that count a whole task's classes, and so give no item a score."""
    attempt: Attempt = field(default_factory=Attempt)
    findings: list[Finding] = field(default_factory=list)


Row = tuple[TaskLog, Item]


def lettered(text: str, choices: Sequence[str]) -> int | None:
    """The choice that a bare letter stands for.

    >>> [lettered(text, ["x", "y"]) for text in (" B", "(A)", "C", "A cat")]
    [1, 0, None, None]
    """
    match = _LETTER.fullmatch(text)
    position = ascii_uppercase.index(match[1]) if match else len(choices)
    return position if position < len(choices) else None


def is_score(value: Any) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def letter(position: int) -> str:
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


def shared_start(texts: Sequence[list[str]]) -> list[str]:
    """The words that every one of several texts starts with."""
    columns = takewhile(lambda words: len(set(words)) == 1, zip(*texts, strict=False))
    return [words[0] for words in columns]
