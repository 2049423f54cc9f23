"""The summary says what the tests support, and no more."""

import re

import pytest
from spoilt import phenomena, spoil

import glue_diag

from made import gold_of, noisy, write_rows


def summary(suite, runs, **options):
    return glue_diag.analyze(runs, suite, **{"resamples": 1000} | options).summary


@pytest.fixture(scope="module")
def good(companion):
    return noisy(companion, 0.85)


@pytest.fixture(scope="module")
def weak_spot(companion):
    return phenomena(companion)[-1]


def test_a_sound_model_gets_its_score_and_no_blame(companion):
    first, *others = summary(companion, {"m": gold_of(companion)}).splitlines()
    assert re.fullmatch(r"m scores R3 100.0 \(95% interval 99.\d to 100.0\) on 1,116 rows.", first)
    assert others == ["No phenomenon is shown to be below chance."]


def test_an_undefined_score_says_so(companion):
    text = summary(companion, {"m": ["neutral"] * len(companion)})
    assert "m scores R3 0.0 (undefined: every answer is the same)" in text


def test_guessing_is_not_called_below_chance(companion):
    analysis = glue_diag.analyze({"m": noisy(companion, 1 / 3)}, companion, resamples=100)
    assert analysis.scores.value.min() < -0.15
    assert "No phenomenon is shown to be below chance." in analysis.summary


def test_only_the_model_that_is_below_chance_is_named(companion, good, weak_spot):
    text = summary(companion, {"a": good, "b": spoil(companion, good, weak_spot.rows)})
    assert text.startswith(f"b scores below chance on {weak_spot.name} (R3 -")
    assert "miss the same" not in text
    assert re.search(f"b is worse than a on .*{weak_spot.name}", text)


def test_a_failure_that_all_models_share_comes_first(companion, good, weak_spot):
    runs = {"a": good, "b": noisy(companion, 0.85, seed=1)}
    text = summary(companion, {n: spoil(companion, a, weak_spot.rows) for n, a in runs.items()})
    first, count = text.splitlines()[0], len(weak_spot.rows)
    assert first.startswith(f"Both models score below chance on {weak_spot.name}")
    assert first.endswith(f"they miss the same {count} of its {count} rows.")


def test_unclear_never_reads_as_equal(companion, good):
    text = summary(companion, {"a": good, "b": noisy(companion, 0.85, seed=1)})
    assert re.search("cannot tell b from a overall .*, which does not make them equal", text)
    assert "No slice shows a difference" in text
    assert not re.search("better|worse", text)


def test_a_difference_comes_with_its_direction_interval_and_p(companion, good):
    text = summary(companion, {"a": noisy(companion, 0.6), "b": good})
    figures = r"\(R3 \+[\d.]+, 95% interval \+[\d.]+ to \+[\d.]+, p = 0.0010\)"
    assert re.search(f"b is better than a overall {figures}", text)


def test_many_models_are_grouped_by_verdict(companion):
    accuracies = {"base": 0.7, "a": 0.9, "b": 0.5, "c": 0.7, "d": 0.95, "e": 0.7}
    runs = {name: noisy(companion, share) for name, share in accuracies.items()}
    lines = summary(companion, runs, resamples=100).splitlines()
    assert "Better than base overall: a and d." in lines
    assert "Worse than base overall: b." in lines
    assert "Not told apart from base overall: c and e." in lines
    assert any("a few verdicts may be luck" in line for line in lines)
    assert lines[-1] == "There are too few resamples for any phenomenon to reach significance."


def test_phenomena_that_cannot_show_a_difference_are_counted(tmp_path):
    # Beside one other phenomenon, p must reach 0.025: six families give 1/32, and seven 1/64.
    rows = [(("yes", "no")[i % 2], "six" if i < 6 else "seven") for i in range(13)]
    suite = write_rows(tmp_path / "suite.tsv", ["label", "phenomenon"], rows)
    text = summary(suite, {"a": [label for label, _ in rows], "b": ["yes"] * 12 + ["no"]})
    assert "1 of the 2 phenomena have too few families" in text
