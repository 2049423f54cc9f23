"""An explanation in sentences. They give counts, and claim no test and no cause."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from glue_diag.analysis.explain.counts import other_tags
from glue_diag.analysis.explain.records import Explained, Rule
from glue_diag.analysis.explain.rules import FEWEST_FAMILIES
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import listed_names
from glue_diag.analysis.results import Results
from glue_diag.analysis.sentence import (
    Brief,
    Sentence,
    Topic,
    every_model,
    named_models,
    who_in_brief,
)
from glue_diag.errors import counted, for_shell, listing
from glue_diag.linguistics.cues import CUES
from glue_diag.runs.replicates import replicate_words
from glue_diag.suites.suite import OVERALL

COUNTS_NOTE = "These are counts, not tests, and a pattern in the errors need not be their cause."

_MOST_OTHER_RULES = 2


def out_of(counts: Iterable[tuple[int, int]]) -> str:
    """Several models' counts, each with its total, as one figure or a range.

    >>> out_of([(0, 6), (0, 6)]), out_of([(4, 8), (7, 8)]), out_of([(1, 2), (9, 10)])
    ('0 of 6', '4–7 of 8', '1–9 of 2–10')
    """
    hits, totals = zip(*counts, strict=True)
    return f"{_range(hits)} of {_range(totals)}"


def _range(numbers: Iterable[int]) -> str:
    ordered = sorted(numbers)
    low, high = f"{ordered[0]:,}", f"{ordered[-1]:,}"
    return low if low == high else f"{low}–{high}"


def leading_sentence(results: Results, explained: Explained) -> Sentence | None:
    """The rule that the answers follow, if they follow one."""
    if not (rules := explained.leading) or not explained.rule_rows:
        return None
    rule = rules[0]
    clause = next(cue.clause for cue in CUES if cue.name == rule.cue)
    verb, answer = ("follows", "it answers") if len(rules) == 1 else ("follow", "they answer")
    who = _who(results, rules)
    if len(rules) == len(results.models) > 1:
        who = who.capitalize()
    text = (
        f"{who} {verb} the rule {_name(rule)} even against the gold: where {clause}, {answer} "
        f"{rule.answer} {_counts(rules)}."
    )
    models = [each.model for each in rules]
    brief = (
        f"{who_in_brief(results.names, models)} {verb} the rule {_name(rule)} on "
        f"{listing(map(_place, rule.slices))}."
    )
    return Sentence(text, [Filters(explained.rule_rows.key, models)], Brief(Topic.RULE, brief))


def _who(results: Results, rules: Sequence[Rule]) -> str:
    if len(rules) == len(results.models) > 1:
        return every_model(results)
    return named_models(results, (rule.model for rule in rules), 4)


def _name(rule: Rule) -> str:
    return f"“{rule.cue.lower()} → {rule.answer}”"


def _place(name: str) -> str:
    """What a sentence calls the slice with this name."""
    return "the whole suite" if name == OVERALL.name else name


def _counts(rules: Sequence[Rule]) -> str:
    noun = "row" if max(rule.n for rule in rules) == 1 else "rows"
    places = listing(map(_place, rules[0].slices))
    text = f"on {out_of((r.followed, r.n) for r in rules)} {noun} of {places}"
    if not any(rule.against_gold for rule in rules):
        return f"{text}, on none of which the gold says otherwise"
    against = out_of((rule.followed_against_gold, rule.against_gold) for rule in rules)
    return f"{text}, including {against} where the gold says otherwise"


def headline(results: Results, explained: Explained) -> Sentence:
    """The leading sentence, or else one that says that there is none."""
    name = _place(explained.part.name)
    if leading := leading_sentence(results, explained):
        return leading
    if not any(model.answered[explained.part.rows].any() for model in results.models):
        return Sentence(f"No row of {name} is answered, so there is nothing to explain.")
    if not explained.examples:
        return Sentence(f"No answer on {name} is wrong, so there is nothing to explain.")
    if not (results.suite.has_two_sentences and results.suite.labels):
        return Sentence("No rule was looked for: that needs labelled pairs of sentences.")
    if results.suite.families_in(explained.part.rows) < FEWEST_FAMILIES and not explained.contrast:
        return Sentence(f"There are too few families of sentences in {name} to show a rule.")
    return Sentence(f"No simple rule about the wording describes the answers on {name}.")


def details(results: Results, explained: Explained) -> list[Sentence]:
    """What follows the headline, but for the table of edits and the examples."""
    if not explained.examples:
        return []
    return [
        *_confirmations(results, explained),
        *_other_rules(results, explained),
        *_habits(results, explained),
        *_mistakes(explained),
        *_directions(results, explained),
        *_tags(results, explained),
        *_seeds(results, explained),
        *_larger_suite(explained),
    ]


def _confirmations(results: Results, explained: Explained) -> Iterator[Sentence]:
    for suite, group in groupby(explained.confirmations, key=lambda rule: rule.suite):
        rules = list(group)
        who, verb = _who(results, rules), "follows" if len(rules) == 1 else "follow"
        yield Sentence(f"On {suite}, {who} {verb} {_name(rules[0])} {_counts(rules)}.")


def _other_rules(results: Results, explained: Explained) -> Iterator[Sentence]:
    """Rules that end in another answer, or describe other models. The rest echo the leading one."""
    described = {(rule.model, rule.answer) for rule in explained.leading}
    named = []
    for _, group in groupby(explained.rules, key=lambda rule: (rule.cue, rule.answer)):
        if rules := [rule for rule in group if (rule.model, rule.answer) not in described]:
            described |= {(rule.model, rule.answer) for rule in rules}
            figures = out_of((rule.followed, rule.n) for rule in rules)
            named.append(f"{_name(rules[0])} ({_who(results, rules)}: {figures} rows)")
    if named:
        yield Sentence(f"Also followed: {listing(named[:_MOST_OTHER_RULES])}.")


def _habits(results: Results, explained: Explained) -> Iterator[Sentence]:
    for answer in dict.fromkeys(habit.answer for habit in explained.habits):
        group = [habit for habit in explained.habits if habit.answer == answer]
        who = named_models(results, (habit.model for habit in group), 4)
        yield Sentence(
            f"Across the whole suite, {who} {'answers' if len(group) == 1 else 'answer'} {answer} "
            f"on {out_of((h.count, h.n) for h in group)} rows where that is wrong."
        )


def _mistakes(explained: Explained) -> Iterator[Sentence]:
    named = [
        f"{gold} → {answer} ({out_of((mistake.count, mistake.n) for mistake in group)})"
        for (gold, answer), group in groupby(explained.mistakes, key=lambda m: (m.gold, m.answer))
    ]
    if named:
        yield Sentence(f"The commonest mistakes, as gold → answer: {listing(named)}.")


def _directions(results: Results, explained: Explained) -> Iterator[Sentence]:
    if not (each := explained.directions):
        return
    who = "each model" if len(results.models) > 1 else "the model"
    if len(each) < len(results.models):
        who = "each model that answers them"
    noun = "pair" if max(d.pairs for d in each) == 1 else "pairs"
    yield Sentence(
        f"Of {_range(d.pairs for d in each)} {noun} whose label changes when the sentences are "
        f"exchanged, {who} gets {_range(d.backwards for d in each)} backwards, answers "
        f"{_range(d.alike for d in each)} alike both ways and gets "
        f"{_range(d.both_right for d in each)} right both ways."
    )


def _tags(results: Results, explained: Explained) -> Iterator[Sentence]:
    named = [
        f"{tag.slice} ({tag.error_rate:.0%} wrong on {counted(tag.n, 'row')}, against "
        f"{tag.other_error_rate:.0%} on the others)"
        for tag in explained.tags
    ]
    if named:
        yield Sentence(f"Errors are commoner on the rows that also have {listing(named)}.")
    elif other_tags(results.suite, explained.part):
        yield Sentence("No other tag stands out among the errors.")


def _seeds(results: Results, explained: Explained) -> Iterator[Sentence]:
    for own in explained.seeds:
        replicates = replicate_words([results.model(own.model)]).many
        text = (
            f"The {own.seeds} {replicates} of {listed_names(results.names)[own.model]} disagree on "
            f"{own.unstable:,} of {counted(own.n, 'row')}"
        )
        if own.errors:
            errors = counted(own.errors, "error")
            text += f", and are all wrong on {own.unanimous:,} of its {errors}"
        rows = Filters(explained.part.key, own.model, outcome="unstable")
        yield Sentence(f"{text}.", [rows] if own.unstable else [])


def _larger_suite(explained: Explained) -> Iterator[Sentence]:
    is_checked = any(rule.families >= FEWEST_FAMILIES for rule in explained.confirmations)
    if explained.larger_suites and not is_checked:
        suite = explained.larger_suites[0]
        yield Sentence(
            f"The English suite {suite} has more of {explained.part.name}. To look there, run "
            f"`glue-diag predict MODEL --suite {suite} -o FILE` for each model, then "
            f"`glue-diag explain {for_shell(explained.part.name)} FILE... --suite {suite}`."
        )
