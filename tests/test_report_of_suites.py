"""The report, the terminal, Markdown and Jupyter on several suites."""

import json
import re
from pathlib import Path

import pytest

import glue_diag

from made import write_rows

# Each suite has 40 rows, and a model is wrong on the first so many. `new` lacks the last suite.
WRONG = {"mood": {"old": 4, "new": 18}, "Mood 2": {"old": 10, "new": 8}, "third": {"old": 2}}
BIBTEX = "@misc{shared,\n title={Both}}\n\n@misc{only%d,\n title={One}}"


@pytest.fixture
def given(tmp_path):
    arguments = ["old", "new", "--partial", "--metric", "accuracy", "--resamples", 200]
    for number, (suite, models) in enumerate(WRONG.items()):
        rows = [[f"{suite} {n}", "ab"[n % 2]] for n in range(40)]
        write_rows(tmp_path / f"{number}.tsv", ["text", "label"], rows)
        manifest = f'name = "{suite}"\nfile = "{number}.tsv"\nbibtex = """{BIBTEX % number}"""\n'
        (tmp_path / f"{number}.toml").write_text(manifest)
        arguments += ["--suite", f"{number}.toml"]
        for model, wrong in models.items():
            answers = [["ab"[(n + (n < wrong)) % 2]] for n in range(40)]
            write_rows(tmp_path / model / f"{suite}.tsv", ["prediction"], answers)
    return arguments


def test_markdown_opens_on_each_suites_overall_scores(run, given):
    overview, *suites = run("score", *given, "-f", "markdown").out.split("\n## ")
    cells = re.findall(r"^\| (.*) \(Accuracy\) \| 40 \| (\S+).* \| (\S+).* \|$", overview, re.M)
    assert cells == [("mood", "90.0", "55.0▼"), ("Mood 2", "75.0", "80.0"), ("third", "95.0", "-")]
    assert "▼ Worse than old" in overview
    assert "new has no predictions for the suite third" in overview
    assert [text.partition(":")[0] for text in suites] == [f"Suite {name}" for name in WRONG]


def test_the_terminal_ends_on_the_overview(run, given):
    *suites, overview = run("score", *given).out.split("2 models on 3 suites")
    assert suites[0].count("Suite ") == 3
    assert re.search(r"mood \(Accuracy\) +40 +90\.0 .* 55\.0▼", overview)
    assert overview.rstrip().endswith("PARTIAL")


def test_jupyter_shows_the_overview_and_folds_each_suite(given, tmp_path):
    suites = [tmp_path / f"{number}.toml" for number in range(2)]
    runs = [tmp_path / "old", tmp_path / "new"]
    html = glue_diag.analyze(runs, suites, metric="accuracy", resamples=200)._repr_html_()
    overview, _, folded = html.partition("<details>")
    assert "55.0▼" in overview
    assert re.findall(r">Suite (.*?):", folded) == ["mood", "Mood 2"]


def test_each_suite_has_a_subfolder_and_all_fit_one_paper(run, given):
    done = run("report", "old", *given[2:-2])
    folder = Path("reports/mood_Mood-2/old")
    assert done.out.splitlines()[-1] == f"Report: {folder / 'report.html'}"
    assert {path.name for path in (folder / "figures").iterdir()} == {"mood", "Mood-2"}
    result = json.loads((folder / "results.json").read_text())
    assert [(row["suite"], row["value"]) for row in result["scores"]] == [
        ("mood", 0.9),
        ("Mood 2", 0.75),
    ]
    latex = "".join(path.read_text("utf-8") for path in folder.rglob("*.tex"))
    labels = re.findall(r"\\label\{(.*)\}", latex)
    assert len(set(labels)) == len(labels)
    assert {"tab:mood:examples", "tab:Mood-2:overview-accuracy", "fig:mood:confusion"} < set(labels)
    pictures = re.findall(r"\\includegraphics.*\{(.*)\}", latex)
    assert {folder / name for name in pictures} == set(folder.rglob("*.pdf"))
    keys = re.findall(r"@misc\{(\w+)", (folder / "tables/references.bib").read_text())
    assert keys == ["shared", "only0", "only1"]


def test_a_report_on_one_suite_clears_the_subfolders_of_several(run, given):
    run("report", *given, "--no-figures", "-o", "out")
    assert "tab:mood:differences" in Path("out/tables/mood/differences.tex").read_text("utf-8")
    ids = re.findall(r' id="(.*?)"', Path("out/report.html").read_text("utf-8"))
    assert len(set(ids)) == len(ids)
    run("report", *given[:-4], "--no-figures", "-o", "out")
    assert not [path for path in Path("out/tables").iterdir() if path.is_dir()]
