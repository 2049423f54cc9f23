"""A few plain sentences that say only what the tests support."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from glue_diag.analysis.explain.wording import leading_sentence
from glue_diag.analysis.failures import failure_sentences
from glue_diag.analysis.filters import Filters, outcome_for
from glue_diag.analysis.focus import focus_sentences
from glue_diag.analysis.names import listed_names, short_names
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.open_questions import larger_suite_advice
from glue_diag.analysis.prompts import prompt_sentences
from glue_diag.analysis.records import Comparison, Shortcut
from glue_diag.analysis.results import Results
from glue_diag.analysis.seeds import seed_sentences
from glue_diag.analysis.sentence import (
    MOST_PAIRS,
    Brief,
    Sentence,
    Topic,
    changed_rows,
    difference_claim,
    difference_in_brief,
    every_model,
    named_models,
    score_figures,
    who_in_brief,
)
from glue_diag.analysis.trend_sentences import trend_sentences
from glue_diag.errors import counted, listing
from glue_diag.linguistics.cues import CUES
from glue_diag.readers.labels import NOT_ENTAILMENT
from glue_diag.runs.replicates import counted_replicates
from glue_diag.stats.metrics import PARITY
from glue_diag.suites.suite import OVERALL, SliceKey

_MOST_SLICES = 4
_ONLY_CHOSEN = Sentence(
    "This covers only the slices shown. Their tests are still corrected for those left out.",
    brief=Brief(Topic.CAUTION, "This covers only the slices shown."),
)


def summarize(results: Results) -> tuple[Sentence, ...]:
    """One suite's sentences. Among several suites, those on seeds are left to the overview."""
    if results.has_many_points:
        # Among many checkpoints some pair always differs, so only the trends make claims.
        said = (*trend_sentences(results), *_cautions(results), *_at_the_end(results))
        return (*said, _ONLY_CHOSEN) if results.chosen else said
    compared = results.shown(results.comparisons)
    on_seeds = () if results.among_others else seed_sentences([results], compared)
    if results.chosen is not None:
        said = (*trend_sentences(results), *_chosen_slices(results), *on_seeds, _ONLY_CHOSEN)
        return said if results.chosen else ()
    return (
        *focus_sentences(results, results.focus),
        *trend_sentences(results),
        *_overall(results),
        *failure_sentences(results),
        *_first_rule(results),
        *_strongest_shortcuts(results),
        *_differences(results),
        *prompt_sentences(results),
        *on_seeds,
        *_limits(results),
        *larger_suite_advice(results),
    )


def _at_the_end(results: Results) -> Iterator[Sentence]:
    """Where the last model of each curve fails, and how it differs from the other last ones."""
    featured = results.featured
    sentences = list(failure_sentences(featured))
    if featured.chosen is None:
        names = set(featured.names)
        compared = tuple(c for c in results.comparisons if {c.baseline, c.model} <= names)
        sentences += [*_first_rule(featured), *_strongest_shortcuts(featured)]
        if compared:
            ends = replace(featured, comparisons=compared)
            sentences += [*focus_sentences(ends, ends.focus), *_differences(ends)]
    for sentence in sentences:
        yield replace(sentence, text=f"At the end: {sentence.text}")


def _chosen_slices(results: Results) -> Iterator[Sentence]:
    """What is said when only some slices are shown."""
    others = [part.key for part in results.outline if part.key not in results.focus]
    yield from focus_sentences(results, [*results.focus, *others])
    yield from _cautions(results)
    yield from failure_sentences(results)
    yield from prompt_sentences(results)


def shortcut_rows(shortcut: Shortcut) -> str:
    """Words for the rows that a shortcut was found on."""
    clause = next(cue.clause for cue in CUES if cue.name == shortcut.slice)
    gold = "not entailment" if shortcut.gold == NOT_ENTAILMENT else shortcut.gold
    return f"the gold is {gold} and {clause}" if gold else clause


def _first_rule(results: Results) -> list[Sentence]:
    """The rule that the answers follow on the worst phenomenon that has one."""
    sentences = (leading_sentence(results, explained) for explained in results.explanations or ())
    return list(islice(filter(None, sentences), 1))


def _strongest_shortcuts(results: Results) -> Iterator[Sentence]:
    """Each model's first, with those of several models in one sentence if they are the same."""
    shared: dict[tuple[SliceKey, str | None], list[Shortcut]] = defaultdict(list)
    for name in results.names:
        own = (found for found in results.shortcuts or () if found.model == name)
        if first := next(own, None):
            shared[first.key, first.gold].append(first)
    for (key, gold), group in list(shared.items())[:_MOST_SLICES]:
        models, count = [found.model for found in group], len(group)
        named = named_models(results, models, 3)
        verb, where = "are" if count > 1 else "is", shortcut_rows(group[0])
        who = every_model(results) if count == len(results.models) > 1 else named
        with_cue = _percentages([found.error_rate for found in group])
        without = _percentages([found.other_error_rate for found in group])
        text = (
            f"Where {where}, {who} {verb} wrong on {with_cue} of rows, against {without} without "
            "that cue"
        )
        answer, *others = {found.usual_answer for found in group}
        if answer and not others:
            text += f", mostly by answering {answer}"
        subject = who_in_brief(results.names, models)
        brief = f"{subject} {verb} wrong on {with_cue} of rows where {where}."
        errors = Filters(key, models, outcome="wrong", gold=gold)
        yield Sentence(f"{text}.", [errors], Brief(Topic.SHORTCUT, brief))


def _percentages(shares: Sequence[float]) -> str:
    """One share, or the range of several, as in "79–85%"."""
    low, high = f"{100 * min(shares):.0f}", f"{100 * max(shares):.0f}"
    return f"{low}%" if low == high else f"{low}–{high}%"


def _overall(results: Results) -> Iterator[Sentence]:
    if len(results.models) == 1:
        score = results.overall(results.names[0])
        figures = [score_figures(results, results.overall(score.model, m)) for m in results.metrics]
        seeds = f", the mean of {counted_replicates(results.models[0])}" if score.seeds else ""
        yield Sentence(
            f"{score.model} scores {listing(figures)} on {counted(score.n, 'row')}{seeds}."
        )
    yield from _cautions(results)


def _cautions(results: Results) -> Iterator[Sentence]:
    if PARITY in results.metrics:
        yield Sentence(
            f"Parity is the share of minimal {results.suite.group_noun}s whose rows all get the "
            "same answer. A constant model has 100, so read it with the accuracy.",
            [Filters(OVERALL, outcome="flips")],
            Brief(Topic.CAUTION, "A constant model has parity 100, so read it with the accuracy."),
        )
    if results.partial:
        who = named_models(results, results.partial, 4)
        brief = "Not every row is answered. Scores use those that are"
        if results.pairs:
            # Otherwise a difference seems to be a wrong subtraction of the scores beside it.
            brief += ", and differences only those shared"
        yield Sentence(
            f"Partial: not every row is answered by {who}. Scores use the rows answered, and "
            "comparisons the rows shared.",
            brief=Brief(Topic.CAUTION, f"{brief}."),
        )


def _differences(results: Results) -> Iterator[Sentence]:
    if len(results.pairs) > MOST_PAIRS:
        yield from _many_differences(results)
        return
    for pair in results.pairs:
        overall, *slices = results.compared(pair)
        if not overall.focus:
            yield _overall_difference(results, overall)
        slices = [c for c in slices if not (c.focus or results.suite.is_mapped_tag(c.key))]
        for verdict in ("worse", "better"):
            if hits := [c for c in slices if c.verdict == verdict]:
                yield _slice_differences(results, hits)
    tested = [c for pair in results.pairs for c in results.compared(pair)[1:] if c.testable]
    others = [comparison for comparison in tested if not comparison.focus]
    if others and all(comparison.verdict == "unclear" for comparison in others):
        which = "other slice" if results.focus else "slice"
        text = f"No {which} shows a difference once the number of tests is allowed for."
        yield Sentence(text, brief=Brief(Topic.NOTHING_FOUND, text))


def _slice_differences(results: Results, hits: Sequence[Comparison]) -> Sentence:
    """The slices on which one pair of models has one verdict."""
    model, baseline, verdict = hits[0].model, hits[0].baseline, hits[0].verdict
    called, short = listed_names(results.names), short_names(results.names)
    named = (f"{c.slice} ({shown(c.delta, results.metric, signed=True)})" for c in hits)
    text = f"{called[model]} is {verdict} than {called[baseline]} on {listing(named, 6)}."
    largest = (c.slice for c in sorted(hits, key=lambda c: -abs(c.delta)))
    brief = f"{short[model]} is {verdict} than {short[baseline]} on {listing(largest, 2)}."
    outcome = outcome_for(results.metric.name, "fixed" if verdict == "better" else "broken")
    rows = Filters([c.key for c in hits], model, baseline, outcome)
    return Sentence(text, [rows], Brief(Topic.DIFFERENCE, brief))


def _overall_difference(results: Results, c: Comparison) -> Sentence:
    text = difference_claim(results.names, c, results.metric, results.settings, " overall")
    if c.verdict == "unclear":  # The others open with a model's name, whose case must stay.
        text = text[0].upper() + text[1:]
    brief = Brief(
        Topic.OVERALL, f"{difference_in_brief(results.names, c, results.metric, ' overall')}."
    )
    return Sentence(f"{text}.", [changed_rows(c)], brief if len(results.pairs) == 1 else None)


def _many_differences(results: Results) -> Iterator[Sentence]:
    baseline = listed_names(results.names)[results.pairs[0][0]]
    by_verdict: dict[str, list[str]] = defaultdict(list)
    for name in results.names:
        if comparison := results.against_baseline(name, OVERALL):
            by_verdict[comparison.verdict].append(name)
    for verdict in ("better", "worse", "unclear"):
        if names := by_verdict[verdict]:
            claim = "Not told apart from" if verdict == "unclear" else f"{verdict.title()} than"
            yield Sentence(f"{claim} {baseline} overall: {named_models(results, names, 5)}.")
    yield Sentence(
        f"Each of the {len(results.pairs)} pairs is corrected on its own, so among so many, a few "
        "verdicts may be luck."
    )


def _limits(results: Results) -> Iterator[Sentence]:
    if not results.pairs:
        return
    phenomena = [c for c in results.compared(results.pairs[0]) if c.level == "phenomenon"]
    if results.settings.resamples_for(len(phenomena)) > results.settings.resamples:
        which = "phenomenon outside the focus" if results.focus else "phenomenon"
        yield Sentence(f"There are too few resamples for any {which} to reach significance.")
    elif small := sum(not comparison.testable for comparison in phenomena):
        why = "too few families of sentences"
        if any(comparison.constant_gold for comparison in phenomena):
            why += ", or only one gold label,"
        _, plural = results.suite.target.slice_nouns
        have, their = ("has", "its") if small == 1 else ("have", "their")
        yield Sentence(
            f"{small} of the {len(phenomena)} {plural} {have} {why} to show a difference on "
            f"{their} own."
        )
