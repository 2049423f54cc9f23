"""Scores that papers have printed for a built-in suite, from annotations/published/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from glue_diag.stats.metrics import METRICS
from glue_diag.suites.manifest import annotations_folder, builtin_manifest
from glue_diag.suites.suite import Suite


@dataclass(frozen=True)
class Published:
    name: str
    source: str
    note: str
    values: Mapping[str, float]
    """By slice name, on the JSON's scale."""
    landmark: bool
    """One of the few that place a new score at a glance."""
    digits: int
    """The decimals that the source prints; showing more would invent precision."""


def published_scores(suite: Suite, metric_name: str) -> tuple[Published, ...]:
    """Nothing unless these are the very rows, labels and metric that the papers scored."""
    document = _document(suite.name) if suite.builtin else {}
    if document.get("metric") != metric_name:
        return ()
    if suite.fingerprint != builtin_manifest(suite.name).identity.fingerprint:
        return ()
    slices, scale = document["columns"].values(), METRICS[metric_name].scale
    return tuple(
        Published(
            name,
            group["source"],
            group.get("note", ""),
            {part: score / scale for part, score in zip(slices, scores, strict=False)},
            name in group["landmarks"],
            group.get("digits", 0),
        )
        for group in document["sources"]
        for name, scores in group["scores"].items()
    )


def paper_columns() -> dict[str, str]:
    """The headings of the GLUE paper's table, each with the name of its slice."""
    return dict(_document("glue")["columns"])


@cache
def _document(name: str) -> dict[str, Any]:
    path = annotations_folder() / "published" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
