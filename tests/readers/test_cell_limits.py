"""The limits on cells apply to the cells that a file has, and refuse it before it is parsed."""

import pytest

from glue_diag import GlueDiagError
from glue_diag.readers import delimited, limits


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize("header", [[], [["id", "premise", "hypothesis"]]])
def test_a_line_may_be_longer_than_a_cell(monkeypatch, delimiter, header):
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 100)
    rows = [*header, ["0", "a" * 54, "b" * 54], ["1", "c", "d"]]
    data = "\n".join(map(delimiter.join, rows)).encode()
    table = delimited.read_delimited("f", data, {"id"})
    assert list(table.columns.values())[2] == ["b" * 54, "d"]


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(delimited, "_BULK_BYTES", 0)
    monkeypatch.setattr(limits, "CELLS", 400)


@pytest.mark.usefixtures("small_limits")
def test_too_many_cells_are_refused_without_parsing_them(monkeypatch):
    monkeypatch.delattr(delimited, "_by_row")
    with pytest.raises(GlueDiagError, match="limit of 400 cells"):
        delimited.read_delimited("f", b"id,text\n" + b'1,"a"\n' * 400, {"id"})


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("row", [b'1,"a\nb\nc"\n', b"1,a\n\n,\n", b"1,a\nid,text\n"])
def test_lines_that_are_no_rows_do_not_count(row):
    assert len(delimited.read_delimited("f", b"id,text\n" + row * 200, {"id"})) == 200
