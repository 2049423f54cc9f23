"""A name that the user gives stays with the file that it was given to."""

import pytest

from made import noisy, write_answers


@pytest.mark.parametrize("arguments", [("a.tsv", "a=b.tsv"), ("a=b.tsv", "a.tsv")])
def test_a_given_name_outranks_a_files_own(arguments, companion, run, tmp_path):
    for seed, name in enumerate(("a.tsv", "b.tsv")):
        write_answers(tmp_path / name, companion, noisy(companion, 0.7, seed))
    options = ("--suite", "companion", "--baseline", "a", "--resamples", 100, "-f", "json")
    result = run("score", *arguments, *options).json
    assert {m["name"]: m["files"] for m in result["models"]} == {"a": ["b.tsv"], "a.tsv": ["a.tsv"]}
    assert result["comparisons"][0]["baseline"] == "a"
