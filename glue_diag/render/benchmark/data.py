"""Benchmark scores as JSON and CSV, unrounded."""

from dataclasses import fields
from typing import Any

from glue_diag.analysis.records import as_dict
from glue_diag.benchmark.records import TaskScore
from glue_diag.benchmark.standings import Standings
from glue_diag.render.data import FORMAT_VERSION, csv_text, json_text

_COMPARED = (
    *("baseline", "delta", "low", "high", "fixed", "broken"),
    *("p", "p_adjusted", "testable", "verdict"),
)


def to_json(standings: Standings, **more: Any) -> str:
    return json_text(
        {
            "format_version": FORMAT_VERSION,
            "signature": standings.signature,
            "settings": as_dict(standings.settings),
            "submissions": list(map(standings.submission, standings.entries)),
            "scores": list(map(as_dict, standings.scores)),
            "comparisons": list(map(as_dict, standings.comparisons)),
            **more,
            "findings": list(map(as_dict, standings.findings)),
        }
    )


def to_csv(standings: Standings) -> str:
    """A row per score and baseline, with the columns of `score`'s CSV that apply."""
    rows = []
    for score in standings.scores:
        own = (c for c in standings.comparisons if c.model == score.model)
        compared: list[object] = [c for c in own if c.key == score.key and c.n == score.n]
        codes = dict.fromkeys(f.code for f in standings.warnings if f.model in (score.model, None))
        rows += [
            [
                *as_dict(score).values(),
                *(getattr(comparison, name, None) for name in _COMPARED),
                " ".join(codes),
                standings.signature,
            ]
            for comparison in compared or [None]
        ]
    names = (f"delta_{name}" if name in ("low", "high") else name for name in _COMPARED)
    return csv_text([*(f.name for f in fields(TaskScore)), *names, "warnings", "signature"], rows)
