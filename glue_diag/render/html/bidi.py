"""Right-to-left names inside English sentences."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from markupsafe import Markup


def isolating(names: Iterable[str]) -> Callable[[str], Markup]:
    """Escapes a sentence, and keeps these names from pulling the numbers after them out of order.

    >>> print(isolating(["x", "שלילה"])("x < שלילה (-8.7)"))
    x &lt; <bdi>שלילה</bdi> (-8.7)
    """
    turned = {n for n in names if any(unicodedata.bidirectional(c) in ("R", "AL") for c in n)}
    longest_first = sorted(turned, key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")

    def isolated(sentence: str) -> Markup:
        parts = enumerate(pattern.split(sentence))
        return Markup().join(Markup("<bdi>%s</bdi>") % part if i % 2 else part for i, part in parts)

    return isolated
