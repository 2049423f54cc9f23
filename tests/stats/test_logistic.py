"""The logistic regression behind the shortcuts, against scikit-learn's."""

import warnings

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from glue_diag.stats.logistic import fitted_rates


def scikit_learns(design, events, trials):
    # Weights of 1,000 against its default penalty are a penalty of 0.001.
    weights = 1e3 * np.append(events, trials - events)
    # Run until rounding stops it, which it warns of, this solver finds the optimum in any version.
    model = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-14, max_iter=1000)
    with warnings.catch_warnings(action="ignore"):
        model.fit(np.vstack([design, design]), np.repeat([True, False], len(design)), weights)
    return model.predict_proba(design)[:, 1]


@pytest.mark.parametrize("most_trials", [3, 100, 100_000])
@pytest.mark.parametrize("strength", [1, 20], ids=["mild", "all or nothing"])
@pytest.mark.parametrize("is_run_out", [False, True], ids=["as shipped", "run to the end"])
def test_the_rates_are_scikit_learns(most_trials, strength, is_run_out, monkeypatch):
    if is_run_out:
        monkeypatch.setattr("glue_diag.stats.logistic._TOLERANCE", 1e-13)
    error = 1e-9 if is_run_out else 1e-7
    random = np.random.default_rng(0)
    for _ in range(5):
        labels = np.eye(3)[random.integers(3, size=24)]
        design = np.hstack([labels, random.integers(2, size=(24, 4))])
        trials = random.integers(1, most_trials, 24)
        odds = np.exp(design @ random.normal(0, strength, 7))
        events = random.binomial(trials, odds / (1 + odds)).astype(float)
        rates = fitted_rates(csr_array(design), events, trials)
        assert rates == pytest.approx(scikit_learns(design, events, trials), abs=error)
