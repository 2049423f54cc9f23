"""Scores that papers have printed for a built-in suite, from annotations/published/."""

from collections.abc import Mapping
from dataclasses import dataclass

from glue_diag.stats.metrics import METRICS
from glue_diag.suites.manifest import annotations_folder, builtin_manifest, read_annotation
from glue_diag.suites.suite import Suite


@dataclass(frozen=True)
class Published:
    name: str
    source: str
    note: str
    values: Mapping[str, float]
    """By slice name, on the JSON's scale."""
    landmark: bool
    """Whether it is one of the few scores that place a new one at a glance."""
    digits: int
    """The decimals that the source prints; showing more would invent precision."""


def published_scores(suite: Suite, metric_name: str) -> tuple[Published, ...]:
    """The papers' scores, if these are the very rows, labels and metric that they scored."""
    file = f"published/{suite.name}.toml"
    if not suite.builtin or not (annotations_folder() / file).is_file():
        return ()
    document = read_annotation(file)
    if document["metric"] != metric_name:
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
    return dict(read_annotation("published/glue.toml")["columns"])
