"""A message inside a tokenizer's chat template, with the same text on every day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from glue_diag.errors import GlueDiagError

FIXED_DAY = date(2024, 7, 26)
"""What a template is told that today is. Llama 3's templates use this day if they have no clock."""

# transformers lets only plain data into a template, so the clock is replaced in Jinja itself.
_STOPPED_CLOCK = """\
{% macro strftime_now(format) %}
{% set written = namespace(text=format) %}
{% for code, value in stopped_clock.items() %}
{% set written.text = written.text.replace(code, value) %}
{% endfor %}
{{ written.text }}{% endmacro %}
"""
_DATE_CODES = "aAbBcdDefFGHIjmMpRSTuUVwWxXyY"
QUESTION, ANSWER = "GlueDiagQuestion", "GlueDiagAnswer"
"""Messages that can be found again in a template's text."""


def chat_text(tokenizer: Any, message: str) -> str:
    """One user message, ready for a reply to be generated. With no template, the message itself.

    A template writes the start token, so its text is tokenized with `add_special_tokens=False`.
    """
    if not tokenizer.chat_template:
        return message
    return Chat(tokenizer).text(message)


def start_tokens(tokenizer: Any) -> list[int]:
    """A causal model's start token, if the tokenizer adds one and no chat template writes it.

    A tokenizer that was set up for training may add an end token too, which would close the prompt.
    """
    start = tokenizer.bos_token_id
    is_added = not tokenizer.chat_template and tokenizer("")["input_ids"][:1] == [start]
    return [start] if is_added else []


@dataclass(frozen=True)
class Chat:
    """A tokenizer's chat template, as it reads on one day."""

    tokenizer: Any
    day: date = FIXED_DAY

    def text(self, message: str, reply: str | None = None, **options: Any) -> str:
        """The user's message, and then the assistant's `reply` or else the start of its turn."""
        in_parts = self.takes_only_parts
        try:
            return self._render(message, reply, in_parts, options)
        except Exception as error:  # A template is a program, and can raise anything.
            raise self._unusable(str(error)) from error

    @cached_property
    def takes_only_parts(self) -> bool:
        """Whether a message must be a list of parts, as for some models that also take images."""
        for in_parts in (False, True):
            try:
                if QUESTION in self._render(QUESTION, None, in_parts, {}):
                    return in_parts
                fault = "it leaves the message out"
            except Exception as error:
                fault = str(error)
        raise self._unusable(fault)

    def on_each_day(self) -> Iterator["Chat"]:
        """The template on its own day and, if it writes the date, on each back from tomorrow."""
        yield self
        if "strftime_now" in self.tokenizer.get_chat_template():
            tomorrow = date.today() + timedelta(days=1)
            for days in range((tomorrow - FIXED_DAY).days):
                yield Chat(self.tokenizer, tomorrow - timedelta(days=days))

    def _unusable(self, fault: str) -> GlueDiagError:
        return GlueDiagError(
            f"The chat template of {self.tokenizer.name_or_path or 'the tokenizer'} cannot hold "
            f"one message from a user: {fault}",
            "Save the model in a folder, and correct or delete its chat_template.jinja.",
        )

    def _render(
        self, message: str, reply: str | None, in_parts: bool, options: dict[str, Any]
    ) -> str:
        turns: list[dict[str, Any]] = [{"role": "user", "content": message}]
        if reply is not None:
            turns.append({"role": "assistant", "content": reply})
        if in_parts:
            for turn in turns:
                turn["content"] = [{"type": "text", "text": turn["content"]}]
        template = self.tokenizer.get_chat_template()
        if "strftime_now" in template:
            clock = {"chat_template": _STOPPED_CLOCK + template, "stopped_clock": _codes(self.day)}
            options = options | clock
        text = self.tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=reply is None, **options
        )
        return str(text)


def _codes(day: date) -> dict[str, str]:
    """What each of strftime's codes stands for at the start of a day.

    >>> [_codes(FIXED_DAY)[code] for code in ("%Y", "%m", "%-m")]
    ['2024', '07', '7']
    """
    padded = {f"%{code}": day.strftime(f"%{code}") for code in _DATE_CODES}
    return padded | {f"%-{code}": str(int(padded[f"%{code}"])) for code in "dHIjmMS"}
