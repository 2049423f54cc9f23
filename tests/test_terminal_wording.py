"""What `score` prints on the example files, where a reader could take it the wrong way."""

import shutil
from pathlib import Path

import pytest

from glue_diag.render.terminal import _name_lines

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
MODELS = [EXAMPLES / "model_a.tsv", EXAMPLES / "model_b.tsv"]


@pytest.fixture
def score(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    return lambda *arguments: run("score", *arguments, "--resamples", 1000).out


def test_a_sentence_calls_its_p_adjusted_only_if_the_correction_raised_it(score):
    printed = " ".join(score(*MODELS, "--slice", "All", "--slice", "Conditionals").split())
    _, overall, conditionals, *_ = printed.split("•")
    assert ", p = " in overall
    assert ", adjusted p = " in conditionals


def test_a_trend_calls_its_p_adjusted(score):
    printed = " ".join(score(EXAMPLES / "steps/step-{step}.tsv", "--slice", "All").split())
    assert ", adjusted p = 1.00)" in printed


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("minilm/step=1", ["minilm/", "step=1"]),
        ("run/step=10000", ["run/", "step=", "10000"]),
        ("roberta_large_1", ["roberta_", "large_1"]),
        ("abcdefghijkl1", ["abcdefgh", "ijkl1"]),
    ],
)
def test_a_narrow_heading_breaks_between_the_parts_of_a_name(name, lines):
    assert _name_lines(name, 8) == lines


def test_five_checkpoints_have_whole_words_as_headings(score, tmp_path):
    for step in (0, 12, 24, 36, 48):
        shutil.copy(EXAMPLES / f"steps/step-{step}.tsv", tmp_path)
    printed = score("minilm=step-{step}.tsv", "--slice", "All", "--slice", "Downward monotone")
    words = [line.split() for line in printed.splitlines()]
    below = words[words.index(["minilm/"] * 5) + 1]
    assert below == ["step=0", "step=12", "step=24", "step=36", "step=48"]


def test_a_chosen_phenomenon_is_set_apart_from_a_category_that_is_not_its_own(score):
    lines = score(*MODELS, "--slice", "Knowledge", "--slice", "Conditionals").splitlines()
    row = next(n for n, line in enumerate(lines) if line.startswith("Knowledge"))
    assert lines[row + 1] == ""
    assert lines[row + 2].startswith("Conditionals")


def test_the_notes_say_which_kind_of_pair_they_mean(score):
    printed = " ".join(score(*MODELS, "--slice", "All").split())
    assert "within each pair of models" in printed
    assert "pairs of sentences that are asked both ways round" in printed
