"""The companion suite keeps the promises of its data card."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from companion_texts import card_row, pairs_of, rows_in, runs_of_eight, words

from glue_diag import analyze
from glue_diag.analysis.audit.artifacts import guess_from_hypotheses

from made import LABELS

ROOT = Path(__file__).resolve().parents[1]
CARD = "README.md"
EXAMPLES = {"model_a": "roberta-large-mnli", "model_b": "nli-MiniLM2-L6-H768"}


@pytest.fixture(scope="module")
def rows():
    return rows_in("companion.tsv")


@pytest.fixture(scope="module")
def pairs(rows):
    return pairs_of(rows)


def test_each_of_33_phenomena_has_at_least_15_pairs(pairs):
    counts = Counter(forward["phenomenon"] for forward, _ in pairs)
    assert len(counts) == 33
    assert min(counts.values()) >= 15


def test_the_phenomena_are_those_of_the_official_set(companion, glue):
    ours, theirs = (
        {part.key for part in suite.slices if part.level != "attribute"}
        for suite in (companion, glue)
    )
    assert ours == theirs


def test_neither_the_ids_nor_the_length_can_be_taken_for_the_official_ones(rows):
    assert len({row["id"] for row in rows}) == len(rows) != 1104
    assert all(re.fullmatch(r"companion-\d{3}[ab]", row["id"]) for row in rows)


def test_every_pair_comes_in_both_directions_with_one_tag_and_reason(pairs):
    for forward, backward in pairs:
        swapped = {"premise": backward["hypothesis"], "hypothesis": backward["premise"]}
        assert forward == backward | swapped | {"id": forward["id"], "label": forward["label"]}
        assert len(words(forward["reason"])) >= 4


def test_no_sentence_is_used_in_two_pairs(rows, companion):
    assert len({tuple(words(row["premise"])) for row in rows}) == len(rows)
    assert companion.family_count == len(rows) // 2


def test_contradiction_holds_both_ways_or_neither(pairs):
    lopsided = [a["id"] for a, b in pairs if [a["label"], b["label"]].count("contradiction") == 1]
    assert lopsided == []


def test_sentences_are_of_natural_length_and_in_several_registers(rows):
    assert sum(len(row["premise"].split()) for row in rows) / len(rows) >= 12
    assert len({row["domain"] for row in rows}) >= 4


def test_each_label_is_on_a_fifth_of_the_rows(rows):
    counts = Counter(row["label"] for row in rows)
    assert set(counts) == set(LABELS)
    assert min(counts.values()) >= 0.2 * len(rows)


def test_every_phenomenon_has_two_labels_on_15_percent_of_its_rows(rows):
    counts = defaultdict(Counter)
    for row in rows:
        counts[row["phenomenon"]][row["label"]] += 1
    narrow = {
        name: labels
        for name, labels in counts.items()
        if sum(count >= 0.15 * labels.total() for count in labels.values()) < 2
    }
    assert narrow == {}


def test_no_sentence_shares_eight_words_in_a_row_with_the_official_set(rows, glue):
    official = {run for texts in glue.texts.values() for t in texts for run in runs_of_eight(t)}
    assert len(official) > 5000
    assert [row["id"] for row in rows if runs_of_eight(row["premise"]) & official] == []


def test_the_hypothesis_alone_does_not_give_the_label_away(companion):
    assert guess_from_hypotheses(companion).value < 0.15


@pytest.mark.parametrize("column", ["category", "domain"])
def test_the_data_card_counts_what_the_file_holds(rows, column):
    for name in {row[column] for row in rows}:
        counts = Counter(row["label"] for row in rows if row[column] == name)
        assert card_row(CARD, name) == [str(n) for n in (counts.total(), *map(counts.get, LABELS))]


@pytest.mark.parametrize(("example", "checkpoint"), EXAMPLES.items())
def test_the_examples_are_current_and_score_as_the_card_says(companion, example, checkpoint):
    sidecar = json.loads((ROOT / f"examples/{example}.tsv.json").read_text())
    assert sidecar["model"].endswith(checkpoint)
    assert sidecar["suite"]["hash"] == companion.fingerprint
    analysis = analyze([ROOT / f"examples/{example}.tsv"], resamples=200, strict=True)
    assert card_row(CARD, checkpoint)[1].startswith(f"{100 * analysis.scores.value[0]:.1f} ")
