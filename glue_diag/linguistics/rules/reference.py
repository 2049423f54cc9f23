"""Names and pronouns."""

from collections.abc import Iterator
from itertools import pairwise

from glue_diag.linguistics.alignment import Evidence, Side
from glue_diag.linguistics.grammar import FEW, SUBJECTS, in_same_role, noun_phrase, twins_of
from glue_diag.linguistics.words import Word, word_set

_PRONOUNS = word_set(
    "he him his himself she her hers herself it its itself they them their theirs themselves "
    "former latter"
)
_NOT_NAMES = ("DATE", "TIME")


def _is_name(word: Word) -> bool:
    capital = word.text[0].isupper() and (word.i > 0 or word.entity != "")
    return word.entity not in _NOT_NAMES and capital and word.pos in ("PROPN", "ADJ")


def named_entities(side: Side) -> Iterator[Evidence]:
    """A name is abbreviated, extended or exchanged for another, and little else changes."""
    own = list(filter(_is_name, side.changed))
    if not own:
        return
    theirs = list(filter(_is_name, side.other.changed))
    for short in theirs:
        if spelt_out := _spelt_out(side, short):
            yield Evidence(spelt_out, [short])
    near = (part for word in own for part in (word.head, *word.children))
    kept = [word for word in near if _is_name(word) and side.shared(word)]
    # Two people's names exchanged say who did it, and nothing about the names.
    exchanged = theirs and not all(word.entity == "PERSON" for word in own + theirs)
    slack = 1 if kept else 0
    if (kept or exchanged) and side.residue(own, theirs) <= slack:
        yield Evidence(own + kept, theirs + twins_of(side, kept))


def _spelt_out(side: Side, short: Word) -> list[Word]:
    """The words whose initials are a word of the other sentence. An `of` may come between."""
    letters = short.lower.replace(".", "")
    if not short.text.isupper() or len(letters) < 2:
        return []
    names = [word for word in side.words if word.text[0].isupper() and word.content]
    start = "".join(word.lower[0] for word in names).find(letters)
    found = names[start : start + len(letters)] if start >= 0 else []
    together = all(after.i - before.i <= 3 for before, after in pairwise(found))
    return found if together and not all(map(side.shared, found)) else []


def _refers(word: Word) -> bool:
    """Whether a pronoun stands for something, unlike `it` in `it is hard to say`."""
    if word.lower in ("former", "latter"):
        return word.dep != "amod"
    if word.lower == "it" and word.dep in SUBJECTS:
        return not (word.head.child("ccomp", "xcomp") and word.head.lemma in ("be", "seem"))
    return True


def anaphora(side: Side) -> Iterator[Evidence]:
    """Where one sentence has a pronoun, the other has a noun that the pronoun could stand for."""
    for word in side.changed:
        if word.lower not in _PRONOUNS or not _refers(word):
            continue
        noun = in_same_role(side, word)
        if noun is None or noun.pos not in ("NOUN", "PROPN"):
            continue
        # Without the noun in its own sentence, the pronoun has nothing to be tied to.
        antecedents = [w for w in side.words if w.lemma == noun.lemma]
        if antecedents and min(len(side.new), len(side.other.new)) < FEW:
            yield Evidence([word], noun_phrase(noun))
