"""What the names of slices mean in an analysis of one suite or several.

A name means one of the suite's own slices, or else a cue, or else the intersection `A & B`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from glue_diag.analysis.phenomena import SharedPhenomenon
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import SliceScorer
from glue_diag.analysis.study import Study
from glue_diag.analysis.trends import with_trends
from glue_diag.errors import GlueDiagError, counted, listing, quoted, suggestion
from glue_diag.linguistics.cues import CUES, cue_slices
from glue_diag.suites.suite import Slice, Suite
from glue_diag.suites.taxonomy import tag_key

Names = str | Sequence[str]

_AND = " & "
_CUE_NAMES = {tag_key(prefix + cue.name): cue.name for cue in CUES for prefix in ("", "cue:")}


def find_slices(suites: Sequence[Suite], names: Names) -> dict[Suite, list[Slice]]:
    """Each suite's slices with these names, in their order. A name that none has is refused.

    A cue or an intersection may be new to its suite, and have no scores until `with_slices`.
    """
    found: dict[Suite, list[Slice]] = {suite: [] for suite in suites}
    for name in [names] if isinstance(names, str) else names:
        for suite, part in _find_everywhere(suites, name).items():
            if not any(_is_same(part, earlier) for earlier in found[suite]):
                found[suite].append(part)
    return found


def named_slices(each: Sequence[Results], names: Names) -> dict[Results, list[Slice]]:
    """The slices with these names, leaving out the suites that have none of them.

    With no names, every suite has an empty list.
    """
    by_suite = find_slices([results.suite for results in each], names)
    found = {results: by_suite[results.suite] for results in each}
    if not any(found.values()):
        return found
    return {results: parts for results, parts in found.items() if parts}


def named_phenomena(study: Study, names: Sequence[str]) -> list[SharedPhenomenon]:
    """The shared phenomena that have these names, in their order, or all if there are no names."""
    if not names:
        return list(study.phenomena)
    found = []
    for name in names:
        named = {part for parts in named_slices(study, name).values() for part in parts}
        found += [p for p in study.phenomena if any(part in named for _, part in p.members)]
    return list(dict.fromkeys(found))


def with_slices(study: Study, names: Names) -> Study:
    """The study, with scores for every slice in `names`. No number that it has changes."""
    found = find_slices([results.suite for results in study], names)
    return replace(study, results=[_with_scores(r, found[r.suite]) for r in study])


def only_slices(study: Study, names: Sequence[str]) -> Study:
    """The study, scored on the slices with these names and showing no others."""
    study = with_slices(study, names)
    named = named_slices(study, names)
    narrowed = {r: replace(r, chosen=tuple(named.get(r, ()))) for r in study}
    phenomena = [
        SharedPhenomenon([(narrowed[results], part) for results, part in phenomenon.members])
        for phenomenon in named_phenomena(study, names)
    ]
    pooled = [
        row
        for rows in study.pooled_by_pair.values()
        for phenomenon in phenomena
        for row in rows
        if row.key == phenomenon.key
    ]
    return replace(study, results=list(narrowed.values()), pooled=pooled, chosen=phenomena)


def is_cue_name(name: str) -> bool:
    return tag_key(name) in _CUE_NAMES


def _with_scores(results: Results, parts: Sequence[Slice]) -> Results:
    new = [part for part in parts if part not in results.suite.slices]
    if not new:
        return results
    suite = results.suite.with_slices(new)
    pairs = [(results.model(baseline), results.model(model)) for baseline, model in results.pairs]
    scorer = SliceScorer(suite, results.settings)
    scores, comparisons = scorer.tables(results.models, pairs, results.metrics, new)
    scored = replace(
        results,
        suite=suite,
        scores=results.scores + scores,
        comparisons=results.comparisons + comparisons,
    )
    return with_trends(scored)


def _find_everywhere(suites: Sequence[Suite], name: str) -> dict[Suite, Slice]:
    """The slice with this name in each suite that has all of its terms, and some row with them."""
    terms = {suite: _terms(suite, name) for suite in suites}
    having = [suite for suite in suites if all(_knows(suite, term) for term in terms[suite])]
    if not having:
        raise _unknown(terms, name)
    parts = {suite: [_find_term(suite, term) for term in terms[suite]] for suite in having}
    found = {suite: _intersection(suite, parts[suite]) for suite in having}
    if not any(len(part.rows) for part in found.values()):
        raise _empty(parts, name)
    return {suite: part for suite, part in found.items() if len(part.rows)}


def _terms(suite: Suite, name: str) -> list[str]:
    """A name cut at each `&`, apart from those within the name of one of the suite's slices."""
    pieces, terms = name.split("&"), []
    while pieces:
        longest_first = range(len(pieces), 1, -1)
        size = next((n for n in longest_first if suite.slices_named("&".join(pieces[:n]))), 1)
        terms.append("&".join(pieces[:size]).strip())
        pieces = pieces[size:]
    return terms


def _knows(suite: Suite, term: str) -> bool:
    return bool(suite.slices_named(term)) or (suite.has_two_sentences and is_cue_name(term))


def _find_term(suite: Suite, term: str) -> Slice:
    if suite.slices_named(term):
        return suite.find_slice(term)
    name = _CUE_NAMES[tag_key(term)]
    no_rows = Slice("cue", None, name, np.empty(0, np.int64))
    return next((cue for cue in cue_slices(suite) if cue.name == name), no_rows)


def _intersection(suite: Suite, parts: Sequence[Slice]) -> Slice:
    distinct = list({part.key: part for part in parts}.values())
    if len(distinct) == 1:
        return distinct[0]
    names = [_unambiguous_name(suite, part) for part in distinct]
    rows = reduce(np.intersect1d, (part.rows for part in distinct))
    definition = f"The rows that are in each of {listing(names, len(names))}."
    new = Slice("intersection", None, _AND.join(names), rows, definition)
    return next((part for part in suite.slices if _is_same(part, new)), new)


def _unambiguous_name(suite: Suite, part: Slice) -> str:
    if any(other.key != part.key for other in suite.slices if other.name == part.name):
        return f"{part.category or part.level}:{part.name}"
    return part.name


def _is_same(one: Slice, other: Slice) -> bool:
    """Whether two slices are one, whatever the order of an intersection's terms."""
    if one.level == other.level == "intersection":
        return sorted(one.name.split(_AND)) == sorted(other.name.split(_AND))
    return one.key == other.key


def _empty(terms: dict[Suite, list[Slice]], name: str) -> GlueDiagError:
    """The refusal of a name that no row of any suite answers to."""
    suites = listing((suite.name for suite in terms), joint="or")
    cause = f"No row of the suite {suites} is in {quoted(name, 200)}."
    first, parts = next(iter(terms.items()))
    if len(parts) == 1:
        return GlueDiagError(cause, "Choose another slice.")
    sizes = listing(f"{part.name} has {counted(len(part.rows), 'row')}" for part in parts)
    return GlueDiagError(
        cause,
        f"In {first.name}, {sizes}, and & asks for the rows that they share. For the rows in any "
        "of them, name each slice on its own.",
    )


def _unknown(terms: dict[Suite, list[str]], name: str) -> GlueDiagError:
    """The refusal of a name, given its terms in each suite, when no suite has them all."""
    suites = list(terms)
    names = listing(suite.name for suite in suites)
    finest = min(terms.values(), key=len)
    unknown = [term for term in finest if not any(_knows(suite, term) for suite in suites)]
    if not unknown:
        return GlueDiagError(
            f"None of the suites {names} has every slice in {quoted(name, 200)}.",
            "An intersection is taken within one suite. Name each slice on its own.",
        )
    # With no known term, the name is likelier a misspelt one that has an `&` of its own.
    term = name if len(unknown) == len(finest) or not unknown[0] else unknown[0]
    if len(suites) == 1:
        cause, whose = f"The suite {names} has no slice named {quoted(term)}.", "Its"
    else:
        cause, whose = f"None of the suites {names} has a slice named {quoted(term)}.", "Their"
    if is_cue_name(term):
        return GlueDiagError(cause, "That is a cue, which needs a premise and a hypothesis.")
    every = list(dict.fromkeys(part.name for suite in suites for part in suite.slices))
    cues = [cue.name for cue in CUES if any(suite.has_two_sentences for suite in suites)]
    values = [p.key.value for suite in suites for p in suite.slices if p.level == "attribute"]
    remedy = f"{suggestion(term, [*every, *values, *cues])}{whose} slices are {listing(every, 12)}."
    return GlueDiagError(cause, remedy)
