"""Which benchmark a submission is for, and which of its files answers which task."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from glue_diag.benchmark import naming
from glue_diag.benchmark.items import COLUMN_NAMES
from glue_diag.benchmark.logged import logged_answers, logged_tasks, read_run, refuse_packed_logs
from glue_diag.benchmark.tasks import Benchmark, TaskFile, benchmarks
from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.findings import Finding, notice
from glue_diag.logs.find import Search, find_logs
from glue_diag.logs.items import LM_EVAL, STAMP, TaskLog
from glue_diag.readers.bundles import Member, data_stem, list_members
from glue_diag.readers.files import expand_home, source_name
from glue_diag.readers.memory import from_memory
from glue_diag.readers.table import Table
from glue_diag.runs.grouping import require_one_file_each
from glue_diag.runs.source import Source


@dataclass(frozen=True, eq=False)
class Submission:
    """Each of `files` is a Member, a harness's log, or predictions in memory."""

    name: str
    source: str
    benchmark: Benchmark
    files: Mapping[TaskFile, Any]
    findings: tuple[Finding, ...] = ()

    def table(self, file: TaskFile) -> Table:
        given = self.files[file]
        if isinstance(given, Member):
            return given.table(COLUMN_NAMES)
        if isinstance(given, TaskLog):
            return logged_answers(given, file)
        return from_memory(f"{self.name} ({file.name})", given, COLUMN_NAMES)

    def log(self, file: TaskFile) -> TaskLog | None:
        given = self.files.get(file)
        return given if isinstance(given, TaskLog) else None


def open_seeds(source: Source) -> list[Submission]:
    """A submission for each seed. They must all have the same files."""
    require_one_file_each(source)
    first, *others = seeds = [_open(source.name, value) for value in source.seeds]
    for other in others:
        if differing := [file.filename for file in first.files.keys() ^ other.files.keys()]:
            raise GlueDiagError(
                f"{first.source} and {other.source} are seeds of {source.name}, and only one has "
                f"{listing(sorted(differing), 4)}.",
                "Give every seed the same tasks, or give each submission a name of its own.",
            )
    return seeds


def _open(name: str, value: Any) -> Submission:
    if isinstance(value, Mapping):
        return _in_memory(name, value)
    if not isinstance(value, str):
        raise GlueDiagError(
            f"The submission {quoted(name)} is of type {type(value).__name__}.",
            'Give a zip or a folder, or name a mapping: {"my model": {"CoLA": predictions}}.',
        )
    label = source_name(value)
    members = [member for member in list_members(value) if not member.hidden]
    search = _logs_at(value, members)
    if not search.logs:
        refuse_packed_logs(label, members)
        return _of_files(name, label, members)
    # A run's totals have its time stamp in their name.
    paths = {path for _, path in search.logs}
    rest = [m for m in members if m.file not in paths and not STAMP.search(m.path.name)]
    return _with_logs(name, label, rest, search)


def _logs_at(path: str, members: Sequence[Member]) -> Search:
    """The logs at a path. A harness's leftovers are no fault beside a submission's own files."""
    try:
        return find_logs(path)
    except GlueDiagError:
        if has_task_file(members):
            return Search([], [])
        raise


def has_task_file(members: Sequence[Member]) -> bool:
    return any(_claims(benchmark, members, naming.DEV) for benchmark in benchmarks())


def _with_logs(name: str, label: str, members: Sequence[Member], search: Search) -> Submission:
    """A task's own file comes first, and a harness's logs serve the tasks that have none."""
    tasks = logged_tasks()
    benchmark = next(b for b in benchmarks() if any(file.lm_eval for file in b.files))
    own = Submission(name, label, benchmark, {})
    if has_task_file(members):
        own = _of_files(name, label, members)
    lacking = set(own.benchmark.files) - set(own.files)
    run = read_run(label, search, {task: file for task, file in tasks.items() if file in lacking})
    given = {**run.logs, **own.files}
    if not given:
        raise GlueDiagError(
            f"{label} has a harness's logs, but none of {LM_EVAL}'s {benchmark.name} tasks: "
            f"{listing(tasks, 10, 'or')}.",
            "Run lm_eval with --tasks glue, and keep its files' names. `glue-diag score` takes the "
            "logs of any task.",
        )
    files = {file: given[file] for file in own.benchmark.files if file in given}
    return replace(own, files=files, findings=(*own.findings, *run.findings))


def _of_files(name: str, label: str, members: Sequence[Member]) -> Submission:
    benchmark, claims = claim_files(label, members)
    for file, rivals in claims.items():
        if len(rivals) > 1:
            raise GlueDiagError(
                f"{label} has {len(rivals)} files for {file.name}: "
                f"{listing((rival.path for rival in rivals), 3)}.",
                "Keep one. If these are several submissions, name each one's folder or zip.",
            )
    files = {file: rivals[0] for file, rivals in claims.items()}
    findings = []
    unused = [m.path for m in members if data_stem(m.path) and m not in files.values()]
    if unused:
        findings.append(notice("unused-files", f"{label}: not used: {listing(unused)}."))
    return Submission(name, label, benchmark, files, tuple(findings))


def claim_files(
    label: str, members: Sequence[Member], split: Set[str] = naming.DEV
) -> tuple[Benchmark, dict[TaskFile, list[Member]]]:
    """The benchmark that most files are for, and for each task file the members that fit best."""
    claims = {benchmark: _claims(benchmark, members, split) for benchmark in benchmarks()}

    def support(benchmark: Benchmark) -> tuple[int, int]:
        paths = [rivals[0].path for rivals in claims[benchmark].values()]
        return len(paths), sum(path.suffix == benchmark.extension for path in paths)

    best = max(claims, key=support)
    if not claims[best]:
        held = listing((member.path for member in members), 5) or "nothing"
        single = len(members) == 1 and members[0].source == label
        what = (
            "is not a zip, a folder or a task's file"
            if single
            else f"has no task's file: it holds {held}"
        )
        raise GlueDiagError(
            f"{label} {what}.",
            "A submission is a zip or a folder with a file for each task, such as CoLA.tsv and "
            "MNLI-m.tsv for GLUE, or BoolQ.jsonl for SuperGLUE.",
        )
    return best, claims[best]


def _claims(
    benchmark: Benchmark, members: Sequence[Member], split: Set[str]
) -> dict[TaskFile, list[Member]]:
    named: dict[TaskFile, list[Member]] = defaultdict(list)
    for member in members:
        words = _words(member)
        # run_glue.py calls the halves mnli and mnli-mm. They differ in size, so a mix-up shows.
        file = naming.file_named(benchmark, words) or naming.file_named(benchmark, words, ["m"])
        if file:
            named[file].append(member)
    # Beside files at the top, those in a folder such as old/ are another run's.
    depths = (
        (m.path.name != file.filename, len(m.path.parts)) for file in named for m in named[file]
    )
    top = min(depths, default=(False, 0))[1]
    claims = {}
    for file in benchmark.files:
        if rivals := [member for member in named[file] if len(member.path.parts) == top]:
            best = min(_fit(file, member, split) for member in rivals)
            claims[file] = [member for member in rivals if _fit(file, member, split) == best]
    return claims


def _fit(file: TaskFile, member: Member, split: Set[str]) -> tuple[bool, ...]:
    """Lower is better. jiant leaves CoLA_val.tsv for the dev set beside CoLA.tsv for the test."""
    words = set(_words(member))
    jiant = "val" in split and member.path.name == file.filename.replace(".", "_val.")
    other_split = bool(words & naming.SPLITS) and not words & split
    no_half = file.task == "MNLI" and not words & (naming.MATCHED | naming.MISMATCHED)
    return not jiant, member.path.name != file.filename, other_split, no_half


def _words(member: Member) -> list[str]:
    return naming.words_of(data_stem(member.path) or "")


def _in_memory(name: str, predictions: Mapping[Any, Any]) -> Submission:
    """A mapping's keys are taken as the names of files, so that the same spellings serve."""
    members = {}
    for key in predictions:
        path = PurePosixPath(str(key))
        named = path if data_stem(path) else PurePosixPath(f"{key}.npy")
        members[Member(named, expand_home(""))] = key
    benchmark, claims = claim_files(name, list(members))
    keys = {file: members[rivals[0]] for file, rivals in claims.items()}
    if unknown := [key for key in predictions if key not in keys.values()]:
        raise GlueDiagError(
            f"{name} has predictions for {listing(map(quoted, unknown))}.",
            f"Name each of {benchmark.name}'s files once: "
            f"{listing((file.name for file in benchmark.files), 20)}.",
        )
    files = {file: predictions[key] for file, key in keys.items()}
    for file, value in files.items():
        if isinstance(value, str | os.PathLike):
            files[file] = Member(PurePosixPath(os.fspath(value)), expand_home(os.fspath(value)))
    return Submission(name, name, benchmark, files)
