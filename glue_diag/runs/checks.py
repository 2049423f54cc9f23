"""Telling a broken predictions file from a weak model. Nothing here changes an answer."""

import numpy as np

from glue_diag.findings import Finding, notice, warning
from glue_diag.runs.agreement import correlation, correlation_title
from glue_diag.runs.patterns import regularity, row_kinds
from glue_diag.runs.repairs import realignments, repairs
from glue_diag.runs.run import UNANSWERED
from glue_diag.runs.subsets import is_chosen
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import Suite

# A repair is named if it gains this much and reaches this score. Both hold from REFERENCE_ROWS up;
# with fewer rows, luck gains more, and they grow as the standard error does.
GAIN, REACH, REFERENCE_ROWS = 0.08, 0.15, 1104
WEAK = 0.25
"""On few rows, a score is called chance only if a model as weak as this would hardly get it."""
FEWEST_ROWS = 50
"""On fewer rows than this, a sound model may well be perfect or at chance."""
_GLANCE_ROWS = 50_000
"""Enough rows to see that a repair is far from helping."""
_ACCIDENTS = ("row-shift", "row-order")
"""The faults that no model's own behaviour can imitate."""
_MISLED = 0.3
"""Sound models score down to about minus this on an adversarial suite."""
_BROAD = 0.2
"""On this share of a suite, even if it was chosen, a sound model is seldom worse than chance."""


def diagnose(source: str, answers: Ints, suite: Suite) -> Finding | None:
    """The one most likely fault in a run, if there is any."""
    fault = _likeliest_fault(source, answers, suite)
    answered = answers != UNANSWERED
    if fault is None or fault.code in _ACCIDENTS or not is_chosen(answered, suite):
        return fault
    scored = answered & (suite.gold >= 0)
    right = int((answers == suite.gold)[scored].sum())
    # With two labels, or on a model's own errors, being misled looks like an exchange of labels.
    broad = len(suite.labels) > 2 and right > 0 and scored.sum() >= _BROAD * (suite.gold >= 0).sum()
    placeholder = len(suite.labels) > 2 and len(np.unique(answers[scored])) == 1
    if (broad and fault.code != "chance") or (placeholder and scored.sum() >= FEWEST_ROWS):
        return fault
    return notice(
        "chosen-rows",
        f"{source} is right on {right:,} of {scored.sum():,} rows, which are a chosen part of the "
        "suite. There a sound model may be perfect, constant or worse than guessing, so these "
        "rows cannot show whether the run is sound. Predict the whole suite to check it.",
    )


def one_based_doubt(
    source: str, answers: Ints, rows: Ints, shifted: Ints, suite: Suite
) -> Finding | None:
    """A warning if the answers may belong to the rows `shifted`, one id lower than `rows`."""
    labels = len(suite.labels)
    score, other = (correlation(suite.gold[r], answers, labels) for r in (rows, shifted))
    margin = 2 * _standard_error(len(rows), labels)
    # Ids that run from 1 with few gaps are suspect. Scattered ones may start there by chance.
    dense = len(rows) > (rows.max() - rows.min()) / 2
    if other < (score - margin if dense else max(score, 0) + margin):
        return None
    title = correlation_title(suite)
    return warning(
        "ambiguous-ids",
        f"{source} has no id 0, so its ids may start from 1 where the suite's start from 0. It was "
        f"scored as it is, {title} {100 * score:.1f}, and would then score {100 * other:.1f}. If "
        "they do, subtract 1 from each id.",
    )


def _standard_error(rows: int, labels: int) -> float:
    """The standard error of the Matthews correlation under guessing."""
    return float((rows * max(labels - 1, 1)) ** -0.5)


def _likeliest_fault(source: str, answers: Ints, suite: Suite) -> Finding | None:
    labels = len(suite.labels)
    unread = answers == labels
    answers = np.where(unread, UNANSWERED, answers)
    scored = (answers >= 0) & (suite.gold >= 0)
    gold, given, n = suite.gold[scored], answers[scored], int(scored.sum())
    # Where many replies could not be read, that is the fault, and the rest are no fair sample.
    if n < 10 or len(np.unique(gold)) < 2 or unread.sum() > n / 3:
        return None

    counts = np.bincount(given)
    if counts.max() == n or counts.max() >= 0.99 * n > 1.05 * np.bincount(gold).max():
        return warning(
            "constant",
            f"{source} answers {suite.labels[counts.argmax()]} on {counts.max():,} of {n:,} rows. "
            "It may be a placeholder, or the model may have collapsed in training.",
        )
    right = int((gold == given).sum())
    # People disagree with the official labels far more often than 2%; a user's set may be easier.
    if n >= FEWEST_ROWS and right >= (0.98 * n if suite.builtin and not suite.about.caveat else n):
        # A strong model may be perfect on a hundred rows.
        return (warning if n >= 2 * FEWEST_ROWS else notice)(
            "gold-leak",
            f"{source} has the gold label on {right:,} of {n:,} rows. Check that the predictions, "
            "and not the labels, were written, and that the model was not trained on this suite.",
        )

    title, score = correlation_title(suite), correlation(gold, given, labels)
    scale = max(1.0, (REFERENCE_ROWS / n) ** 0.5)
    kinds = row_kinds(suite)
    if kinds is not None and (fault := _out_of_step(source, answers, suite, kinds, GAIN * scale)):
        return fault
    best, needed = None, max(score + GAIN * scale, REACH * scale)
    # An odd step, since rows come in pairs.
    glance = slice(None, None, len(suite) // _GLANCE_ROWS | 1)
    for repair in repairs(answers, suite) if needed < 1 else ():
        if kinds is not None and repair.code != "label-order":
            continue  # It moves answers to other rows, which was judged above.
        if correlation(suite.gold[glance], repair.answers[glance], labels) < needed - GAIN:
            continue
        kept = np.count_nonzero((repair.answers >= 0) & (suite.gold >= 0))
        value = correlation(suite.gold, repair.answers, labels)
        if value > needed and kept >= 0.9 * n:
            best, needed = repair, value
    # HANS, AX-g and MED hold sound models at chance or below it.
    adversarial = ""
    if labels == 2 and (best is None or best.code == "label-order"):
        adversarial = " On a suite built to mislead models, a sound one may score this."
    if best:
        is_likelier_misled = kinds is not None and labels == 2 and needed < _MISLED * scale
        return (notice if is_likelier_misled else warning)(
            best.code,
            f"{source} scores {title} {100 * score:.1f}, and would score {100 * needed:.1f} if "
            f"{best.change}. It was scored as it is. {best.remedy}{adversarial}",
        )
    # Answers that follow the phenomena far more closely than luck would have it are no guesses.
    if kinds is not None and regularity(kinds, answers) > WEAK + ((kinds.max() + 1) / n) ** 0.5:
        return None
    luck = 3 * _standard_error(n, labels)
    if n >= FEWEST_ROWS and score < min(luck, 0.1, WEAK - luck):
        return warning(
            "chance",
            f"{source} scores {title} {100 * score:.1f}, no better than guessing. Check that all "
            "the model's trained weights were loaded, and that shuffled or length-sorted rows "
            f"kept their ids.{adversarial}",
        )
    return None


def _out_of_step(
    source: str, answers: Ints, suite: Suite, kinds: Ints, gain: float
) -> Finding | None:
    """A warning if moving the answers to other rows makes them more regular, by over `gain`."""
    best, needed = None, regularity(kinds, answers) + gain
    for repair in realignments(answers, suite, kinds):
        if (value := regularity(kinds, repair.answers)) > needed:
            best, needed = repair, value
    if best is None:
        return None
    return warning(
        best.code,
        f"{source} would follow the suite's phenomena and gold labels much more closely if "
        f"{best.change}. It was scored as it is. {best.remedy}",
    )
