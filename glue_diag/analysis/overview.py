"""The summary of several suites: what the pooled tests support, and what replicates."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from glue_diag.analysis.focus import focus_sentences
from glue_diag.analysis.names import listed_names, short_names
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import Pooled
from glue_diag.analysis.replication import replication_sentences
from glue_diag.analysis.results import model_names
from glue_diag.analysis.seeds import seed_sentences
from glue_diag.analysis.sentence import (
    MOST_PAIRS,
    Brief,
    Sentence,
    Topic,
    changed_rows,
    difference_claim,
    difference_in_brief,
    in_suite,
    label_caveat,
    verdict_counts,
    verdict_counts_in_brief,
)
from glue_diag.analysis.study import Study
from glue_diag.analysis.summary import summarize
from glue_diag.analysis.trend_sentences import trend_claims
from glue_diag.errors import counted, listing

_NARROW = 0.1
"""An interval within this of 0 is worth giving as a bound."""
_MOST_BOUNDS = 4
_MOST_OF_THE_WEIGHT = 0.9


def summary_lines(study: Study) -> list[str]:
    """Every sentence. With several suites, a suite's own start with its name and come last."""
    if len(study) == 1:
        return [sentence.text for sentence in summarize(study[0])]
    lines = [sentence.text for sentence in overview(study)]
    own = (f"{r.suite.name}: {sentence.text}" for r in study for sentence in summarize(r))
    return list(dict.fromkeys([*lines, *own]))


def overview(study: Study) -> list[Sentence]:
    """What is said of the suites together."""
    if any(results.has_many_points for results in study):
        return _trends(study)
    sentences = [*_focus(study), *_trends(study), *replication_sentences(study)]
    if len(study.pooled_by_pair) > MOST_PAIRS:
        sentences += _many_pairs(study)
    else:
        for rows in study.pooled_by_pair.values():
            sentences += [*_verdicts(study, rows), *_mixed(study, rows), *_bounds(study, rows)]
    compared = [
        *study.pooled,
        *(c for results in study for c in results.shown(results.comparisons)),
    ]
    return [*sentences, *seed_sentences(study, compared)]


def _trends(study: Study) -> list[Sentence]:
    """Trends are tested on each suite alone."""
    return [in_suite(r.suite.name, sentence) for r in study for sentence in trend_claims(r)]


def _focus(study: Study) -> Iterator[Sentence]:
    """The pooled verdicts on the focused slices, or else each suite's own."""
    pooled = set()
    for phenomenon in study.phenomena:
        rows = [row for row in study.pooled if row.focus and row.key == phenomenon.key]
        if rows:
            pooled |= {(results, part.key) for results, part in phenomenon.members}
        if len(rows) > MOST_PAIRS:
            lead = f"Focus on {phenomenon.name}, pooled over its suites"
            counts, caveat = verdict_counts(model_names(study), rows), label_caveat(rows)
            brief = Brief(Topic.FOCUS, f"{lead}: {verdict_counts_in_brief(rows)}.{caveat}")
            yield Sentence(f"{lead}: {counts}.{caveat}", brief=brief)
        else:
            yield from (_focus_sentence(study, row) for row in rows)
    for results in study:
        name, keys = results.suite.name, (k for k in results.focus if (results, k) not in pooled)
        yield from (in_suite(name, sentence) for sentence in focus_sentences(results, keys))


def _focus_sentence(study: Study, row: Pooled) -> Sentence:
    claim = difference_claim(model_names(study), row, study.metric_of(row), study.settings)
    text = f"Focus on {row.slice}, pooled over {listing(row.suites)}: {claim}."
    short_claim = difference_in_brief(model_names(study), row, study.metric_of(row))
    brief = f"Focus on {row.slice}, pooled: {short_claim}."
    if row.mixed:
        text += f" The suites disagree ({_by_suite(study, row)})."
        brief += " The suites disagree."
    own = {results.suite.name: comparison for results, comparison in study.own_rows(row)}
    opens = [changed_rows(own[suite])._replace(suite=suite) for suite in row.suites]
    caveat = label_caveat([row])
    return Sentence(text + caveat, opens, Brief(Topic.FOCUS, brief + caveat))


def _called(study: Study, row: Pooled) -> tuple[str, str]:
    """What sentences call a row's model and its baseline."""
    called = listed_names(model_names(study))
    return called[row.model], called[row.baseline]


def _signed(study: Study, delta: float) -> str:
    return shown(delta, study.pooled_scale, signed=True)


def _verdicts(study: Study, rows: Sequence[Pooled]) -> Iterator[Sentence]:
    model, baseline = _called(study, rows[0])
    rest = sorted((row for row in rows if not row.focus), key=lambda row: -abs(row.delta))
    said = False
    for verdict in ("worse", "better"):
        if hits := [row for row in rest if row.verdict == verdict]:
            named = (
                f"{row.slice} ({', '.join([_signed(study, row.delta), *row.remarks])})"
                for row in hits
            )
            claim = f"{model} is {verdict} than {baseline} on {listing(named, 12)}"
            # A pair's verdicts are shortened together, so that neither side stands alone.
            brief = None if said else _verdicts_in_brief(study, rest)
            yield Sentence(f"Pooled over the suites, {claim}.", brief=brief)
            said = True
    if rest and all(row.verdict == "unclear" for row in rows):
        opening = f"None of the {len(rows)} pooled tests tells"
        if len(rows) == 1:
            opening = f"On {rows[0].slice}, the pooled test cannot tell"
        claim = f"{opening} {model} from {baseline}"
        brief = Brief(Topic.OVERALL, f"{claim}.")
        yield Sentence(f"{claim}, which does not make them equal.", brief=brief)


def _verdicts_in_brief(study: Study, largest_first: Sequence[Pooled]) -> Brief:
    model, baseline = map(
        short_names(model_names(study)).get, (largest_first[0].model, largest_first[0].baseline)
    )
    clauses = []
    for verdict in ("better", "worse"):
        rows = [row for row in largest_first if row.verdict == verdict]
        if names := list(map(_with_remarks, rows)):
            clauses.append(f"{verdict} on {listing(names, 2)}")
    return Brief(Topic.OVERALL, f"Pooled, against {baseline}, {model} is {'; '.join(clauses)}.")


def _with_remarks(row: Pooled) -> str:
    return f"{row.slice} ({', '.join(row.remarks)})" if row.remarks else row.slice


def _mixed(study: Study, rows: Sequence[Pooled]) -> Iterator[Sentence]:
    mixed = [row for row in rows if row.mixed and not row.focus]
    if mixed:
        model, baseline = _called(study, rows[0])
        named = (f"{row.slice} ({_by_suite(study, row)})" for row in mixed)
        yield Sentence(
            f"The suites disagree about {model} against {baseline} on {listing(named, 3)}, so "
            "read their own rows there."
        )


def _by_suite(study: Study, row: Pooled) -> str:
    own = ((results.suite.name, c) for results, c in study.own_rows(row))
    return ", ".join(f"{name} {_signed(study, c.delta)}" for name, c in own if name in row.suites)


def _bounds(study: Study, rows: Sequence[Pooled]) -> Iterator[Sentence]:
    """Where the models are alike. A mixed row says nothing of that, however narrow it is."""
    reaches = {
        row: max(-row.low, row.high)
        for row in rows
        if row.verdict == "unclear" and not row.mixed
        if row.low is not None and row.high is not None
    }
    narrow = [row for row in reaches if reaches[row] < _NARROW]
    narrow.sort(key=lambda row: (not row.focus, reaches[row]))
    by_bound: dict[int, list[str]] = defaultdict(list)
    for row in narrow[:_MOST_BOUNDS]:
        points = math.floor(reaches[row] * study.pooled_scale.scale) + 1
        basis = ", ".join([listing(_carriers(row)), *row.remarks])
        by_bound[points].append(f"{row.slice} ({basis})")
    if by_bound:
        model, baseline = _called(study, rows[0])
        bounds = (f"under {counted(n, 'point')} on {listing(at)}" for n, at in by_bound.items())
        yield Sentence(
            f"Going by {study.settings.percent} intervals, any difference between {model} and "
            f"{baseline} is {'; '.join(bounds)}."
        )


def _carriers(row: Pooled) -> list[str]:
    """The fewest suites that carry most of a row's weight, the heaviest first."""
    names, carried = [], 0.0
    for name, weight in sorted(row.weight_of.items(), key=lambda s: -s[1]):
        if carried < _MOST_OF_THE_WEIGHT:
            names.append(name)
            carried += weight
    return names


def _many_pairs(study: Study) -> Iterator[Sentence]:
    """The phenomena on which the most pairs get a verdict."""
    by_phenomenon = [
        [row for row in study.pooled if row.key == phenomenon.key and not row.focus]
        for phenomenon in study.phenomena
    ]
    settled = [rows for rows in by_phenomenon if any(row.verdict != "unclear" for row in rows)]
    settled.sort(key=lambda rows: -sum(row.verdict != "unclear" for row in rows))
    for rows in settled[:MOST_PAIRS]:
        counts = verdict_counts(model_names(study), rows)
        mixed = " The suites disagree for some." if any(row.mixed for row in rows) else ""
        lead, caveat = f"On {rows[0].slice}, pooled over its suites", label_caveat(rows)
        brief = Brief(Topic.OVERALL, f"{lead}: {verdict_counts_in_brief(rows)}.{caveat}")
        yield Sentence(f"{lead}: {counts}.{mixed}{caveat}", brief=brief)
    verdicts = [row for row in study.pooled if row.verdict != "unclear"]
    count = f"Of the {len(study.pooled)} pooled differences, {len(verdicts)} get a verdict"
    if marked := sum(row.model_labelled for row in verdicts):
        count += f", {marked} of them mostly on model-labelled rows"
    yield Sentence(
        f"{count}. Each of the {len(study.pooled_by_pair)} pairs is corrected on its own, so a few "
        "may be luck."
    )
