"""Manifests that list suites."""

import pytest

from glue_diag import GlueDiagError, load_suite
from glue_diag.suites.collection import load_suites


@pytest.fixture
def collection(tmp_path):
    """Write `all.toml`, beside a folder with a suite and a collection of that suite."""
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/mood.csv").write_text("text,label\nGood,a\nBad,b\n")
    (tmp_path / "inner/some.TOML").write_text('suites = ["mood.csv"]')
    (tmp_path / "inner/back.toml").write_text('suites = ["../all.toml"]')

    def write(text):
        (tmp_path / "all.toml").write_text(text)
        return tmp_path / "all.toml"

    return write


def test_a_collection_may_list_others_and_each_suite_counts_once(collection):
    listed = '["inner/some.TOML", "Companion", "inner/mood.csv", "inner/some.TOML"]'
    path = collection(f"format_version = 1\nsuites = {listed}")
    assert [suite.name for suite in load_suites([path])] == ["mood", "companion"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("suites = []", "one or more suites"),
        ('suites = [""]', "one or more suites"),
        ('suites = ["all.toml"]', "all.toml includes itself"),
        ('suites = ["inner/back.toml"]', "out of `suites` in .*back.toml"),
        ('suites = ["inner\\test.csv"]', "forward slashes"),
        ('suites = ["companion"]\nformat_version = 2', "upgrade glue-diag"),
        ('suites = ["companion"]\nfile = "mood.csv"', "'file' is not a known key"),
    ],
)
def test_a_faulty_collection_is_refused(collection, text, message):
    with pytest.raises(GlueDiagError, match=message):
        load_suites([collection(text)])


def test_what_takes_one_suite_says_that_it_was_given_a_collection(collection, run):
    path = collection('suites = ["companion"]')
    with pytest.raises(GlueDiagError, match="is a collection of suites, and this takes one"):
        load_suite(path)
    for command in (["audit"], ["export", "-o", "out.tsv"], ["tag", "-o", "out.tsv"]):
        refused = run("suite", *command, path)
        assert (refused.code, "is a collection" in refused.err) == (2, True)
