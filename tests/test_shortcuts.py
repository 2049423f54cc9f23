"""Surface cues, and the shortcuts found with them."""

import subprocess
import sys

import numpy as np
import pytest

from glue_diag import analyze, load_suite
from glue_diag.analysis.settings import Settings
from glue_diag.analysis.shortcuts import find_shortcuts
from glue_diag.linguistics.cues import cue_slices, match_cues
from glue_diag.runs.run import Model, Run
from glue_diag.stats.association import ErrorModel

from made import noisy, write_answers, write_rows

SHORT = "Short sentences"
ENGLISH = {
    ("The old dog is barking.", "the dog is barking"): {"Full word overlap", "Words deleted"},
    ("They say that it is over.", "It is over."): {
        "Full word overlap",
        "Words deleted",
        "Subsequence",
    },
    ("It rains.", "It rains and it is cold."): {"Words inserted"},
    ("Ann met Bo.", "Bo met Ann."): {"Full word overlap", "Words only reordered"},
    ("We can go.", "We can't go."): {"Negation word on one side", "Words inserted"},
    ("No one is here.", "Nobody came today at all."): set(),
    ("She has 1,000 books.", "She has two books."): {"Words substituted", "Number changed"},
    ("It is 1,000 feet.", "Its height is 1000 feet, roughly speaking."): set(),
}


def cues_by_row(path, pairs):
    rows = [[*pair, "entailment"] for pair in pairs]
    slices = cue_slices(load_suite(write_rows(path, ["premise", "hypothesis", "label"], rows)))
    return [{part.name for part in slices if row in part.rows} for row in range(len(pairs))]


def test_each_cue_is_found_where_its_definition_holds(tmp_path):
    found = cues_by_row(tmp_path / "s.tsv", [*ENGLISH, ("word " * 31, "other")])
    assert found == [*(cues | {SHORT} for cues in ENGLISH.values()), {"Long sentences"}]


@pytest.mark.parametrize(
    "pair", [("El perro ladra mucho.", "El perro no ladra mucho."), ("猫在睡觉。", "猫不在睡觉。")]
)
def test_other_languages_get_the_cues_that_are_not_english(tmp_path, pair):
    assert cues_by_row(tmp_path / "s.tsv", [pair]) == [{"Words inserted", SHORT}]


@pytest.mark.parametrize("text", ["It does n't rain and it is dry .", "IT DOESN'T RAIN AND IS DRY"])
def test_a_contracted_negation_is_found_however_it_is_written(tmp_path, text):
    (found,) = cues_by_row(tmp_path / "s.tsv", [(text, "It is raining.")])
    assert "Negation word on one side" in found


def test_currencies_differ_and_numbers_stay_whole_in_a_script_without_spaces(tmp_path):
    pairs = [("It is $5.", "It is €5."), ("他有12本书。", "他有21本书。"), ("有三本", "有五本")]
    changed = {"Words substituted", SHORT}
    counted = changed | {"Number changed"}
    assert cues_by_row(tmp_path / "s.tsv", pairs) == [changed, counted, counted]


def test_a_text_longer_than_spacy_parses_has_cues():
    (found,) = match_cues([("sesquipedalian " * 70_000, "short")], "en")
    assert [cue.name for cue in found] == ["Long sentences"]


def test_cues_are_cached_by_content_and_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(tmp_path / "cache"))
    first = cues_by_row(tmp_path / "a.tsv", list(ENGLISH))
    (tmp_path / "b.csv").write_bytes((tmp_path / "a.tsv").read_bytes())
    code = (
        "import sys, glue_diag.linguistics.cues as c, glue_diag as g; "
        "print(len(c.cue_slices(g.load_suite('b.csv'))), 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() == [
        b"9",
        b"False",
    ]
    (cached,) = (tmp_path / "cache/cues").iterdir()
    cached.write_bytes(cached.read_bytes()[:-2] + b"\xff\xff")
    assert cues_by_row(tmp_path / "a.tsv", list(ENGLISH)) == first


def test_cues_add_slices_and_change_nothing_else(run, tmp_path, companion):
    path = write_answers(tmp_path / "m.tsv", companion, noisy(companion, 0.7))
    plain, cued = (
        run("score", path, "-f", "json", "--resamples", 200, *f).json for f in ((), ["--cues"])
    )
    assert [score for score in cued["scores"] if score["level"] != "cue"] == plain["scores"]
    assert len(cued["scores"]) > len(plain["scores"])
    assert (plain["signature"], plain["shortcuts"], cued["shortcuts"]) == (
        cued["signature"],
        None,
        [],
    )


def test_robertas_first_shortcut_is_word_overlap(real):
    first = analyze([real("roberta-large-mnli")], resamples=100).shortcuts.iloc[0]
    assert first[["slice", "gold", "usual_answer"]].tolist() == [
        "Full word overlap", "not_entailment", "entailment",
    ]  # fmt: skip
    assert first.low > 0.2


def test_a_planted_shortcut_is_found_without_the_cues_that_echo_it(run, tmp_path, companion):
    (negated,) = (part.rows for part in cue_slices(companion) if part.name.startswith("Negation"))
    answers = np.array(noisy(companion, 0.85), object)
    answers[negated] = "contradiction"
    found = analyze({"m": answers.tolist()}, companion, resamples=100).shortcuts
    assert set(found.slice) == {"Negation word on one side"}
    assert set(found.usual_answer) == {"contradiction"}
    assert set(found.error_rate) == {1}
    path = write_answers(tmp_path / "m.tsv", companion, answers)
    printed = run("report", path, "--no-figures", "--resamples", 100).out
    assert "only one sentence has a negation word, m is wrong on 100%" in " ".join(printed.split())


def test_the_excess_is_that_of_a_regression_with_a_column_for_each_label():
    random = np.random.default_rng(0)
    gold = 2 * random.integers(40, size=2000)
    known = random.random(2000) < gold / 100
    cue = random.random(2000) < 0.1 + 0.3 * known + gold / 200
    errors = random.random(2000) < 0.2 * known + 0.1 * cue + gold / 200
    design = np.column_stack([cue, known, gold[:, None] == np.unique(gold)]).astype(float)
    expected = np.linalg.lstsq(design, errors.astype(float))[0][0]
    fitted = ErrorModel(errors, gold, [known], np.arange(2000))
    assert fitted.excess(cue, 0.95).value == pytest.approx(expected)


@pytest.mark.parametrize("by_family", [False, True])
def test_errors_that_depend_on_the_gold_alone_seldom_show_one(glue, by_family):
    random, cues, alarms = np.random.default_rng(0), cue_slices(glue), 0
    for _ in range(100):
        luck = random.random(len(glue))[glue.families if by_family else slice(None)]
        wrong = luck < random.uniform(0.03, 0.9, 3)[glue.gold]
        model = Model("m", (Run((glue.gold + wrong) % 3),))
        alarms += next(find_shortcuts(glue, cues, model, Settings()), None) is not None
    assert alarms <= 6
