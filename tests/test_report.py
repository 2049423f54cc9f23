"""The folder that `report` writes."""

import json
import webbrowser
from pathlib import Path

import pytest

import glue_diag
from glue_diag.render.file_names import safe_name

from made import NEURAL, noisy, write_answers, write_rows

QUICK = ("--resamples", 200, "--no-figures")


@pytest.fixture
def small(small_files, one_figure):
    """`small_files` for a test of the folder, to which one figure is like another."""
    return small_files


@pytest.fixture
def small_files(tmp_path):
    """A suite of 24 rows and two models, as arguments."""
    labels = ("entailment", "neutral", "contradiction")
    rows = [[f"p{i}", f"h{i}", labels[i % 3], f"c{i % 2}", f"t{i % 4}"] for i in range(24)]
    path = write_rows(
        tmp_path / "small.tsv", ["premise", "hypothesis", "label", "category", "tags"], rows
    )
    suite = glue_diag.load_suite(path)
    for seed, name in enumerate("ab"):
        write_answers(tmp_path / f"{name}.tsv", suite, noisy(suite, 0.8, seed))
    return ["a.tsv", "b.tsv", "--suite", "small.tsv"]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_report_goes_to_a_folder_named_after_the_suite_and_models(run, small):
    done = run("report", *small, "--resamples", 200)
    folder = Path("reports/small/a_vs_b")
    assert done.code == 0
    assert done.out.splitlines()[-1] == f"Report: {folder / 'report.html'}"
    files = contents(folder)
    assert {"report.html", "scores.csv", "figures/categories.pdf", "tables/methods.tex"} <= set(
        files
    )
    scored = run("score", *small, "--resamples", 200, "-f", "json").json
    assert scored["shortcuts"] is None
    assert json.loads(files["results.json"]) == scored | {"shortcuts": [], "explanations": []}
    assert files["scores.csv"].decode() == run("score", *small, "--resamples", 200, "-f", "csv").out


def test_the_same_command_writes_the_same_bytes(run, small_files):
    run("report", *small_files, *QUICK, "-o", "one")
    run("report", *small_files, *QUICK, "-o", "two")
    assert contents("one") == contents("two") != {}


def test_a_rerun_removes_its_stale_files_and_nothing_else(run, small):
    run("report", *small, "--resamples", 200, "-o", "out")
    Path("out/notes.txt").write_text("mine")
    Path("out/figures/categories.tex").write_text("edited")
    assert run("report", *small[1:], *QUICK, "-o", "out").code == 0
    files = contents("out")
    assert files["notes.txt"] == b"mine"
    assert [name for name in files if name.startswith("figures/")] == ["figures/categories.tex"]
    assert [model["name"] for model in json.loads(files["results.json"])["models"]] == ["b"]


def test_someone_elses_file_of_the_same_name_is_not_overwritten(run, small):
    Path("results.json").write_text('{"eval_loss": 0.3}')
    done = run("report", *small, *QUICK, "-o", ".")
    assert done.code == 2
    assert "results.json, which glue-diag did not write" in done.err
    assert Path("results.json").read_text() == '{"eval_loss": 0.3}'
    assert not Path("report.html").exists()


def test_a_report_copied_without_its_hidden_file_can_still_be_replaced(run, small):
    run("report", *small, "--resamples", 200, "-o", "out")
    Path("out/.glue-diag-files").unlink()
    assert run("report", *small, "--resamples", 300, "-o", "out").code == 0


def test_a_ledger_cannot_send_the_clean_up_outside_the_folder(run, small):
    import hashlib

    Path("out").mkdir()
    digest = hashlib.sha256(Path("a.tsv").read_bytes()).hexdigest()
    Path("out/.glue-diag-files").write_text(f"{digest}  ../a.tsv\n")
    assert run("report", *small, *QUICK, "-o", "out").code == 0
    assert Path("a.tsv").exists()


def test_a_full_disk_leaves_the_previous_report_whole(run, small, monkeypatch):
    run("report", *small, *QUICK, "-o", "out")
    before, write, written = contents("out"), Path.write_bytes, []

    def fill_up(path, data):
        written.append(write(path, data))
        if len(written) == 3:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    done = run("report", *small[1:], *QUICK, "-o", "out")
    assert (done.code, "No space left" in done.err) == (2, True)
    assert contents("out") == before


def test_bad_input_writes_nothing(run, small):
    assert run("report", "missing.tsv", *small, "-o", "out").code == 2
    assert not Path("out").exists()


def test_a_file_in_place_of_the_folder_is_refused(run, small):
    done = run("report", *small, *QUICK, "-o", "a.tsv")
    assert (done.code, "Cannot write" in done.err) == (2, True)


@pytest.mark.parametrize("name", ["x.html", "sub/X.HTM"])
def test_the_name_of_a_page_gets_the_page_alone(run, small, name):
    run("report", *small, *QUICK, "-o", "whole")
    run("report", *small[1:], *QUICK, "-o", f"out/{name}")
    done = run("report", *small, *QUICK, "-o", f"out/{name}")
    assert done.out.splitlines()[-1] == f"Report: {Path('out', name)}"
    assert contents("out") == {name: contents("whole")["report.html"]}


def test_someone_elses_page_is_not_overwritten(run, small):
    Path("index.html").write_text("<p>mine")
    assert run("report", *small, *QUICK, "-o", "index.html").code == 2
    assert Path("index.html").read_text() == "<p>mine"


def test_a_folder_that_is_named_like_a_page_stays_a_folder(run, small):
    run("report", *small, *QUICK, "-o", "x.html/")
    analysis = glue_diag.analyze(["b.tsv"], "small.tsv", resamples=200)
    assert glue_diag.write_report(analysis, "x.html", figures=False) == Path("x.html/report.html")


def test_the_page_of_a_folder_is_replaced_with_its_numbers(run, small):
    run("report", *small, *QUICK, "-o", "out")
    run("report", *small[1:], *QUICK, "-o", "out/report.html")
    run("report", *small[1:], *QUICK, "-o", "fresh")
    assert contents("out") == contents("fresh")


def test_open_hands_the_page_to_the_browser(run, small, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    run("report", *small, *QUICK, "-o", "out", "--open")
    assert opened == [Path("out/report.html").resolve().as_uri()]


@pytest.mark.parametrize("name", ["../..", "a/b:c*", "CON", "模型" * 80, "x" * 300, "?"])
def test_any_model_name_makes_one_short_ordinary_folder(name):
    safe = safe_name(name)
    assert 0 < len(safe.encode()) <= 70
    assert not set(safe) & set('/\\:*?"<>|')
    assert not safe.startswith(".")
    assert safe != "CON"


def test_long_names_that_differ_at_the_end_get_different_folders():
    assert safe_name("x" * 100 + "1") != safe_name("x" * 100 + "2")


def test_the_official_report_is_small_and_names_the_main_finding(run, real):
    done = run("report", *map(real, NEURAL[:2]), "--no-figures", "-o", "out")
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert len(page.encode()) < 2_000_000
    assert "below chance on Downward monotone" in done.out
    assert "Published scores, for reference" in page
    assert '"conflicting":[1064,1065,1066,1067]' in page
