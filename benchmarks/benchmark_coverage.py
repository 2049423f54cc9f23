"""Do STS-B's intervals hold the truth, for a score and for the difference of two?

Gold and two models' answers are made up. The models share part of their error, and miss a tenth of
the pairs widely. docs/benchmark.md has the results.
"""

import argparse

import numpy as np
from scipy.stats import pearsonr, spearmanr

from glue_diag.runs.options import CONFIDENCE
from glue_diag.stats.correlation import CorrelationTally
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import resample_difference, resample_score
from glue_diag.stats.intervals import Sample
from glue_diag.stats.metrics import PEARSON, SPEARMAN, mean_of_metrics

POPULATION = 1_000_000


def made_up(random: np.random.Generator, rows: int) -> tuple[np.ndarray, list[np.ndarray]]:
    def error(spread: float) -> np.ndarray:
        return random.normal(0, spread, rows) * np.where(random.random(rows) < 0.1, 3, 1)

    gold, shared = random.integers(0, 26, rows) / 5, error(0.4)
    return gold, [np.clip(gold + shared + error(spread), 0, 5) for spread in (0.5, 0.35)]


def resampled(gold: np.ndarray, models: list[np.ndarray], draws: Draws) -> list:
    """Pearson, Spearman and their mean: the second model's, then its lead over the first."""
    old, new = (CorrelationTally(gold, answers) for answers in models)
    metrics = PEARSON, SPEARMAN, mean_of_metrics([PEARSON, SPEARMAN])
    pairs = [(Sample(m, [old], len(gold)), Sample(m, [new], len(gold))) for m in metrics]
    scores = [resample_score(after, draws) for _, after in pairs]
    return scores + [resample_difference(before, after, draws) for before, after in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[150, 1500])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--resamples", type=int, default=500)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    gold, models = made_up(random, POPULATION)
    both = np.array([[pearsonr(gold, m)[0], spearmanr(gold, m)[0]] for m in models])
    old, new = np.column_stack([both, both.mean(axis=1)])
    truths = [*new, *(new - old)]
    print("Rows | Pearson, Spearman, their mean | the same for a difference")
    for rows in options.rows:
        hits = []
        for seed in range(options.draws):
            figures = resampled(*made_up(random, rows), Draws(options.resamples, seed))
            ends = [figure.estimate(CONFIDENCE) for figure in figures]
            hits.append([e.low <= truth <= e.high for e, truth in zip(ends, truths, strict=True)])
        shares = [f"{share:.1%}" for share in np.mean(hits, axis=0)]
        print(rows, "|", *shares[:3], "|", *shares[3:], flush=True)


if __name__ == "__main__":
    main()
