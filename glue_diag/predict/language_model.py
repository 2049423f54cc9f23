"""Scoring with a language model: the log-likelihood of each answer, after the prompt."""

from collections.abc import Iterator, Sequence
from itertools import permutations, takewhile
from pathlib import Path

import numpy as np

from glue_diag.errors import GlueDiagError, option, quoted
from glue_diag.findings import Finding
from glue_diag.predict.answer_place import AnswerPlace
from glue_diag.predict.chat import Chat, start_tokens
from glue_diag.predict.checkpoint import Checkpoint, enough_memory
from glue_diag.predict.classes import ModelClasses
from glue_diag.predict.continuations import CausalReader, Reader, decode, read_apart
from glue_diag.predict.prompts import Prompt, shortened
from glue_diag.predict.scorer import Encoded, Example
from glue_diag.stats.arrays import Floats

Tokens = list[int]

_OPENING_SIZE = 6
"""Enough tokens to spell a tag such as <think>."""


class LanguageModel:
    """An example's tokens are a "context", and "answers": the tokens of each answer after it."""

    def __init__(
        self, checkpoint: Checkpoint, classes: ModelClasses, prompt: Prompt, device: str
    ) -> None:
        self._checkpoint, self._tokenizer = checkpoint, checkpoint.tokenizer
        self._name, self._prompt = checkpoint.name, prompt
        self._causal = checkpoint.kind == "causal"
        self._chat = Chat(self._tokenizer) if self._tokenizer.chat_template else None
        self._place = AnswerPlace(self._name, self._chat) if self._chat and self._causal else None
        self.classes, self.device = classes, device
        self.limit: int | None = None
        self.findings: Sequence[Finding] = self._place.findings if self._place else ()
        self.versions = checkpoint.versions
        self.details = checkpoint.details() | {"prompt": self._text({})}

    def load(self) -> None:
        self._network = self._checkpoint.load(self.device)
        self.limit = self._checkpoint.limit(self._network)
        self.details = self._checkpoint.details() | self.details
        self._read: Reader = CausalReader() if self._causal else decode
        if self._place:
            self._place.require_no_thought(self._likely_openings())

    def follow(self, earlier_prompt: object, holder: Path) -> None:
        """Fit in with the scores in `holder`, a file that an earlier run made with this prompt.

        Version 0.1 gave a template the real date, which is kept for the rest of that run. It
        also scored every answer at the start of the turn, and wrong scores are not carried on.
        """
        if self._chat is None or earlier_prompt in (None, self.details["prompt"]):
            return
        message = self._prompt.fill({})
        for chat in self._chat.on_each_day():
            if self._in_chat(chat, message) == earlier_prompt:
                self._chat, self.details = chat, self.details | {"prompt": earlier_prompt}
                return
            if self._place and self._place.is_misplaced(chat, message, earlier_prompt):
                raise GlueDiagError(
                    f"{holder} has scores that an earlier version of glue-diag took at the wrong "
                    f"place in the chat template of {self._name}.",
                    "Delete it to start again, or choose another name with -o.",
                )

    def encode(self, examples: Sequence[Example]) -> list[Encoded]:
        encoded = []
        for example in examples:
            context, answers = self._tokens(example)
            if truncated := not self._fits(context, answers):
                shorter = shortened(example, lambda cut: self._fits(*self._tokens(cut)))
                if shorter is None:
                    raise GlueDiagError(
                        f"The prompt leaves no room for an example in the {self.limit:,} tokens "
                        f"that {self._name} takes.",
                        "Shorten the prompt.",
                    )
                context, answers = self._tokens(shorter)
            self._require_distinct(answers)
            tokens = {"context": context, "answers": answers}
            encoded.append(Encoded(tokens, len(context), truncated))
        return encoded

    def score(self, batch: Sequence[Encoded]) -> Floats:
        import torch

        passes: dict[tuple[int, tuple[int, ...]], int] = {}
        pass_of = {}
        for row, item in enumerate(batch):
            for column, stem in enumerate(_stems(item.tokens["answers"])):
                pass_of[row, column] = passes.setdefault((row, stem), len(passes))
        width = max(len(stem) for _, stem in passes)
        scores = np.empty((len(batch), len(self.classes.names)))
        with torch.no_grad(), enough_memory():
            contexts = torch.tensor([item.tokens["context"] for item in batch], device=self.device)
            # No token attends to a later one, so what fills the end of a stem is immaterial.
            filled = [[*stem, *[0] * (width - len(stem))] for _, stem in passes]
            stems = torch.tensor(filled, dtype=torch.long, device=self.device)
            logits = self._read(self._network, contexts, [row for row, _ in passes], stems)
            likelihoods = logits.float().log_softmax(-1)
            for row, item in enumerate(batch):
                for column, answer in enumerate(item.tokens["answers"]):
                    steps = likelihoods[pass_of[row, column]]
                    scores[row, column] = steps[range(len(answer)), answer].sum().item()
        return scores

    def _likely_openings(self) -> Iterator[str]:
        """The start of the reply, a token longer each time, while it is likelier than not."""
        import torch

        context, _ = self._tokens({})
        if self.limit is not None:
            context = context[-max(self.limit - _OPENING_SIZE, 1) :]
        opening: Tokens = []
        probability = 1.0
        for _ in range(_OPENING_SIZE):
            inputs = torch.tensor([context + opening], device=self.device)
            with torch.no_grad(), enough_memory():
                logits = read_apart(self._network, inputs, [0], inputs[:, :0])
            likeliest = logits[0, 0].float().softmax(-1).max(-1)
            probability *= likeliest.values.item()
            if not probability > 0.5:
                return
            opening.append(likeliest.indices.item())
            yield self._tokenizer.decode(opening)

    def _text(self, example: Example) -> str:
        message = self._prompt.fill(example)
        return self._in_chat(self._chat, message) if self._chat else message

    def _in_chat(self, chat: Chat, message: str) -> str:
        if self._place is None:
            return chat.text(message, enable_thinking=False)
        return self._place.text(chat, message)

    def _tokens(self, example: Example) -> tuple[Tokens, list[Tokens]]:
        text, tokenizer = self._text(example), self._tokenizer
        if not self._causal:
            context = tokenizer(text, add_special_tokens=not self._chat)["input_ids"]
            return context, tokenizer(text_target=list(self.classes.names))["input_ids"]
        # An answer's tokens depend on what precedes it, so each is tokenized with the prompt.
        gap = "" if self._chat else " "
        texts = [text, *(text + gap + answer for answer in self.classes.names)]
        context, *wholes = tokenizer(texts, add_special_tokens=False)["input_ids"]
        columns = zip(context, *wholes, strict=False)
        shared = sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, columns))
        return start_tokens(tokenizer) + context[:shared], [whole[shared:] for whole in wholes]

    def _fits(self, context: Tokens, answers: list[Tokens]) -> bool:
        read = len(context) + (max(map(len, answers)) - 1 if self._causal else 0)
        return self.limit is None or read <= self.limit

    def _require_distinct(self, answers: list[Tokens]) -> None:
        named = zip(self.classes.names, answers, strict=True)
        for (one, start), (other, whole) in permutations(named, 2):
            if whole[: len(start)] == start:
                raise GlueDiagError(
                    f"To {self._name}, the answer {quoted(other)} starts with the tokens of "
                    f"{quoted(one)}, so it could never be the likelier.",
                    "Choose other words with "
                    f"{option('labels', written='WORD:LABEL,WORD:LABEL,…')}",
                )


def _stems(answers: list[Tokens]) -> list[tuple[int, ...]]:
    """What the model must read after the prompt to score each answer.

    An answer's last token is predicted, never read, and reading on changes nothing before. So
    answers share a stem where they can: one-token answers need none of their own.

    >>> _stems([[1, 2, 3], [4], [1, 5], [6, 7]])
    [(1, 2), (1, 2), (1, 2), (6,)]
    """
    own = [tuple(answer[:-1]) for answer in answers]
    longest: dict[tuple[int, ...], tuple[int, ...]] = {}
    for stem in sorted(own, key=len, reverse=True):
        for size in range(len(stem) + 1):
            longest.setdefault(stem[:size], stem)
    return [longest[stem] for stem in own]
