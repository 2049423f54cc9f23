"""Today's JSON and CSV have the fields and the numbers that the first release printed."""

import json

import pytest
from release_cases import CASES, arguments, lay_out, stored_json, stored_text
from release_match import assert_kept, read_csv


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    return lay_out(tmp_path, monkeypatch)


def warnings_in(output):
    return {found["code"] for found in output["findings"] if found["severity"] == "warning"}


@pytest.mark.parametrize("name", [name for name in CASES if name.endswith(".json")])
def test_json_keeps_its_fields_and_numbers_and_gains_no_warning(run, name):
    done = run(*arguments(name))
    assert done.code == CASES[name].exit_code, done.err
    stored, today = stored_json(name), json.loads(done.out)
    assert_kept(stored, today, CASES[name].free)
    assert warnings_in(today) == warnings_in(stored)


@pytest.mark.parametrize("name", [name for name in CASES if name.endswith(".csv")])
def test_csv_keeps_its_columns_and_numbers(run, name):
    done = run(*arguments(name))
    assert done.code == 0, done.err
    assert_kept(read_csv(stored_text(name)), read_csv(done.out), CASES[name].free)


def test_another_method_may_move_intervals_a_little_and_scores_not_at_all():
    stored, today = stored_json("companion.json"), stored_json("companion.json")
    overall = today["scores"][0]
    overall["low"] -= 0.001
    with pytest.raises(AssertionError, match=r"All\]\.low was"):
        assert_kept(stored, today)

    today["signature"] = today["signature"].replace("family-bootstrap", "jackknife")
    assert_kept(stored, today)

    overall["value"] += 1e-9
    overall["high"] += 0.1
    with pytest.raises(AssertionError, match=r"All\]\.value was.*\n.*All\]\.high was"):
        assert_kept(stored, today)
