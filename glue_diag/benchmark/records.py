"""The rows of a benchmark's tables. Their fields are the JSON's; docs/benchmark.md has them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from glue_diag.analysis.records import Verdict

Level = Literal["overall", "partial", "task", "metric", "diagnostic"]

MEAN = "mean"
"""The metric of a row that averages others."""
PARTIAL_MEAN = "Partial mean"


class Key(NamedTuple):
    metric: str
    level: Level
    category: str
    """The benchmark."""
    slice: str


@dataclass(frozen=True)
class Row:
    model: str
    metric: str
    level: Level
    category: str
    slice: str
    n: int
    families: int

    @property
    def key(self) -> Key:
        return Key(self.metric, self.level, self.category, self.slice)


@dataclass(frozen=True)
class TaskScore(Row):
    value: float
    low: float | None
    high: float | None
    undefined: str | None
    no_interval: str | None


@dataclass(frozen=True)
class TaskComparison(Row):
    baseline: str
    delta: float
    low: float | None
    high: float | None
    no_interval: str | None
    fixed: int | None
    broken: int | None
    p: float
    p_adjusted: float = 1.0
    testable: bool = False
    verdict: Verdict = "unclear"

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high
