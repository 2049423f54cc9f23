"""The large companion suite keeps the promises of its data card."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from companion_texts import card_row, pairs_of, rows_in, runs_of_eight, words

import glue_diag
from glue_diag.linguistics.cues import DELETED, REORDERED, cue_slices
from glue_diag.suites.manifest import builtin_collections, builtin_manifest, glue_taxonomy

from made import LABELS, noisy, write_rows

CARD = "companion-large.md"


@pytest.fixture(scope="module")
def large():
    return glue_diag.load_suite("companion-large")


@pytest.fixture(scope="module")
def added():
    return rows_in("companion-large.tsv")


@pytest.fixture(scope="module")
def rows(added):
    return rows_in("companion.tsv") + added


@pytest.fixture(scope="module")
def cues(large):
    return {cue.name: cue.rows for cue in cue_slices(large)}


def by_phenomenon(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["phenomenon"]].append(row)
    return groups


def test_it_is_the_first_suite_and_then_the_added_rows(large, companion, rows):
    assert list(large.ids[: len(companion)]) == list(companion.ids)
    assert list(large.ids) == [row["id"] for row in rows]
    assert [large.labels[code] for code in large.gold] == [row["label"] for row in rows]
    assert list(large.reasons) == [row["reason"] for row in rows]
    identity = builtin_manifest("companion-large").identity
    assert (identity.rows, identity.fingerprint) == (len(rows), large.fingerprint)
    assert "model-written and model-labelled" in large.full_name


def test_each_of_33_phenomena_has_at_least_100_families(large):
    sizes = [large.families_in(part.rows) for part in large.slices if part.level == "phenomenon"]
    assert (len(sizes), min(sizes) >= 100) == (33, True)


def test_every_pair_comes_in_both_directions_with_one_reason(added):
    for forward, backward in pairs_of(added):
        assert re.fullmatch(r"companion-large-\d{4}a", forward["id"])
        swapped = {"premise": backward["hypothesis"], "hypothesis": backward["premise"]}
        own = {"id": backward["id"][:-1] + "a", "label": forward["label"]}
        assert forward == backward | swapped | own
        assert [forward["label"], backward["label"]].count("contradiction") != 1
        assert len(words(forward["reason"])) >= 4


def test_no_sentence_is_used_in_two_pairs(rows, large):
    assert len({tuple(words(row["premise"])) for row in rows}) == len(rows)
    assert large.family_count == len(rows) // 2


def test_each_phenomenon_has_six_constructions_and_none_over_a_quarter(added, large):
    slices = {part.name: len(part.rows) for part in large.slices}
    for phenomenon, own in by_phenomenon(added).items():
        counts = Counter(row["Construction"] for row in own)
        assert len(counts) >= 6, phenomenon
        assert max(counts.values()) <= len(own) / 4, phenomenon
        assert {name: slices[f"Construction={name}"] for name in counts} == counts


def test_no_three_opening_words_start_more_than_a_hundredth_of_the_premises(rows):
    openings = Counter(tuple(words(row["premise"])[:3]) for row in rows)
    assert max(openings.values()) <= len(rows) / 100


def test_no_sentence_repeats_the_official_set_or_the_battery(added, battery):
    texts = {text for suite in battery for column in suite.texts.values() for text in column}
    public = {run for text in texts for run in (*runs_of_eight(text), tuple(words(text)))}
    assert len(public) > 100_000
    own = {r["id"]: {*runs_of_eight(r["premise"]), tuple(words(r["premise"]))} for r in added}
    assert [name for name, runs in own.items() if runs & public] == []


def test_the_audit_finds_no_fault_and_the_hypothesis_gives_little_away(run):
    audit = run("suite", "audit", "companion-large", "--format", "json").json
    assert audit["faults"] == []
    assert audit["hypothesis_only"]["value"] < 0.15
    stated = float(card_row(CARD, "The hypothesis alone")[0])
    assert 100 * audit["hypothesis_only"]["value"] == pytest.approx(stated, abs=1)


def test_the_surface_cues_alone_give_little_away(large, cues):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import matthews_corrcoef
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.tree import DecisionTreeClassifier

    features = np.column_stack([np.isin(np.arange(len(large)), rows) for rows in cues.values()])
    models = {
        "logistic regression": LogisticRegression(),
        "decision tree": DecisionTreeClassifier(min_samples_leaf=10, random_state=0),
    }
    for name, model in models.items():
        guesses = cross_val_predict(
            model, features, large.gold, cv=PredefinedSplit(large.families % 5)
        )
        score = 100 * matthews_corrcoef(large.gold, guesses)
        assert score < 15
        assert score == pytest.approx(float(card_row(CARD, name)[0]), abs=2)


@pytest.mark.parametrize("edit", [DELETED, REORDERED], ids=lambda cue: cue.name)
def test_a_common_edit_goes_both_ways_in_a_phenomenon_or_its_contrast(rows, cues, edit):
    contrasts = {term.name: term.contrast for term in glue_taxonomy()}
    edited = by_phenomenon(rows[row] for row in cues[edit.name])
    for phenomenon, own in edited.items():
        together = own + edited.get(contrasts[phenomenon], [])
        entailed = sum(row["label"] == "entailment" for row in together)
        assert len(together) < 12 or 0 < entailed < len(together), phenomenon


def test_the_data_card_counts_what_the_files_hold(rows, added):
    constructions = by_phenomenon(added)
    for phenomenon, own in by_phenomenon(rows).items():
        labels = Counter(row["label"] for row in own)
        kinds = {row["Construction"] for row in constructions[phenomenon]}
        counts = [len(own) // 2, len(kinds), *map(labels.get, LABELS)]
        assert card_row(CARD, phenomenon) == list(map(str, counts))


@pytest.mark.parametrize(
    ("kept", "options", "suite"),
    [
        (slice(None), [], "companion-large"),
        (slice(None, None, -1), [], "companion-large"),
        (slice(1300), ["--partial"], "companion-large"),
        (slice(1116), [], "companion"),
    ],
)
def test_the_ids_choose_between_the_two_suites(run, rows, kept, options, suite):
    answers = [[row["id"], row["label"]] for row in rows[kept]]
    write_rows(Path("m.tsv"), ["id", "prediction"], answers)
    result = run("score", "m.tsv", *options, "--resamples", 100, "--format", "json").json
    assert (result["suite"]["name"], result["scores"][0]["n"]) == (suite, len(answers))


def test_with_the_battery_every_phenomenon_has_100_families_to_pool(large, battery):

    suites = [*battery, large]
    runs = {
        name: {suite.name: noisy(suite, 0.7, seed) for suite in suites}
        for seed, name in enumerate("ab")
    }
    pooled = glue_diag.analyze(runs, suites, resamples=100).pooled.set_index("slice")
    assert (len(pooled), pooled.families.min() >= 100) == (33, True)
    assert pooled.model_labelled[["Datives", "Negation"]].tolist() == [True, False]


def test_an_export_is_the_same_suite_and_still_says_who_labelled_it(run, large):
    assert run("suite", "export", "companion-large", "-o", "copy.tsv").code == 0
    copy = glue_diag.load_suite("copy.tsv.toml")
    assert (copy.fingerprint, copy.model_labelled) == (large.fingerprint, True)
    assert "model-labelled" in copy.full_name


def test_open_questions_on_the_small_suite_point_to_the_large(companion):
    runs = {"a": noisy(companion, 0.7, 1), "b": noisy(companion, 0.7, 2)}
    advice = glue_diag.analyze(runs, companion, resamples=1000).summary.splitlines()[-1]
    assert advice.startswith("The suite companion-large has six times the examples")


def test_the_advice_for_a_folder_keeps_it_beside_the_battery(run):
    for name in (*builtin_collections()["battery"], "companion-large"):
        write_rows(Path("m", f"{name}.tsv"), ["prediction"], [["entailment"]])
    assert "add --suite battery --suite companion-large." in " ".join(run("score", "m").err.split())
