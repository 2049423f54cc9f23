"""The corrections for small tasks and for many entries. The margins hold for any seed."""

import json

import numpy as np
import pytest
from made_benchmark import GLUE, write_glue, write_glue_gold
from scipy import stats

import glue_diag

RESAMPLES = 20_000


def labels(task, rows, wrong=0):
    """A two-way task's gold labels, or answers that miss the first `wrong` of them."""
    return [GLUE[task][(row + (row < wrong)) % 2] for row in range(rows)]


def expected_width(sizes):
    """The width of the 95% interval in docs/methods.md, for a mean of accuracies of one half."""
    # Under the Bayesian bootstrap an accuracy is a beta variable. The prior adds half a row.
    accuracies = [stats.beta(rows / 2 + 0.25, rows / 2 + 0.25) for rows in sizes]
    variances = np.array([accuracy.var() for accuracy in accuracies])
    degrees = variances.sum() ** 2 / np.sum(variances**2 / (np.array(sizes) - 1))
    tail = stats.norm.cdf(stats.t.ppf(0.025, degrees) * np.sqrt((degrees + 1) / degrees))
    random = np.random.default_rng(0)
    means = np.mean([accuracy.rvs(200_000, random) for accuracy in accuracies], axis=0)
    return np.quantile(means, 1 - tail) - np.quantile(means, tail)


@pytest.mark.parametrize(
    "sizes",
    [
        pytest.param({"SST-2": 6, "QNLI": 6, "RTE": 6, "WNLI": 6}, id="equal tasks add up"),
        pytest.param({"SST-2": 400, "WNLI": 6}, id="a small task decides"),
    ],
)
def test_a_mean_of_tasks_has_the_welch_satterthwaite_degrees_of_freedom(sizes, tmp_path):
    gold = write_glue_gold(tmp_path, {task: labels(task, rows) for task, rows in sizes.items()})
    answers = {task: labels(task, rows, wrong=rows // 2) for task, rows in sizes.items()}
    scores = glue_diag.score_benchmark({"m": answers}, gold, resamples=RESAMPLES).scores
    (mean,) = scores[scores.level == "partial"].itertuples()
    assert mean.value == 0.5
    assert mean.high - mean.low == pytest.approx(expected_width(list(sizes.values())), rel=0.05)


@pytest.mark.parametrize(
    ("mistakes", "tied_with"),
    [
        pytest.param({"b": 6}, [], id="1/32 alone"),
        pytest.param({"b": 6, "c": 6, "d": 6}, ["b", "c", "d"], id="3/32 as the least of three"),
        pytest.param({"b": 6, "c": 30, "d": 30}, [], id="1/32 as the greatest of three"),
    ],
)
def test_ranks_are_told_apart_after_holms_correction(mistakes, tied_with, run, tmp_path):
    """A perfect entry beats one with six mistakes by a sign test's p of 2 / 2**6."""
    write_glue_gold(tmp_path / "gold", {"RTE": labels("RTE", 80)})
    for name, wrong in {"a": 0, **mistakes}.items():
        write_glue(tmp_path / "entries" / name, {"RTE": labels("RTE", 80, wrong)})
    options = "--gold", "gold", "-o", "site", "--resamples", RESAMPLES
    outcome = run("benchmark", "leaderboard", "entries", *options)
    assert outcome.code == 0, outcome.err
    first = json.loads((tmp_path / "site/results.json").read_text(encoding="utf-8"))["ranks"][0]
    assert (first["model"], first["best"], first["worst"]) == ("a", 1, 1 + len(tied_with))
    assert sorted(first["tied_with"]) == tied_with
