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
    rows: Sequence[int]
    slices: Sequence[Slice] = ()
    errors: int | None = None
    """How many rows of the slices some model gets wrong; None if the rows were asked for by id."""
    one_per_family: bool = False


def choose_errors(results: Results, slices: Sequence[str] = (), top: int = TOP) -> Selection:
    """Up to `top` rows that some model gets wrong, or all of them for 0.

    The phenomena take turns, each giving its best row: the one that most models miss, then the
    shortest. No family appears twice until every family has appeared.
    """
    if top < 0:
        raise GlueDiagError(f"--top is {top}.", "Give a number of examples, or 0 for every error.")
    suite = results.suite
    parts = list(dict.fromkeys(suite.find_slice(name) for name in slices))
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


def choose_ids(results: Results, ids: Sequence[str]) -> Selection:
    """These rows in this order, whether or not a model gets them wrong."""
    suite = results.suite
    if not ids:
        raise GlueDiagError(
            "--ids names no example.", f"Give ids, as in --ids {for_shell(suite.ids[0])}."
        )
    if unknown := [name for name in ids if id_key(name) not in suite.row_of]:
        raise GlueDiagError(
            f"The suite {suite.name} has no labelled row with the id "
            f"{listing(map(quoted, unknown), 5, 'or')}.",
            f"Its ids run from {quoted(suite.ids[0])} to {quoted(suite.ids[-1])}.",
        )
    return Selection(list(dict.fromkeys(suite.row_of[id_key(name)] for name in ids)))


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
