"""The diagnostic files of a submission."""

import json
import shutil

import pandas as pd
import pytest
from made_benchmark import GLUE, make_answers, make_truth, write_glue, write_glue_gold, zip_of
from sklearn.metrics import matthews_corrcoef

import glue_diag

TRUTH = make_truth({"RTE": GLUE["RTE"]})
ANSWERS = make_answers({"RTE": GLUE["RTE"]}, TRUTH)


@pytest.fixture
def uncached(monkeypatch, tmp_path):
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(tmp_path / "empty"))


def test_ax_is_scored_and_compared_as_score_does_and_stays_out_of_the_mean(real, tmp_path):
    files = {"a": real("roberta-large-mnli"), "b": real("cbow")}
    for name, file in files.items():
        shutil.copy(file, write_glue(tmp_path / name, ANSWERS) / "AX.tsv")
    submissions = [tmp_path / "a", zip_of(tmp_path / "b", tmp_path / "b.zip", "inner/")]
    gold = write_glue_gold(tmp_path / "gold", TRUTH)
    scores = glue_diag.score_benchmark(submissions, gold, resamples=200)
    analysis = glue_diag.analyze(files, resamples=200)
    for table, columns in (("scores", ["value"]), ("comparisons", ["delta", "p", "verdict"])):
        ours, theirs = getattr(scores, table), getattr(analysis, table)
        shared = ["model", "metric", "n", "low", "high", *columns]
        assert (
            ours.loc[ours.slice == "AX", shared].to_numpy().tolist()
            == theirs.loc[theirs.slice == "All", shared].to_numpy().tolist()
        )
    first = scores.submissions[0]
    assert first["partial_mean"] == first["tasks"]["RTE"]["accuracy"]


@pytest.mark.parametrize("layout", ["native", "hugging face"])
def test_superglue_diagnostics_come_from_the_gold_folder(reference, uncached, tmp_path, layout):
    data, gold = reference / "data", tmp_path / "gold"
    for name in ("AX-b", "AX-g"):
        folder = gold / (name if layout == "native" else name.lower().replace("-", ""))
        folder.mkdir(parents=True)
        if layout == "native":
            shutil.copy(data / f"suites/{name}.jsonl", folder)
        else:
            frame = pd.read_json(data / f"suites/{name}.jsonl", lines=True)
            frame = frame.filter(
                ["sentence1", "sentence2", "premise", "hypothesis", "idx", "label"]
            )
            frame["label"] = (frame.label != "entailment").astype(int)
            frame.to_parquet(folder / "test-00000-of-00001.parquet")
    zipped = zip_of(data / "predictions/superglue", tmp_path / "a.zip")
    (submission,) = glue_diag.score_benchmark(zipped, gold, resamples=100).submissions
    truth, answers = (
        pd.read_json(data / f"{folder}/AX-b.jsonl", lines=True).label
        for folder in ("suites", "predictions/superglue")
    )
    assert submission["diagnostics"] == {
        "AX-b": {"mcc": pytest.approx(matthews_corrcoef(truth, answers))},
        "AX-g": pytest.approx(json.loads((reference / "expected/ax-g.json").read_text())),
    }


def test_without_the_suite_the_rest_is_scored(uncached, tmp_path):
    submission = write_glue(tmp_path / "a", ANSWERS | {"AX": ["neutral"] * 1104})
    gold = write_glue_gold(tmp_path / "gold", TRUTH)
    # The unlabelled copy that GLUE's download script leaves.
    (gold / "diagnostic").mkdir()
    (gold / "diagnostic/diagnostic.tsv").write_text("index\tsentence1\tsentence2\n0\tA.\tB.\n")
    scores = glue_diag.score_benchmark(submission, gold, resamples=100)
    assert (list(scores.submissions[0]["tasks"]), scores.submissions[0]["diagnostics"]) == (
        ["RTE"],
        {},
    )
    (finding,) = (finding for finding in scores.findings if finding.code == "no-suite")
    assert "AX.tsv was not scored" in finding.message
    assert "glue-diag suite add glue" in finding.message
