"""Finding the label in a chat model's free text. When in doubt, there is none."""

import html
import re
from collections.abc import Iterable, Mapping

from glue_diag.readers.checklists import without_crossed_out
from glue_diag.readers.labels import (
    ENTAILMENT,
    NOT_ENTAILMENT,
    SPELLINGS,
    Vocabulary,
    answer_key,
    label_key,
)
from glue_diag.readers.thoughts import after_thought

_MARKUP = re.compile(
    r"\\(?:text\w*|math\w\w)|[*`\"“”«»⟨⟩〈〉《》【】「」#{}\[\]()\\$]"
    r"|(?<!\w)['_]+|['_]{1,3}(?!\w)|^ {0,8}\d[.)] ",
    re.M,
)
_ANSWER = r"answer|label|prediction|verdict|conclusion|classification|relation(?:ship)?"
_BOXED = re.compile(r"\\boxed|<(?:answer|label|final_answer)>", re.I)
_FIELD = re.compile(rf"""["'](?:final_)?(?:{_ANSWER})["']\s*:\s*["']([^"'\n]{{1,80}})["']""", re.I)
_TAG = re.compile(r"<([^<>\n]{1,60})>")
_BRACKETS = re.compile(r"<{2,9}([^<>]{1,200})>{2,}")
_MARKER = re.compile(
    rf"\b(?P<final>final[ _])?(?:{_ANSWER})(?: between [a-z ]{{1,50}}?)?"
    r"[ \t]*(?:(?:is|would be|should be)\b:?|[:=–—\n-])\s*"
)
_ANOTHER = re.compile(r"\b(?:alternat\w+|incorrect|wrong|gold|reverse|opposite|other) $")
_NEXT_EXAMPLE = re.compile(r"\n(?:premise|sentence ?1|question|q|input) ?:")
_SECOND_THOUGHT = re.compile(r"\b(?:wait|actually|correction|on (?:second thought|reflection))\b")
_CONCLUDING = re.compile(r"(?:so|therefore|thus|hence|overall|in (?:conclusion|summary))\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_REASON = re.compile(r"\b(?:because|since|as the|explanation|reason|reasoning)\b| [–—-] ")
_CLAUSE_END = re.compile(r"[,;:]|\b(?:but|so|therefore|thus|hence|which|making|no doubt)\b")
_DENIAL = re.compile(
    r"\b(?:not|no|non|never|neither|nor|nothing|without|rather than|instead of|fails? to|"
    r"lacks?|absence of|far from|rules? out)\b|n['’]t\b"
)
_DOUBT = re.compile(
    r"\b(?:if|whether|cannot|can['’]t|unclear|unsure|not (?:sure|certain|clear)|unlikely|"
    r"maybe|perhaps|might|could|may|either|otherwise|tempting|hardly|wrong to|determine|check)\b"
)
_SUPPOSING = re.compile(
    r"\b(?:if|whether|unless|might|otherwise|tempting|had (?:the|it)|(?:in|on|under) an?\w* "
    r"(?:\w+ )?(?:reading|sense|interpretation))\b"
)
_RULED_OUT = re.compile(
    r"\s*(?:is|would be|seems)(?:n['’]t| not| wrong| incorrect| ruled out| impossible| unlikely)\b"
    r"|\s*(?:does not|doesn['’]t|cannot|fails)\b"
)
_NOT_A_CLAIM = r"(?! (?:task|problem|means|would (?:require|mean)|requires)\b)"
_STEP = re.compile(
    r"entails? (?!(?:the )?(?:hypothesis|second|sentence)|it\W*$|each|one another)\w"
)
"""In "the premise entails that he left", the verb is a step of the reasoning."""
_OPPOSITE = re.compile(r"\b(?:negation|opposite|false|falsity)\b")
_NEAR = 200
"""How many characters around a label or a marker can bear on it."""


class ReplyReader:
    """Reads replies with one suite's labels, and the meanings that `--labels` gives other words.

    >>> reader = ReplyReader(Vocabulary(["entailment", "neutral", "contradiction"]))
    >>> reader.read("It looks like entailment at first.\\nFinal answer: **Neutral**")
    'neutral'
    >>> reader.read("This is not entailment.") is None
    True
    """

    def __init__(self, vocabulary: Vocabulary, meanings: Mapping[str, str] | None = None) -> None:
        self._vocabulary, self._meanings = vocabulary, meanings or {}
        self._alike = vocabulary.alike
        names = list(vocabulary.labels)
        if vocabulary.nli:
            names = [name for spellings in SPELLINGS.values() for name in spellings]
        # These are ordinary words too, so they count only in the place of an answer.
        names = [name for name in names if not re.fullmatch("[a-z0-9]|yes|no", name, re.I)]
        patterns = (
            r"[ _-]?".join(map(re.escape, re.split(r"[\s_-]+", name.casefold())))
            for name in sorted(names, key=len, reverse=True)
        )
        self._mention = re.compile(
            rf"(?<![a-z0-9])(?<![a-z]-)(?:{'|'.join(patterns) or '(?!)'})(?![a-z0-9]){_NOT_A_CLAIM}"
        )

    def read(self, reply: str) -> str | None:
        """The label that the reply settles on, or None."""
        text = self._own_example(self._plain(after_thought(reply) or ""))
        text, crossed_out = without_crossed_out(text, self._mention, self._named)
        label = self._settle(text, may_restate=not crossed_out)
        # "Not entailment" leaves two labels open, unless the suite has merged them.
        unclear = label == NOT_ENTAILMENT and label not in self._vocabulary.labels
        return None if unclear or label in crossed_out else self._as_written(label, reply)

    def read_alone(self, reply: str) -> str | None:
        """The label that is the whole reply, apart from markup and a heading such as "Answer:"."""
        if after_thought(reply) != reply:
            return None
        text = self._plain(reply)
        heading = _MARKER.match(text)
        text = text[heading.end() :] if heading else text
        return self._as_written(self._named(text) or self._vocabulary.get(text), reply)

    def could_go_on(self, reply: str) -> bool:
        """Whether a reply that is one label is also the start of another, as 1 is of 10."""
        label, start = self.read_alone(reply), label_key(self._plain(reply))
        names = {label_key(name): name for name in self._vocabulary.labels} | dict(self._meanings)
        return any(key.startswith(start) and other != label for key, other in names.items())

    def _plain(self, reply: str) -> str:
        """The reply in lower case without markup, and with any marked answer as a final one."""
        reply = _BOXED.sub("\nfinal answer: ", html.unescape(reply))
        reply = _FIELD.sub(r"\nfinal answer: \1\n", reply).replace("[ ]", "☐")
        tags = set(_TAG.findall(reply))

        def untagged(tag: re.Match[str]) -> str:
            name = tag[1]
            # <b> is HTML even where B is a label.
            if not self._named(name) or (len(name) == 1 and name.islower()):
                return "\n"
            return f"{name}: " if f"/{name}" in tags else name

        return _MARKUP.sub("", _TAG.sub(untagged, _BRACKETS.sub(r"\1", reply))).casefold().strip()

    def _named(self, text: str) -> str | None:
        """The label that is all of `text`. A lone C may be an option's letter, so it is none."""
        text = text.strip(" .!,•").removeprefix("- ")
        if label := self._meanings.get(answer_key(text)):
            return label
        if self._alike and label_key(text) in self._alike:
            return label_key(text)  # In lower case mW is MW; `_as_written` tells them apart.
        letter = self._vocabulary.nli and len(text) == 1
        return None if letter else self._vocabulary.get(text)

    def _as_written(self, label: str | None, reply: str) -> str | None:
        """Of the labels that share this key, the only one that the reply spells exactly."""
        if label not in self._alike:
            return label
        answer = after_thought(reply) or ""
        names = self._alike[label]
        written = [name for name in names if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", answer)]
        return written[0] if len(written) == 1 else None

    def _settle(self, text: str, *, may_restate: bool) -> str | None:
        """The label of a plain reply: a bare last one, a marked answer, or else its one claim."""
        sentences = [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]
        if not sentences:
            return None
        if label := self._bare(reversed(sentences[-2:])):
            return label
        markers = list(_MARKER.finditer(text))
        if markers and markers[-1].end() == len(text) and "hypothesis:" in text:
            return None  # The prompt, echoed with nothing after it.
        for marker in reversed(([m for m in markers if m["final"]] or markers)[-20:]):
            before = _SENTENCE_END.split(text[max(marker.start() - _NEAR, 0) : marker.start()])[-1]
            supposed = _SUPPOSING.search(before) and not marker["final"] and ":" not in marker[0]
            if supposed or _ANOTHER.search(before):
                continue
            answer = _SENTENCE_END.split(text[marker.end() : marker.end() + _NEAR], maxsplit=1)[0]
            claims = self._stated(answer)
            if marker["final"] or claims - {NOT_ENTAILMENT} or (claims and ":" in marker[0]):
                return _agreed(claims | self._second_thoughts(text[marker.end() :]))
        if first := self._bare(sentences[:2]):
            # An explanation may follow the label, but so may a change of mind.
            return _agreed({first} | self._claims(sentences[-1:]) | self._second_thoughts(text))
        conclusion = self._claims(sentences[-1:]) if _CONCLUDING.match(sentences[-1]) else set()
        if conclusion - {NOT_ENTAILMENT}:
            return _agreed(conclusion)
        # With no verdict, a reply that ends on "entails that he left" is restating the hypothesis.
        ends_on_step = may_restate and text.endswith(".") and not _OPPOSITE.search(sentences[-1])
        return _agreed(
            self._claims(sentences)
            or self._claims(sentences[-1:], steps=ends_on_step)
            or self._stated(sentences[0])
        )

    def _own_example(self, text: str) -> str:
        """The text without the solved examples of an echoed prompt, or those a model makes up."""
        head, *others = _NEXT_EXAMPLE.split(f"\n{text}")
        rest = text[len(head) :]
        opening = _MARKER.sub("", head.strip().partition("\n")[0])
        if others and self._named(opening) and "final" not in rest:
            return text if _SECOND_THOUGHT.search(rest) else head.strip()
        solved = len(others) > 1 and all(map(_MARKER.search, others))
        return others[-1].strip() if solved else text

    def _stated(self, answer: str) -> set[str | None]:
        """What the words in the place of an answer claim, without the reason that follows."""
        answer = _REASON.split(answer)[0]
        if label := self._named(answer):
            return {label}
        # "Yes, it follows."
        opening = not _SECOND_THOUGHT.search(answer) and self._named(answer.partition(",")[0])
        return self._claims([answer]) or ({opening} if opening else set())

    def _second_thoughts(self, text: str) -> set[str | None]:
        turn = _SECOND_THOUGHT.search(text)
        return self._claims(_SENTENCE_END.split(text[turn.end() :])) if turn else set()

    def _bare(self, sentences: Iterable[str]) -> str | None:
        """The label that is all of the first sentence, unless the next makes it one of a list."""
        first, *others = map(self._named, sentences)
        return first if all(other in (None, first) for other in others) else None

    def _claims(self, sentences: list[str], *, steps: bool = False) -> set[str | None]:
        """The labels asserted, as against those denied, doubted or asked about."""
        claims: set[str | None] = set()
        for sentence in sentences:
            opening = self._mention.match(sentence)
            if sentence.endswith("?") or (opening and _RULED_OUT.match(sentence, opening.end())):
                continue
            for clause in _CLAUSE_END.split(sentence):
                for mention in self._mention.finditer(clause):
                    label = self._named(mention[0])
                    before = clause[max(mention.start() - _NEAR, 0) : mention.start()]
                    if _DOUBT.search(before):
                        continue
                    if _DENIAL.search(before) or _RULED_OUT.match(clause, mention.end()):
                        # A "not" further back may deny something else, so it settles nothing.
                        near = _DENIAL.search(" ".join(before.split()[-4:]))
                        if label == ENTAILMENT and (near or not _DENIAL.search(before)):
                            claims.add(NOT_ENTAILMENT)
                    elif steps or not _STEP.match(clause, mention.start()):
                        claims.add(label)
        return claims


def _agreed(claims: set[str | None]) -> str | None:
    """The one label that all the claims agree on, if any."""
    # Neutral and contradiction each say more than "not entailment", and agree with it.
    if len(claims) > 1 and ENTAILMENT not in claims:
        claims = claims - {NOT_ENTAILMENT}
    return next(iter(claims)) if len(claims) == 1 else None
