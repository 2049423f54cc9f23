"""A pooled verdict that rests mostly on model-labelled rows says so, wherever it is shown."""

import csv
import json
import re

import pytest
from made_pool import write_pool

import glue_diag

# Of Negation's rows the model-labelled suite has three quarters, and of Time's a quarter.
COUNTS = {
    "people": {"Negation": (20, 10, 0), "Time": (60, 30, 6)},
    "machine": {"Negation": (60, 30, 3), "Time": (20, 10, 2)},
}


def arguments_for(folder, counts, models):
    """Write the models and the two suites, of which the second is model-labelled."""
    people, machine = write_pool(folder, counts, models)
    machine.write_text(machine.read_text() + "model_labelled = true\n")
    return [*models, "--suite", people, "--suite", machine, "--resamples", 300]


@pytest.fixture
def given(run, tmp_path):
    return arguments_for(tmp_path, COUNTS, ("old", "new"))


@pytest.mark.usefixtures("one_figure")
def test_each_output_marks_that_verdict_and_no_other(run, given, tmp_path):
    printed = " ".join(run("report", *given, "-o", "out").out.split())
    assert re.search(r"on Negation \(\+[\d.]+, model-labelled\) and Time \(\+[\d.]+\)\.", printed)

    def read(name):
        return (tmp_path / "out" / name).read_text("utf-8")

    expected = {"Negation": True, "Time": False}
    assert {
        r["slice"]: r["model_labelled"] for r in json.loads(read("results.json"))["pooled"]
    } == (expected)
    lines = csv.DictReader(read("pooled.csv").splitlines())
    assert {r["slice"]: r["model_labelled"].lower() == "true" for r in lines} == expected
    assert "Negation (model-labelled)" in read("tables/pooled.tex")
    assert "Time (model-labelled)" not in read("tables/pooled.tex")
    assert "For 1 of the phenomena, the difference rests mostly" in " ".join(
        read("tables/methods.tex").split()
    )
    assert read("report.html").count("better, model-labelled") == 1

    table = run("score", *given).out.splitlines()
    marked = [line.split()[0] for line in table if line.endswith("better, model-labelled")]
    assert marked == ["Negation"]


def test_the_forest_plot_marks_it(given, tmp_path):
    from matplotlib.text import Text

    suites = [tmp_path / f"{name}.toml" for name in COUNTS]
    figure = glue_diag.plot.forest(glue_diag.analyze(["old", "new"], suites, resamples=100))
    texts = " | ".join(text.get_text() for text in figure.findobj(Text))
    assert ("¶ Negation" in texts, "¶ Time" in texts) == (True, False)
    assert "mostly on rows that a language model labelled" in figure.caption


@pytest.mark.parametrize(("focus", "is_said"), [("Negation", True), ("Time", False)])
def test_a_focused_verdict_says_so_in_its_sentence(run, given, focus, is_said):
    first = run("score", *given, "--focus", focus, "--format", "json").json["summary"][0]
    assert first.startswith(f"Focus on {focus}, pooled")
    assert first.endswith("This rests mostly on model-labelled rows.") == is_said


def test_an_export_keeps_the_mark(run, given):
    assert run("suite", "export", "machine.toml", "-o", "copy.tsv").code == 0
    assert glue_diag.load_suite("copy.tsv.toml").model_labelled


def test_the_gates_reason_says_so(run, given):
    decision = run("gate", "new", "old", *given[2:], "--format", "json").json
    said = {
        reason.split(",")[0]: reason.endswith("This rests mostly on model-labelled rows.")
        for reason in decision["reasons"]
        if "pooled" in reason
    }
    assert said == {"On Negation": True, "On Time": False}


@pytest.mark.usefixtures("one_figure")
def test_a_failure_that_replicates_on_a_models_labels_says_so(run, tmp_path):
    counts = {"people": {"Negation": (60, 54)}, "machine": {"Negation": (80, 72)}}
    given = [*arguments_for(tmp_path, counts, ("old",)), "--metric", "mcc"]
    first = run("score", *given, "--format", "json").json["summary"][0]
    assert first.endswith(
        "on 60 rows of people (MCC -80) and on 80 rows of machine (MCC -80, model-labelled)."
    )
    assert run("report", *given, "-o", "out").code == 0
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "in people and machine (model-labelled)." in re.sub("<[^>]*>", "", page)


def test_the_suite_says_so_when_it_is_scored_alone(run, given):
    assert "Suite machine (model-labelled)" in run("score", "old", "--suite", "machine.toml").out


def test_the_count_of_many_pairs_verdicts_says_how_many(run, tmp_path):
    # Only the first model errs, so each of its five differences is clear, and no other.
    counts = {
        "people": {"Negation": (20, 16, 0, 0, 0, 0, 0), "Time": (60, 48, 0, 0, 0, 0, 0)},
        "machine": {"Negation": (60, 48, 0, 0, 0, 0, 0), "Time": (20, 16, 0, 0, 0, 0, 0)},
    }
    given = arguments_for(tmp_path, counts, "uvwxyz")
    summary = " ".join(run("score", *given, "--format", "json").json["summary"])
    assert "10 get a verdict, 5 of them mostly on model-labelled rows." in summary
