"""What users stored with the first release still opens whole."""

import json
import shutil
import tomllib

import pandas as pd
import pytest
from release_cases import (
    EXAMPLES,
    FEW,
    LEADERBOARD,
    REPORT,
    STORED,
    arguments,
    files_in,
    lay_out,
    stored_json,
    stored_text,
    unpack,
)
from release_match import assert_kept, read_csv
from release_model import StandIn

FOLDERS = json.loads((STORED / "folders.json").read_text())
PREDICT = ("--suite", "legal/suite.toml", "--device", "cpu", "--batch-size", 4)
OF_THE_MACHINE = ("examples_per_second", "versions")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    return lay_out(tmp_path, monkeypatch)


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def test_a_report_replaces_the_releases_with_the_same_files_and_numbers(run, folder):
    report = unpack("report", folder)
    (report / "notes.txt").write_text("mine")
    for name in ("report.html", "results.json"):
        (report / name).write_text("edited")
    done = run(*REPORT.split())
    assert done.code == 0, done.err
    assert files_in(report) >= {*FOLDERS["report"], "notes.txt"}
    assert "Negation" in (report / "report.html").read_text(encoding="utf-8")
    stored = stored_json("report/results.json")
    assert_kept(stored, read_json(report / "results.json"), free=["shortcuts"])
    table = (report / "scores.csv").read_text(encoding="utf-8")
    assert_kept(read_csv(stored_text("report/scores.csv")), read_csv(table))


def test_a_smaller_report_removes_what_the_release_wrote_unless_it_was_edited(run, folder):
    report = unpack("report", folder)
    (report / "figures/delta.tex").write_text("edited")
    done = run("report", "new.tsv", "--suite", "suite.csv", "-o", "report", "--no-figures")
    assert done.code == 0, done.err
    assert files_in(report / "figures") == {"delta.tex"}
    assert not (report / "tables/differences.tex").exists()


def test_a_report_copied_without_its_hidden_list_is_still_recognised(run, folder):
    report = unpack("report", folder)
    (report / ".glue-diag-files").unlink()
    done = run("report", "new.tsv", "--suite", "suite.csv", "-o", "report", *FEW.split())
    assert done.code == 0, done.err
    assert [model["name"] for model in read_json(report / "results.json")["models"]] == ["new"]


def test_a_leaderboard_replaces_the_releases_with_the_same_files_and_ranks(run, folder):
    site = unpack("site", folder)
    (site / "results.json").write_text("edited")
    done = run(*LEADERBOARD.split())
    assert done.code == 0, done.err
    assert files_in(site) >= set(FOLDERS["site"])
    assert_kept(stored_json("site/results.json"), read_json(site / "results.json"))


def test_an_export_loads_with_its_manifest_and_gives_the_same_scores(run):
    command = [word.replace("every-key", "exported.tsv") for word in arguments("parity.json")]
    today = run(*command).json
    stored = stored_json("parity.json")
    assert today["suite"]["hash"] == stored["suite"]["hash"]
    assert_kept({"scores": stored["scores"]}, {"scores": today["scores"]}, free=["low", "high"])


def test_an_export_keeps_its_columns(run, folder):
    assert run("suite", "export", "every-key.toml", "-o", "again.tsv").code == 0
    stored, today = (pd.read_csv(name, sep="\t") for name in ("exported.tsv", "again.tsv"))
    pd.testing.assert_frame_equal(today[stored.columns], stored)


def test_the_releases_cache_is_used_as_it_is(run, folder):
    """Its suites cannot be downloaded here, and cues that were not found would be stored anew."""
    for name in ("parity.json", "one-label.json", "cues.json"):
        assert run(*arguments(name)).code == 0
    assert contents(folder / "cache") == contents(STORED / "written/cache")


def test_suites_enter_the_cache_where_the_release_looks_for_them(run, folder):
    shutil.rmtree(folder / "cache")
    assert run("suite", "add", "every-key.toml", "copies/pronouns.csv").code == 0
    assert run("suite", "add", "reviews.toml", "copies/reviews.csv").code == 0
    assert contents(folder / "cache/suites") == contents(STORED / "written/cache/suites")


@pytest.mark.parametrize(
    ("suite", "place", "suite_hash"),
    [
        ("glue", "82cf32687ee42317/diagnostic-full.tsv", "e1299462f9ec"),
        ("ax-b", "c5fe470f2b131788/AX-b.jsonl", "c4406ee3079c"),
        ("ax-g", "39c7ed0b064327c1/AX-g.jsonl", "737fe7083625"),
        ("hans", "e042af242b19708d/heuristics_evaluation_set.txt", None),
    ],
)
def test_downloaded_suites_keep_their_place_in_the_cache_and_their_hash(suite, place, suite_hash):
    """Their data may not be redistributed, so this reads what their manifests say of it."""
    path = EXAMPLES.parent / "annotations/suites" / f"{suite}.toml"
    manifest = tomllib.loads(path.read_text(encoding="utf-8"))
    checksum = manifest["download"].get("sha256") or manifest["download"]["git_blob"]
    assert f"{checksum[:16]}/{manifest['file']}" == place
    if suite_hash:
        assert manifest["identity"]["fingerprint"] == suite_hash


def test_predictions_beside_their_sidecar_are_read_whole(run):
    today = run("score", "stand-in.tsv", "--suite", "legal/suite.toml", "-f", "json").json
    answers = pd.read_csv("stand-in.tsv", sep="\t").prediction
    gold = pd.read_csv("legal/examples.csv").label
    assert today["scores"][0]["accuracy"] == pytest.approx((answers == gold).mean())
    assert today["calibration"][0]["n"] == len(gold)


def assert_resumes(run, folder, model):
    """The release's interrupted run ends as the release's whole one did."""
    done = run("predict", model, *PREDICT, "-o", f"{model}-stopped.tsv")
    assert done.code == 0, done.err
    assert "[resumed]" in done.err
    assert not (folder / f"{model}-stopped.tsv.partial").exists()
    stored, today = (pd.read_csv(f"{name}.tsv", sep="\t") for name in (model, f"{model}-stopped"))
    pd.testing.assert_frame_equal(today[stored.columns], stored, atol=1e-5)
    sidecar = read_json(folder / f"{model}-stopped.tsv.json")
    assert_kept(read_json(folder / f"{model}.tsv.json"), sidecar, free=OF_THE_MACHINE)


def test_a_journal_resumes_and_only_its_missing_rows_are_scored(run, folder, monkeypatch):
    model = StandIn(monkeypatch)
    _, *batches = (folder / "stand-in-stopped.tsv.partial").read_text().splitlines()
    finished = sum(len(json.loads(batch)["rows"]) for batch in batches)
    assert_resumes(run, folder, "stand-in")
    assert (finished, model.scored) == (10, 14)


@pytest.mark.models
def test_a_checkpoints_journal_resumes(run, folder):
    assert_resumes(run, folder, "tiny")
