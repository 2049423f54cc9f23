"""With many labels or seeds, the delta method stands in for resampling whole tables."""

import numpy as np
import pytest
import textbook
from scipy import stats
from textbook import estimate_difference, made_slice, sample_of

import glue_diag
from glue_diag.stats import linear
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import estimate_score
from glue_diag.stats.metrics import ACCURACY, MACRO_F1, MCC

from made import write_rows

LABELS = 24
DRAWS = Draws(4000, 0)


@pytest.mark.parametrize(("metric", "plain"), [(MCC, textbook.r3), (ACCURACY, textbook.accuracy)])
@pytest.mark.parametrize("right", [0.5, 0.995, 1])
def test_an_interval_is_that_of_the_plain_recipe(metric, plain, right):
    data = made_slice(600, [right], LABELS)
    sample = sample_of(metric, *data, labels=LABELS)
    assert linear.is_too_large(sample.seeds)
    scores = plain(textbook.bootstrap(*data, resamples=4000, labels=LABELS))
    low, high = textbook.expanded_interval(scores, 600)
    estimate = estimate_score(sample, DRAWS, 0.95)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=(high - low) / 10)


@pytest.mark.parametrize("metric", [MCC, MACRO_F1], ids=lambda metric: metric.name)
def test_a_difference_is_that_of_the_whole_tables(metric, monkeypatch):
    gold, family, a, b = made_slice(700, [0.7, 0.68], LABELS)

    def compared():
        samples = (sample_of(metric, gold, family, answers, labels=LABELS) for answers in (a, b))
        estimate, p = estimate_difference(*samples, DRAWS, 0.95)
        return estimate.low, estimate.high, p

    *interval, p = compared()
    monkeypatch.setattr(linear, "TALLEST", 1000)
    *whole_interval, whole_p = compared()
    assert interval == pytest.approx(whole_interval, abs=0.004)
    assert 0.01 < whole_p < 0.9
    assert p == pytest.approx(whole_p, abs=0.03)


@pytest.mark.parametrize(("fixed", "broken"), [(9, 2), (40, 25), (30, 30)])
def test_the_test_of_accuracy_is_still_the_sign_test(fixed, broken):
    rows = np.arange(2000)
    gold = rows % LABELS
    wrong = [rows < fixed, (rows >= fixed) & (rows < fixed + broken)]
    samples = (sample_of(ACCURACY, gold, rows, (gold + w) % LABELS, labels=LABELS) for w in wrong)
    exact = stats.binomtest(fixed, fixed + broken).pvalue
    assert estimate_difference(*samples, DRAWS, 0.95)[1] == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize(("rows", "named"), [(500, False), (600, True)])
def test_the_signature_names_the_method_where_it_is_used(tmp_path, rows, named):
    gold = [f"intent {row % LABELS}" for row in range(rows)]
    suite = write_rows(tmp_path / "s.tsv", ["label"], zip(gold))
    answers = [gold[row - (row % 5 == 0)] for row in range(rows)]
    analysis = glue_diag.analyze({"m": answers}, suite, resamples=100)
    assert ("+linear" in analysis.signature) == named
