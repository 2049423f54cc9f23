"""Commands and flags that are printed for pasting into a shell."""

import shlex
import sys

import pytest

from glue_diag.errors import for_shell

from made import write_rows


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"runs\模型-1.tsv", r"runs\模型-1.tsv"),
        ("it's mine", '"it\'s mine"'),
        ("R&D", '"R&D"'),
        ("yes,no", '"yes,no"'),
        ("", '""'),
        ('a "b"', '"a ""b"""'),
        ("my runs\\", '"my runs\\\\"'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert for_shell("--suite", word) == f"--suite {written}"


@pytest.mark.parametrize(("platform", "quote"), [("win32", '"'), ("linux", "'")])
def test_suite_init_quotes_for_the_platform(run, monkeypatch, platform, quote):
    monkeypatch.setattr(sys, "platform", platform)
    assert f"audit {quote}my suite/suite.toml{quote}" in run("suite", "init", "my suite").out


def test_a_suggested_flag_can_be_pasted(run, tmp_path):
    labels = ["it's $5", "very bad"]
    write_rows(tmp_path / "s.tsv", ["text", "label"], [[f"t{i}", labels[i % 2]] for i in range(8)])
    write_rows(tmp_path / "m.tsv", ["prediction"], [[i % 2] for i in range(8)])
    arguments = "score", "m.tsv", "--suite", "s.tsv", "--resamples", 200
    flag = run(*arguments, "--labels", "nonsense").err.partition("as in ")[2].rstrip(".\n")
    assert run(*arguments, *shlex.split(flag)).code == 0
