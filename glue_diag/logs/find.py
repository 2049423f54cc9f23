"""Telling a harness's log from a predictions file, and finding the logs in a folder."""

import os
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from glue_diag.errors import GlueDiagError, listing
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs import lighteval_files
from glue_diag.logs.items import HELM, INSPECT, LIGHTEVAL, LM_EVAL, STAMP
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import expand_home, source_name
from glue_diag.runs.wildcards import is_checkpoint_folder

HELM_SCORES = "per_instance_stats.json"

_HELM_RUN_FILES = ("scenario_state.json", "run_spec.json")
_HELM_FILES = (HELM_SCORES, *_HELM_RUN_FILES, "stats.json")
_SUMMARY, _RESULTS, _UNREADABLE = "lm-eval summary", "lighteval results", "unreadable"
_NAME_OF_LOG = re.compile(
    rf"samples_.+_{STAMP.pattern}\.json.*|{HELM_SCORES}.+|{STAMP.pattern}.*_.+\.(json|eval).*|"
    rf".+\.eval\.(gz|zst|xz|bz2|zip)|{lighteval_files.DETAILS_NAME.pattern}.+"
)
_HEAD = 1 << 17
_SIGNS = {
    LM_EVAL: (rb"\A[\[\s]*\{", rb'"doc_id"\s*:', rb'"(filtered_resps|resps|gen_args_0)"\s*:'),
    INSPECT: (rb'\A\s*\{\s*"(version|status|eval)"', rb'"eval"\s*:\s*\{', rb'"run_id"\s*:'),
    _SUMMARY: (rb'\A\s*\{\s*"results"\s*:\s*\{', rb'"(alias|configs)"\s*:'),
    _RESULTS: (rb'\A\s*\{\s*"(config_\w+|summary_\w+|results|versions)"', rb'"lighteval_sha"\s*:'),
}
"""For each kind of JSON file, the patterns that its first `_HEAD` bytes all match."""

Found = tuple[str, Path]
"""A harness, and a file with the scores of one task."""


class _Reason(NamedTuple):
    """Why something under a folder is left out."""

    cause: str
    remedy: str = ""
    finding: Callable[[str, str], Finding] = warning


_NO_SAMPLES = _Reason(
    f"has {LM_EVAL}'s totals, but no samples_*.jsonl with its items.",
    "Run lm_eval again with --log_samples.",
)
_NO_DETAILS = _Reason(
    f"has {LIGHTEVAL}'s totals, but no details_*.parquet with its items.",
    "Give the whole output folder, or run lighteval again with --save-details.",
)
_NO_HELM_SCORES = _Reason(f"is a HELM run with no {HELM_SCORES}.", "Copy that file too.")
_NO_ACCESS = _Reason("cannot be read.", "Check its permissions.")
_NOT_A_LOG = _Reason(
    "is named like a log, but is empty, damaged, packed or renamed.",
    "Restore it as the harness wrote it, or remove it.",
)
_HIDDEN = _Reason("is hidden, or in a hidden folder.", "To score it, give its own path.")
_JUPYTER_COPY = _Reason("is Jupyter's copy of a file.", finding=notice)
_MERGED = _Reason("is a shard of the merged log beside its folder.", finding=notice)


class Search(NamedTuple):
    logs: list[Found]
    findings: list[Finding]
    """What is a log, or is named like one, and is not among `logs`."""


def find_logs(name: str) -> Search:
    """The logs that a path stands for; none if it is something else."""
    path = expand_home(name)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return _search_folder(path, *_contents(path))
    if not os.path.isfile(path):  # noqa: PTH113 (a pipe could be read only once)
        return Search([], [])
    if path.name in _HELM_FILES and path.with_name(HELM_SCORES).is_file():
        return Search([(HELM, path.with_name(HELM_SCORES))], [])
    kind = _kind(path)
    if kind == _SUMMARY:
        return _search_beside(path)
    if kind == _RESULTS:
        if not (details := lighteval_files.details_of(path)):
            raise GlueDiagError(f"{source_name(path)} {_NO_DETAILS.cause}", _NO_DETAILS.remedy)
        return Search([(LIGHTEVAL, file) for file in details], [])
    if kind is None:
        zipped = [file for file in lighteval_files.in_zip(path) if _kind(file) != _SUMMARY]
        return _search_folder(path, zipped, {})
    # Whoever reads an unreadable file as predictions will say what is wrong.
    return Search([(kind, path)] if kind != _UNREADABLE else [], [])


def _search_beside(totals: Path) -> Search:
    """The samples files of the lm-evaluation-harness run that wrote these totals."""
    stamp = STAMP.search(totals.name)
    named = totals.parent.glob(f"*{stamp[0]}*" if stamp else "*")
    search = _search_files(totals.parent, sorted(file for file in named if file.is_file()), {})
    logs = [(kind, file) for kind, file in search.logs if kind == LM_EVAL]
    if not logs:
        raise GlueDiagError(f"{source_name(totals)} {_NO_SAMPLES.cause}", _NO_SAMPLES.remedy)
    return Search(logs, search.findings)


def _search_folder(folder: Path, files: Sequence[Path], left_out: dict[Path, _Reason]) -> Search:
    search = _search_files(folder, files, left_out)
    if search.findings and not search.logs:
        raise GlueDiagError(
            f"{source_name(folder)} has no log that can be scored.",
            "\n".join(finding.message for finding in search.findings),
        )
    return search


def _contents(root: Path) -> tuple[list[Path], dict[Path, _Reason]]:
    """Each file under a folder once, hidden or not, and the places that could not be opened.

    Links wait until last, so that a file keeps its own path: HELM links `latest` to a run's folder.
    """
    files: list[Path] = []
    left_out: dict[Path, _Reason] = {}
    # A link to a folder above the root would take in everything beside it.
    seen = set(root.resolve().parents)
    waiting = deque([root])
    while waiting:
        path = waiting.popleft()
        try:
            path.stat()
            target = path.resolve()
            if target in seen:
                continue
            seen.add(target)
            if path.is_file():
                files.append(path)
            elif path.is_dir():
                for child in sorted(path.iterdir()):
                    if child.is_symlink():
                        waiting.append(child)
                    else:
                        waiting.appendleft(child)
        except OSError as error:
            if path.suffix != ".log":  # Weights & Biases leaves links to its debugging output.
                remedy = "Any logs in it are missing from the scores."
                left_out[path] = _Reason(f"cannot be opened: {error.strerror}.", remedy)
    return sorted(files), left_out


def _search_files(root: Path, files: Sequence[Path], left_out: dict[Path, _Reason]) -> Search:
    # macOS keeps a file's attributes in a twin whose name starts with "._".
    files = [file for file in files if not file.name.startswith("._")]
    kinds = {file: _kind(file) for file in files if _has_suffix_of_log(file)}
    samples = [file for file, kind in kinds.items() if kind == LM_EVAL]
    times = STAMP.findall(" ".join(file.name for file in kinds if kinds[file] == LIGHTEVAL))
    logs = []
    for file in files:
        kind = kinds.get(file)
        if kind == _SUMMARY:
            if not any(_same_run(file, other) for other in samples):
                left_out[file] = _set_aside(root, file) or _NO_SAMPLES
        elif kind == _RESULTS:
            if any(time in file.name for time in times):
                continue
            # The details may lie outside this folder, as they do beside `results`.
            reason, details = _set_aside(root, file), lighteval_files.details_of(file)
            if reason or not details:
                left_out[file] = reason or _NO_DETAILS
            else:
                logs += [(LIGHTEVAL, each) for each in details]
        elif kind == _UNREADABLE:
            left_out[file] = _NO_ACCESS
        elif kind is None:
            if file.name in _HELM_RUN_FILES and file.with_name(HELM_SCORES) not in kinds:
                left_out[file.parent] = _NO_HELM_SCORES
            elif _NAME_OF_LOG.fullmatch(file.name):
                left_out[file] = _NOT_A_LOG
        elif reason := _set_aside(root, file):
            left_out[file] = reason
        else:
            logs.append((kind, file))
    return Search(list(dict.fromkeys(logs)), _findings(left_out))


def _has_suffix_of_log(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".eval", ".parquet"))


def _same_run(totals: Path, samples: Path) -> bool:
    """Whether two files of lm-evaluation-harness lie together, and their times do not differ."""
    stamps = {*STAMP.findall(totals.name), *STAMP.findall(samples.name)}
    return samples.parent == totals.parent and len(stamps) < 2


def _set_aside(root: Path, log: Path) -> _Reason | None:
    """Why a log is not one of the folder's runs, going by where it lies."""
    place = root
    for name in log.relative_to(root).parts:
        place = place / name
        if name == ".ipynb_checkpoints":
            return _JUPYTER_COPY
        if name.startswith(".") and not is_checkpoint_folder(place):
            return _HIDDEN
        if place.suffix == ".shards" and place.with_suffix(".eval").is_file():
            return _MERGED
    return None


def _findings(left_out: Mapping[Path, _Reason]) -> list[Finding]:
    """A finding for each reason, with the paths that it holds for."""
    paths: dict[_Reason, list[str]] = defaultdict(list)
    for path, reason in left_out.items():
        paths[reason].append(source_name(path))
    findings = []
    for reason, (first, *others) in paths.items():
        message = f"{first} is left out: it {reason.cause}"
        if others:
            message += f" That also holds for {listing(others, 3)}."
        findings.append(reason.finding("skipped-log", f"{message} {reason.remedy}".strip()))
    return findings


def _kind(file: Path) -> str | None:
    """The harness whose log this is, `_SUMMARY`, `_RESULTS` or `_UNREADABLE`; else None."""
    if file.name == HELM_SCORES:
        return HELM
    if file.suffix.lower() == ".eval":
        return INSPECT
    if file.name.startswith("samples_") and STAMP.search(file.name):
        return LM_EVAL
    if lighteval_files.is_details(file):
        return LIGHTEVAL
    try:
        with lighteval_files.opened(file) as stream:
            head = stream.read(_HEAD)
        if head.startswith(b"PK"):
            return INSPECT if b"_journal/start.json" in head[:100] else None
        if head.startswith(b"\x1f\x8b"):
            head = zlib.decompressobj(31).decompress(head, _HEAD)
        if head.startswith((b"\xff\xfe", b"\xef\xbb\xbf")):
            head = to_utf8("", head[: len(head) // 2 * 2])[0]
    except OSError:
        return _UNREADABLE
    except (zlib.error, GlueDiagError):
        return None
    return next((k for k, signs in _SIGNS.items() if all(re.search(s, head) for s in signs)), None)
