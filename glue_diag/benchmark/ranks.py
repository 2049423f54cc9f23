"""Ranks by the average, each with the range that the tests leave open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glue_diag.analysis.aggregates import Aggregate
from glue_diag.benchmark.scoring import Scored, mean_key
from glue_diag.benchmark.standings import Standings
from glue_diag.benchmark.tasks import Benchmark
from glue_diag.stats.arrays import Floats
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


def rank_entries(scored: Scored, standings: Standings, benchmark: Benchmark) -> list[Rank]:
    """Rank the entries of one benchmark, best first.

    Means over different tasks do not compare, so only those with the most tasks are ranked: the
    complete ones, if there are any.
    """
    entries = standings.by_benchmark[benchmark]
    sets = Counter(entry.whole_tasks for entry in entries)
    tasks = max(sets, key=lambda tasks: (len(tasks), sets[tasks]))
    scores = (standings.mean(entry) for entry in entries if entry.whole_tasks == tasks)
    means = {score.model: round(score.value, 12) for score in scores if score}
    if not means:
        return []
    ranked = sorted(means, key=lambda name: -means[name])
    average = scored.mean_of(mean_key(benchmark, len(tasks)), [benchmark.tasks[t] for t in tasks])
    apart = _adjusted_p(average, ranked) <= standings.settings.alpha
    return [
        Rank(
            name,
            1 + sum(mean > means[name] for mean in means.values()),
            1 + int(apart[i, :i].sum()),
            len(ranked) - int(apart[i, i:].sum()),
            tuple(other for j, other in enumerate(ranked) if j != i and not apart[i, j]),
        )
        for i, name in enumerate(ranked)
    ]


def _adjusted_p(average: Aggregate, names: Sequence[str]) -> Floats:
    """Each pair's p, under Holm's correction for the comparisons of either with the rest."""
    p = np.ones((len(names), len(names)))
    for i, j, unadjusted in average.p_of_every_pair(names):
        p[i, j] = p[j, i] = unadjusted
    for i, others in enumerate(~np.eye(len(names), dtype=bool)):
        p[i, others] = holm(p[i, others].tolist())
    return np.maximum(p, p.T)
