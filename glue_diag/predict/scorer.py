"""What every kind of model offers to the code that batches, resumes and writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from glue_diag.findings import Finding
from glue_diag.predict.classes import ModelClasses
from glue_diag.stats.arrays import Floats

Example = Mapping[str, str]
"""One row's text: a premise and a hypothesis, or a text."""


@dataclass(frozen=True)
class Encoded:
    """An example as tokens. Only examples of one `length` share a batch."""

    tokens: Mapping[str, Any]
    length: int
    truncated: bool


class Answerer(Protocol):
    """A model on one suite. Those of several suites and prompts share its weights or its client."""

    classes: ModelClasses
    details: dict[str, Any]
    """What decides the answers, for the sidecar. A run resumes only if these are unchanged."""
    device: str
    versions: dict[str, str]
    findings: Sequence[Finding]

    def load(self) -> None:
        """Load any weights, and complete `details`."""
        ...


class Scorer(Answerer, Protocol):
    """A model that gives each label a score. Its other members need `load` first."""

    limit: int | None
    """The most tokens that the model takes."""

    def encode(self, examples: Sequence[Example]) -> list[Encoded]: ...

    def score(self, batch: Sequence[Encoded]) -> Floats:
        """A logit or log-likelihood for each example and class."""
        ...
