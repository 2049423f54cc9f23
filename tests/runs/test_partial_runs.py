"""Files that answer a part of a suite: what may be concluded from them, and what may not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef

import glue_diag
from glue_diag import GlueDiagError

from made import LABELS, write_rows

N = 1200
RANDOM = np.random.default_rng(0)
GOLD = RANDOM.integers(0, 3, N)
TAGS = RANDOM.integers(0, 12, N)
GUESSES = RANDOM.integers(0, 3, N)
SOUND = np.where(RANDOM.random(N) < 0.7, GOLD, RANDOM.integers(0, 3, N))
TWO_PHENOMENA = np.flatnonzero(TAGS < 2)
BROKEN = {
    "chance": GUESSES,
    "label-order": 2 - SOUND,
    "row-shift": np.roll(SOUND, 1),
    "constant": np.ones(N, int),
    "gold-leak": GOLD,
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    rows = [(i, f"text {i}", LABELS[GOLD[i]], f"tag {TAGS[i]}") for i in range(N)]
    path = tmp_path_factory.mktemp("suite") / "suite.tsv"
    return glue_diag.load_suite(write_rows(path, ["id", "text", "label", "phenomenon"], rows))


def findings(suite, ids, codes, **columns):
    frame = pd.DataFrame({"id": ids, "prediction": np.array(LABELS)[codes], **columns})
    analysis = glue_diag.analyze({"m": frame}, suite, partial=True, resamples=100)
    return {f.code: f for f in analysis.findings if f.code not in ("partial", "columns")}


@pytest.mark.parametrize("behaviour", ["chance", "label-order", "gold-leak"])
def test_a_few_phenomena_are_no_evidence_of_a_broken_run(behaviour, suite):
    found = findings(suite, TWO_PHENOMENA, BROKEN[behaviour][TWO_PHENOMENA])
    assert {code: f.severity for code, f in found.items()} == {"chosen-rows": "notice"}


def test_a_placeholder_is_caught_there_unless_its_rows_are_few(suite):
    for rows, code in (
        (TWO_PHENOMENA, "constant"),
        (np.flatnonzero(TAGS == 1)[:30], "chosen-rows"),
    ):
        assert list(findings(suite, rows, BROKEN["constant"][rows])) == [code]


def test_a_models_own_errors_are_no_evidence_of_a_broken_run(suite):
    answers = np.where(np.arange(N) % 3 == 0, (GOLD + 1) % 3, GOLD)
    answers[TWO_PHENOMENA] = (GOLD[TWO_PHENOMENA] + 1) % 3
    wrong = np.flatnonzero(answers != GOLD)
    assert list(findings(suite, wrong, answers[wrong])) == ["chosen-rows"]


@pytest.mark.parametrize("code", BROKEN)
@pytest.mark.parametrize("rows", [np.arange(200), np.arange(0, N, 5)], ids=["stopped", "sampled"])
def test_a_broken_run_is_caught_on_rows_that_nobody_chose(rows, code, suite):
    assert list(findings(suite, rows, BROKEN[code][rows])) == [code]


def test_exchanged_labels_are_caught_on_a_broad_choice(suite):
    rows = np.flatnonzero(TAGS < 5)
    assert list(findings(suite, rows, BROKEN["label-order"][rows])) == ["label-order"]


@pytest.mark.parametrize("count", [8, N - 1])
def test_ids_that_may_start_from_1_get_a_warning_with_the_other_score(count, suite):
    ids = [f"request-{number}" for number in range(1, count + 1)]
    doubt = findings(suite, ids, SOUND[:count])["ambiguous-ids"]
    assert doubt.severity == "warning"
    assert f"then score {100 * matthews_corrcoef(GOLD[:count], SOUND[:count]):.1f}" in doubt.message


def test_answers_or_gold_can_show_that_only_the_first_row_is_missing(suite):
    assert findings(suite, range(1, N), SOUND[1:]) == {}
    assert "ambiguous-ids" in findings(suite, range(1, 9), SOUND[:8])
    assert findings(suite, range(1, 9), SOUND[:8], gold=GOLD[1:9]) == {}


def test_ids_from_1_to_past_the_end_are_one_based_though_some_are_missing(suite):
    rows = np.delete(np.arange(N), [7, 500])
    assert list(findings(suite, rows + 1, SOUND[rows])) == ["one-based-ids"]


def test_the_refusal_of_such_ids_mentions_the_doubt(suite):
    frame = pd.DataFrame({"id": range(1, N), "prediction": "neutral"})
    with pytest.raises(GlueDiagError, match="If its ids start from 1"):
        glue_diag.analyze({"m": frame}, suite)
