"""Files with a column for each model or seed, beside gold labels under any name."""

import pandas as pd
import pytest
from one_model import CODES, GOLD_NAMES, NAMES, as_file, cells, load, make_suite, read

import glue_diag
from glue_diag import GlueDiagError

OTHER = NAMES[:500] + GOLD_NAMES[500:]


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


@pytest.mark.parametrize(
    "name",
    ["expert_gold_label", "label_gold", "mnliGold", "orig true label", "gold_label_x", "label"],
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
