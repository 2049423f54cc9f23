"""A run of lm-evaluation-harness's glue tasks as a submission, against its answers in files."""

import json
import shutil

import pytest
from made_benchmark import GLUE, make_answers, make_truth, write_glue, write_glue_gold

from glue_diag import GlueDiagError, write_report
from glue_diag import score_benchmark as full_score

from made_lighteval import lighteval_run, marked
from made_logs import answered, classified, lm_eval_run, questions

TRUTH = make_truth(GLUE, rows=24)
ANSWERS = make_answers(GLUE, TRUTH)
TASKS = {
    "cola": ("CoLA", ["no", "yes"], ["mcc"]),
    "sst2": ("SST-2", ["negative", "positive"], ["acc"]),
    "mrpc": ("MRPC", ["no", "yes"], ["acc", "f1"]),
    "qqp": ("QQP", ["no", "yes"], ["acc", "f1"]),
    "mnli": ("MNLI-m", ["True", "Neither", "False"], ["acc"]),
    "mnli_mismatch": ("MNLI-mm", ["True", "Neither", "False"], ["acc"]),
    "qnli": ("QNLI", ["yes", "no"], ["acc"]),
    "rte": ("RTE", ["True", "False"], ["acc"]),
    "wnli": ("WNLI", ["False", "True"], ["acc"]),
}


def score_benchmark(submissions, gold=None):
    return full_score(submissions, gold, resamples=200)


def records(task):
    name, choices, metrics = TASKS[task]
    golds, answers = ([*map(GLUE[name].index, each[name])] for each in (TRUTH, ANSWERS))
    return classified(golds, answers, choices, metrics)


def messages(scores):
    return {finding.code: finding.message for finding in scores.findings}


@pytest.fixture
def gold(tmp_path):
    return write_glue_gold(tmp_path / "gold", TRUTH)


def test_a_run_has_a_partial_mean_and_with_stsb_the_glue_score(tmp_path, gold):
    lm_eval_run(tmp_path / "run/.__model", {task: records(task) for task in TASKS})
    alone = score_benchmark(tmp_path / "run")
    assert "has no STS-B among its glue tasks" in messages(alone)["partial"]
    assert "dev sets" in messages(alone)["harness-run"]

    write_glue(tmp_path / "run", {"STS-B": ANSWERS["STS-B"]})
    both = score_benchmark([tmp_path / "run", write_glue(tmp_path / "files", ANSWERS)], gold)
    (partial,), (whole, files) = alone.submissions, both.submissions
    assert (whole["tasks"], whole["overall"]) == (files["tasks"], files["overall"])
    stsb = sum(files["tasks"].pop("STS-B").values()) / 2
    assert (partial["tasks"], partial["overall"]) == (files["tasks"], None)
    assert partial["partial_mean"] == pytest.approx((9 * files["overall"] - stsb) / 8)


def test_the_command_needs_gold_only_for_files(run, tmp_path):
    lm_eval_run(tmp_path / "run", {"cola": records("cola"), "wnli_es": records("wnli")})
    done = run("benchmark", "score", "run", "--resamples", 200)
    assert "partial mean" in done.out
    assert "WNLI (" not in done.out
    assert "left out 1 log" in done.err
    refused = run("benchmark", "score", "run", write_glue(tmp_path / "files", ANSWERS))
    assert (refused.code, "Point --gold at" in refused.err) == (2, True)


def test_the_report_hides_the_folders_of_gold_that_it_read_nothing_from(tmp_path):
    gold = write_glue_gold(tmp_path / "secret/gold", {"WNLI": TRUTH["WNLI"]})
    folder = write_glue(tmp_path / "run", {"RTE": ANSWERS["RTE"]})
    lm_eval_run(folder, {"cola": records("cola")})
    page = write_report(score_benchmark(folder, gold), tmp_path / "page.html").read_text("utf-8")
    assert ", and gold has no gold for RTE" in page
    assert tmp_path.name not in page


def test_a_tasks_own_file_comes_before_its_log(tmp_path, gold):
    folder = write_glue(tmp_path / "run", {"CoLA": TRUTH["CoLA"]})
    lm_eval_run(folder, {"cola": records("cola")})
    assert score_benchmark(folder, gold).submissions[0]["tasks"] == {"CoLA": {"mcc": 1}}


def test_a_log_of_other_examples_than_the_gold_is_refused(tmp_path, gold):
    whole = lm_eval_run(tmp_path / "whole", {"rte": records("rte")})
    limited = lm_eval_run(tmp_path / "limited", {"rte": records("rte")[:10]})
    with pytest.raises(GlueDiagError, match="it has 10 rows, not 24"):
        score_benchmark([whole, limited])
    turned = [record | {"doc_id": n} for n, record in enumerate(records("rte")[::-1])]
    with pytest.raises(GlueDiagError, match="their labels differ"):
        score_benchmark(lm_eval_run(tmp_path / "turned", {"rte": turned}), gold)


def test_a_task_whose_choices_were_reordered_is_refused(tmp_path):
    changed = [r | {"doc": r["doc"] | {"label": 1 - r["doc"]["label"]}} for r in records("mrpc")]
    with pytest.raises(GlueDiagError, match="MRPC's 2 labels, in their order"):
        score_benchmark(lm_eval_run(tmp_path / "run", {"mrpc": changed}))


def test_a_figure_that_is_not_the_harnesss_gets_a_warning(tmp_path):
    results = {"mrpc": {"f1,none": 0.123}}
    folder = lm_eval_run(tmp_path / "run", {"mrpc": records("mrpc")}, results=results)
    assert "not 0.1230" in messages(score_benchmark(folder))["harness-differs"]


def test_a_zipped_log_is_not_taken_for_a_tasks_predictions(tmp_path, gold):
    folder = lm_eval_run(tmp_path / "run", {"cola": records("cola")})
    with pytest.raises(GlueDiagError, match="Unpack it"):
        score_benchmark(shutil.make_archive(folder, "zip", folder), gold)


def test_folders_that_are_not_one_glue_run_are_explained(tmp_path):
    with pytest.raises(GlueDiagError, match="--tasks glue"):
        score_benchmark(lm_eval_run(tmp_path / "other", {"mmlu": answered(questions(4), 1)}))
    with pytest.raises(GlueDiagError, match="--log_samples"):
        score_benchmark(lm_eval_run(tmp_path / "totals", {}))
    for name in ("a", "b"):
        lm_eval_run(tmp_path / "runs" / name, {"rte": records("rte")}, model_name=name)
    with pytest.raises(GlueDiagError, match="several models: a and b"):
        score_benchmark(tmp_path / "runs")


def test_checking_a_run_for_upload_gives_one_hint(run, tmp_path):
    lm_eval_run(tmp_path / "run/model", {task: records(task) for task in TASKS})
    shutil.make_archive(tmp_path / "run", "zip", tmp_path / "run")
    lighteval_run(tmp_path / "light", {"glue:cola|0": marked("101")})
    for path in ("run", "run.zip", "light"):
        done = run("benchmark", "check", path)
        assert (done.code, done.err.count("error"), done.out) == (2, 1, "")
        assert "no file to upload" in done.err


def test_logs_beside_files_to_upload_are_not_checked_as_predictions(run, tmp_path):
    folder = write_glue(tmp_path / "run", {"CoLA": ANSWERS["CoLA"]})
    lm_eval_run(folder, {"rte": records("rte")})
    findings = json.loads(run("benchmark", "check", "run", "--format", "json").out)["findings"]
    assert [each["code"] for each in findings if each["file"] == "RTE.tsv"] == ["missing-file"]
