"""The folder that `report` writes."""

import os
from pathlib import Path

from glue_diag.analysis.public import Analysis, results_of
from glue_diag.atomic import write_files
from glue_diag.render.data import to_csv, to_json


def write_report(
    analysis: Analysis, folder: str | os.PathLike[str] | None = None, *, figures: bool = True
) -> Path:
    results = results_of(analysis)
    target = Path(folder) if folder is not None else Path("reports")
    write_files(
        {
            target / "results.json": to_json(results).encode(),
            target / "scores.csv": to_csv(results).encode(),
        }
    )
    return target
