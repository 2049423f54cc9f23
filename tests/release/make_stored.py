"""Rewrite stored/, but for its inputs, with the release. README.md has the command."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from release_cases import (
    CASES,
    LEADERBOARD,
    REPORT,
    STORED,
    arguments,
    files_in,
    lay_out,
    parameters_of,
)
from release_model import StandIn

import glue_diag

WRITTEN = STORED / "written"
FOLDERS = ("report", "site")
CALLABLES = [
    *("analyze", "gate", "load_suite", "predict_labels", "score_benchmark", "to_latex"),
    *("write_report", "Analysis.confusion", "Analysis.errors", "Finding", "GlueDiagError"),
    *(f"plot.{kind}" for kind in glue_diag.plot.__all__),
]


def run(*words, exit_code=0):
    done = subprocess.run([sys.executable, "-m", "glue_diag", *words], capture_output=True)
    if done.returncode != exit_code:
        sys.exit(f"{' '.join(words)}: exit {done.returncode}\n{done.stderr.decode()}")
    return done.stdout


def keep_json(name, content):
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
    (STORED / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def keep_outputs(outputs):
    """Archive what was printed, and the folders. To save space, one figure stands for all."""
    for folder in FOLDERS:
        for name in sorted(files_in(Path(folder))):
            if not name.endswith((".png", ".pdf")) or name == "figures/categories.pdf":
                outputs[f"{folder}/{name}"] = Path(folder, name).read_bytes()
    with tarfile.open(STORED / "outputs.tar.xz", "w:xz") as archive:
        for name, content in outputs.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def keep_predictions(model):
    """A finished run with its sidecar, and the journal of one that stopped after three batches."""
    from glue_diag import cli
    from glue_diag.predict.journal import Journal

    add, added = Journal.add, []

    def add_and_stop(journal, batch):
        add(journal, batch)
        added.append(batch)
        if len(added) == 3:
            raise KeyboardInterrupt

    for out, adding in ((f"{model}.tsv", add), (f"{model}-stopped.tsv", add_and_stop)):
        with pytest.MonkeyPatch.context() as patch, suppress(SystemExit):
            if model == "stand-in":
                StandIn(patch)
            patch.setattr(Journal, "add", adding)
            words = ["predict", model, "--suite", "legal/suite.toml", "--device", "cpu"]
            patch.setattr(sys, "argv", ["glue-diag", *words, "--batch-size", "4", "-o", out])
            cli.main()
    for name in (f"{model}.tsv", f"{model}.tsv.json", f"{model}-stopped.tsv.partial"):
        shutil.copy(name, WRITTEN)


def main():
    if Path(glue_diag.__file__).parents[1] == Path(__file__).resolve().parents[2]:
        sys.exit("This is today's code. Put a checkout of the release on PYTHONPATH.")
    shutil.rmtree(WRITTEN, ignore_errors=True)
    WRITTEN.mkdir()
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLUE_DIAG_OFFLINE", "1")
        lay_out(Path(scratch), patch)
        run("suite", "init", "legal")
        run("suite", "add", "every-key.toml", "copies/pronouns.csv")
        run("suite", "add", "reviews.toml", "copies/reviews.csv")
        run("suite", "export", "every-key.toml", "-o", "exported.tsv")
        run(*REPORT.split())
        run(*LEADERBOARD.split())
        keep_outputs({n: run(*arguments(n), exit_code=case.exit_code) for n, case in CASES.items()})
        keep_json("folders.json", {name: sorted(files_in(Path(name))) for name in FOLDERS})
        keep_json("parameters.json", {name: parameters_of(name) for name in CALLABLES})
        for model in ("stand-in", "tiny"):
            keep_predictions(model)
        for name in ("legal", "cache"):
            shutil.copytree(name, WRITTEN / name)
        for name in ("exported.tsv", "exported.tsv.toml"):
            shutil.copy(name, WRITTEN)


if __name__ == "__main__":
    main()
