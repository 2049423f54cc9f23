"""The page's filters and `errors --show` select the same rows."""

import csv
import io

import pytest

import glue_diag

from made import noisy, write_rows
from pages import listed

pytestmark = pytest.mark.browser


def test_each_filter_lists_the_rows_that_the_command_does(visit, run, shared_analyses, tmp_path):
    labels = ("entailment", "neutral", "contradiction")
    rows = [[f"r{row}", f"Premise {row}.", f"Claim {row}.", labels[row % 3]] for row in range(60)]
    header = ["id", "premise", "hypothesis", "label"]
    suite = glue_diag.load_suite(write_rows(tmp_path / "own.tsv", header, rows))
    for seed, name in enumerate(["a", "b", "seed0", "seed1", "seed2"]):
        answers = list(zip(suite.ids, noisy(suite, 0.45, seed), strict=True))
        kept = answers[10:] if name == "b" else answers
        write_rows(tmp_path / f"{name}.tsv", ["id", "prediction"], kept)
    given = ("a.tsv", "b.tsv", "c=seed*.tsv", "--suite", "own.tsv", "--partial")
    assert run("report", *given, "-o", "page.html").code == 0

    choices = [(show, "a") for show in ("wrong", "all-wrong", "disagree", "unstable")]
    choices += [(show, baseline) for show in ("fixed", "broken") for baseline in "ab"]
    for show, baseline in choices:
        options = ("--show", show, "--baseline", baseline, "--top", 0, "-f", "csv")
        printed = csv.DictReader(io.StringIO(run("errors", *given, *options).out))
        page = visit(tmp_path / "page.html", f"#show={show}&baseline={baseline}")
        shown = listed(page)
        assert 0 < len(shown) < len(suite), show
        assert sorted(row["id"] for row in printed) == sorted(shown), (show, baseline)
