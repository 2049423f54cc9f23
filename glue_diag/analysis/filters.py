"""Which examples a sentence or a number is about, so that the page can link to them."""

from typing import NamedTuple

from glue_diag.stats.metrics import PARITY
from glue_diag.suites.suite import SliceKey


class Filters(NamedTuple):
    """The examples that a link opens. A list means any of its items.

    With no slice, the link opens the suite's report.
    """

    key: SliceKey | list[SliceKey] | None = None
    model: str | list[str] | None = None
    baseline: str | None = None
    outcome: str | None = None
    gold: str | None = None
    suite: str | None = None
    """Given only where a link leads from one suite to another, or from their overview."""


def outcome_for(metric: str, outcome: str | None) -> str | None:
    """The page's filter for an outcome. Parity is fixed and broken by the pair, not the row."""
    if metric == PARITY.name and outcome in ("fixed", "broken", "changed"):
        return f"parity-{outcome}"
    return outcome
