"""What an audit finds. The fields are those of its JSON."""

from collections import Counter
from dataclasses import dataclass

from glue_diag.findings import DetailedFinding, Finding, Severity
from glue_diag.suites.suite import Level, Suite

FAULT: Severity = "warning"
"""It makes scores wrong or useless."""
OBSERVATION: Severity = "notice"
"""It is worth knowing, and may be intended."""


@dataclass(frozen=True)
class Balance:
    level: Level
    category: str | None
    slice: str
    n: int
    families: int
    gold: tuple[int, ...]
    """The rows with each label, in the suite's order."""
    testable: bool
    """Whether two models could differ significantly here, after Holm's correction."""


@dataclass(frozen=True)
class HypothesisOnly:
    """How well the label can be told without the premise. `skipped` says why it was not tried."""

    metric: str | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    accuracy: float | None = None
    majority: float | None = None
    """The accuracy of always giving the commonest label."""
    n: int = 0
    words: dict[str, list[str]] | None = None
    """The words and pairs of words that most favour each label."""
    skipped: str | None = None


@dataclass(frozen=True)
class Agreement:
    columns: tuple[str, ...]
    n: int
    """The rows with two or more votes."""
    kappa: float | None
    labels: tuple[str, ...]
    disputed: dict[int, Counter[int]]
    """For each row without unanimity, the votes by label's position; the most divided first."""


@dataclass(frozen=True)
class Audit:
    suite: Suite
    places: list[str]
    """Where each row is in its file."""
    balance: tuple[Balance, ...]
    hypothesis_only: HypothesisOnly
    agreement: Agreement | None
    remarks: tuple[DetailedFinding, ...]
    """What the audit's own checks found."""
    findings: tuple[Finding, ...]
    """What loading the suite found."""

    @property
    def faults(self) -> list[DetailedFinding]:
        return [remark for remark in self.remarks if remark.severity == FAULT]

    @property
    def observations(self) -> list[DetailedFinding]:
        return [remark for remark in self.remarks if remark.severity == OBSERVATION]
