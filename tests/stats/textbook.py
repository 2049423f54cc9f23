"""Slow, plain definitions to hold the fast ones to, and made-up slices to try them on."""

from itertools import product

import numpy as np
from scipy import stats

from glue_diag.stats.counts import LabelTally
from glue_diag.stats.estimates import resample_difference
from glue_diag.stats.intervals import Sample


def made_slice(families, accuracies, labels=3, seed=0):
    """Gold labels, each row's family, and the answers of a model for each accuracy."""
    random = np.random.default_rng(seed)
    family = np.repeat(np.arange(families), random.geometric(0.4, families))
    gold = random.integers(labels, size=len(family))
    wrong = (gold + random.integers(1, labels, (len(accuracies), len(gold)))) % labels
    right = random.random(wrong.shape) < np.array(accuracies)[:, None]
    return gold, family, *np.where(right, gold, wrong)


def sample_of(metric, gold, family, *seeds, labels=3):
    return Sample(metric, [LabelTally(gold, seed, family, labels) for seed in seeds], len(gold))


def estimate_difference(baseline, model, draws, confidence):
    difference = resample_difference(baseline, model, draws)
    return difference.estimate(confidence), difference.p


def r3(matrices):
    """From confusion matrices on the last two axes."""
    gold, answers, n = matrices.sum(-1), matrices.sum(-2), matrices.sum((-1, -2))
    above = n * np.einsum("...ii", matrices) - (gold * answers).sum(-1)
    below = (n**2 - (gold**2).sum(-1)) * (n**2 - (answers**2).sum(-1))
    return above / np.sqrt(np.where(below > 1e-9, below, np.inf))


def accuracy(matrices):
    return np.einsum("...ii", matrices) / matrices.sum((-1, -2))


def bootstrap(gold, family, *models, resamples, labels=3):
    """Tables of gold × each model's answer, with a weight per family and a Gamma draw per cell."""
    random, k = np.random.default_rng(1), family.max() + 1
    tables = np.zeros((k, *[labels] * (1 + len(models))))
    np.add.at(tables, (family, gold, *models), 1)
    sums = np.tensordot(random.exponential(size=(resamples, k)), tables, 1)
    occurring = np.unique(gold)
    cells = sums[:, occurring]
    sums[:, occurring] += random.gamma(0.5 / cells[0].size, size=cells.shape) * len(gold) / k
    return sums


def expanded_interval(scores, families):
    t = stats.t.ppf(0.975, families - 1)
    q = stats.norm.cdf(-np.sqrt(families / (families - 1)) * t)
    return np.quantile(scores, [q, 1 - q])


def score_of(metric, gold, answers, labels=3):
    matrix = np.zeros((labels, labels))
    np.add.at(matrix, (gold, answers), 1)
    return metric(matrix)


def enumerated_p(metric, gold, family, a, b):
    """Every way of exchanging the two models' answers, family by family."""
    swaps = (np.array(swap)[family] for swap in product([False, True], repeat=family.max() + 1))
    differences = np.abs(
        [
            score_of(metric, gold, np.where(swap, a, b))
            - score_of(metric, gold, np.where(swap, b, a))
            for swap in swaps
        ]
    )
    return np.mean(differences >= differences[0] - 1e-12)


def holm_rejects(p_values, alpha):
    rejected = set()
    for rank, index in enumerate(np.argsort(p_values)):
        if p_values[index] * (len(p_values) - rank) > alpha:
            break
        rejected.add(index)
    return rejected
