"""Where a chat template has the assistant's answer, which a reasoning model gives only later."""

import os
import re
from collections.abc import Iterable

from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding, warning
from glue_diag.predict.chat import ANSWER, QUESTION, Chat

_WORD = r"think|thought|reason"
_OPENING_TAG = re.compile(rf"[<\[◁](?!\|?(no|end_))[\w|:]*({_WORD})[\w|]*[>\]▷]", re.IGNORECASE)
_CHANNEL_TAG = re.compile(r"<\|channel\|?>")
_CLOSING_TAG = re.compile(
    rf"[<\[◁]\|?(/|end_)[\w:]*({_WORD})[\w|]*[>\]▷]|<channel\|>", re.IGNORECASE
)
_GENERATE = "Let it think and then answer in words, with `glue-diag predict --generate`."


class AnswerPlace:
    """The text that comes before an answer, with thinking turned off where the template allows.

    That is mostly the start of the assistant's turn, which the template writes for generating. If
    that opens a thought or stops short of the answer, it is what the template writes before the
    answer in a finished conversation.
    """

    def __init__(self, name: str, chat: Chat) -> None:
        self._name = name
        before, _, start = chat.text(QUESTION, enable_thinking=False).rpartition(QUESTION)
        finished = _before_answer(chat)
        self._as_finished = finished is not None and _is_better(finished, start, chat)
        end = finished if finished is not None and self._as_finished else start
        runs_into_answer = finished is None and end[-1:].isalnum()
        if runs_into_answer or not _is_outside_thought(end):
            raise GlueDiagError(
                f"The chat template of {name} ends in {end!r} and does not show where an answer "
                "goes, so the answers' likelihoods would mean nothing.",
                _GENERATE,
            )
        told_to_think = _OPENING_TAG.search(before) and _CLOSING_TAG.search(before)
        if told_to_think and not _CLOSING_TAG.search(end):
            raise GlueDiagError(
                f"The chat template of {name} tells it to think before it answers, so the answers' "
                "likelihoods at the start of its reply would mean nothing.",
                _GENERATE,
            )
        self.findings: list[Finding] = []
        if self._as_finished and end.rstrip() != start.rstrip():
            message = (
                f"The chat template of {name} does not start a reply with the answer. The answers "
                f"were scored after {end!r}, with no thinking. {_GENERATE}"
            )
            self.findings.append(warning("thinking-skipped", message))

    def text(self, chat: Chat, message: str) -> str:
        """The conversation up to the answer to `message`."""
        if self._as_finished:
            return chat.text(message, ANSWER, enable_thinking=False).rpartition(ANSWER)[0]
        return chat.text(message, enable_thinking=False)

    def is_misplaced(self, chat: Chat, message: str, text: object) -> bool:
        """Whether `text` stops at the start of the turn, though the answer goes elsewhere."""
        start = chat.text(message, enable_thinking=False)
        return text == start and start != self.text(chat, message)

    def require_no_thought(self, openings: Iterable[str]) -> None:
        """Refuse a model whose reply opens with a thought, which no template need give away.

        `openings` are ever longer starts of the model's likely reply.
        """
        for opening in map(str.lstrip, openings):
            if tag := _OPENING_TAG.match(opening) or _CHANNEL_TAG.match(opening):
                raise GlueDiagError(
                    f"{self._name} starts its reply with {tag[0]} and thinks before it answers, "
                    "so the answers' likelihoods in that place would mean nothing.",
                    _GENERATE,
                )
            if opening and opening[0] not in "<[◁":
                return


def _before_answer(chat: Chat) -> str | None:
    """What lies between a question and its answer, if the template can write both."""
    try:
        text = chat.text(QUESTION, ANSWER, enable_thinking=False)
    except GlueDiagError:
        return None
    between, found, _ = text.rpartition(QUESTION)[2].rpartition(ANSWER)
    return between if found else None


def _is_better(finished: str, start: str, chat: Chat) -> bool:
    """Whether a finished conversation shows the answer's place, and the turn's start does not."""
    if finished.startswith(start):
        added = finished.removeprefix(start).strip()
        # Some models that never think have inherited a template that writes an empty thought in
        # finished turns. A model that does think there is found out by `require_no_thought`.
        if _OPENING_TAG.match(added) and not _after_thoughts(added) and _is_outside_thought(start):
            return False
        if added:
            return True
        # Where a plain template adds only white space, the answer still opens the reply: scores
        # that were published under it stay as they are.
        return finished != start and bool(_CLOSING_TAG.search(start) or chat.takes_only_parts)
    # They may part inside a tag, as <think> and </think> do.
    shared = os.path.commonprefix([start, finished]).rstrip("<[◁/|")  # noqa: RUF071 (not paths)
    # Some templates open a thought in plain words.
    return bool(re.search(_WORD, _after_thoughts(start.removeprefix(shared)), re.IGNORECASE))


def _is_outside_thought(text: str) -> bool:
    return not _OPENING_TAG.search(_after_thoughts(text))


def _after_thoughts(text: str) -> str:
    """What follows the last thought that the text closes.

    >>> _after_thoughts("<think></think>a"), _after_thoughts("<think>")
    ('a', '<think>')
    """
    ends = [tag.end() for tag in _CLOSING_TAG.finditer(text)]
    return text[max(ends, default=0) :]
