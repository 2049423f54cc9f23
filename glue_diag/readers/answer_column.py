"""Telling the column of a model's answers from the gold labels and the bookkeeping beside it."""

import re
from collections.abc import Sequence
from functools import cache

from glue_diag.errors import GlueDiagError, listing, offer, offered, option, quoted
from glue_diag.readers.column_names import ANSWER_NAMES, EITHER_NAMES, GOLD_NAMES, REPLY_NAMES
from glue_diag.readers.labels import NO_LABEL, Vocabulary, class_number, label_key
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.scores import Scores
from glue_diag.readers.table import Table, name_words
from glue_diag.readers.wrappers import answer_texts, names_reasoning

_PREDICTED = {"pred", "preds", "predicted", "prediction", "predictions", "parsed", "extracted"}
_BOOKKEEPING = {
    "correct", "match", "acc", "accuracy", "fold", "seed", "epoch", "rank", "tokens", "count",
    "attempt", "attempts", "retries", "worker",
}  # fmt: skip
"""Last words in the names of columns whose small numbers are not classes."""
_LABEL_WORD = r"(labels?|class|answers?)"
_SAYS_GOLD = re.compile(
    rf"\b(gold|golden|ground ?truth|gt)( standard)?( {_LABEL_WORD}\b|$)"
    rf"|\b(true|actual|correct|expected|ref|reference|target) {_LABEL_WORD}\b"
    r"|^(expected output|true y|y test)$"
    rf"|\b{_LABEL_WORD} (gold|true|truth|actual)\b"
)
_ABOUT_GOLD = {
    "is", "has", "eq", "equals", "matches", "vs", "p", "prob", "probs", "probability", "logit",
    "logprob", "score", "confidence", "loss", "num",
}  # fmt: skip
"""Words of a column that says something about the gold label and is not it: `matches_gold`."""


def gold_columns(table: Table) -> list[str]:
    """The columns whose names say that they hold gold labels, in a suite or beside predictions.

    Those in GOLD_NAMES come first, then longer names such as `expert_gold_label` or `label_gold`.
    """
    usual = table.find(GOLD_NAMES)
    return usual + [name for name in table.columns if name not in usual and _says_gold(name)]


def _says_gold(column: str) -> bool:
    words = name_words(column)
    if _PREDICTED.intersection(words) or _ABOUT_GOLD.intersection(words):
        return False
    return _BOOKKEEPING.isdisjoint(words[-1:]) and _SAYS_GOLD.search(" ".join(words)) is not None


def holds_labels(table: Table, column: str, vocabulary: Vocabulary) -> bool:
    """Whether most of a column is labels, class numbers or marks for no label."""

    def is_label(cell: str) -> bool:
        if vocabulary.get(cell) or label_key(cell) in NO_LABEL:
            return True
        number = class_number(cell)
        return number is not None and number <= vocabulary.most_classes

    cells = table.text(column, 200)
    return sum(map(is_label, cells)) > len(cells) / 2


def choose_answer(
    table: Table, rest: Sequence[str], vocabulary: Vocabulary, scores: Scores | None, extract: bool
) -> str | None:
    """The column of answers among the `rest`, or None where the scores alone give them."""

    def among(names: Sequence[str]) -> list[str]:
        found = [name for name in table.find(names) if name in rest]
        # A request that failed leaves a null `response` beside the others' `response.body`.
        return [name for name in found if any(c is not None for c in table.columns[name])] or found

    def varied(name: str) -> bool:
        return len(set(table.text(name))) > 1

    def holds_replies(name: str) -> bool:
        if names_reasoning(name):
            return False
        cells = answer_texts(table, name, 20)
        read = map(ReplyReader(vocabulary).read, cells)
        return varied(name) and sum(map(bool, read)) > len(cells) / 4

    if found := among(ANSWER_NAMES):
        return _one_of(table, found, vocabulary)
    gold, either, replies = among(GOLD_NAMES), among(EITHER_NAMES), among(REPLY_NAMES)
    # A constant column of any other name is a seed, an epoch or a split.
    others = [
        name
        for name in rest
        if name not in gold + either + replies
        and _BOOKKEEPING.isdisjoint(name_words(name)[-1:])
        and holds_labels(table, name, vocabulary)
        and varied(name)
    ]
    # `bert_gold` is a model if nothing else could be one.
    likely_gold = gold_columns(table)
    if either or replies or not set(others) <= set(likely_gold):
        others = [name for name in others if name not in likely_gold]
        gold = [name for name in likely_gold if name in rest]
    # `bert_pred` says what it is, and so outranks `label` and the replies it was taken from.
    telling = any(_PREDICTED.intersection(name_words(name)) for name in others)
    if telling and not scores and not (replies and extract):
        return _one_of(table, others, vocabulary)
    if replies and (extract or not scores or scores.classes[0].isdigit()):
        # Instruction data calls the gold `output`.
        if any(holds_labels(table, name, vocabulary) for name in replies):
            replies += others
        return _one_of(table, replies, vocabulary)
    if scores and table.headed:
        # Any other `label` beside scores is checked as a reference.
        names = (name for name in either + others if _names_top_class(table, name, scores))
        return next(names, None) if scores.classes[0].isdigit() else None
    hidden = [name for name in either if {*map(label_key, set(table.text(name)))} <= NO_LABEL]
    either = [name for name in either if name not in hidden]
    unnamed = [name for name in rest if name not in gold + hidden]
    if scores and not others:
        return None
    found = either + others
    # Beside the gold under the name `label`, replies may be in a column of any name.
    if len(unnamed) > 1:
        found += [name for name in unnamed if name not in found and holds_replies(name)]
    if not found and (len(unnamed) == 1 or not table.headed):
        found = unnamed
    elif not found and not unnamed and len(rest) == 1:
        # HANS's own format, and Kaggle's.
        found = table.find(["gold_label", "target"])
    if not found:
        placeholder = f" {quoted(hidden[0])} holds only -1, a placeholder." if hidden else ""
        raise GlueDiagError(
            f"{table.source} has no column of predictions; its columns are "
            f"{listing(map(quoted, table.columns), 20)}.{placeholder}",
            "Call the column of the model's answers `prediction`"
            + offer(
                ", or name it with {}. For score columns such as bert_entailment, give the part "
                "that they share",
                "column",
            )
            + ".",
        )
    return _one_of(table, found, vocabulary)


def _names_top_class(table: Table, column: str, scores: Scores) -> bool:
    """Whether a column gives a name to the number of each row's top score."""
    pairs = set(zip(table.text(column), scores.values.argmax(axis=1).tolist(), strict=True))
    names, numbers = map(set, zip(*pairs, strict=True))
    one_to_one = len(pairs) == len(names) == len(numbers)
    return one_to_one and all(class_number(name) is None for name in names)


def _one_of(table: Table, candidates: Sequence[str], vocabulary: Vocabulary) -> str:
    """The one candidate. Class numbers and their names count as one, and the names are read."""
    if len(candidates) > 1:
        meaning = cache(lambda cell: vocabulary.get(cell) or label_key(cell))
        columns = [list(map(meaning, table.text(name))) for name in candidates]
        named = [name for name in candidates if vocabulary.get(table.first(name))]
        spelled = {tuple(map(cache(vocabulary.get), table.text(name))) for name in named}
        kinds = len(set(zip(*columns, strict=True)))
        recoded = len(spelled) == 1 and all(len(set(column)) == kinds for column in columns)
        if not recoded and any(column != columns[0] for column in columns):
            raise several_answers(table, candidates)
        candidates = named or candidates
    return candidates[0]


def several_answers(table: Table, candidates: Sequence[str]) -> GlueDiagError:
    """The refusal of a file in which each of these columns could hold the answers."""
    remedy = "Keep one of them."
    if offered("column"):
        repeated = option("column", list(candidates[-2:]))
        seeds = option("column", written="'NAME=PATTERN'")
        remedy = (
            f"Say which with {option('column')}. To score several as models, repeat it: "
            f"{repeated}. For the seeds of one model, write {seeds}."
        )
    return GlueDiagError(
        f"{table.source}: the predictions could be in "
        f"{listing(map(quoted, candidates), 20, 'or')}.",
        remedy,
    )
