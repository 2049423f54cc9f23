"""`write_report` on a benchmark's scores."""

import json

import numpy as np
import pytest
from made_benchmark import (
    GLUE,
    SUPERGLUE,
    make_answers,
    make_truth,
    own_id,
    write_glue,
    write_glue_gold,
    write_superglue,
    write_superglue_gold,
)

import glue_diag

from made import LABELS, write_rows

TRUTH, SUPER_TRUTH = make_truth(GLUE, 36), make_truth(SUPERGLUE, 36, seed=5)
OLD, NEW = (make_answers(GLUE, TRUTH, 0.6, seed) for seed in (1, 2))
SUPER = make_answers(SUPERGLUE, SUPER_TRUTH, 0.6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Both benchmarks' gold, three submissions, and their report in `out`."""
    folder = tmp_path_factory.mktemp("benchmark")
    write_glue_gold(folder / "gold/glue", TRUTH)
    write_superglue_gold(folder / "gold/superglue", SUPER_TRUTH)
    runs = [write_glue(folder / "old", OLD), write_glue(folder / "new", NEW)]
    runs.append(write_superglue(folder / "super", SUPER))
    scores = glue_diag.score_benchmark(runs, folder / "gold", resamples=100)
    assert glue_diag.write_report(scores, folder / "out") == folder / "out/report.html"
    return folder


def test_the_files_beside_the_page_are_what_benchmark_score_prints(run, folder):
    runs = (folder / name for name in ("old", "new", "super"))
    command = ("benchmark", "score", *runs, "--gold", folder / "gold", "--resamples", 100, "-f")
    written = json.loads((folder / "out/results.json").read_text())
    assert written == run(*command, "json").json | {"shortcuts": []}
    assert (folder / "out/scores.csv").read_text() == run(*command, "csv").out
    assert (folder / "out/tables/benchmark.tex").read_text("utf-8") == run(*command, "latex").out


def test_shortcuts_are_sought_on_the_diagnostic_set_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        [f"the w{n} is here", f"w{n} is {'here' if n < 27 else 'gone away'}", LABELS[n % 3]]
        for n in range(150)
    ]
    # The same rows and answers, as a task and as the diagnostic set.
    for file, label in (("MNLI/dev_matched.tsv", "gold_label"), ("diagnostic.tsv", "Label")):
        write_rows(tmp_path / "gold" / file, ["Premise", "Hypothesis", label], rows)
    answers = ["entailment" if n < 27 else LABELS[n % 3] for n in range(150)]
    write_glue(tmp_path / "m", {"MNLI-m": answers, "AX": answers})
    scores = glue_diag.score_benchmark("m", "gold", resamples=100)
    page = glue_diag.write_report(scores, figures=False)
    assert page.as_posix() == "reports/GLUE_benchmark/m/report.html"
    found = json.loads(page.with_name("results.json").read_text())["shortcuts"]
    assert {row["suite"] for row in found} == {"glue"}
    assert found == json.loads(page.with_name("diagnostics.json").read_text())["shortcuts"]
    assert page.read_text("utf-8").count("<h3>Shortcuts</h3>") == 1
    assert (page.parent / "tables/AX/examples.tex").exists()


def test_anything_else_is_refused(tmp_path):
    with pytest.raises(glue_diag.GlueDiagError, match="score_benchmark returns"):
        glue_diag.write_report({"m": "AX.tsv"}, tmp_path)


def differing(truth, answers, task):
    return [row for row in range(36) if truth[task][row] != answers[task][row]]


def expected_errors():
    gold, given = np.array(TRUTH["STS-B"]), np.array(OLD["STS-B"])
    rescaled = gold.mean() + gold.std() * (given - given.mean()) / given.std()
    options = differing(SUPER_TRUTH, SUPER, "MultiRC")
    return {
        (0, "STS-B"): np.flatnonzero(abs(rescaled - gold) > 1).tolist(),
        (0, "RTE (accuracy)"): differing(TRUTH, OLD, "RTE"),
        (0, "mismatched"): differing(TRUTH, OLD, "MNLI-mm"),
        (1, "RTE (accuracy)"): map(own_id, differing(SUPER_TRUTH, SUPER, "RTE")),
        (1, "MultiRC"): [f"{row // 12}/{row // 3}/{row}" for row in options],
        (1, "ReCoRD"): map(own_id, differing(SUPER_TRUTH, SUPER, "ReCoRD")),
    }


def selected(page):
    return page.locator(".row:not(.context)").evaluate_all("rows => rows.map(r => r.dataset.id)")


@pytest.mark.browser
def test_a_tasks_score_opens_its_errors(visit, axe, folder):
    page = visit(folder / "out/report.html")
    for (table, task), ids in expected_errors().items():
        name = page.get_by_role("link", name=task, exact=True)
        row = page.locator("#overview .matrix").nth(table).locator("tr", has=name)
        row.locator(".score a").first.click()
        assert sorted(selected(page)) == sorted(map(str, ids)), task
    assert "wrong unless it matches exactly" in page.locator(".examples").inner_text()
    assert axe(page) == []


@pytest.mark.browser
def test_a_count_of_fixed_rows_opens_them(visit, folder):
    page = visit(folder / "out/report.html", viewport={"width": 390, "height": 800})
    page.locator("#overview .differences tr", has_text="CoLA").locator("td a").first.click()
    fixed = set(differing(TRUTH, OLD, "CoLA")) - set(differing(TRUTH, NEW, "CoLA"))
    assert sorted(map(int, selected(page))) == sorted(fixed)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
