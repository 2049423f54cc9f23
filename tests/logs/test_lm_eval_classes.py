"""lm-evaluation-harness's (gold, answer) pairs as classes, against scikit-learn."""

import random

import pytest
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

from glue_diag import GlueDiagError
from glue_diag import analyze as full_analyze

from made_logs import answered, classified, generated, lm_eval_run, questions

THREE = ("True", "Neither", "False")


def analyze(*runs, **options):
    return full_analyze(list(runs), resamples=200, **options)


def labels(classes=2, seed=0):
    """Unequal gold classes, and answers that are mostly right."""
    golds = [min(n % (classes + 1), classes - 1) for n in range(40)]
    dice = random.Random(seed)
    return golds, [gold if dice.random() < 0.6 else dice.randrange(classes) for gold in golds]


def values(analysis):
    overall = analysis.scores[analysis.scores.slice == "All"]
    return dict(zip(overall.metric, overall.value, strict=True))


@pytest.mark.parametrize(("choices", "name"), [(("no", "yes"), "mcc"), (THREE, "r3")])
def test_a_task_with_only_mcc_is_scored_by_it(tmp_path, choices, name):
    pairs = labels(len(choices))
    analysis = analyze(lm_eval_run(tmp_path / "m", {"t": classified(*pairs, choices)}), strict=True)
    assert values(analysis) == {name: pytest.approx(matthews_corrcoef(*pairs))}
    assert analysis.scores.accuracy[0] == pytest.approx(accuracy_score(*pairs))
    assert set(analysis.errors("m").gold) == set(choices)


def test_f1_is_of_the_second_choice_and_accuracy_stays_the_default(tmp_path):
    pairs = labels()
    folder = lm_eval_run(tmp_path / "m", {"mrpc": classified(*pairs, metrics=["acc", "f1"])})
    plain = analyze(folder)
    assert values(plain) == {"acc": pytest.approx(accuracy_score(*pairs))}
    assert "can pick f1" in plain.findings[0].message
    assert values(analyze(folder, metric="f1,acc,macro_f1")) == pytest.approx(
        {
            "f1": f1_score(*pairs),
            "acc": accuracy_score(*pairs),
            "macro_f1": f1_score(*pairs, average="macro"),
        }
    )


def test_two_runs_are_compared_by_r3_though_the_harness_logged_only_acc(tmp_path):
    old, new = labels(3, seed=1), labels(3, seed=2)
    runs = [
        lm_eval_run(tmp_path / name, {"mnli": classified(*pairs, THREE, ["acc"])})
        for name, pairs in (("old", old), ("new", new))
    ]
    delta = analyze(*runs, metric="r3").comparisons.delta[0]
    assert delta == pytest.approx(matthews_corrcoef(*new) - matthews_corrcoef(*old))


@pytest.mark.parametrize("choices", [("no", "yes"), THREE])
def test_a_figure_by_class_is_checked_against_the_harnesss(tmp_path, choices):
    pairs = labels(len(choices))
    for error, expected in ((0, []), (0.01, ["harness-differs"])):
        results = {"t": {"mcc,none": matthews_corrcoef(*pairs) + error}}
        folder = lm_eval_run(tmp_path / "m", {"t": classified(*pairs, choices)}, results=results)
        assert [f.code for f in analyze(folder).findings if f.severity == "warning"] == expected


def test_cola_is_pooled_with_other_tasks_by_accuracy_and_not_called_glue(tmp_path):
    cola, mnli = labels(), labels(3)
    tasks = {"cola": classified(*cola), "mnli": classified(*mnli, THREE, ["acc"])}
    analysis = analyze(lm_eval_run(tmp_path / "m", tasks))
    scores = analysis.scores.set_index("slice").value
    assert scores[["cola", "mnli"]].tolist() == [accuracy_score(*cola), accuracy_score(*mnli)]
    assert {"main-metric", "not-glue-score"} <= {f.code for f in analysis.findings}
    with pytest.raises(GlueDiagError, match="counts the classes of cola"):
        analyze(tmp_path / "m", metric="mcc")


@pytest.mark.parametrize(
    ("choices", "aggregation"), [(THREE, None), (("no", "yes"), "def weighted_f1(items): ...")]
)
def test_an_f1_that_a_task_averages_in_its_own_way_is_not_offered(tmp_path, choices, aggregation):
    records = classified(*labels(len(choices)), choices, ["acc", "f1"])
    configs = {"cb": {"metric_list": [{"metric": "f1", "aggregation": aggregation}]}}
    with pytest.raises(GlueDiagError, match=r"'f1'(.|\n)*Choose acc"):
        analyze(lm_eval_run(tmp_path / "m", {"cb": records}, configs=configs), metric="f1")


def test_an_f1_for_each_item_stays_a_mean(tmp_path):
    records = [r | {"f1": 0.25} for r in classified(*labels(), metrics=["acc", "f1"])]
    assert values(analyze(lm_eval_run(tmp_path / "m", {"t": records}), metric="f1")) == {"f1": 0.25}


def test_pairs_that_are_not_the_gold_and_the_likeliest_choice_are_not_classes(tmp_path):
    written = [generated(n, f"Q{n}", "x", f1=[n % 2, 1]) for n in range(4)]
    with pytest.raises(GlueDiagError, match="no metric that is a mean"):
        analyze(lm_eval_run(tmp_path / "a", {"multirc": written}))
    records = classified([0, 1, 1], [0, 1, 0])
    records[2]["mcc"] = [1, 1]
    with pytest.raises(GlueDiagError, match="mcc of doc_id 2 is not"):
        analyze(lm_eval_run(tmp_path / "b", {"t": records}))


def test_choices_that_differ_between_items_are_not_classes(tmp_path):
    with pytest.raises(GlueDiagError, match="Choose acc"):
        analyze(lm_eval_run(tmp_path / "m", {"t": answered(questions(8), 0.5)}), metric="mcc")


def test_classes_are_never_counted_on_another_metrics_answers(tmp_path):
    pairs = labels()
    records = [
        record | {"acc_norm": float(record["doc"]["label"]), "metrics": ["acc", "acc_norm", "mcc"]}
        for record in classified(*pairs, ("no", "yes, of course"), ["acc", "mcc"])
    ]
    folder = lm_eval_run(tmp_path / "m", {"t": records})
    with pytest.raises(GlueDiagError, match="Put mcc first"):
        analyze(folder, metric="acc_norm,mcc")
    figure = values(analyze(folder, metric="mcc,acc_norm"))["mcc"]
    assert figure == pytest.approx(matthews_corrcoef(*pairs))
