"""The commands whose output is stored. make_stored.py runs them with the release, and the tests
with today's code."""

import inspect
import json
import shutil
import tarfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import glue_diag

STORED = Path(__file__).parent / "stored"
EXAMPLES = Path(__file__).parents[2] / "examples"
FEW = "--resamples 2000"
PAIR = f"old.tsv new.tsv --suite suite.csv {FEW}"
GOLD = f"--gold gold.zip {FEW}"
REPORT = f"report seeds=seed*.tsv old.tsv --suite suite.csv {FEW} -o report"
LEADERBOARD = f"benchmark leaderboard entries {GOLD} -o site"


class Case(NamedTuple):
    command: str
    exit_code: int = 0
    free: tuple[str, ...] = ()
    """Fields that must be there, but whose stored value is known to be wrong or unstable."""


CASES = {
    "companion.json": Case("score model_a.tsv model_b.tsv"),
    "single.json": Case(
        f"score {PAIR} --metric r3 --metric accuracy --metric macro_f1 --baseline new --seed 7"
        " --confidence 0.9 --strict"
    ),
    "seeds.json": Case(f"score old.tsv seeds=seed*.tsv --suite suite.csv {FEW}"),
    "partial.json": Case(f"score old.tsv part.tsv --suite suite.csv --partial {FEW}"),
    "two-way.json": Case(f"score {PAIR} --two-way"),
    # Another cue would join the correction of this level.
    "cues.json": Case(
        f"score overlap.tsv --suite suite.csv --cues {FEW}", free=("p_below_chance",)
    ),
    "columns.json": Case(
        "score wide.csv --suite suite.csv --id-column key --column numbers --column words"
        f" --column chat --labels numbers=fairseq --extract --all-pairs {FEW}"
    ),
    # The release counts right answers as fixed and broken, though the metric counts pairs.
    "parity.json": Case(
        f"score fair.tsv unfair.tsv --suite every-key.toml {FEW}", free=("fixed", "broken")
    ),
    # The release gives undefined scores an interval, and does not test slices with one label.
    "one-label.json": Case(
        f"score sentiment.tsv --suite reviews.toml --metric mcc --by-order {FEW}",
        free=("low", "high", "no_interval", "p_below_chance", "below_chance"),
    ),
    "starter.json": Case(f"score starter.tsv --suite legal/suite.toml --metric accuracy {FEW}"),
    "lm-eval.json": Case(f"score run_a run_b --task quiz* --slice-by level {FEW}"),
    "inspect.json": Case(f"score quiz=inspect.json {FEW}"),
    "helm.json": Case(f"score quiz=helm --split valid --metric exact_match {FEW}"),
    "gate-pass.json": Case(f"gate {PAIR}"),
    "gate-fail.json": Case(
        f"gate new.tsv weak.tsv --suite suite.csv --slice Negation --margin 0.01 {FEW}", 1
    ),
    "gate-unclear.json": Case(
        f"gate a=old.tsv b=old.tsv --suite suite.csv --margin 0 --max-loss 0.9 {FEW}", 3
    ),
    # The hypothesis-only check fits a model, whose answers depend on scikit-learn's version.
    "audit.json": Case(
        "suite audit faulty.csv --labeller first --labeller second --strict",
        2,
        free=("value", "low", "high", "accuracy", "words"),
    ),
    "glue.json": Case(f"benchmark score entries/old.zip entries/new.zip {GOLD}"),
    "superglue.json": Case(f"benchmark score a=super-old.zip b=super-new.zip {GOLD}"),
    "check.json": Case("benchmark check entries/old.zip", 2),
    "scores.csv": Case(f"score {PAIR}"),
    "benchmark.csv": Case(f"benchmark score a=some-old.zip b=some-new.zip {GOLD}"),
    "errors.csv": Case("errors old.tsv new.tsv --suite suite.csv --ids p3a,p0b,p11a"),
}


def arguments(name):
    """A case's command line. The ending of its name is the format."""
    return [*CASES[name].command.split(), "--format", name.rpartition(".")[2]]


def lay_out(folder, monkeypatch):
    """Work in `folder`, with every file that the commands read, and with the release's cache."""
    shutil.copytree(STORED / "inputs", folder, dirs_exist_ok=True)
    shutil.copytree(STORED / "written", folder, dirs_exist_ok=True)
    for name in ("model_a.tsv", "model_b.tsv"):
        shutil.copy(EXAMPLES / name, folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(folder / "cache"))
    return folder


@cache
def _archive():
    with tarfile.open(STORED / "outputs.tar.xz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def stored_text(name):
    """What the release printed for a case, or a file of its folders such as `site/results.json`."""
    return _archive()[name].decode()


def stored_json(name):
    return json.loads(stored_text(name))


def unpack(name, target):
    """Put the release's folder `report` or `site` under `target`, and return it."""
    for member, content in _archive().items():
        if member.startswith(f"{name}/"):
            (target / member).parent.mkdir(parents=True, exist_ok=True)
            (target / member).write_bytes(content)
    return target / name


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def parameters_of(name):
    """Each parameter of a public callable, such as `plot.delta`, as [name, kind, default]."""
    found = glue_diag
    for part in name.split("."):
        found = getattr(found, part)
    return [
        [
            each.name,
            each.kind.name,
            "required" if each.default is each.empty else repr(each.default),
        ]
        for each in inspect.signature(found).parameters.values()
    ]
