"""The question put to a language model, and shortening an example so that the question fits."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from glue_diag.errors import GlueDiagError, closest, listing
from glue_diag.findings import Finding, warning
from glue_diag.predict.classes import ModelClasses
from glue_diag.predict.scorer import Example
from glue_diag.readers.labels import is_nli

NLI_PROMPT = """\
Premise: {premise}
Hypothesis: {hypothesis}
What is the relation of the premise to the hypothesis? Answer {labels}.
Answer:"""
PAIR_PROMPT = """\
First text: {premise}
Second text: {hypothesis}
Which label fits this pair? Answer {labels}.
Answer:"""
TEXT_PROMPT = """\
Text: {text}
Which label fits this text? Answer {labels}.
Answer:"""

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
    if template is None:
        pair = NLI_PROMPT if is_nli(classes.labels) else PAIR_PROMPT
        template = TEXT_PROMPT if "text" in roles else pair
    # An editor's last line feed, or a space after "Answer:", would change the answer's tokens.
    return Prompt(template.replace("\r\n", "\n").rstrip(), classes.names)


def check_template(template: str, roles: Collection[str]) -> None:
    """Refuse a prompt that would not show the model the examples."""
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
