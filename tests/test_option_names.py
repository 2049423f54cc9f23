"""Messages name keywords in the library, flags in a command, and only options that exist there."""

import re

import pandas as pd
import pytest

import glue_diag
from glue_diag import GlueDiagError, analyze, plot

from made import gold_of, noisy, write_answers, write_rows

FLAG = re.compile(r"(?<![\w-])--[a-z]")
CODES = {"entailment": 0, "neutral": 1, "contradiction": 2}


def refusal(call, *arguments, **keywords):
    with pytest.raises(GlueDiagError) as raised:
        call(*arguments, **keywords)
    return str(raised.value)


def frame(suite, answers, **more):
    return pd.DataFrame({"index": suite.ids, "prediction": answers, **more})


def with_first(suite, answer):
    return [answer, *gold_of(suite)[1:]]


@pytest.mark.parametrize(
    ("make", "keywords", "named"),
    [
        (lambda s: frame(s, gold_of(s))[:-3], {}, "partial=True"),
        (lambda s: gold_of(s)[:-3], {}, "by_order=True and partial=True"),
        (lambda s: [CODES[x] for x in gold_of(s)], {}, 'labels="entailment,neutral,contradiction"'),
        (lambda s: with_first(s, ""), {}, "extract=True"),
        (lambda s: with_first(s, "zebra"), {}, 'labels="zebra:LABEL"'),
        (lambda s: with_first(s, "not_entailment"), {}, "two_way=True"),
        (lambda s: [f"It is {x}, I think." for x in gold_of(s)], {}, "extract=True"),
        (lambda s: frame(s, gold_of(s), pred=noisy(s, 0.5)), {}, 'column=["prediction", "pred"]'),
        (lambda s: frame(s, gold_of(s)), {"id_column": "key"}, "id_column="),
        (lambda s: frame(s, gold_of(s)), {"column": "answer"}, "column="),
        (lambda s: ["neutral"] * len(s), {"strict": True}, "strict=True"),
        (gold_of, {"labels": "e,n,x"}, "labels="),
        (gold_of, {"labels": {"other": "e,n,c"}}, "labels="),
        (gold_of, {"baseline": "other"}, "baseline="),
        (gold_of, {"slice_by": "topic", "split": "dev"}, "split= and slice_by="),
        (gold_of, {"resamples": 5}, "resamples="),
        (gold_of, {"seed": -1}, "seed="),
        (gold_of, {"confidence": 95}, "confidence="),
    ],
)
def test_analyze_names_keywords(companion, make, keywords, named):
    message = refusal(analyze, {"m": make(companion)}, companion, **{"resamples": 100} | keywords)
    assert named in message
    assert not FLAG.search(message)


def test_findings_and_later_steps_name_keywords(companion):
    runs = {"a": noisy(companion, 0.8), "b": noisy(companion, 0.8, 1)}
    few = analyze(runs, companion, resamples=100, confidence=0.99)
    both = analyze(runs, companion, resamples=200)
    messages = {
        "resamples=200": " ".join(finding.message for finding in few.findings),
        "margin=": refusal(glue_diag.gate, both, margin=5),
        "max_loss=": refusal(glue_diag.gate, both, max_loss=5),
        "slices=": refusal(glue_diag.to_latex, both, like_paper=True, slices="Negation"),
        "published=True": refusal(glue_diag.to_latex, both, published=True),
        "top=": refusal(plot.phenomena, both, top=0),
        "slice=": refusal(plot.confusion, both, slice=["Negation", "Logic"]),
    }
    for named, message in messages.items():
        assert named in message
        assert not FLAG.search(message)


def test_a_command_names_flags_and_leaves_the_library_its_keywords(run, companion, tmp_path):
    path = write_rows(tmp_path / "m.tsv", ["index", "prediction"], [[companion.ids[0], "neutral"]])
    assert "or add --partial to" in run("score", path, "--suite", "companion").err
    assert "or add partial=True to" in refusal(analyze, [path], companion)


def test_a_users_text_that_looks_like_a_flag_is_kept(companion):
    message = refusal(analyze, {"m": with_first(companion, "--partial")}, companion)
    assert "'--partial' is not a label" in message


def test_the_gate_offers_no_partial(run, companion, tmp_path):
    whole = write_answers(tmp_path / "a.tsv", companion, gold_of(companion))
    part = write_rows(tmp_path / "b.tsv", ["index", "prediction"], [[companion.ids[0], "neutral"]])
    error = run("gate", whole, part, "--suite", "companion").err
    assert "Predict the missing rows." in error
    assert "partial" not in error.replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (["index", "prediction"], [""]),
        (["index", "prediction"], ["It is entailment, I think."]),
        (["index", "prediction", "pred"], ["entailment", "not_entailment"]),
    ],
)
def test_the_benchmark_offers_only_its_own_options(run, tmp_path, header, row):
    labels = ["entailment", "not_entailment"] * 3
    gold = [[n, f"Premise {n}.", f"Claim {n}.", label] for n, label in enumerate(labels)]
    write_rows(tmp_path / "gold/RTE/dev.tsv", ["index", "sentence1", "sentence2", "label"], gold)
    rows = [[n, *[label] * len(row)] for n, label in enumerate(labels)]
    write_rows(tmp_path / "m/RTE.tsv", header, [[0, *row], *rows[1:]])
    printed = run("benchmark", "score", "m", "--gold", "gold").err
    for message in (printed, refusal(glue_diag.score_benchmark, "m", "gold")):
        assert "RTE.tsv" in message
        assert not re.search(r"extract|--column|column=", message)
