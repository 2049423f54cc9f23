"""The question, choices and answer in an lm-evaluation-harness record, which names none of them."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from glue_diag.logs.documents import content_key
from glue_diag.logs.items import Answer, Item, lettered

_CONTEXTS = ("passage", "context", "article", "premise", "sentence1")
_QUESTIONS = (
    "question", "Question", "query", "problem", "inputs", "input", "goal", "ctx", "hypothesis",
    "sentence2", "sentence", "prompt", "text",
)  # fmt: skip
_PROMPT_END = 600
_FLAGS = ("True", "False")
_LETTERS = (["A", "B"], ["(A)", "(B)"], ["a", "b"], ["(a)", "(b)"])

Record = Mapping[str, Any]


class Layout:
    """Where a task keeps things, as its first record shows."""

    def __init__(self, task: str, first: Record, delimiter: str) -> None:
        doc = first["doc"]
        question = [name for name in _QUESTIONS if isinstance(doc.get(name), str)][:1]
        contexts = [name for name in _CONTEXTS if isinstance(doc.get(name), str)]
        self._question = contexts + question if question else []
        self._task, self._delimiter = task, delimiter
        self._ranked = _is_likelihood(first["filtered_resps"][0])

    def item(self, record: Record) -> Item:
        doc, target = record["doc"], str(record["target"])
        if self._question:
            question = "\n".join([str(doc[name]).strip() for name in self._question])
        else:
            prompt = str(_requests(record)[0][0])
            question = "…" * (len(prompt) > _PROMPT_END) + prompt[-_PROMPT_END:]
        listed = doc.get("choices") or doc.get("options")
        listed = listed.get("text") if isinstance(listed, dict) else listed
        listed = list(map(str, listed)) if isinstance(listed, list) else []
        if self._ranked and len(requests := _requests(record)) > 1:
            choices, gold = self._ranked_choices(requests, target)
            if len(listed) == len(choices) and choices[:2] in _LETTERS:
                choices = listed
        else:
            choices, gold = listed, lettered(target, listed)
        if self._task.endswith("mc2") and "mc2_targets" in doc:  # Its target is always 0.
            labels = doc["mc2_targets"]["labels"]
            gold, target = None, "; ".join(c for c, ok in zip(choices, labels, strict=True) if ok)
        elif gold is not None:
            target = choices[gold]
        target = target.strip() or str(doc.get("best_answer", ""))
        return Item(
            str(record["doc_id"]), content_key(doc), question, choices, gold, target, doc, {}, {}
        )

    def _ranked_choices(
        self, requests: Sequence[Sequence[Any]], target: str
    ) -> tuple[list[str], int | None]:
        choices = [request[1].strip() for request in requests]
        if choices[0] == choices[1] and len(set(choices)) == 1:
            # As in WinoGrande: the contexts differ, and the target is only their common ending.
            return [request[0].rpartition("\n")[2] for request in requests], None
        if target.startswith("["):
            with suppress(ValueError, SyntaxError):
                (only,) = ast.literal_eval(target[:1000])
                target = str(only)
        # The harness takes a number for a position and text for a choice, and logs both as text.
        if target.isdecimal() and int(target) < len(choices):
            return choices, int(target)
        return choices, choices.index(target.strip()) if target.strip() in choices else None

    def answer(self, record: Record, item: Item, metric: str) -> Answer:
        responses = record["filtered_resps"]
        if not self._ranked:
            reply = responses[0]
            reply = str(reply[0] if isinstance(reply, list) and len(reply) == 1 else reply)
            return Answer(reply.strip(), lettered(reply, item.choices))
        if len(responses) == 1:
            return Answer("")
        scores = [float(response[0]) for response in responses[: len(item.choices)]]
        if metric in ("acc_norm", "acc_bytes"):
            texts = [request[1].removeprefix(self._delimiter) for request in _requests(record)]
            sizes = [len(text if metric == "acc_norm" else text.encode()) for text in texts]
            scores = [score / (size or 1e-9) for score, size in zip(scores, sizes, strict=True)]
        elif metric == "acc_mutual_info":
            alone = responses[len(scores) :]
            scores = [score - float(other[0]) for score, other in zip(scores, alone, strict=True)]
        else:
            best = scores.index(max(scores))
            return Answer(item.choices[best], best, scores)
        best = scores.index(max(scores))
        return Answer(item.choices[best], best)


def _is_likelihood(response: Any) -> bool:
    return isinstance(response, list) and len(response) == 2 and str(response[1]) in _FLAGS


def _requests(record: Record) -> list[Sequence[Any]]:
    """Each request's context and continuation, less those that only measure a baseline."""
    logged = record["arguments"]
    named = isinstance(logged, dict)
    given: list[Sequence[Any]] = (
        [(r["arg_0"], r.get("arg_1")) for r in logged.values()] if named else logged
    )
    return given[: len(given) // 2] if "acc_mutual_info" in record else given
