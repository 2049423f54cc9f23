"""A submission read against the gold: its answers on each task, and its diagnostics."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from glue_diag.analysis.inputs import Labels, Order
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.answers import ForTheTestSet, read_answers
from glue_diag.benchmark.diagnostics import diagnostic_run, diagnostic_suite, score_diagnostic
from glue_diag.benchmark.gold import Gold, PrivateLabels, read_gold
from glue_diag.benchmark.gold_files import GoldFiles
from glue_diag.benchmark.measures import Answered, likely_fault
from glue_diag.benchmark.submission import Submission, open_submission
from glue_diag.benchmark.tasks import Benchmark, Part, average
from glue_diag.errors import GlueDiagError, counted, listing
from glue_diag.findings import Finding, warning
from glue_diag.readers.files import expand_home
from glue_diag.readers.labels import THREE_WAY, Vocabulary
from glue_diag.runs.sources import PathLike, Source, orders_for
from glue_diag.suites.suite import Suite


@dataclass(frozen=True, eq=False)
class Diagnostic:
    run: Any
    order: Order | None
    """These two are what `analyze` was given."""
    suite: Suite
    results: Results


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    source: str
    benchmark: Benchmark
    answered: Mapping[Part, Answered]
    diagnostics: Mapping[Part, Diagnostic]
    findings: tuple[Finding, ...]

    @cached_property
    def tasks(self) -> dict[str, dict[str, float]]:
        """Each task's official metrics."""
        tasks: dict[str, dict[str, float]] = {}
        for part, answered in self.answered.items():
            values = (sample.value for sample in answered.samples)
            tasks.setdefault(part.task, {}).update(zip(part.metrics, values, strict=True))
        return tasks

    @cached_property
    def whole_tasks(self) -> tuple[str, ...]:
        """The tasks that count in its mean. Half of MNLI does not."""
        tasks = self.benchmark.tasks
        return tuple(name for name in tasks if all(part in self.answered for part in tasks[name]))

    @property
    def missing(self) -> list[str]:
        return [task for task in self.benchmark.tasks if task not in self.whole_tasks]

    @property
    def mean(self) -> float | None:
        """The benchmark's score, unless tasks are missing."""
        whole = {name: self.tasks[name] for name in self.whole_tasks}
        return average(whole) if whole else None


class Marker:
    """Reads submissions against one folder of gold files, each of which it reads once."""

    def __init__(
        self, gold: PathLike, sources: Sequence[Source], labels: Labels, settings: Settings
    ) -> None:
        self._orders = orders_for(labels, [source.name for source in sources])
        for order in filter(None, self._orders.values()):
            Vocabulary(THREE_WAY).orders(order)  # A misspelt one is refused once, and not by file.
        paths = [expand_home(seed) for s in sources for seed in s.seeds if isinstance(seed, str)]
        self._files = GoldFiles(gold, [os.path.realpath(path) for path in paths])
        self._settings = settings
        self._golds: dict[Part, Gold | GlueDiagError | None] = {}
        self._suites: dict[Part, Suite | None] = {}
        self._findings: list[Finding] = []

    def entry(self, source: Source) -> Entry:
        """Raises one error for all the files that cannot be scored."""
        submission, order = open_submission(source), self._orders[source.name]
        answered, diagnostics, findings = {}, {}, list(submission.findings)
        errors: dict[Part, GlueDiagError] = {}
        tasks = [part for part in submission.files if not part.suite]
        if tasks and not any(map(self._files.every, tasks)):
            raise self._no_gold(tasks)
        for part in submission.files:
            try:
                if not part.suite and (gold := self._gold(part)):
                    table = submission.table(part)
                    answers, found = read_answers(table, gold, order)
                    answered[part] = Answered(gold, answers)
                    findings += [
                        *found,
                        *filter(None, [likely_fault(table.source, answered[part])]),
                    ]
                elif part.suite and (suite := self._suite(part)):
                    run = diagnostic_run(submission, part, suite)
                    results = score_diagnostic(
                        {source.name: (run, order)}, part, suite, self._settings
                    )
                    diagnostics[part] = Diagnostic(run, order, suite, results)
                    findings += results.findings
            except GlueDiagError as error:
                errors[part] = error
        if errors:
            raise _together(submission, errors)
        if not answered and not diagnostics:
            raise GlueDiagError(
                f"Nothing in {submission.source} can be scored.", self._findings[-1].message
            )
        entry = Entry(
            source.name, submission.source, submission.benchmark, answered, diagnostics, ()
        )
        findings += _partial(entry, submission, self._files.source)
        return replace(entry, findings=tuple(replace(f, model=entry.name) for f in findings))

    def findings(self, entries: Sequence[Entry]) -> Iterator[Finding]:
        """What there is to say about the gold that these were scored against."""
        golds = list(dict.fromkeys(a.gold for entry in entries for a in entry.answered.values()))
        yield from (finding for gold in golds for finding in gold.findings)
        for name in dict.fromkeys(gold.part.benchmark for gold in golds):
            sizes = [
                f"{gold.part.name} {len(gold.values):,} for {gold.part.dev:,}"
                for gold in golds
                if gold.part.benchmark == name
                and len(gold.values) not in (gold.part.dev, gold.part.withdrawn.get("dev"))
            ]
            if sizes:
                yield warning(
                    "gold-size",
                    f"Some gold files of {name} do not have the rows of the official dev set: "
                    f"{listing(sizes, 10)}. Scores on them, and their mean, do not compare with "
                    "other people's.",
                )
        yield from self._findings

    def _gold(self, part: Part) -> Gold | None:
        if part not in self._golds:
            try:
                copies = self._files.of(part)
                self._golds[part] = read_gold(part, copies) if copies else None
            except GlueDiagError as error:
                self._golds[part] = error
        if isinstance(gold := self._golds[part], GlueDiagError):
            raise gold
        return gold

    def _suite(self, part: Part) -> Suite | None:
        if part not in self._suites:
            self._suites[part] = None
            try:
                self._suites[part] = diagnostic_suite(part, self._files.every(part))
            except GlueDiagError:
                message = (
                    f"{part.file} was not scored: the labelled suite {part.suite} is not under "
                    f"{self._files.source} or in the cache, and could not be downloaded. Put a "
                    f"copy there, or run: glue-diag suite add {part.suite} FILE"
                )
                self._findings.append(warning("no-suite", message))
        return self._suites[part]

    def _no_gold(self, parts: Sequence[Part]) -> GlueDiagError:
        task, names = parts[0].task, listing((part.name for part in parts), 10, "or")
        native = f"dev{'_matched' * (task == 'MNLI')}.tsv" if parts[0].by_position else "val.jsonl"
        return GlueDiagError(
            f"{self._files.source} has no gold file for {names}.",
            f"Point --gold at the folder that holds {task}/{native}, or Hugging Face's exports "
            "named by task and split, such as rte/validation.parquet or rte_validation.jsonl.",
        )


def _partial(entry: Entry, submission: Submission, gold: str) -> Iterator[Finding]:
    if not entry.missing:
        return
    absent = [
        p for task in entry.missing for p in entry.benchmark.tasks[task] if p not in entry.answered
    ]
    reasons = {
        "it has no {}": [part.file for part in absent if part not in submission.files],
        "{1} has no gold for {0}": [part.name for part in absent if part in submission.files],
    }
    why = (text.format(listing(names, 10, "or"), gold) for text, names in reasons.items() if names)
    count, name = len(entry.whole_tasks), entry.benchmark.name
    mean = f" The mean of {count} of the {len(entry.benchmark.tasks)} tasks is marked as partial."
    yield warning(
        "partial", f"{entry.source} gets no {name} score: {', and '.join(why)}.{mean * bool(count)}"
    )


def _together(submission: Submission, errors: Mapping[Part, GlueDiagError]) -> GlueDiagError:
    first, *others = errors.values()
    tested = [part.file for part, error in errors.items() if isinstance(error, ForTheTestSet)]
    if len(tested) > 1:
        cause = f"{submission.source} is for the test set, by the rows of {listing(tested, 3)}."
        return ForTheTestSet(cause, submission.benchmark.name)
    if not others or all(isinstance(error, PrivateLabels) for error in errors.values()):
        return first
    remedies = dict.fromkeys(error.remedy for error in errors.values())
    shared = next(iter(remedies)) if len(remedies) == 1 else ""
    lines = "".join(
        f"\n  {error.cause}" + f"\n    {error.remedy}" * (not shared) for error in errors.values()
    )
    return GlueDiagError(
        f"{submission.source}: {counted(len(errors), 'file')} cannot be scored.{lines}", shared
    )
