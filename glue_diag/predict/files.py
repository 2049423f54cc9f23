"""The predictions file, its sidecar, and the journal that stands in for them during a run."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError, listing
from glue_diag.predict.labelling import Labelled
from glue_diag.readers.files import expand_home
from glue_diag.runs.folders import is_named_after
from glue_diag.suites.suite import Suite

_OTHER_FORMATS = (".csv", ".json", ".jsonl", ".parquet", ".xlsx", ".npy", ".zip", ".gz", ".toml")
_NEEDS_QUOTES = re.compile('["\t\r\n]')


def require_file_name(path: Path) -> None:
    if path.is_dir() or path.suffix.lower() in _OTHER_FORMATS:
        raise GlueDiagError(
            f"Predictions are a tab-separated file, and {path} is not a name for one.",
            "Give -o a name that ends in .tsv.",
        )


def require_folder_name(folder: Path, why: str) -> None:
    named_as_file = folder.suffix.lower() in (".tsv", *_OTHER_FORMATS)
    if (named_as_file or os.path.exists(folder)) and not os.path.isdir(folder):  # noqa: PTH110, PTH112
        raise GlueDiagError(
            f"{folder} names a file, and {why}, with a file for each.", "Give -o a folder."
        )


def predictions_tsv(done: Labelled, *, submission: bool) -> bytes:
    columns = {"index": done.ids, "prediction": done.answers}
    if not submission:
        # Significant digits, not decimals: calibration must not see a small probability as 0.
        columns |= {name: [f"{p:.7g}" for p in ps] for name, ps in done.probabilities.items()}
    return to_tsv(columns)


def write_predictions(path: Path, content: bytes, record: Mapping[str, Any]) -> None:
    """Write a finished run's file and sidecar, and remove its journal."""
    sidecar = json.dumps(record, indent=2) + "\n"
    write_files({sidecar_of(path): sidecar.encode(), path: content})
    journal_of(path).unlink(missing_ok=True)


def record_of(path: Path) -> dict[str, Any]:
    """The sidecar of a predictions file. It is empty if there is none that `predict` wrote."""
    try:
        record = json.loads(sidecar_of(path).read_bytes())
    except (OSError, ValueError):
        return {}
    is_ours = isinstance(record, dict) and {"model", "classes", "truncated"} <= record.keys()
    return record if is_ours else {}


def require_same_run(path: Path, changed: Sequence[str]) -> None:
    """Refuse an earlier run's file, given the names of the details in which that run differs."""
    if changed:
        raise GlueDiagError(
            f"{path} is from a run that differs from this one in its {listing(changed)}.",
            "Give each run its own name with -o, or delete the earlier files to start again.",
        )


def changed_since(path: Path) -> GlueDiagError:
    return GlueDiagError(
        f"{path} has changed since `predict` wrote it.",
        "Delete it to run that suite again, or choose another name with -o.",
    )


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


def sidecar_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def paths_in(folder: Path, suites: Sequence[Suite], suffix: str) -> list[Path]:
    """Where each suite's file goes in a folder, under the name by which `score` finds it."""
    require_folder_name(folder, "this is a collection of suites")
    paths = [folder / f"{suite.name}{suffix}" for suite in suites]
    for suite, path in zip(suites, paths, strict=True):
        claimants = [each.name for each in suites if is_named_after(each, path.name)]
        if claimants != [suite.name] or path.name.startswith("."):
            shared = f", as it stands for {listing(claimants)}" if len(claimants) > 1 else ""
            raise GlueDiagError(
                f"{suite.name}{suffix} cannot be the name of one suite's file{shared}.",
                'Rename a suite in its manifest, with a line such as name = "other".',
            )
        spare_suite(suite, *paths, *map(sidecar_of, paths))
    return paths


def spare_suite(suite: Suite, *paths: Path) -> None:
    """Refuse to write over a file that the suite was read from."""
    sources = [file for file in map(expand_home, suite.files or [suite.source]) if file.exists()]
    for path in paths:
        if path.exists() and any(map(path.samefile, sources)):
            raise GlueDiagError(f"{path} is the suite's own data.", "Choose another name with -o.")


def to_tsv(columns: Mapping[str, Sequence[str]]) -> bytes:
    r"""Cells as they are, in quotes where they need them, as pandas and the csv module expect.

    These files are read by programs, so there is no guard against spreadsheet formulas: it would
    change ids and labels, and the sentences that a model is given.

    >>> to_tsv({"a": ["-1"], "b": ['a "b" c']})
    b'a\tb\n-1\t"a ""b"" c"\n'
    """

    # Before Python 3.13, the csv module leaves a carriage return unquoted.
    def cell(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text

    rows = (list(columns), *zip(*columns.values(), strict=True))
    return "".join("\t".join(map(cell, row)) + "\n" for row in rows).encode()
