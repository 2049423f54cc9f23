"""The summary's sentences on where models fail: below chance, or all on the same rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.numbers import shown, shown_count
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import (
    Brief,
    Sentence,
    Topic,
    every_model,
    named_models,
    span,
    who_in_brief,
)
from glue_diag.errors import listing
from glue_diag.stats.chance import smallest_chance_p, smallest_guessing_p
from glue_diag.stats.counts import counts_of
from glue_diag.suites.suite import OVERALL, Slice

_MOST_SENTENCES = 4
_FEWEST_SHARED = 5
_FEWEST_DESCRIBED = 10


@dataclass(frozen=True)
class _Failure:
    part: Slice
    below_chance: Sequence[Score]
    missed: int
    """The rows that every model misses, or 0 if those are too few to mention."""


def failure_sentences(results: Results) -> Iterator[Sentence]:
    """The worst phenomena, then the other slices below chance, then what no test confirms."""
    failures = sorted(_failures(results), key=_worst_first)
    phenomena = [failure for failure in failures if failure.part.level == "phenomenon"]
    others = [failure for failure in failures if failure.part.level != "phenomenon"]
    room = _MOST_SENTENCES
    for group in (phenomena, others):
        yield from (_sentence(results, failure) for failure in group[:room])
        if rest := group[room:]:
            yield _the_rest(results, rest)
        room = max(room - len(group), 0)
    lows = _unconfirmed_lows(results)
    if lows:
        yield _lows_sentence(results, lows)
    if not lows and not any(failure.below_chance for failure in failures):
        yield from _reassurance(results)


def _scores(results: Results, part: Slice) -> list[Score]:
    return [score for name in results.names if (score := results.score(name, part.key))]


def _failures(results: Results) -> Iterator[_Failure]:
    for part in results.listed:
        below_chance = [score for score in _scores(results, part) if score.below_chance]
        missed = 0
        if part.level == "phenomenon" and len(results.models) > 1:
            missed = int(results.all_wrong[part.rows].sum())
        if missed < max(len(part.rows) / 2, _FEWEST_SHARED):
            missed = 0
        if (below_chance or missed) and _is_spoken_of(results, part):
            yield _Failure(part, below_chance, missed)


def _is_spoken_of(results: Results, part: Slice) -> bool:
    """Whether a slice is chosen or, if none is, whether it is more than a phenomenon's old name."""
    if results.chosen is None:
        return not results.suite.is_mapped_tag(part.key)
    return results.shows(part.key)


def _worst_first(failure: _Failure) -> tuple[float, float, float, str]:
    accuracy = min((score.accuracy or 0 for score in failure.below_chance), default=1)
    missed = failure.missed / len(failure.part.rows)
    return -len(failure.below_chance), -missed, accuracy, failure.part.name


def _where(results: Results, part: Slice, scores: Iterable[Score]) -> str:
    if part.key != OVERALL:
        return part.name
    if any(score.model in results.partial for score in scores):
        return "all the rows answered"
    return "the whole suite"


def _rows_right(scores: Sequence[Score]) -> str:
    if len({score.n for score in scores}) > 1:
        return span((score.accuracy or 0 for score in scores), "{:.0%}".format) + " right"
    counts = (round((score.accuracy or 0) * score.n, 6) for score in scores)
    return f"{span(counts, shown_count)} of {scores[0].n:,} right"


def _sentence(results: Results, failure: _Failure) -> Sentence:
    part, scores, everyone = failure.part, failure.below_chance, every_model(results)
    same_rows = f"miss the same {failure.missed:,} of its {len(part.rows):,} rows"
    all_wrong = Filters(part.key, outcome="all-wrong")
    if not scores:
        text = f"On {part.name}, {everyone} {same_rows}."
        return Sentence(text, [all_wrong], Brief(Topic.FAILURE, text))

    models = [score.model for score in scores]
    unanimous = len(scores) == len(results.models) > 1
    who = named_models(results, models, 4)
    if unanimous:
        who = everyone.capitalize()
    if all(score.one_label for score in scores):
        level = "guessing"
        figures = f"{_rows_right(scores)}, where a guess gets 1 in {len(results.suite.labels)}"
    else:
        level = "chance"
        values = span((s.value for s in scores), lambda value: shown(value, results.metric, 0))
        figures = f"{results.metric.title} {values}{' by model' if ' to ' in values else ''}"
    verb = "scores" if len(scores) == 1 else "score"
    claim = f"{verb} below {level} on {_where(results, part, scores)}"
    text, brief = f"{who} {claim} ({figures})", f"{who_in_brief(results.names, models)} {claim}"
    rows = Filters(part.key, models, outcome="wrong")
    if failure.missed:
        text += f", and {'they' if unanimous else everyone} {same_rows}"
        brief += f", and {'' if unanimous else 'all '}miss the same {failure.missed:,} rows"
        rows = all_wrong
    return Sentence(f"{text}.", [rows], Brief(Topic.FAILURE, f"{brief}."))


def _the_rest(results: Results, failures: Sequence[_Failure]) -> Sentence:
    """Name the failures that get no sentence, with the count where the test is against guessing."""
    names = []
    against_guessing = 0
    for failure in failures:
        scores = failure.below_chance
        name = _where(results, failure.part, scores)
        if scores and all(score.one_label for score in scores):
            name += f" ({_rows_right(scores)})"
            against_guessing += 1
        names.append(name)
    kind = "failures of this kind"
    if against_guessing == len(failures):
        kind = "scores below guessing"
    elif all(failure.below_chance for failure in failures):
        kind = "scores below chance"
    return Sentence(f"There are {kind} on {listing(names, 12)} too.")


def _can_be_below_chance(results: Results, score: Score, tests: int) -> bool:
    """Whether the test against chance could have fired, among so many."""
    if score.confusion is None or score.unparsed is None:
        return False
    if score.one_label:
        smallest = smallest_guessing_p(score.families, len(results.suite.labels))
    elif score.lopsided or score.one_answer:
        return False
    else:
        counts = counts_of(np.column_stack([score.confusion, score.unparsed]))
        smallest = smallest_chance_p(score.families, counts)
    return smallest * tests <= results.settings.alpha


def _untested(results: Results) -> dict[Slice, list[Score]]:
    """Each phenomenon, with its scores on which the test against chance could not have fired."""
    phenomena = [part for part in results.suite.slices if part.level == "phenomenon"]
    return {
        part: [
            score
            for score in _scores(results, part)
            if not (score.below_chance or _can_be_below_chance(results, score, len(phenomena)))
        ]
        for part in phenomena
    }


def _unconfirmed_lows(results: Results) -> dict[Slice, list[Score]]:
    """Each slice's scores that get under half of a guess's share, and are not shown below chance.

    A score counts if it has some rows and could not be tested, or has one gold label and escaped
    the test, as it can with few rows or seeds that differ. A cue's rows are left to the shortcuts.
    """
    tests = Counter(part.level for part in results.suite.slices)
    lows = defaultdict(list)
    for part in results.listed:
        for score in _scores(results, part):
            if part.level == "cue" or score.below_chance or score.accuracy is None:
                continue
            if score.accuracy >= 0.5 / len(results.suite.labels):
                continue
            if _can_be_below_chance(results, score, tests[part.level]):
                is_named = score.one_label
            else:
                is_named = score.n >= _FEWEST_DESCRIBED
            if is_named and results.shows(part.key):
                lows[part].append(score)
    return lows


def _lows_sentence(results: Results, lows: Mapping[Slice, Sequence[Score]]) -> Sentence:
    named = []
    for part, scores in lows.items():
        who = named_models(results, (score.model for score in scores), 2)
        named.append(f"{_where(results, part, scores)} ({who}: {_rows_right(scores)})")
    claim = "Far below guessing, though no test confirms it"
    places = (_where(results, part, scores) for part, scores in lows.items())
    brief = Brief(Topic.FAILURE, f"{claim}: {listing(places, 2)}.")
    return Sentence(f"{claim}: {listing(named, 4)}.", brief=brief)


def _reassurance(results: Results) -> Iterator[Sentence]:
    """Say that nothing is below chance, of the phenomena that were tested and of no others."""
    untested = _untested(results)
    tested = sum(
        not scores and len(_scores(results, part)) == len(results.models)
        for part, scores in untested.items()
    )
    if not tested or results.suite.adversarial or results.chosen is not None:
        return
    noun, plural = results.suite.target.slice_nouns
    text = brief = f"No {noun} is shown to be below chance."
    if tested < len(untested):
        brief = f"No {noun} is shown to be below chance, but only {tested} could be tested."
        text = (
            f"Only {tested} of the {len(untested)} {plural} could be tested against chance, and "
            "none of those is shown to be below it."
        )
    yield Sentence(text, brief=Brief(Topic.NOTHING_FOUND, brief))
