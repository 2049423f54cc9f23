"""A parsed sentence as plain objects, which are many times faster to walk than spaCy's tokens."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
_SPELT_OUT = {"n't": "not", "'": "'s", "an": "a", "&": "and", "till": "until"}


def vocabulary(text: str) -> frozenset[str]:
    """A set of words or, with _ for a space, of phrases.

    >>> sorted(vocabulary("if as_long_as"))
    ['as long as', 'if']
    """
    return frozenset(entry.replace("_", " ") for entry in text.split())


@dataclass(slots=True, eq=False)
class Word:
    """`tag` is a Penn Treebank tag, and `dep` a label of spaCy's English parsers."""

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
        found = [self, *(child for child in self.children if child.dep not in without)]
        done = 1
        while done < len(found):
            found += found[done].children
            done += 1
        return found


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
        words.append(Word(i, text + " " * spaced, lower, root, kind, *labels, kind in _CONTENT))
    for word, offset in zip(words, doc.to_array("HEAD").astype("int64").tolist(), strict=True):
        word.head = words[word.i + offset]
        if offset:
            word.head.children.append(word)
    return words
