"""One analysis over several suites."""

import csv
import io
import shutil

import pytest

import glue_diag
from glue_diag import GlueDiagError

from made import noisy, noisy_frame, write_rows

TABLES = ("scores", "comparisons", "consistency", "calibration")


@pytest.fixture
def suites(tmp_path):
    """A three-way suite with tags and a two-label one, and the folders of two models."""
    labels = ("entailment", "neutral", "contradiction")
    rows = [[f"P {n}.", f"H {n}.", labels[n % 3], ("Negation", "Time")[n % 2]] for n in range(90)]
    paths = [
        write_rows(tmp_path / "nli.tsv", ["premise", "hypothesis", "label", "phenomenon"], rows),
        write_rows(tmp_path / "mood.tsv", ["text", "label"], [[n, "ab"[n % 2]] for n in range(40)]),
    ]
    for seed, name in enumerate(("old", "new")):
        (tmp_path / name).mkdir()
        nli, mood = (noisy_frame(glue_diag.load_suite(path), 0.8, seed) for path in paths)
        nli.to_csv(tmp_path / name / "nli.csv", index=False)
        mood.to_json(tmp_path / name / "mood.jsonl", orient="records", lines=True)
    return paths


def score(run, *arguments):
    return run("score", *arguments, "--resamples", 200, "-f", "json").json


def both(suites):
    return "--suite", suites[0], "--suite", suites[1]


def test_a_suites_rows_are_the_same_alone_as_among_others(run, suites):
    together = score(run, "old", "new", *both(suites))
    assert [suite["name"] for suite in together["suites"]] == ["nli", "mood"]
    assert together["suite"] == together["suites"][0]
    for path, described in zip(suites, together["suites"], strict=True):
        alone = score(run, "old", "new", "--suite", path)
        assert alone["suites"] == [described]
        assert described["hash"] in together["signature"]
        assert alone["scores"]
        for table in TABLES:
            assert [row for row in together[table] if row["suite"] == path.stem] == alone[table]
    assert together["models"][0]["files"] == ["old/nli.csv", "old/mood.jsonl"]
    assert (together["models"][0]["answered"], together["models"][0]["attributes"]) == (130, {})


def test_a_zip_and_a_collection_give_the_same_scores(run, suites, tmp_path):
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "new")
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/all.toml").write_text('suites = ["../nli.tsv", "../mood.tsv"]\n')
    packed = score(run, "old", "new=packed.zip", "--suite", "sets/all.toml")
    assert packed["scores"] == score(run, "old", "new", *both(suites))["scores"]


def test_folders_under_one_name_are_seeds(run, suites):
    each, seeds = (
        score(run, *given, *both(suites)) for given in (["old", "new"], ["m=old", "m=new"])
    )
    for suite in ("nli", "mood"):
        values = [r["value"] for r in each["scores"] if (r["suite"], r["slice"]) == (suite, "All")]
        assert next(r["seeds"] for r in seeds["scores"] if r["suite"] == suite) == values


def test_a_missing_file_is_refused_unless_partial(run, suites, tmp_path):
    (tmp_path / "new/mood.jsonl").unlink()
    refused = run("score", "old", "new", *both(suites))
    assert refused.code == 2
    assert "new has no predictions for the suite mood" in refused.err
    result = score(run, "old", "new", *both(suites), "--partial")
    assert {row["model"] for row in result["scores"] if row["suite"] == "mood"} == {"old"}
    assert {row["suite"] for row in result["comparisons"]} == {"nli"}
    assert [f["model"] for f in result["findings"] if f["code"] == "partial"] == ["new"]
    assert result["signature"].endswith("PARTIAL")


def test_files_that_could_be_for_another_suite_or_run_are_refused(run, suites, tmp_path):
    assert "is not a folder or a zip" in run("score", "old/nli.csv", *both(suites)).err
    shutil.copy(tmp_path / "new/nli.csv", tmp_path / "old/nli.txt")
    assert "has 2 files for the suite nli" in run("score", "old", *both(suites)).err
    other = write_rows(tmp_path / "other/nli.tsv", ["label"], [["a"], ["b"]])
    assert "Two suites are called nli" in run("score", "new", *both([suites[0], other])).err


def test_the_csv_names_each_rows_suite(run, suites):
    text = run("score", "old", "new", *both(suites), "--resamples", 100, "-f", "csv").out
    overall = [row for row in csv.DictReader(io.StringIO(text)) if row["slice"] == "All"]
    assert [(row["suite"], row["n"]) for row in overall] == [("nli", "90")] * 2 + [
        ("mood", "40")
    ] * 2


def test_the_library_takes_a_mapping_and_asks_which_suite(suites):
    nli, mood = map(glue_diag.load_suite, suites)
    runs = {"m": {"nli": noisy(nli, 0.7), "mood": ["b", "b"] + ["a", "b"] * 19}}
    analysis = glue_diag.analyze(runs, [nli, mood], resamples=100)
    assert analysis.suites == (nli, mood)
    assert analysis.errors("m", suite="mood").id.tolist() == ["0"]
    assert analysis.confusion("m", suite="mood").to_numpy().tolist() == [[19, 1], [0, 20]]
    assert analysis.scores.suite.unique().tolist() == ["nli", "mood"]
    assert "mood: m scores MCC" in analysis.summary
    with pytest.raises(GlueDiagError, match="suite= with 'nli' or 'mood'"):
        analysis.errors("m")
