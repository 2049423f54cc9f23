"""`predict` on several suites, with a made-up model in place of torch."""

import json
from pathlib import Path

import pandas as pd
import pytest
from made_collection import THREE, TWO, write_collection
from made_model import MadeModel

from glue_diag import progress
from glue_diag.predict.model_setup import ModelSetup
from glue_diag.predict.run import Layout, predict_files
from glue_diag.suites.collection import load_suites

from made import write_rows

COMMAND = ("predict", "org/model", "--suite", "both.toml", "-o", "out")
FINISHED = ["pets.tsv", "pets.tsv.json", "rain.tsv", "rain.tsv.json"]


@pytest.fixture
def model(monkeypatch, tmp_path):
    """A three-way model that is always right. Each row has a length, and a batch, of its own."""
    write_collection(tmp_path)
    made = MadeModel(monkeypatch)
    for _, premise, hypothesis, label in THREE + TWO:
        made.answers[f"{premise} {hypothesis}"] = label.replace("not_entailment", "neutral")
    return made


@pytest.fixture
def interrupted(run, model):
    """A run that finished `rain`, and three rows of `pets`."""
    model.stop_after = 15
    assert run(*COMMAND).code == 130


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


@pytest.mark.parametrize("suites", ["--suite both.toml", "--suite rain.tsv --suite pets.tsv"])
def test_the_next_command_reads_the_folder_with_no_finding(run, model, suites):
    done = run("predict", "org/model", *suites.split(), "-o", "out")
    assert (done.err, list(contents())) == ("", FINISHED)
    assert done.out.endswith(f"Next: glue-diag report out {suites}\n")
    results = run("score", "out", *suites.split(), "-f", "json", "--resamples", 200).json
    overall = [(row["suite"], row["n"], row["accuracy"]) for row in results["scores"]]
    assert (results["findings"], overall) == ([], [("rain", 12, 1), ("pets", 8, 1)])
    assert pd.read_csv("out/pets.tsv", sep="\t").prediction.tolist() == [row[3] for row in TWO]


def test_a_collection_of_one_suite_gives_a_folder_too(run, model):
    Path("both.toml").write_text('suites = ["pets.tsv"]')
    run(*COMMAND)
    assert list(contents()) == FINISHED[:2]


def test_a_resumed_run_counts_all_rows_and_scores_only_the_rest(run, model, interrupted):
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        suites = load_suites(["both.toml"])
        predict_files(ModelSetup("org/model"), Layout(Path("out"), suites, True, {"default": None}))
    counts = [(done, total) for task, done, total in reports if task == "Predicting"]
    assert counts == [(done, 20) for done in range(15, 21)]
    assert (model.scored, list(contents())) == (5, FINISHED)
    run(*COMMAND[:-1], "whole")
    assert contents()["pets.tsv"] == contents("whole")["pets.tsv"]


def test_a_finished_run_is_kept_without_loading_the_model(run, model):
    run(*COMMAND)
    before = contents()
    assert "Kept 8 examples (pets) from an earlier run" in run(*COMMAND).out
    assert (model.loaded, contents()) == (False, before)


def test_a_file_from_a_run_on_one_suite_is_kept_if_it_is_whole(run, model):
    run("predict", "org/model", "--suite", "rain.tsv", "-o", "out/rain.tsv")
    assert (run(*COMMAND).code, model.scored) == (0, 8)
    Path("out/rain.tsv").write_bytes(b"".join(contents()["rain.tsv"].splitlines(True)[:-1]))
    assert "rain.tsv has changed since" in run(*COMMAND).err


@pytest.mark.parametrize(
    ("flags", "attributes", "difference"),
    [
        ((), {"revision": "def"}, "revision"),
        ((), {"dtype": "bfloat16"}, "dtype"),
        (("--labels", "neutral,entailment,contradiction"), {}, "classes"),
        (("--two-way",), {}, "use of --two-way"),
        (("--submission",), {}, "use of --submission"),
    ],
)
def test_a_finished_file_of_other_settings_is_neither_kept_nor_lost(
    run, model, interrupted, flags, attributes, difference
):
    before = contents()
    vars(model).update(attributes)
    refused = run(*COMMAND, *flags)
    assert f"rain.tsv is from a run that differs from this one in its {difference}." in refused.err
    assert (refused.code, model.scored, contents()) == (2, 0, before)


def test_a_finished_file_of_a_suite_that_has_changed_is_refused(run, model, interrupted):
    Path("rain.tsv").write_text(Path("rain.tsv").read_text().replace("Wet", "Dry"))
    assert "differs from this one in its suite." in run(*COMMAND).err


def test_an_edited_file_is_refused(run, model, interrupted):
    Path("out/rain.tsv").write_bytes(contents()["rain.tsv"].replace(b"\tneutral", b"\tentailment"))
    assert "rain.tsv has changed since" in run(*COMMAND).err


@pytest.mark.parametrize(("suite", "stop_after"), [("pets.tsv", 3), ("other.tsv", None)])
def test_another_models_work_on_any_suite_stops_the_run_at_once(run, model, suite, stop_after):
    Path("other.tsv").write_bytes(Path("rain.tsv").read_bytes())
    model.stop_after = stop_after
    run("predict", "org/other", "--suite", suite, "-o", f"out/{suite}")
    assert "differs from this one in its model." in run(*COMMAND).err
    assert not model.loaded


@pytest.mark.parametrize("name", ["pets.tsv", "Pets.csv"])
def test_a_file_that_score_would_read_in_the_runs_place_is_refused(run, model, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    assert f"{name} would be read as this model's answers" in run(*COMMAND).err
    assert (model.loaded, contents()) == (False, {name: b"mine"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-o", "out.tsv"), "Give -o a folder"),
        (("-o", "."), "the suite's own data"),
        (("-o", "rain.tsv/out"), "Cannot write"),
        (("-o", "out", "--suite", "mood.tsv"), "On the suite mood: m answers"),
        (("-o", "out", "--suite", "bare.tsv"), "bare has no text"),
        (("-o", "out", "--suite", "pet_s.tsv"), "stands for pets and pet_s"),
        (("-o", "out", "--suite", "up.toml"), "../rain.tsv cannot be the name"),
    ],
)
def test_every_suite_and_the_output_are_checked_before_loading(run, model, arguments, message):
    write_rows(Path("mood.tsv"), ["text", "label"], [["Fine.", "good"], ["Poor.", "bad"]])
    write_rows(Path("bare.tsv"), ["id", "label"], [[0, "good"], [1, "bad"]])
    Path("pet_s.tsv").write_bytes(Path("pets.tsv").read_bytes())
    Path("up.toml").write_text('name = "../rain"\nfile = "rain.tsv"')
    refused = run(*COMMAND[:-2], *arguments)
    assert (refused.code, model.loaded) == (2, False)
    assert message in refused.err


def test_a_warning_names_its_suite_and_stays_in_that_sidecar(run, model):
    model.limit = 14
    assert "[truncated]: On the suite rain: Shortened 1 example" in run(*COMMAND).err
    counts = [json.loads(contents()[f"{name}.tsv.json"])["truncated"] for name in ("rain", "pets")]
    assert counts == [1, 0]
