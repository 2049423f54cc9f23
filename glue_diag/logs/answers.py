"""A harness's scores and answers as Runs, with labels where its choices can stand as labels."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from glue_diag.logs.items import Answer, Item, letter
from glue_diag.readers.probabilities import softmax
from glue_diag.runs.run import UNANSWERED, Run
from glue_diag.stats.arrays import Floats

_MOST_CHOICES = 26

Aligned = Sequence[Item | None]
"""One run's own record of each of the suite's items, if it has one."""


def scores_of(run: Aligned, metric: str) -> Floats:
    return np.array([item.values[metric] if item else np.nan for item in run], np.float64)


def choice_labels(items: Sequence[Item]) -> tuple[str, ...]:
    """The choices if every item has the same, or else their letters; none if those mean nothing.

    Where the right choice is always in one place, as in TruthfulQA, they mean nothing.
    """
    golds, most = {item.gold for item in items}, max(len(item.choices) for item in items)
    if None in golds or len(golds) < 2 or most > _MOST_CHOICES:
        return ()
    first = items[0].choices
    if len(set(first)) == most and all(item.choices == first for item in items):
        return tuple(first)
    return tuple(map(letter, range(most)))


def labelled_run(items: Sequence[Item], run: Aligned, metric: str, labels: int) -> Run | None:
    """A run of the choices made, or None unless they give exactly the harness's scores."""
    choices: list[int] = []
    likelihoods: list[float] = []
    replies = [""] * len(run)
    unread = 0
    for row, (item, own) in enumerate(zip(items, run, strict=True)):
        if own is None:
            choices.append(UNANSWERED)
            likelihoods += [0.0] * labels
            continue
        answer = own.answers[metric]
        choice, scores = answer.choice, answer.log_likelihoods
        # A reply's letters would mislead beside another run's order of the choices.
        if own.reply and own.choices == item.choices:
            replies[row] = own.reply.strip()
        if choice is None:
            unread += 1
            replies[row] = answer.text
            # The harness may see the right answer in a reply that is more than a letter.
            choice = item.gold if own.values[metric] == 1 else None
        elif own is not item and own.choices != item.choices:
            if sorted(own.choices) == sorted(item.choices):
                choice, scores = item.choices.index(own.choices[choice]), None
            elif len(own.choices) != len(item.choices):
                return None
        if (choice == item.gold) != own.values[metric]:
            return None
        choices.append(labels if choice is None else choice)
        if scores:
            likelihoods += scores
            likelihoods += [-math.inf] * (labels - len(scores))
    if unread > len(choices) / 2:
        return None
    probabilities = None
    if len(likelihoods) == len(run) * labels:
        probabilities = softmax(np.array(likelihoods).reshape(-1, labels))
        if np.isnan(probabilities).any():
            probabilities = None
    return Run(np.array(choices), probabilities, replies=replies if any(replies) else None)


def graded_run(run: Aligned, metric: str, middle: float) -> Run:
    """A run with no labels, in which an answer is right if it scores above `middle`."""
    scores = scores_of(run, metric)
    answers = np.where(np.isnan(scores), UNANSWERED, scores <= middle).astype(np.int64)
    replies = [
        _shown(item.answers[metric], item.values[metric], middle) if item else "" for item in run
    ]
    return Run(answers, replies=replies)


def _shown(answer: Answer, score: float, middle: float) -> str:
    """Of several epochs' answers, the commonest that is right or wrong as the item's score is."""
    if not answer.epochs:
        return answer.text
    is_right = score > middle
    alike = Counter(text for own, text in answer.epochs if (own > middle) == is_right)
    text = alike.most_common(1)[0][0] if alike else answer.text
    if alike.total() == len(answer.epochs):
        return text
    right = sum(own > middle for own, _ in answer.epochs)
    return f"{text} ({right} of {len(answer.epochs)} epochs right)".strip()
