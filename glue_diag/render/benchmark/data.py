"""Benchmark scores as JSON and CSV, unrounded."""

from typing import Any

from glue_diag.analysis.records import as_dict
from glue_diag.benchmark.standings import SCORE_FIELDS, Standings
from glue_diag.render.data import BESIDE_SCORE, csv_text, json_text, score_lines


def to_json(standings: Standings, **more: Any) -> str:
    return json_text(
        {
            "signature": standings.signature,
            "settings": as_dict(standings.settings),
            "submissions": list(map(standings.submission, standings.entries)),
            "scores": standings.score_rows(),
            "comparisons": standings.comparison_rows(),
            **more,
            "findings": list(map(as_dict, standings.findings)),
        }
    )


def to_csv(standings: Standings) -> str:
    """The columns of `score`'s CSV that apply. A mean stands only beside those of the same rows."""
    scores = standings.score_rows()
    sizes = {(row["model"], row["slice"], row["n"]) for row in scores}
    compared = [c for c in standings.comparison_rows() if (c["model"], c["slice"], c["n"]) in sizes]
    lines = score_lines(scores, compared, standings.warnings, standings.signature)
    header = [*SCORE_FIELDS, *(name for name in BESIDE_SCORE if name != "shared_n")]
    return csv_text(header, ([line[name] for name in header] for line in lines))
