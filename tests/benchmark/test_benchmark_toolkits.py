"""Class numbers and output folders as toolkits leave them."""

import json

import pytest
from made_benchmark import (
    GLUE,
    NLI,
    SUPERGLUE,
    make_answers,
    make_truth,
    write_glue,
    write_glue_gold,
    write_hugging_face,
    write_superglue,
    write_superglue_gold,
)
from sklearn.metrics import accuracy_score

import glue_diag
from glue_diag import GlueDiagError

from made import write_rows

E, N, C = NLI
NOT = "not_entailment"
TASKS = {name: GLUE[name] for name in ("MNLI-m", "MNLI-mm", "RTE", "WNLI")}
SUPER_TASKS = {name: SUPERGLUE[name] for name in ("CB", "WiC")}
TRUTH, SUPER_TRUTH = make_truth(TASKS, 30), make_truth(SUPER_TASKS, 30)
ANSWERS, SUPER_ANSWERS = make_answers(TASKS, TRUTH), make_answers(SUPER_TASKS, SUPER_TRUTH)
RIGHT = {
    name: pytest.approx(accuracy_score((TRUTH | SUPER_TRUTH)[name], answers))
    for name, answers in (ANSWERS | SUPER_ANSWERS).items()
}


def scored(submissions, gold, **options):
    return glue_diag.score_benchmark(submissions, gold, resamples=100, **options).submissions


@pytest.fixture
def gold(tmp_path):
    write_glue_gold(tmp_path / "gold/glue", TRUTH)
    return write_superglue_gold(tmp_path / "gold/superglue", SUPER_TRUTH).parent


@pytest.mark.parametrize(
    ("toolchain", "mnli", "rte", "cb"),
    [
        ("hf-datasets", [E, N, C], [E, NOT], [E, C, N]),
        ("jiant-v1", [N, E, C], [NOT, E], [N, E, C]),
        ("jiant_v2", [C, E, N], [E, NOT], [N, E, C]),
    ],
)
def test_a_toolchain_has_an_order_for_each_task(gold, toolchain, mnli, rte, cb):
    orders = {"MNLI-m": mnli, "RTE": rte, "WNLI": ["0", "1"]}
    glue = {name: list(map(order.index, ANSWERS[name])) for name, order in orders.items()}
    superglue = {"CB": list(map(cb.index, SUPER_ANSWERS["CB"]))}
    first, second = (
        s["tasks"] for s in scored({"a": glue, "b": superglue}, gold, labels=toolchain)
    )
    assert first == {
        "MNLI": {"matched": RIGHT["MNLI-m"]},
        "RTE": {"accuracy": RIGHT["RTE"]},
        "WNLI": {"accuracy": RIGHT["WNLI"]},
    }
    assert second["CB"]["accuracy"] == RIGHT["CB"]


@pytest.mark.parametrize(
    ("task", "labels", "message"),
    [
        ("RTE", "fairseq", "has an order for this task: hf-datasets"),
        ("RTE", "contradiction,neutral,entailment", "has an order for this task"),
        ("CB", "mt-dnn", "has an order for this task"),
        ("WNLI", "hf", "is not a label order"),
    ],
)
def test_an_order_for_other_tasks_is_not_borrowed(gold, task, labels, message):
    with pytest.raises(GlueDiagError, match=message):
        scored({"a": {task: [0, 1] * 15}}, gold, labels=labels)


def test_each_entry_has_its_own_order_in_the_diagnostics_too(run, gold, tmp_path):
    rows = [[f"P {row}.", f"H {row}.", label] for row, label in enumerate(TRUTH["MNLI-m"])]
    write_rows(gold / "diagnostic/diagnostic-full.tsv", ["Premise", "Hypothesis", "Label"], rows)
    for name, order in (("a", [E, N, C]), ("b", [C, N, E])):
        numbers = list(map(order.index, ANSWERS["MNLI-m"]))
        write_glue(tmp_path / "runs" / name, {"MNLI-m": numbers, "AX": numbers})
    options = "--gold", gold, "--labels", "hf-datasets", "--labels", "b=fairseq", "--resamples", 100
    result = run("benchmark", "score", "runs/a", "runs/b", *options, "-f", "json").json
    assert result["submissions"][1]["tasks"]["MNLI"]["matched"] == RIGHT["MNLI-m"]
    assert {c["slice"]: c["delta"] for c in result["comparisons"]} == {"MNLI": 0, "AX": 0}
    for file in tmp_path.glob("runs/*/AX.tsv"):
        file.unlink()  # Their reports are slow to write.
    assert run("benchmark", "leaderboard", "runs", *options, "-o", "site").code == 0
    board = json.loads((tmp_path / "site/results.json").read_text())
    assert [s["tasks"] for s in board["submissions"]] == [s["tasks"] for s in result["submissions"]]


@pytest.mark.parametrize(
    ("matched", "mismatched", "beside"),
    [
        ("MNLI-m_val", "MNLI-mm_val", "MNLI-m"),
        ("mnli_m_dev", "mnli_mm_dev", "mnli_m_test"),
        ("mnli/predict_results_mnli", "mnli/predict_results_mnli-mm", "mnli/eval_results"),
        ("mnli_matched", "mnli_mismatched", "mnli_metrics"),
    ],
)
def test_the_dev_predictions_are_found_among_others(gold, tmp_path, matched, mismatched, beside):
    files = {matched: ANSWERS["MNLI-m"], mismatched: ANSWERS["MNLI-mm"], beside: [N] * 30}
    (submission,) = scored(write_glue(tmp_path / "a", files), gold)
    assert submission["tasks"] == {
        "MNLI": {"matched": RIGHT["MNLI-m"], "mismatched": RIGHT["MNLI-mm"]}
    }


def test_predictions_under_the_gold_folder_are_never_the_gold(gold, tmp_path):
    own, other = (
        write_superglue(tmp_path / name, {"WiC_val": SUPER_ANSWERS["WiC"]})
        for name in ("gold/run", "exports/run")
    )
    write_hugging_face(other.parent, SUPER_TASKS, SUPER_TRUTH, "{task}_{split}.parquet")
    for submission, folder in ((own, gold), (other, gold), (other, other.parent)):
        assert scored(submission, folder)[0]["tasks"] == {"WiC": {"accuracy": RIGHT["WiC"]}}
    with pytest.raises(GlueDiagError, match=r"could be .* or .*WiC_val\.jsonl: they differ"):
        scored(own, other.parent)


def test_one_benchmark_does_not_borrow_the_rte_of_the_other(gold):
    (submission,) = scored({"a": SUPER_ANSWERS | {"RTE": ANSWERS["RTE"]}}, gold)
    assert list(submission["tasks"]) == ["CB", "WiC"]


def test_a_task_file_is_read_as_score_reads_it(gold, tmp_path):
    """Logits of three classes under a batch API's ids, last row first, on a two-way task."""
    logits = {E: [2.5, 0.5, -1.5], NOT: [0.5, -1.5, 2.5]}
    rows = [[f"request-{row}", *logits[answer]] for row, answer in enumerate(ANSWERS["RTE"])]
    header = ["custom_id", *(f"logit_{label}" for label in NLI)]
    (submission,) = scored(write_rows(tmp_path / "a/RTE.tsv", header, rows[::-1]).parent, gold)
    assert submission["tasks"] == {"RTE": {"accuracy": RIGHT["RTE"]}}


def test_an_id2label_gives_the_order(gold):
    numbers = list(map([C, N, E].index, ANSWERS["MNLI-m"]))
    [entry] = scored({"a": {"MNLI-m": numbers}}, gold, labels={2: E, 0: C, 1: N})
    assert entry["tasks"] == {"MNLI": {"matched": RIGHT["MNLI-m"]}}
