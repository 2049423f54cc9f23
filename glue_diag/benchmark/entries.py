"""A submission read against the gold: its answers on each task, and its diagnostics."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from glue_diag.benchmark.answers import ForTheTestSet, load_task
from glue_diag.benchmark.diagnostics import diagnostic_suite
from glue_diag.benchmark.gold import PrivateLabels, TaskGold, read_task_gold
from glue_diag.benchmark.gold_files import GoldFiles
from glue_diag.benchmark.logged import logged_gold, require_same_examples
from glue_diag.benchmark.submission import Submission, open_seeds
from glue_diag.benchmark.tasks import Benchmark, TaskFile
from glue_diag.errors import GlueDiagError, counted, listing, option
from glue_diag.findings import Finding, warning
from glue_diag.logs.items import LM_EVAL, TaskLog
from glue_diag.readers.files import expand_home, source_name
from glue_diag.readers.labels import THREE_WAY, Vocabulary
from glue_diag.runs.label_orders import orders_for
from glue_diag.runs.options import Labels, Reading
from glue_diag.runs.run import Model
from glue_diag.runs.source import Source
from glue_diag.runs.sources import PathLike


@dataclass(frozen=True, eq=False)
class Entry:
    """A submission, as a model on each of its files that can be scored."""

    name: str
    source: str
    benchmark: Benchmark
    models: Mapping[TaskFile, Model]
    findings_on: Mapping[TaskFile | None, Sequence[Finding]]
    """The findings on each file, and under None those on the whole submission."""

    @property
    def findings(self) -> list[Finding]:
        each = (finding for findings in self.findings_on.values() for finding in findings)
        return [replace(finding, model=self.name) for finding in each]

    @property
    def diagnostics(self) -> list[TaskFile]:
        return [file for file in self.models if file.suite]

    @cached_property
    def whole_tasks(self) -> tuple[str, ...]:
        """The tasks that count in its mean. Half of MNLI does not."""
        tasks = self.benchmark.tasks
        return tuple(name for name in tasks if all(file in self.models for file in tasks[name]))

    @property
    def missing(self) -> list[str]:
        return [task for task in self.benchmark.tasks if task not in self.whole_tasks]


class Marker:
    """Reads submissions against one folder of gold files, each of which it reads once.

    Where the folder lacks a task, the first harness's log of that task has the gold for the others.
    """

    def __init__(self, gold: PathLike | None, sources: Sequence[Source], labels: Labels) -> None:
        self._orders = orders_for(labels, sources)
        for order in filter(None, self._orders.values()):
            Vocabulary(THREE_WAY).orders(order)  # A misspelt one is refused once, and not by file.
        paths = [seed for source in sources for seed in source.seeds if isinstance(seed, str)]
        self._files = GoldFiles(gold, [os.path.realpath(expand_home(path)) for path in paths])
        self.paths = tuple(source_name(path) for path in (*paths, self._files.source) if path)
        self.golds: dict[TaskFile, TaskGold] = {}
        self._faults: dict[TaskFile, GlueDiagError] = {}
        self._no_suite: dict[TaskFile, Finding] = {}

    def entry(self, source: Source) -> Entry:
        """Raises one error for all the files that cannot be scored."""
        seeds = open_seeds(source)
        submission = seeds[0]
        tasks = [file for file in submission.files if not file.suite]
        if tasks and not any(submission.log(file) or self._files.every(file) for file in tasks):
            raise self._no_gold(tasks)
        models: dict[TaskFile, Model] = {}
        findings: dict[TaskFile | None, list[Finding]] = {
            None: [f for s in seeds for f in s.findings]
        }
        errors: dict[TaskFile, GlueDiagError] = {}
        for file in submission.files:
            try:
                logs = [log for seed in seeds if (log := seed.log(file))]
                if gold := self._gold(file, logs):
                    for log in logs:
                        require_same_examples(log, file, gold)
                    tables = replace(source, seeds=tuple(seed.table(file) for seed in seeds))
                    reading = Reading(labels=file.order(self._orders[source.name]))
                    models[file], findings[file] = load_task(tables, file, gold, reading)
            except GlueDiagError as error:
                errors[file] = error
        if errors:
            raise _together(submission, errors)
        if not models:
            remedies = (finding.message for finding in self._no_suite.values())
            raise GlueDiagError(
                f"Nothing in {submission.source} can be scored.", " ".join(remedies)
            )
        entry = Entry(source.name, submission.source, submission.benchmark, models, findings)
        findings[None] += _partial(entry, submission, self._files.source)
        return entry

    def findings(self, entries: Sequence[Entry]) -> Iterator[Finding]:
        """What there is to say about the gold, and then about the entries."""
        golds = {file: self.golds[file] for entry in entries for file in entry.models}
        yield from (finding for gold in golds.values() for finding in gold.suite.findings)
        for name in dict.fromkeys(file.benchmark for file in golds):
            sizes = [
                f"{file.name} {gold.size:,} for {file.dev:,}"
                for file, gold in golds.items()
                if file.benchmark == name
                and file.dev
                and gold.size not in (file.dev, file.withdrawn.get("dev"))
            ]
            if sizes:
                yield warning(
                    "gold-size",
                    f"Some gold files of {name} do not have the rows of the official dev set: "
                    f"{listing(sizes, 10)}. Scores on them, and their mean, do not compare with "
                    "other people's.",
                )
        yield from self._no_suite.values()
        yield from (finding for entry in entries for finding in entry.findings)

    def _gold(self, file: TaskFile, logs: Sequence[TaskLog]) -> TaskGold | None:
        """A task file's gold, or None if the user holds none."""
        if not (file.suite or logs or self._files.every(file)):
            return None  # Whether or not another entry's log has it, so that their order is free.
        if file in self._faults:
            raise self._faults[file]
        if file in self.golds or file in self._no_suite:
            return self.golds.get(file)
        try:
            if file.suite:
                suite = diagnostic_suite(file, self._files.every(file))
                self.golds[file] = TaskGold(suite, suite.fingerprint)
            elif copies := self._files.of(file):
                self.golds[file] = read_task_gold(file, copies)
            elif logs:
                self.golds[file] = logged_gold(logs[0], file)
        except GlueDiagError as error:
            if not file.suite:
                self._faults[file] = error
                raise
            self._no_suite[file] = warning(
                "no-suite",
                f"{file.filename} was not scored: the labelled suite {file.suite} is not under "
                f"{self._files.source or option('gold')} or in the cache, and could not be "
                f"downloaded. Put a copy there, or run: glue-diag suite add {file.suite} FILE",
            )
        return self.golds.get(file)

    def _no_gold(self, files: Sequence[TaskFile]) -> GlueDiagError:
        task, names = files[0].task, listing((file.name for file in files), 10, "or")
        native = "dev.tsv" if files[0].by_position else "val.jsonl"
        if task == "MNLI":
            native = "dev_matched.tsv"
        cause = f"{self._files.source} has no gold file for {names}."
        return GlueDiagError(
            cause
            if self._files.source
            else f"There is no gold for {names}: only logs have theirs.",
            f"Point {option('gold')} at the folder that holds {task}/{native}, or Hugging Face's "
            "exports named by task and split, such as rte/validation.parquet or "
            "rte_validation.jsonl.",
        )


def _partial(entry: Entry, submission: Submission, gold: str) -> Iterator[Finding]:
    if not entry.missing:
        return
    tasks = entry.benchmark.tasks
    absent = [file for task in entry.missing for file in tasks[task] if file not in entry.models]
    reasons = []
    if files := [file.filename for file in absent if file not in submission.files]:
        reasons.append(f"it has no {listing(files, 10, 'or')}")
    if names := [file.name for file in absent if file in submission.files]:
        where = f"{gold} has no" if gold else f"without {option('gold')} there is no"
        reasons.append(f"{where} gold for {listing(names, 10, 'or')}")
    message = f"{entry.source} gets no {entry.benchmark.name} score: {', and '.join(reasons)}."
    if count := len(entry.whole_tasks):
        message += f" The mean of {count} of the {len(tasks)} tasks is marked as partial."
    unrun = [file for file in absent if not file.lm_eval and file not in submission.files]
    if unrun and any(map(submission.log, submission.files)):
        message += (
            f" {LM_EVAL} has no {listing(file.name for file in unrun)} among its glue tasks. To "
            f"add it, put {listing(file.filename for file in unrun)} in that folder, and give "
            f"{option('gold')}."
        )
    yield warning("partial", message)


def _together(submission: Submission, errors: Mapping[TaskFile, GlueDiagError]) -> GlueDiagError:
    first, *others = errors.values()
    tested = [file.filename for file, error in errors.items() if isinstance(error, ForTheTestSet)]
    if len(tested) > 1:
        cause = f"{submission.source} is for the test set, by the rows of {listing(tested, 3)}."
        return ForTheTestSet(cause, submission.benchmark.name)
    if not others or all(isinstance(error, PrivateLabels) for error in errors.values()):
        return first
    remedies = dict.fromkeys(error.remedy for error in errors.values())
    shared = next(iter(remedies)) if len(remedies) == 1 else ""
    lines = ""
    for error in errors.values():
        lines += f"\n  {error.cause}" if shared else f"\n  {error.cause}\n    {error.remedy}"
    return GlueDiagError(
        f"{submission.source}: {counted(len(errors), 'file')} cannot be scored.{lines}", shared
    )
