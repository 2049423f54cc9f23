"""Finding the label in a chat model's free text. When in doubt, there is none."""

import re

from glue_diag.readers.labels import ENTAILMENT, NOT_ENTAILMENT, SPELLINGS, Vocabulary

_REASONING_START = re.compile(r"<(think|thinking|thought|reasoning)>", re.I)
_REASONING_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.I)
_MARKUP = re.compile(r"\\(?:text\w*|mathrm)|[*`\"“”#{}\[\]()\\$]|(?<!\w)['_]+|['_]+(?!\w)")
_BOXED = re.compile(r"\\boxed|<(?:answer|label)>", re.I)
_TAG = re.compile(r"<[^<>\n]{1,30}>")
_ANSWER = r"answer|label|prediction|verdict|conclusion|classification|relation(?:ship)?"
_MARKER = re.compile(
    rf"\b(?P<final>(?:final|correct)[ _])?(?:{_ANSWER})"
    r"\s*(?:(?:is|would be|should be)\b:?|[:=–—-])\s*"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_REASON = re.compile(r"\b(?:because|since|as the)\b| [–—-] ")
_CLAUSE_END = re.compile(r"[,;:]|\b(?:but|so|therefore|thus|hence)\b")
_DENIAL = re.compile(r"\b(?:not|no|non|never|neither|nor|rather than|instead of)\b|n['’]t\b")
_DOUBT = re.compile(
    r"\b(?:if|whether|cannot|can['’]t|unclear|unsure|not (?:sure|certain|clear)|unlikely|"
    r"maybe|perhaps|might|could|either)\b"
)
_RULED_OUT = re.compile(
    r"\s*(?:is|would be|seems)(?:n['’]t| not| wrong| incorrect| ruled out| impossible| unlikely)\b"
    r"|\s*(?:does not|doesn['’]t|cannot)\b|\s*[:=]\s*(?:no|false)\W*$"
)


class ReplyReader:
    """Reads replies with one suite's labels.

    >>> reader = ReplyReader(Vocabulary(["entailment", "neutral", "contradiction"]))
    >>> reader.read("It looks like entailment at first.\\nFinal answer: **Neutral**")
    'neutral'
    >>> reader.read("This is not entailment.") is None
    True
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        names = list(vocabulary.labels)
        if vocabulary.nli:
            names = [name for spellings in SPELLINGS.values() for name in spellings if name[1:]]
        patterns = (
            r"[ _-]?".join(map(re.escape, re.split(r"[\s_-]+", name.casefold())))
            for name in sorted(names, key=len, reverse=True)
        )
        self._mention = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(patterns)})(?![a-z0-9])")

    def read(self, reply: str) -> str | None:
        """The label that the reply settles on, or None."""
        label = self._settle(_REASONING_END.split(reply)[-1])
        # "Not entailment" leaves two labels open, unless the suite has merged them.
        unclear = label == NOT_ENTAILMENT and label not in self._vocabulary.labels
        return None if unclear else label

    def _settle(self, reply: str) -> str | None:
        if _REASONING_START.search(reply):
            return None  # Cut off while still reasoning.
        text = _MARKUP.sub("", _TAG.sub("\n", _BOXED.sub("\nfinal answer: ", reply))).casefold()
        sentences = [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]
        if not sentences:
            return None
        if label := self._bare(sentences, -1):
            return label
        markers = list(_MARKER.finditer(text))
        for marker in reversed([marker for marker in markers if marker["final"]] or markers):
            answer = _SENTENCE_END.split(text[marker.end() :], maxsplit=1)[0]
            if label := self._vocabulary.get(answer.strip(" .!,")):
                return label
            if marker["final"] or self._mention.search(answer):
                return self._only_claim([_REASON.split(answer)[0]])
        first = self._bare(sentences, 0)
        if first is None:
            return self._only_claim(sentences)
        # An explanation may follow the label, but so may a change of mind.
        return first if self._claims(sentences[-1:]) <= {first} else None

    def _bare(self, sentences: list[str], end: int) -> str | None:
        """The label that is all of the first or last sentence, and not one of a list."""
        first, *others = (
            self._vocabulary.get(sentence.strip(" .!,-•"))
            for sentence in (sentences[:2] if end == 0 else sentences[:-3:-1])
        )
        return first if all(other in (None, first) for other in others) else None

    def _only_claim(self, sentences: list[str]) -> str | None:
        claims = self._claims(sentences)
        return claims.pop() if len(claims) == 1 else None

    def _claims(self, sentences: list[str]) -> set[str | None]:
        """The labels asserted, as against those denied, doubted or asked about."""
        claims: set[str | None] = set()
        denies_entailment = False
        for sentence in sentences:
            if sentence.endswith("?"):
                continue
            if ruled_out := self._mention.match(sentence):
                sentence = "" if _RULED_OUT.match(sentence, ruled_out.end()) else sentence
            for clause in _CLAUSE_END.split(sentence):
                for mention in self._mention.finditer(clause):
                    label = self._vocabulary.get(mention[0])
                    before = clause[max(mention.start() - 200, 0) : mention.start()]
                    if _DOUBT.search(before):
                        continue
                    if _DENIAL.search(before) or _RULED_OUT.match(clause, mention.end()):
                        denies_entailment |= label == ENTAILMENT
                    else:
                        claims.add(label)
        if denies_entailment:
            claims.add(NOT_ENTAILMENT)
        # Neutral and contradiction each say more than "not entailment", and agree with it.
        if len(claims) > 1 and ENTAILMENT not in claims:
            claims.discard(NOT_ENTAILMENT)
        return claims
