"""A claim of the summary, and the phrases that claims share."""

from collections.abc import Iterable
from dataclasses import dataclass

from glue_diag.analysis.names import listed_names
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.suites.suite import SliceKey


@dataclass(frozen=True)
class Sentence:
    """A claim, and where its examples are: a slice, and any model, baseline and outcome."""

    text: str
    key: SliceKey | None = None
    model: str | None = None
    baseline: str | None = None
    outcome: str | None = None
    gold: str | None = None


def named_models(results: Results, models: Iterable[str], most: int) -> str:
    """Up to `most` of the models by name, and the number of the others."""
    called = listed_names(results.names)
    return listing((called[model] for model in models), most)


def every_model(results: Results) -> str:
    count = len(results.models)
    return "both models" if count == 2 else f"all {count} models"
