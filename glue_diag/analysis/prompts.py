"""How scores vary over prompts, or any attribute that stands in for seeds. These are no tests."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import listed_names, short_names
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import MOST_PAIRS, Brief, Sentence, Topic
from glue_diag.errors import listing
from glue_diag.runs.attributes import SEED
from glue_diag.runs.replicates import plural
from glue_diag.runs.run import Model
from glue_diag.suites.suite import OVERALL, SliceKey

_TIE = 1e-9
_MOST_RANGES = 3


class Extreme(NamedTuple):
    """The lowest or the highest score, and the prompts that have it."""

    value: float
    prompts: Sequence[str]


def prompted_models(results: Results) -> list[Model]:
    """The models whose replicates differ in something other than the seed."""
    return [model for model in results.models if set(model.varies) - {SEED}]


def by_prompt(model: Model, score: Score) -> dict[str, float]:
    """Each prompt's score, which is the mean of its seeds if it has several."""
    runs: dict[str, list[float]] = {}
    for prompt, value in zip(model.replicates, score.seeds or (), strict=True):
        runs.setdefault(str(prompt), []).append(value)
    return {prompt: fmean(values) for prompt, values in runs.items()}


def worst_and_best(model: Model, score: Score) -> tuple[Extreme, Extreme]:
    scores = by_prompt(model, score)
    called = short_names(list(scores))

    def extreme(value: float) -> Extreme:
        return Extreme(value, [called[p] for p, own in scores.items() if abs(own - value) < _TIE])

    return extreme(min(scores.values())), extreme(max(scores.values()))


def prompt_sentences(results: Results) -> Iterator[Sentence]:
    """The summary's sentences on each model's range, and on orders that the prompt decides."""
    if results.shows(OVERALL):
        yield from _ranges(results)
    keys = [part.key for part in results.chosen] if results.chosen else [OVERALL, *results.focus]
    for key in list(dict.fromkeys(keys))[:MOST_PAIRS]:
        reversals = [each for pair in results.pairs if (each := _reversal(results, pair, key))]
        yield from reversals[:MOST_PAIRS]
        if more := len(reversals[MOST_PAIRS:]):
            yield Sentence(f"The order also changes for {more} more of the pairs.", [Filters(key)])


def _ranges(results: Results) -> Iterator[Sentence]:
    models, called = prompted_models(results), listed_names(results.names)
    if len(models) > _MOST_RANGES:
        return
    for model in models:
        score = results.overall(model.name)
        worst, best = worst_and_best(model, score)
        if best.value - worst.value > _TIE and not score.undefined:
            low, high = (
                f"{shown(end.value, results.metric)} with {_named(model, end.prompts)}"
                for end in (worst, best)
            )
            text = (
                f"Over its {plural(model.over)}, {called[model.name]} ranges from "
                f"{results.metric.title} {low} to {high}."
            )
            rows = Filters(OVERALL, model.name, outcome="unstable")
            yield Sentence(text, [rows], Brief(Topic.PROMPT, text))


def _named(model: Model, prompts: Sequence[str]) -> str:
    """Prompts in a sentence, where a bare number would pass for a count."""
    if any(isinstance(value, str) for value in model.replicates):
        return listing(prompts, 3)
    return f"{model.over if len(prompts) == 1 else plural(model.over)} {listing(prompts, 3)}"


def _reversal(results: Results, pair: tuple[str, str], key: SliceKey) -> Sentence | None:
    """A sentence if two models have the same prompts and rows, and each is ahead with some."""
    first, second = models = [results.model(name) for name in pair]
    if first.over != second.over or not set(models) <= set(prompted_models(results)):
        return None
    scores = [results.score(name, key) for name in pair]
    if not (scores[0] and scores[1]) or any(map(results.is_fragile, filter(None, scores))):
        return None
    before, after = by_prompt(first, scores[0]), by_prompt(second, scores[1])
    if before.keys() != after.keys() or not np.array_equal(first.answered, second.answered):
        return None
    leads = {first.name: _ahead(before, after), second.name: _ahead(after, before)}
    if not all(leads.values()):
        return None

    called, short = listed_names(results.names), short_names(list(before))
    often, seldom = sorted(leads, key=lambda name: -len(leads[name]))
    most, fewest = (_named(first, [short[p] for p in leads[name]]) for name in (often, seldom))
    if len(leads[often]) > 1:
        most = f"{len(leads[often])} of the {len(before)} {plural(first.over)}"
    where = "" if key == OVERALL else f" on {key.name}"
    claim = (
        f"The order of {called[first.name]} and {called[second.name]}{where} depends on the "
        f"{first.over}"
    )
    text = (
        f"{claim}: {called[often]} is ahead with {most}, and {called[seldom]} with {fewest}. "
        "This describes the scores, and is not a test."
    )
    changed = Filters(key, second.name, first.name, "changed")
    return Sentence(text, [changed], Brief(Topic.CAUTION, f"{claim}."))


def _ahead(scores: Mapping[str, float], others: Mapping[str, float]) -> list[str]:
    return [prompt for prompt, score in scores.items() if score - others[prompt] > _TIE]
