"""What a small suite leaves open, and a larger one has the examples to settle."""

from collections.abc import Iterator

from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import Sentence
from glue_diag.errors import listing
from glue_diag.suites.larger import BATTERY, COMPANION, LARGE_COMPANION, larger_suites
from glue_diag.suites.manifest import DEFAULT_SUITE, TWO_WAY_SUITE
from glue_diag.suites.suite import Slice

_MOST_NAMED = 5


def larger_suite_advice(results: Results) -> Iterator[Sentence]:
    """Name the open questions, the likeliest first, and give the commands."""
    suite = results.suite
    if results.among_others or not suite.builtin:
        return
    phenomena = [part for part in results.outline if part.level == "phenomenon"]
    # With too few resamples, no number of examples would give a verdict.
    has_resamples = results.settings.resamples_for(len(phenomena)) <= results.settings.resamples
    if suite.name == COMPANION and has_resamples:
        if question := _question(results, phenomena):
            yield Sentence(
                f"The suite {LARGE_COMPANION} has six times the examples, and may settle "
                f"{question}. Run `glue-diag predict MODEL --suite {LARGE_COMPANION} -o FILE` for "
                "each model."
            )
    elif suite.name in (DEFAULT_SUITE, TWO_WAY_SUITE):
        deepened = [part for part in phenomena if larger_suites(part.name)]
        if question := _question(results, deepened):
            yield Sentence(
                f"The battery has far more examples, and may settle {question}. Run `glue-diag "
                f"predict MODEL --suite {BATTERY} -o DIR` for each model, and give the folders "
                f"with `--suite {BATTERY}`. For the phenomena that it lacks, add the "
                f"model-labelled `--suite {LARGE_COMPANION}` to both."
            )


def _question(results: Results, phenomena: list[Slice]) -> str:
    """What is left open on these phenomena, if anything is."""
    if results.pairs:
        question, parts = "whether the models differ", _unclear(results, phenomena)
    else:
        question, parts = "whether the model is above chance", _near_chance(results, phenomena)
    return f"{question} on {listing((part.name for part in parts), _MOST_NAMED)}" if parts else ""


def _unclear(results: Results, parts: list[Slice]) -> list[Slice]:
    """The slices where some pair gets no verdict: the focused, then by the largest difference."""
    gaps: dict[Slice, float] = {}
    for part in parts:
        compared = (results.comparison(pair, part.key) for pair in results.pairs)
        if unclear := [abs(c.delta) for c in compared if c and c.verdict == "unclear"]:
            gaps[part] = max(unclear)
    return sorted(gaps, key=lambda part: (part.key not in results.focus, -gaps[part]))


def _near_chance(results: Results, parts: list[Slice]) -> list[Slice]:
    """The slices where the one model's interval holds chance, the lowest score first."""
    chance, values = results.metric.chance, {}
    for part in parts:
        score = results.score(results.names[0], part.key)
        if chance is None or not score or score.low is None or score.high is None:
            continue
        if score.low <= chance <= score.high:
            values[part] = score.value
    return sorted(values, key=values.__getitem__)
