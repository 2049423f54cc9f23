"""Label names, their other spellings, and the orders behind integer labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from glue_diag.errors import GlueDiagError, listing, option, quoted, suggestion
from glue_diag.readers.table import name_key, plain_number

ENTAILMENT, NEUTRAL, CONTRADICTION = THREE_WAY = ("entailment", "neutral", "contradiction")
NOT_ENTAILMENT = "not_entailment"
TWO_WAY = (ENTAILMENT, NOT_ENTAILMENT)

NO_LABEL = frozenset({"-", "-1"})
"""What SNLI and Hugging Face write where there is no gold label."""
UNPARSED = "(unparsed)"
"""The answer of a model whose reply gives no label. It counts as wrong."""

SPELLINGS = {
    ENTAILMENT: ("entailment", "entailed", "entails", "entail", "e"),
    NEUTRAL: ("neutral", "n"),
    CONTRADICTION: (
        "contradiction", "contradictory", "contradicts", "contradicted", "contradict", "c",
    ),
    NOT_ENTAILMENT: (
        "not_entailment", "non_entailment", "no_entailment", "not_entailed", "non_entailed",
    ),
}  # fmt: skip

_E, _N, _C = THREE_WAY
_ENTAILMENT_LAST = (NOT_ENTAILMENT, ENTAILMENT)
TOOLCHAINS: dict[str, tuple[tuple[str, ...], ...]] = {
    "hf-datasets": ((_E, _N, _C), TWO_WAY),
    "lm-eval": ((_E, _N, _C),),
    "roberta-large-mnli": ((_C, _N, _E),),
    "bart-large-mnli": ((_C, _N, _E),),
    "fairseq": ((_C, _N, _E),),
    "mt-dnn": ((_C, _N, _E), _ENTAILMENT_LAST),
    "cross-encoder": ((_C, _E, _N),),
    "jiant-v2": ((_C, _E, _N), TWO_WAY),
    "mnli-processor": ((_C, _E, _N),),
    "jiant-v1": ((_N, _E, _C), _ENTAILMENT_LAST),
    "glue-baselines": ((_N, _E, _C),),
    "commitment-bank": ((_E, _C, _N),),
}
"""What 0, 1 and 2 mean in each toolchain, and 0 and 1 where it has two-way tasks."""

_NLI = {name_key(spelling): label for label, names in SPELLINGS.items() for spelling in names}
_JOINS = re.compile(r"(?<=\w)[\s_-]+(?=[^\W\d_])|(?<=[^\W\d_])[\s_-]+(?=\d)")
"""Not between digits: 1-2 and 12 are different labels."""
_CLASS_NUMBER = re.compile(
    r"(?:label[\s_-]?)?(\d{1,4})|tensor\(\[?(\d{1,4})\]?(?:, device=\S+)?\)", re.I | re.A
)


class UnnamedClasses(GlueDiagError):
    """Answers that are numbers, whose meaning only the user can give."""


def label_key(text: str) -> str:
    """A label without letter case or the spacing between its words.

    >>> label_key(" Not-Entailment"), label_key("-1.0")
    ('notentailment', '-1')
    """
    text = unicodedata.normalize("NFKC", text).strip().strip("\"'\u200b")
    return _JOINS.sub("", plain_number(text)).casefold()


def exact_key(text: str) -> str:
    """A label with its letter case and spacing, without what saving it may have added.

    >>> exact_key(' "mW"'), exact_key("2.0")
    ('mW', '2')
    """
    return plain_number(unicodedata.normalize("NFC", text).strip().strip("\"'\u200b"))


def alike_labels(labels: Iterable[str]) -> dict[str, list[str]]:
    """The labels that only case or spacing tells apart, under the key that they share.

    >>> alike_labels(["mW", "MW", "kW"])
    {'mw': ['mW', 'MW']}
    """
    groups = defaultdict(list)
    for label in labels:
        groups[label_key(label)].append(label)
    return {key: group for key, group in groups.items() if len(group) > 1}


class Meanings:
    """What names mean, whatever their case or spacing, unless only that tells two apart.

    >>> units = Meanings({"mW": "milliwatt", "MW": "megawatt", "kW": "kilowatt"})
    >>> units.get("KW"), units.get("MW"), units.get("mw")
    ('kilowatt', 'megawatt', None)
    """

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._alike: dict[str, dict[str, str]] = defaultdict(dict)
        for name, meaning in meanings.items():
            self._alike[label_key(name)][exact_key(name)] = meaning

    def get(self, text: str) -> str | None:
        """The meaning of the name that `text` spells, if any."""
        alike = self._alike.get(label_key(text), {})
        meanings = set(alike.values())
        if len(meanings) == 1:
            return meanings.pop()
        return alike.get(exact_key(text))


def nli_label(text: str) -> str | None:
    """The NLI label that `text` spells, if any."""
    return _NLI.get(label_key(text))


def class_number(text: str) -> int | None:
    """The number in `2`, `2.0`, `LABEL_2` or `tensor(2)`."""
    match = _CLASS_NUMBER.fullmatch(plain_number(text))
    return int(match[1] or match[2]) if match else None


def is_nli(labels: Sequence[str]) -> bool:
    return set(labels) in (set(THREE_WAY), set(TWO_WAY))


class Vocabulary:
    """The labels that an answer may name on a suite.

    On an NLI suite these are both the three-way and the two-way labels, so that an answer of the
    other kind can be merged or explained, where it would otherwise be merely unknown.
    """

    def __init__(self, labels: Sequence[str], spellings: Mapping[str, str] | None = None) -> None:
        self.labels = tuple(labels)
        self.nli = is_nli(labels)
        self.alike = alike_labels(labels)
        # A three-way model may answer a suite of two labels.
        self.most_classes = max(len(labels), 3)
        names = {label: label for label in labels}
        if self.nli:
            names |= _NLI
        taken = set(map(label_key, names))
        # A suite's own spelling is taken unless it is a number, whose order is the model's to tell.
        for spelling, label in (spellings or {}).items():
            if class_number(spelling) is None and label_key(spelling) not in taken:
                names[spelling] = label
        self._names = Meanings(names)

    def get(self, text: str) -> str | None:
        """The label that `text` spells, if any."""
        return self._names.get(text)

    def of_answer(self, text: str) -> str | None:
        """The label that an answer names. Where the labels are numbers, `LABEL_2` names `2`."""
        key = answer_key(text)
        numbered = key.isdigit() and key != label_key(text)
        return self.get(text) or (self.get(key) if numbered else None)

    def orders(self, order: str | Sequence[str]) -> list[dict[str, str]]:
        """Parse `--labels` into maps from an answer's key to its label; a toolchain may have two.

        >>> Vocabulary(TWO_WAY).orders("yes:entailment, no:non-entailment")
        [{'yes': 'entailment', 'no': 'not_entailment'}]
        """
        if isinstance(order, str):
            toolchains = {name_key(name): orders for name, orders in TOOLCHAINS.items()}
            if self.nli and name_key(order) in toolchains:
                return [self._parse(names) for names in toolchains[name_key(order)]]
            if "," not in order and ":" not in order:
                raise self._not_an_order(order)
            # A list or an id2label, pasted with its brackets.
            pasted = order[0] + order[-1] in ("[]", "{}") and not self.get(order.partition(",")[0])
            order = (order[1:-1] if pasted else order).split(",")
        return [self._parse(order)]

    def _not_an_order(self, text: str) -> GlueDiagError:
        remedy = f"List the labels for 0, 1, … as in {option('labels', ','.join(self.labels[:6]))}"
        if self.nli:
            toolchains = listing(TOOLCHAINS, 20, "or")
            remedy = f"{suggestion(text, TOOLCHAINS)}{remedy}, or name a toolchain: {toolchains}"
        cause = f"{option('labels', written=quoted(text))} is not a label order."
        return GlueDiagError(cause, f"{remedy}.")

    def _parse(self, items: Sequence[str]) -> dict[str, str]:
        meanings: dict[str, str] = {}
        for number, item in enumerate(map(str, items)):
            answer, _, name = ("", "", item) if self.get(item) else item.rpartition(":")
            label = self.get(name)
            if label is None:
                raise GlueDiagError(
                    f"{option('labels')} names {quoted(name.strip())}, which is not a label of "
                    "this suite.",
                    f"{suggestion(name, self.labels)}The labels are {listing(self.labels)}.",
                )
            if not answer and label in meanings.values() and label != NOT_ENTAILMENT:
                raise GlueDiagError(
                    f"{option('labels')} names {quoted(label)} twice.",
                    "Name each label once. To merge classes on purpose, write NUMBER:LABEL pairs.",
                )
            meanings[answer_key(answer or str(number))] = label
        return meanings


def answer_key(text: str) -> str:
    """The key under which `--labels` gives an answer its meaning."""
    number = class_number(text.strip().strip("\"'"))
    return label_key(text) if number is None else str(number)
