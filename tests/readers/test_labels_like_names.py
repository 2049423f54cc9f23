"""Labels that could be taken for a column's name, or for one another."""

import pandas as pd
import pytest
from one_model import as_file, cells, lines, load

from glue_diag import GlueDiagError, load_suite

TRUTHS = [True, False, False, True, True, False]
UNITS = ["mW", "MW", "kW", "MW", "kW", "mW"]


def suite_of(folder, gold, manifest=""):
    (folder / "s.csv").write_text(cells(text=list("abcdef"), label=gold))
    (folder / "s.toml").write_text(f'file = "s.csv"\n{manifest}')
    return load_suite(folder / "s.toml")


def answers(value, suite, **options):
    return [suite.labels[code] for code in load(value, suite, **options)[0].answers]


@pytest.mark.parametrize(
    "content",
    [
        lines(TRUTHS),
        lines(f"{row},{truth}" for row, truth in enumerate(TRUTHS)),
        cells(qid=range(6), bert=TRUTHS),
        cells(true=TRUTHS[::-1], bert=TRUTHS).replace(",", ", "),
        cells(id=range(6), **{"True": [0.9, 0.1, 0.2, 0.8, 0.7, 0.3], "False": 0.5}),
    ],
    ids=["alone", "with ids", "under unknown names", "beside gold", "as a column of scores"],
)
def test_true_heads_a_column_only_where_it_is_no_value(content, tmp_path):
    suite = suite_of(tmp_path, TRUTHS[::-1])
    assert answers(as_file(content, tmp_path), suite) == list(map(str, TRUTHS))


@pytest.fixture
def units(tmp_path):
    return suite_of(tmp_path, UNITS, 'labels = ["mW", "MW", "kW"]')


@pytest.mark.parametrize("name", ["prob_{}", "{} score"])
def test_score_columns_keep_the_case_of_their_labels(name, units):
    scores = {
        name.format(label): [0.8 if unit == label else 0.1 for unit in UNITS]
        for label in ("MW", "kW", "mW")
    }
    assert answers(pd.DataFrame(scores), units) == UNITS


def test_columns_that_differ_in_case_alone_are_two_models(units):
    frame = pd.DataFrame({"a_pred": UNITS, "b_pred": ["MW", *UNITS[1:]]})
    with pytest.raises(GlueDiagError, match="could be in 'a_pred' or 'b_pred'"):
        load(frame, units)


def test_one_score_named_after_the_other_class_is_refused(tmp_path):
    suite = suite_of(tmp_path, ["ham", "spam"] * 3)
    frame = pd.DataFrame({"prob_ham": [0.9, 0.2] * 3})
    assert answers(frame, suite, labels="ham") == ["ham", "spam"] * 3
    with pytest.raises(GlueDiagError, match='Give labels="ham"'):
        load(frame, suite, labels="spam")
