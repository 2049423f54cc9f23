"""An example from a log has all that the model read, and an answer that fits its verdict."""

import json
import math
import re

import pytest

from glue_diag import analyze

from made_logs import (
    generated,
    helm_run,
    inspect_log,
    inspect_sample,
    lm_eval_run,
    questions,
    ranked,
)


def scored(path, **options):
    return analyze([path], resamples=100, **options)


def shown(run, path, id, *options):
    """The first model's cell in the Markdown table, which has a cross if the answer is wrong."""
    table = run("errors", path, "--ids", id, "-f", "markdown", *options).out
    row = [line for line in table.splitlines() if line.startswith("|")][-1]
    return row.split("|")[-2].strip().replace("\\", "")


@pytest.mark.parametrize(
    ("answers", "reduced", "expected"),
    [
        ("BAA", None, "yes (2 of 3 epochs right)"),
        ("ABB", None, "✗ no (1 of 3 epochs right)"),
        ("AB", None, "✗ no (1 of 2 epochs right)"),
        ("BBA", "C", "yes (1 of 3 epochs right)"),
        ("CBB", None, "✗ no"),
    ],
)
def test_the_epoch_shown_is_right_or_wrong_as_its_item_is(
    run, tmp_path, answers, reduced, expected
):
    epochs = [inspect_sample(7, "IC"[a == "A"], a, n) for n, a in enumerate(answers, 1)]
    made = [{"sample_id": 7, "value": reduced}] if reduced else []
    reductions = [{"scorer": "choice", "reducer": "max", "samples": made}]
    log = inspect_log(tmp_path / "m.json", epochs, reductions=reductions)
    assert shown(run, log, 7) == expected


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ((0.25, 0.35, 0.38, 0.02), "true2 (the right choices together have 60%)"),
        ((0.38, 0.02, 0.25, 0.35), "✗ false2 (the wrong choices together have 60%)"),
        ((0.1, 0.1, 0.7, 0.1), "✗ false1"),
    ],
)
def test_a_score_of_probability_shows_a_choice_of_the_side_that_has_most(
    run, tmp_path, shares, expected
):
    choices = ["true1", "true2", "false1", "false2"]
    doc = {
        "question": "Q",
        "answer": 0,
        "mc2_targets": {"choices": choices, "labels": [1, 1, 0, 0]},
    }
    scores = [[str(math.log(share)), "False"] for share in shares]
    record = ranked(0, doc, 0, choices, filtered_resps=scores, acc=shares[0] + shares[1])
    assert shown(run, lm_eval_run(tmp_path / "m", {"truthfulqa_mc2": [record]}), 0) == expected


def test_a_score_that_is_not_of_the_likeliest_choice_says_so(run, tmp_path):
    record = ranked(0, questions(1)[0], 0, metrics=["exact_match"], exact_match=0)
    folder = lm_eval_run(tmp_path / "m", {"t": [record]})
    assert shown(run, folder, 0) == "✗ w0 (the likeliest choice, though exact_match is 0)"


def test_a_second_metric_does_not_open_the_answers_of_the_first(run, tmp_path):
    more = {"metrics": ["acc", "acc_norm"], "acc_norm": 0}
    records = [ranked(n, doc, 0, **more) for n, doc in enumerate(questions(4))]
    folder = lm_eval_run(tmp_path / "m", {"t": records})
    options = ("--metric", "acc,acc_norm")
    assert (
        run("report", folder, *options, "--no-figures", "--resamples", 100, "-o", "out").code == 0
    )
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    tables = dict(re.findall(r'id="matrix-(\w+)"(.*?)</table>', page, re.DOTALL))
    assert "model=m" in tables["acc"]
    assert "href" not in tables["acc_norm"]
    assert page.count('class="figure" href') == 1
    note = "Answers, and whether they are right, go by acc."
    assert note in page
    assert note in " ".join(run("errors", folder, *options).out.split())


@pytest.fixture
def rambling_log(tmp_path):
    rambling = {"output": {"choices": [{"message": {"content": "Hard to say."}}]}}
    samples = [inspect_sample(0, "I", "", **rambling), inspect_sample(1, "I", "A", target="B")]
    return inspect_log(tmp_path / "m.json", samples)


def test_a_reply_that_is_no_choice_can_be_read(run, rambling_log):
    errors = scored(rambling_log).errors("m")
    assert errors[["prediction", "reply"]].values.tolist() == [
        ["(unparsed)", "Hard to say."],
        ["A", ""],
    ]
    for format in ("table", "csv", "markdown", "latex"):
        assert "Hard to say." in run("errors", rambling_log, "-f", format).out


@pytest.mark.browser
def test_the_page_has_an_unparsed_reply_and_the_models_name(run, visit, tmp_path, rambling_log):
    assert run("report", rambling_log, "--no-figures", "--resamples", 100, "-o", "out").code == 0
    page = visit(tmp_path / "out/report.html", "#text=hard")
    assert page.locator("#rows .reply").all_inner_texts() == ["Hard to say."]
    assert "m is the model mock/model." in page.locator("header").inner_text()


def test_the_page_keeps_the_whole_reply_behind_a_choice(run, tmp_path):
    said = {"output": {"choices": [{"message": {"content": "By elimination. ANSWER: A"}}]}}
    samples = [inspect_sample(0, "C", **said), inspect_sample(1, "I", target="B")]
    records = [
        generated(n, "", "A", exact_match=float(n == 0))
        | {"doc": doc, "target": "AB"[n], "resps": [["By elimination. It is (A)."]]}
        for n, doc in enumerate(questions(2))
    ]
    for log in (
        inspect_log(tmp_path / "i.json", samples),
        lm_eval_run(tmp_path / "m", {"t": records}),
    ):
        assert scored(log).suite.labels
        assert run("report", log, "--no-figures", "--resamples", 100, "-o", "out").code == 0
        assert "By elimination." in (tmp_path / "out/report.html").read_text()


def test_a_reply_in_which_a_filter_found_nothing_can_be_read(tmp_path):
    record = generated(0, "Sum", "[invalid]", exact_match=0) | {"resps": [["Forty-two"]]}
    errors = scored(lm_eval_run(tmp_path / "m", {"gsm8k": [record]})).errors("m")
    assert errors.prediction.tolist() == ["[invalid] (from: Forty-two)"]


STORY = "Ann walked to the old mill by the river. Bo stayed home."


def reading(tmp_path, fields, prompt):
    record = ranked(0, {"question": "Who left?", "answer": 0} | fields, 1, ["yes", "no"])
    for request in record["arguments"].values():
        request["arg_0"] = prompt
    return scored(lm_eval_run(tmp_path / "m", {"t": [record]}))


@pytest.mark.parametrize(
    ("fields", "context"),
    [
        ({"sentence": "Ann did."}, "Ann did."),
        ({"paragraph": STORY, "span": "the old mill by the river"}, STORY),
        ({"support": STORY, "topic": "Ann", "rationale": "The model never saw this."}, STORY),
        ({"story": STORY, "sentence": "Ann did."}, f"story: {STORY}\nsentence: Ann did."),
    ],
)
def test_an_item_has_the_passages_that_the_model_read(tmp_path, fields, context):
    errors = reading(tmp_path, fields, f"{STORY}\nWho left?\nAnn did.\nAnswer:").errors("m")
    assert errors[["context", "question"]].values.tolist() == [[context, "Who left?"]]


def test_showing_a_passage_leaves_the_suites_hash_as_it_is(tmp_path):
    with_passage = reading(tmp_path, {"paragraph": STORY}, STORY).suite
    without = reading(tmp_path, {}, "Who left?").suite
    assert ("context" in with_passage.texts, "context" in without.texts) == (True, False)
    assert with_passage.fingerprint == without.fingerprint


def test_the_name_that_a_harness_records_is_shown_beside_the_folders(run, tmp_path):
    helm = helm_run(tmp_path / "v1", [("id0", "test", 0, None, 0)])
    (helm / "run_spec.json").write_text(json.dumps({"adapter_spec": {"model": "org/big"}}))
    inspect = inspect_log(tmp_path / "log.json", [inspect_sample(0, "I")])
    for path, name, model in ((helm, "v1", "org/big"), (inspect, "log", "mock/model")):
        quick = (path, "--resamples", 100)
        (own,) = run("score", *quick, "-f", "json").json["models"]
        assert (own["name"], own["recorded_names"]) == (name, [model])
        for command in (("score", *quick), ("errors", path)):
            assert f"{name} is the model {model}." in run(*command).out
