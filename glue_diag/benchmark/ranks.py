"""Ranks by the average, each with the range that the tests leave open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from glue_diag import progress
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.measures import Resampler, metrics_of
from glue_diag.stats.arrays import Floats
from glue_diag.stats.averages import Exchanged, exchanges
from glue_diag.stats.significance import holm


@dataclass(frozen=True)
class Rank:
    model: str
    rank: int
    best: int
    """One more than the entries that are significantly better."""
    worst: int
    tied_with: tuple[str, ...]
    """The entries that it cannot be told apart from."""


def rank_entries(entries: Sequence[Entry], settings: Settings) -> list[Rank]:
    """Rank the entries of one benchmark, best first.

    Means over different tasks do not compare, so only those with the most tasks are ranked: the
    complete ones, if there are any.
    """
    sets = Counter(entry.whole_tasks for entry in entries)
    tasks = max(sets, key=lambda tasks: (len(tasks), sets[tasks]))
    means = {e: round(e.mean, 12) for e in entries if e.whole_tasks == tasks and e.mean is not None}
    ranked = sorted(means, key=lambda entry: -means[entry])
    apart = _adjusted_p(ranked, settings) <= settings.alpha
    return [
        Rank(
            entry.name,
            1 + sum(mean > means[entry] for mean in means.values()),
            1 + int(apart[i, :i].sum()),
            len(ranked) - int(apart[i, i:].sum()),
            tuple(other.name for j, other in enumerate(ranked) if j != i and not apart[i, j]),
        )
        for i, entry in enumerate(ranked)
    ]


def _adjusted_p(entries: Sequence[Entry], settings: Settings) -> Floats:
    """Each pair's p, under Holm's correction for the comparisons of either with the rest."""
    p = np.ones((len(entries), len(entries)))
    pairs = list(combinations(range(len(entries)), 2))
    for (i, j), test in zip(pairs, _tests(entries, pairs, settings) if pairs else (), strict=True):
        p[i, j] = p[j, i] = test.p
    for i, others in enumerate(~np.eye(len(entries), dtype=bool)):
        p[i, others] = holm(p[i, others].tolist())
    return np.maximum(p, p.T)


def _tests(
    entries: Sequence[Entry], pairs: Sequence[tuple[int, int]], settings: Settings
) -> list[Exchanged]:
    """The test of the average that `benchmark score` makes, summed in place as pairs are many."""
    tasks = [entries[0].benchmark.tasks[name] for name in entries[0].whole_tasks]
    shares = [
        (part, 1 / len(tasks) / len(parts) / len(part.metrics)) for parts in tasks for part in parts
    ]
    deltas, differing = np.zeros(len(pairs)), np.zeros(len(pairs), np.int64)
    draws = np.zeros((len(pairs), settings.resamples))
    with threadpool_limits(1, "blas"):
        for part, share in progress.track(shares, "Comparing entries"):
            tables = [entry.answered[part].table for entry in entries]
            each = exchanges(metrics_of(part), tables, pairs, Resampler(part, settings).draws)
            for number, tests in enumerate(each):
                deltas[number] += share * sum(test.delta for test in tests)
                draws[number] += share * sum(test.draws for test in tests)
                differing[number] += tests[0].differing
    return list(map(Exchanged, deltas.tolist(), draws, differing.tolist()))
