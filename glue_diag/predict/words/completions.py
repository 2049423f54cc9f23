"""What a chat-completions server sent back: a reply, or the reason why there is none."""

import re
from enum import Enum, auto
from typing import Any

from glue_diag.predict.words.replier import Reply


class Fault(Enum):
    """Whose fault a failed request is, which decides whether the run goes on."""

    KEY = auto()
    NOT_FOUND = auto()
    """The server has no such model, or no such route."""
    CREDIT = auto()
    UNREACHABLE = auto()
    NOT_CHAT = auto()
    """The response is not a chat completion."""
    REQUEST = auto()
    """The server refuses the request, and does not say that the example is why."""
    EXAMPLE = auto()
    """The example is too long, or a filter blocked it."""
    PASSING = auto()
    """An overload, a dropped connection or an error in the server."""


class RequestFailed(Exception):
    def __init__(self, fault: Fault, words: str) -> None:
        super().__init__(fault, words)
        self.fault, self.words = fault, words


_ABOUT_EXAMPLE = re.compile(
    r"content.?(?:filter|policy|management)|moderation|flagged|invalid.prompt|inappropriate"
    r"|context.?(?:length|window|size)|(?:prompt|input|request)[\w ]{0,20} too (?:long|large)",
    re.I,
)
_CONTEXT_LENGTH = re.compile(r"maximum context length is (\d{1,9})")
_ABORTED = (
    "error",
    "abort",
    "cancelled",
    "timeout",
    "network_error",
    "insufficient_system_resource",
)
"""Reasons for an ending that say nothing about the model, so that the row is asked again."""


def refusal(status: int, body: Any) -> RequestFailed:
    """The meaning of an HTTP error, after the SDK has retried those that are worth it."""
    if status == 401:
        # Servers quote part of a wrong key, so their words are left out.
        return RequestFailed(Fault.KEY, "HTTP 401")
    words = f"HTTP {status}: {_message(body)}".removesuffix(": ")
    if status == 402 or "insufficient_quota" in str(body):
        fault = Fault.CREDIT
    elif status in (404, 405):
        fault = Fault.NOT_FOUND
    elif status in (408, 409, 429) or status >= 500:
        fault = Fault.PASSING
    elif status == 413 or _ABOUT_EXAMPLE.search(str(body)):
        fault = Fault.EXAMPLE
    else:
        fault = Fault.KEY if status == 403 else Fault.REQUEST
    return RequestFailed(fault, words)


def fills_context(max_tokens: int, words: str) -> bool:
    """Whether a refusal shows that the limit on a reply leaves no room for any example."""
    length = _CONTEXT_LENGTH.search(words)
    return length is not None and max_tokens >= int(length[1])


def reply_in(body: Any, row: int) -> Reply:
    """The reply in a response with the status 200, which gateways give to some failures too."""
    if isinstance(body, dict) and body.get("error"):
        raise RequestFailed(Fault.PASSING, _message(body))
    try:
        choice = body["choices"][0]
        reason = str(choice.get("finish_reason") or "")
        if reason in _ABORTED or choice.get("error"):
            raise RequestFailed(Fault.PASSING, f"the server gave up: {_message(choice) or reason}")
        message = (
            {} if reason == "content_filter" and "message" not in choice else choice["message"]
        )
        content, usage = message.get("content"), body.get("usage") or {}
        # vLLM, llama.cpp and DeepSeek use one name or both; Ollama and OpenRouter the second.
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        refused = message.get("refusal")
        reply = Reply(
            row,
            reply=_writable(_text(refused or content)),
            reasoning=_writable(_text(reasoning) or _text(content, "thinking")),
            finish_reason="refusal" if refused else _writable(reason),
            prompt_tokens=_count(usage.get("prompt_tokens")),
            completion_tokens=_count(usage.get("completion_tokens")),
            served_as=_writable(str(body.get("model") or "")),
        )
    except (AttributeError, IndexError, KeyError, TypeError):
        raise RequestFailed(Fault.NOT_CHAT, "the response is not a chat completion") from None
    # A model that chose to say nothing still has a reason for its ending.
    if not (reply.reply or reply.finish_reason):
        raise RequestFailed(Fault.PASSING, "the response has no reply, and no finish_reason")
    return reply


def _text(content: Any, kind: str = "text") -> str:
    """Content as text. Some servers send a list of parts, with the thinking among them."""
    if isinstance(content, list):
        return "".join(_text(part.get(kind)) for part in content)
    return content if isinstance(content, str) and kind == "text" else ""


def _writable(text: str) -> str:
    """Text with no NUL or half of a surrogate pair, which a UTF-8 text file cannot hold."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def _count(tokens: Any) -> int | None:
    return tokens if type(tokens) is int else None


def _message(body: Any) -> str:
    """The sentence in an error, under any of the keys that servers use."""
    if isinstance(body, list) and len(body) == 1:
        return _message(body[0])
    if isinstance(body, dict):
        inner = next((body[key] for key in ("error", "message", "detail") if body.get(key)), None)
        return _message(inner) if inner else ""
    return " ".join(str(body or "").split())
