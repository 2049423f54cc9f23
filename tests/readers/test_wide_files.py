"""Files with a column for each model or seed, beside gold labels under any name."""

import pandas as pd
import pytest
from one_model import (
    CODES,
    GOLD_NAMES,
    LOGITS,
    NAMES,
    SCORES,
    as_file,
    cells,
    load,
    make_suite,
    read,
)

import glue_diag
from glue_diag import GlueDiagError
from glue_diag.analysis.public import each_suite

from made import LABELS

OTHER = NAMES[:500] + GOLD_NAMES[500:]


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


@pytest.mark.parametrize(
    "name",
    [
        "expert_gold_label",
        "label_gold",
        "mnliGold",
        "orig true label",
        "gold_label_x",
        "label",
        "ref_label",
        "y_test",
        "expected_output",
    ],
)
def test_gold_under_a_longer_name_is_checked(name, suite, tmp_path):
    sound = as_file(cells(**{name: GOLD_NAMES}, a=NAMES, b=OTHER), tmp_path)
    assert read(sound, suite, column="a").answers.tolist() == CODES.tolist()
    moved = GOLD_NAMES[:900] + GOLD_NAMES[:899:-1]
    broken = as_file(cells(**{name: moved}, a=NAMES, b=OTHER), tmp_path)
    assert load(broken, suite, column="a")[1] == ["references-differ"]


@pytest.mark.parametrize("name", ["matches_gold", "gold_rank", "pred_gold_label", "bert_gold_2"])
def test_a_name_that_only_mentions_the_gold_is_not_checked(name, suite):
    assert load(pd.DataFrame({name: OTHER, "a": NAMES}), suite, column="a")[1] == []


def test_the_column_beside_such_gold_is_the_answer(suite):
    frame = pd.DataFrame({"expert_gold_label": GOLD_NAMES, "bert": NAMES})
    assert read(frame, suite).answers.tolist() == CODES.tolist()


def test_a_model_may_have_gold_in_its_name(suite):
    assert read(pd.DataFrame({"bert_gold": NAMES}), suite).answers.tolist() == CODES.tolist()
    frame = pd.DataFrame({"bert": NAMES, "bert_gold": OTHER})
    analysis = glue_diag.analyze(
        {"w": frame}, suite, column=list(frame), resamples=100, strict=True
    )
    assert list(analysis.models) == ["bert", "bert_gold"]


@pytest.mark.parametrize("option", ["column", "id_column"])
def test_a_wrong_column_is_refused_with_the_files_own_names(option, suite, tmp_path):
    path = as_file(cells(neutral_prompt=OTHER, base_1=NAMES), tmp_path)
    with pytest.raises(GlueDiagError, match="Its columns are neutral_prompt and base_1"):
        read(path, suite, extract=True, **{option: "base"})


def test_a_file_with_no_header_keeps_its_first_row(suite, tmp_path):
    path = as_file(cells(a=OTHER, b=NAMES).partition("\n")[2], tmp_path)
    assert read(path, suite, column="column 2").answers.tolist() == CODES.tolist()
    with pytest.raises(GlueDiagError, match="Its columns are column 1 and column 2"):
        read(path, suite, column="b")


def answers_by_model(runs, suite, **options):
    models = each_suite(glue_diag.analyze(runs, suite, resamples=100, strict=True, **options))[
        0
    ].models
    return {m.name: [[LABELS[code] for code in run.answers] for run in m.given] for m in models}


WIDE = pd.DataFrame(
    {"base_gold_label": GOLD_NAMES, "base_1": NAMES, "base_2": OTHER, "lr=0.1": OTHER}
)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("base=base_*", {"base": [NAMES, OTHER]}),
        (["x=base_2", "x=BASE_1"], {"x": [OTHER, NAMES]}),
        (["all=*", "lr=0.1"], {"all": [NAMES, OTHER, OTHER], "lr=0.1": [OTHER]}),
        (["slow=lr=0.*", "base_1"], {"slow": [OTHER], "base_1": [NAMES]}),
        (["base_1", "base_1=base_2"], {"base_1 (2)": [NAMES], "base_1": [OTHER]}),
        ({"w": "base_?"}, {"w": [NAMES, OTHER]}),
    ],
)
def test_a_name_and_a_pattern_group_columns_as_seeds(column, expected, suite, tmp_path):
    for wide in (WIDE, as_file(WIDE.to_csv(index=False), tmp_path)):
        assert answers_by_model({"w": wide}, suite, column=column) == expected


def test_seeds_may_be_sets_of_scores(suite):
    other = pd.get_dummies(pd.Series(OTHER)) * 0.7 + 0.1
    frame = SCORES.add_prefix("base_1_p_").join(other.add_prefix("base_2_p_")).assign(base_1=NAMES)
    assert answers_by_model({"w": frame}, suite, column="b=base_*") == {"b": [NAMES, OTHER]}


def test_seeds_in_columns_come_through_standard_input(suite, run):
    arguments = ("--suite", suite.source, "--column", "base=base_*", "--resamples", 100)
    result = run("score", "-", *arguments, "-f", "json", stdin=WIDE.to_csv().encode()).json
    assert [model["name"] for model in result["models"]] == ["base"]
    assert len(result["scores"][0]["seeds"]) == 2


def test_a_broken_seed_is_named_by_its_column(suite):
    analysis = glue_diag.analyze(
        {"w": WIDE.assign(base_2="neutral")}, suite, column="b=base_*", resamples=100
    )
    [message] = [f.message for f in analysis.findings if f.code == "constant"]
    assert "(base_2)" in message


@pytest.mark.parametrize(
    ("column", "cause"),
    [("b=large_*", "no column that matches"), ("base_*", r'column="model=base_\*"')],
)
def test_a_pattern_needs_a_match_and_a_name(column, cause, suite):
    with pytest.raises(GlueDiagError, match=cause):
        glue_diag.analyze({"w": WIDE}, suite, column=column)


@pytest.mark.parametrize("name", ["large-model", "large-model_logits"])
def test_a_list_of_scores_may_be_called_after_its_model(name, suite, tmp_path):
    path = as_file(cells(small=(-LOGITS).tolist(), **{name: LOGITS.tolist()}), tmp_path)
    assert read(path, suite, column="large-model", labels=LABELS).answers.tolist() == CODES.tolist()


def test_one_such_list_needs_no_option_and_two_do(suite):
    frame = pd.DataFrame({"label": GOLD_NAMES, "bert": LOGITS.tolist()})
    assert read(frame, suite, labels=LABELS).answers.tolist() == CODES.tolist()
    with pytest.raises(GlueDiagError, match="could be in 'bert' or 'cbow'"):
        read(frame.assign(cbow=(-LOGITS).tolist()), suite, labels=LABELS)


def test_seeds_that_give_class_numbers_are_not_one_models_scores(suite):
    frame = pd.DataFrame({"base_1": CODES, "base_2": CODES, "base_3": CODES})
    with pytest.raises(GlueDiagError, match="has no column 'base'"):
        read(frame, suite, column="base", labels=LABELS)
    assert answers_by_model({"w": frame}, suite, column="b=base_*", labels=LABELS) == {
        "b": [NAMES] * 3
    }


def test_annotators_votes_are_not_a_models_scores(suite):
    frame = pd.DataFrame({"label": NAMES, "votes": [[3, 1, 1]] * len(NAMES)})
    assert read(frame, suite).probabilities is None


@pytest.mark.parametrize(
    ("header", "comma"), [("Base 1,Base-2,x", ","), ("base_1, base_2, x", ", ")]
)
def test_a_wide_file_may_be_spaced_as_people_type_it(header, comma, suite, tmp_path):
    rows = map(comma.join, zip(NAMES, OTHER, NAMES, strict=True))
    path = as_file("\n".join([header, *rows]), tmp_path)
    assert answers_by_model({"w": path}, suite, column="b=base_*") == {"b": [NAMES, OTHER]}


def test_a_seed_that_is_not_filled_in_yet_can_be_left_out(suite, tmp_path):
    path = as_file(cells(base_1=NAMES, base_2=OTHER, base_3=""), tmp_path)
    assert answers_by_model({"w": path}, suite, column="b=base_[12]") == {"b": [NAMES, OTHER]}
    with pytest.raises(GlueDiagError, match="the answer is empty"):
        answers_by_model({"w": path}, suite, column="b=base_*")
