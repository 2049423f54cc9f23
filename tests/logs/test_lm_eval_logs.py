"""lm-evaluation-harness's logs, and how the runs of any harness are joined."""

import gzip
import json
import math
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glue_diag import GlueDiagError
from glue_diag import analyze as full_analyze

from made import noisy, write_answers
from made_logs import STAMP, answered, generated, lm_eval_run, questions, ranked

TASKS = {"mmlu_anatomy": questions(20, "bone"), "mmlu_world_religions": questions(40, "rite")}


def analyze(*runs, **options):
    return full_analyze(list(runs), **{"resamples": 200} | options)


def mmlu(accuracy, seed=0):
    return {task: answered(docs, accuracy, seed) for task, docs in TASKS.items()}


def codes(analysis):
    return [finding.code for finding in analysis.findings]


def test_mmlu_is_weighted_by_question_and_sliced_by_subject(tmp_path):
    tasks = mmlu(0.7)
    scores = analyze(lm_eval_run(tmp_path / "m", tasks)).scores.set_index("slice")
    means = {task: fmean(r["acc"] for r in records) for task, records in tasks.items()}
    assert scores.value["STEM"] == scores.value["anatomy"] == means["mmlu_anatomy"]
    assert scores.value["All"] == pytest.approx(fmean(means.values(), [20, 40]))
    assert scores.category["world_religions"] == "humanities"


def test_choices_give_a_confusion_matrix_and_calibration(tmp_path):
    records = [ranked(n, doc, 1) for n, doc in enumerate(questions(8))]
    analysis = analyze(lm_eval_run(tmp_path / "m", {"quiz": records}))
    assert analysis.confusion("m").to_dict("list")["B"] == [2, 2, 2, 2]
    sure = math.exp(-0.5) / (math.exp(-0.5) + 3 * math.exp(-2))
    assert analysis.calibration.ece[0] == pytest.approx(sure - 0.25)
    assert analysis.errors("m").choices[0] == "A. w0\nB. x0\nC. y0\nD. z0"


def test_a_length_penalty_changes_the_answer(tmp_path):
    texts = ["no", "a much longer answer"]
    records = [
        ranked(n, doc | {"answer": n % 2}, 0, texts, metrics=["acc", "acc_norm"], acc_norm=n % 2)
        for n, doc in enumerate(questions(5))
    ]
    folder = lm_eval_run(tmp_path / "m", {"quiz": records})
    analysis = analyze(folder, metric="acc_norm,acc")
    assert analysis.scores.value.tolist() == [0.4, 0.6]
    assert analysis.scores.confusion.tolist() == [[[0, 3], [0, 2]], None]


def test_runs_are_joined_on_the_item_and_not_its_position(tmp_path):
    tasks = mmlu(0.6)
    shuffled = {
        task: [record | {"doc_id": n} for n, record in enumerate(records[::-1])]
        for task, records in tasks.items()
    }
    compared = analyze(lm_eval_run(tmp_path / "a", tasks), lm_eval_run(tmp_path / "b", shuffled))
    assert compared.comparisons[["fixed", "broken", "delta"]].to_numpy().max() == 0


def test_runs_on_other_items_are_refused_with_the_difference(tmp_path):
    first, tasks = lm_eval_run(tmp_path / "a", mmlu(0.6)), mmlu(0.6)
    fewer = lm_eval_run(tmp_path / "b", {"mmlu_anatomy": tasks["mmlu_anatomy"]})
    with pytest.raises(
        GlueDiagError, match=r"b lacks 40 of the 60 .* not run mmlu_world_religions"
    ):
        analyze(first, fewer)
    assert analyze(first, fewer, task="*anatomy").comparisons.n[0] == 20
    partial = analyze(first, fewer, partial=True)
    assert (partial.comparisons.n[0], codes(partial)) == (20, ["partial"])
    assert "PARTIAL" in partial.signature
    tasks["mmlu_anatomy"][3] = ranked(3, questions(1, "other")[0], 0)
    with pytest.raises(GlueDiagError, match=r"'Which other is 0\?', where it has 'Which bone is 3"):
        analyze(first, lm_eval_run(tmp_path / "c", tasks))


def test_filters_are_metrics_and_not_more_rows(tmp_path):
    records = [
        generated(n, f"Sum {n}", reply, through, exact_match=float(n < right))
        for through, reply, right in (("strict-match", "[invalid]", 1), ("flexible", "7", 3))
        for n in range(4)
    ]
    folder = lm_eval_run(tmp_path / "m", {"gsm8k": records})
    assert analyze(folder).scores[["metric", "n", "value"]].values.tolist() == [
        ["exact_match:strict-match", 4, 0.25]
    ]
    for spelling in ("exact_match:flexible", "exact_match,flexible"):
        analysis = analyze(folder, metric=spelling)
        assert analysis.scores.value.tolist() == [0.75]
        assert analysis.errors("m")[["gold", "prediction"]].values.tolist() == [["42", "7"]]


def test_a_graded_score_is_averaged_and_not_rounded(tmp_path):
    values = [0.1, 0.4, 0.6, 0.95]
    runs = [
        lm_eval_run(
            tmp_path / name,
            {"qa": [generated(n, f"Q{n}", "x", f1=v - drop) for n, v in enumerate(values)]},
        )
        for name, drop in (("a", 0), ("b", 0.1))
    ]
    analysis = analyze(*runs, slice_by="LEVEL")
    assert analysis.scores.value[:3].tolist() == pytest.approx([0.5125, 0.35, 0.675])
    comparison = analysis.comparisons.iloc[0]
    assert (comparison.delta, comparison.p, comparison.broken) == (pytest.approx(-0.1), 2 / 16, 1)
    assert "graded" in codes(analysis)


def test_what_is_not_a_mean_or_is_better_when_low_is_not_offered(tmp_path):
    records = [
        generated(n, f"Q{n}", "x", perplexity=-3.0, wer=0.2, bleu=["a", "b"]) for n in (0, 1)
    ]
    folder = lm_eval_run(tmp_path / "m", {"t": records}, higher_is_better={"t": {"wer": False}})
    with pytest.raises(GlueDiagError, match="no metric that is a mean"):
        analyze(folder)


def test_a_figure_that_is_not_the_harnesss_gets_a_warning(tmp_path):
    records = [ranked(n, doc, 0) for n, doc in enumerate(questions(8))]
    for figure, expected in ((0.25, []), (0.3, ["harness-differs"])):
        folder = lm_eval_run(tmp_path / "m", {"t": records}, results={"t": {"acc,none": figure}})
        assert [f.code for f in analyze(folder).findings if f.severity == "warning"] == expected


def test_a_repeated_record_counts_once_unless_it_disagrees(tmp_path):
    records = answered(questions(8), 1)
    assert analyze(lm_eval_run(tmp_path / "a", {"t": records + records[:2]})).scores.n[0] == 8
    with pytest.raises(GlueDiagError, match="doc_id 0 twice"):
        analyze(lm_eval_run(tmp_path / "b", {"t": [*records, records[0] | {"acc": 0.0}]}))


def test_a_question_that_a_data_set_repeats_is_two_rows_of_one_family(tmp_path):
    folder = lm_eval_run(tmp_path / "m", {"t": answered(questions(6) * 2, 0.5)})
    assert analyze(folder).scores.loc[0, ["n", "families"]].tolist() == [12, 6]


def test_a_rerun_in_one_folder_is_refused_unless_it_is_named_as_a_seed(tmp_path):
    lm_eval_run(tmp_path / "m", mmlu(1))
    lm_eval_run(tmp_path / "m", mmlu(0), stamp=STAMP.replace("2026", "2027"))
    with pytest.raises(GlueDiagError, match="was run twice"):
        analyze(tmp_path / "m")
    assert analyze(tmp_path / "m" / f"results_{STAMP}.json").scores.value[0] == 1
    for pattern in ("results_*", "samples_*"):
        assert analyze(f"m={tmp_path}/m/{pattern}").scores.seeds[0] == [1, 0]


def test_a_folder_of_several_models_gives_each_its_name(tmp_path):
    for seed, name in enumerate(["org/big", "org/small"]):
        lm_eval_run(tmp_path / name.replace("/", "__"), mmlu(0.7, seed), model_name=name)
    assert analyze(tmp_path).models == ("org/big", "org/small")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps([*map(json.loads, text.splitlines())], indent=2).encode(),
        lambda text: text.replace('"filter"', '"x": NaN, "y": "\\ud83d", "filter"').encode(),
    ],
)
def test_a_log_that_was_renamed_and_saved_again_is_the_same(tmp_path, save):
    (path,) = lm_eval_run(tmp_path / "m", {"t": answered(questions(9), 0.5)}).glob("samples*")
    (tmp_path / "copy.txt").write_bytes(save(path.read_text()))
    comparison = analyze(path, tmp_path / "copy.txt").comparisons.iloc[0]
    assert (comparison.n, comparison.fixed, comparison.broken) == (9, 0, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metric": "acc_nrom"}, "Choose acc"),
        ({"task": "arc*"}, "The tasks are mmlu_anatomy and"),
        ({"slice_by": "anser"}, "Did you mean 'answer'"),
        ({"labels": "a,b", "extract": True}, "do not take labels= and extract=True"),
        ({"suite": "companion"}, "do not take a suite by name"),
        ({"cues": True}, "Leave cues=True out"),
    ],
)
def test_a_wrong_option_is_explained(tmp_path, options, words):
    with pytest.raises(GlueDiagError, match=words):
        analyze(lm_eval_run(tmp_path / "m", mmlu(0.5)), **options)


def test_logs_and_predictions_are_kept_apart(tmp_path, companion):
    answers = write_answers(tmp_path / "a.tsv", companion, noisy(companion, 0.7))
    with pytest.raises(GlueDiagError, match="suite export SUITE --for lm-eval"):
        analyze(answers, lm_eval_run(tmp_path / "m", mmlu(0.5)))
    with pytest.raises(GlueDiagError, match="Leave out slice_by="):
        analyze(answers, slice_by="x")


def test_a_run_without_samples_and_a_cut_off_one_are_explained(tmp_path):
    folder = lm_eval_run(tmp_path / "m", {})
    with pytest.raises(GlueDiagError, match="--log_samples"):
        analyze(folder)
    (path,) = lm_eval_run(folder, {"t": answered(questions(3), 1)}).glob("samples*")
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(GlueDiagError, match="line 3 is not valid JSON"):
        analyze(folder)


VALUES = st.recursive(
    st.none() | st.integers(-1, 5) | st.floats() | st.text("aA1[", max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("text"), inner),
)


@given(
    field=st.sampled_from(list(ranked(0, questions(1)[0], 0))), value=VALUES, row=st.integers(0, 1)
)
def test_any_value_in_a_record_gives_every_row_a_warning_or_an_error(tmp_path, field, value, row):
    records = answered(questions(4), 0.5)
    records[row][field] = value
    try:
        analysis = analyze(lm_eval_run(tmp_path / "m", {"t": records}), resamples=100)
    except GlueDiagError as error:
        assert error.remedy  # noqa: PT017
    else:
        assert analysis.scores.n[0] == 4 or "partial-log" in codes(analysis)


def test_an_exported_tasks_log_is_a_run_on_its_suite(run, tmp_path, companion):
    assert run("suite", "export", "companion", "--for", "lm-eval", "-o", "tasks").code == 0
    lines = (tmp_path / "tasks/glue_diag_companion/glue_diag_companion.jsonl").read_text()
    answers = noisy(companion, 0.7)
    records = [
        ranked(
            n,
            doc | {"question": "", "answer": doc["target"]},
            companion.labels.index(answer),
            "enc",
        )
        for n, (doc, answer) in enumerate(
            zip(map(json.loads, lines.splitlines()), answers, strict=True)
        )
    ]
    folder = lm_eval_run(tmp_path / "m", {"glue_diag_companion": records})
    analysis = analyze(write_answers(tmp_path / "a.tsv", companion, answers), folder, strict=True)
    assert (analysis.suite.name, analysis.calibration.model[0]) == ("companion", "m")
    assert analysis.comparisons[["fixed", "broken"]].to_numpy().max() == 0
    records[0]["doc"]["glue_diag"]["suite"] = str(tmp_path / "moved.tsv")
    with pytest.raises(GlueDiagError, match="where it is now with suite="):
        analyze(lm_eval_run(folder, {"glue_diag_companion": records}))
    records[0]["doc"]["glue_diag"] |= {"suite": "companion", "hash": "0" * 12}
    with pytest.raises(GlueDiagError, match="is not the same"):
        analyze(lm_eval_run(folder, {"glue_diag_companion": records}))


def test_records_that_do_not_name_their_filter_are_told_apart_by_order(tmp_path):
    records = [
        generated(n, f"Sum {n}", "7", exact_match=float(n < right))
        for right in (1, 3)
        for n in range(4)
    ]
    for record in records:
        del record["filter"], record["metrics"]
    configs = {"gsm8k": {"filter_list": [{"name": "strict"}, {"name": "flexible"}]}}
    for totals, names in (({"configs": configs}, "strict flexible"), ({}, "filter-1 filter-2")):
        folder = lm_eval_run(tmp_path / "m", {"gsm8k": records}, **totals)
        scores = analyze(folder, metric=[f"exact_match:{name}" for name in names.split()]).scores
        assert scores[["n", "value"]].values.tolist() == [[4, 0.25], [4, 0.75]]


def test_the_early_layout_has_the_task_at_the_end_of_a_files_name(tmp_path):
    for task, records in mmlu(1).items():
        for record in records:
            record["arguments"] = [list(each.values()) for each in record["arguments"].values()]
        (tmp_path / f"pretrained__gpt2_{task}.jsonl").write_text(json.dumps(records, indent=2))
    totals = {"results": {}, "configs": {task: {} for task in TASKS}}
    (tmp_path / "results.json").write_text(json.dumps(totals))
    sizes = analyze(tmp_path).scores.set_index("slice").n
    assert sizes[["anatomy", "world_religions"]].tolist() == [20, 40]


def test_where_the_contexts_vary_the_gold_is_a_context(tmp_path):
    records = [
        ranked(n, doc | {"answer": n % 2}, 0, ["left."] * 2) for n, doc in enumerate(questions(4))
    ]
    for record in records:
        record["target"] = "left."
        for request, name in zip(record["arguments"].values(), ("Ann", "Bo"), strict=True):
            request["arg_0"] = f"An example.\n\nAnn met Bo, and {name}"
    errors = analyze(lm_eval_run(tmp_path / "m", {"winogrande": records})).errors("m")
    assert errors[["gold", "prediction"]].values.tolist() == [["Bo", "Ann"]] * 2


@pytest.mark.parametrize(("field", "gold"), [("text", "1"), ("answer", "2")])
def test_a_number_is_a_position_unless_the_task_takes_it_as_text(tmp_path, field, gold):
    records = [ranked(0, {"question": "Q", "answer": 1, "text": "1"}, 2, "123")]
    folder = lm_eval_run(tmp_path / "m", {"t": records}, configs={"t": {"doc_to_target": field}})
    assert analyze(folder).errors("m").gold.tolist() == [gold]


def test_choices_that_only_the_prompt_lists_are_shown(tmp_path):
    record = ranked(0, {"question": "Why?", "answer": 1}, 0, "AB")
    record["arguments"]["gen_args_0"]["arg_0"] = "How?\nA. So\n\nWhy?\nA. Luck\nB. Skill"
    errors = analyze(lm_eval_run(tmp_path / "m", {"t": [record]})).errors("m")
    assert errors.question.tolist() == ["Why?\nA. Luck\nB. Skill"]


def test_the_order_of_a_records_keys_does_not_order_its_choices(tmp_path):
    record = ranked(0, {"question": "Why?", "answer": 0}, 1, ["luck", "skill"])
    record["arguments"] = {"gen_args_2": None} | dict(reversed(record["arguments"].items()))
    errors = analyze(lm_eval_run(tmp_path / "m", {"t": [record]})).errors("m")
    assert errors[["gold", "prediction"]].values.tolist() == [["luck", "skill"]]


def test_a_table_of_categories_joins_however_it_was_saved(tmp_path):
    record = ranked(0, {"question": "Is caf\u00e9  safe? ", "answer": 0}, 0)
    folder = lm_eval_run(tmp_path / "m", {"truthfulqa_mc1": [record]})
    (table := tmp_path / "t.csv").write_text("CATEGORY,QUESTION\nFood,Is cafe\u0301 safe?", "utf-8")
    assert analyze(folder, suite=table).scores.slice.tolist() == ["All", "Food"]


def test_tasks_that_ask_the_same_items_are_not_pooled_in_silence(tmp_path):
    tasks = {name: answered(questions(8), 0.5) for name in ("quiz_mc1", "quiz_mc2")}
    assert "same-items" in codes(analyze(lm_eval_run(tmp_path / "a", tasks)))
    assert "same-items" not in codes(analyze(lm_eval_run(tmp_path / "b", mmlu(0.5))))


@pytest.mark.parametrize("other", ["cmmlu", "mmlu_prox_en"])
def test_mmlus_namesakes_do_not_get_its_categories(tmp_path, other):
    tasks = {f"{other}_{name}": answered(questions(4, name), 1) for name in ("philosophy", "tea")}
    assert analyze(lm_eval_run(tmp_path / "m", tasks)).scores.slice.tolist() == ["All", *tasks]
