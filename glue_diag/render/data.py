"""An Analysis as JSON and CSV, unrounded."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from glue_diag.analysis.records import Comparison, Score, as_dict
from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import summarize
from glue_diag.render.escaping import for_csv

FORMAT_VERSION = 1

_COMPARISON_COLUMNS = {
    "baseline": "baseline",
    "shared_n": "n",
    "delta": "delta",
    "delta_low": "low",
    "delta_high": "high",
    **{name: name for name in ("fixed", "broken", "p", "p_adjusted", "testable", "verdict")},
}


def to_json(results: Results) -> str:
    suite = results.suite
    return json_text(
        {
            "format_version": FORMAT_VERSION,
            "signature": results.signature,
            "suite": {
                "name": suite.name,
                "n": len(suite),
                "families": suite.family_count,
                "metric": results.metric.name,
                "labels": suite.labels,
                "hash": suite.fingerprint,
                "caveat": suite.about.caveat or None,
            },
            "settings": as_dict(results.settings),
            "models": [
                {
                    "name": model.name,
                    "recorded_names": model.recorded_names,
                    "files": model.files,
                    "answered": int(model.answered.sum()),
                    "columns": list(dict.fromkeys(c for run in model.given for c in run.columns)),
                }
                for model in results.models
            ],
            "summary": [sentence.text for sentence in summarize(results)],
            "scores": list(map(as_dict, results.scores)),
            "comparisons": list(map(as_dict, results.comparisons)),
            "consistency": list(map(as_dict, results.consistency)),
            "calibration": list(map(as_dict, results.calibration)),
            "shortcuts": list(map(as_dict, results.shortcuts)) if results.scores_cues else None,
            "findings": list(map(as_dict, results.findings)),
        }
    )


def json_text(document: Mapping[str, Any]) -> str:
    """JSON with a record to a line, which reads and diffs better than one number to a line."""
    encode = json.JSONEncoder(allow_nan=False).encode

    def member(name: str, value: Any) -> str:
        if isinstance(value, list) and value:
            items = ",\n".join(f"    {encode(item)}" for item in value)
            return f"  {encode(name)}: [\n{items}\n  ]"
        return f"  {encode(name)}: {encode(value)}"

    return "{\n" + ",\n".join(member(*item) for item in document.items()) + "\n}\n"


def to_csv(results: Results) -> str:
    """A row per score, beside its comparison; with --all-pairs, a row per score and baseline."""
    compared: dict[object, list[Comparison | None]] = defaultdict(list)
    for c in results.comparisons:
        compared[c.model, c.metric, c.key].append(c)
    warnings = {
        name: " ".join(dict.fromkeys(f.code for f in results.warnings if f.model in (name, None)))
        for name in results.names
    }
    header = [
        *(field.name for field in fields(Score)),
        *_COMPARISON_COLUMNS,
        "warnings",
        "signature",
    ]
    rows = (
        [
            *as_dict(score).values(),
            *(getattr(comparison, name, None) for name in _COMPARISON_COLUMNS.values()),
            warnings[score.model],
            results.signature,
        ]
        for score in results.scores
        for comparison in compared[score.model, score.metric, score.key] or [None]
    )
    return csv_text(header, rows)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return for_csv(value)
        return json.dumps(value) if isinstance(value, list | bool) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in (header, *rows))
    return text.getvalue()
