"""Telling a broken predictions file from a weak model. Nothing here changes an answer."""

import numpy as np

from glue_diag.findings import Finding, notice, warning
from glue_diag.runs.agreement import correlation, correlation_title
from glue_diag.runs.repairs import repairs
from glue_diag.runs.run import UNANSWERED
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import Suite

# A repair is named if it gains this much and reaches this score. Both hold from REFERENCE_ROWS up;
# with fewer rows, luck gains more, and they grow as the standard error does.
GAIN, REACH, REFERENCE_ROWS = 0.08, 0.15, 1104
WEAK = 0.25
"""On few rows, a score is called chance only if a model as weak as this would hardly get it."""
FEWEST_ROWS = 50
"""With fewer, a sound model may well be perfect or at chance."""
_GLANCE_ROWS = 50_000
"""Enough to see that a repair is far from helping."""


def diagnose(source: str, answers: Ints, suite: Suite) -> Finding | None:
    """The one most likely fault in a run, if there is any."""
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
    best, needed = None, max(score + GAIN * scale, REACH * scale)
    # An odd step, since rows come in pairs.
    glance = slice(None, None, len(suite) // _GLANCE_ROWS | 1)
    for repair in repairs(answers, suite) if needed < 1 else ():
        if correlation(suite.gold[glance], repair.answers[glance], labels) < needed - GAIN:
            continue
        kept = np.count_nonzero((repair.answers >= 0) & (suite.gold >= 0))
        value = correlation(suite.gold, repair.answers, labels)
        if value > needed and kept >= 0.9 * n:
            best, needed = repair, value
    # HANS, AX-g and MED hold sound models at chance or below it.
    adversarial = " On a suite built to mislead models, a sound one may score this." * (labels == 2)
    if best:
        return warning(
            best.code,
            f"{source} scores {title} {100 * score:.1f}, and would score {100 * needed:.1f} if "
            f"{best.change}. It was scored as it is. {best.remedy}"
            + adversarial
            * (best.code == "label-order"),
        )
    # Under guessing, the correlation has a standard error of about 1 / sqrt(n (K - 1)).
    luck = 3 / (n * (labels - 1)) ** 0.5
    if n >= FEWEST_ROWS and score < min(luck, 0.1, WEAK - luck):
        return warning(
            "chance",
            f"{source} scores {title} {100 * score:.1f}, no better than guessing. Check that the "
            "classifier's head was trained and loaded, and that shuffled or length-sorted rows "
            f"kept their ids.{adversarial}",
        )
    return None
