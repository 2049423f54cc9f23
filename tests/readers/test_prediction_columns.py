"""Where a file could be read in two ways, it is read as the user says or refused."""

import json

import numpy as np
import pandas as pd
import pytest
from one_model import (
    CODES,
    FULL,
    GOLD,
    GOLD_NAMES,
    HYPOTHESES,
    LOGITS,
    MIXED,
    NAMES,
    PLAIN,
    PREMISES,
    PROBS,
    SCORES,
    TOP,
    N,
    as_file,
    cells,
    json_lines,
    lines,
    load,
    make_suite,
    read,
    saved,
)

import glue_diag
from glue_diag import GlueDiagError
from glue_diag.analysis.public import each_suite

from made import LABELS, noisy

REFUSED = {
    "gold and no answers": (lambda: cells(target=GOLD_NAMES, note="x", seed=1), "no column"),
    "gold beside replies": (
        lambda: cells(label=GOLD_NAMES, llama=[f"It is {a}." for a in NAMES]),
        "could be in 'label' or 'llama'",
    ),
    "gold called output": (lambda: cells(output=GOLD_NAMES, b=NAMES), "in 'output' or 'b'"),
    "class numbers and a gap": (lambda: cells(pred=[*CODES[1:], -1]), "Each order would score"),
    "two models": (lambda: cells(a=NAMES, b=NAMES[::-1]), "could be in 'a' or 'b'"),
    "answers cut short beside gold": (
        lambda: json.dumps({"predictions": NAMES[:300], "labels": GOLD_NAMES}),
        "differ in length",
    ),
    "a blank answer": (lambda: lines([*NAMES[:9], "", *NAMES[10:]]), "line 10 is blank"),
    "another row's sentences": (
        lambda: MIXED.assign(index=range(N)).drop(columns="label").to_csv(index=False),
        "has the sentences of id",
    ),
    "another row's gold": (lambda: cells(pred=NAMES, gold=GOLD[::-1]), "cannot be aligned"),
    "a NaN score": (
        lambda: SCORES.mask(PROBS[3, 0] == SCORES).to_csv(),
        "line 5: a score is empty",
    ),
    "a full stop": (lambda: lines((f"{a}." for a in NAMES), "prediction"), "extract=True"),
    "class numbers": (lambda: lines(CODES), 'labels="entailment,neutral,contradiction"'),
    "a cut-off line": (lambda: json_lines(TOP)[:-9], f"line {N} is not valid JSON"),
    "a surplus id": (lambda: PLAIN.to_csv(index=False) + "9999,neutral\n", "'9999' is not in"),
    "a fresh index beside the ids": (
        lambda: cells(id=range(N), question_id=MIXED.index.values, pred=MIXED["prediction"].values),
        'id_column="question_id"',
    ),
    "two parts' ids": (
        lambda: cells(id=[f"{'ab'[i % 2]}-{i}" for i in range(N)], pred=NAMES),
        "'a-0' is not in",
    ),
    "reordered text pairs": (
        lambda: cells(text=PREMISES[::-1], text_pair=HYPOTHESES[::-1], pred=NAMES),
        "has the sentences of id",
    ),
    "a gap": (lambda: cells(pred=["NA", *NAMES[1:]]), "extract=True to count it as wrong"),
    "feather": (lambda: saved(PLAIN.to_feather), "to_parquet"),
    "an LFS pointer": (lambda: "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_its_cause(form, suite, tmp_path):
    content, cause = REFUSED[form]
    with pytest.raises(GlueDiagError, match=cause):
        read(as_file(content(), tmp_path), suite)


def test_column_can_name_a_list_of_scores(suite):
    frame = pd.DataFrame({"old": list(-LOGITS), "logits": list(LOGITS)})
    assert read(frame, suite, labels=LABELS, column="logits").answers.tolist() == CODES.tolist()


def test_column_can_name_a_model_that_has_only_scores(suite):
    frame = SCORES.add_prefix("bert_").join((1 - SCORES).add_prefix("cbow_"))
    assert read(frame, suite, column="bert").answers.tolist() == CODES.tolist()


def test_a_wide_file_gives_a_model_per_column(suite):
    other = noisy(suite, 0.7)
    frame = pd.DataFrame({"a": NAMES, "b": other})
    models = each_suite(glue_diag.analyze({"w": frame}, suite, column=["a", "b"], resamples=100))[
        0
    ].models
    assert {m.name: [LABELS[c] for c in m.answers] for m in models} == {"a": NAMES, "b": other}


def test_two_scores_are_not_taken_for_three_classes(suite):
    with pytest.raises(GlueDiagError, match="scores for 2 classes"):
        read(LOGITS[:, :2], suite, labels="hf-datasets")


def test_a_two_way_models_numbers_are_not_quietly_scored_three_way(suite):
    assert load(np.minimum(CODES, 1), suite, labels="hf-datasets")[1] == ["unused-class"]


@pytest.mark.parametrize("order", [str(list(LABELS)), json.dumps(dict(enumerate(LABELS)))])
def test_an_order_may_be_pasted_from_python_or_a_config(order, suite):
    assert read(CODES, suite, labels=order).answers.tolist() == CODES.tolist()


def test_answers_and_scores_that_disagree_get_one_warning_for_whichever_is_broken(suite):
    swapped = [LABELS[2 - code] for code in CODES]
    assert load(FULL.assign(prediction=swapped), suite)[1] == ["label-order"]
    misnamed = SCORES.set_axis(LABELS[::-1], axis=1).assign(prediction=NAMES)
    assert load(misnamed, suite)[1] == ["scores-disagree"]
