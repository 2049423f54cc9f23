"""One difference for each phenomenon, pooled over the suites that have it.

Scores are never pooled, since suites differ in difficulty and in their labels.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from glue_diag import progress
from glue_diag.analysis.aggregates import Aggregate, Summand
from glue_diag.analysis.overlap import SeenRows
from glue_diag.analysis.phenomena import SharedPhenomenon
from glue_diag.analysis.records import Pooled
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import correct
from glue_diag.analysis.tallies import Tallies
from glue_diag.findings import Finding, notice
from glue_diag.runs.load import Inputs
from glue_diag.runs.replicates import replicate_words
from glue_diag.stats.draws import Draws
from glue_diag.stats.intervals import FEWEST_FAMILIES
from glue_diag.suites.suite import Slice


def pool(
    phenomena: Sequence[SharedPhenomenon], pairs: Sequence[tuple[str, str]], draws: Draws
) -> tuple[Pooled, ...]:
    """Each pair's pooled differences, under Holm's correction over its pooled phenomena."""
    by_pair: dict[tuple[str, str], list[Pooled]] = {pair: [] for pair in pairs}
    for phenomenon in progress.track(phenomena, "Pooling"):
        for pair in pairs:
            terms = list(_terms(phenomenon, pair))
            if len(terms) > 1:
                by_pair[pair].append(_pooled(phenomenon, pair, terms, draws))
    if not phenomena:
        return ()
    settings = phenomena[0].members[0][0].settings
    focus = {phenomenon.key for phenomenon in phenomena if phenomenon.is_focused}
    return tuple(row for rows in by_pair.values() for row in correct(rows, settings, focus))


def _terms(phenomenon: SharedPhenomenon, pair: tuple[str, str]) -> Iterator[Summand]:
    """The rows of each suite that count, weighted by their families.

    A row counts in the earliest suite that has it. A slice is left out if it then has one gold
    label, where a model's bias would pass for skill, or too few families to resample.
    """
    counted = SeenRows()
    for results, part in phenomenon.members:
        if not set(pair) <= set(results.names):
            continue
        suite = results.suite
        rows = counted.unseen(suite, part.rows.tolist())
        if not rows:
            continue
        models = [results.model(name) for name in pair]
        tallies = Tallies(suite, np.array(rows)).answered_by(models, results.metric)
        if tallies and np.ptp(tallies.cut.gold) > 0 and tallies.families >= FEWEST_FAMILIES:
            counted.add(suite, tallies.rows.tolist())
            yield Summand(results, tallies, tallies.families)


def uneven_seeds(each: Sequence[Inputs]) -> list[Finding]:
    """A notice for each model whose seeds differ in number, so that matching them is a guess."""
    counts: dict[str, dict[int, str]] = {}
    for inputs in each:
        for model in inputs.models:
            counts.setdefault(model.name, {}).setdefault(len(model.runs), inputs.suite.name)
    findings = []
    for name, suites in counts.items():
        if len(suites) > 1:
            numbers = " and ".join(f"{count} on {suite}" for count, suite in suites.items())
            seeds = replicate_words(m for one in each for m in one.models if m.name == name).many
            message = (
                f"The {seeds} of {name} number {numbers}. Pooled differences match {seeds} by "
                "their order, so list first those that every suite has. A single run counts for "
                "all."
            )
            findings.append(notice("uneven-seeds", message))
    return findings


def _pooled(
    phenomenon: SharedPhenomenon, pair: tuple[str, str], terms: Sequence[Summand], draws: Draws
) -> Pooled:
    mean = Aggregate(phenomenon.key, terms, draws).comparison(pair)
    slices: dict[Results, Slice] = dict(phenomenon.members)
    own = [term.results.comparison(pair, slices[term.results].key) for term in terms]
    lows = [c.low for c in own if c and c.low is not None]
    highs = [c.high for c in own if c and c.high is not None]
    by_models = sum(term.weight for term in terms if term.results.suite.model_labelled)
    return Pooled(
        **vars(mean),
        suites=tuple(term.name for term in terms),
        weights=tuple(term.weight / mean.families for term in terms),
        mixed=max(lows) > min(highs),
        model_labelled=by_models > mean.families / 2,
    )
