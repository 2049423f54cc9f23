"""The GLUE paper's check for artifacts: can the label be told from the hypothesis alone?"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from glue_diag import progress
from glue_diag.analysis.audit.records import FAULT, OBSERVATION, HypothesisOnly
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.settings import Settings
from glue_diag.errors import listing, quoted
from glue_diag.findings import DetailedFinding
from glue_diag.stats.arrays import Floats, Ints, ratio
from glue_diag.stats.counts import LabelTally
from glue_diag.stats.draws import Draws
from glue_diag.stats.estimates import estimate_score
from glue_diag.stats.intervals import Sample
from glue_diag.stats.metrics import METRICS, metric_named
from glue_diag.suites.suite import UNLABELLED, Suite

FOLDS = 5
MOST_ROWS = 20_000
MOST_WEIGHTS = 1_200_000
"""Labels times terms. The fit takes some 300 bytes for each."""
GIVEAWAY = 0.15
"""A correlation from which the hypothesis alone explains a good part of a weak model's score."""

_WORDS_SHOWN = 3
_LONGEST_WORD = 15
"""Where words are longer than this on average, the script does not put spaces between them."""


def guess_from_hypotheses(suite: Suite) -> HypothesisOnly:
    """Logistic regression on words and pairs of words, tested on families it has not seen."""
    if not suite.has_two_sentences:
        return HypothesisOnly(skipped="the suite has no pairs of sentences")
    settings = Settings()
    rows = _sampled(suite, np.random.default_rng(settings.seed))
    gold, families = suite.gold[rows], np.unique(suite.families[rows], return_inverse=True)[1]
    if len(np.unique(gold)) < 2:
        return HypothesisOnly(skipped="the rows have fewer than two gold labels")
    if families.max() + 1 < FOLDS:
        return HypothesisOnly(skipped=f"the suite has fewer than {FOLDS} families")
    features, terms = _features([suite.texts["hypothesis"][row] for row in rows])
    if features is None:
        return HypothesisOnly(skipped="the hypotheses have no words")
    with threadpool_limits(1):
        guesses, used, weights = _cross_validated(features, gold, families, len(suite.labels))
    metric = metric_named("mcc", len(suite.labels))
    sample = Sample(metric, [LabelTally(gold, guesses, families, len(suite.labels))], len(rows))
    estimate = estimate_score(sample, Draws(settings.resamples, settings.seed), settings.confidence)
    best = used[np.argsort(-weights, axis=1, kind="stable")[:, :_WORDS_SHOWN]]
    return HypothesisOnly(
        metric.name,
        estimate.value,
        estimate.low,
        estimate.high,
        accuracy=float(np.mean(guesses == gold)),
        majority=float(np.bincount(gold).max() / len(gold)),
        n=len(rows),
        words={suite.labels[label]: terms[best[label]].tolist() for label in np.unique(gold)},
    )


def check_artifacts(result: HypothesisOnly) -> Iterator[DetailedFinding]:
    """Above chance beyond doubt is an observation; far above it is a fault."""
    if result.metric is None or result.value is None or (result.low or 0) <= 0:
        return
    metric = METRICS[result.metric]
    cues = (
        f"{listing(map(quoted, words))} for {label}"
        for label, words in (result.words or {}).items()
    )
    yield DetailedFinding(
        FAULT if result.value >= GIVEAWAY else OBSERVATION,
        "hypothesis-only",
        f"A classifier that never sees the premise scores {metric.title} "
        f"{shown(result.value, metric)}, where chance is 0. Its strongest cues: "
        f"{'; '.join(list(cues)[:5])}. Use such words with the other labels too.",
    )


def _sampled(suite: Suite, random: np.random.Generator) -> Ints:
    rows = np.flatnonzero(suite.gold != UNLABELLED)
    return (
        rows if len(rows) <= MOST_ROWS else np.sort(random.choice(rows, MOST_ROWS, replace=False))
    )


def _features(texts: list[str]) -> tuple[Any, Any]:
    from sklearn.feature_extraction.text import CountVectorizer

    spaced = sum(map(len, texts)) <= _LONGEST_WORD * sum(len(text.split()) for text in texts)
    unspaced = not spaced or sum(" " in text for text in texts) < len(texts) / 2
    # A word is whatever lies between spaces and punctuation: \w would split at a vowel sign.
    vectorizer = CountVectorizer(
        analyzer="char" if unspaced else "word",
        token_pattern=None if unspaced else r"[^\s.,;:!?\"“”()\[\]]+",
        ngram_range=(1, 2),
        binary=True,
    )
    try:
        return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    except ValueError:
        return None, None


def _cross_validated(
    features: Any, gold: Ints, families: Ints, labels: int
) -> tuple[Ints, Ints, Floats]:
    """Each row's guess, the terms that any fold used, and each label's summed weights on them."""
    from sklearn.linear_model import LogisticRegression

    folds = [
        (train, test, _strongest_terms(features[train], gold[train], MOST_WEIGHTS // labels))
        for train, test in _folds(families)
    ]
    used = np.unique(np.concatenate([terms for _, _, terms in folds]))
    guesses, weights = np.empty_like(gold), np.zeros((labels, len(used)))
    for train, test, terms in progress.track(folds, "Guessing from hypotheses"):
        if len(seen := np.unique(gold[train])) == 1:
            guesses[test] = seen[0]
            continue
        chosen = features[:, terms]
        # A fit that stops short of the optimum, or has many rare classes, still classifies.
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression(max_iter=300).fit(chosen[train], gold[train])
        guesses[test] = model.predict(chosen[test])
        fitted = model.coef_ if len(seen) > 2 else [-model.coef_[0], model.coef_[0]]
        weights[np.ix_(seen, np.searchsorted(used, terms))] += fitted
    return guesses, used, weights


def _folds(families: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The rows to train and to test on. Each family, the largest first, joins the smallest fold.

    These are the folds of scikit-learn's `GroupKFold`, whose older versions break ties between
    families differently from one machine to the next.
    """
    sizes = np.bincount(families)
    fold_of, filled = np.empty_like(sizes), np.zeros(FOLDS, dtype=int)
    for family in np.argsort(sizes, kind="stable")[::-1]:
        fold_of[family] = filled.argmin()
        filled[fold_of[family]] += sizes[family]
    for fold in range(FOLDS):
        is_tested = fold_of[families] == fold
        yield np.flatnonzero(~is_tested), np.flatnonzero(is_tested)


def _strongest_terms(features: Any, gold: Ints, most: int) -> Ints:
    """All the terms or, of too many, those with the highest chi-squared against the labels."""
    from scipy.sparse import csr_array

    if features.shape[1] <= most:
        return np.arange(features.shape[1])
    # scikit-learn's chi2 makes this table of labels by terms dense, which is the cost to avoid.
    members = csr_array((np.ones(len(gold)), (gold, np.arange(len(gold)))))
    counts: Any = members @ csr_array(features)
    totals, shares = counts.sum(axis=0), np.bincount(gold) / len(gold)
    squares = ratio(np.ones(len(shares)), shares) @ counts.power(2)
    chi_squared = ratio(squares, totals) - totals
    return np.sort(np.argsort(-chi_squared, kind="stable")[:most])
