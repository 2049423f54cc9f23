"""Words of the trade, which a page uses only where a click or a hover explains them."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape


class Term(NamedTuple):
    id: str
    name: str
    pattern: str
    """Matches the term in text that is already escaped."""
    meaning: str


TERMS = (
    Term(
        "term-families",
        "Families",
        r"\b[Ff]amil(?:y|ies)\b(?!-)",
        "Examples that share a sentence form a family. A model tends to get them right or wrong "
        "together, so intervals and tests count each family as one piece of evidence.",
    ),
    Term(
        "term-holm",
        "Holm's correction",
        r"\bHolm\b(?:&#39;s(?: correction| method)?)?",
        "Test many slices, and some will seem to differ by luck. Holm's correction raises each "
        "p-value to allow for the number of tests that were made with it.",
    ),
)

_ANY_TERM = re.compile(f"(?:{'|'.join(f'({term.pattern})' for term in TERMS)})(?P<stop>[.,;]?)")
_BUTTON = Markup('<button type="button" class="term" popovertarget="{}" title="{}">{}</button>')


def with_terms(text: str) -> Markup:
    """Text as HTML, with each term as a button that opens its meaning. base.html holds those.

    >>> re.sub("<button .*?>", "<button>", with_terms("<3 families"))
    '&lt;3 <button>families</button>'
    """

    def button(match: re.Match[str]) -> str:
        term, found = next(pair for pair in zip(TERMS, match.groups(), strict=False) if pair[1])
        shown = _BUTTON.format(term.id, term.meaning, Markup(found))
        # A line may break after a button, which would strand the full stop.
        return f'<span class="unbroken">{shown}{match["stop"]}</span>' if match["stop"] else shown

    return Markup(_ANY_TERM.sub(button, escape(text)))
