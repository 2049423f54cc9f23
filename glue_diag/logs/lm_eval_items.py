"""The question, choices and answer in an lm-evaluation-harness record, which names none of them."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from glue_diag.logs.documents import content_key
from glue_diag.logs.items import Answer, Item, Record, lettered, shared_start
from glue_diag.readers.probabilities import softmax

_CONTEXTS = ("passage", "context", "article", "premise", "sentence1")
_QUESTIONS = (
    "question", "Question", "query", "problem", "inputs", "input", "goal", "ctx", "hypothesis",
    "sentence2", "sentence", "prompt", "text",
)  # fmt: skip
_PASSAGES = ("paragraph", "sentence")
_SHORTEST_PASSAGE = 20
"""In characters. A shorter field, such as a subject or a label, may be in a prompt by chance."""
_NO_MATCH = "[invalid]"
"""What the harness's filters give for a reply in which they find no answer."""
_PROMPT_END = 600
_FLAGS = ("True", "False")
_LETTERS = (["A", "B"], ["(A)", "(B)"], ["a", "b"], ["(a)", "(b)"])
_POSITIONS = re.compile(r"\[\d+(, \d+)*\]")


class Layout:
    """Where a task keeps things, as its first record and its configuration show."""

    def __init__(self, first: Record, config: Record) -> None:
        doc, target = first["doc"], config.get("doc_to_target")
        question = [name for name in _QUESTIONS if isinstance(doc.get(name), str)][:1]
        contexts = [name for name in _CONTEXTS if isinstance(doc.get(name), str)]
        self._question = contexts + question if question else []
        self._delimiter = config.get("target_delimiter", " ")
        self.ranked = _is_likelihood(first["filtered_resps"][0])
        """Whether the model scored given continuations, and did not write its own."""
        # The harness takes a number for a position and text for a choice, and logs both as text.
        self._text_target = isinstance(target, str) and isinstance(doc.get(target), str)
        self._no_target = not self.ranked and isinstance(target, int)

    def item(self, record: Record) -> Item:
        doc, target = record["doc"], "" if self._no_target else str(record["target"]).strip()
        question = "\n".join([str(doc[name]).strip() for name in self._question])
        listed = _listed_choices(doc)
        if self.ranked and len(choices := [c.strip() for c in _arguments(record, 1)]) > 1:
            if choices[0] == choices[1] and len(set(choices)) == 1:
                (choices, right), target = _varied_contexts(record), ""
            else:
                right = self._right_choices(doc, choices, target)
            if choices[:2] in _LETTERS:
                if len(listed) == len(choices):
                    choices = listed
                else:
                    question = _end_of_prompt(record, question)
            gold = right[0] if len(right) == 1 else None
            target = "; ".join([choices[at] for at in right]) or target
        else:
            choices, gold = listed, lettered(target, listed)
        question = question or _end_of_prompt(record, "")
        return Item(
            str(record["doc_id"]),
            content_key(doc),
            question,
            choices,
            gold,
            target or str(doc.get("best_answer", "")),
            doc,
            {},
            {},
            _context(record, [question, *choices]),
            None if self.ranked else _reply(record),
        )

    def _right_choices(self, doc: Record, choices: list[str], target: str) -> list[int]:
        # TruthfulQA's mc2 logs the target 0, and has several.
        if (several := doc.get("mc2_targets")) and choices == [*map(str.strip, several["choices"])]:
            return [at for at, label in enumerate(several["labels"]) if label]
        is_position = target.isdecimal() and int(target) < len(choices)
        if (self._text_target or not is_position) and target in choices:
            return [choices.index(target)]
        if is_position:
            return [int(target)]
        if _POSITIONS.fullmatch(target):
            return [at for at in map(int, target[1:-1].split(",")) if at < len(choices)]
        return []

    def is_class_pair(self, record: Record, metric: str) -> bool:
        """Whether a metric's value is the positions of the right choice and of the likeliest."""
        pair = record.get(metric)
        if not (self.ranked and isinstance(pair, list) and list(map(type, pair)) == [int, int]):
            return False
        count = len(_arguments(record, 1))
        scores = [float(response[0]) for response in record["filtered_resps"][:count]]
        return count > 1 and pair[0] in range(count) and pair[1] == scores.index(max(scores))

    def answer(self, record: Record, item: Item, metric: str) -> Answer:
        responses = record["filtered_resps"]
        if not self.ranked:
            return _generated(record, item.choices)
        if len(responses) == 1:
            return Answer("")
        scores = likelihoods = [float(response[0]) for response in responses]
        if len(scores) > (count := len(item.choices)):
            likelihoods, alone = scores[:count], scores[count:]
            informed = [score - other for score, other in zip(likelihoods, alone, strict=True)]
            scores = informed if metric == "acc_mutual_info" else likelihoods
        if metric in ("acc_norm", "acc_bytes"):
            texts = [text.removeprefix(self._delimiter) for text in _arguments(record, 1)]
            sizes = [len(text if metric == "acc_norm" else text.encode()) for text in texts]
            scores = [score / (size or 1e-9) for score, size in zip(scores, sizes, strict=True)]
        best = scores.index(max(scores))
        text = item.choices[best]
        if item.gold is None or (best == item.gold) != record[metric]:
            text = self._explained(record, item, metric, scores)
        return Answer(text, best, scores if scores is likelihoods else None)

    def _explained(self, record: Record, item: Item, metric: str, scores: Sequence[float]) -> str:
        """The likeliest choice, with an explanation if the item's score says otherwise of it."""
        right = [item.gold]
        if item.gold is None:
            target = str(record["target"]).strip()
            right = [*self._right_choices(record["doc"], list(item.choices), target)]
        best, value = scores.index(max(scores)), record[metric]
        is_right = value > 0.5
        if not right or not 0 <= value <= 1 or (best in right) == is_right:
            return item.choices[best]
        shares = softmax(np.array(scores))
        share = sum(own for at, own in enumerate(shares) if at in right)
        if not math.isclose(share, value, abs_tol=1e-3):
            return f"{item.choices[best]} (the likeliest choice, though {metric} is {value:.3g})"
        # TruthfulQA's mc2 scores the probability of all the right choices together.
        side = [at for at in range(len(scores)) if (at in right) == is_right]
        leader = item.choices[max(side, key=scores.__getitem__)]
        if is_right:
            return f"{leader} (the right choices together have {value:.0%})"
        return f"{leader} (the wrong choices together have {1 - value:.0%})"


def _generated(record: Record, choices: Sequence[str]) -> Answer:
    """The filter's answer, followed by the model's own words if that answer cannot be read."""
    answer = _text(record["filtered_resps"][0])
    choice = lettered(answer, choices)
    is_unread = answer in ("", _NO_MATCH) or (bool(choices) and choice is None)
    if is_unread and record.get("resps") and (reply := _text(record["resps"][0])) != answer:
        return Answer(f"{answer} (from: {reply})" if answer else reply)
    return Answer(answer, choice)


def _reply(record: Record) -> str:
    """The model's own words. A task that repeats its request has several replies: the first."""
    replies = (record.get("resps") or record["filtered_resps"])[0]
    return str(replies[0] if isinstance(replies, list) and replies else replies)


def _text(response: Any) -> str:
    is_single = isinstance(response, list) and len(response) == 1
    return str(response[0] if is_single else response).strip()


def _context(record: Record, shown: Sequence[str]) -> str:
    """The document's passages that the prompt has, and that the question and choices lack."""
    passages: dict[str, str] = {}
    for name, value in record["doc"].items():
        if not isinstance(value, str) or value in shown:
            continue
        text, is_known = value.strip(), name in _PASSAGES
        if (len(text) < _SHORTEST_PASSAGE and not is_known) or any(text in own for own in shown):
            continue
        if is_known or text in str(_arguments(record, 0)[0]):
            passages.setdefault(text, name)
    if not passages:
        return ""
    # An answer that is a span of its passage is in the prompt too.
    whole = [text for text in passages if sum(text in other for other in passages) == 1]
    if len(whole) == 1:
        return whole[0]
    return "\n".join(f"{passages[text]}: {text}" for text in whole)


def _is_likelihood(response: Any) -> bool:
    return isinstance(response, list) and len(response) == 2 and str(response[1]) in _FLAGS


def _arguments(record: Record, position: int) -> list[Any]:
    """Each request's context (0) or continuation (1), less those that only measure a baseline."""
    logged = record["arguments"]
    if isinstance(logged, dict):
        name = ("arg_0", "arg_1")[position]
        given = [logged[key][name] for key in _request_keys(len(record["filtered_resps"]))]
    else:
        given = [request[position] for request in logged]
    return given[: len(given) // 2] if "acc_mutual_info" in record else given


@cache
def _request_keys(count: int) -> list[str]:
    """The requests' keys in order. A log that was saved again may reorder or pad them."""
    return [f"gen_args_{at}" for at in range(count)]


def _listed_choices(doc: Record) -> list[str]:
    listed = doc.get("choices") or doc.get("options")
    listed = listed.get("text") if isinstance(listed, dict) else listed
    return list(map(str, listed)) if isinstance(listed, list) else []


def _end_of_prompt(record: Record, question: str) -> str:
    """The prompt from the question on, which takes in choices that only the prompt lists."""
    prompt = str(_arguments(record, 0)[0])
    if not question:
        return f"…{prompt[-_PROMPT_END:]}" if len(prompt) > _PROMPT_END else prompt
    return prompt[start:] if (start := prompt.rfind(question)) >= 0 else question


def _varied_contexts(record: Record) -> tuple[list[str], list[int]]:
    """The choices and the right one where, as in WinoGrande, only the contexts differ.

    The log does not say which is right, but the score does: the likeliest, or the other of two.
    """
    words = [context.split() for context in _arguments(record, 0)]
    shared = min(len(shared_start(words)), min(map(len, words)) - 1)
    choices = [" ".join(own[shared:]) for own in words]
    scores = [float(response[0]) for response in record["filtered_resps"][: len(choices)]]
    best = scores.index(max(scores))
    if record.get("acc") == 1:
        return choices, [best]
    return choices, [1 - best] if record.get("acc") == 0 and len(choices) == 2 else []
