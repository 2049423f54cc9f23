"""The benchmarks and their files, from annotations/benchmarks/."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal

from glue_diag.readers.labels import TOOLCHAINS, Vocabulary, answer_key
from glue_diag.readers.table import name_key
from glue_diag.suites.manifest import annotations_folder

Kind = Literal["classes", "similarity", "options", "entities"]

_TOOLCHAINS = {name_key(name): name for name in TOOLCHAINS}


@dataclass(frozen=True, eq=False)
class Part:
    """One file of a submission: a task, half of MNLI, or a diagnostic set.

    annotations/benchmarks/glue.toml explains the fields.
    """

    benchmark: str
    name: str
    file: str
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

    @property
    def by_position(self) -> bool:
        """GLUE's `index` counts the gold file's rows; SuperGLUE's `idx` is the example's own."""
        return self.file.endswith(".tsv")

    @property
    def id_name(self) -> str:
        return "index" if self.by_position else "idx"

    @property
    def unit(self) -> str:
        return "answer" if self.kind == "options" else "row"

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.labels)

    def meaning(self, text: str) -> str | None:
        """The label that `text` can only mean. A class number of an NLI task is none."""
        key = answer_key(text)
        aliases = {answer_key(alias): label for alias, label in self.aliases.items()}
        label = aliases.get(key) or self._vocabulary.get(text) or self._vocabulary.get(key)
        return label if label in self.labels else None

    def numbering(self, order: str | Sequence[str] | None) -> Mapping[str, str]:
        """What `--labels` makes of this task's class numbers: nothing, if it is for other tasks."""
        if order is None or not self._vocabulary.nli:
            return {}
        toolchain = _TOOLCHAINS.get(name_key(order)) if isinstance(order, str) else None
        if toolchain and self.numbered:
            order = self.numbered.get(toolchain, ())
        fitting = (m for m in self._vocabulary.orders(order) if {*m.values()} == {*self.labels})
        return next(fitting, {})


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
    parts: tuple[Part, ...]
    published: tuple[PublishedRow, ...]
    published_in: str

    @cached_property
    def tasks(self) -> Mapping[str, tuple[Part, ...]]:
        """The tasks that the average is over, each with its files."""
        names = dict.fromkeys(part.task for part in self.parts if not part.suite)
        return {name: tuple(part for part in self.parts if part.task == name) for name in names}

    @property
    def diagnostics(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if part.suite)


def average(tasks: Mapping[str, Mapping[str, float]]) -> float:
    """The official average: the mean over tasks of the mean of each one's metrics.

    >>> average({"a": {"f1": 0.5, "accuracy": 1.0}, "b": {"mcc": 0.25}})
    0.5
    """
    return sum(sum(task.values()) / len(task) for task in tasks.values()) / len(tasks)


@cache
def benchmarks() -> tuple[Benchmark, ...]:
    paths = sorted((annotations_folder() / "benchmarks").glob("*.toml"))
    return tuple(_benchmark(tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)


def _benchmark(document: dict[str, Any]) -> Benchmark:
    parts = tuple(
        Part(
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
        )
        for name, about in document["files"].items()
    )
    columns = [(part.task, key) for part in parts if not part.suite for key in part.metrics]
    rows = []
    for name, (*scores, overall) in document["published"]["rows"].items():
        tasks: dict[str, dict[str, float]] = {}
        for (task, key), score in zip(columns, scores, strict=True):
            tasks.setdefault(task, {})[key] = score / 100
        rows.append(PublishedRow(name, tasks, overall / 100))
    source = document["published"]["source"]
    return Benchmark(document["name"], document["extension"], parts, tuple(rows), source)
