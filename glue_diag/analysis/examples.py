"""Which examples to show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from glue_diag.analysis.results import Results, model_names
from glue_diag.errors import GlueDiagError, for_shell, listing, quoted
from glue_diag.readers.ids import id_key
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import Slice, Suite

TOP = 10
Show = Literal["wrong", "fixed", "broken", "all-wrong", "disagree", "unstable"]
"""The kinds of row that can be asked for. Each means what the report's filter of that name does."""


@dataclass(frozen=True)
class Selection:
    """The rows of one suite to show, and how they were chosen."""

    rows: Sequence[int]
    slices: Sequence[Slice] = ()
    matches: int | None = None
    """How many rows of the slices are of the kind `show`; None if rows were asked for by id."""
    one_per_family: bool = False
    show: Show = "wrong"
    partner_of: Mapping[int, int] = field(default_factory=dict)
    """For each row that is here only as a partner, the chosen row that brought it."""


def choose_errors(
    results: Results, parts: Sequence[Slice] = (), top: int = TOP, show: Show = "wrong"
) -> Selection:
    """Up to `top` rows of the kind `show`, or all of them for 0.

    Each phenomenon in turn gives its best row: the one that is so for most models, then the
    shortest. No family appears twice until every family has appeared.
    """
    if top < 0:
        raise GlueDiagError(f"--top is {top}.", "Give a number of examples, or 0 for every error.")
    suite, votes = results.suite, _votes(results, show)
    rows = rows_in(parts or suite.slices[:1])
    rows = rows[votes[rows] > 0]
    lengths = [sum(len(column[row]) for column in suite.texts.values()) for row in rows]
    ranked = rows[np.lexsort((np.array(lengths), -votes[rows]))]
    chosen = _spread(suite, ranked)[: top or None]
    distinct = len(set(suite.families[chosen])) == len(chosen)
    return Selection(chosen, parts, len(rows), distinct, show)


def rows_in(parts: Sequence[Slice]) -> Ints:
    """The rows that are in any of these slices, ascending."""
    return np.unique(np.concatenate([part.rows for part in parts]))


def _votes(results: Results, show: Show) -> Ints:
    """For how many models each row is of this kind; 0 or 1 if the kind is about all of them."""
    answers = np.array([model.answers for model in results.models])
    answered = np.array([model.answered for model in results.models])
    right = answers == results.suite.gold
    wrong = answered & ~right
    if show == "wrong":
        holds = wrong
    elif show == "unstable":
        holds = np.array([model.unstable for model in results.models])
    elif show == "all-wrong":
        holds = results.all_wrong[np.newaxis]
    elif show == "disagree" and not results.suite.labels:
        holds = np.array([[_replies_differ(results, row) for row in range(len(results.suite))]])
    elif show == "disagree":
        # An unanswered row's code is below every answer's.
        holds = (answered & (answers < answers.max(axis=0))).any(axis=0, keepdims=True)
    elif not results.pairs:
        holds = np.zeros_like(wrong)
    else:
        baseline = results.names.index(results.pairs[0][0])
        holds = right & wrong[baseline] if show == "fixed" else wrong & right[baseline]
    return np.asarray(holds.sum(axis=0))


def _replies_differ(results: Results, row: int) -> bool:
    """With no labels, two wrong answers may differ. White space at the ends does not count."""
    given = (model for model in results.models if model.answered[row])
    return len({(model.answers[row], model.reply(row).strip()) for model in given}) > 1


def require_possible(each: Sequence[Results], show: Show) -> None:
    """Refuse a kind of row that these models could never give."""
    if show in ("fixed", "broken", "disagree") and len(model_names(each)) < 2:
        raise GlueDiagError(
            f"--show {show} compares models, and there is only one.",
            "Give two files or more, as in old.tsv new.tsv.",
        )
    if show == "unstable" and all(len(m.runs) == 1 for results in each for m in results.models):
        raise GlueDiagError(
            "--show unstable needs a model with several seeds, and none has them.",
            'Give the seeds under one name, as in NAME="seed*.tsv".',
        )


def with_partners(chosen: Mapping[Results, Selection]) -> dict[Results, Selection]:
    """The selections with each row followed by its partner, or by the rest of its minimal group."""
    if not any((results.suite.partners >= 0).any() for results in chosen):
        raise GlueDiagError(
            f"No row of {listing((r.suite.name for r in chosen), joint='or')} has a partner.",
            "Leave out --pairs. A row's partner has its sentences exchanged, or shares its group.",
        )
    return {results: _paired(results.suite, selection) for results, selection in chosen.items()}


def _paired(suite: Suite, selection: Selection) -> Selection:
    brought_by: dict[int, int] = {}
    for first in selection.rows:
        row = first
        while row >= 0 and row not in brought_by:
            brought_by[row] = first
            row = int(suite.partners[row])
    chosen = set(selection.rows)
    partner_of = {row: first for row, first in brought_by.items() if row not in chosen}
    return replace(selection, rows=list(brought_by), partner_of=partner_of)


def _spread(suite: Suite, ranked: Ints) -> list[int]:
    """Reorder by a row's place in its family, then by its place in its phenomenon."""
    phenomenon = np.full(len(suite), -1)
    tagged = [part for part in suite.slices if part.level == "phenomenon"]
    # A row with several tags stands for its rarest.
    for number, part in enumerate(sorted(tagged, key=lambda part: -len(part.rows))):
        phenomenon[part.rows] = number
    in_family: Counter[int] = Counter()
    in_phenomenon: Counter[tuple[int, int]] = Counter()
    turns = {}
    families, phenomena = suite.families[ranked].tolist(), phenomenon[ranked].tolist()
    for row, family, tag in zip(ranked.tolist(), families, phenomena, strict=True):
        in_family[family] += 1
        in_phenomenon[in_family[family], tag] += 1
        turns[row] = in_family[family], in_phenomenon[in_family[family], tag]
    return sorted(turns, key=turns.__getitem__)


def choose_ids(each: Sequence[Results], ids: Sequence[str]) -> dict[Results, Selection]:
    """The rows with these ids, right or wrong, in this order, for each suite that has any."""
    suites = [results.suite for results in each]
    if not ids:
        raise GlueDiagError(
            "--ids names no example.", f"Give ids, as in --ids {for_shell(suites[0].ids[0])}."
        )
    if unknown := [name for name in ids if not any(id_key(name) in s.row_of for s in suites)]:
        spans = (f"from {quoted(s.ids[0])} to {quoted(s.ids[-1])} in {s.name}" for s in suites)
        raise GlueDiagError(
            f"There is no labelled row with the id {listing(map(quoted, unknown), 5, 'or')}.",
            f"The ids run {listing(spans)}.",
        )
    keys, chosen = dict.fromkeys(map(id_key, ids)), {}
    for results in each:
        row_of = results.suite.row_of
        if rows := [row_of[key] for key in keys if key in row_of]:
            chosen[results] = Selection(rows)
    return chosen
