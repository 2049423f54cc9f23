"""Quantifiers, claims about all or some, and numbers."""

from collections.abc import Iterator

from glue_diag.linguistics.alignment import Evidence, Side
from glue_diag.linguistics.grammar import (
    FEW,
    NOMINAL,
    in_same_role,
    noun_phrase,
    same_claim,
    twins_of,
)
from glue_diag.linguistics.words import Word, word_set

_UNIVERSAL = word_set("all every each everyone everybody everything everywhere")
_SOME = word_set("some someone somebody something somewhere")
_DEFINITE = word_set("the this that these those")
_EMPTY = word_set("no none nobody nothing nowhere neither")
_FREQUENCY = word_set(
    "always never usually often frequently sometimes occasionally rarely seldom mostly generally"
)
_AMOUNT = word_set(
    "most many much few little several half majority minority plenty lot lots numerous multiple "
    "dozens hundreds thousands handful"
)
_GRADED = _AMOUNT | _FREQUENCY - {"never"}
_QUANTIFIERS = _UNIVERSAL | _SOME | _EMPTY | _FREQUENCY | _AMOUNT | {"any", "both"}
_IDIOMS = word_set("each_other all_right no_longer no_more no_less no_fewer much_as many_as")
_BOUNDS = word_set(
    "more less fewer least most over under above below between exactly only about around nearly "
    "almost approximately roughly"
)
_CARDINALS = word_set("dozen dozens hundreds thousands millions twice half third quarter")


def _quantifies(side: Side, word: Word) -> bool:
    if word.lower not in _QUANTIFIERS or word.pos == "INTJ" or side.starting(word, _IDIOMS):
        return False
    if word.dep == "preconj" or side.at(word.i - 1) in ("at", "after", "how"):
        return False
    if word.lower == "little":
        return word.dep != "amod" or side.at(word.i - 1) not in ("a", "the")
    # `Most` and `much` also grade adjectives: the most careful, much better.
    return word.lower not in ("most", "much") or word.dep != "advmod"


def _changed_quantifiers(side: Side) -> list[Word]:
    return [word for word in side.changed if _quantifies(side, word)]


def _restrictor(word: Word) -> Word:
    """What a quantifier ranges over: `dogs` in `all dogs` and in `all of the dogs`."""
    if (link := word.child("prep")) and link.lower == "of" and (noun := link.child("pobj")):
        return noun
    return word.head if word.dep in ("det", "predet", "amod", "advmod", "neg", "nummod") else word


def quantifiers(side: Side) -> Iterator[Evidence]:
    """One word of amount or frequency replaces another, over the same noun or verb."""
    own, other = _changed_quantifiers(side), side.other
    rivals = _changed_quantifiers(other) if own else []
    for word in own:
        scope = _restrictor(word)
        # As in `three of the dogs`.
        counts = [w for w in other.changed if w.pos == "NUM" and other.at(w.i + 1) == "of"]
        for rival in rivals or (counts if word.lower not in _EMPTY else []):
            # `No` against `not any` is one quantity said in two ways.
            if word.lower.startswith("any") or rival.lower.startswith("any"):
                continue
            theirs = _restrictor(rival)
            bare = scope is word and theirs is rival and same_claim(side, word)
            if side.twins.get(scope) is theirs or bare or not side.residue([word, rival]):
                yield Evidence([word, scope], [rival, theirs])
        alone = not rivals and side.shared(scope) and not side.residue([word])
        if alone and word.lower in _GRADED:
            yield Evidence([word, scope], [side.twins[scope]])


def _instance(side: Side, quantifier: Word) -> Word | None:
    """The particular thing that a close sentence has in a quantifier's place."""
    scope = _restrictor(quantifier)
    whole = quantifier.head if quantifier.dep in ("det", "predet", "nummod") else quantifier
    if whole.dep in ("advmod", "npadvmod", "appos"):
        return None
    found = in_same_role(side, whole) or side.twins.get(scope)
    if found is None or found.lower in ("that", "which", "who") or found.pos == "NUM":
        return None
    phrase = noun_phrase(found)
    if any(_quantifies(side.other, part) or part.dep == "neg" for part in phrase):
        return None
    definite = found.pos == "PROPN" or any(w.lower in _DEFINITE or w.dep == "poss" for w in phrase)
    bare_plural = found.tag == "NNS" and not definite
    if bare_plural or not (definite or found.pos in NOMINAL):
        return None
    # `No dog` against `a dog` is plain negation, and `some food` against `a pear` a broader word.
    if quantifier.lower in (*_EMPTY, "some") and found.pos == "NOUN" and not definite:
        return None
    return found if side.residue(found.phrase(), whole.phrase()) < FEW else None


def universal(side: Side) -> Iterator[Evidence]:
    """A claim about every member, or about none, stands against one about a particular member."""
    for word in _changed_quantifiers(side):
        if word.lower in _UNIVERSAL | _EMPTY and (instance := _instance(side, word)):
            yield Evidence([word, _restrictor(word)], noun_phrase(instance))


def existential(side: Side) -> Iterator[Evidence]:
    """One sentence only says that there is something, of which the other has an instance."""
    for word in side.changed:
        if word.dep == "expl" and (thing := word.head.child("attr", "nsubj", "dobj")):
            kept = twins_of(side, (part for part in thing.phrase() if part.content))
            if kept and side.residue([word.head]) <= FEW:
                yield Evidence([word, word.head, *noun_phrase(thing)], kept[:1])
        elif _is_existential(side, word) and (instance := _instance(side, word)):
            yield Evidence([word, _restrictor(word)], noun_phrase(instance))


def _is_existential(side: Side, word: Word) -> bool:
    return word.lower in _SOME or (word.lower == "one" and side.at(word.i - 1) == "least")


def _is_number(word: Word) -> bool:
    """Whether a word is a number. `One` is a pronoun where it counts no noun."""
    pronoun = word.lower == "one" and word.dep != "nummod"
    return (word.pos == "NUM" and not pronoun) or word.lower in _CARDINALS


def _amounts(side: Side) -> list[list[Word]]:
    """Each number with its bounds, where the other sentence lacks the one or the other."""
    found = []
    for word in side.words:
        if _is_number(word) and (side.shared(word) or word in side.changed):
            bounds = [w for w in side.words[max(word.i - 3, 0) : word.i] if w.lower in _BOUNDS]
            if not all(map(side.shared, [word, *bounds])):
                found.append(side.words[(bounds or [word])[0].i : word.i + 1])
    return found


def numbers(side: Side) -> Iterator[Evidence]:
    """The same thing has different numbers, or a number has another bound."""
    own = _amounts(side)
    theirs = _amounts(side.other) if own else []
    for amount in own:
        number = amount[-1]
        if side.shared(number) and side.residue(amount) <= FEW:
            yield Evidence(amount, [side.twins[number]])
        for rival in theirs:
            same = side.twins.get(_counted(number)) is _counted(rival[-1])
            if same or side.residue(*own, *theirs) <= FEW:
                yield Evidence(amount, rival)


def _counted(number: Word) -> Word:
    """The noun that a number counts, or the preposition that it follows."""
    return next((word for word in number.ancestors() if word.pos != "NUM"), number)
