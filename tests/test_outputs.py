"""What `score` prints, in each format, and how the command behaves as a program."""

import csv
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len
from sklearn.metrics import accuracy_score, matthews_corrcoef

import glue_diag
from glue_diag.cli import options

from made import gold_of, noisy, write_answers, write_rows

QUICK = ("--resamples", 1000)


@pytest.fixture
def models(shared_analyses, tmp_path, companion):
    """Write this many models' predictions on the companion suite."""

    def write(count):
        paths = [tmp_path / f"checkpoint-number-{i}.tsv" for i in range(count)]
        return [
            write_answers(p, companion, noisy(companion, 0.8 - i / 40, i))
            for i, p in enumerate(paths)
        ]

    return write


@pytest.fixture
def hostile(tmp_path):
    """Arguments whose model name and tag are a formula, markup and a control code."""
    labels = ("entailment", "neutral", "contradiction")
    rows = [[f"p{i}", f"h{i}", labels[i % 3], "=1+1 | [red]<b>\x1b[2J"] for i in range(9)]
    write_rows(tmp_path / "suite.tsv", ["premise", "hypothesis", "label", "tags"], rows)
    write_rows(tmp_path / "m.tsv", ["prediction"], [[labels[i % 2]] for i in range(9)])
    return ["@me\x1b]0;x\x07[/]=m.tsv", "m.tsv", "--suite", "suite.tsv"]


def program(*arguments, **options):
    command = [sys.executable, "-m", "glue_diag", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=False, **options)


@pytest.mark.parametrize("count", [1, 2, 10])
def test_the_table_fits_80_columns_and_holds_every_score(run, models, companion, count):
    out = run("score", *models(count), *QUICK).out
    *lines, signature = out.splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert "…" not in out
    assert "model-written and model-labelled" in signature
    printed = " ".join(line for line in lines if line.startswith("All "))
    for i in range(count):
        value = matthews_corrcoef(gold_of(companion), noisy(companion, 0.8 - i / 40, i))
        assert f"{100 * value:.1f}" in printed


def test_phenomena_stand_under_their_category_with_their_accuracy(run, models, companion):
    lines = run("score", *models(1), *QUICK).out.splitlines()
    names = [re.split(r"(?<=\S)\s+\d", line)[0] for line in lines]
    assert names.index("Logic") < names.index("  Negation") < names.index("Knowledge")
    rows = companion.find_slice("Negation").rows
    accuracy = accuracy_score(
        *([labels[r] for r in rows] for labels in (gold_of(companion), noisy(companion, 0.8)))
    )
    assert lines[names.index("  Negation")].endswith(f"{100 * accuracy:.1f}")


def test_a_lopsided_slice_is_marked_beside_its_accuracy(run, real):
    out = run("score", real("roberta-large-mnli"), real("nli-deberta-v3-small"), *QUICK).out
    line = next(line for line in out.splitlines() if "Redundancy" in line)
    assert re.search(r" 9\.1‡ .* 81 .* 47\.6‡ .* 81$", line)


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_an_undefined_score_is_marked_with_its_reason(run, tmp_path, companion, format):
    path = write_answers(tmp_path / "m.tsv", companion, ["neutral"] * len(companion))
    out = run("score", path, "-f", format, *QUICK).out
    assert "0.0†" in out
    assert "every answer is the same" in out


def test_the_json_has_the_fields_of_the_contract(run, models):
    result = run("score", *models(2), "-f", "json", *QUICK).json
    assert result["format_version"] == 1
    assert result["suite"].keys() >= {"name", "n", "families", "metric", "labels"}
    assert result["settings"] == {"resamples": 1000, "seed": 0, "confidence": 0.95}
    assert result["models"][0].keys() >= {"name", "files", "answered"}
    shared = "model metric level category slice n families low high"
    score = "value undefined no_interval accuracy confusion unparsed seeds sd"
    comparison = "baseline delta fixed broken p p_adjusted testable verdict"
    assert result["scores"][0].keys() >= set(f"{shared} {score}".split())
    assert result["comparisons"][0].keys() >= set(f"{shared} {comparison}".split())


def test_the_csv_holds_the_unrounded_numbers_of_the_json(run, models):
    files = models(2)
    result = run("score", *files, "-f", "json", *QUICK).json
    rows = list(csv.DictReader(io.StringIO(run("score", *files, "-f", "csv", *QUICK).out)))
    assert [float(row["value"]) for row in rows] == [s["value"] for s in result["scores"]]
    compared = [(float(row["delta_low"]), row["verdict"]) for row in rows if row["baseline"]]
    assert compared == [(c["low"], c["verdict"]) for c in result["comparisons"]]
    assert {row["signature"] for row in rows} == {result["signature"]}


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "latex"])
def test_a_partial_run_is_marked_in_every_format(run, tmp_path, companion, format):
    rows = list(zip(companion.ids, noisy(companion, 0.8), strict=True))[:500]
    path = write_rows(tmp_path / "m.tsv", ["index", "prediction"], rows)
    assert "PARTIAL" in run("score", path, "--partial", "-f", format, *QUICK).out


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown"])
def test_no_control_code_is_printed(run, hostile, format):
    done = run("score", *hostile, "-f", format, *QUICK)
    assert done.code == 0
    assert not set(done.out + done.err) & {"\x1b", "\x07"}


def test_users_text_is_neither_markup_nor_a_formula(run, hostile):
    assert "[red]" in run("score", *hostile, *QUICK).out
    markdown = run("score", *hostile, "-f", "markdown", *QUICK).out
    assert r"| \[red\]&lt;b&gt;" in markdown
    row = list(csv.DictReader(io.StringIO(run("score", *hostile, "-f", "csv", *QUICK).out)))[1]
    assert (row["model"][:4], row["slice"][:5]) == ("'@me", "'=1+1")


def test_colour_follows_the_terminal_and_no_color(run, models, monkeypatch):
    arguments = ("score", *models(1), *QUICK)
    assert "\x1b[" not in run(*arguments).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in run(*arguments).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run(*arguments).out


def commands(group, path=()):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_every_command_has_an_example_in_its_help(run):
    import typer

    paths = list(commands(typer.main.get_command(glue_diag.cli.app)))
    assert ("suite", "add") in paths
    for path in paths:
        out = run(*path, "--help").out
        assert " ".join(["glue-diag", *path]) in out.partition("Example")[2], path


def test_the_version_is_the_installed_one(run):
    from importlib.metadata import version

    assert run("--version").out == f"glue-diag {version('glue-diag')}\n"


def test_the_shell_can_complete_a_command(run, monkeypatch):
    monkeypatch.setenv("_GLUE_DIAG_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "glue-diag rep")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert run().out.split() == ["report"]


def test_a_usage_error_exits_with_2(run):
    assert run("score", "a.tsv", "--format", "yaml").code == 2


def test_a_crash_exits_with_4_and_no_traceback(run, monkeypatch):
    monkeypatch.delenv("GLUE_DIAG_DEBUG")
    monkeypatch.setattr(options, "analyze_with", lambda *_, **__: 1 / 0)
    done = run("gate", "a.tsv", "b.tsv")
    assert done.code == 4
    assert "ZeroDivisionError" in done.err
    assert "Traceback" not in done.err


def test_output_is_utf8_in_any_locale_and_loads_no_heavy_library(models):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPROFILEIMPORTTIME": "1"}
    done = program("score", f"模型={models(1)[0]}", "--resamples", 100, env=environment)
    assert "模型" in done.stdout.decode()
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "matplotlib", "sklearn", "spacy", "torch", "jinja2"}


def test_results_go_to_stdout_and_findings_to_stderr(run, companion):
    Path("m.txt").write_text("\n".join(noisy(companion, 0.8)))
    done = run("score", "m.txt", "-f", "json", *QUICK)
    assert done.json["suite"]["name"] == "companion"
    assert done.err.startswith("notice [matched-by-order]")
