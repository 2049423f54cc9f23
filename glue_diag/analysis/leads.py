"""The few short findings with which a page opens."""

from collections import Counter
from collections.abc import Iterator, Sequence

from glue_diag.analysis.names import short_names
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import Brief, Sentence, Topic, in_suite
from glue_diag.analysis.study import Study
from glue_diag.analysis.summary import summarize
from glue_diag.suites.suite import OVERALL

MOST_LEADS = 4


def suite_leads(results: Results, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The leads among one suite's summary."""
    return _most_important([*_against_baseline(results), *sentences])


def overview_leads(study: Study, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The leads among what is said of the suites together, or else of each alone."""
    if not any(sentence.brief for sentence in sentences):
        sentences = [
            in_suite(results.suite.name, sentence)
            for results in study
            for sentence in (*_against_baseline(results), *summarize(results))
        ]
    return _most_important(sentences)


def _most_important(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Short forms in the order of their topics. Each topic has a turn before any has a second.

    The focus is what the study set out to test, so it may take every place.
    """
    turns: Counter[Topic] = Counter()
    ranked = []
    for sentence in sentences:
        if brief := sentence.brief:
            turn = 0 if brief.topic is Topic.FOCUS else turns[brief.topic]
            turns[brief.topic] += 1
            is_filler = brief.topic is Topic.NOTHING_FOUND
            ranked.append(((is_filler, turn, brief.topic), Sentence(brief.text, sentence.opens)))
    chosen = sorted(ranked, key=lambda item: item[0])[:MOST_LEADS]
    chosen.sort(key=lambda item: item[0][-1])
    return [sentence for _, sentence in chosen]


def _against_baseline(results: Results) -> Iterator[Sentence]:
    """One sentence on how several models stand overall. The summary has one for each."""
    if len(results.pairs) < 2 or results.has_many_points or not results.shows(OVERALL):
        return
    called = short_names(results.names)
    baseline = called[results.pairs[0][0]]
    compared = [c for name in results.names if (c := results.against_baseline(name, OVERALL))]
    clauses: list[str] = []
    for verdict in ("better", "worse", "unclear"):
        if names := [called[c.model] for c in compared if c.verdict == verdict]:
            who = f"{len(names)} models" if names[1:] else names[0]
            claim = f"{'are' if names[1:] else 'is'} {verdict} than"
            if verdict == "unclear":
                claim = "cannot be told from"
            clauses.append(f"{who} {claim} {'it' if clauses else baseline}")
    if clauses:
        text = f"Overall, {'; '.join(clauses)}."
        yield Sentence(text, brief=Brief(Topic.OVERALL, text))
