"""Rows that deserve a second look."""

import numpy as np

from glue_diag.analysis.results import Results
from glue_diag.stats.arrays import Ints, Mask
from glue_diag.suites.suite import Suite

FEWEST_MODELS = 3
CONFIDENT = 0.9


def same_text(suite: Suite) -> Ints:
    """A number for each row, which rows with exactly the same text share."""
    group = np.zeros(len(suite), np.int64)
    for codes in suite.sentences:
        group = np.unique(group * (codes.max() + 2) + codes + 1, return_inverse=True)[1]
    textless = np.all([codes < 0 for codes in suite.sentences], axis=0)
    return np.where(textless, len(suite) + np.arange(len(suite)), group)


def conflicting_gold(suite: Suite) -> Mask:
    """The rows whose text also occurs with another gold label."""
    group, labelled = same_text(suite), suite.gold >= 0
    lowest, highest = np.full(group.max() + 1, len(suite.labels)), np.full(group.max() + 1, -1)
    np.minimum.at(lowest, group[labelled], suite.gold[labelled])
    np.maximum.at(highest, group[labelled], suite.gold[labelled])
    return np.asarray(labelled & (lowest < highest)[group])


def confidently_wrong(results: Results) -> Mask:
    """The rows where enough models, with all their seeds, give one wrong answer and are sure of it.

    The gold label may be at fault, or the models may share a weakness.
    """
    models = results.models
    sure = [model.confidence >= CONFIDENT for model in models if model.confidence is not None]
    if len(sure) < FEWEST_MODELS:
        return np.zeros(len(results.suite), bool)
    alike = [run.answers == models[0].answers for model in models for run in model.runs]
    return np.asarray(np.all([results.all_wrong, *sure, *alike], axis=0))
