"""Does the cost stay in proportion with many labels and seeds, and do the intervals still hold?

The suites are made up: short sentence pairs, each with one of many labels and one of ten topics.
Exits with 1 if a target is missed. docs/performance.md has the results.
"""

import argparse
import tempfile
from pathlib import Path

from speed import GLUE_DIAG, Cost, apart, cost, verdict

ROWS = 100_000
MOST_MIB = 1024


def write_files(folder: Path, rows: int, labels: int, runs: int) -> None:
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    gold = random.integers(labels, size=rows)
    names = np.array([f"intent_{number}" for number in range(labels)])
    words = random.integers(5000, size=(rows, 6))
    words[:, 0] = np.where(random.random(rows) < 0.5, gold, words[:, 0])
    texts = [" ".join(f"w{word}" for word in row) for row in words.tolist()]
    topics = [f"topic {number}" for number in random.integers(10, size=rows)]
    sentences = {"premise": [f"Case {row}" for row in range(rows)], "hypothesis": texts}
    suite = pd.DataFrame({**sentences, "label": names[gold], "phenomenon": topics})
    suite.to_csv(folder / "suite.tsv", sep="\t", index_label="id")
    for run in range(runs):
        answers = np.where(random.random(rows) < 0.8, gold, random.integers(labels, size=rows))
        frame = pd.DataFrame({"prediction": names[answers]})
        frame.to_csv(folder / f"run{run}.tsv", sep="\t", index_label="id")


def measure(command: str, rows: int, labels: int, seeds: int = 1) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(write_files, folder, rows, labels, 1 + seeds)
        suite, runs = folder / "suite.tsv", [folder / f"run{run}.tsv" for run in range(1 + seeds)]
        models = [runs[0], *(f"new={path}" for path in runs[1:])]
        if command == "audit":
            spent = cost([*GLUE_DIAG, "suite", "audit", suite])
        else:
            spent = cost([*GLUE_DIAG, "score", *models, "--suite", suite])
    print(f"{command}, {rows:,} rows, {labels} labels, {seeds} seeds: {spent}", flush=True)
    return spent


def fits(spent: Cost) -> bool:
    return verdict(f"{spent.mib:.0f} MiB", f"under {MOST_MIB}", spent.mib < MOST_MIB)


def tenfold(command: str, rows: int) -> bool:
    few, many = (measure(command, rows, labels) for labels in (50, 500))
    ratio = many.cpu / few.cpu
    return verdict(f"{ratio:.1f} times the CPU time", "at most 12", ratio <= 12) & fits(many)


def coverage(trials: int = 1000, labels: int = 77) -> bool:
    """Draw test sets from a population with uneven labels, and see whether its score is held."""
    import numpy as np

    from glue_diag.stats.counts import LabelTally
    from glue_diag.stats.draws import Draws
    from glue_diag.stats.estimates import estimate_score
    from glue_diag.stats.intervals import Sample
    from glue_diag.stats.metrics import ACCURACY, MACRO_F1, MCC

    random, draws = np.random.default_rng(0), Draws(2000, 0)
    shares, skill = random.dirichlet(np.full(labels, 5)), random.uniform(0.6, 0.98, labels)

    def tally(rows: int) -> LabelTally:
        gold, guesses = random.choice(labels, (2, rows), p=shares)
        answers = np.where(random.random(rows) < skill[gold], gold, guesses)
        return LabelTally(gold, answers, np.arange(rows), labels)

    population, met = tally(2_000_000).total, True
    for rows in (600, 3000):
        drawn = [tally(rows) for _ in range(trials)]
        for metric in (MCC, ACCURACY, MACRO_F1):
            truth = metric.compute(population)
            ends = [estimate_score(Sample(metric, [each], rows), draws, 0.95) for each in drawn]
            held = np.mean([end.low <= truth <= end.high for end in ends])
            figure = f"{metric.title}, {rows:,} rows of {labels} labels: held in {held:.1%}"
            if metric is MACRO_F1:  # With few rows to a label, the score itself is biased.
                print(f"  {figure}")
            else:
                met &= verdict(figure, "at least 93%", held >= 0.93)
    return met


PARTS = {
    "77-labels": lambda: fits(measure("score", ROWS, 77)),
    "500-labels": lambda: tenfold("score", ROWS),
    "small-slices": lambda: tenfold("score", 3000),
    "seeds": lambda: fits(measure("score", 3000, 77, 60)) & fits(measure("score", ROWS, 77, 60)),
    "audit": lambda: tenfold("audit", ROWS),
    "coverage": coverage,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    met = [PARTS[name]() for name in parser.parse_args().only]
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
