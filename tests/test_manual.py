"""The README's commands, the manual's links and the scripts in examples/ work."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from transcripts import GUIDES, mismatch, steps_of

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
FOLDERS = [".", "docs", "docs/recipes", "annotations", "examples"]
PAGES = [page for folder in FOLDERS for page in sorted((ROOT / folder).glob("*.md"))]
OPTION = r"(?<= )--?[a-z][a-z-]*"
# Fine-tuning needs a model, and is tested in tests/training.
SCRIPTS = sorted(path for path in ROOT.glob("examples/*.py") if path.name != "fine_tune.py")


@pytest.fixture
def clone(run, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.mark.usefixtures("clone")
def test_the_demo_prints_what_the_readme_shows(run):
    [demo] = steps_of(README)
    assert demo.command in (ROOT / "Makefile").read_text(encoding="utf-8")
    printed = run(*shlex.split(demo.command)[1:]).out.replace("\\", "/")
    assert mismatch(demo.shown, printed) is None


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        (["R3 59.6", "R3 51.5", "Done"], True),
        (["…", "R3 51.5", "…"], True),
        (["R3 …", "…"], True),
        (["…", "R3 51.6", "…"], False),
        (["…", "R3 51", "…"], False),
        (["…", "Done", "…", "R3 59.6", "…"], False),
        (["R3 59.6", "Done"], False),
        (["R3 59.6", "R3 51.5"], False),
        (["R3 … Done"], False),
        ([], False),
    ],
)
def test_shown_output_may_differ_only_where_it_has_an_ellipsis(shown, fits):
    assert (mismatch(shown, "R3 59.6  \nR3 51.5\nDone\n") is None) == fits


@pytest.mark.parametrize("page", GUIDES, ids=lambda path: path.name)
def test_commands_that_need_the_readers_own_models_have_real_options(run, page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    for command, arguments in re.findall(r"^glue-diag (\w+)(.*)", "".join(blocks), re.M):
        helped = run(command, "--help")
        assert helped.code == 0
        assert set(re.findall(OPTION, arguments)) <= set(re.findall(OPTION, helped.out))


def test_the_example_curve_starts_from_model_b():
    rows = (ROOT / "examples/model_b.tsv").read_text(encoding="utf-8").splitlines()
    start = (ROOT / "examples/steps/step-0.tsv").read_text(encoding="utf-8").splitlines()
    assert [row.split("\t") for row in start] == [row.split("\t")[:2] for row in rows]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_the_example_scripts_print_a_result(script, capsys):
    runpy.run_path(str(script))
    assert "R3" in capsys.readouterr().out


@pytest.mark.usefixtures("clone")
def test_the_librarys_first_example_runs(capsys):
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "b is worse than a overall" in capsys.readouterr().out


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    link = r'(?:\]\(|<img src=")(?!http)([^)"#]*)#?([^)"]*)[)"]'
    for name, anchor in re.findall(link, page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_links_every_page():
    pages = (path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))
    assert [page for page in pages if f"({page})" not in README] == []
