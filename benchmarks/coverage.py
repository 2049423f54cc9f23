"""Do the intervals hold the truth, and how often do the tests raise a false alarm?

A slice's families, with a real model's answers, stand for the population. Each draw takes as many
families again, with replacement, and is passed to the functions that `glue-diag score` uses.
Exits with 1 if a target is missed. docs/methods.md has the results.
"""

import argparse
import csv
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import reference

import glue_diag
from glue_diag.analysis.settings import Settings
from glue_diag.analysis.shortcuts import find_shortcuts
from glue_diag.linguistics.cues import cue_slices
from glue_diag.runs.options import CONFIDENCE
from glue_diag.runs.run import Model, Run
from glue_diag.stats.chance import below_chance_p
from glue_diag.stats.counts import count_groups, split_counts
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import estimate_score, resample_difference
from glue_diag.stats.intervals import Sample
from glue_diag.stats.means import sum_groups
from glue_diag.stats.metrics import ACCURACY, MACRO_F1, R3, mean_metric
from glue_diag.stats.significance import holm
from glue_diag.stats.tally import Tally

ALPHA = Settings().alpha
SEED_POOL = 200
WORST_SEED = 0.4
"""A made-up seed takes CBoW's answers on a share of the families, from none up to this."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    lowest: float = -math.inf
    highest: float = math.inf

    @property
    def met(self) -> bool:
        return self.lowest <= self.value <= self.highest

    def __str__(self) -> str:
        bounds = ((">=", self.lowest), ("<=", self.highest))
        target = ", ".join(f"{sign} {end:g}" for sign, end in bounds if math.isfinite(end))
        verdict = ("met" if self.met else "MISSED") if target else ""
        return f"{self.name:<76}{self.value:6.3f}  {target:<18}{verdict}".rstrip()


class Simulation:
    def __init__(self, draws: int, resamples: int, models: Sequence[str]):
        self.repeats, self.models = draws, models
        self.draws = Draws(resamples, seed=0)
        self.random = np.random.default_rng(0)
        self.suite = glue_diag.load_suite(reference.SUITE)
        self.answers = {name: self._read(name) for name in (*models, "cbow")}
        self.broad = [s for s in self.suite.slices if s.level in ("overall", "category")]
        self.phenomena = [s for s in self.suite.slices if s.level == "phenomenon"]
        self.levels = {"overall and categories": self.broad, "phenomena": self.phenomena}
        self.families = {
            part: np.unique(self.suite.families[part.rows], return_inverse=True)[1]
            for part in self.suite.slices
        }

    def _read(self, model: str):
        with reference.predictions(model).open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t")
            return np.array([self.suite.labels.index(row["prediction"]) for row in rows])

    def tables(self, answers, part):
        gold, labels = self.suite.gold[part.rows], len(self.suite.labels)
        return count_groups(gold, answers[part.rows], self.families[part], labels)

    def redrawn(self, *populations) -> Iterator[list]:
        """The same families, drawn with replacement, from each population."""
        families = populations[0].shape[-1]
        for chosen in self.random.integers(families, size=(self.repeats, families)):
            yield [population[..., chosen] for population in populations]

    def seed_pool(self, model: str) -> list:
        shares = self.random.uniform(0, WORST_SEED, (SEED_POOL, 1))
        spoilt = self.random.random((SEED_POOL, self.suite.family_count)) < shares
        return list(
            np.where(spoilt[:, self.suite.families], self.answers["cbow"], self.answers[model])
        )

    def groups(self, pool, part, seeds: int, count: int) -> Iterator[list[Sample]]:
        """Groups of fresh seeds on fresh families."""
        population = np.array([self.tables(answers, part) for answers in pool])
        for (chosen,) in self.redrawn(np.arange(population.shape[-1])):
            picks = self.random.choice(len(pool), (count, seeds), replace=False)
            yield [sample(R3, *population[pick][..., chosen]) for pick in picks]


def sample(metric, *seeds) -> Sample:
    return Sample(metric, list(map(Tally, seeds)), int(split_counts(seeds[0])[1].sum()))


def held(estimates: Iterable, truth: float) -> tuple[float, float, float]:
    """The coverage and mean width of the intervals, and the share of draws that got none."""
    every = list(estimates)
    low, high = np.array([(e.low, e.high) for e in every if e.no_interval is None]).T
    covered = (low - 1e-12 <= truth) & (truth <= high + 1e-12)
    return covered.mean(), (high - low).mean(), 1 - len(low) / len(every)


def scores(sim: Simulation, metric=R3) -> Iterator[Figure]:
    def measure(model, part):
        population = sim.tables(sim.answers[model], part)
        samples = (sample(metric, *drawn) for drawn in sim.redrawn(population))
        estimates = (estimate_score(each, sim.draws, CONFIDENCE) for each in samples)
        return held(estimates, sample(metric, population).value)

    for model in sim.models:
        yield from coverage_figures(sim, f"{metric.title}, {model}", partial(measure, model))


def coverage_figures(sim: Simulation, name: str, measure: Callable) -> Iterator[Figure]:
    broad = np.mean([measure(part)[0] for part in sim.broad])
    covered, width, none = np.array([measure(part) for part in sim.phenomena]).T
    yield Figure(f"{name}: coverage, overall and categories", broad, 0.93, 0.97)
    yield Figure(f"{name}: coverage, phenomena", covered.mean(), 0.93, 0.98)
    yield Figure(f"{name}: coverage, worst phenomenon", covered.min(), 0.80)
    yield Figure(f"{name}: width, phenomena", width.mean(), highest=0.60)
    if none.any():
        yield Figure(f"{name}: draws with one gold label and no interval", none.mean())


def differences(sim: Simulation) -> Iterator[Figure]:
    def measure(model, part):
        before, after = (sim.tables(sim.answers[name], part) for name in (sim.models[0], model))
        estimates = (
            resample_difference(sample(R3, a), sample(R3, b), sim.draws).estimate(CONFIDENCE)
            for a, b in sim.redrawn(before, after)
        )
        return held(estimates, sample(R3, after).value - sample(R3, before).value)[0]

    for model in sim.models[1:]:
        for level, parts in sim.levels.items():
            covered = [measure(model, part) for part in parts]
            yield Figure(f"Difference, {model}: coverage, {level}", np.mean(covered), 0.93)
        yield Figure(f"Difference, {model}: coverage, worst phenomenon", min(covered))


def seeds(sim: Simulation) -> Iterator[Figure]:
    def measure(pool, part):
        truth = sample(R3, *(sim.tables(answers, part) for answers in pool)).value
        groups = sim.groups(pool, part, seeds=5, count=1)
        return held((estimate_score(group, sim.draws, CONFIDENCE) for (group,) in groups), truth)[0]

    for model in sim.models:
        pool = sim.seed_pool(model)
        lowest = min(measure(pool, part) for part in sim.broad)
        yield Figure(f"5 seeds, {model}: lowest coverage, overall and categories", lowest, 0.92)


def alarm_rate(sim: Simulation, pairs: Iterable[Sequence[Sample]]) -> float:
    p = [resample_difference(*pair, sim.draws).p for pair in pairs]
    return float(np.mean(np.array(p) <= ALPHA))


def alarms(sim: Simulation) -> Iterator[Figure]:
    """Two real models, exchanged at random in each family, so that neither is better."""

    def exchanged(part):
        populations = (sim.tables(sim.answers[name], part) for name in sim.models[:2])
        for a, b in sim.redrawn(*populations):
            swap = sim.random.random(a.shape[1]) < 0.5
            yield sample(R3, np.where(swap, a, b)), sample(R3, np.where(swap, b, a))

    for level, parts in sim.levels.items():
        rate = np.mean([alarm_rate(sim, exchanged(part)) for part in parts])
        yield Figure(f"False alarms, single runs: {level}", rate, highest=0.06)


def seed_alarms(sim: Simulation) -> Iterator[Figure]:
    """Two groups of seeds from one pool."""
    pool = sim.seed_pool(sim.models[0])
    for size in (2, 3, 5):
        for level, parts in sim.levels.items():
            rate = np.mean([alarm_rate(sim, sim.groups(pool, part, size, 2)) for part in parts])
            yield Figure(f"False alarms, {size} seeds a side: {level}", rate, highest=0.06)


def chance(sim: Simulation) -> Iterator[Figure]:
    """How often a model that guesses is called below chance on any slice of a level."""
    rows = np.arange(len(sim.suite))
    units = {"row": rows, "pair": np.minimum(rows, sim.suite.partners)}
    levels = {"categories": sim.broad[1:], "phenomena": sim.phenomena}
    for unit, shared in (units | {"family": sim.suite.families}).items():
        # Guesses follow a real model's mix of answers.
        guesses = sim.random.choice(sim.answers[sim.models[0]], (sim.repeats, len(rows)))[:, shared]
        for level, parts in levels.items():
            p = (
                [below_chance_p([Tally(sim.tables(row, part))]) for part in parts]
                for row in guesses
            )
            rate = np.mean([min(holm(each)) <= ALPHA for each in p])
            yield Figure(
                f"Below chance, one guess per {unit}: any of the {level}", rate, highest=0.06
            )

    family = np.repeat(np.arange(15), sim.random.geometric(0.25, 15))
    gold, *guesses = sim.random.integers(3, size=(1 + sim.repeats, 15))[:, family]
    p = np.array([below_chance_p([Tally(count_groups(gold, row, family, 3))]) for row in guesses])
    yield Figure(
        "Below chance, 15 uneven families, each one gold and one guess", (p <= ALPHA).mean()
    )


def graded(sim: Simulation) -> Iterator[Figure]:
    """The mean of a score per row, as in a harness's logs: the probability of the gold label."""
    metric = mean_metric("graded", "Graded")

    def drawn(sums):
        return Sample(metric, [Tally(sums)], int(sums[1].sum()))

    def measure(values, part):
        population = sum_groups(values[part.rows], sim.families[part])
        estimates = (
            estimate_score(drawn(sums), sim.draws, CONFIDENCE)
            for (sums,) in sim.redrawn(population)
        )
        return held(estimates, drawn(population).value)

    for model in sim.models:
        with reference.predictions(model).open(encoding="utf-8") as file:
            rows = zip(csv.DictReader(file, delimiter="\t"), sim.suite.gold, strict=True)
            values = np.array([float(row[f"p_{sim.suite.labels[gold]}"]) for row, gold in rows])
        yield from coverage_figures(sim, f"Graded, {model}", partial(measure, values))


def shortcuts(sim: Simulation) -> Iterator[Figure]:
    """How often a shortcut is named where errors depend on the gold label alone."""
    suite, cues = sim.suite, cue_slices(sim.suite)
    for unit, shared in (("row", np.arange(len(suite))), ("family", suite.families)):
        named = 0
        for _ in range(sim.repeats):
            rates = sim.random.uniform(0.03, 0.9, len(suite.labels))
            wrong = sim.random.random(len(suite))[shared] < rates[suite.gold]
            model = Model("made", (Run((suite.gold + wrong) % len(suite.labels)),))
            named += any(find_shortcuts(suite, cues, model, Settings()))
        yield Figure(f"False shortcuts, one draw per {unit}", named / sim.repeats, highest=0.06)


PARTS = {
    "r3": scores,
    "accuracy": lambda sim: scores(sim, ACCURACY),
    "macro-f1": lambda sim: scores(sim, MACRO_F1),
    "differences": differences,
    "seeds": seeds,
    "alarms": alarms,
    "seed-alarms": seed_alarms,
    "chance": chance,
    "graded": graded,
    "shortcuts": shortcuts,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--draws", type=int, default=1000, help="for each slice")
    parser.add_argument("--resamples", type=int, default=2000, help="for each interval and test")
    parser.add_argument("--models", type=int, choices=(2, 3, 4), default=4, help="how many")
    options = parser.parse_args()
    reference.require()
    models, missed = reference.MODELS[: options.models], False
    for name in options.only:
        # A simulation each, so that a part gives the same figures when it is run alone.
        for figure in PARTS[name](Simulation(options.draws, options.resamples, models)):
            print(figure, flush=True)
            missed |= not figure.met
    raise SystemExit(int(missed))


if __name__ == "__main__":
    main()
