"""The examples and answers that the report's script filters, in columns."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from glue_diag.analysis import history
from glue_diag.analysis.doubts import confidently_wrong, conflicting_gold
from glue_diag.analysis.history import History
from glue_diag.analysis.names import short_names
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.render.html.links import Links
from glue_diag.runs.replicates import replicate_words
from glue_diag.runs.run import Model
from glue_diag.stats.arrays import Ints
from glue_diag.suites.suite import OVERALL, Slice

MOST_ROWS = 50_000
MOST_ANSWERS = 2_000_000
MOST_CHARACTERS = 30_000_000
LARGEST_MATRIX = 12
"""With more labels, a list of the commonest confusions replaces the matrix."""

_ROWS_PER_SLICE = 10
_COMMONEST = 15
_SHORTEST_CUT = 600
"""Replies lose their middles only to keep a page within its size, and never go below this."""


def browsed_slices(results: Results) -> list[Slice]:
    """Those that were scored, and the rows of the shortcuts and rules, which link to them."""
    found = {shortcut.key for shortcut in results.shortcuts or ()}
    cues = [cue for cue in results.cues if cue.key in found]
    ruled = [explained.rule_rows for explained in results.explanations or () if explained.rule_rows]
    return list({part.key: part for part in (*results.full_outline, *cues, *ruled)}.values())


def longest_reply(results: Results) -> int:
    """The most characters that the page can keep of each reply."""
    room = MOST_CHARACTERS - _text_characters(results)
    lengths = _reply_lengths(results)
    limits = range(_SHORTEST_CUT, int(lengths.max(initial=0)) + 1)
    fitting = bisect_right(limits, room, key=lambda limit: np.minimum(lengths, limit).sum())
    return limits[fitting - 1] if fitting else _SHORTEST_CUT


def _text_characters(results: Results) -> int:
    return sum(sum(map(len, column)) for column in results.suite.texts.values())


def _reply_lengths(results: Results) -> Ints:
    """The length of every model's reply on every row, as the longest of its seeds'."""
    lengths = [np.zeros(0, np.int64)]
    for model in results.models:
        if each := [list(map(len, run.replies)) for run in model.runs if run.replies]:
            lengths.append(np.max(each, axis=0))
    return np.concatenate(lengths)


def embedded_rows(results: Results) -> Ints:
    """All rows, or past the limits a seeded sample with whole pairs and a few of every slice."""
    suite = results.suite
    shortened = np.minimum(_reply_lengths(results), _SHORTEST_CUT)
    characters = _text_characters(results) + int(shortened.sum())
    room = min(
        MOST_ROWS,
        MOST_ANSWERS // len(results.models),
        max(len(suite) * MOST_CHARACTERS // max(characters, 1), 1),
    )
    if len(suite) <= room:
        return np.arange(len(suite))
    rank = np.random.default_rng(results.settings.seed).random(len(suite))
    for part in suite.slices:
        rank[part.rows[np.argsort(rank[part.rows])[:_ROWS_PER_SLICE]]] -= 1
    while (lowered := (suite.partners >= 0) & (rank[suite.partners] < rank)).any():
        rank[lowered] = rank[suite.partners[lowered]]
    return np.flatnonzero(rank < np.partition(rank, room)[room])


def payload(results: Results, rows: Ints, links: Links) -> dict[str, Any]:
    suite = results.suite
    # One place more than there are rows, so that -1, for no partner, maps to itself.
    position = np.full(len(suite) + 1, -1)
    position[rows] = np.arange(len(rows))
    kept, short = rows.tolist(), short_names(results.names)
    strings: dict[str, int] = {}
    longest = longest_reply(results)
    tags = {part.key for part in (*results.full_outline, *results.cues)} - {OVERALL}

    def pooled(text_of: Callable[[int], str]) -> list[int]:
        return [strings.setdefault(text_of(row), len(strings)) for row in kept]

    def row_scores(model: Model) -> list[float] | None:
        scores = results.row_scores(model)
        return None if scores is None else np.nan_to_num(scores[rows]).round(5).tolist()

    def replies(model: Model) -> list[int] | None:
        if not any(run.replies for run in model.runs):
            return None
        return pooled(lambda row: _ends(model.reply(row), longest))

    def among_kept(members: Ints) -> list[int]:
        return [row for row in position[members].tolist() if row >= 0]

    document = {
        "suite": suite.name,
        "language": suite.about.language,
        "signature": results.signature,
        "labels": suite.labels,
        "largestMatrix": LARGEST_MATRIX,
        "sampled": len(rows) < len(suite),
        "baseline": results.pairs[0][0] if results.pairs else None,
        "ids": [suite.ids[row] for row in kept],
        "texts": {role: pooled(column.__getitem__) for role, column in suite.texts.items()},
        "reasons": pooled(suite.reasons.__getitem__) if suite.reasons else None,
        "targets": None if suite.labels else pooled(results.suite.gold_text),
        "grouped": suite.groups is not None,
        "groupNoun": suite.group_noun,
        "gold": suite.gold[rows].tolist(),
        "partners": position[suite.partners[rows]].tolist(),
        "conflicting": among_kept(np.flatnonzero(conflicting_gold(suite))),
        "confidentlyWrong": among_kept(np.flatnonzero(confidently_wrong(results))),
        "replicates": results.words.many.capitalize(),
        "models": [
            {
                "name": model.name,
                "short": short[model.name],
                "featured": model in results.featured.models,
                "seeds": len(model.runs),
                "replicates": replicate_words([model]).many,
                "answers": model.answers[rows].tolist(),
                "splits": pooled(partial(results.seed_split, model)) if model.runs[1:] else None,
                "replies": replies(model),
                "confidence": None
                if model.confidence is None
                else np.nan_to_num(model.confidence[rows], nan=-1).round(5).tolist(),
                "values": row_scores(model),
            }
            for model in results.models
        ],
        "histories": [{"id": kind.filter, "name": kind} for kind in History],
        "curves": _curves(results, rows),
        "slices": [
            {
                "id": links.slice_id(part.key),
                "name": part.name,
                "level": part.level,
                "isTag": part.key in tags,
                "category": part.category,
                "definition": part.definition,
                "example": part.example,
                "n": len(part.rows),
                "rows": among_kept(part.rows),
                "confusions": [_cells(results.score(name, part.key)) for name in results.names],
            }
            for part in browsed_slices(results)
        ],
    }
    return document | {"strings": list(strings)}


def _curves(results: Results, rows: Ints) -> list[dict[str, Any]]:
    short = short_names([curve.name for curve in results.curves])
    return [
        {
            "name": curve.name,
            "short": short[curve.name],
            "attribute": curve.attribute,
            "labels": list(map(str, curve.labels)),
            "models": list(map(results.models.index, curve.models)),
            "histories": history.histories(results.suite, curve)[rows].tolist(),
        }
        for curve in results.curves
    ]


def _ends(reply: str, longest: int) -> str:
    """A reply that is too long for the page as its start, and its end, where the answer is."""
    if len(reply) <= longest:
        return reply
    half = longest // 2
    gap = f"[… {len(reply) - 2 * half:,} characters are only in the predictions file …]"
    return f"{reply[:half]} {gap} {reply[-half:]}"


def _cells(score: Score | None) -> list[tuple[int, int, float]] | None:
    """The filled cells as (gold, answer, count), an unread answer being one past the last label."""
    if score is None or score.confusion is None or score.unparsed is None:
        return None
    cells = [
        (gold, answer, count)
        for gold, (row, unread) in enumerate(zip(score.confusion, score.unparsed, strict=True))
        for answer, count in enumerate((*row, unread))
        if count
    ]
    if len(score.confusion) <= LARGEST_MATRIX:
        return cells
    return sorted((c for c in cells if c[0] != c[1]), key=lambda cell: -cell[2])[:_COMMONEST]
