"""The first release's commands, flags and exit codes. test_release_outputs.py runs more of them."""

import re
import webbrowser

import numpy as np
import pandas as pd
import pytest
from release_cases import EXAMPLES, files_in, lay_out, stored_json
from release_model import StandIn

READING = (
    "--suite=x --labels=x --column=x --id-column=x --by-order --extract --two-way --task=x"
    " --split=x --slice-by=x --cues --metric=x"
)
DRAWS = "--resamples=100 --seed=1 --confidence=0.9"
SCORING = f"{READING} --partial --strict --baseline=x {DRAWS}"
OUTPUT = "--output=x -o x"
FORMAT = "--format=table -f table"
FLAGS = {
    "report": f"{SCORING} --all-pairs {OUTPUT} --open --no-figures",
    "score": f"{SCORING} --all-pairs {FORMAT} --slice=x --like-paper --transpose --published",
    "figure": f"{SCORING} {OUTPUT} --width=page --slice=x --model=x --top=1 --all",
    "errors": f"{READING} --partial --strict {FORMAT} --slice=x --top=1 --ids=x",
    "gate": f"{READING} {DRAWS} {FORMAT} --margin=0.1 --slice=x --max-loss=0.1 --allow-unclear",
    "predict": f"{OUTPUT} --suite=x --labels=x --prompt=x --two-way --submission --revision=x"
    " --device=x --batch-size=1 --trust-remote-code",
    "suite list": "",
    "suite add": "",
    "suite init": "",
    "suite export": f"{OUTPUT} --gold --no-gold --for=lm-eval",
    "suite audit": f"{FORMAT} --labeller=x --strict",
    "suite tag": f"{OUTPUT} --spacy-model=x --all",
    "benchmark score": f"--gold=x {FORMAT} --labels=x --strict --baseline=x --all-pairs {DRAWS}",
    "benchmark check": FORMAT,
    "benchmark leaderboard": f"--gold=x {OUTPUT} --labels=x {DRAWS}",
}

QUICK = "--resamples 200"
BOTH = f"model_a.tsv model_b.tsv {QUICK}"
SMALL = f"--suite suite.csv {QUICK}"
SOME = f"benchmark score some-old.zip some-new.zip --gold gold.zip {QUICK}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    return lay_out(tmp_path, monkeypatch)


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_accepted(run, command):
    """The parser refuses an unknown flag, or a value for a switch, before it shows the help."""
    done = run(*command.split(), *FLAGS[command].split(), "--help")
    assert done.code == 0, done.err
    assert f"glue-diag {command}" in done.out


def test_the_program_gives_its_version_and_help(run):
    assert re.fullmatch(r"glue-diag \d\S*\n", run("--version").out)
    assert run("-h").code == 0


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("command", "exit_code", "shown"),
    [
        (f"score {BOTH}", 0, "59.6"),
        (f"score new.tsv {SMALL} -f markdown", 0, "| Negation"),
        (f"score {BOTH} -f latex --like-paper", 0, r"\toprule"),
        (f"score new.tsv {SMALL} -f latex --slice Logic:Negation --transpose", 0, "Negation"),
        ("errors model_a.tsv --slice Negation --slice Conditionals --top 3", 0, "companion-"),
        ("errors new.tsv --suite suite.csv --ids p3a -f markdown", 0, "The judge left"),
        ("errors new.tsv --suite suite.csv --ids p3a -f latex", 0, "The judge left"),
        (f"gate {BOTH} --margin 0.15", 0, "model_b"),
        (f"gate {BOTH} --margin 0.01 --slice Negation --slice Logic -f markdown", 1, "Negation"),
        (f"gate {BOTH} --margin 0.15 --max-loss 0.05", 1, "model_b"),
        (f"gate bert=new.tsv same=new.tsv {SMALL} --margin 0 --allow-unclear", 0, "bert"),
        (f"score bert=seed0.tsv bert=seed1.tsv {SMALL}", 0, "bert"),
        (f"{SOME} --baseline some-new --all-pairs", 0, "MRPC"),
        (f"{SOME} -f markdown", 0, "| MRPC"),
        (f"{SOME} -f latex", 0, r"\toprule"),
        ("benchmark check some-old.zip", 2, "missing-file"),
        ("suite audit faulty.csv", 0, "conflicting-gold"),
        ("suite list", 0, "ax-g"),
    ],
)
def test_commands_keep_their_exit_code_and_print_their_result(run, command, exit_code, shown):
    done = run(*command.split())
    assert done.code == exit_code, done.err
    assert shown in re.sub(" +", " ", done.out)


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    "command",
    [
        "score absent.tsv",
        "score model_a.tsv --no-such-flag",
        f"score part.tsv {SMALL}",
        f"score part.tsv {SMALL} --partial --strict",
        f"gate old.tsv new.tsv {SMALL} --margin 5",
        f"{SOME} --strict",
    ],
)
def test_bad_input_exits_with_2_and_prints_no_result(run, command):
    done = run(*command.split())
    assert (done.code, done.out) == (2, "")
    assert done.err


@pytest.mark.parametrize(("fault", "exit_code"), [(RuntimeError, 4), (KeyboardInterrupt, 130)])
def test_a_crash_and_an_interruption_have_their_own_codes(run, monkeypatch, fault, exit_code):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr(np.random, "default_rng", fail)
    assert run("gate", EXAMPLES / "model_a.tsv", EXAMPLES / "model_b.tsv").code == exit_code


def test_a_dash_reads_standard_input(run):
    done = run(
        "score", "-", "-f", "json", *QUICK.split(), stdin=(EXAMPLES / "model_a.tsv").read_bytes()
    )
    stored = stored_json("companion.json")
    assert done.json["scores"][0]["confusion"] == stored["scores"][0]["confusion"]


def test_a_report_is_written_to_its_default_folder_and_opened(run, folder, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    assert run("report", "model_a.tsv", *QUICK.split(), "--no-figures", "--open").code == 0
    report = folder / "reports/companion/model_a"
    assert opened == [(report / "report.html").resolve().as_uri()]
    assert files_in(report) >= {"report.html", "tables/like-paper.tex", "tables/references.bib"}


def test_a_figure_is_written_in_each_format(run, folder):
    options = "--width column --model model_b --slice Negation -o f.pdf -o f.svg -o f.png"
    done = run("figure", "phenomena", *BOTH.split(), *options.split())
    assert (done.code, bool(done.out)) == (0, True), done.err
    for name, mark in (("f.pdf", b"%PDF"), ("f.svg", b"<svg"), ("f.png", b"PNG")):
        assert mark in (folder / name).read_bytes()[:500]


def test_suites_are_started_and_exported(run, folder):
    assert run("suite", "init", "mine").code == 0
    assert files_in(folder / "mine") >= {"suite.toml", "examples.csv"}
    export = ("suite", "export", "mine/suite.toml", "-o")
    assert run(*export, "a.parquet").code == 0
    assert {"id", "premise", "hypothesis", "label"} <= set(pd.read_parquet("a.parquet"))
    assert run(*export, "a.jsonl", "--no-gold").code == 0
    assert "label" not in pd.read_json("a.jsonl", lines=True)
    assert run(*export, "tasks", "--for", "lm-eval").code == 0
    assert "glue_diag_mine" in next((folder / "tasks").rglob("*.yaml")).read_text()


def test_predict_writes_a_two_way_submission(run, folder, monkeypatch):
    StandIn(monkeypatch)
    done = run("predict", "m", "--suite", "suite.csv", "-o", "AX.tsv", "--submission", "--two-way")
    assert done.code == 0, done.err
    written = pd.read_csv("AX.tsv", sep="\t")
    assert list(written) == ["index", "prediction"]
    assert set(written.prediction) == {"entailment", "not_entailment"}
