"""The registry of metrics. Each is a function of summed statistics, a column per resample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.stats import correlation, counts, task_metrics
from glue_diag.stats.arrays import Floats
from glue_diag.stats.draws import PseudoRows
from glue_diag.stats.means import mean, prior_at_ends


class Undefined(StrEnum):
    """Why a correlation has no value. Code tests the member; outputs print its sentence."""

    CONSTANT_GOLD = "every gold label is the same"
    CONSTANT_ANSWER = "every answer is the same"


@dataclass(frozen=True)
class Metric:
    """All that any output needs to know of a metric. By default it reads label counts."""

    name: str
    title: str
    description: str
    """What the methods paragraph calls it."""
    compute: Callable[[Floats], Floats]
    prior: Callable[[Floats, PseudoRows], Floats] = counts.any_answer_prior
    undefined: Callable[[Floats], Undefined | None] = lambda _: None
    offered: Callable[[int], bool] = lambda _: True
    """Whether any suite with this number of labels offers it."""
    aliases: tuple[str, ...] = ()
    lowest: float = 0.0
    highest: float = 1.0
    chance: float | None = None
    """What guessing scores, where that is the same for any mix of labels."""
    scale: float = 100.0
    """Displays multiply by this."""
    per_row: bool = False
    """Whether it is the mean of a score that comes with each row."""
    beside_accuracy: bool = True
    """Whether displays keep the accuracy within reach of it."""

    @property
    def unit(self) -> str:
        return self.title if self.scale == 1 else f"{self.title} × {self.scale:g}"

    @property
    def middle(self) -> float:
        return (self.lowest + self.highest) / 2


METRICS: dict[str, Metric] = {}


def register(metric: Metric) -> Metric:
    METRICS[metric.name] = metric
    return metric


def mean_metric(name: str, title: str, lowest: float = 0.0, highest: float = 1.0) -> Metric:
    """The mean of a score per row that lies in this range."""
    return Metric(
        name,
        title,
        title,
        mean,
        prior_at_ends(lowest, highest),
        lowest=lowest,
        highest=highest,
        scale=100.0 if highest <= 1 else 1.0,
        per_row=True,
        beside_accuracy=False,
    )


def mean_of_metrics(metrics: Sequence[Metric]) -> Metric:
    """The mean of metrics that read the same statistics, with the first one's prior and range."""
    return replace(
        metrics[0],
        name="mean",
        title="/".join(metric.title for metric in metrics),
        description=f"the mean of {listing(metric.description for metric in metrics)}",
        compute=lambda sums: np.mean([metric.compute(sums) for metric in metrics], axis=0),
    )


def _constant_side(gold_varies: object, answers_vary: object) -> Undefined | None:
    """Why a correlation is undefined, if it is."""
    if not gold_varies:
        return Undefined.CONSTANT_GOLD
    return None if answers_vary else Undefined.CONSTANT_ANSWER


def _matthews_undefined(total: Floats) -> Undefined | None:
    _, gold, answers = counts.split_counts(total)
    return _constant_side(np.count_nonzero(gold) > 1, np.count_nonzero(answers) > 1)


def _never(_: int) -> bool:
    return False


# The Matthews correlation is called R3 only with three labels: the others do not compare.
R3 = register(
    Metric(
        "r3",
        "R3",
        "the three-class Matthews correlation (R3)",
        counts.matthews,
        undefined=_matthews_undefined,
        offered=lambda labels: labels == 3,
        aliases=("mcc",),
        lowest=-1.0,
        chance=0.0,
    )
)
MCC = register(
    replace(
        R3,
        name="mcc",
        title="MCC",
        description="the Matthews correlation (MCC)",
        offered=lambda labels: labels != 3,
    )
)
ACCURACY = register(
    Metric(
        "accuracy", "Accuracy", "accuracy", counts.accuracy, aliases=("acc",), beside_accuracy=False
    )
)
MACRO_F1 = register(
    Metric(
        "macro_f1",
        "Macro-F1",
        "macro-F1",
        counts.macro_f1,
        counts.rare_label_prior,
        aliases=("f1_macro",),
    )
)
PARITY = register(
    Metric(
        "parity",
        "Parity",
        "parity (the share of minimal pairs or groups whose rows all get the same answer)",
        mean,
        prior_at_ends(0.0, 1.0),
        offered=_never,
        aliases=("gender_parity",),
    )
)


def _task_metric(
    name: str,
    title: str,
    description: str,
    compute: Callable[[Floats], Floats],
    prior: Callable[[Floats, PseudoRows], Floats] = counts.any_answer_prior,
) -> Metric:
    """A metric that only a benchmark's task asks for."""
    metric = Metric(name, title, description, compute, prior, offered=_never, beside_accuracy=False)
    return register(metric)


_task_metric("positive_f1", "F1", "the F1 of class 1", lambda c: counts.f1_by_class(c)[1])
# Unlike macro-F1, it counts a label that does not occur, as 0.
_task_metric("class_f1", "F1", "the classes' mean F1", lambda c: counts.f1_by_class(c).mean(axis=0))
_OPTIONS, _SPANS = task_metrics.option_prior, task_metrics.entity_prior
_task_metric("option_f1", "F1a", "F1 over all options", task_metrics.option_f1, _OPTIONS)
_task_metric("question_match", "EM", "exact match by question", lambda t: t[-2] / t[-1], _OPTIONS)
_task_metric("token_f1", "F1", "token F1", lambda t: t[0] / t[2], _SPANS)
_task_metric("entity_match", "EM", "exact match", lambda t: t[1] / t[2], _SPANS)
PEARSON = register(
    Metric(
        "pearson",
        "Pearson",
        "Pearson's correlation",
        correlation.pearson,
        correlation.prior,
        lambda total: _constant_side(*correlation.spreads(total)),
        offered=_never,
        lowest=-1.0,
        beside_accuracy=False,
    )
)
SPEARMAN = register(
    replace(
        PEARSON,
        name="spearman",
        title="Spearman",
        description="Spearman's correlation",
        compute=correlation.spearman,
    )
)


def default_metrics(labels: int, *, paired: bool = False) -> tuple[str, ...]:
    """The metrics that a suite offers unless its manifest says otherwise, the correlation first."""
    names = [metric.name for metric in METRICS.values() if metric.offered(labels)]
    return (*names, PARITY.name) if paired else tuple(names)


def metric_named(name: str, labels: int, *, paired: bool = False) -> Metric:
    """The metric that a user means by `name`, on a suite with this many labels."""
    key = name.strip().casefold().replace("-", "_").replace(" ", "_")
    offered = default_metrics(labels, paired=paired)
    for metric in (METRICS[name] for name in offered):
        if key in (metric.name, *metric.aliases):
            return metric
    if key in (PARITY.name, *PARITY.aliases):
        raise GlueDiagError(
            "Parity compares rows that should get one answer, and this suite groups none.",
            'In a manifest, name the column that groups them:\n  [columns]\n  group = "COLUMN"\n'
            'If each row is beside its twin, write pairs = "adjacent" instead.',
        )
    raise GlueDiagError(
        f"{quoted(name)} is not a metric for a suite with {labels} labels.",
        f"{suggestion(key, offered)}Choose {listing(offered, joint='or')}.",
    )
