"""The intervals and tests of benchmark scores, against slow definitions and by simulation."""

import numpy as np
import pytest
from made_benchmark import GLUE, make_answers, make_truth, write_glue_gold
from scipy.stats import binomtest, pearsonr, spearmanr

import glue_diag
from glue_diag.stats import task_metrics as tasks
from glue_diag.stats.averages import Resampled, exchanges, mean_of
from glue_diag.stats.correlation import PEARSON, SPEARMAN, correlation_table, reweighted_sums
from glue_diag.stats.counts import count_groups
from glue_diag.stats.draws import Draws
from glue_diag.stats.intervals import Sample, resample
from glue_diag.stats.metrics import ACCURACY

TRIALS = 150


class WholeWeights:
    """Stands in for a generator, so that weighting rows is the same as repeating them."""

    def __init__(self, weights):
        self.weights = weights

    def standard_exponential(self, shape):
        return self.weights.astype(float).reshape(shape)


def test_reweighted_correlations_are_those_of_the_repeated_rows():
    random = np.random.default_rng(0)
    gold = random.integers(0, 6, 40).astype(float)
    answers = (gold + random.normal(size=40)).round()
    weights = random.integers(0, 4, (40, 5))
    sums = reweighted_sums(gold, answers, 5, WholeWeights(weights))
    repeated = [(gold.repeat(column), answers.repeat(column)) for column in weights.T]
    assert PEARSON.compute(sums) == pytest.approx([pearsonr(*rows)[0] for rows in repeated])
    assert SPEARMAN.compute(sums) == pytest.approx([spearmanr(*rows)[0] for rows in repeated])


def similarities(random, n):
    gold = random.integers(0, 26, n) / 5
    return gold, gold + random.normal(0, 0.8, n)


def options(random, passages):
    """A third of the passages are hard, so that their options err together."""
    passage = np.repeat(np.arange(passages), 12)
    gold = random.integers(0, 2, len(passage))
    wrong = (
        random.random(len(passage)) < np.where(random.random(passages) < 0.3, 0.4, 0.03)[passage]
    )
    return tasks.option_table(gold, gold ^ wrong, np.arange(len(passage)) // 4, passage), len(gold)


def entities(random, passages):
    exact = np.repeat(random.random(passages) < 0.75, 2)
    f1 = np.where(exact, 1, random.choice([0, 0.5], len(exact)))
    return tasks.entity_table(f1, exact.astype(float), np.arange(len(f1)) // 2), len(f1)


def classes(random, rows):
    gold = random.choice(3, rows, p=[0.5, 0.4, 0.1])
    answers = np.where(random.random(rows) < 0.8, gold, random.integers(0, 3, rows))
    return count_groups(gold, answers, np.arange(rows), 3), rows


def covers(resampled, truth):
    estimate = resampled.estimate(0.95)
    return estimate.low <= truth <= estimate.high


def test_intervals_hold_the_true_scores_and_their_mean():
    random = np.random.default_rng(1)
    files = [
        (options, 40, (tasks.OPTION_F1, tasks.QUESTION_MATCH)),
        (entities, 50, (tasks.TOKEN_F1, tasks.ENTITY_MATCH)),
        (classes, 56, (tasks.CLASS_F1, tasks.POSITIVE_F1)),
    ]
    truths = []
    for make, _, metrics in files:
        total = make(random, 40_000)[0].sum(axis=1)
        truths.append([metric.compute(total) for metric in metrics])
    population = similarities(random, 40_000)
    truths.append([pearsonr(*population)[0], spearmanr(*population)[0]])
    hits = []
    for trial in range(TRIALS):
        scores = []
        for number, (make, size, metrics) in enumerate(files):
            (table, rows), draws = make(random, size), Draws(300, 4 * trial + number)
            samples = [Sample(metric, [table], rows) for metric in metrics]
            scores.append([Resampled.of(sample, *resample([sample], draws)) for sample in samples])
        rows = similarities(random, 60)
        sums = reweighted_sums(*rows, 300, random) + PEARSON.prior(None, draws.priors[1])
        samples = [Sample(metric, [correlation_table(*rows)], 60) for metric in (PEARSON, SPEARMAN)]
        scores.append([Resampled.of(sample, sample.metric.compute(sums)) for sample in samples])
        means = [mean_of(pair, independent=False) for pair in scores]
        every = [*(s for pair in scores for s in pair), *means, mean_of(means, independent=True)]
        true = [*np.ravel(truths), *np.mean(truths, axis=1), np.mean(truths)]
        hits.append(list(map(covers, every, true)))
    coverage = np.mean(hits, axis=0)
    assert coverage.min() >= 0.89
    assert 0.93 <= coverage.mean() <= 0.975


def test_tasks_are_resampled_independently(tmp_path):
    """Three tasks with the very same rows: shared draws would leave their mean as wide as each."""
    names = ("SST-2", "WNLI", "QNLI")
    truth = make_truth({"SST-2": GLUE["SST-2"]}, 400)
    answers = make_answers({"SST-2": GLUE["SST-2"]}, truth)

    def thrice(column):
        return {name: [GLUE[name][int(label)] for label in column["SST-2"]] for name in names}

    gold = write_glue_gold(tmp_path, thrice(truth))
    scores = glue_diag.score_benchmark({"a": thrice(answers)}, gold, resamples=4000).scores
    mean, *each = scores.high - scores.low
    error = (scores.value[0] * (1 - scores.value[0]) / 400) ** 0.5
    assert each == pytest.approx([2 * 1.96 * error] * 3, rel=0.08)
    assert mean == pytest.approx(2 * 1.96 * error / 3**0.5, rel=0.08)


@pytest.mark.parametrize(("fixed", "broken"), [(4, 0), (9, 2), (700, 640)])
def test_the_test_of_accuracy_is_the_sign_test_whoever_else_is_in_the_sum(fixed, broken):
    rows = np.arange(3000)
    gold = rows % 2
    wrong = [rows < fixed, (rows >= fixed) & (rows < fixed + broken), rows % 3 == 0]
    tables = [count_groups(gold, gold ^ mask, rows, 2) for mask in wrong]
    exact = binomtest(fixed, fixed + broken).pvalue
    for given, pair in ((tables[:2], (0, 1)), (tables[::-1], (1, 2))):
        ((test,),) = exchanges([ACCURACY], given, [pair], Draws(4000, 0))
        assert test.p == pytest.approx(exact, abs=0.02)


def test_equally_good_correlations_on_different_scales_raise_few_alarms():
    random = np.random.default_rng(2)
    alarms = []
    for trial in range(TRIALS):
        gold = random.integers(0, 26, 80) / 5
        tables = [correlation_table(gold, (gold + random.normal(size=80)) * s) for s in (1, 0.2)]
        (tests,) = exchanges([PEARSON, SPEARMAN], tables, [(0, 1)], Draws(200, trial))
        alarms.append([test.p <= 0.05 for test in tests])
    assert 0.02 <= np.mean(alarms) <= 0.08
