import numpy as np
import pandas as pd
import pytest
from own_suites import codes, load, members, refusal

from glue_diag import GlueDiagError, load_suite

FLAT = {"Negation": [0, 1], "Time": [0, 2]}
GROUPED = {"Logic": [0, 1], "Words": [0, 2], "Logic:Negation": [0, 1], "Words:Time": [0, 2]}


def rows(*fields):
    return [{"text": f"s{i}", "label": "ab"[i % 2], **row} for i, row in enumerate(fields)]


def tagged(*cells):
    return rows(*({"tags": cell} for cell in cells))


@pytest.mark.parametrize(
    "cells",
    [
        ["Negation;Time", "Negation", "Time", ""],
        ["Negation ; Time;", "Negation;Negation", " Time", None],
        ["Negation;Time", "Negation", "Time", "NaN"],
        ["Negation\N{FULLWIDTH SEMICOLON}Time", "Negation", "Time"],
        ['c("Negation", "Time")', "Negation", "Time", "character(0)"],
        [["Negation", "Time"], ["Negation"], "Time", []],
        ["['Negation', 'Time']", "('Negation',)", "{'Time'}", "set()"],
        ["['Negation'\n \"Time\"]", "['Negation']", "[Time]", "[]"],
        [{"Negation": True, "Time": 1}, {"Negation": True, "Time": False}, {"Time": 1.0}, {}],
        ["{'Negation': True, 'Time': 1}", "{'Negation': True, 'Time': None}", '{"Time": 1}', "{}"],
        [[{"name": "Negation", "span": [0, 1]}, {"name": "Time"}], [{"tag": "Negation"}], "Time"],
    ],
)
def test_tags_are_read_however_a_cell_holds_them(tmp_path, cells):
    suite = load(tmp_path, tagged(*cells))
    assert (members(suite), codes(suite)) == (FLAT, [])


@pytest.mark.parametrize(
    "fields",
    [
        [
            {"category": "Words;Logic", "phenomenon": "Negation;Time"},
            {"category": "Logic", "phenomenon": "Negation"},
            {"category": "", "phenomenon": "Time"},
            {"category": "Words", "phenomenon": "Time"},
        ],
        [
            {"tags": {"coarse": ["Logic", "Words"], "fine": ["Negation", "Time"]}},
            {"tags": {"coarse": "Logic", "fine": "Negation"}},
            {"tags": {"coarse": "Words", "fine": "Time"}},
        ],
        [
            {"tags": {"Logic": ["Negation"], "Words": "Time"}},
            {"tags": {"Logic": ["Negation"], "Words": []}},
            {"tags": {"Words": ["Time"]}},
        ],
        [
            {"meta": {"tags": {"Logic": ["Negation"], "Words": ["Time"]}}},
            {"meta": {"tags": {"Logic": ["Negation"]}}},
            {"meta": {"tags": {"Words": ["Time"]}}},
        ],
        [
            {
                "tags": [
                    {"category": "Logic", "tag": "Negation"},
                    {"coarse": "Words", "tag": "Time"},
                ]
            },
            {"tags": [{"category": "Logic", "phenomenon": "Negation"}]},
            {"tags": [{"category": "Words", "phenomenon": "Time"}]},
        ],
    ],
)
def test_phenomena_get_their_categories(tmp_path, fields):
    assert members(load(tmp_path, rows(*fields)).take(np.arange(3))) == GROUPED


def test_parallel_lists_are_not_mixed_when_a_tag_is_in_both_categories(tmp_path):
    cells = [("A;B", "x1;x2"), ("A", "x1"), ("B", "x1"), ("B", "x2")]
    found = members(load(tmp_path, rows(*({"category": c, "tags": t} for c, t in cells))))
    assert (found["A:x1"], found["B:x1"]) == ([0, 1], [2])


@pytest.mark.parametrize("separator", ["|", ",", ", ", "#", " + ", "::", "\N{MIDDLE DOT}"])
def test_another_separator_is_found_and_said(tmp_path, separator):
    suite = load(tmp_path, tagged(f"Negation{separator}Time", "Negation", "Time"))
    assert (members(suite), codes(suite)) == (FLAT, ["tag-separator"])


def combinations(mark):
    cells = [mark.join(names) for names in (["If", "Not"], ["Not", "C#"], ["C#", "If", "Not"])]
    return [*cells, "If", "Not", "C#"]


def test_a_mark_separates_tags_that_also_stand_alone(tmp_path):
    suite = load(tmp_path, tagged(*combinations("#")))
    assert members(suite) == {"C#": [1, 2, 5], "If": [0, 2, 3], "Not": [0, 1, 2, 4]}
    assert codes(suite) == ["tag-separator"]


@pytest.mark.parametrize("mark", ["/", " & ", ":", "_", "-", " "])
def test_a_mark_that_names_hold_is_only_ever_a_warning(tmp_path, mark):
    suite = load(tmp_path, tagged(*combinations(mark)))
    assert (set(members(suite)), codes(suite)) == (set(combinations(mark)), ["joined-tags"])


@pytest.mark.parametrize(
    "cells",
    [
        ["C#", "F#", "Go"],
        *(["en", "de", f"en{mark}de", f"de{mark}en"] for mark in ("-", "_", "–", "->", " → ")),
        ["negation", "scope", "negation scope"],
        ["negation", "quantifier", "scope", "negation scope", "quantifier scope"],
        ["Intervals/Numbers", "Numbers", "Negation"],
        ["Double negation", "Negation", "Double object", "Object"],
        ["1", "2", "1.1", "1.2", "2.1"],
        [f"{way}:{level}" for way in ("up", "down", "flat") for level in ("low", "mid", "top")],
    ],
)
def test_marks_within_names_split_nothing(tmp_path, cells):
    suite = load(tmp_path, tagged(*cells))
    assert (set(members(suite)), codes(suite)) == (set(cells), [])


@pytest.mark.parametrize(
    "cells",
    [
        ["If/Not", "If", "Not"],
        ["If-Not", "If-Two-way", "Two-way-Not", "Two-way", "If", "Not"],
        ["If+Not", "Not+Time", "Time+If", "Not+If"],
        ["If;Time", "If#Not", "Not"],
    ],
)
def test_tags_that_may_be_joined_are_a_warning_until_a_manifest_says(tmp_path, cells):
    (finding,) = load(tmp_path, tagged(*cells)).findings
    assert (finding.code, finding.severity) == ("joined-tags", "warning")
    assert codes(load(tmp_path, tagged(*cells), 'separator = ";"')) == []


def test_a_comma_within_a_name_is_kept_and_said(tmp_path):
    suite = load(tmp_path, tagged("Dates, times", "Dates"))
    assert (list(members(suite)), codes(suite)) == (["Dates", "Dates, times"], ["tag-separator"])


@pytest.mark.parametrize("slip", ["Negation.", "Negaton"])
def test_a_rare_tag_that_is_nearly_a_common_one_gets_a_notice(tmp_path, slip):
    (finding,) = load(
        tmp_path, tagged(*["Negation", "Template 1"] * 3, slip, "Template 11")
    ).findings
    assert finding.code == "similar-tags"
    assert f"slices: {slip!r} and 'Negation'." in finding.message


@pytest.mark.parametrize("separator", ["\n", "\N{IDEOGRAPHIC COMMA}"])
def test_other_marks_separate_tags_that_also_stand_alone(tmp_path, separator):
    suite = load(tmp_path, tagged(f"Negation{separator}Time", "Negation", "Time"))
    assert (members(suite), codes(suite)) == (FLAT, ["tag-separator"])


def test_tags_that_differ_only_in_how_words_are_joined_get_a_notice(tmp_path):
    suite = load(tmp_path, tagged(*["Double negation", "double_negation"] * 3))
    assert codes(suite) == ["similar-tags"]


def test_the_manifests_separator_ends_all_guessing(tmp_path):
    suite = load(tmp_path, tagged("a|b:c", "a"), 'separator = ":"')
    assert (members(suite), codes(suite)) == ({"a": [1], "a|b": [0], "c": [0]}, [])


def test_tags_that_differ_in_case_or_spacing_take_the_commonest_spelling(tmp_path):
    cells = "double  NEGATION", "Double negation", "Double negation", "Doublenegation", "3.0", "3"
    assert members(load(tmp_path, tagged(*cells))) == {"Double negation": [0, 1, 2, 3], "3": [4, 5]}


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("1.0", ""), ("TRUE", "NA"), ("x", "")])
def test_a_column_of_ticks_is_a_tag(tmp_path, yes, no):
    data = f"label,Negation,Time\na,{yes},{yes}\nb,{yes},{no}\na,{no},{yes}\n"
    assert members(load(tmp_path, data, 'columns.tags = ["negation", "time"]')) == FLAT


def test_a_stray_value_among_ticks_is_refused_with_its_line(tmp_path):
    message = refusal(tmp_path, "label,neg\na,1\nb,0\na,?\n", 'columns.tags = "neg"')
    assert "line 4 has '?' in the column 'neg'" in message


def test_columns_with_dots_in_their_names_stay_apart(tmp_path):
    data = "label,1.1,2.1,a.neg,b.neg\na,1,0,1,0\nb,0,1,0,1\n"
    suite = load(tmp_path, data, 'columns.tags = ["1.1", "2.1", "a.neg", "b.neg"]')
    assert members(suite) == {"1.1": [0], "2.1": [1], "a.neg": [0], "b.neg": [1]}


def test_a_nested_tag_is_never_taken_for_the_id(tmp_path):
    suite = load(tmp_path, tagged({"index": True}, {"index": False}))
    assert (suite.ids, members(suite)) == (["0", "1"], {"index": [0]})


def test_attributes_may_be_lists_or_missing(tmp_path):
    data = rows(
        {"domain": ["News", "Web"]}, {"domain": "nan"}, {"domain": "News"}, {"domain": "NA"}
    )
    assert members(load(tmp_path, data)) == {
        "Domain=NA": [3],
        "Domain=News": [0, 2],
        "Domain=Web": [0],
    }


def test_crossing_with_the_gold_gives_one_slice_per_label_however_spelt(tmp_path):
    cells = "entailment", "E", "entailment", "non-entailment", "-"
    data = "gold_label\theuristic\n" + "".join(f"{cell}\toverlap\n" for cell in cells)
    suite = load(tmp_path, data, 'columns.cross = ["heuristic", "gold_label"]')
    assert members(suite) == {"overlap / entailment": [0, 1, 2], "overlap / non-entailment": [3]}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "json", "csv.gz"])
@pytest.mark.parametrize("listed", [list, np.array])
def test_a_frame_is_the_same_suite_in_any_format_and_language(tmp_path, suffix, listed):
    tags = [listed(cell) for cell in (["否定", "Время"], ["否定"], ["Время"])]
    frame = pd.DataFrame({"Text": ["猫", "кот", "قط"], "Label": ["是", "否", "是"], "Tags": tags})
    path = tmp_path / f"suite.{suffix}"
    getattr(frame, f"to_{suffix.removesuffix('.gz').replace('xlsx', 'excel')}")(path)
    suite = load_suite(path)
    assert members(suite) == {"否定": [0, 1], "Время": [0, 2]}
    assert [suite.labels[code] for code in suite.gold] == ["是", "否", "是"]
    assert (suite.ids, suite.texts) == (["0", "1", "2"], {"text": ["猫", "кот", "قط"]})


class TestFindingASlice:
    @pytest.fixture
    def suite(self, tmp_path):
        cells = [("Logic", "Negation"), ("Words", "Negation"), ("", "Negation"), ("Time", "Time")]
        return load(
            tmp_path, rows(*({"category": c, "tags": t, "domain": "Web"} for c, t in cells))
        )

    def test_each_name_offered_for_an_ambiguous_one_resolves_it(self, suite):
        with pytest.raises(GlueDiagError, match="names 3 slices") as refused:
            suite.find_slice("negation")
        for row, name in enumerate(["Logic:Negation", "Words:Negation", "phenomenon:Negation"]):
            assert name in refused.value.remedy
            assert suite.find_slice(name).rows.tolist() == [row]

    def test_level_and_category_resolve_a_name(self, suite):
        assert suite.find_slice("Negation", category="words").rows.tolist() == [1]
        assert suite.find_slice("Time", level="category").level == "category"
        assert suite.find_slice("web").name == "Domain=Web"

    def test_an_unknown_name_gets_the_nearest(self, suite):
        with pytest.raises(GlueDiagError, match="Did you mean 'Negation'"):
            suite.find_slice("Negaton")
