"""Asking a model behind an OpenAI-compatible chat-completions endpoint."""

import threading
from collections import deque
from collections.abc import Iterator, Mapping
from queue import SimpleQueue
from typing import Any

from glue_diag.errors import GlueDiagError, option, quoted
from glue_diag.predict.journal import METHOD
from glue_diag.predict.words.address import KEY_VARIABLE, ROUTE, Address
from glue_diag.predict.words.completions import (
    Fault,
    RequestFailed,
    fills_context,
    refusal,
    reply_in,
)
from glue_diag.predict.words.replier import Asking, Failure, Reply

RETRIES = 5
"""With no Retry-After, the SDK waits about 15 seconds in all over this many retries."""
_FAILURES_IN_A_ROW = 16
_LONGEST_CAUSE = 300

Outcome = Reply | BaseException


class Endpoint:
    """A served model. Requests have only the fields that the user asked for."""

    def __init__(self, model: str, asking: Asking) -> None:
        try:
            import openai
        except ImportError as error:
            raise GlueDiagError(
                f"{option('endpoint')} needs the openai package: {error}.",
                'Install it from glue-diag\'s folder with: pip install ".[api]"',
            ) from error

        self._model, self._asking = model, asking
        self._address = Address(asking.endpoint or "")
        self._shown_fields = self._address.hidden_in_fields(asking.request_fields)
        self._limit_field = "max_tokens"
        self._client = openai.OpenAI(
            base_url=self._address.base_url,
            default_query=self._address.query,
            # The SDK wants a key even for a server that does not.
            api_key=self._address.key or "none",
            max_retries=RETRIES,
        )
        self.device, self.versions = self._address.shown, {"openai": openai.__version__}

    def details(self) -> dict[str, Any]:
        return {
            "model": self._model,
            "revision": None,
            "kind": "served",
            METHOD: "endpoint",
            "endpoint": self._address.shown,
            "endpoint_path": self._address.path_checksum,
            "max_tokens": self._asking.max_tokens,
            "request_fields": self._shown_fields,
        }

    def load(self) -> None:
        pass

    def as_read(self, message: str) -> str:
        return message

    def ask(self, messages: Mapping[int, str], *, proven: bool) -> Iterator[Reply | Failure]:
        """The first request goes alone, so that a wrong key or name costs one request."""
        waiting = deque(messages.items())
        outcomes: SimpleQueue[tuple[int, Outcome]] = SimpleQueue()
        in_flight, room, failures, answered = 0, 1, 0, False
        stop: BaseException | None = None
        while in_flight or (waiting and not stop):
            while waiting and not stop and in_flight < room:
                # As daemons, so that Ctrl-C does not wait for a model that is still thinking.
                work = (*waiting.popleft(), outcomes)
                threading.Thread(target=self._put_outcome, args=work, daemon=True).start()
                in_flight += 1
            row, outcome = outcomes.get()
            in_flight, room = in_flight - 1, self._asking.concurrency
            if isinstance(outcome, Reply):
                failures, answered = 0, True
                yield outcome
            elif isinstance(outcome, RequestFailed):
                if outcome.fault is not Fault.EXAMPLE:
                    failures += 1
                hopeless = bool(waiting) and failures >= _FAILURES_IN_A_ROW
                if hopeless or _stops(outcome.fault, proven=proven, answered=answered):
                    stop = stop or self._explained(outcome)
                yield Failure(row, self._cause(outcome))
            else:
                stop = stop or outcome
        # The requests that were under way are paid for, so their replies were taken first.
        if stop:
            raise stop

    def _put_outcome(
        self, row: int, message: str, outcomes: "SimpleQueue[tuple[int, Outcome]]"
    ) -> None:
        try:
            outcomes.put((row, self._reply(row, message)))
        except BaseException as error:  # The thread that waits for this one decides what it means.
            outcomes.put((row, error))

    def _reply(self, row: int, message: str) -> Reply:
        body = {"model": self._model, "messages": [{"role": "user", "content": message}]}
        body |= self._asking.request_fields
        most, field = self._asking.max_tokens, self._limit_field
        if most is None:
            return reply_in(self._post(body), row)
        try:
            return reply_in(self._post(body | {field: most}), row)
        except RequestFailed as failed:
            if fills_context(most, failed.words):
                raise RequestFailed(Fault.REQUEST, failed.words) from None
            # OpenAI's reasoning models take only the newer name, which Ollama ignores in silence.
            # So the older is tried first, and the newer if the server objects to it.
            if failed.fault is not Fault.REQUEST or "max_tokens" not in failed.words:
                raise
            if field != "max_tokens":
                raise
        response = self._post(body | {"max_completion_tokens": most})
        self._limit_field = "max_completion_tokens"
        return reply_in(response, row)

    def _post(self, body: Mapping[str, Any]) -> Any:
        """The response as plain JSON, since few servers keep exactly to the SDK's types."""
        import openai

        try:
            return self._client.post(ROUTE, body=body, cast_to=object)
        except openai.APIStatusError as error:
            raise refusal(error.status_code, error.body) from None
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            never_met = type(cause).__name__ in ("ConnectError", "ConnectTimeout")
            fault = Fault.UNREACHABLE if never_met else Fault.PASSING
            raise RequestFailed(fault, str(cause) or str(error)) from None
        except ValueError:
            raise RequestFailed(Fault.NOT_CHAT, "the response is not JSON") from None

    def _cause(self, failed: RequestFailed) -> str:
        return self._address.hidden_in(failed.words)[:_LONGEST_CAUSE].rstrip(".")

    def _explained(self, failed: RequestFailed) -> GlueDiagError:
        base = f"Check that {option('endpoint')} is the server's base URL (most end in /v1)"
        key = "the key in" if self._address.key else "a request with no key in"
        what, remedy = {
            Fault.KEY: (
                f"refused {key} {KEY_VARIABLE}",
                f"Set {KEY_VARIABLE} to a key for this server and model.",
            ),
            Fault.NOT_FOUND: (
                f"has no model {quoted(self._model)}, or no chat completions",
                f"{base}, and that the server has a model of that name.",
            ),
            Fault.CREDIT: (
                "says that the account has no credit",
                "Add some, and repeat the command.",
            ),
            Fault.UNREACHABLE: ("cannot be reached", f"{base}, and that the server is running."),
            Fault.NOT_CHAT: ("does not answer as a chat API", f"{base}."),
            Fault.REQUEST: (
                "refused the request",
                f"Check the model's name, the key, {option('max_tokens')} and any "
                f"{option('request_field')}.",
            ),
            Fault.PASSING: (
                f"failed on {_FAILURES_IN_A_ROW} examples in a row",
                f"Repeat the command later, or with a lower {option('concurrency')}.",
            ),
        }[failed.fault]
        return GlueDiagError(f"{self._address.shown} {what} ({self._cause(failed)}).", remedy)


def _stops(fault: Fault, *, proven: bool, answered: bool) -> bool:
    """Whether every other request would fail too. `answered` is about this run alone."""
    if fault in (Fault.KEY, Fault.NOT_FOUND, Fault.UNREACHABLE):
        return not answered
    if fault in (Fault.REQUEST, Fault.NOT_CHAT):
        return not (answered or proven)
    return fault is Fault.CREDIT
