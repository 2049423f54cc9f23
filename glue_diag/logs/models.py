"""Which logs make which model, and which are its seeds."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import zip_longest
from pathlib import Path

from glue_diag import progress
from glue_diag.errors import GlueDiagError, counted, listing, option, quoted
from glue_diag.findings import Finding, notice
from glue_diag.logs import helm, inspect_ai, lighteval, lighteval_files, lm_eval
from glue_diag.logs.exported import is_exported
from glue_diag.logs.find import Found
from glue_diag.logs.items import HELM, INSPECT, LIGHTEVAL, LM_EVAL, TaskLog
from glue_diag.logs.retries import last_attempts
from glue_diag.readers.files import source_name
from glue_diag.runs.attributes import Attributes, in_name
from glue_diag.runs.source import Source


@dataclass(frozen=True)
class Logged:
    """A model's logs: for each seed, one for each task."""

    source: Source
    """Its name and attributes, and those of each of `seeds`."""
    seeds: list[list[TaskLog]]

    @property
    def name(self) -> str:
        return self.source.name

    def named(self, name: str) -> "Logged":
        return replace(self, source=replace(self.source, name=name, stem=""))

    @property
    def logs(self) -> list[TaskLog]:
        return [log for seed in self.seeds for log in seed]


def read_models(
    source: Source, paths: Sequence[Sequence[Found]], tasks: Sequence[str], split: str | None
) -> tuple[list[Logged], list[Finding]]:
    """Read what was found under each path given for a name, and say which logs are left out.

    One folder may hold several models. Under several paths, a task that recurs is a new seed.
    """
    replicates = {
        source_name(path): source.replicate(number)
        for number, found in enumerate(paths)
        for _, path in found
    }
    if source.attributes or any(source.replicates):
        paths = _by_replicate(source.replicates, paths)
    paths = _each_once(paths)
    each = [_read(found, tasks, split) for found in paths]
    findings = _other_tasks(paths, each)
    each, superseded = last_attempts(each)
    models = []
    for model in _models(source, each):
        own = tuple(replicates.get(seed[0].file, {}) for seed in model.seeds)
        models.append(replace(model, source=replace(model.source, replicates=own)))
    return models, findings + superseded


def _by_replicate(
    replicates: Sequence[Attributes], paths: Sequence[Sequence[Found]]
) -> list[list[Found]]:
    """What was found for each replicate. Paths with the same values hold the tasks of one run."""
    joined: dict[str, list[Found]] = defaultdict(list)
    for replicate, found in zip(replicates, paths, strict=True):
        joined[in_name(replicate)] += found
    return [list(dict.fromkeys(found)) for found in joined.values()]


def _each_once(paths: Sequence[Sequence[Found]]) -> list[list[Found]]:
    """Drop the logs that an earlier path led to: a run's totals and its items are not two seeds."""
    seen: set[Found] = set()
    kept = []
    for found in paths:
        if new := [each for each in found if each not in seen]:
            kept.append(new)
        seen.update(found)
    return kept


def _other_tasks(
    paths: Sequence[Sequence[Found]], each: Sequence[Sequence[TaskLog]]
) -> list[Finding]:
    read = {log.file for logs in each for log in logs}
    files = (source_name(path) for found in paths for _, path in found)
    others = [file for file in files if file not in read]
    if not others:
        return []
    message = f"{option('task')} leaves out {counted(len(others), 'log')}: {listing(others, 3)}."
    return [notice("other-tasks", message)]


def _models(source: Source, each: Sequence[Sequence[TaskLog]]) -> list[Logged]:
    models = dict.fromkeys(log.model for logs in each for log in logs)
    if len(each) == 1 and len(models) > 1:
        return [
            Logged(_one_of(source, model), _seeds([[log for log in each[0] if log.model == model]]))
            for model in models
        ]
    return [Logged(source, _seeds(each))]


def _one_of(source: Source, model: str | None) -> Source:
    """One of several models in a folder, under the name that its logs give it."""
    if not model:
        return source
    name = f"{model}/{in_name(source.attributes)}" if source.attributes else model
    return replace(source, name=name, stem=model)


def _read(found: Sequence[Found], tasks: Sequence[str], split: str | None) -> list[TaskLog]:
    def is_wanted(task: str) -> bool:
        return not tasks or any(fnmatchcase(task, pattern) for pattern in tasks)

    readers: dict[str, Callable[[Path], list[TaskLog]]] = {
        LM_EVAL: lm_eval.Reader().read,
        INSPECT: inspect_ai.read,
        HELM: partial(helm.read, split=split),
        LIGHTEVAL: lighteval.Reader().read,
    }
    logs, seen = [], set()
    for harness, path in progress.track(found, "Reading logs"):
        # A file whose name gives its task can be passed over unread.
        names = _task_names(harness, path)
        if names and not any(map(is_wanted, names)):
            seen.add(names[0])
            continue
        read = readers[harness](path)
        seen.update(log.task for log in read)
        logs += [log for log in read if names or is_wanted(log.task)]
    if not logs:
        raise GlueDiagError(
            f"No task in {found[0][1].parent} matches "
            f"{option('task', written=listing(map(quoted, tasks)))}.",
            f'The tasks are {listing(sorted(seen), 20)}. A pattern such as "mmlu*" takes several.',
        )
    return logs


def _task_names(harness: str, path: Path) -> list[str]:
    """The ways to write the task that a file's name gives, if it gives one."""
    if harness == LIGHTEVAL:
        return lighteval_files.task_names(path)
    return [task] if harness == LM_EVAL and (task := lm_eval.task_of(path)) else []


def _seeds(paths: Sequence[Sequence[TaskLog]]) -> list[list[TaskLog]]:
    """A model's logs by seed: the n-th seed has the n-th pass over each task."""
    passes: dict[str, list[TaskLog]] = defaultdict(list)
    for logs in paths:
        first: dict[tuple[str, int], TaskLog] = {}
        for log in logs:
            if (earlier := first.setdefault((log.task, log.trial), log)) is not log:
                raise GlueDiagError(
                    f"The task {quoted(log.task)} was run twice: {earlier.file} and {log.file}.",
                    "Name the run that you mean: its log, its results_*.json or its own folder. "
                    'To score them as seeds, write NAME="PATTERN".',
                )
            passes[log.task].append(log)
    # Exported tasks are scored apart, each on its own suite, so a seed may lack some of them.
    if not all(is_exported(log) for logs in paths for log in logs):
        _require_equal_passes(passes)
    seeds = zip_longest(*(passes[task] for task in sorted(passes)))
    return [[log for log in seed if log is not None] for seed in seeds]


def _require_equal_passes(passes: Mapping[str, Sequence[TaskLog]]) -> None:
    tasks = sorted(passes, key=lambda task: len(passes[task]))
    rarest, commonest = tasks[0], tasks[-1]
    if len(passes[rarest]) < len(passes[commonest]):
        raise GlueDiagError(
            f"There are {len(passes[commonest])} runs of {quoted(commonest)} under one name, and "
            f"{len(passes[rarest])} of {quoted(rarest)} ({passes[rarest][0].file}).",
            "Seeds must cover the same tasks. Add the missing runs, or choose tasks with "
            f"{option('task')}.",
        )
