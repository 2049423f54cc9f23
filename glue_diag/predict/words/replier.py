"""What a served model and a local one that generates text have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from glue_diag.findings import Finding
from glue_diag.predict.classes import ModelClasses
from glue_diag.predict.prompts import Prompt
from glue_diag.predict.scorer import Example

CONCURRENCY = 8


@dataclass(frozen=True)
class Asking:
    """How to ask a model for its replies. With no `endpoint`, it generates them locally."""

    endpoint: str | None = field(default=None, repr=False)
    concurrency: int = CONCURRENCY
    max_tokens: int | None = None
    request_fields: Mapping[str, Any] = field(default_factory=dict, repr=False)
    limit: int | None = None
    """How many of each suite's families to ask about, if not all."""


@dataclass(frozen=True)
class Reply:
    """What the model said about one row. The fields have the names of their columns."""

    row: int
    reply: str
    reasoning: str = ""
    """The thoughts before the reply, where a server returns them apart."""
    finish_reason: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    served_as: str = ""
    """The name by which a server says that it answered. Only the sidecar has it."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(record: Any, *, suite_rows: int) -> "Reply":
        reply = Reply(**record)
        if reply.row not in range(suite_rows) or not isinstance(reply.reply, str):
            raise ValueError("The reply is damaged.")
        return reply


@dataclass(frozen=True)
class Failure:
    """A row that got no reply. It is left for the next run."""

    row: int
    cause: str


class ReplySource(Protocol):
    """A model that replies to messages."""

    device: str
    versions: dict[str, str]

    def details(self) -> dict[str, Any]:
        """What decides the replies, apart from the prompt."""
        ...

    def load(self) -> None: ...

    def as_read(self, message: str) -> str:
        """The message as the model reads it, so far as that is known here."""
        ...

    def ask(self, messages: Mapping[int, str], *, proven: bool) -> Iterator[Reply | Failure]:
        """An outcome for each row's message, in any order. Raises if going on would be useless.

        No more is asked while an outcome waits to be taken. `proven` says that the same settings
        have had replies before.
        """
        ...


class Replier:
    """A source of replies, with one suite's prompt and answers."""

    def __init__(
        self,
        source: ReplySource,
        classes: ModelClasses,
        prompt: Prompt,
        findings: Sequence[Finding],
    ) -> None:
        self._source, self._prompt = source, prompt
        self.classes, self.findings = classes, findings
        self.device, self.versions = source.device, source.versions
        self.details = source.details() | {"prompt": source.as_read(prompt.fill({}))}

    def load(self) -> None:
        self._source.load()
        self.details = self._source.details() | self.details

    def ask(self, examples: Mapping[int, Example], *, proven: bool) -> Iterator[Reply | Failure]:
        messages = {row: self._prompt.fill(example) for row, example in examples.items()}
        return self._source.ask(messages, proven=proven)
