"""Whether a failure on one suite is found on another."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import listed_names
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.overlap import SeenRows
from glue_diag.analysis.phenomena import Member, SharedPhenomenon
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import model_names
from glue_diag.analysis.sentence import Brief, Sentence, Topic, span, who_in_brief
from glue_diag.analysis.study import Study
from glue_diag.errors import counted, listing

_LEAST_NEW = 0.9
"""The share of a slice's rows that must be in no earlier suite, for it to be separate evidence."""


class _Outcome(NamedTuple):
    """The suites on which a model is below chance on one phenomenon, and above it."""

    below: tuple[Member, ...]
    above: tuple[Member, ...]


def replication_sentences(study: Study) -> list[Sentence]:
    """What the other suites say of each score below chance, with what replicates first."""
    # The models that have the same outcome on a phenomenon share a sentence.
    models_of: dict[tuple[SharedPhenomenon, _Outcome], list[str]] = {}
    for phenomenon in study.phenomena:
        for model in model_names(study):
            if outcome := _outcome(phenomenon, model):
                models_of.setdefault((phenomenon, outcome), []).append(model)
    return [
        _sentence(study, phenomenon, outcome, models_of[phenomenon, outcome])
        for phenomenon, outcome in sorted(models_of, key=lambda found: -len(found[1].below))
    ]


def _outcome(phenomenon: SharedPhenomenon, model: str) -> _Outcome | None:
    """Where a model is below and above chance, if it fails on one suite and another has a say.

    A failure that one suite has shown needs no correction to be looked for on another.
    Accuracy and macro-F1 have no fixed level of chance, so there only a suite's own test counts.
    """
    scores = dict(_scores(phenomenon, model))
    if not any(score.below_chance for score in scores.values()):
        return None
    below, above = [], []
    for member in _separate(scores):
        results, _ = member
        score, chance = scores[member], results.metric.chance
        if score.below_chance:
            below.append(member)
        elif chance is None or score.low is None or score.high is None:
            continue
        elif score.high < chance:
            below.append(member)
        elif score.low > chance:
            above.append(member)
    if not below or len(below) + len(above) < 2:
        return None
    return _Outcome(tuple(below), tuple(above))


def _scores(phenomenon: SharedPhenomenon, model: str) -> Iterator[tuple[Member, Score]]:
    """A model's score on each suite. One gold label tests only a bias, and is skipped."""
    for results, part in phenomenon.members:
        score = results.score(model, part.key)
        if score and not score.one_label:
            yield (results, part), score


def _separate(members: Iterable[Member]) -> Iterator[Member]:
    """The slices that do not repeat an earlier one's rows, as AX-b repeats the official set's."""
    seen = SeenRows()
    for results, part in members:
        new = seen.unseen(results.suite, part.rows.tolist())
        if len(new) >= _LEAST_NEW * len(part.rows):
            seen.add(results.suite, new)
            yield results, part


def _sentence(
    study: Study, phenomenon: SharedPhenomenon, outcome: _Outcome, models: Sequence[str]
) -> Sentence:
    def on(members: Sequence[Member]) -> str:
        return listing(f"on {_rows_and_scores(member, models)}" for member in members)

    claim = "replicates"
    if outcome.above:
        claim = "replicates in part" if len(outcome.below) > 1 else "does not replicate"
    text = (
        f"The failure on {study.name_of(phenomenon)} {claim}: {_who_scores(study, models)} below "
        f"chance {on(outcome.below)}"
    )
    if outcome.above:
        text += f", but above it {on(outcome.above)}"
    opens = [
        Filters(part.key, list(models), suite=results.suite.name)
        for results, part in (*outcome.below, *outcome.above)
    ]
    brief = (
        f"{who_in_brief(model_names(study), models)} {'score' if models[1:] else 'scores'} below "
        f"chance on {study.name_of(phenomenon)} in {_suite_names(outcome.below)}"
    )
    if outcome.above:
        brief += f", but above it in {_suite_names(outcome.above)}"
    return Sentence(f"{text}.", opens, Brief(Topic.FAILURE, f"{brief}."))


def _suite_names(members: Sequence[Member]) -> str:
    suites = (results.suite for results, _ in members)
    names = (f"{s.name} (model-labelled)" if s.model_labelled else s.name for s in suites)
    return listing(names, 3)


def _rows_and_scores(member: Member, models: Sequence[str]) -> str:
    """One suite's part of a sentence, such as "30 rows of glue (R3 -65 to -62)"."""
    results, part = member
    scores = [score for name in models if (score := results.score(name, part.key))]
    values = span((s.value for s in scores), lambda value: shown(value, results.metric, 0))
    rows = counted(max(score.n for score in scores), "row")
    remark = ", model-labelled" if results.suite.model_labelled else ""
    return f"{rows} of {results.suite.name} ({results.metric.title} {values}{remark})"


def _who_scores(study: Study, models: Sequence[str]) -> str:
    every = model_names(study)
    called = listed_names(every)
    if len(models) == 1:
        return f"{called[models[0]]} scores"
    if len(models) < len(every):
        return f"{listing((called[name] for name in models), 4)} score"
    return "both models score" if len(models) == 2 else f"all {len(models)} models score"
