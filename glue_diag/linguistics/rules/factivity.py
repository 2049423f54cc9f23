"""Predicates that do or do not commit the speaker to the clause under them."""

from collections.abc import Iterator

from glue_diag.linguistics.alignment import Evidence, Side
from glue_diag.linguistics.grammar import FEW, clause_of, predicate_of, twins_of
from glue_diag.linguistics.words import Word, word_set

_FACTIVE = word_set(
    "know realise realize recognise recognize discover learn notice remember recall forget regret "
    "resent aware unaware glad sorry happy sad surprised surprising odd strange"
)
"""The clause under these is taken for granted, even when they are negated."""
_SETTLING = word_set(
    "observe see find reveal show prove demonstrate establish confirm acknowledge admit understand "
    "clear obvious evident fact manage succeed happen bother dare fail neglect refuse avoid "
    "prevent"
)
"""These settle the clause under them, as true or as false."""
_OPEN = word_set(
    "think believe suppose assume suspect guess imagine dream expect hope wish fear feel doubt "
    "say report claim allege accuse argue insist suggest speculate hypothesize hypothesise predict "
    "deny hear pretend seem appear try attempt want plan intend promise aim likely unlikely "
    "possible probable sure certain convinced idea belief rumour rumor"
)
_PREDICATES = _FACTIVE | _SETTLING | _OPEN
_HEDGES = word_set("allegedly reportedly supposedly purportedly apparently seemingly")


def _complement(word: Word) -> Word | None:
    """The verb of the clause under a predicate. That of an adjective may hang from `be`."""
    for holder in [word, word.head] if word.dep in ("acomp", "attr") else [word]:
        if clause := holder.child("ccomp", "xcomp", "acl"):
            return clause
        link = holder.child("prep")
        if link and link.lower in ("in", "of", "from") and (act := link.child("pcomp")):
            return act
    return None


def _embeddings(side: Side) -> Iterator[tuple[Word, Word]]:
    """Each such predicate with its clause, where the other sentence has the clause too."""
    for word in side.words:
        if word.lower in _HEDGES:
            clause: Word | None = clause_of(word)
        elif word.lemma in _PREDICATES or word.lower in _PREDICATES:
            clause = _complement(word)
        else:
            continue
        if clause and side.shared(predicate_of(clause)):
            yield word, clause


def factivity(side: Side) -> Iterator[Evidence]:
    """A clause that both sentences have is under such a predicate in one, or under two."""
    for word, clause in _embeddings(side):
        inner = predicate_of(clause)
        if word in side.changed:
            rivals = [w for w, _ in _embeddings(side.other) if not side.other.shared(w)]
            if not set(rivals) <= set(side.other.changed):
                continue
            inside = set(clause.phrase()) - {word}
            frame = [w for w in clause_of(word).phrase() if w not in inside]
            if side.residue(frame, rivals) < FEW:
                yield Evidence([word, inner], [*rivals[:1], side.twins[inner]])
        elif side.shared(word) and not {word.lemma, word.lower}.isdisjoint(_FACTIVE):
            negator = clause_of(word).child("neg")
            if negator in side.changed and not side.residue([negator]):
                yield Evidence([negator, word, inner], twins_of(side, [word, inner]))
