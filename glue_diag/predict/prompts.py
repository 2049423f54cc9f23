"""The question put to a language model, and shortening an example so that the question fits."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glue_diag.errors import GlueDiagError, closest, listing
from glue_diag.findings import Finding, warning
from glue_diag.predict.classes import ModelClasses
from glue_diag.predict.scorer import Example
from glue_diag.readers.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, is_nli


class _Wording(NamedTuple):
    """One prompt, for each kind of suite."""

    nli: str
    pair: str
    text: str


DEFAULT_PROMPT = "default"
_DEFAULT = _Wording(
    nli="""\
Premise: {premise}
Hypothesis: {hypothesis}
What is the relation of the premise to the hypothesis? Answer {labels}.
Answer:""",
    pair="""\
First text: {premise}
Second text: {hypothesis}
Which label fits this pair? Answer {labels}.
Answer:""",
    text="""\
Text: {text}
Which label fits this text? Answer {labels}.
Answer:""",
)
_DEFINED = _Wording(
    nli="""\
Take the first sentence as true, and judge the second. The possible answers are:
{definitions}

First sentence: {premise}
Second sentence: {hypothesis}

Give one of these answers and nothing else.
Answer:""",
    pair="""\
Read the two texts, and choose their label. The possible answers are:
{definitions}

First text: {premise}
Second text: {hypothesis}

Give one of these answers and nothing else.
Answer:""",
    text="""\
Read the text, and choose its label. The possible answers are:
{definitions}

Text: {text}

Give one of these answers and nothing else.
Answer:""",
)
_CONVERSATIONAL = _Wording(
    nli="""\
Someone tells you: "{premise}"
Another person then claims: "{hypothesis}"
If the first speaker is right, is the claim a case of {labels}? Name just one.
Answer:""",
    pair="""\
Someone shows you two texts: "{premise}" and "{hypothesis}"
Would you call this pair {labels}? Name just one.
Answer:""",
    text="""\
Someone shows you this text: "{text}"
Would you call it {labels}? Name just one.
Answer:""",
)
NAMED_PROMPTS = {DEFAULT_PROMPT: _DEFAULT, "defined": _DEFINED, "conversational": _CONVERSATIONAL}
"""A name has no field, so it is never a user's own prompt."""
_DEFINITIONS = {
    ENTAILMENT: "the second sentence must be true",
    NEUTRAL: "the second sentence could be true or false",
    CONTRADICTION: "the second sentence must be false",
    NOT_ENTAILMENT: "the second sentence could be false",
}

_FIELD = re.compile(r"\{(\w+)\}")
_ROLES = ("premise", "hypothesis", "text")


@dataclass(frozen=True)
class Prompt:
    template: str
    answers: Sequence[str]

    def fill(self, example: Example) -> str:
        """Fill the fields in one pass: other braces, and braces in a sentence, stay as they are.

        >>> Prompt('{"x": {text}} {labels}?', ["a", "b"]).fill({"text": "{labels}"})
        '{"x": {labels}} a or b?'
        """
        values = {**example, "labels": listing(self.answers, len(self.answers), "or")}
        return _FIELD.sub(lambda field: values.get(field[1], field[0]), self.template)

    def doubts(self, roles: Collection[str]) -> list[Finding]:
        """Leaving a sentence out is allowed, for a hypothesis-only baseline, but seldom meant."""
        return [
            warning("prompt-omits", f"The prompt has no {{{role}}}, so the model never saw it.")
            for role in roles
            if f"{{{role}}}" not in self.template
        ]


def choose_prompt(template: str | None, roles: Collection[str], classes: ModelClasses) -> Prompt:
    """`template` is a prompt's text, the name of a built-in one, or None for the default."""
    if template is None:
        template = DEFAULT_PROMPT
    if wording := NAMED_PROMPTS.get(template):
        pair = wording.nli if is_nli(classes.labels) else wording.pair
        template = wording.text if "text" in roles else pair
        template = template.replace("{definitions}", _definitions(roles, classes))
    # An editor's last line feed, or a space after "Answer:", would change the answer's tokens.
    return Prompt(template.replace("\r\n", "\n").rstrip(), classes.names)


def _definitions(roles: Collection[str], classes: ModelClasses) -> str:
    """A line for each answer, with its meaning where that is known."""
    defined = is_nli(classes.labels) and "text" not in roles
    return "\n".join(
        f"- {name}: {_DEFINITIONS[meaning]}" if defined else f"- {name}"
        for name, meaning in zip(classes.names, classes.meanings, strict=True)
    )


def check_template(template: str, roles: Collection[str]) -> None:
    """Refuse a prompt that would not show the model the examples."""
    if template in NAMED_PROMPTS:
        return
    fields, allowed = set(_FIELD.findall(template)), [*roles, "labels"]
    wrong = [
        field
        for field in sorted(fields.difference(allowed))
        if field in _ROLES or closest(field, allowed, 0.8)
    ]
    if wrong or fields.isdisjoint(roles):
        fault = f"the unknown field {{{wrong[0]}}}" if wrong else "no field for the example"
        raise GlueDiagError(
            f"The prompt has {fault}.",
            f"On this suite its fields are {listing(f'{{{name}}}' for name in allowed)}.",
        )


def shortened(example: Example, fits: Callable[[Example], bool]) -> Example | None:
    """Cut the ends off the longest texts until the example fits; None if nothing would be left.

    Cutting the example, not the tokens, spares the question and the end of a chat template.

    >>> shortened({"premise": "abcdef", "hypothesis": "gh"}, lambda e: len(e["premise"]) < 4)
    {'premise': 'abc', 'hypothesis': 'gh'}
    """

    def cut(characters: int) -> Example:
        return {role: text[:characters].rstrip() for role, text in example.items()}

    sizes = range(1, max(map(len, example.values())) + 1)
    # A longer text can have fewer tokens, but bisection ends on a size that it saw fit.
    most = bisect_left(sizes, True, key=lambda size: not fits(cut(size)))
    return cut(most) if most else None
