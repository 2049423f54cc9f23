"""Any input gives a result or a clear error, within the limits, and stays mere data."""

import csv
import gzip
import io
import json
import os
import pickle
import re
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glue_diag
from glue_diag import GlueDiagError
from glue_diag.readers import limits
from glue_diag.readers.column_names import HEADER_NAMES
from glue_diag.readers.files import parse_table, read_table
from glue_diag.readers.memory import from_memory
from glue_diag.runs.load import load_run
from glue_diag.runs.options import Options, Reading

from made import LABELS, write_rows

CODES = [0, 2, 1, 1, 0, 2, 2, 0, 1, 0, 0, 1]
SCORES = np.eye(3)[CODES] * 0.625 + 0.125
FRAME = pd.DataFrame({"id": range(12), "prediction": [LABELS[code] for code in CODES]})
WIDE = FRAME.join(pd.DataFrame(SCORES, columns=LABELS)).assign(label=[0, 1, 2] * 4)
READINGS = [
    Reading(),
    Reading(Options(extract=True), "hf-datasets"),
    Reading(Options(by_order=True, partial=True)),
]
ROUNDS = int(os.environ.get("GLUE_DIAG_FUZZ", "1"))
"""Set it higher for a longer search."""


def saved(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


VALID = {
    "tsv": FRAME.to_csv(sep="\t", index=False).encode(),
    "csv": WIDE.to_csv(quoting=csv.QUOTE_NONNUMERIC).encode(),
    "utf-16": FRAME.to_csv(sep=";").encode("utf-16"),
    "lines": FRAME["prediction"].to_csv(index=False, header=False).encode(),
    "lists in cells": FRAME[["id"]].assign(probs=SCORES.tolist()).to_csv().encode(),
    "json lines": WIDE.to_json(orient="records", lines=True).encode(),
    "json columns": WIDE.to_json().encode(),
    "json split": WIDE.to_json(orient="split").encode(),
    "json lists": json.dumps({"predictions": SCORES.tolist()}).encode(),
    "parquet": WIDE.to_parquet(),
    "workbook": saved(WIDE.to_excel, engine="openpyxl"),
    "npy": saved(np.save, SCORES),
    "npz": saved(np.savez, id=range(12), logits=SCORES),
    "gzip": gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "zip": zipped("AX.tsv", FRAME.to_csv()),
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    examples = [(i, f"p{i}", f"h{i}", LABELS[i % 3], "tag") for i in range(12)]
    header = ["id", "premise", "hypothesis", "label", "tags"]
    return glue_diag.load_suite(
        write_rows(tmp_path_factory.mktemp("s") / "s.tsv", header, examples)
    )


def check(open_table, suite):
    """Only GlueDiagError may be raised, and a row may be missing only with a warning."""
    with suppress(GlueDiagError):
        table = open_table()
        assert {len(cells) for cells in table.columns.values()} == {len(table)}
        for reading in READINGS:
            with suppress(GlueDiagError):
                run, findings = load_run(table, suite, reading, None)
                assert (run.answers >= 0).all() or "partial" in [f.code for f in findings]


def check_bytes(data, suite):
    check(lambda: parse_table("m", data, HEADER_NAMES), suite)


PIECES = [*b"\t,;|\"\n\r []{}:-.0129e\x00\xff'#".decode("latin-1"), "id", "label", "null", *LABELS]
TEXT = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
KEYS = st.sampled_from(
    ["id", "prediction", "label", "labels", "scores", "score", "data", "columns", "index", "0", "1"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(LABELS) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200 * ROUNDS)
@given(st.binary() | TEXT.map(lambda text: text.encode("latin-1")))
def test_any_bytes_give_a_result_or_a_clear_error(suite, data):
    check_bytes(data, suite)


@settings(max_examples=60 * ROUNDS)
@given(VALUES)
def test_any_value_gives_a_result_or_a_clear_error(suite, value):
    for document in (value, [value] * 12, [{"prediction": value}] * 12, {"logits": [value] * 12}):
        check_bytes(json.dumps(document).encode(), suite)
        check(lambda document=document: from_memory("m", document, HEADER_NAMES), suite)


@pytest.mark.parametrize("form", VALID)
def test_a_damaged_file_gives_a_result_or_a_clear_error(form, suite):
    run, _ = load_run(parse_table("m", VALID[form], HEADER_NAMES), suite, READINGS[1], None)
    assert run.answers.tolist() == CODES
    random = np.random.default_rng(0)
    for _ in range(40 * ROUNDS):
        data = bytearray(VALID[form])
        for _ in range(random.integers(1, 4)):
            start, piece = random.integers(len(data) + 1), PIECES[random.integers(len(PIECES))]
            data[start : start + random.choice([0, 1, 1, 20, 999])] = piece.encode("latin-1")
        check_bytes(bytes(data), suite)


@pytest.mark.parametrize("sep", ["\t", ",", ";"])
@given(notes=st.lists(TEXT.map(lambda text: re.sub("[\0\t]", "", text)), min_size=12, max_size=12))
@settings(max_examples=25 * ROUNDS)
def test_no_text_in_another_column_costs_a_row(sep, notes):
    data = FRAME.assign(note=notes).to_csv(sep=sep, index=False, lineterminator="\r\n").encode()
    assert parse_table("m", data, HEADER_NAMES).text("prediction") == FRAME["prediction"].tolist()


def test_a_stray_quote_in_unquoted_tsv_swallows_nothing():
    data = b'id\tnote\tprediction\n0\t"a\tneutral\n1\tb\tneutral\n2\tc"\tentailment\n'
    assert parse_table("m", data, HEADER_NAMES).text("note") == ['"a', "b", 'c"']


@pytest.mark.parametrize(
    ("limit", "value", "forms"),
    [
        ("FILE_BYTES", 50, VALID),
        ("ROWS", 11, VALID),
        ("CELLS", 11, VALID),
        ("COLUMNS", 2, ["csv", "json lines", "json columns", "parquet", "workbook", "npy"]),
        ("CELL_CHARACTERS", 12, ["tsv", "csv", "json lines", "parquet", "workbook"]),
        ("UNPACKED_BYTES", 50, ["gzip", "zip", "workbook", "parquet", "npz"]),
        ("NESTING", 0, ["json lists"]),
        ("ARCHIVE_LAYERS", 0, ["gzip", "zip"]),
    ],
)
def test_input_past_a_limit_is_refused(limit, value, forms, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, limit, value)
    for form in forms:
        (tmp_path / form).write_bytes(VALID[form])
        with pytest.raises(GlueDiagError, match=f"over the limit of {value} "):
            read_table(tmp_path / form, HEADER_NAMES)


def test_deep_nesting_is_refused_before_python_runs_out_of_stack():
    with pytest.raises(GlueDiagError, match="levels of nesting"):
        parse_table("m", b"[" * 100_000, HEADER_NAMES)


def test_pickles_are_never_loaded(tmp_path):
    class Trace:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "loaded"),)

    objects, dump = np.array([Trace()]), pickle.dumps(Trace())
    as_torch_does = zipped("archive/data.pkl", dump)
    for data in (
        dump,
        gzip.compress(dump),
        as_torch_does,
        saved(np.save, objects),
        saved(np.savez, objects),
    ):
        with pytest.raises(GlueDiagError, match="never loaded"):
            parse_table("m", data, HEADER_NAMES)
    assert not (tmp_path / "loaded").exists()


CODE = "\x1b]0;title\x07\x9b"


@pytest.mark.parametrize(
    "data",
    [
        f"id\tprediction\n0\t{CODE}\n".encode(),
        f"id\t{CODE}a\t{CODE}b\n0\tx\ty\n".encode(),
        FRAME.rename(columns={"prediction": CODE}).to_csv().encode(),
        FRAME.assign(prediction=CODE).to_csv().encode(),
        zipped(f"{CODE}.tsv", "id,prediction\n0,neutral\n"),
    ],
)
def test_no_control_code_reaches_the_terminal(data, suite, run, tmp_path):
    (tmp_path / "m").write_bytes(data)
    outcome = run("score", f"{CODE}=m", "--suite", suite.source, "--resamples", 100)
    assert outcome.code in (0, 2)
    assert outcome.err
    assert set(outcome.out + outcome.err).isdisjoint("\x1b\x07\x9b")


def test_no_name_becomes_a_formula_in_csv(suite, run, tmp_path):
    FRAME.rename(columns={"prediction": "=1+1"}).to_csv(tmp_path / "m.csv")
    outcome = run("score", "m.csv", "--suite", suite.source, "--column", "=1+1", "-f", "csv")
    assert {row["model"] for row in csv.DictReader(io.StringIO(outcome.out))} == {"'=1+1"}
