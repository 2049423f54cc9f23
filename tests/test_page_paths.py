"""A page that is made for sharing names no folder of its author's machine."""

import json
import re
import shutil
from base64 import b64decode

import pytest

from glue_diag.render.html.paths import without_folders

from made import LABELS, write_rows
from made_logs import generated, inspect_log, inspect_sample, lm_eval_run

FOLDERS = ("jdoe", "unpublished")
GOLD = [LABELS[n % 3] for n in range(30)]


@pytest.mark.parametrize(
    ("paths", "message", "shown"),
    [
        (["/home/me/AX.tsv"], "/home/me/AX.tsv, line 3", "AX.tsv, line 3"),
        (["/h/a/x/AX.tsv", "/h/b/x/AX.tsv"], "/h/b/x/AX.tsv", "b/x/AX.tsv"),
        (["/h/me/s1/AX.tsv"], "'/h/me/s{seed}/AX.tsv'", "'s{seed}/AX.tsv'"),
        (["/h/me/model/"], "the model /h/me/model/.", "the model model."),
        ([r"C:\Users\me\AX.tsv"], r"C:\Users\me\AX.tsv", "AX.tsv"),
        (["~/me/AX.tsv", "../me/b.tsv"], "~/me/AX.tsv or ../me/b.tsv", "AX.tsv or b.tsv"),
        (["/h/m (1)+/AX.tsv"], "/h/m (1)+/AX.tsv", "AX.tsv"),
        (
            ["/h/me/AX.tsv"],
            "and/or 1/h/me, https://x.org/h/me/",
            "and/or 1/h/me, https://x.org/h/me/",
        ),
        ([], "Nothing was read.", "Nothing was read."),
    ],
)
def test_a_path_keeps_only_what_tells_it_apart(paths, message, shown):
    assert without_folders(paths)(message) == shown


@pytest.fixture
def private(tmp_path):
    """A folder with a user's own suite."""
    folder = tmp_path.joinpath(*FOLDERS)
    rows = [[f"r{n}", f"Premise {n}.", f"Claim {n}.", label] for n, label in enumerate(GOLD)]
    for name in ("own", "other"):
        write_rows(folder / f"suites/{name}.tsv", ["id", "premise", "hypothesis", "label"], rows)
        rows = [[id, f"Other {premise}", *rest] for id, premise, *rest in rows]
    (folder / "own.toml").write_text(f"file = {json.dumps(str(folder / 'suites/own.tsv'))}\n")
    return folder


def answers(path, given=GOLD):
    return write_rows(path, ["id", "prediction"], [[f"r{n}", each] for n, each in enumerate(given)])


@pytest.fixture
def page_of(run, tmp_path):
    """The page for these arguments, once it is shown to name no folder."""

    def checked(*arguments):
        outcome = run("report", *arguments, "--no-figures", "--resamples", 100, "-o", "page.html")
        assert outcome.code == 0, outcome.err
        page = (tmp_path / "page.html").read_text("utf-8")
        drawings = [b64decode(svg).decode() for svg in re.findall('base64,([^"]*)', page)]
        lines = "\n".join([re.sub('base64,[^"]*', "", page), *drawings]).splitlines()
        for folder in (*FOLDERS, tmp_path.name, tmp_path.parent.name):
            assert [line[:300] for line in lines if folder in line] == []
        return page

    return checked


@pytest.mark.parametrize("suite", ["suites/own.tsv", "own.toml"])
def test_absolute_paths_and_warnings_that_name_files(page_of, private, suite):
    files = [
        answers(private / "a/AX.tsv", ["neutral"] * 30),
        answers(private / "b/AX.tsv", GOLD[:20]),
        answers(private / "c.tsv"),
        answers(private / "copy.tsv"),
    ]
    page = page_of(*files, "--suite", private / suite, "--partial")
    assert "Warning: " in page
    assert "b/AX.tsv" in page


@pytest.mark.parametrize("pattern", ["s*/AX.tsv", "s{seed}/AX.tsv", "s{step}/AX.tsv"])
def test_patterns(page_of, private, pattern):
    for n in range(3):
        answers(private / f"s{n}/AX.tsv", ["neutral"] * 30 if n else GOLD)
    assert "s1/AX.tsv" in page_of(f"m={private / pattern}", "--suite", private / "own.toml")


def test_zips_and_folders_with_several_suites(page_of, private):
    answers(private / "model/own.tsv", ["neutral"] * 30)
    answers(private / "model/other.tsv")
    answers(private / "model/stray.tsv")
    answers(private / "lacking/own.tsv")
    zipped = shutil.make_archive(private / "zipped", "zip", private / "model")
    suites = ("--suite", private / "own.toml", "--suite", private / "suites/other.tsv")
    page = page_of(zipped, private / "model", private / "lacking", *suites, "--partial")
    assert "zipped.zip" in page


def test_lm_eval_logs_whose_model_is_a_path(page_of, private):
    records = {"qa": [generated(n, f"Sum {n}", "42", exact_match=n % 2) for n in range(8)]}
    for name in ("tuned", "base"):
        model = f"/scratch/{'/'.join(FOLDERS)}/{name}"
        # The harness names the folder of its logs after the model.
        lm_eval_run(private / "logs" / model.replace("/", "__"), records, model_name=model)
    assert "tuned" in page_of(*sorted((private / "logs").iterdir()))
    assert "tuned" in page_of(private / "logs")


def test_an_inspect_log_whose_model_is_a_path(page_of, private):
    samples = [inspect_sample(n, "CI"[n % 2]) for n in range(8)]
    model = f"hf//scratch/{'/'.join(FOLDERS)}/tuned"
    assert "tuned" in page_of(inspect_log(private / "log.json", samples, {"model": model}))
