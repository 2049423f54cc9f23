"""Inspect AI's and HELM's logs."""

import json
import sys

import pytest

from glue_diag import GlueDiagError, analyze

from made_logs import helm_run, inspect_log, inspect_sample

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def overall(*paths, **options):
    return analyze(list(paths), resamples=200, **options).scores.iloc[0]


def test_inspects_grades_have_their_values(tmp_path):
    values = ["C", "I", "P", "N", True, "yes", "0.25", 1]
    log = inspect_log(tmp_path / "m.json", [inspect_sample(*each) for each in enumerate(values)])
    assert overall(log).value == 4.75 / 8


def test_epochs_count_once_under_the_logs_reducer(tmp_path):
    samples = [
        inspect_sample(id, value, epoch=epoch)
        for id, values in enumerate(["CC", "CI", "II"])
        for epoch, value in enumerate(values, 1)
    ]
    assert overall(inspect_log(tmp_path / "mean.json", samples))[["n", "value"]].tolist() == [
        3,
        0.5,
    ]
    best = [{"sample_id": id, "value": value} for id, value in enumerate("CCI")]
    reductions = [{"scorer": "choice", "reducer": "max", "samples": best}]
    assert (
        overall(inspect_log(tmp_path / "max.json", samples, reductions=reductions)).value == 2 / 3
    )


def test_a_failed_sample_is_left_out_with_a_warning(tmp_path):
    samples = [inspect_sample(0, "C"), inspect_sample(1, "I"), inspect_sample(2, "C", scores=None)]
    log = inspect_log(tmp_path / "m.json", samples)
    assert overall(log).value == 0.5
    with pytest.raises(GlueDiagError, match=r"partial-log.*\(2 of 3\)"):
        overall(log, strict=True)


def test_a_score_with_parts_gives_a_metric_for_each(tmp_path):
    log = inspect_log(tmp_path / "m.json", [inspect_sample(0, {"loose": "C", "strict": "I"})])
    assert [overall(log, metric=f"choice:{part}").value for part in ("loose", "strict")] == [1, 0]


def test_shuffled_choices_and_ids_are_still_the_same_items(tmp_path):
    def samples(order, ids):
        return [
            inspect_sample(
                id, "CI"[gold != "x"], "ABC"[order.index("x")], input=gold,
                choices=list(order), target="ABC"[order.index(gold)],
            )
            for id, gold in zip(ids, "xyz", strict=True)
        ]  # fmt: skip

    logs = [
        inspect_log(tmp_path / f"{order}.json", samples(order, ids))
        for order, ids in (("xyz", (1, 2, 3)), ("zxy", (3, 1, 2)))
    ]
    analysis = analyze(logs, resamples=200)
    assert analysis.confusion("zxy").equals(analysis.confusion("xyz"))
    assert analysis.confusion("zxy")["x"].tolist() == [1, 1, 1]


def test_a_zstd_eval_file_is_read_and_a_cut_off_one_is_refused(tmp_path):
    header = json.loads(inspect_log(tmp_path / "h.json", None).read_text())
    long = {"input": "attachment://k", "attachments": {"k": "A long question"}}
    with zipfile.ZipFile(path := tmp_path / "m.eval", "w", zipfile.ZIP_ZSTANDARD) as file:
        file.writestr("header.json", json.dumps(header))
        file.writestr("samples/1_epoch_1.json", json.dumps(inspect_sample(1, "I", "B", **long)))
    errors = analyze([path], resamples=100).errors("m")
    assert errors[["question", "gold", "prediction"]].values.tolist() == [
        ["A long question", "yes", "no"]
    ]
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(GlueDiagError, match=r"cannot be read as an \.eval log"):
        analyze([path])


def test_helms_trials_are_seeds_and_its_other_copies_are_left_out(tmp_path):
    entries = [(f"id{n}", "test", trial, None, n <= trial) for n in range(4) for trial in (0, 1)]
    entries += [("id0", "test", 0, {"name": "typos"}, 0), ("id9", "valid", 0, None, 1)]
    folder = helm_run(tmp_path / "m", entries)
    assert overall(folder)[["metric", "n", "seeds"]].tolist() == ["exact_match", 4, [0.25, 0.5]]
    with pytest.raises(GlueDiagError, match="It has test and valid"):
        overall(folder, split="train")


def test_two_harnesses_are_not_compared(tmp_path):
    logs = [
        helm_run(tmp_path / "a", [("id0", "test", 0, None, 1)]),
        inspect_log(tmp_path / "b.json", [inspect_sample(0, "C")]),
    ]
    with pytest.raises(GlueDiagError, match=r"logs of HELM .* and Inspect AI"):
        overall(*logs)


def test_a_word_among_inspects_grades_is_wrong_and_not_left_out(tmp_path):
    samples = [inspect_sample(*each) for each in enumerate(["C", "unsure", "I", "C"])]
    assert overall(inspect_log(tmp_path / "m.json", samples), strict=True).value == 0.5


def test_several_letters_are_spelt_out(tmp_path):
    log = inspect_log(tmp_path / "m.json", [inspect_sample(7, "I", "A, B", target="AC")])
    errors = analyze([log], resamples=100).errors("m")
    assert errors[["gold", "prediction"]].values.tolist() == [["yes; 7", "yes; no"]]


def test_samples_with_one_prompt_are_told_apart_by_their_ids(tmp_path):
    def log(name, ids):
        same = {"input": "What is in the picture?", "choices": None}
        return inspect_log(tmp_path / name, [inspect_sample(id, "C", **same) for id in ids])

    assert overall(log("a.json", range(5))).families == 5
    with pytest.raises(GlueDiagError, match="different items"):
        overall(log("a.json", range(5)), log("b.json", range(5, 10)))


def test_helms_scenarios_share_no_items_for_sharing_ids(tmp_path):
    for name in ("hellaswag", "piqa"):
        folder = helm_run(tmp_path / name, [(f"id{n}", "valid", 0, None, n % 2) for n in range(4)])
        (folder / "run_spec.json").write_text(json.dumps({"name": f"commonsense:dataset={name}"}))
    assert overall(tmp_path, strict=True)[["n", "families"]].tolist() == [8, 8]


@pytest.mark.parametrize(("name", "offered"), [("answer_f1", True), ("wer_score", False)])
def test_helms_error_rates_are_not_offered(tmp_path, name, offered):
    (path,) = helm_run(tmp_path / "m", [("id0", "test", 0, None, 1)]).iterdir()
    path.write_text(path.read_text().replace("num_prompt_tokens", name))
    findings = analyze([path], resamples=100).findings
    assert any(name in finding.message for finding in findings) == offered


def scenario(folder, group, **scores):
    """A HELM run of one instance, whose exact_match is 0."""
    (path,) = helm_run(folder, [("id0", "test", 0, None, 0)]).iterdir()
    entries = json.loads(path.read_text())
    for name, value in scores.items():
        stat = {"name": {"name": name, "split": "test"}, "count": 1, "mean": value}
        entries[0]["stats"].append(stat)
    path.write_text(json.dumps(entries))
    spec = {"name": f"{folder.name}:model=org_m", "groups": [group], "adapter_spec": {}}
    (folder / "run_spec.json").write_text(json.dumps(spec))
    return folder


@pytest.mark.parametrize(
    ("group", "main"),
    [
        ("narrative_qa", "f1_score"),
        ("boolq", "quasi_exact_match"),
        ("gsm", "final_number_exact_match"),
        ("gsm", "exact_match_indicator"),
    ],
)
def test_helms_default_is_the_scenarios_main_metric(tmp_path, group, main):
    folder = scenario(tmp_path / "m", group, rouge_l=0.5, **{main: 1})
    assert overall(folder, strict=True)[["metric", "value"]].tolist() == [main, 1]


def test_a_schema_that_helm_wrote_names_the_main_metric_of_ones_own_scenario(tmp_path):
    folder = scenario(tmp_path / "m", "mine", rouge_l=0.5)
    assert overall(folder, strict=True).metric == "exact_match"
    groups = [{"name": "all"}, {"name": "mine", "environment": {"main_name": "rouge_l"}}]
    (tmp_path / "schema.json").write_text(json.dumps({"run_groups": groups}))
    assert overall(folder, strict=True).metric == "rouge_l"


@pytest.mark.parametrize("groups", [["lex_glue"], ["mmlu", "narrative_qa"]])
def test_a_default_that_is_not_the_main_metric_gets_a_warning(tmp_path, groups):
    for group in groups:
        scenario(tmp_path / group, group, f1_score=1)
    with pytest.raises(GlueDiagError, match=rf"main-metric.* for {groups[-1]}"):
        overall(tmp_path, strict=True)
    assert overall(tmp_path, strict=True, metric="f1_score").value == 1
