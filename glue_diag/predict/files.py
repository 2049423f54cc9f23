"""The predictions file, its sidecar, and the journal that stands in for them during a run."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError
from glue_diag.predict.labelling import Labelled, ModelSetup, run_model
from glue_diag.readers.files import expand_home
from glue_diag.suites.suite import Suite

_OTHER_FORMATS = (".csv", ".json", ".jsonl", ".parquet", ".xlsx", ".npy", ".zip", ".gz", ".toml")
_NEEDS_QUOTES = re.compile('["\t\r\n]')


def predict_to_file(setup: ModelSetup, suite: Suite, path: Path, *, submission: bool) -> Labelled:
    """Run the model, or finish an interrupted run of it, and write `path` and its sidecar."""
    if path.is_dir() or path.suffix.lower() in _OTHER_FORMATS:
        raise GlueDiagError(
            f"Predictions are a tab-separated file, and {path} is not a name for one.",
            "Give -o a name that ends in .tsv.",
        )
    journal = path.with_name(f"{path.name}.partial")
    spare_suite(suite, path, sidecar_of(path))
    done = run_model(setup, suite, journal)
    columns = {"index": done.ids, "prediction": done.answers}
    if not submission:
        # Significant digits, not decimals: calibration must not see a small probability as 0.
        columns |= {name: [f"{p:.7g}" for p in ps] for name, ps in done.probabilities.items()}
    sidecar = json.dumps(done.record, indent=2) + "\n"
    write_files({sidecar_of(path): sidecar.encode(), path: to_tsv(columns)})
    journal.unlink(missing_ok=True)
    return done


def sidecar_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def spare_suite(suite: Suite, *paths: Path) -> None:
    """Refuse to write over the file that the suite was read from."""
    source = expand_home(suite.source)
    for path in paths:
        if path.exists() and source.exists() and path.samefile(source):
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
