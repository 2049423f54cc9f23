"""Point scores and calibration against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sklearn

from glue_diag import GlueDiagError
from glue_diag.stats import calibration
from glue_diag.stats.counts import confusion_matrix, count_groups
from glue_diag.stats.metrics import ACCURACY, MACRO_F1, MCC, R3, metric_named

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@st.composite
def answered(draw):
    """2 to 20 labels; an answer equal to their number is unread."""
    labels = draw(st.integers(2, 20))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(1, 200))
    gold = random.choice(labels, rows, p=random.dirichlet([0.5] * labels))
    guesses = random.integers(labels + draw(st.booleans()), size=rows)
    answers = np.where(random.random(rows) < draw(st.floats(0, 1)), gold, guesses)
    return labels, gold, answers, random


def expected(metric, labels, gold, answers):
    if metric is MACRO_F1:
        read = sorted({*gold, *answers} - {labels})
        return sklearn.f1_score(gold, answers, labels=read, average="macro")
    return (sklearn.matthews_corrcoef if metric is R3 else sklearn.accuracy_score)(gold, answers)


@pytest.mark.parametrize("metric", [R3, ACCURACY, MACRO_F1], ids=lambda metric: metric.name)
@given(answered())
def test_a_score_is_scikit_learns_in_any_row_order_and_any_families(metric, case):
    labels, gold, answers, random = case
    order, families = random.permutation(len(gold)), random.integers(7, size=len(gold))
    counts = count_groups(gold[order], answers[order], families, labels).sum(axis=1)
    assert metric.compute(counts) == pytest.approx(expected(metric, *case[:3]), abs=1e-12)


@given(answered())
def test_the_confusion_matrix_is_scikit_learns_with_a_column_for_unread_answers(case):
    labels, gold, answers, _ = case
    full = sklearn.confusion_matrix(gold, answers, labels=range(labels + 1))
    assert confusion_matrix(gold, answers, labels).tolist() == full[:-1].tolist()


@pytest.mark.parametrize(
    ("gold", "answers", "reason"),
    [
        ([1, 1, 1], [0, 1, 2], "every gold label is the same"),
        ([0, 1, 2], [2, 2, 2], "every answer is the same"),
        ([0, 1, 2], [3, 3, 3], "every answer is the same"),
        ([0, 0, 1, 1], [0, 1, 0, 1], None),
    ],
)
def test_an_r3_of_zero_says_whether_it_is_undefined(gold, answers, reason):
    counts = count_groups(np.array(gold), np.array(answers), np.zeros(len(gold), int), 3)[:, 0]
    assert (R3.compute(counts), R3.undefined(counts)) == (0, reason)


@given(answered())
def test_brier_score_and_log_loss_are_scikit_learns(case):
    labels, gold, _, random = case
    probabilities = random.dirichlet([2] * labels, len(gold))
    squared = sklearn.mean_squared_error(np.eye(labels)[gold], probabilities) * labels
    logarithmic = sklearn.log_loss(gold, probabilities, labels=range(labels))
    assert calibration.brier(gold, probabilities) == pytest.approx(squared)
    assert calibration.log_loss(gold, probabilities) == pytest.approx(logarithmic)


def test_a_probability_of_zero_gives_a_finite_log_loss():
    assert calibration.log_loss(np.array([0]), np.array([[0.0, 1.0]])) == pytest.approx(34.538776)


def test_a_bin_holds_its_upper_edge_and_ece_weights_bins_by_their_rows():
    probabilities = np.array([[0.7, 0.3], [0.35, 0.65], [0.75, 0.25], [0.0, 1.0]])
    bins = calibration.reliability(np.array([0, 0, 0, 0]), probabilities)
    assert [(b.high, b.n, b.accuracy) for b in bins] == [(0.7, 2, 0.5), (0.8, 1, 1), (1, 1, 0)]
    assert calibration.expected_error(bins) == pytest.approx((2 * 0.175 + 0.25 + 1) / 4)


def test_the_matthews_correlation_is_r3_only_with_three_labels():
    assert (metric_named("MCC", 3), metric_named("MCC", 2)) == (R3, MCC)
    assert metric_named("Macro-F1", 2) == MACRO_F1
    with pytest.raises(GlueDiagError, match="not a metric for a suite with 2 labels"):
        metric_named("r3", 2)
