"""Which label each of a model's outputs stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glue_diag.errors import GlueDiagError, listing, option, quoted
from glue_diag.findings import Finding, warning
from glue_diag.readers.labels import (
    ENTAILMENT,
    NOT_ENTAILMENT,
    THREE_WAY,
    TWO_WAY,
    Vocabulary,
    class_number,
    is_nli,
    label_key,
    nli_label,
)
from glue_diag.readers.probabilities import softmax
from glue_diag.runs.options import Order
from glue_diag.stats.arrays import Floats
from glue_diag.suites.suite import Suite


@dataclass(frozen=True)
class ModelClasses:
    names: tuple[str, ...]
    """What the model calls its outputs: its `id2label`, or a language model's answers."""
    meanings: tuple[str, ...]
    """The label of each output."""
    labels: tuple[str, ...]
    """The suite's labels."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels that get a probability: a three-way model keeps its three on any suite."""
        return self.labels if set(self.meanings) == set(self.labels) else THREE_WAY

    def decide(self, scores: Floats) -> tuple[list[str], Floats]:
        """Each row's label, and its probability for each of `columns`.

        On a two-way suite the top label of three is taken and then merged, as `score` does with
        a three-way file, so that the two routes give one number.
        """
        merged = softmax(scores) @ np.equal.outer(self.meanings, self.columns)
        answers = [label if label in self.labels else NOT_ENTAILMENT for label in self.columns]
        top = merged.argmax(axis=1).tolist()
        return [answers[column] for column in top], merged


def classifier_classes(
    model: str, names: Sequence[str], suite: Suite, order: Order | None
) -> tuple[ModelClasses, list[Finding]]:
    """Read a classifier's `id2label`, under `--labels` where that is given."""
    vocabulary = _vocabulary(suite, names, order)
    given = _given(model, names, vocabulary, order)
    own = [vocabulary.get(name) for name in names]
    meanings = [given.get(position, label) for position, label in enumerate(own)]
    known = [label for label in meanings if label]
    if len(known) < len(names):
        unknown = [name for name, label in zip(names, meanings, strict=True) if not label]
        raise _unknown(model, unknown, vocabulary)

    findings = []
    if overruled := [
        f"{quoted(name)} as {label}"
        for name, label, was in zip(names, known, own, strict=True)
        if was and was != label and label != NOT_ENTAILMENT
    ]:
        message = (
            f"{option('labels')} overrules the config of {model}, and reads {listing(overruled)}."
        )
        findings.append(warning("labels-overruled", message))
    return _covering(model, names, known, vocabulary), findings


def answer_classes(model: str, suite: Suite, order: Order | None) -> ModelClasses:
    """A language model's answers: the labels' own names, or the words that `--labels` gives."""
    if order is None:
        if not suite.labels and "premise" not in suite.texts:
            raise GlueDiagError(
                f"The suite {suite.name} has no labels for {model} to choose from.",
                f"List them, as in {option('labels', 'negative,positive')}",
            )
        labels = suite.labels or THREE_WAY
        words = tuple(label.replace("_", " ") for label in labels)
        return ModelClasses(words, labels, labels)

    items = _items(order)
    if len(items) < 2:
        raise GlueDiagError(
            f"{model} is a language model, so {option('labels')} lists its answers, not a class "
            "order.",
            "Write WORD:LABEL pairs, as in "
            f"{option('labels', 'yes:entailment,maybe:neutral,no:contradiction')}",
        )
    vocabulary = _vocabulary(suite, items, order)
    words = tuple(
        (item if vocabulary.get(item) else item.rpartition(":")[0] or item) for item in items
    )
    meanings = [next(iter(vocabulary.orders([item])[0].values())) for item in items]
    return _covering(model, [word.strip() for word in words], meanings, vocabulary)


def _items(order: Order) -> list[str]:
    return [str(item).strip() for item in (order.split(",") if isinstance(order, str) else order)]


def _vocabulary(suite: Suite, names: Sequence[str], order: Order | None) -> Vocabulary:
    """The suite's labels or, where it has none, those that the model or `--labels` names."""
    if suite.labels:
        return suite.vocabulary
    listed = [item.rpartition(":")[2].strip() for item in _items(order or ())]
    wanted = listed if len(listed) > 1 else names
    nli = set(map(nli_label, wanted))
    unnamed = any(map(_is_placeholder, wanted))
    if None not in nli or (unnamed and "premise" in suite.texts):
        return Vocabulary(TWO_WAY if NOT_ENTAILMENT in nli or len(names) == 2 else THREE_WAY)
    return Vocabulary([] if unnamed else list(dict.fromkeys(wanted)))


def _is_placeholder(name: str) -> bool:
    return class_number(name) is not None and not name.isdigit()


def _given(
    model: str, names: Sequence[str], vocabulary: Vocabulary, order: Order | None
) -> dict[int, str]:
    """What `--labels` says of each output, which it may name by position or by name."""
    if order is None:
        return {}
    orders = vocabulary.orders(order)
    meanings = next((one for one in orders if len(one) == len(names)), orders[0])
    positions = {label_key(name): position for position, name in enumerate(names)}
    positions |= {str(position): position for position in range(len(names))}
    plain_list = not any(":" in item for item in _items(order))
    if meanings.keys() - positions.keys() or (plain_list and len(meanings) != len(names)):
        classes = (f"{position} ({quoted(name)})" for position, name in enumerate(names))
        raise GlueDiagError(
            f"{option('labels')} does not fit {model}, whose classes are {listing(classes)}.",
            "List one label for each class, in that order.",
        )
    return {positions[key]: label for key, label in meanings.items()}


def _unknown(model: str, unknown: Sequence[str], vocabulary: Vocabulary) -> GlueDiagError:
    labels = vocabulary.labels or ("negative", "positive")
    if all(map(_is_placeholder, unknown)):
        return GlueDiagError(
            f"{model} calls its classes {listing(unknown)}, which does not say what they mean.",
            "List the labels in the order that it was trained with, as in "
            f"{option('labels', ','.join(labels[:6]))}. Its model card or training script has the "
            "order.",
        )
    return GlueDiagError(
        f"{model} answers {listing(map(quoted, unknown))}, and the suite's labels are "
        f"{listing(labels)}.",
        "Check that the model is for this task. If it is, say what each class means, as in "
        + option("labels", f"{unknown[0]}:{labels[0]}"),
    )


def _covering(
    model: str, names: Sequence[str], meanings: Sequence[str], vocabulary: Vocabulary
) -> ModelClasses:
    """The classes, provided that the model can give every label of the suite."""
    labels = vocabulary.labels
    two_way = vocabulary.nli and len(labels) == 2
    if two_way and not is_nli(meanings):
        meanings = [label if label == ENTAILMENT else NOT_ENTAILMENT for label in meanings]
    if set(meanings) == set(labels) or (two_way and is_nli(meanings)):
        return ModelClasses(tuple(names), tuple(meanings), labels)
    missing = listing((label for label in labels if label not in meanings), joint="or")
    if vocabulary.nli and not two_way and ENTAILMENT in meanings:
        raise GlueDiagError(
            f"{model} cannot answer {missing or 'in three ways'}, and the suite has three labels.",
            f"If it is a two-way model, add {option('two_way', True)}, here and when you score "
            "its answers.",
        )
    raise GlueDiagError(
        f"{model} has no answer that means {missing}.",
        f"Use a model, or {option('labels')}, that covers {listing(labels)}.",
    )
