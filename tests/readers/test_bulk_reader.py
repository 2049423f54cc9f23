"""The quick reader of large files gives what the row reader gives, or leaves the file to it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glue_diag import GlueDiagError
from glue_diag.readers import delimited

KNOWN = {"id", "text", "label"}
CELLS = st.sampled_from(
    [
        "",
        " ",
        " a",
        "a ",
        "é",
        "\xa0",
        '"a"',
        '""',
        '"a""b"',
        '"a" b',
        '"a',
        'a"',
        '" "',
        "NA",
        "007",
    ]
)
ODD_ROWS = st.lists(CELLS, min_size=3, max_size=3) | st.sampled_from(
    [
        [],
        ["id", "text", "label"],
        ['"id"', "text", "label"],
        ["1", "2"],
        ["1", "2", "3", "4"],
        ["a\rb", "", ""],
    ]
)


def read(monkeypatch, data, bulk_bytes):
    monkeypatch.setattr(delimited, "_BULK_BYTES", bulk_bytes)
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 1500)
    try:
        table = delimited.read_delimited("f", data, KNOWN)
    except GlueDiagError as error:
        return str(error)
    return table.columns, list(table.lines), table.findings


def file_with(rows, delimiter, end="\n"):
    tidy = [[str(n), f"t{n}", "x"] for n in range(200)]
    lines = map(delimiter.join, [["id", "text", "label"], *tidy, *rows])
    return (end.join(lines) + end).encode()


@settings(max_examples=200)
@given(st.lists(ODD_ROWS, max_size=2), st.sampled_from("\t,"), st.sampled_from(["\n", "\r\n"]))
def test_both_readers_agree(monkeypatch, rows, delimiter, end):
    data = file_with(rows, delimiter, end)
    assert read(monkeypatch, data, 0) == read(monkeypatch, data, 1 << 30)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(['"a""b"', "c"], ['a"b', "c"]), (['"a"', '"b" c'], ['"a"', '"b" c']), (["", "é"], ["", "é"])],
)
def test_ordinary_files_take_the_quick_way(monkeypatch, cells, expected):
    by_row, sizes = delimited._by_row, []
    monkeypatch.setattr(
        delimited, "_by_row", lambda *given: sizes.append(len(given[1])) or by_row(*given)
    )
    columns, lines, _ = read(monkeypatch, file_with([["200", *cells]], "\t"), 0)
    assert ([columns["text"][-1], columns["label"][-1]], lines[-1]) == (expected, 202)
    assert max(sizes) <= 1500


@pytest.mark.parametrize("last", ["0.250", "1e-3", "0,25", "NaN", "", '"0.5"'])
def test_scores_are_read_as_numbers_only_if_all_are_plain(monkeypatch, last):
    data = (
        file_with([["200", "t", last]], "\t").replace(b"label", b"p_yes").replace(b"\tx", b"\t.5")
    )
    cells = read(monkeypatch, data, 0)[0]["p_yes"]
    assert cells[-1] == {"0.250": 0.25, "1e-3": 0.001}.get(last, last.strip('"'))
