"""Finding the surface cues of sentence pairs, with spaCy's tokenizer and matcher and no model."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import spacy
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc, Token

from glue_diag import progress
from glue_diag.linguistics import cues
from glue_diag.linguistics.cues import Cue

_NEGATIONS = [
    "not", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor", "without",
]  # fmt: skip
_CONTRACTED = {"REGEX": "n['’]t$"}
"""The tokenizer leaves DOESN'T whole."""
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_MOST_SUBSTITUTED = 3
_ENGLISH_STOP_WORDS = 0.3
"""About half of English words are stop words; other languages share only a few by chance."""


class _Sentence(NamedTuple):
    words: tuple[str, ...]
    numbers: frozenset[str]
    negated: bool


def match_cues(pairs: Sequence[tuple[str, str]], language: str) -> Iterator[list[Cue]]:
    """`language` is a code such as "en", or empty to tell English from the rest by its words."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    nlp = _tokenizer(language, " ".join(texts[:: len(texts) // 500 + 1]))
    negation = Matcher(nlp.vocab)
    negation.add("negation", [[{"NORM": {"IN": _NEGATIONS}}], [{"LOWER": _CONTRACTED}]])
    english = nlp.lang == "en"

    def read(doc: Doc) -> _Sentence:
        words = [token for token in doc if not (token.is_punct or token.is_space)]
        return _Sentence(
            tuple(map(_normalised, words)),
            frozenset([token.lower_.replace(",", "") for token in words if _is_number(token)]),
            english and bool(negation(doc)),
        )

    spaced = (_UNSPACED.sub(r" \g<0> ", text) for text in progress.track(texts, "Finding cues"))
    # Unlike make_doc, the tokenizer takes a text of any length.
    docs = map(nlp.tokenizer, spaced)
    sentences = dict(zip(texts, map(read, docs), strict=True))
    for premise, hypothesis in pairs:
        yield _cues_of(sentences[premise], sentences[hypothesis])


def _normalised(token: Token) -> str:
    """spaCy's norm is "$" for every currency, and misses an n't that was split off beforehand."""
    if token.is_currency:
        return token.text
    return "not" if token.lower_ in ("n't", "n’t") else token.norm_


def _is_number(token: Token) -> bool:
    return token.like_num or token.text.isnumeric()


def _tokenizer(language: str, sample: str) -> Language:
    code = re.split("[-_]", language.casefold())[0]
    if not code:
        words = re.findall(r"[^\W\d]+", sample.casefold())
        stops = [word for word in words if word in STOP_WORDS]
        varied = len(set(stops) & {"the", "is", "and", "of", "not", "that", "with", "are"}) > 1
        code = "en" if varied and len(stops) > _ENGLISH_STOP_WORDS * len(words) else "xx"
    try:
        # The Chinese tokenizer would split numbers and Latin words into characters too.
        return spacy.blank({"english": "en", "zh": "xx"}.get(code, code))
    except ImportError:  # An unknown language, or one whose tokenizer is another package.
        return spacy.blank("xx")


def _cues_of(premise: _Sentence, hypothesis: _Sentence) -> list[Cue]:
    first, second = premise.words, hypothesis.words
    if not first or not second:
        return []
    longest = max(len(first), len(second))
    holds = {
        cues.OVERLAP: set(second) <= set(first),
        cues.SUBSEQUENCE: "\0{}\0".format("\0".join(second)) in "\0{}\0".format("\0".join(first)),
        cues.NEGATED: premise.negated != hypothesis.negated,
        cues.INSERTED: _is_within(first, second),
        cues.DELETED: _is_within(second, first),
        cues.SUBSTITUTED: _is_substitution(first, second),
        cues.REORDERED: first != second and sorted(first) == sorted(second),
        cues.NUMBER: bool(premise.numbers - hypothesis.numbers)
        and bool(hypothesis.numbers - premise.numbers),
        cues.BRIEF: longest <= cues.SHORT,
        cues.LENGTHY: longest > cues.LONG,
    }
    return [cue for cue, held in holds.items() if held]


def _is_within(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    remaining = iter(longer)
    return len(shorter) < len(longer) and all(word in remaining for word in shorter)


def _is_substitution(first: Sequence[str], second: Sequence[str]) -> bool:
    """Up to a few words give way to up to a few others, and at least one word stays."""
    new, gone = set(second) - set(first), set(first) - set(second)
    if not 0 < max(len(new), len(gone)) <= _MOST_SUBSTITUTED:
        return False
    steps = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    changed = [(b - a, d - c) for kind, a, b, c, d in steps if kind != "equal"]
    replaced_only = {step[0] for step in steps} == {"equal", "replace"}
    return replaced_only and all(
        sum(side) <= _MOST_SUBSTITUTED for side in zip(*changed, strict=True)
    )
