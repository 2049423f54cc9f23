"""`suite init` writes a suite that works as it is, and that a spreadsheet can change."""

import re

import pandas as pd
import pytest

from glue_diag import load_suite

from made import noisy, write_answers


def test_the_starter_passes_its_audit_and_can_be_scored(run, tmp_path):
    outcome = run("suite", "init", "new/legal nli")
    assert "glue-diag suite audit 'new/legal nli/suite.toml'" in outcome.out
    manifest = tmp_path / "new/legal nli/suite.toml"
    audited = run("suite", "audit", manifest, "--strict")
    assert (audited.code, audited.err) == (0, "")
    suite = load_suite(manifest)
    write_answers(tmp_path / "m.tsv", suite, noisy(suite, 0.7))
    scored = run("score", "m.tsv", "--suite", manifest, "--resamples", 200, "-f", "json").json
    assert (scored["suite"]["name"], scored["suite"]["n"]) == ("legal nli", 24)
    assert {"Negation", "Quantifiers"} <= {score["slice"] for score in scored["scores"]}


def test_every_commented_line_of_the_manifest_is_valid_and_changes_no_score(run, tmp_path):
    run("suite", "init", ".")
    manifest = tmp_path / "suite.toml"
    before = load_suite(manifest)
    text, count = re.subn(r"(?m)^# (\w+ = )", r"\1", manifest.read_text("utf-8"))
    manifest.write_text(text, "utf-8")
    after = load_suite(manifest)
    assert count > 10
    assert (after.name, after.fingerprint) == (tmp_path.name, before.fingerprint)
    assert after.vocabulary.get("maybe") == "neutral"


def test_the_sheet_is_the_same_suite_as_a_workbook_and_without_its_manifest(run, tmp_path):
    run("suite", "init", ".")
    pd.read_csv(tmp_path / "examples.csv").to_excel(tmp_path / "book.xlsx", index=False)
    names = ("suite.toml", "examples.csv", "book.xlsx")
    assert len({load_suite(tmp_path / name).fingerprint for name in names}) == 1


@pytest.mark.parametrize("name", ["examples.csv", "suite.toml"])
def test_nothing_is_overwritten(run, tmp_path, name):
    (tmp_path / name).write_text("mine")
    outcome = run("suite", "init", ".")
    assert (outcome.code, f"{name} exists already" in outcome.err) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_file_is_no_folder(run, tmp_path):
    (tmp_path / "taken").write_text("mine")
    outcome = run("suite", "init", "taken")
    assert (outcome.code, "Cannot write" in outcome.err) == (2, True)
