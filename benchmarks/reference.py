"""Where the benchmarks find the official suite and the real predictions."""

import os
from pathlib import Path

FOLDER = Path(os.environ.get("GLUE_DIAG_REFERENCE", Path(__file__).resolve().parents[2] / "shared"))
SUITE = FOLDER / "data/suites/diagnostic-full.tsv"
MODELS = ("roberta-large-mnli", "bart-large-mnli", "nli-deberta-v3-small", "nli-MiniLM2-L6-H768")


def predictions(model: str) -> Path:
    return FOLDER / "data/predictions/glue" / f"{model}.tsv"


def require() -> None:
    if not SUITE.is_file():
        raise SystemExit(f"{SUITE} is missing. Set GLUE_DIAG_REFERENCE to the reference data.")
