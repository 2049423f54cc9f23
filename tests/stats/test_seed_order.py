"""Nothing but the lists of files and of seeds' scores depends on the order of the seeds."""

import json
from itertools import permutations

import pandas as pd
import pytest

import glue_diag

from made import LABELS, noisy, noisy_frame, write_rows


def test_every_order_of_seeds_gives_the_same_output(run, tmp_path, companion):
    for seed, name in enumerate(("base", "x", "y", "z")):
        noisy_frame(companion, 0.6, seed).to_csv(tmp_path / f"{name}.csv", index=False)

    def files(order):
        return ["base.csv", *(f"m={name}.csv" for name in order)]

    first, second = (
        run("score", *files(order), "--resamples", 200, "-f", "json").json
        for order in ("xyz", "zxy")
    )
    assert second["models"][1].pop("files") == ["z.csv", "x.csv", "y.csv"]
    first["models"][1].pop("files")
    for row in second["scores"]:
        row["seeds"] = row["seeds"] and [*row["seeds"][1:], row["seeds"][0]]
    assert json.dumps(first) == json.dumps(second)
    assert run("errors", *files("xy")).out == run("errors", *files("yx")).out != ""


@pytest.fixture
def suite(tmp_path):
    rows = [[f"p{n}", f"h{n}", label] for n, label in enumerate(("entailment", *LABELS))]
    return write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)


def first_error(suite, seeds):
    return glue_diag.analyze({"m": list(seeds)}, suite, resamples=100).errors("m").iloc[0]


def probabilities(*first_row):
    rows = [first_row, (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    return pd.DataFrame(rows, columns=[f"p_{label}" for label in LABELS], dtype=float)


def test_a_tie_goes_to_the_higher_mean_probability(suite):
    for seeds in permutations([probabilities(0.3, 0.4, 0.3), probabilities(0.0, 0.1, 0.9)]):
        error = first_error(suite, seeds)
        assert (error.prediction, error.confidence) == ("contradiction", pytest.approx(0.9))
        assert error.seeds == "1 contradiction, 1 neutral"


def test_a_tie_with_no_probabilities_goes_to_the_earlier_label(suite):
    for seeds in permutations([["contradiction", *LABELS], ["neutral", *LABELS]]):
        assert first_error(suite, seeds).prediction == "neutral"


def test_a_confidence_is_that_of_the_seeds_that_give_the_answer(suite):
    seeds = [probabilities(0.3, 0.3, 0.4), probabilities(1, 0, 0), probabilities(0.2, 0.2, 0.6)]
    error = first_error(suite, seeds)
    assert (error.prediction, error.confidence) == ("contradiction", pytest.approx(0.5))


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "latex"])
def test_examples_show_how_the_seeds_split(run, tmp_path, suite, form):
    for seed, answer in enumerate(("neutral", "entailment", "neutral")):
        (tmp_path / f"seed{seed}.txt").write_text("\n".join([answer, *LABELS]))
    outcome = run("errors", "m=seed*.txt", "--suite", suite, "-f", form)
    assert "2 neutral, 1 entailment" in outcome.out


def test_copies_that_miss_different_rows_are_still_copies(companion):
    def frame(accuracy, seed):
        return pd.DataFrame({"id": companion.ids, "prediction": noisy(companion, accuracy, seed)})

    def analyzed(copies):
        seeds = [*copies, frame(0.6, 2)]
        return glue_diag.analyze({"m": seeds}, companion, partial=True, resamples=200)

    uneven = analyzed(frame(0.8, 1).drop(row) for row in range(3))
    even = analyzed([frame(0.8, 1)[3:]] * 3)
    assert uneven.scores[["low", "high"]].equals(even.scores[["low", "high"]])
    assert "repeated-seed" in [finding.code for finding in uneven.findings]
