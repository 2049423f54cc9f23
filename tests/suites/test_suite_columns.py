"""Suites whose columns have less usual names or none, and suites given as DataFrames."""

import pandas as pd
import pytest
from own_suites import codes, load, members, refusal

from glue_diag import GlueDiagError, analyze, load_suite

from made import LABELS

ROWS = [
    (f"Van {row // 3} is parked outside.", f"Driver {row} has arrived.", LABELS[row % 3])
    for row in range(6)
]


def sheet(*header, rows=ROWS):
    return "".join("\t".join(cells) + "\n" for cells in (header, *rows) if cells)


def severities(suite):
    return {finding.code: finding.severity for finding in suite.findings}


@pytest.mark.parametrize(
    "header",
    [
        "context statement label",
        "context hypothesis gold_label",
        "Prem Hyp label",
        "sentence_A sentence_B label",
        "text text_pair labels",
        "text1 text2 true_label",
        "s1 s2 target",
        "sent1 sent2 label_gold",
        "evidence claim references",
    ],
)
def test_other_names_give_the_same_suite_and_are_said(tmp_path, header):
    usual = load(tmp_path, sheet("premise", "hypothesis", "label"))
    suite = load(tmp_path, sheet(*header.split()))
    assert (suite.fingerprint, suite.family_count) == (usual.fingerprint, 2)
    assert severities(suite) == {"suite-columns": "notice"}


def test_a_name_is_not_enough_where_the_cells_are_something_else(tmp_path):
    rows = [(f"0.{n}", f"0.{9 - n}", f"word{n}", "ab"[n % 2]) for n in range(6)]
    assert load(tmp_path, sheet("s1", "s2", "target", "label", rows=rows)).texts == {}
    assert load(tmp_path, sheet("s1", "s2", "target", "text", rows=rows)).labels == ()


def test_a_cell_that_is_also_a_name_is_not_taken_for_the_header(tmp_path):
    rows = [(first, second, "true", "true", "Logic") for first, second, _ in ROWS]
    rows[1] = (*rows[1][:2], "false", "true", "Time")
    suite = load(tmp_path, sheet("context", "claim", "verdict", "sure", "kind", rows=rows))
    assert suite.texts["premise"] == [row[0] for row in ROWS]


def test_a_manifest_that_names_its_text_gets_no_more(tmp_path):
    suite = load(tmp_path, sheet("context", "claim", "label"), 'columns.text = "claim"')
    assert (list(suite.texts), codes(suite)) == (["text"], [])


@pytest.mark.parametrize(("rows", "severity"), [(ROWS, "warning"), (ROWS[2:4], "notice")])
def test_unread_text_is_a_warning_where_it_would_join_rows(tmp_path, rows, severity):
    suite = load(tmp_path, sheet("story", "guess", "label", rows=rows))
    assert severities(suite)["unread-text"] == severity


def test_a_manifest_may_say_that_there_is_no_text(tmp_path):
    assert codes(load(tmp_path, sheet("story", "guess", "label"), 'columns.text = ""')) == [
        "unused-columns"
    ]


def test_a_results_file_is_its_own_suite(tmp_path):
    path = tmp_path / "results.json"
    pd.DataFrame({"predictions": list("aabb"), "references": list("abbb")}).to_json(path)
    assert analyze({"m": path}, path, resamples=100).scores.accuracy[0] == 0.75


def test_a_plain_name_for_gold_outranks_a_vague_one(tmp_path):
    data = sheet("target", "expert_gold_label", rows=["xa", "xb", "ya", "yb"])
    assert load(tmp_path, data).labels == ("a", "b")


def test_two_columns_of_gold_that_differ_are_a_warning(tmp_path):
    data = sheet("label", "true_label", rows=["aa", "ab", "bb", "ba"])
    assert severities(load(tmp_path, data))["several-gold"] == "warning"
    assert load(tmp_path, data, 'columns.label = "true_label"').gold.tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("name", "tag"),
    [("Knowledge_&_Commonsense", "Bon sens"), ("Wissen", "Common sense")],
)
def test_a_renamed_category_is_known_by_its_name_or_its_phenomena(tmp_path, name, tag):
    suite = load(tmp_path, sheet("label", "Logic", name, rows=[("a", "If", ""), ("b", "", tag)]))
    assert members(suite) == {
        "Logic": [0],
        "Knowledge": [1],
        "Logic:If": [0],
        f"Knowledge:{tag}": [1],
    }


def test_other_columns_beside_a_category_are_no_categories(tmp_path):
    data = sheet("label", "Logic", "knowledge_source", rows=[("a", "If", "web"), ("b", "", "book")])
    assert list(members(load(tmp_path, data))) == ["Logic", "Logic:If"]
    assert members(load(tmp_path, sheet("label", "kind", rows=[("a", "Negation"), "b-"]))) == {}


@pytest.mark.parametrize(
    "data",
    [
        sheet(),
        sheet("vorher", "nachher", "urteil"),
        sheet(rows=[(*row, "Logic" if n % 2 else "Time") for n, row in enumerate(ROWS)]),
    ],
    ids=["no header", "unknown header", "a tag that is a usual name"],
)
def test_a_file_with_no_known_names_is_refused_with_a_manifest_that_reads_it(tmp_path, data):
    usual = load(tmp_path, sheet("premise", "hypothesis", "label"))
    (tmp_path / "suite.toml").write_text(refusal(tmp_path, data).partition("the suite:")[2])
    assert load_suite(tmp_path / "suite.toml").fingerprint == usual.fingerprint


class TestADataFrame:
    @pytest.fixture
    def frame(self):
        frame = pd.DataFrame(ROWS, columns=["premise", "hypothesis", "label"])
        frame["tags"] = [["Time", "Place"], ["Time"], [], None, ["Place"], ["Time"]]
        frame["family"] = [1, 1, 2, None, 3, 3]
        return frame

    @pytest.mark.parametrize(
        "change",
        [
            lambda frame: frame,
            lambda frame: frame.iloc[[4, 0, 2]],
            lambda frame: frame.assign(id=list("uvwxyz")).set_index("id"),
            lambda frame: frame.astype({"label": "category", "premise": "string"}),
        ],
    )
    def test_has_the_hash_of_its_file(self, tmp_path, frame, change):
        change(frame).to_csv(tmp_path / "saved.csv")
        saved = load_suite(tmp_path / "saved.csv")
        assert load_suite(change(frame)).fingerprint == saved.fingerprint

    def test_is_scored(self, frame):
        scores = analyze({"m": ["neutral"] * 3 + list(LABELS)}, frame, resamples=100).scores
        assert scores.accuracy[0] == pytest.approx(4 / 6)

    def test_is_refused_in_its_own_terms(self, frame):
        with pytest.raises(GlueDiagError, match="DataFrame has no rows"):
            load_suite(frame[:0])
        with pytest.raises(GlueDiagError, match="its columns are '0', '1' and '2'"):
            load_suite(pd.DataFrame(ROWS))
        with pytest.raises(GlueDiagError, match="of type int"):
            load_suite(3)


def test_a_models_answers_in_the_suites_file_are_not_called_unused(tmp_path):
    rows = [(*row, "neutral", "web") for row in ROWS]
    suite = load(tmp_path, sheet("premise", "hypothesis", "label", "preds", "genre", rows=rows))
    [finding] = suite.findings
    assert "columns not used: genre." in finding.message
