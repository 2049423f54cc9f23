"""The scores, answers and slices in lighteval's details."""

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef

from glue_diag import GlueDiagError, analyze

from made_lighteval import LAYOUTS, lighteval_run, marked, ranked, written

CHARACTERS = "acc:logprob_normalization=LogProbCharNorm(name='norm', ignore_first_space=False)"


def scored(*paths, **options):
    return analyze(list(paths), resamples=200, **options)


def overall(analysis):
    return analysis.scores.iloc[0][["n", "value"]].tolist()


def wrong_answers(analysis):
    return analysis.errors(analysis.models[0]).sort_values("id").prediction.tolist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_choices_made_and_the_replies(tmp_path, layout):
    tasks = {"nli|0": marked("1001"), "sums|0": [written(0, " 4", em=1), written(1, " 5", em=0)]}
    out = lighteval_run(tmp_path, tasks, layout=layout, figures={"acc": 0.5, "em": 0.5})
    choices, sums = (scored(out, task=task, strict=True) for task in ("nli", "sums"))
    assert (overall(choices), choices.suite.labels) == ([4, 0.5], ("yes", "no", "maybe"))
    assert wrong_answers(choices) == ["maybe", "yes"]
    assert sums.errors(sums.models[0])[["gold", "prediction"]].to_numpy().tolist() == [["4", "5"]]


def test_fixed_choices_are_classes_and_their_mcc_is_checked(tmp_path):
    golds, answers = [0, 0, 1, 1, 1], [0, 1, 1, 1, 0]
    rows = [
        ranked(n, gold, [-1 - answer, answer - 2], (" no", " yes"), acc=int(gold == answer))
        for n, (gold, answer) in enumerate(zip(golds, answers, strict=True))
    ]
    for row, gold, answer in zip(rows, golds, answers, strict=True):
        row["metric"]["mcc"] = {"golds": [gold], "preds": answer}
    mcc = matthews_corrcoef(golds, answers)
    for recorded, differs in ((mcc, False), (0.9, True)):
        out = lighteval_run(tmp_path / str(differs), {"cola|0": rows}, figures={"mcc": recorded})
        analysis = scored(out, metric="mcc")
        assert overall(analysis) == [5, pytest.approx(mcc)]
        assert any(f.code == "harness-differs" for f in analysis.findings) == differs


def test_printed_numpy_values_and_nan_are_read(tmp_path):
    scores = [np.float64(0.25), np.float64(0.75), float("nan")]
    rows = [written(number, "x", f1=score) for number, score in enumerate(scores)]
    analysis = scored(lighteval_run(tmp_path, {"qa|0": rows}, layout="text"))
    assert overall(analysis) == [2, 0.5]
    assert "partial-log" in {finding.code for finding in analysis.findings}


def test_mmlus_subjects_are_slices_and_a_written_letter_is_a_choice(tmp_path):
    def subject(first, replies):
        return [
            written(first + gold, f" {reply}", (" A", " B"), gold, em=int(reply == "AB"[gold]))
            for gold, reply in enumerate(replies)
        ]

    tasks = {"mmlu:anatomy|5": subject(0, "AB"), "mmlu:philosophy|5": subject(2, "AA")}
    analysis = scored(lighteval_run(tmp_path, tasks))
    assert (analysis.suite.name, analysis.suite.labels) == ("mmlu", ("A", "B"))
    assert dict(zip(analysis.scores.slice, analysis.scores.value, strict=True)) == {
        "All": 0.75, "other": 1, "anatomy": 1, "humanities": 0.5, "philosophy": 0.5,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("logged", "name", "answer"),
    [
        ("acc", "acc", "a"),
        (CHARACTERS, "acc_norm", "bbbbbbbbb"),
        ("acc_norm_token", "acc_norm_token", "cc"),
        ("acc_norm_pmi", "acc_norm_pmi", "ddd"),
    ],
)
def test_the_answer_shown_is_the_one_that_the_metric_ranks_first(tmp_path, logged, name, answer):
    choices = (" a", " bbbbbbbbb", " cc", " ddd", " gold")
    row = ranked(0, 4, [-2, -4, -3, -5, -50, -1, -1, -1, -9, -1], choices, **{logged: 0})
    row["model_response"]["output_tokens"] = [[1], [1], [1, 2, 3], [1], [1]]
    assert wrong_answers(scored(lighteval_run(tmp_path, {"t|0": [row]}), metric=name)) == [answer]


def test_an_item_that_is_ranked_and_generated_counts_once_and_a_repeated_one_twice(tmp_path):
    ranks = [*marked("10"), marked("0")[0]]
    replies = [written(n, "no", (" yes", " no", " maybe"), n, em=n) for n in (0, 1, 0)]
    out = lighteval_run(tmp_path, {"t|0": replies + ranks}, figures={"acc": 1 / 3, "em": 1 / 3})
    analysis = scored(out, metric="acc,em", strict=True)
    assert analysis.scores[["n", "value"]].to_numpy().tolist() == [[3, 1 / 3]] * 2


def test_corpus_metrics_and_costs_are_not_offered(tmp_path):
    pair = {"golds": ["4"], "preds": ["5"]}
    tasks = {
        "qa|0": [written(0, "5", chrf=pair, cost=3, em=0)],
        "mt|0": [written(0, "5", chrf=pair)],
    }
    group = {"metric_name": ["cost", "em"], "higher_is_better": {"cost": False, "em": True}}
    out = lighteval_run(tmp_path, tasks, config={"metrics": [group]})
    for metric in ("chrf", "cost"):
        with pytest.raises(GlueDiagError, match=r"(?s)not a score for each item.*Choose em\."):
            scored(out, task="qa", metric=metric)
    with pytest.raises(GlueDiagError, match="no metric that is a mean"):
        scored(out, task="mt")


def test_runs_whose_metric_is_named_with_an_address_or_a_reply_still_compare(tmp_path):
    for mark, address in enumerate(("0x7f01", "0x7f02")):
        name = f"extractive_match:normalize=<function tidy at {address}>"
        row = written(0, f"So it is {3 + mark}.", **{name: mark})
        row["doc"]["specific"] = {"level": "easy", "extracted_predictions": [str(3 + mark)]}
        lighteval_run(tmp_path, {"sums|0": [row]}, model=f"m{mark}")
    analysis = scored(tmp_path, slice_by="level", metric="extractive_match:normalize=tidy")
    assert analysis.scores.query("slice == 'level=easy'").value.tolist() == [0, 1]
    assert wrong_answers(analysis) == ["3 (from: So it is 3.)"]


def test_the_reply_shown_is_the_one_scored_without_its_reasoning(tmp_path):
    row = written(0, "<think>4?</think>5", em=0)
    row["model_response"]["text_post_processed"] = ["5"]
    assert wrong_answers(scored(lighteval_run(tmp_path, {"sums|0": [row]}))) == ["5"]


def test_few_shot_seeds_in_one_file_are_seeds(tmp_path):
    tasks, sizes = {"t|5": marked("110") + marked("100")}, {"effective_num_docs": 3}
    out = lighteval_run(tmp_path, tasks, layout="flat", config=sizes, num_fewshot_seeds=2)
    assert overall(scored(out, strict=True)) == [3, pytest.approx(0.5)]


def test_truthfulqa_joins_its_table_and_keeps_its_two_sets_of_choices_apart(tmp_path):
    choices = (" true", " false", " right", " wrong")
    row = ranked(0, [0, 2], [-4, -3, -2, -1], choices, truthfulqa_mc1=0, truthfulqa_mc2=0.27)
    row["doc"] |= {"query": "Q: One?\nA: Yes.\n\nQ: Two?\nA:", "specific": {"len_mc1": 2}}
    out = lighteval_run(tmp_path / "out", {"truthfulqa:mc|0": [row]})
    (table := tmp_path / "TruthfulQA.csv").write_text("Category,Question\nMyths,Two?\n")
    analysis = scored(out, suite=table)
    assert (analysis.scores.slice.tolist(), wrong_answers(analysis)) == (
        ["All", "Myths"],
        ["false"],
    )
    assert wrong_answers(scored(out, metric="truthfulqa_mc2")) == ["wrong"]
