"""The benchmarks and their files, from annotations/benchmarks/."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

from glue_diag.readers.labels import TOOLCHAINS, Vocabulary, answer_key
from glue_diag.readers.table import name_key
from glue_diag.stats.metrics import METRICS, Metric, mean_of_metrics
from glue_diag.suites.manifest import annotations_folder

Kind = Literal["classes", "similarity", "options", "entities"]

_TOOLCHAINS = {name_key(name): name for name in TOOLCHAINS}


@dataclass(frozen=True, eq=False)
class TaskFile:
    """One file of a submission: a task, half of MNLI, or a diagnostic set.

    annotations/benchmarks/glue.toml explains the fields.
    """

    benchmark: str
    name: str
    filename: str
    task: str
    kind: Kind
    metrics: Mapping[str, str]
    labels: tuple[str, ...]
    aliases: Mapping[str, str]
    numbered: Mapping[str, Sequence[str]]
    dev: int | None
    test: int
    withdrawn: Mapping[str, int]
    suite: str | None
    lm_eval: str | None

    @property
    def by_position(self) -> bool:
        """GLUE's `index` counts the gold file's rows; SuperGLUE's `idx` is the example's own."""
        return self.filename.endswith(".tsv")

    @property
    def id_name(self) -> str:
        return "index" if self.by_position else "idx"

    @property
    def unit(self) -> str:
        return "answer" if self.kind == "options" else "row"

    @cached_property
    def scored_by(self) -> tuple[Metric, ...]:
        """The metrics under their names in the results, after their mean if the task takes that."""
        metrics = []
        for key, name in self.metrics.items():
            metrics.append(METRICS[name] if key == name else replace(METRICS[name], name=key))
        if len(metrics) > 1 and not self.suite:
            return mean_of_metrics(metrics), *metrics
        return tuple(metrics)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.labels)

    def meaning(self, text: str) -> str | None:
        """The label that `text` can only mean. A class number of an NLI task is none."""
        key = answer_key(text)
        aliases = {answer_key(alias): label for alias, label in self.aliases.items()}
        label = aliases.get(key) or self._vocabulary.get(text) or self._vocabulary.get(key)
        return label if label in self.labels else None

    def order(self, labels: str | Sequence[str] | None) -> str | Sequence[str] | None:
        """What this file's class numbers mean, given a `--labels` that may be for other tasks."""
        if self.suite:
            return labels
        if not self._vocabulary.nli:
            return self.labels
        if labels is None:
            return None
        toolchain = _TOOLCHAINS.get(name_key(labels)) if isinstance(labels, str) else None
        if toolchain and self.numbered:
            labels = self.numbered.get(toolchain, ())
        for meanings in self._vocabulary.orders(labels):
            if set(meanings.values()) == set(self.labels):
                return [f"{answer}:{label}" for answer, label in meanings.items()]
        return None


@dataclass(frozen=True)
class PublishedRow:
    """Test-set scores as a paper prints them, on the JSON's scale."""

    name: str
    tasks: Mapping[str, Mapping[str, float]]
    overall: float


@dataclass(frozen=True, eq=False)
class Benchmark:
    name: str
    extension: str
    files: tuple[TaskFile, ...]
    published: tuple[PublishedRow, ...]
    published_in: str

    @cached_property
    def tasks(self) -> Mapping[str, tuple[TaskFile, ...]]:
        """The tasks that the average is over, each with its files."""
        names = dict.fromkeys(file.task for file in self.files if not file.suite)
        return {name: tuple(file for file in self.files if file.task == name) for name in names}

    @property
    def diagnostics(self) -> tuple[TaskFile, ...]:
        return tuple(file for file in self.files if file.suite)


@cache
def benchmarks() -> tuple[Benchmark, ...]:
    paths = sorted((annotations_folder() / "benchmarks").glob("*.toml"))
    return tuple(_benchmark(tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)


def _benchmark(document: dict[str, Any]) -> Benchmark:
    files = tuple(
        TaskFile(
            document["name"],
            name,
            name + document["extension"],
            about.get("task", name),
            about.get("kind", "classes"),
            about["metrics"],
            tuple(about.get("labels", ())),
            about.get("aliases", {}),
            about.get("numbered", {}),
            about.get("dev"),
            about["test"],
            about.get("withdrawn", {}),
            about.get("suite"),
            about.get("lm_eval"),
        )
        for name, about in document["files"].items()
    )
    columns = [(file.task, key) for file in files if not file.suite for key in file.metrics]
    rows = []
    for name, (*scores, overall) in document["published"]["rows"].items():
        tasks: dict[str, dict[str, float]] = {}
        for (task, key), score in zip(columns, scores, strict=True):
            tasks.setdefault(task, {})[key] = score / 100
        rows.append(PublishedRow(name, tasks, overall / 100))
    source = document["published"]["source"]
    return Benchmark(document["name"], document["extension"], files, tuple(rows), source)
