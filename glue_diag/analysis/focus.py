"""The sentences that lead a summary: those on the slices that the study set out to test."""

from collections.abc import Iterable, Iterator

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import Comparison
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import (
    MOST_PAIRS,
    Brief,
    Sentence,
    Topic,
    changed_rows,
    difference_claim,
    difference_in_brief,
    score_figures,
    span,
    verdict_counts,
    verdict_counts_in_brief,
)
from glue_diag.errors import listing
from glue_diag.suites.suite import OVERALL, SliceKey


def focus_sentences(results: Results, keys: Iterable[SliceKey]) -> Iterator[Sentence]:
    """Each slice's verdicts, whatever they are, or its scores if nothing is compared.

    A slice that is only chosen to be shown, and is not in focus, gets one sentence at most.
    """
    for key in filter(results.shows, keys):
        opening, most = ("Focus on", MOST_PAIRS) if key in results.focus else ("On", 1)
        lead = f"{opening} {'the whole suite' if key == OVERALL else key.name}"
        compared = [c for pair in results.pairs if (c := results.comparison(pair, key))]
        if len(compared) > most:
            text = f"{lead}: {verdict_counts(results.names, compared)}."
            brief = Brief(Topic.FOCUS, f"{lead}: {verdict_counts_in_brief(compared)}.")
            yield Sentence(text, [Filters(key)], brief)
        elif compared:
            yield from (_difference(results, lead, comparison) for comparison in compared)
        else:
            yield _scores(results, lead, key)


def _scores(results: Results, lead: str, key: SliceKey) -> Sentence:
    scores = [score for name in results.names if (score := results.score(name, key))]
    said = (f"{score.model} scores {score_figures(results, score)}" for score in scores)
    text = brief = f"{lead}: {listing(said) or 'no row is answered'}."
    if len(scores) > 1:
        values = span((score.value for score in scores), lambda v: shown(v, results.metric))
        brief = f"{lead}: the models score {results.metric.title} {values}."
    return Sentence(text, [Filters(key)], Brief(Topic.FOCUS, brief))


def _difference(results: Results, lead: str, c: Comparison) -> Sentence:
    claim = difference_claim(results.names, c, results.metric, results.settings)
    text = f"{lead}: {claim}."
    if c.constant_gold:
        text += " It has one gold label, so only accuracy can tell models apart there."
    elif not c.testable and results.settings.limits_p(c.families):
        text += " There are too few resamples for any difference to show."
    elif not c.testable:
        text += " It has too few families of sentences for any difference to show."
    brief = f"{lead}: {difference_in_brief(results.names, c, results.metric)}."
    return Sentence(text, [changed_rows(c)], Brief(Topic.FOCUS, brief))
