"""One made-up model's answers on one made-up suite, and ways to write and read them."""

import io
import json
import zipfile
from collections import namedtuple

import numpy as np
import pandas as pd

import glue_diag
from glue_diag.runs.load import Tables, load_model
from glue_diag.runs.options import Options, Reading
from glue_diag.runs.sources import gather

from made import LABELS, write_rows

N = 1020
_random = np.random.default_rng(0)
GOLD = _random.integers(0, 3, N)
CODES = np.where(_random.random(N) < 0.6, GOLD, _random.integers(0, 3, N))
LOGITS = (_random.uniform(-1, 1, (N, 3)) + 3 * np.eye(3)[CODES]).astype(np.float32)
PROBS = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)
NAMES = [LABELS[code] for code in CODES]
GOLD_NAMES = [LABELS[code] for code in GOLD]
PREMISES = [f'"Café {i}", she said; it was late.' for i in range(N)]
HYPOTHESES = [f"It was {i} o'clock." for i in range(N)]

PLAIN = pd.DataFrame({"index": range(N), "prediction": NAMES})
FULL = PLAIN.assign(
    premise=PREMISES,
    hypothesis=HYPOTHESES,
    label=GOLD,
    **{f"p_{name}": PROBS[:, i] for i, name in enumerate(LABELS)},
)
MIXED = FULL.sample(frac=1, random_state=0)
SCORES = pd.DataFrame(PROBS, columns=LABELS)
PAIRS = MIXED[["index", "prediction"]].to_numpy().tolist()
TOP = [{"label": name.upper(), "score": 0.9} for name in NAMES]
EVERY = [
    [{"label": LABELS[i].upper(), "score": float(row[i])} for i in np.argsort(-row)]
    for row in PROBS
]
ZERO_SHOT = [
    {"sequence": "x", "labels": [e["label"] for e in row], "scores": [e["score"] for e in row]}
    for row in EVERY
]
Output = namedtuple("PredictionOutput", "predictions label_ids metrics")


def saved(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def lines(rows, header=None):
    if header:
        rows = [header, *rows]
    return "".join(f"{row}\n" for row in rows)


def json_lines(rows):
    return lines(map(json.dumps, rows))


def cells(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def parquet(frame):
    return frame.to_parquet()


def workbook(frame, **options):
    return saved(frame.to_excel, engine="openpyxl", **options)


def make_suite(folder):
    rows = zip(range(N), PREMISES, HYPOTHESES, GOLD_NAMES, ["tag"] * N, strict=True)
    header = ["index", "premise", "hypothesis", "label", "phenomenon"]
    return glue_diag.load_suite(write_rows(folder / "s.tsv", header, rows))


def as_file(content, folder):
    path = folder / "model"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(value, suite, **options):
    """The last run, and the codes of the warnings."""
    [source] = gather({"m": value})
    reading = Reading(Options(**options), options.get("labels"), options.get("column"))
    model, findings = load_model(source, Tables([]), suite, reading)
    return model.runs[-1], [f.code for f in findings if f.severity == "warning"]


def read(value, suite, **options):
    run, warnings = load(value, suite, **options)
    assert warnings == []
    return run
