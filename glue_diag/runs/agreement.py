"""The one figure by which ways of reading a file are compared, whatever the suite's metric."""

from glue_diag.readers.labels import NOT_ENTAILMENT
from glue_diag.stats.arrays import Ints
from glue_diag.stats.counts import confusion_matrix, counts_of, matthews
from glue_diag.stats.metrics import METRICS, default_metrics
from glue_diag.suites.suite import Suite


def code_of(label: str | None, suite: Suite) -> int:
    """A label's position, once merged on a two-way suite; for no label, one past the last."""
    if label is None:
        return len(suite.labels)
    return suite.labels.index(label if label in suite.labels else NOT_ENTAILMENT)


def correlation(gold: Ints, answers: Ints, labels: int) -> float:
    """The Matthews correlation on the rows that have both a gold label and an answer."""
    both = (gold >= 0) & (answers >= 0)
    return float(matthews(counts_of(confusion_matrix(gold[both], answers[both], labels))))


def correlation_title(suite: Suite) -> str:
    return METRICS[default_metrics(len(suite.labels))[0]].title
