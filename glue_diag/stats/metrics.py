"""The metrics, each a function of summed statistics with one column per resample."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.stats.arrays import Floats
from glue_diag.stats.counts import any_answer_prior, rare_label_prior, split_counts
from glue_diag.stats.draws import PseudoRows
from glue_diag.stats.means import mean, prior_at_ends

CONSTANT_GOLD = "every gold label is the same"
CONSTANT_ANSWER = "every answer is the same"


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    compute: Callable[[Floats], Floats]
    prior: Callable[[Floats, PseudoRows], Floats] = any_answer_prior
    undefined: Callable[[Floats], str | None] = lambda _: None
    lowest: float = 0.0
    highest: float = 1.0
    chance: float | None = None
    """What guessing scores, where that is the same for any mix of labels."""
    scale: float = 100.0
    """Displays multiply by this."""
    per_row: bool = False
    """Whether it is the mean of a score per row, and not a function of label counts."""
    beside_accuracy: bool = True
    """Whether displays keep the accuracy within reach of it."""

    @property
    def unit(self) -> str:
        return self.title + f" × {self.scale:g}" * (self.scale != 1)

    @property
    def middle(self) -> float:
        return (self.lowest + self.highest) / 2


def mean_metric(name: str, title: str, lowest: float = 0.0, highest: float = 1.0) -> Metric:
    """The mean of a score per row that lies in this range."""
    return Metric(
        name,
        title,
        mean,
        prior_at_ends(lowest, highest),
        lowest=lowest,
        highest=highest,
        scale=100.0 if highest <= 1 else 1.0,
        per_row=True,
        beside_accuracy=False,
    )


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.zeros(np.shape(above)), where=below > 0)


def matthews(counts: Floats) -> Floats:
    """The K-class Matthews correlation (Gorodkin, 2004), 0 where it is undefined."""
    right, gold, answers = split_counts(counts)
    n = gold.sum(axis=0)
    squared = n * n
    covariance = n * right.sum(axis=0) - np.einsum("k...,k...->...", gold, answers[:-1])
    gold_spread = squared - np.einsum("k...,k...->...", gold, gold)
    answer_spread = squared - np.einsum("k...,k...->...", answers, answers)
    # With weights, a spread that is really 0 comes out as rounding error.
    defined = np.minimum(gold_spread, answer_spread) > 1e-12 * squared
    return _ratio(covariance, np.sqrt(gold_spread * answer_spread * defined))


def _matthews_undefined(counts: Floats) -> str | None:
    _, gold, answers = split_counts(counts)
    if np.count_nonzero(gold) < 2:
        return CONSTANT_GOLD
    return CONSTANT_ANSWER if np.count_nonzero(answers) < 2 else None


def accuracy(counts: Floats) -> Floats:
    right, gold, _ = split_counts(counts)
    return _ratio(right.sum(axis=0), gold.sum(axis=0))


def macro_f1(counts: Floats) -> Floats:
    """The mean F1 of the labels that occur as gold or as an answer, as in scikit-learn."""
    right, gold, answers = split_counts(counts)
    occurrences = gold + answers[:-1]
    occurring = occurrences > 1e-12
    f1 = _ratio(2 * right, occurrences * occurring)
    return _ratio(f1.sum(axis=0), occurring.sum(axis=0))


R3 = Metric("r3", "R3", matthews, undefined=_matthews_undefined, lowest=-1.0, chance=0.0)
MCC = replace(R3, name="mcc", title="MCC")
ACCURACY = Metric("accuracy", "Accuracy", accuracy, beside_accuracy=False)
MACRO_F1 = Metric("macro_f1", "Macro-F1", macro_f1, rare_label_prior)
PARITY = replace(mean_metric("parity", "Parity"), beside_accuracy=True)
"""The share of minimal pairs that get one answer. A constant model has all of it."""

METRICS = {metric.name: metric for metric in (R3, MCC, ACCURACY, MACRO_F1, PARITY)}


def default_metrics(labels: int) -> tuple[str, ...]:
    """The Matthews correlation is called R3 only with three labels: the others do not compare."""
    return R3.name if labels == 3 else MCC.name, ACCURACY.name, MACRO_F1.name


def metric_named(name: str, labels: int, *, paired: bool = False) -> Metric:
    """The metric that a user means by `name`, on a suite with this many labels."""
    key = name.strip().casefold().replace("-", "_").replace(" ", "_")
    offered = default_metrics(labels) + (PARITY.name,) * paired
    aliases = {"acc": ACCURACY, "f1_macro": MACRO_F1, "gender_parity": PARITY}
    key = offered[0] if key == MCC.name else aliases[key].name if key in aliases else key
    if key == PARITY.name and not paired:
        raise GlueDiagError(
            "Parity compares rows that should get one answer, and this suite groups none.",
            'In a manifest, name the column that groups them:\n  [columns]\n  group = "COLUMN"\n'
            'If each row is beside its twin, write pairs = "adjacent" instead.',
        )
    if key not in offered:
        raise GlueDiagError(
            f"{quoted(name)} is not a metric for a suite with {labels} labels.",
            f"{suggestion(key, offered)}Choose {listing(offered, joint='or')}.",
        )
    return METRICS[key]
