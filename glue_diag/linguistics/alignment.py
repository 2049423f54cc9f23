"""Which words two sentences share, and which are in one alone."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from glue_diag.linguistics.words import Word

_KEYS: tuple[Callable[[Word], Hashable], ...] = (
    lambda word: (word.lemma, word.head.lemma),
    lambda word: word.lower,
    lambda word: word.lemma,
)
"""Ways to be the same word, the surest first. Two parses may give one form different lemmas."""

_LONGEST_PHRASE = 4


class Evidence(NamedTuple):
    """The words of a rule's own side and of the other side that make it fire."""

    own: Sequence[Word]
    other: Sequence[Word] = ()


class Side:
    """One sentence of a pair, as it stands to the other."""

    other: "Side"

    def __init__(self, words: list[Word], twins: dict[Word, Word]) -> None:
        self.words = words
        self.twins = twins
        """For each word that both sentences have, the other's."""
        self.changed = [word for word in words if word not in twins and word.pos != "PUNCT"]
        """The words that the other sentence lacks, and no earlier rule has accounted for."""
        self.new = [word for word in self.changed if word.content]
        """The content words that the other sentence lacks."""
        self.lowers = {word.lower for word in words}

    def shared(self, word: Word) -> bool:
        return word in self.twins

    def at(self, position: int) -> str:
        """The word at a position, in lower case; nothing beyond either end."""
        return self.words[position].lower if 0 <= position < len(self.words) else ""

    def starting(self, word: Word, phrases: Collection[str]) -> list[Word]:
        """The longest of the phrases that starts at this word, or nothing."""
        found, text = 0, ""
        for length, part in enumerate(self.words[word.i : word.i + _LONGEST_PHRASE], 1):
            text = f"{text} {part.lower}" if text else part.lower
            if text in phrases:
                found = length
        return self.words[word.i : word.i + found]

    def residue(self, *explained: Iterable[Word]) -> int:
        """How many content words of either sentence differ, beside these.

        It is near 0 for a minimal pair. Where it is large, one construction among so many changes
        is unlikely to be what the inference turns on.
        """
        known = {word for words in explained for word in words}
        return sum(word not in known for word in self.new + self.other.new)

    def account_for(self, words: Collection[Word]) -> None:
        """Hide the words that one rule has explained from the rules after it."""
        self.changed = [word for word in self.changed if word not in words]


def align(first: list[Word], second: list[Word]) -> Side:
    """Pair off equal words: those at the two ends first, then the rest wherever they moved."""
    size = min(len(first), len(second))
    start = next((i for i in range(size) if first[i].lower != second[i].lower), size)
    ends = range(size - start)
    end = next((i for i in ends if first[-1 - i].lower != second[-1 - i].lower), len(ends))
    twins = {first[i]: second[i] for i in (*range(start), *range(-end, 0))}
    left, right = first[start : len(first) - end], second[start : len(second) - end]
    for key in _KEYS:
        if not (left and right):
            break
        waiting = defaultdict(list)
        for word in reversed(right):
            waiting[key(word)].append(word)
        for word in left:
            if candidates := waiting.get(key(word)):
                twins[word] = candidates.pop()
        taken = set(twins.values())
        left, right = [w for w in left if w not in twins], [w for w in right if w not in taken]
    one, other = Side(first, twins), Side(second, {b: a for a, b in twins.items()})
    one.other, other.other = other, one
    return one
