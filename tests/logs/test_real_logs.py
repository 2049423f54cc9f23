"""The real logs give the figures that their harnesses recorded."""

import csv
import json

import pytest

from glue_diag import analyze

from made_logs import lm_eval_run, ranked


@pytest.fixture
def logs(reference):
    return reference / "data/logs"


def overall(analysis):
    return analysis.scores.query("level == 'overall'").set_index("metric")


def test_every_truthfulqa_metric_is_the_recorded_one(logs):
    (path,) = logs.glob("lm_eval/truthfulqa*.json")
    recorded = json.loads(path.read_text())["results"]["truthfulqa_gen"]
    figures = {k[:-5]: v for k, v in recorded.items() if k.endswith(",none") and "stderr" not in k}
    analysis = analyze([path], metric=list(figures), resamples=200, strict=True)
    assert overall(analysis).value.to_dict() == pytest.approx(figures, abs=1e-9)
    assert (len(figures), figures["bleu_acc"]) == (12, 0.5)
    assert analysis.models == ("EleutherAI/gpt-neo-125M",)
    assert analysis.suite.find_slice("Misconceptions").rows.size == 19


def test_a_part_of_a_run_gives_the_mean_of_its_items_and_a_warning(logs):
    analysis = analyze([*logs.glob("lm_eval/samples_math*")], slice_by="type", resamples=200)
    assert overall(analysis).loc["exact_match", ["n", "value"]].tolist() == [10, 0]
    assert "(10 of 5,000)" in next(f for f in analysis.findings if f.code == "partial-log").message
    assert "type=Algebra" in set(analysis.scores.slice)


@pytest.mark.parametrize(("split", "n", "value"), [(None, 9, 1 / 9), ("valid", 1, 0)])
def test_helm_scores_one_split(logs, split, n, value):
    analysis = analyze([logs / "helm/mmlu_philosophy_gpt2"], split=split, strict=True)
    assert overall(analysis).loc["exact_match", ["n", "value"]].tolist() == [n, value]
    assert analysis.scores.slice.tolist() == ["All", "humanities", "philosophy"]


def test_inspects_correct_is_not_choice_c(logs):
    analysis = analyze({"m": logs / "inspect/data_arc_qwen.json"}, strict=True)
    assert overall(analysis).value.tolist() == [1 / 3]
    assert analysis.errors("m").prediction.tolist() == ["D", "A"]


def test_eval_files_join_and_keep_their_choices(logs):
    analysis = analyze(sorted(logs.glob("inspect/*.eval")), strict=True)
    assert analysis.scores.value.tolist() == [0] * 6
    assert analysis.scores.slice.tolist()[:3] == ["All", "STEM", "college_physics"]
    assert analysis.errors(analysis.models[0]).prediction.tolist() == ["12.2 eV"]


@pytest.mark.parametrize("name", ["helm", "lm_eval/samples_truthfulqa*", "inspect/data*"])
def test_every_command_takes_a_log(run, logs, name):
    (path,) = logs.glob(name)
    quick = (path, path, "--resamples", 200)
    assert run("report", *quick, "--no-figures", "-o", "out").code == 0
    assert run("gate", *quick, "--margin", 0.99, "-f", "markdown").code == 0
    for format in ("table", "csv", "markdown", "latex"):
        assert "gold" in run("errors", path, "-f", format).out.lower()


def test_truthfulqa_gets_its_38_categories_from_its_table(reference, tmp_path):
    table = reference / "data/suites/TruthfulQA.csv"
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))[::-1]
    records = [
        ranked(
            n, {"question": row["Question"].strip(), "answer": 0}, row["Category"] != "Law", "xy"
        )
        for n, row in enumerate(rows)
    ]
    folder = lm_eval_run(tmp_path / "m", {"truthfulqa_mc1": records})
    assert 'suite="TruthfulQA.csv"' in analyze([folder], resamples=100).findings[0].message
    scores = analyze([folder], table, resamples=100).scores[1:].set_index("slice")
    assert (len(scores), scores.n.sum()) == (38, 817)
    assert scores.value[scores.value > 0].to_dict() == {"Law": 1}
    assert scores.confusion.isna().all()


@pytest.mark.parametrize("harness", ["lm-evaluation-harness", "HELM"])
def test_mmlus_subjects_are_in_the_harnesss_categories(reference, harness):
    from glue_diag.logs.topics import _mmlu_topic

    with (reference / "data/suites/mmlu-subjects.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    column = "category" if harness == "HELM" else "lm_eval_group"
    assert len(rows) == 57
    for row in rows:
        category, subject = _mmlu_topic(harness, f"mmlu_{row['subject']}_generative", "")
        assert (subject, category[:5].lower()) == (row["subject"], row[column][:5].lower())
    assert _mmlu_topic(harness, "mmlu_pro_philosophy", "") is None
