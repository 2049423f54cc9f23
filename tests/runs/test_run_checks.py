"""Broken predictions are named, and sound ones are left alone."""

import numpy as np
import pytest

import glue_diag
from glue_diag.runs.checks import diagnose

from made import LABELS, gold_of, noisy, write_answers, write_rows


def warnings(answers, suite):
    analysis = glue_diag.analyze({"m": list(answers)}, suite, resamples=100)
    return [finding.code for finding in analysis.findings if finding.severity == "warning"]


DAMAGES = {
    "label-order": lambda answers: [LABELS[LABELS.index(answer) - 1] for answer in answers],
    "row-shift": lambda answers: answers[1:] + answers[:1],
    "row-order": lambda answers: answers[::-1],
    "direction": lambda answers: [answers[row ^ 1] for row in range(len(answers))],
    "constant": lambda answers: ["neutral"] * len(answers),
    "chance": lambda answers: np.random.default_rng(0).permutation(answers),
}


@pytest.mark.parametrize("code", DAMAGES)
def test_a_damage_gets_one_warning_that_names_it(code, companion):
    assert warnings(DAMAGES[code](noisy(companion, 0.7)), companion) == [code]


def test_the_advice_on_guessing_suits_any_kind_of_model(companion):
    answers = list(DAMAGES["chance"](noisy(companion, 0.7)))
    findings = glue_diag.analyze({"m": answers}, companion, resamples=100).findings
    (message,) = [finding.message for finding in findings if finding.code == "chance"]
    assert "the model's trained weights" in message
    assert "classifier" not in message


def test_the_gold_labels_are_not_taken_for_a_model(companion):
    assert warnings(gold_of(companion), companion) == ["gold-leak"]


@pytest.mark.parametrize("labels", [2, 3, 6])
@pytest.mark.parametrize("rows", [30, 60, 120, 300, 1000, 5000])
def test_sound_models_from_weak_to_strong_get_no_warning(rows, labels, tmp_path):
    random = np.random.default_rng([rows, labels])
    examples = [(i, f"text {i}", f"class{random.integers(labels)}", "tag") for i in range(rows)]
    path = write_rows(tmp_path / "suite.tsv", ["id", "text", "label", "tags"], examples)
    suite = glue_diag.load_suite(path)
    found = []
    for skill in (0.3, 0.5, 0.7, 0.9):
        for _ in range(10):
            guesses = random.integers(0, labels, rows)
            found.append(
                diagnose("m", np.where(random.random(rows) < skill, suite.gold, guesses), suite)
            )
    assert [f.message for f in found if f and f.severity == "warning"] == []


def test_strict_turns_a_warning_into_exit_2(companion, run, tmp_path):
    path = write_answers(tmp_path / "m.tsv", companion, ["neutral"] * len(companion))
    arguments = ("score", path, "--suite", "companion", "--resamples", 100)
    lenient, strict = run(*arguments), run(*arguments, "--strict")
    assert (lenient.code, strict.code, strict.out) == (0, 2, "")
    assert "[constant]" in lenient.err
    assert "[constant]" in strict.err
