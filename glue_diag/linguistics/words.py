"""A parsed sentence as plain objects, which are many times faster to walk than spaCy's tokens."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
_SPELT_OUT = {"n't": "not", "'": "'s", "an": "a", "&": "and", "till": "until"}


def word_set(text: str) -> frozenset[str]:
    """A set of words or, with _ for a space, of phrases.

    >>> sorted(word_set("if as_long_as"))
    ['as long as', 'if']
    """
    return frozenset(entry.replace("_", " ") for entry in text.split())


NEGATORS = word_set("not never no none nobody nothing nowhere neither nor without")
"""The cues use these words too, so a change here must raise `cues._RULES`."""


@dataclass(slots=True, eq=False)
class Word:
    """A word of a parse. `tag` is a Penn Treebank tag, and `dep` a label of spaCy's parsers."""

    i: int
    text: str
    """As written, with the space after it."""
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    entity: str
    content: bool
    head: "Word" = field(init=False, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    def child(self, *deps: str) -> "Word | None":
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def ancestors(self) -> Iterator["Word"]:
        word = self
        while word.head is not word:
            word = word.head
            yield word

    def phrase(self, without: Collection[str] = ()) -> list["Word"]:
        """This word and all under it, but for its own children with these labels."""
        under = [child for child in self.children if child.dep not in without]
        for word in under:  # The list grows as it is walked.
            under += word.children
        return [self, *under]


def words_of(doc: "Doc") -> list[Word]:
    strings = doc.vocab.strings
    rows = doc.to_array(["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE", "SPACY"]).tolist()
    words = []
    for i, (orth, lemma, pos, tag, dep, entity, spaced) in enumerate(rows):
        text, kind = strings[orth], strings[pos]
        lower = text.lower().replace("’", "'")
        lower = lower.replace(",", "") if kind == "NUM" else _SPELT_OUT.get(lower, lower)
        root = lower if lower in ("not", "'s", "a") and kind != "AUX" else strings[lemma].lower()
        labels = strings[tag], strings[dep], strings[entity]
        written = f"{text} " if spaced else text
        words.append(Word(i, written, lower, root, kind, *labels, kind in _CONTENT))
    for word, offset in zip(words, doc.to_array("HEAD").astype("int64").tolist(), strict=True):
        word.head = words[word.i + offset]
        if offset:
            word.head.children.append(word)
    return words
