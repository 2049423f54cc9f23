"""`suite audit` finds each fault that is planted, and none in a sound suite."""

import csv
import json

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from glue_diag import analyze, load_suite
from glue_diag.suites.manifest import annotations_folder

from made import LABELS, noisy, write_rows

E, N, C = LABELS
HEADER = ["id", "premise", "hypothesis", "label", "phenomenon"]


def sound(tags=("Negation", "Time"), families=12):
    """Rows whose hypotheses share no word, so that nothing can be learnt from them."""
    return [
        [f"{tag}-{i}", f"p{t}x{i} a", f"h{t}x{i} h{t}y{i}", LABELS[i % 3], tag]
        for t, tag in enumerate(tags)
        for i in range(families)
    ]


@pytest.fixture
def audit(run, tmp_path):
    def of(rows, manifest=None, header=HEADER):
        source = write_rows(tmp_path / "own.tsv", header, rows)
        if manifest is not None:
            source = tmp_path / "own.toml"
            source.write_text(f'file = "own.tsv"\n{manifest}')
        return run("suite", "audit", source, "-f", "json").json

    return of


def found(report, kind="faults"):
    return {remark["code"]: remark["ids"] or remark["slices"] for remark in report[kind]}


def companion_rows():
    with (annotations_folder() / "companion.tsv").open(encoding="utf-8", newline="") as file:
        return [[row[name] for name in HEADER] for row in csv.DictReader(file, delimiter="\t")]


def test_the_official_set_has_its_three_known_faults(run, glue):
    report = run("suite", "audit", "glue", "-f", "json").json
    assert found(report) == {
        "conflicting-gold": [["1064", "1066"], ["1065", "1067"]],
        "duplicates": [["534", "536"], ["535", "537"]],
        "untagged-rows": [["430"], ["431"]],
    }
    observed = found(report, "observations")
    assert (len(observed["small-slices"]), len(observed["missing-label"])) == (14, 5)
    overall = report["slices"][0]
    assert (overall["n"], overall["families"], overall["gold"]) == (1104, 289, [460, 386, 258])


def test_the_companion_has_no_fault_and_its_classifier_is_the_plain_one(run, companion):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import matthews_corrcoef
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline

    outcome = run("suite", "audit", "companion", "--strict", "-f", "json")
    assert (outcome.code, outcome.json["faults"]) == (0, [])
    plain = make_pipeline(CountVectorizer(ngram_range=(1, 2), binary=True), LogisticRegression())
    hypotheses, families = companion.texts["hypothesis"], companion.families
    with threadpool_limits(1):
        guesses = cross_val_predict(
            plain, hypotheses, companion.gold, cv=PredefinedSplit(families % 5)
        )
    expected = matthews_corrcoef(companion.gold, guesses)
    assert outcome.json["hypothesis_only"]["value"] == pytest.approx(expected, abs=0.03)


def test_a_word_planted_in_a_third_of_the_companions_contradictions_is_a_fault(audit):
    rows = companion_rows()
    for row in [row for row in rows if row[3] == C][::3]:
        row[2] += " Honestly."
    report = audit(rows)
    assert list(found(report)) == ["hypothesis-only"]
    assert report["hypothesis_only"]["words"][C][0] == "honestly"


def test_a_hypothesis_repeated_within_its_family_is_no_artifact(audit):
    rows = [
        [f"{i}-{j}", f"p{i}x{j}", f"h{i} k{i}", LABELS[i % 3], "T"]
        for i in range(30)
        for j in range(5)
    ]
    report = audit(rows)
    assert (found(report), report["hypothesis_only"]["n"]) == ({}, 150)
    assert report["hypothesis_only"]["value"] <= 0


@pytest.mark.parametrize("planted", [True, False])
def test_too_many_terms_are_cut_without_losing_or_making_an_artifact(audit, monkeypatch, planted):
    monkeypatch.setattr("glue_diag.analysis.audit.artifacts.MOST_WEIGHTS", 9 * 40)
    rows = []
    for i, numbers in enumerate(np.random.default_rng(0).integers(300, size=(300, 12))):
        words = [f"w{number}" for number in numbers]
        # The cues are rarer than the other words, so frequency would not keep them.
        if planted and i < 100:
            words.append(f"cue{i % 9}")
        rows.append([i, f"p{i}", " ".join(words), f"class {i % 9}", "T"])
    result = audit(rows)["hypothesis_only"]
    # Chance is 1 in 9. Terms chosen with the test rows in sight would give 1 in 4.
    assert (result["accuracy"] > 0.2) == planted
    if planted:
        assert [words[0] for words in result["words"].values()] == [f"cue{i}" for i in range(9)]


def test_an_artifact_is_found_in_a_script_without_spaces(audit):
    letters = np.random.default_rng(0).choice(list("山川日月水火木金土人大小"), (60, 8))
    rows = [
        [i, f"前提{i}", "".join(word) + "不是有"[i % 3] + "。", LABELS[i % 3], "T"]
        for i, word in enumerate(letters)
    ]
    report = audit(rows)
    assert list(found(report)) == ["hypothesis-only"]
    assert "不" in report["hypothesis_only"]["words"][E][0]


@pytest.mark.parametrize(
    ("header", "rows", "why"),
    [
        (["text", "label"], [[f"t{i}", "ab"[i % 2]] for i in range(20)], "no pairs"),
        (["label"], [["ab"[i % 2]] for i in range(20)], "no pairs"),
        (HEADER[:3], [row[:3] for row in sound()], "fewer than two gold labels"),
        (HEADER, [[row[0], "One premise", *row[2:]] for row in sound()], "fewer than 5 families"),
        (HEADER, [[*row[:2], "", *row[3:]] for row in sound()], "no words"),
    ],
)
def test_the_classifier_says_why_it_was_not_tried(audit, run, header, rows, why):
    assert why in audit(rows, header=header)["hypothesis_only"]["skipped"]
    assert why in " ".join(run("suite", "audit", "own.tsv").out.split())


def test_a_sound_suite_has_nothing_to_remark_on(audit):
    report = audit(sound())
    assert (report["faults"], report["observations"], report["agreement"]) == ([], [], None)
    assert report["slices"][1] == {
        "level": "phenomenon",
        "category": None,
        "slice": "Negation",
        "n": 12,
        "families": 12,
        "gold": [4, 4, 4],
        "testable": True,
    }


@pytest.mark.parametrize(
    ("extra", "faults"),
    [
        (
            [("x", "A", "B", E, "Time"), ("y", "A", "B", E, "Negation")],
            {"duplicates": [["x", "y"]]},
        ),
        (
            [("x", "A", "B", E, "Time"), ("y", "A", "B", N, "Time")],
            {"conflicting-gold": [["x", "y"]]},
        ),
        ([("x", "A", "B", E, "Time"), ("y", "A", "B", "-", "Time")], {}),
        (
            [("x", "A", "B", N, "Time"), ("y", "B", "A", C, "Time")],
            {"one-way-contradiction": [["x", "y"]]},
        ),
        ([("x", "A", "B", C, "Time"), ("y", "B", "A", C, "Time")], {}),
        ([("x", "A", "B", E, "Time"), ("y", "B", "A", N, "Time")], {}),
        ([("x", "A", "B", C, "Time"), ("y", "B", "A", "-", "Time")], {}),
        ([("x", "A", "A", N, "Time"), ("y", "B", "B", E, "Time")], {"same-sentences": [["x"]]}),
        ([("x", "A", "", N, "Time")], {"empty-text": [["x"]]}),
        ([("x", "A", "B", N, "")], {"untagged-rows": [["x"]]}),
    ],
)
def test_each_planted_row_gives_its_own_fault_and_no_other(audit, extra, faults):
    assert found(audit([*sound(), *extra])) == faults


def test_rows_that_differ_only_in_form_are_observed_but_commas_count(audit):
    extra = [
        ["x", "It's late.", "B", E, "Time"],
        ["y", "it’s  late", "B", E, "Time"],
        ["z", "It's, late.", "B", E, "Time"],
    ]
    report = audit([*sound(), *extra])
    assert (found(report), found(report, "observations")) == ({}, {"near-duplicates": [["x", "y"]]})


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Negation", "Negaiton", True),
        ("Dative", "Datives", True),
        ("Core args", "core-args", True),
        ("Active/Passive", "Active_Passive", True),
        ("Nominalisation", "Nominalization", True),
        ("Symmetric", "Asymmetric", False),
        ("Upward monotone", "Downward monotone", False),
        ("Lexical entailment", "Logical entailment", False),
        ("Hypernymy", "Hyponymy", False),
        ("Active to passive", "Passive to active", False),
        ("Template 12", "Template 13", False),
        ("Type A", "Type B", False),
        ("Noun +human", "Noun -human", False),
        ("काल", "कुल", False),
    ],
)
def test_tags_with_nearly_the_same_name(audit, first, second, alike):
    faults = found(
        audit(
            [row[::3] + row[4:] for row in sound((first, second))], header=["id", "label", "tags"]
        )
    )
    assert [set(pair) for pair in faults.get("similar-tags", [])] == [{first, second}] * alike


def test_small_slices_are_those_that_a_comparison_calls_untestable(audit, tmp_path):
    rows = [
        [f"{tag}{i}", f"p{tag}{i}", f"h{tag}{i} k{tag}{i}", LABELS[i % 3], tag]
        for tag, size in {"Five": 5, "Six": 6, "Seven": 7, "Eight": 8}.items()
        for i in range(size)
    ]
    # Rows without gold are not scored, so they cannot make a slice large enough.
    rows += [[f"u{i}", f"pu{i}", f"hu{i}", "-", "Five"] for i in range(5)]
    report = audit(rows)
    assert found(report) == {"tiny-slices": [["Five"]]}
    assert found(report, "observations")["small-slices"] == [["Seven"], ["Six"]]
    suite = load_suite(tmp_path / "own.tsv")
    runs = {"a": noisy(suite, 0.9), "b": noisy(suite, 0.4)}
    compared = analyze(runs, suite=suite, metric="r3", resamples=200).comparisons
    assert [s["testable"] for s in report["slices"]] == compared.testable.tolist()


def test_a_sheet_that_is_not_labelled_yet_keeps_its_sizes(audit):
    rows = [[*row[:3], "", row[4]] for row in sound()]
    report = audit(rows, f"labels = {json.dumps(LABELS)}")
    assert (found(report), [part["families"] for part in report["slices"]]) == ({}, [24, 12, 12])


def test_many_labels_are_summed_up_to_fit_the_terminal(run, tmp_path):
    rows = [[f"Text {i}", f"class_{min(i, 8)}"] for i in range(20)]
    outcome = run("suite", "audit", write_rows(tmp_path / "own.tsv", ["text", "label"], rows))
    assert "n Families Labels Commonest" in outcome.out
    assert "All 20 20 9 12" in " ".join(outcome.out.split())


def test_one_label_is_a_fault_only_where_it_leaves_the_headline_metric_undefined(audit):
    rows = [[*row[:3], E if row[4] == "Time" else row[3], row[4]] for row in sound()]
    assert found(audit(rows)) == {"single-label": [["Time"]]}
    report = audit(rows, 'metrics = ["accuracy"]')
    assert (found(report), found(report, "observations")) == ({}, {"single-label": [["Time"]]})


def test_label_balance_is_observed(audit):
    labels = iter([E] * 10 + [N] * 2)
    rows = [[*row[:3], next(labels) if row[4] == "Time" else row[3], row[4]] for row in sound()]
    observed = found(audit(rows), "observations")
    assert observed == {"lopsided-labels": [["Time"]], "missing-label": [["Time"]]}


@pytest.mark.parametrize(("shared", "pairs"), [(5, None), (6, [["Negation", "Time"]])])
def test_tags_overlap_from_half_of_the_smaller_ones_rows(audit, shared, pairs):
    rows = sound()
    for row in rows[:shared]:
        row[4] += ";Time"
    assert found(audit(rows), "observations").get("overlapping-tags") == pairs


def test_a_phenomenon_under_two_categories_is_observed(audit):
    rows = [[*row[:4], "Scope", row[4]] for row in sound()]
    observed = found(audit(rows, header=[*HEADER, "category"]), "observations")
    assert observed == {"split-tags": [["Negation:Scope", "Time:Scope"]]}


def test_a_suite_with_no_tags_or_automatic_ones_has_no_untagged_rows(audit):
    report = audit([row[:4] for row in sound()], header=HEADER[:4])
    assert (found(report), list(found(report, "observations"))) == ({}, ["no-tags"])
    rows = [[*row[:4], "Negation" * (row[0] == "Time-1")] for row in sound()]
    assert found(audit(rows, header=[*HEADER[:4], "auto_phenomena"])) == {}


def test_the_terminal_names_lines_where_a_file_has_no_ids(run, tmp_path):
    rows = [row[1:] for row in sound(("\x1b[31m[bold]Red", "Time"))]
    write_rows(tmp_path / "own.tsv", HEADER[1:], [*rows, rows[0]])
    outcome = run("suite", "audit", "own.tsv")
    words = " ".join(outcome.out.split())
    assert outcome.code == 0
    assert words.endswith("Each copy counts in the scores. Rows: line 2 and line 26.")
    assert r"\x1b[31m[bold]Red 13 12 5 4 4" in words
    assert max(map(len, outcome.out.splitlines())) <= 80


def test_strict_fails_on_a_fault_and_still_prints_the_audit(run, tmp_path):
    write_rows(tmp_path / "own.tsv", HEADER, [*sound(), ["x", "A", "B", N, ""]])
    outcome = run("suite", "audit", "own.tsv", "--strict", "-f", "json")
    assert (outcome.code, list(found(json.loads(outcome.out)))) == (2, ["untagged-rows"])
    assert "1 fault: untagged-rows" in outcome.err


def test_a_long_list_is_cut_in_the_terminal_and_whole_in_json(audit, run):
    rows = [*sound(), *([f"x{i}", f"A{i}", f"B{i} C{i}", LABELS[i % 3], ""] for i in range(30))]
    assert len(found(audit(rows))["untagged-rows"]) == 30
    assert "x19, and 10 more" in " ".join(run("suite", "audit", "own.tsv").out.split())
