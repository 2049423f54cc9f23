"""Which of the models' errors to show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glue_diag.analysis.results import Results
from glue_diag.errors import GlueDiagError, for_shell, listing, quoted
from glue_diag.readers.ids import id_key
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import Slice, Suite

TOP = 10


@dataclass(frozen=True)
class Selection:
    """The rows of one suite to show, and how they were chosen."""

    rows: Sequence[int]
    slices: Sequence[Slice] = ()
    errors: int | None = None
    """How many rows of the slices some model gets wrong; None if the rows were asked for by id."""
    one_per_family: bool = False


def choose_errors(results: Results, parts: Sequence[Slice] = (), top: int = TOP) -> Selection:
    """Up to `top` rows that some model gets wrong, or all of them for 0.

    Each phenomenon in turn gives its best row: the one that most models miss, then the shortest.
    No family appears twice until every family has appeared.
    """
    if top < 0:
        raise GlueDiagError(f"--top is {top}.", "Give a number of examples, or 0 for every error.")
    suite = results.suite
    misses = np.sum([m.answered & (m.answers != suite.gold) for m in results.models], axis=0)
    rows = np.unique(np.concatenate([part.rows for part in parts or suite.slices[:1]]))
    rows = rows[misses[rows] > 0]
    lengths = [sum(len(column[row]) for column in suite.texts.values()) for row in rows]
    ranked = rows[np.lexsort((lengths, -misses[rows]))]
    chosen = _spread(suite, ranked)[: top or None]
    distinct = len(set(suite.families[chosen])) == len(chosen)
    return Selection(chosen, parts, len(rows), distinct)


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


def tags_of(suite: Suite, rows: Sequence[int]) -> dict[int, list[str]]:
    """Each row's phenomena, and any category in which it has none."""
    found: dict[int, list[Slice]] = defaultdict(list)
    wanted = np.zeros(len(suite), bool)
    wanted[list(rows)] = True
    for part in suite.slices:
        if part.level in ("category", "phenomenon"):
            for row in part.rows[wanted[part.rows]].tolist():
                found[row].append(part)

    def names(parts: Sequence[Slice]) -> list[str]:
        parents = {part.category for part in parts}
        return [p.name for p in parts if p.level == "phenomenon" or p.name not in parents]

    return {row: names(found[row]) for row in rows}
