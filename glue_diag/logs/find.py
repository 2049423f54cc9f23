"""Telling a harness's log from a predictions file, and finding the logs in a folder."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from glue_diag.errors import GlueDiagError
from glue_diag.logs.items import HELM, INSPECT, LM_EVAL
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import expand_home, source_name

HELM_SCORES = "per_instance_stats.json"
STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d[-:]\d\d[-:]\d\d(?:\.\d+)?")
"""When an lm-evaluation-harness run ended, which all its files have in their names."""

_HELM_FILES = (HELM_SCORES, "scenario_state.json", "run_spec.json", "stats.json")
_SUMMARY = "lm-eval summary"
_DEPTH = 5
_HEAD = 1 << 17
_SIGNS = {
    LM_EVAL: (rb"\A[\[\s]*\{", rb'"doc_id"\s*:', rb'"(filtered_resps|resps|gen_args_0)"\s*:'),
    INSPECT: (rb'\A\s*\{\s*"(version|status|eval)"', rb'"eval"\s*:\s*\{', rb'"run_id"\s*:'),
    _SUMMARY: (rb'\A\s*\{\s*"results"\s*:\s*\{', rb'"(alias|configs)"\s*:'),
}

Found = tuple[str, Path]
"""A harness, and a file with the scores of one task."""


def find_logs(name: str) -> list[Found]:
    """The logs that a path stands for; none if it is something else."""
    path = expand_home(name)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        files = _walk(path)
    elif not os.path.isfile(path):  # noqa: PTH113 (a pipe could be read only once)
        return []
    elif path.name in _HELM_FILES and path.with_name(HELM_SCORES).is_file():
        files = [path.with_name(HELM_SCORES)]
    else:
        files = [path]
    kinds = {file: _kind(file) for file in files}
    if kinds == {path: _SUMMARY}:
        stamp = STAMP.search(path.name)
        beside = (f for f in _walk(path.parent, 1) if not stamp or stamp[0] in f.name)
        kinds |= {file: LM_EVAL for file in beside if _kind(file) == LM_EVAL}
    found = [(kind, file) for file, kind in kinds.items() if kind and kind != _SUMMARY]
    if not found and _SUMMARY in kinds.values():
        raise GlueDiagError(
            f"{source_name(path)} has {LM_EVAL}'s totals, but no samples_*.jsonl with its items.",
            "Run lm_eval again with --log_samples.",
        )
    return found


def _walk(folder: Path, depth: int = _DEPTH) -> list[Path]:
    files = []
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.name.removesuffix(".gz").endswith((".json", ".jsonl", ".eval")):
                files += [path] * path.is_file()
            # HELM links `latest` to a folder beside it.
            elif depth > 1 and path.is_dir() and not path.is_symlink():
                files += _walk(path, depth - 1)
    return files


def _kind(file: Path) -> str | None:
    if file.name == HELM_SCORES:
        return HELM
    if file.suffix == ".eval":
        return INSPECT
    if file.name.startswith("samples_") and STAMP.search(file.name):
        return LM_EVAL
    try:
        with file.open("rb") as stream:
            head = stream.read(_HEAD)
        if head.startswith(b"PK"):
            return INSPECT if b"_journal/start.json" in head[:100] else None
        if head.startswith(b"\x1f\x8b"):
            head = zlib.decompressobj(31).decompress(head, _HEAD)
        if head.startswith((b"\xff\xfe", b"\xef\xbb\xbf")):
            head = to_utf8("", head[: len(head) // 2 * 2])[0]
    except (OSError, zlib.error, GlueDiagError):
        return None  # Whoever reads it as predictions will say what is wrong.
    return next((k for k, signs in _SIGNS.items() if all(re.search(s, head) for s in signs)), None)
