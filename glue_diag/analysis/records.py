"""The rows of an Analysis's tables. Their fields are the JSON's; docs/formats.md explains each."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from glue_diag.runs.attributes import Attribute
from glue_diag.stats.calibration import Bin
from glue_diag.stats.metrics import Undefined
from glue_diag.stats.trend import Shape
from glue_diag.suites.suite import Level, SliceKey

Verdict = Literal["better", "worse", "unclear"]

LOPSIDED_BELOW = 5
"""With fewer rows outside the commonest gold label, one answer can swing a correlation."""


class Record:
    level: Level
    category: str | None
    slice: str

    @property
    def key(self) -> SliceKey:
        return SliceKey(self.level, self.category, self.slice)


def as_dict(record: Any) -> dict[str, Any]:
    """A record's fields as JSON would have them."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            nested = bool(value) and isinstance(value[0], tuple | Bin)
            return list(map(plain, value)) if nested else list(value)
        if isinstance(value, Undefined):
            return value.value
        return as_dict(value) if isinstance(value, Bin) else value

    return {field.name: plain(getattr(record, field.name)) for field in fields(record)}


def field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


@dataclass(frozen=True)
class Score(Record):
    model: str
    metric: str
    level: Level
    category: str | None
    slice: str
    n: int
    families: int
    value: float
    low: float | None
    high: float | None
    undefined: str | None
    no_interval: str | None
    accuracy: float | None = None
    confusion: tuple[tuple[float, ...], ...] | None = None
    unparsed: tuple[float, ...] | None = None
    seeds: tuple[float, ...] | None = None
    sd: float | None = None
    lopsided: bool = False
    p_below_chance: float | None = None
    """Adjusted for the other slices of its level."""
    below_chance: bool = False
    unstable: float | None = None
    """The share of the rows on which the model's seeds disagree."""

    @property
    def defined_sd(self) -> float | None:
        """The SD over seeds, or None if the score is undefined for every one of them."""
        return None if isinstance(self.undefined, Undefined) else self.sd

    @property
    def one_label(self) -> bool:
        """Whether every row has the same gold label, so that chance is a uniform guess."""
        if self.confusion is None or self.unparsed is None:
            return False
        by_gold = zip(self.confusion, self.unparsed, strict=True)
        return sum(any(row) or unread > 0 for row, unread in by_gold) == 1

    @property
    def one_answer(self) -> bool:
        """Whether every row gets the same answer."""
        if self.confusion is None or self.unparsed is None:
            return False
        return sum(map(any, (*zip(*self.confusion, strict=True), self.unparsed))) == 1


@dataclass(frozen=True)
class Comparison(Record):
    model: str
    baseline: str
    metric: str
    level: Level
    category: str | None
    slice: str
    n: int
    families: int
    delta: float
    low: float | None
    high: float | None
    no_interval: str | None
    fixed: int
    broken: int
    p: float
    p_adjusted: float = 1.0
    testable: bool = False
    verdict: Verdict = "unclear"
    focus: bool = False
    """Whether the study named this slice, so that it is corrected only among those named."""

    @property
    def constant_gold(self) -> bool:
        """Whether the slice has one gold label, so that neither model's correlation is defined."""
        return self.no_interval is Undefined.CONSTANT_GOLD

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass(frozen=True, kw_only=True)
class Pooled(Comparison):
    """The mean of several suites' differences on one phenomenon."""

    suites: tuple[str, ...]
    weights: tuple[float, ...]
    """Each suite's share of the families."""
    mixed: bool
    """Whether the intervals of two of the suites do not overlap."""
    model_labelled: bool
    """Whether suites that a model labelled have more than half of the weight."""

    @property
    def remarks(self) -> list[str]:
        """What must be said wherever its verdict is."""
        holds = {"mixed": self.mixed, "model-labelled": self.model_labelled}
        return [remark for remark, held in holds.items() if held]

    @property
    def weight_of(self) -> dict[str, float]:
        """The weights by the suites' names."""
        return dict(zip(self.suites, self.weights, strict=True))


@dataclass(frozen=True)
class Trend(Record):
    """How a slice's score changes along a curve, which `model` names."""

    model: str
    attribute: str
    metric: str
    level: Level
    category: str | None
    slice: str
    n: int
    families: int
    points: int
    first: float
    last: float
    change: float
    """From the first point to the last, along a line fitted to all of them."""
    low: float
    high: float
    turn: Shape | None
    turn_at: Attribute | None
    near_chance: bool
    p: float
    focus: bool
    p_adjusted: float = 1.0
    testable: bool = False
    verdict: Literal["rises", "falls", "unclear"] = "unclear"


@dataclass(frozen=True)
class Consistency(Record):
    """A model on the pairs that are asked in both directions. Counts are means over seeds."""

    model: str
    level: Level
    category: str | None
    slice: str
    pairs: int
    both_right: float
    both_right_share: float
    one_way_contradictions: float | None
    label_changes: int
    same_answer: float
    """On the `label_changes` pairs, where the same answer both ways is wrong at least once."""


@dataclass(frozen=True)
class Shortcut(Record):
    """A cue with which a model errs more, among the rows labelled `gold`; None is any."""

    model: str
    level: Level
    category: str | None
    slice: str
    gold: str | None
    n: int
    families: int
    error_rate: float
    other_error_rate: float
    excess: float
    """The rise in the error rate, with the gold label and the model's earlier cues held fixed."""
    low: float
    high: float
    p_adjusted: float
    usual_answer: str | None


@dataclass(frozen=True)
class Calibration(Record):
    """Figures are means over seeds; the bins pool the seeds' rows."""

    model: str
    level: Level
    category: str | None
    slice: str
    n: int
    ece: float
    brier: float
    log_loss: float
    bins: tuple[Bin, ...]
