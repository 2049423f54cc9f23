"""A manifest names the column that groups the rows for parity."""

import pytest
from own_suites import codes, load, refusal

from glue_diag import GlueDiagError, analyze, load_suite
from glue_diag.render.export import export_suite

GROUPED = 'columns.group = "frame"'
ROWS = [
    {"text": f"{who} paid bill {bill}.", "label": "ab"[bill % 2], "who": who, "frame": f"f{bill}"}
    for who in ("He", "She", "They")
    for bill in range(4)
]


def test_parity_is_the_share_of_groups_with_one_answer(tmp_path):
    answers = list("abaa" + "abaa" + "abab")
    suite = load(tmp_path, ROWS, GROUPED)
    scores = analyze({"m": answers}, suite, metric="parity", resamples=100).scores
    assert scores.value[0] == 3 / 4
    assert suite.family_count == 4


def test_the_refusal_of_adjacent_pairs_shows_lines_that_read_the_file(tmp_path):
    lines = refusal(tmp_path, ROWS, 'pairs = "adjacent"').partition("`pairs`:")[2]
    suite = load(tmp_path, ROWS, f'pairs = "adjacent"{lines}')
    assert suite.groups.tolist() == [0, 1, 2, 3] * 3


def test_parity_without_groups_says_how_to_name_them(tmp_path):
    with pytest.raises(GlueDiagError, match='group = "COLUMN"'):
        analyze({"m": ["a"] * 12}, load(tmp_path, ROWS), metric="parity")


def test_named_pairs_have_the_hash_of_adjacent_ones(tmp_path):
    rows = sorted(ROWS[:8], key=lambda row: row["frame"])
    adjacent = load(tmp_path, rows, 'pairs = "adjacent"')
    assert load(tmp_path, rows, GROUPED).fingerprint == adjacent.fingerprint


def test_rows_in_no_group_are_said(tmp_path):
    rows = [*ROWS[:5], ROWS[5] | {"frame": None}, ROWS[6] | {"frame": None}]
    suite = load(tmp_path, rows, GROUPED)
    assert (suite.groups.tolist(), codes(suite)) == ([0, -1, -1, -1, 0, -1, -1], ["ungrouped-rows"])


@pytest.mark.parametrize(
    ("rows", "column", "expected"),
    [
        (ROWS, "who", "line 2 has another gold label than line 1"),
        (ROWS[:4], "frame", "No two rows"),
    ],
)
def test_a_column_that_makes_no_sound_groups_is_refused(tmp_path, rows, column, expected):
    assert expected in refusal(tmp_path, rows, f'columns.group = "{column}"')


def test_an_export_keeps_the_groups(tmp_path):
    suite = load(tmp_path, ROWS, GROUPED)
    exported = export_suite(suite, tmp_path / "copy.tsv", gold=True)
    assert load_suite(exported.manifest).fingerprint == suite.fingerprint
