"""The tutorial, the recipes and the notebook, followed as a reader would in a fresh clone."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import ChatServer, completion
from transcripts import DOCS, RECIPES, TUTORIAL, mismatch, steps_of
from typeset import typeset

pytestmark = pytest.mark.manual

EXAMPLES = DOCS.parent / "examples"
READERS_SERVER = "http://localhost:8000/v1"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder with examples/, an empty cache, and this environment's programs on the path."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(tmp_path / "cache"))
    # Keeps standard output and standard error in the order that a terminal shows.
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return tmp_path


def follow(page, folder):
    steps = steps_of(page)
    assert steps
    for step in steps:
        done = subprocess.run(
            ["bash", "-c", step.command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert done.returncode == step.code, f"$ {step.command}\n{done.stdout}"
        if problem := mismatch(step.shown, done.stdout):
            pytest.fail(f"$ {step.command}\n{problem}", pytrace=False)


@pytest.mark.latex
def test_the_tutorial_prints_what_it_shows_and_ends_in_a_paper(clone):
    page = TUTORIAL.read_text(encoding="utf-8")
    follow(page, clone)
    for path in re.findall(r"`(reports/[^`]+)`", page):
        assert (clone / path).is_file()
    paper = typeset(clone, {"paper.tex": re.search(r"```latex\n(.*?)```", page, re.S)[1]})
    assert paper.faults == []
    assert "59.6[54.7,64.2]" in paper.text
    assert "Baseline:roberta" in paper.text


def any_label(request):
    return completion(("entailment", "neutral", "contradiction")[len(request.message) % 3])


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_a_recipe_prints_what_it_shows(recipe, clone):
    with ChatServer(any_label) as server:
        follow(recipe.read_text(encoding="utf-8").replace(READERS_SERVER, server.url), clone)


def test_the_notebook_is_stored_without_outputs_and_runs_in_a_kernel(clone):
    # `make test` collects this file without the `dev` extra.
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    assert not any(cell.outputs or cell.execution_count for cell in cells.values())

    NotebookClient(notebook, timeout=300).execute(cwd=clone / "examples")

    shown = {name: cell.outputs[-1] for name, cell in cells.items()}
    assert "59.6" in shown["analyze"].data["text/html"]
    assert "Predicate-Argument Structure" in shown["verdicts"].data["text/html"]
    assert "companion-428a" in shown["explain"].data["text/markdown"]
    assert "image/png" in shown["figure"].data
    assert r"\begin{tabular}" in shown["table"].text
    assert (clone / "reports/tour/report.html").is_file()
    outputs = [output for cell in cells.values() for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
