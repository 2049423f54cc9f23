"""The names, marks and notes that every display of benchmark scores shares."""

from collections.abc import Iterator, Mapping, Sequence

from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.benchmark.entries import Entry
from glue_diag.benchmark.records import MEAN, Key, TaskComparison, TaskScore
from glue_diag.benchmark.standings import Standings
from glue_diag.benchmark.tasks import Benchmark
from glue_diag.errors import counted, listing
from glue_diag.render.marks import BETTER, UNADJUSTED, UNDEFINED, WORSE
from glue_diag.stats.metrics import ACCURACY

_ABBREVIATIONS = {"mcc": "MCC", "f1": "F1", "f1a": "F1a", "em": "EM", "r3": "R3"}
_NAMES = {"pearson", "spearman"}
_SHORT = {
    "accuracy": "acc",
    "pearson": "Pear",
    "spearman": "Spear",
    "matched": "m",
    "mismatched": "mm",
}


def points(value: float, *, signed: bool = False) -> str:
    """Every benchmark metric is shown × 100."""
    return shown(value, ACCURACY, signed=signed)


def span(row: TaskScore | TaskComparison) -> str:
    return shown_interval(row.low, row.high, ACCURACY, signed=isinstance(row, TaskComparison))


def metric_title(name: str) -> str:
    return _ABBREVIATIONS.get(name, name.capitalize() if name in _NAMES else name)


def metric_titles(names: Sequence[str]) -> str:
    """Short enough to stand under a task's name."""
    return "/".join(_SHORT.get(name) or metric_title(name) for name in names)


def both(metrics: Mapping[str, float]) -> str:
    """A task's metrics as papers print them."""
    return "/".join(map(points, metrics.values()))


def row_title(key: Key) -> str:
    """A row's name in one column, where a task's two metrics stand under it."""
    if key.level == "metric":
        return f"{key.slice} {metric_title(key.metric)}"
    return key.slice if key.metric == MEAN else f"{key.slice} ({metric_title(key.metric)})"


def marks(standings: Standings, score: TaskScore) -> str:
    """For an undefined score, and for a verdict against the baseline on the very same rows."""
    benchmark = next(b for b in standings.by_benchmark if b.name == score.category)
    compared = standings.pairs.get((standings.baseline(benchmark) or "", score.model), ())
    verdict = next((c.verdict for c in compared if c.key == score.key and c.n == score.n), "")
    return UNDEFINED * bool(score.undefined) + {"better": BETTER, "worse": WORSE}.get(verdict, "")


def verdict_text(standings: Standings, comparison: TaskComparison) -> str:
    if comparison.verdict != "unclear":
        return comparison.verdict
    few_draws = comparison.families > standings.settings.resamples.bit_length() + 1
    why = "too few resamples" if few_draws else "too few families"
    return ("unclear" if comparison.testable else why) + UNADJUSTED * comparison.excludes_zero


def score_notes(standings: Standings, benchmark: Benchmark) -> Iterator[str]:
    """A note for each mark in a benchmark's table, and for each mean that is partial."""
    scores = [score for score in standings.scores if score.category == benchmark.name]
    used = "".join(marks(standings, score) for score in scores)
    if UNDEFINED in used:
        reasons = listing(sorted({s.undefined for s in scores if s.undefined}), 3, "or")
        yield f"{UNDEFINED} Undefined, and counted as 0: {reasons}."
    for mark, word in ((BETTER, "Better"), (WORSE, "Worse")):
        if mark in used:
            yield f"{mark} {word} than {standings.baseline(benchmark)}, after Holm's correction."
    if causes := sorted({score.no_interval for score in scores if score.no_interval}):
        yield f"A missing interval means: {listing(causes, joint='or')}."
    lacking: dict[str, list[str]] = {}
    for entry in standings.by_benchmark[benchmark]:
        if entry.missing and entry.whole_tasks:
            lacking.setdefault(listing(entry.missing), []).append(entry.name)
    for tasks, names in lacking.items():
        whose = listing(names, 3)
        yield f"The partial mean of {whose} leaves out {tasks}: it is not a {benchmark.name} score."


def conclusions(standings: Standings, entries: Sequence[Entry]) -> Iterator[str]:
    """Each entry's average, and what the tests say of each pair's."""
    for entry in entries:
        score, name = standings.mean(entry), entry.benchmark.name
        if score is None:
            yield f"{entry.name} has no whole task, so it has no {name} score."
            continue
        figure = points(score.value) + f" ({span(score)})" * bool(span(score))
        if entry.missing:
            tasks = f"{counted(len(entry.whole_tasks), 'task')}, without {listing(entry.missing)}"
            yield f"{entry.name}: partial mean {figure} over {tasks}."
        else:
            yield f"{entry.name}: {name} score {figure}."
    for c in standings.comparisons:
        if c.level in ("overall", "partial") and c.category == entries[0].benchmark.name:
            relation = (
                "cannot be told apart from" if c.verdict == "unclear" else f"is {c.verdict} than"
            )
            where = " on the tasks that both have" * (c.level == "partial")
            figure = points(c.delta, signed=True) + f" ({span(c)})" * bool(span(c))
            yield f"{c.model} {relation} {c.baseline}{where}: {figure}."
