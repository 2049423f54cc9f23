"""One thought in two constructions: voice, datives, genitives and relative clauses."""

from collections.abc import Iterator

from glue_diag.linguistics.alignment import Evidence, Side
from glue_diag.linguistics.grammar import (
    FEW,
    NOMINAL,
    SUBJECTS,
    clause_of,
    in_same_role,
    noun_phrase,
    object_of,
    predicate_of,
    twins_of,
)
from glue_diag.linguistics.words import Word, word_set

_TWO_OBJECTS = word_set(
    "allocate assign award bake bequeath book bring build buy cook deny draw e-mail email fax feed "
    "fetch find forward get give grant guarantee hand issue knit leave lend loan mail make offer "
    "order owe pass pay post pour promise read rent save sell send serve sew ship show sing teach "
    "tell throw toss write"
)
"""Verbs that take a recipient as a first object."""
_RELATIVES = word_set("who whom whose which that where")
_IN_NOUN_PHRASE = ("DET", "ADJ", "NUM", "PART", "PUNCT", *NOMINAL)


def _is_passive(verb: Word) -> bool:
    if verb.tag not in ("VBN", "VBD"):
        return False
    return bool(verb.child("auxpass") or (verb.child("agent") and not verb.child("nsubj")))


def _voice_words(verb: Word) -> list[Word]:
    deps = (*SUBJECTS, "auxpass", "agent", "dobj")
    return [verb, *(child for child in verb.children if child.dep in deps)]


def voice(side: Side) -> Iterator[Evidence]:
    """A verb is passive in one sentence, and active with an object in the other."""
    for verb, twin in side.twins.items():
        if not _is_passive(verb):
            continue
        if _is_passive(twin):
            patient, agent = verb.child("nsubjpass"), object_of(twin.child("agent"))
            if patient and agent and side.twins.get(patient) is agent:
                yield Evidence(_voice_words(verb), _voice_words(twin))
        elif twin.pos == "VERB" and twin.child("dobj", "ccomp") and twin.dep != "amod":
            roles = verb.child("nsubjpass"), object_of(verb.child("agent"))
            moved = any(role and side.twins.get(role) in twin.children for role in roles)
            if moved or side.residue() <= 1:
                yield Evidence(_voice_words(verb), _voice_words(twin))


def _recipient(verb: Word) -> Word | None:
    """The first of a verb's two objects, which the parser may call a second direct object."""
    objects = [c for c in verb.children if c.dep in ("dative", "dobj") and c.pos != "ADP"]
    if len(objects) > 1 or (objects and objects[0].dep == "dative"):
        return objects[0]
    return None


def datives(side: Side) -> Iterator[Evidence]:
    """A recipient follows the verb in one sentence, and `to` or `for` in the other, or is gone."""
    links = [word for word in side.other.changed if word.lower in ("to", "for")]
    for verb, twin in side.twins.items():
        if verb.lemma not in _TWO_OBJECTS or "VERB" not in (verb.pos, twin.pos):
            continue
        recipient = _recipient(verb)
        for link in links:
            if link.i < twin.i or (noun := object_of(link)) is None:
                continue
            if phrase := _straight_after(side, verb, side.other.twins.get(noun)):
                yield Evidence([verb, *phrase], [twin, link, noun])
            elif recipient and side.residue(recipient.phrase(), noun.phrase()) <= FEW:
                yield Evidence([verb, *noun_phrase(recipient)], [twin, link, noun])
        if recipient and not _recipient(twin) and twin.child("dobj"):
            objects = [child for child in verb.children if child.dep in ("dative", "dobj")]
            gone = [word for noun in objects if not side.shared(noun) for word in noun.phrase()]
            if gone and not side.residue(gone):
                yield Evidence([verb, *objects], [twin])


def _straight_after(side: Side, verb: Word, noun: Word | None) -> list[Word]:
    """The noun's phrase if it follows the verb, by word order alone."""
    phrase = side.words[verb.i + 1 : noun.i + 1] if noun else []
    return phrase if all(word.pos in _IN_NOUN_PHRASE for word in phrase) else []


def _possessions(side: Side) -> Iterator[tuple[str, Word, Word, list[Word]]]:
    """The form, the owner, the thing owned and the words of each genitive."""
    for word in side.words:
        if word.dep == "poss" and (mark := word.child("case")):
            yield "'s", word, word.head, [word, mark, word.head]
        elif word.lower == "of" and word.head.pos in NOMINAL and (owner := object_of(word)):
            yield "of", owner, word.head, [word.head, word, owner]
        elif word.dep == "compound":
            yield "compound", word, word.head, [word, word.head]


def genitives(side: Side) -> Iterator[Evidence]:
    """Two nouns are linked by 's, by `of` or as a compound, and otherwise in the other sentence."""
    if side.lowers.isdisjoint(("'s", "of")):
        return
    theirs = {
        frozenset((owner, thing)): (form, owner, words)
        for form, owner, thing, words in _possessions(side.other)
    }
    for form, owner, thing, words in _possessions(side):
        if form == "compound":
            continue
        twins = twins_of(side, (owner, thing))
        if match := theirs.get(frozenset(twins)):
            if match[:2] != (form, twins[0]):
                yield Evidence(words, match[2])
        elif words[1] in side.changed and twins and all(twin.pos != "VERB" for twin in twins):
            # One of the nouns has gone with the link, or `some of the cats` is now `some cats`.
            partitive = len(twins) == 2 and twins[1].head is twins[0]
            if (form == "'s" or partitive) and not side.residue(noun_phrase(owner), words):
                yield Evidence(words, twins)


def _is_relative(verb: Word) -> bool:
    return verb.dep == "relcl" and not any(child.tag == "TO" for child in verb.children)


def _relative_word(verb: Word) -> list[Word]:
    return [w for w in verb.phrase() if w.lower in _RELATIVES and w.i < verb.i][:1]


def relative_clauses(side: Side) -> Iterator[Evidence]:
    """What one sentence says in a relative clause, the other says outright or of someone else."""
    for verb in side.words:
        # In `there is a town that floods`, the clause is all that is said.
        if not _is_relative(verb) or clause_of(verb.head).child("expl"):
            continue
        marker = _relative_word(verb)
        own = [verb.head, *marker, predicate_of(verb)]
        close = not side.other.new or side.residue() <= FEW
        rival = in_same_role(side, verb.head)
        if twin := side.twins.get(predicate_of(verb)):
            theirs = clause_of(twin)
            other = _relative_word(theirs) if _is_relative(theirs) else []
            if marker and other and _case(marker[0]) != _case(other[0]) and side.residue() <= 1:
                yield Evidence(own, [theirs.head, *other, twin])
            elif close and theirs.dep in ("ROOT", "conj") and _has_left(side, verb, marker):
                yield Evidence(own, [theirs.child(*SUBJECTS) or twin, twin])
        elif close and rival and side.other.twins.get(rival) in verb.phrase():
            # A noun from inside the clause has taken the place of the one that it describes.
            yield Evidence(own, noun_phrase(rival))


def _case(relative: Word) -> str:
    return "whose" if relative.lower == "whose" else relative.dep


def _has_left(side: Side, verb: Word, marker: list[Word]) -> bool:
    """Whether the clause was really moved, and is not the same words under two parses."""
    return not all(map(side.shared, marker or [predicate_of(clause_of(verb.head))]))
