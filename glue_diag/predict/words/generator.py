"""A local language model that writes its replies, choosing the likeliest token at each step."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from glue_diag.errors import GlueDiagError, option
from glue_diag.predict.adapters import without_adapters
from glue_diag.predict.batches import plan
from glue_diag.predict.chat import chat_text, start_tokens
from glue_diag.predict.checkpoint import Checkpoint, enough_memory, quietly
from glue_diag.predict.journal import METHOD
from glue_diag.predict.words.replier import Failure, Reply

MAX_TOKENS = 2048
_KEPT_SETTINGS = (
    "bos_token_id", "eos_token_id", "decoder_start_token_id", "forced_bos_token_id", "use_cache",
    "cache_implementation",
)  # fmt: skip
"""What is used of a checkpoint's settings for generating. Others overrule the likeliest token.

A repetition penalty, for one, counts against every label that the prompt names.
"""

Tokens = list[int]


class Generator:
    def __init__(
        self, checkpoint: Checkpoint, device: str, max_tokens: int | None, batch_size: int
    ) -> None:
        if checkpoint.kind == "classifier":
            raise GlueDiagError(
                f"{checkpoint.name} is a classifier, which writes no text.",
                f"Leave {option('generate', True)} out.",
            )
        self._checkpoint, self._tokenizer = checkpoint, checkpoint.tokenizer
        self._max_tokens, self._batch_size = max_tokens or MAX_TOKENS, batch_size
        self._causal, self._chat = checkpoint.kind == "causal", bool(self._tokenizer.chat_template)
        # A base model has no turn to end. After its answer it would make up further examples.
        self._one_line = self._causal and not self._chat
        self.device, self.versions = device, checkpoint.versions

    def details(self) -> dict[str, Any]:
        return self._checkpoint.details() | {METHOD: "generate", "max_tokens": self._max_tokens}

    def load(self) -> None:
        self._network = self._checkpoint.load(self.device)
        self._limit = self._checkpoint.limit(self._network)
        model = without_adapters(self._network)
        own = model.generation_config
        model.generation_config = type(own)(**{name: getattr(own, name) for name in _KEPT_SETTINGS})
        ends = own.eos_token_id
        ends = [*ends] if isinstance(ends, list | tuple) else [ends]
        self._ends = [end for end in (*ends, self._tokenizer.eos_token_id) if end is not None]

    def as_read(self, message: str) -> str:
        return chat_text(self._tokenizer, message)

    def ask(self, messages: Mapping[int, str], *, proven: bool) -> Iterator[Reply | Failure]:
        prompts = {row: self._tokens(message) for row, message in messages.items()}
        for rows in plan(prompts, lambda row: len(prompts[row]), self._batch_size):
            length = len(prompts[rows[0]])
            if (room := self._room(length)) < 1:
                cause = f"its {length:,} tokens leave no room in the model's {self._limit:,}"
                yield from (Failure(row, cause) for row in rows)
                continue
            written = self._generate([prompts[row] for row in rows], room)
            for row, tokens in zip(rows, written, strict=True):
                yield self._reply(row, length, tokens)

    def _tokens(self, message: str) -> Tokens:
        text, tokenizer = self.as_read(message), self._tokenizer
        if not self._causal:
            return list(tokenizer(text, add_special_tokens=not self._chat)["input_ids"])
        return [*start_tokens(tokenizer), *tokenizer(text, add_special_tokens=False)["input_ids"]]

    def _room(self, prompt_length: int) -> int:
        """How many tokens the reply to a prompt may have."""
        if self._limit is None:
            return self._max_tokens
        if self._causal:
            return min(self._max_tokens, self._limit - prompt_length)
        return min(self._max_tokens, self._limit - 1) if prompt_length <= self._limit else 0

    def _generate(self, prompts: Sequence[Tokens], room: int) -> list[Tokens]:
        import torch

        inputs = torch.tensor(prompts, device=self.device)
        # An encoder-decoder's output opens with its start token.
        start = inputs.shape[1] if self._causal else 1

        def has_a_line(input_ids: Any, scores: Any, **_: Any) -> Any:
            texts = self._tokenizer.batch_decode(input_ids[:, start:])
            return torch.tensor(["\n" in text.lstrip() for text in texts], device=inputs.device)

        with torch.no_grad(), enough_memory(), quietly():
            output = self._network.generate(
                input_ids=inputs,
                attention_mask=torch.ones_like(inputs),
                max_new_tokens=room,
                do_sample=False,
                num_beams=1,
                eos_token_id=self._ends or None,
                pad_token_id=self._ends[0] if self._ends else 0,
                stopping_criteria=[has_a_line] if self._one_line else [],
            )
        return list(output[:, start:].tolist())

    def _reply(self, row: int, prompt_length: int, tokens: Tokens) -> Reply:
        end = next((at for at, token in enumerate(tokens) if token in self._ends), None)
        # A chat model's special tokens may be the marks round its reasoning.
        text = self._tokenizer.decode(tokens[:end], skip_special_tokens=not self._chat).lstrip()
        ended, count = end is not None, len(tokens) if end is None else end + 1
        if self._one_line and "\n" in text:
            # An end token after the line only fills the batch.
            text, ended, count = text.partition("\n")[0], True, len(tokens[:end])
        return Reply(
            row,
            text.rstrip().replace("\0", "\ufffd"),
            finish_reason="stop" if ended else "length",
            prompt_tokens=prompt_length,
            completion_tokens=count,
        )
