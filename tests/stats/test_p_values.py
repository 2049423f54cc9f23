"""The paired test, the test against chance and Holm's correction."""

import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from textbook import estimate_difference, made_slice, sample_of

from glue_diag.stats.chance import below_chance_p, below_guessing_p
from glue_diag.stats.counts import LabelTally
from glue_diag.stats.draws import Draws
from glue_diag.stats.metrics import ACCURACY, R3
from glue_diag.stats.significance import holm, tail_p

DRAWS = Draws(10_000, 0)


def p_value(metric, gold, family, a, b, draws=DRAWS):
    samples = (sample_of(metric, gold, family, answers) for answers in (a, b))
    return estimate_difference(*samples, draws, 0.95)[1]


@pytest.mark.parametrize(("metric", "plain"), [(R3, textbook.r3), (ACCURACY, textbook.accuracy)])
@pytest.mark.parametrize("families", range(1, 10))
def test_a_small_case_agrees_with_exact_enumeration(metric, plain, families):
    data = made_slice(families, [0.9, 0.4], seed=families)
    assert p_value(metric, *data) == textbook.enumerated_p(plain, *data)


# SciPy 1.13 overflows when it counts the permutations, and then samples them as it should.
@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning:scipy.stats")
@pytest.mark.parametrize(("families", "right"), [(30, 0.6), (200, 0.66), (1500, 0.68)])
def test_a_large_case_agrees_with_scipy(families, right):
    gold, family, a, b = made_slice(families, [0.7, right])
    scipys = stats.permutation_test(
        [np.bincount(family, (gold == a) * 1.0 - (gold == b))],
        lambda gains, axis: gains.sum(axis),
        permutation_type="samples",
        n_resamples=4000,
        batch=500,
        random_state=0,
    ).pvalue
    assert 0.01 < scipys < 0.9
    assert p_value(ACCURACY, gold, family, a, b) == pytest.approx(scipys, abs=0.06 * scipys**0.5)


def test_with_one_row_to_a_family_it_is_mcnemars_exact_test():
    gold = np.zeros(3000, int)
    a, b = gold.copy(), gold.copy()
    a[:330], b[330:610] = 1, 1
    exact = stats.binomtest(330, 610).pvalue
    assert p_value(ACCURACY, gold, np.arange(3000), a, b) == pytest.approx(exact, abs=0.008)


def test_p_is_the_same_whichever_model_is_the_baseline():
    gold, family, a, b = made_slice(50, [0.7, 0.6])
    assert p_value(R3, gold, family, a, b) == p_value(R3, gold, family, b, a) < 1


@pytest.mark.parametrize(("families", "least"), [(6, 1 / 32), (100, 1 / 10_001)])
def test_even_a_ruined_model_cannot_pass_the_least_p(families, least):
    assert p_value(ACCURACY, *made_slice(families, [1, 0])) == least


def test_a_large_family_is_one_observation():
    gold, family = np.zeros(300, int), np.arange(300) // 100
    assert p_value(ACCURACY, gold, family, gold, gold + 1) == 1 / 4


def test_with_seeds_p_is_twice_the_smaller_tail_but_no_less_than_the_families_allow():
    differences = np.arange(999) - 9.5
    assert tail_p(differences, 100) == tail_p(-differences, 100) == 21 / 1000
    assert tail_p(differences, 6) == 1 / 32
    assert tail_p(np.zeros(999), 100) == 1


@given(st.lists(st.floats(0, 0.3), max_size=12), st.floats(0.001, 0.99))
def test_an_adjusted_p_rejects_what_holms_procedure_does(p_values, alpha):
    rejected = {index for index, p in enumerate(holm(p_values)) if p <= alpha}
    assert rejected == textbook.holm_rejects(p_values, alpha)


def chance_p(gold, family, *seeds):
    return below_chance_p([LabelTally(gold, answers, family, 3) for answers in seeds])


def test_below_chance_is_like_a_permutation_test_where_rows_are_independent():
    gold, _, answers = made_slice(400, [0.3], seed=1)
    shuffled = np.random.default_rng(0).permuted(np.tile(answers, (4000, 1)), axis=1)
    plain = np.mean((shuffled == gold).sum(axis=1) <= (answers == gold).sum())
    assert 0.005 < plain < 0.3
    assert chance_p(gold, np.arange(len(gold)), answers) == pytest.approx(plain, rel=0.25)


def test_a_good_or_constant_model_is_not_below_chance():
    gold, family, good = made_slice(30, [0.8])
    rarest = np.full_like(gold, np.bincount(gold).argmin())
    assert chance_p(gold, family, good) == chance_p(gold, family, rarest) == 1


def test_more_rows_in_the_same_families_are_no_more_evidence_of_being_below_chance():
    data = made_slice(12, [0.1])
    assert chance_p(*(np.tile(column, 50) for column in data)) == pytest.approx(chance_p(*data))
    assert chance_p(*data) < 0.05


def test_always_giving_the_opposite_answer_is_as_unlikely_as_all_heads():
    gold = np.arange(20) % 2
    assert chance_p(gold, np.arange(20) // 2, 1 - gold) == 2**-10


def test_guessing_once_per_family_is_seldom_called_below_chance():
    # With only a dozen uneven families the test is a little liberal; docs/methods.md measures it.
    gold, family, _ = made_slice(60, [1])
    guesses = np.random.default_rng(0).integers(3, size=(2000, 60))[:, family]
    p = np.array([chance_p(gold, family, answers) for answers in guesses])
    assert 0.02 < np.mean(p <= 0.05) <= 0.06


def test_missing_six_of_six_among_three_labels_is_no_rarer_than_it_is_for_a_guesser():
    gold = np.arange(6) % 3
    assert chance_p(gold, np.arange(6), (gold + 1) % 3) == pytest.approx((2 / 3) ** 6)


def guessing_p(right, family, labels):
    gold = np.zeros(len(right), np.int64)
    table = LabelTally(gold, np.where(right, 0, 1), family, labels)
    return below_guessing_p([table], labels)


@pytest.mark.parametrize(("right", "n", "labels"), [(1, 30, 2), (4, 30, 3), (0, 10, 77), (0, 9, 2)])
def test_on_independent_rows_the_test_against_guessing_is_binomial(right, n, labels):
    expected = stats.binomtest(right, n, 1 / labels, alternative="less").pvalue
    assert guessing_p(np.arange(n) < right, np.arange(n), labels) == pytest.approx(expected)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(("families", "labels"), [(8, 2), (15, 3), (40, 2)])
def test_a_guesser_is_seldom_called_below_guessing(families, labels, together):
    random = np.random.default_rng(0)
    family = np.repeat(np.arange(families), random.integers(1, 12, families))
    guess_of = family if together else np.arange(len(family))
    guesses = random.random((600, len(family))) < 1 / labels
    assert np.mean([guessing_p(row[guess_of], family, labels) <= 0.05 for row in guesses]) <= 0.06
