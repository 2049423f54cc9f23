"""A claim of the summary, and the phrases that claims share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from glue_diag.analysis.filters import Filters, outcome_for
from glue_diag.analysis.names import listed_names, short_names
from glue_diag.analysis.numbers import shown, shown_interval, shown_p
from glue_diag.analysis.records import Comparison, Pooled, Score, Trend
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.errors import listing
from glue_diag.stats.metrics import Metric

MOST_PAIRS = 4
"""With more pairs of models than this, a summary has no room for a sentence on each."""


class Topic(IntEnum):
    """What a finding is about, from the most important to the least."""

    FOCUS = auto()
    CAUTION = auto()
    TREND = auto()
    OVERALL = auto()
    FAILURE = auto()
    RULE = auto()
    PROMPT = auto()
    DIFFERENCE = auto()
    SHORTCUT = auto()
    NOTHING_FOUND = auto()


class Brief(NamedTuple):
    """A finding in a line or two, for the top of a page."""

    topic: Topic
    text: str


@dataclass(frozen=True)
class Sentence:
    """A claim, and the examples that it counts on each suite that it speaks of."""

    text: str
    opens: Sequence[Filters] = ()
    brief: Brief | None = None


def in_suite(suite: str, sentence: Sentence) -> Sentence:
    """One suite's sentence, as the summary of several gives it."""
    opens = [filters._replace(suite=suite) for filters in sentence.opens]
    brief = sentence.brief and Brief(sentence.brief.topic, f"{suite}: {sentence.brief.text}")
    return Sentence(f"{suite}: {sentence.text}", opens, brief)


def changed_rows(c: Comparison) -> Filters:
    """The rows that only one of the two models gets right."""
    return Filters(c.key, c.model, c.baseline, outcome_for(c.metric, "changed"))


def who_in_brief(every: Sequence[str], models: Sequence[str]) -> str:
    """The subject of a short sentence: one model's name, or how many they are.

    >>> who_in_brief("abc", "b"), who_in_brief("abc", "ab"), who_in_brief("abc", "abc")
    ('b', '2 of 3 models', 'All 3 models')
    """
    if len(models) == 1:
        return short_names(every)[models[0]]
    if len(models) < len(every):
        return f"{len(models)} of {len(every)} models"
    return _all_of(len(every)).capitalize()


def named_models(results: Results, models: Iterable[str], most: int) -> str:
    """Up to `most` of the models by name, and the number of the others."""
    called = listed_names(results.names)
    return listing((called[model] for model in models), most)


def every_model(results: Results) -> str:
    return _all_of(len(results.models))


def _all_of(count: int) -> str:
    return "both models" if count == 2 else f"all {count} models"


def span(values: Iterable[float], write: Callable[[float], str]) -> str:
    """One model's figure, or the range over several."""
    ordered = sorted(values)
    low, high = write(ordered[0]), write(ordered[-1])
    return low if low == high else f"{low} to {high}"


def score_figures(results: Results, score: Score) -> str:
    metric = results.metric_of(score)
    figure = f"{metric.title} {shown(score.value, metric)}"
    if score.undefined:
        return f"{figure} (undefined: {score.undefined})"
    if interval := shown_interval(score.low, score.high, metric):
        return f"{figure} ({results.settings.percent} interval {interval})"
    return figure


def tested_figures(
    record: Comparison | Trend, value: float, metric: Metric, settings: Settings
) -> str:
    """A difference or a change, with the interval and the adjusted p of its record."""
    p = shown_p(record.p_adjusted)
    figures = [f"{metric.title} {shown(value, metric, signed=True)}"]
    if interval := shown_interval(record.low, record.high, metric, signed=True):
        figures.append(f"{settings.percent} interval {interval}")
    # The interval is never adjusted, so a raised p would otherwise seem to contradict it.
    name = "adjusted p" if record.p_adjusted > record.p else "p"
    figures.append(f"{name} < {p[1:]}" if p.startswith("<") else f"{name} = {p}")
    return ", ".join(figures)


def difference_claim(
    models: Sequence[str], c: Comparison, metric: Metric, settings: Settings, where: str = ""
) -> str:
    """A verdict with its figures, as a clause. `where` goes between the two."""
    model, baseline = map(listed_names(models).get, (c.model, c.baseline))
    details = f"{where} ({tested_figures(c, c.delta, metric, settings)})"
    if c.verdict == "unclear":
        return (
            f"the test cannot tell {model} from {baseline}{details}, which does not make them equal"
        )
    return f"{model} is {c.verdict} than {baseline}{details}"


def difference_in_brief(
    models: Sequence[str], c: Comparison, metric: Metric, where: str = ""
) -> str:
    """A verdict with the difference alone, as a clause that opens with the model's name."""
    model, baseline = map(short_names(models).get, (c.model, c.baseline))
    claim = "cannot be told from" if c.verdict == "unclear" else f"is {c.verdict} than"
    delta = shown(c.delta, metric, signed=True)
    return f"{model} {claim} {baseline}{where} (Δ {metric.title} {delta})"


def verdict_counts(models: Sequence[str], comparisons: Sequence[Comparison]) -> str:
    """The verdicts of many pairs on one slice, as a clause."""
    if len({c.baseline for c in comparisons}) > 1:
        return verdict_counts_in_brief(comparisons)
    called, clauses = listed_names(models), []
    for verdict in ("better", "worse", "unclear"):
        if names := [called[c.model] for c in comparisons if c.verdict == verdict]:
            clauses.append(f"{verdict} for {listing(names, 4)}")
    return f"against {called[comparisons[0].baseline]}, {'; '.join(clauses)}"


def verdict_counts_in_brief(comparisons: Sequence[Comparison]) -> str:
    settled = sum(c.verdict != "unclear" for c in comparisons)
    return f"the test tells {settled} of the {len(comparisons)} pairs apart"


def label_caveat(rows: Sequence[Pooled]) -> str:
    """What to add to a sentence on these pooled verdicts, if they rest on a model's labels."""
    is_marked = any(row.model_labelled for row in rows)
    return " This rests mostly on model-labelled rows." if is_marked else ""
