"""What would go wrong with an upload, found without the gold.

The servers' graders are not public: the rules are the formats that public toolkits write.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from glue_diag import progress
from glue_diag.benchmark import naming
from glue_diag.benchmark.check_file import check_file
from glue_diag.benchmark.logged import is_named_as_log
from glue_diag.benchmark.submission import claim_files, has_task_file
from glue_diag.benchmark.tasks import Benchmark, TaskFile
from glue_diag.errors import GlueDiagError, closest, listing, quoted
from glue_diag.findings import DetailedFinding
from glue_diag.readers.bundles import Member, data_stem, list_members
from glue_diag.readers.files import source_name


@dataclass(frozen=True)
class Checked:
    source: str
    benchmark: Benchmark
    rows: dict[TaskFile, int | None]
    """For each file that was found, its rows if it could be read."""
    problems: tuple[DetailedFinding, ...]
    """An error would lose the upload, and a warning may waste it. `file` is None for the whole."""

    def count(self, severity: str) -> int:
        return sum(problem.severity == severity for problem in self.problems)


def check_submission(path: str | os.PathLike[str]) -> Checked:
    label, members = source_name(os.fspath(path)), list_members(path)
    benchmark, claims = claim_files(label, _without_logs(label, members), naming.TEST)
    chosen = {file: rivals[0] for file, rivals in claims.items()}
    chosen |= _elsewhere(benchmark, [m for m in members if m not in chosen.values()], chosen)
    problems = list(_layout(benchmark, members, chosen, claims))
    rows = {}
    for file in progress.track(benchmark.files, "Checking files"):
        if file not in chosen:
            needed = "The server wants every file, even for a task that you did not train on."
            problems.append(
                DetailedFinding("error", "missing-file", "It is missing.", needed, file.filename)
            )
            continue
        if (name := chosen[file].path.name) != file.filename:
            remedy = f"Name it {file.filename}, with exactly these capitals."
            cause = f"It is named {quoted(name)}."
            problems.append(DetailedFinding("error", "file-name", cause, remedy, file.filename))
        rows[file], found = check_file(file, chosen[file])
        problems += found
    if any(problem.code == "dev-set" for problem in problems):
        cause = "Its dev and test sets have the same number of rows, and other files are for dev."
        remedy = "Make sure that it is for the test set."
        problems += [
            DetailedFinding("warning", "dev-set", cause, remedy, file.filename)
            for file, count in rows.items()
            if count == file.dev == file.test
        ]
    return Checked(label, benchmark, rows, tuple(problems))


def _without_logs(label: str, members: Sequence[Member]) -> list[Member]:
    """The files that may be predictions. A harness's log has a task in its name, and is not one."""
    logs = [member for member in members if is_named_as_log(member)]
    others = [member for member in members if not member.hidden and member not in logs]
    if logs and not has_task_file(others):
        raise GlueDiagError(
            f"{label} has a harness's logs, such as {logs[0].path.name}, and no file to upload.",
            "An upload holds predictions on the test sets. To score the logs, give their folder to "
            "`glue-diag score`, or to `glue-diag benchmark score` for lm_eval --tasks glue.",
        )
    return others


def _elsewhere(
    benchmark: Benchmark, others: Sequence[Member], chosen: dict[TaskFile, Member]
) -> dict[TaskFile, Member]:
    """For the files that were not found, those that are misspelt or in a folder of their own."""
    lacking = {file.name: file for file in benchmark.files if file not in chosen}
    found = {}
    for member in others:
        stem = data_stem(member.path) or member.path.stem
        if not member.hidden and (name := closest(stem, lacking, cutoff=0.8)):
            found[lacking.pop(name)] = member
    return found


def _layout(
    benchmark: Benchmark,
    members: Sequence[Member],
    chosen: dict[TaskFile, Member],
    claims: dict[TaskFile, list[Member]],
) -> Iterator[DetailedFinding]:
    zipped = members[0].entry is not None
    command = f"zip submission.zip *{benchmark.extension}"
    # What lies beside the files in a folder need not go into the zip.
    packed = members if zipped else list(chosen.values())
    folders = sorted({f"{m.path.parts[0]}/" for m in packed if len(m.path.parts) > 1})
    if folders:
        # Only a warning: a copy of GLUE's FAQ allows subfolders, and an older guide does not.
        yield DetailedFinding(
            "warning",
            "stray-folder",
            f"It has files inside {listing(folders)}, which not every guide allows.",
            f"In the folder that holds the files, run: {command}",
        )
    # Only one file of a name is checked, and the server might read another.
    candidates = members if zipped else [rival for rivals in claims.values() for rival in rivals]
    names = {member.path.name for member in chosen.values()}
    copies = Counter(m.path.name for m in candidates if m.path.name in names and not m.hidden)
    if twice := [name for name, count in copies.items() if count > 1]:
        cause = f"It holds {listing(twice)} more than once."
        remedy = f"Keep one of each, and make a new zip: {command}"
        yield DetailedFinding("error", "repeated-file", cause, remedy)
    used = {member.path for member in chosen.values()}
    places = {PurePosixPath(), *(path.parent for path in used)}
    others = [member for member in members if member.path not in used]
    if zipped:
        # `stray-folder` has named the likes of __MACOSX/.
        stray = [m.path for m in others if m.path.parent in places or not m.hidden]
    else:
        beside = [m.path for m in others if m.path.parent in places]
        stray = [path for path in beside if path.suffix == benchmark.extension]
    if stray:
        cause = f"It has files that are not part of a submission: {listing(stray)}."
        yield DetailedFinding("warning", "stray-file", cause, "Leave them out of the zip.")
    if not zipped:
        cause = "It is not a zip, which is what the server takes."
        yield DetailedFinding("notice", "not-zipped", cause, f"Among the files, run: {command}")
