"""Real models on the official suite, against figures worked out elsewhere."""

import csv
import json

import pytest

import glue_diag

from made import NEURAL, gold_of, write_answers

ROBERTA, BART, DEBERTA, _ = NEURAL


@pytest.fixture(scope="module")
def four(real, glue):
    return glue_diag.analyze([real(model) for model in NEURAL], glue)


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_every_expected_score_matches(run, real, reference):
    expected = rows_of(reference / "expected/glue.tsv")
    files = [real(model) for model in dict.fromkeys(row["model"] for row in expected)]
    scores = run("score", *files, "--format", "json", "--resamples", 100).json["scores"]
    found = {(score["model"], score["level"], score["slice"]): score for score in scores}
    assert len(expected) == len(scores) == 258
    for row in expected:
        score = found[row["model"], row["level"], row["slice"]]
        assert score["value"] == pytest.approx(float(row["value"]), abs=1e-9), row
        assert score["accuracy"] == pytest.approx(float(row["accuracy"]), abs=1e-9), row
        assert (score["n"], score["confusion"]) == (int(row["n"]), json.loads(row["confusion"]))
        assert (score["undefined"] is not None) == (row["undefined"] == "True"), row


def test_cbow_gives_the_row_in_the_glue_paper(real, glue):
    published = {
        "All": 9,
        "Lexical Semantics": 6,
        "Predicate-Argument Structure": 13,
        "Logic": 5,
        "Knowledge": 10,
        "Universal": 3,
        "Morphological negation": 0,
        "Double negation": 13,
        "Anaphora/Coreference": 28,
        "Restrictivity": -15,
        "Downward monotone": -11,
    }
    values = glue_diag.analyze([real("cbow")], glue, resamples=100).scores.set_index("slice").value
    assert {name: round(100 * values[name]) for name in published} == published


def test_the_verdicts_on_real_models(four):
    verdicts = four.comparisons.set_index(["model", "slice"]).verdict
    assert verdicts[BART, "All"] == "unclear"
    assert verdicts[DEBERTA, "All"] == verdicts[DEBERTA, "Common sense"] == "worse"


def test_fourteen_phenomena_have_too_few_families(four):
    phenomena = four.comparisons.query("model == @BART and level == 'phenomenon'")
    assert (len(phenomena), phenomena.families.min(), phenomena.families.median()) == (33, 6, 11)
    assert (~phenomena.testable).sum() == 14
    assert "14 of the 33 phenomena have too few families" in four.summary


def test_robertas_two_directions_and_calibration(four):
    both = four.consistency.set_index(["model", "slice"]).loc[ROBERTA, "All"]
    assert (both.both_right, both.pairs) == (297, 552)
    assert (both.one_way_contradictions, both.label_changes) == (53, 162)
    calibration = four.calibration.set_index(["model", "slice"]).loc[ROBERTA]
    assert calibration.ece["All"] == pytest.approx(0.2515, abs=5e-5)
    assert calibration.n.tolist() == [1104, 368, 424, 364, 284]


def test_the_summary_opens_with_the_failure_that_all_models_share(four):
    assert four.summary.splitlines()[0] == (
        "All 4 models score below chance on Downward monotone (R3 -65 to -57 by model), and they "
        "miss the same 23 of its 30 rows."
    )


def test_one_model_alone_is_told_of_it_too(real, glue):
    summary = glue_diag.analyze([real(ROBERTA)], glue, resamples=100).summary
    assert f"{ROBERTA} scores below chance on Downward monotone (R3 -62)." in summary


def test_deberta_fails_the_gate_against_roberta(run, real):
    outcome = run("gate", real(ROBERTA), real(DEBERTA), "--margin", 0.02, "--format", "json")
    assert outcome.code == 1
    assert "All" in [comparison["slice"] for comparison in outcome.json["failed"]]


def test_ruining_universal_fails_the_default_gate(run, real, glue, tmp_path):
    answers, gold = [row["prediction"] for row in rows_of(real(ROBERTA))], gold_of(glue)
    for row in glue.find_slice("Universal").rows:
        answers[row] = "neutral" if gold[row] != "neutral" else "entailment"
    candidate = write_answers(tmp_path / "ruined.tsv", glue, answers)
    outcome = run("gate", real(ROBERTA), candidate, "--format", "json")
    assert outcome.code == 1
    assert [comparison["slice"] for comparison in outcome.json["failed"]] == ["Universal"]


def test_the_gate_explains_no_mark_that_its_tables_do_not_show(run, real):
    assert "°" not in run("gate", real(ROBERTA), real(DEBERTA)).out
