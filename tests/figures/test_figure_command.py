"""`glue-diag figure`."""

from pathlib import Path

import pytest
from pypdf import PdfReader

from made import noisy, write_answers


@pytest.fixture
def figure(run, tmp_path, companion):
    for seed, name in enumerate("ab"):
        write_answers(tmp_path / f"{name}.tsv", companion, noisy(companion, 0.7, seed))
    common = ["a.tsv", "b.tsv", "--suite", "companion", "--resamples", 100]
    return lambda kind, *options: run("figure", kind, *common, *options)


def test_it_writes_each_file_and_prints_the_caption(figure, tmp_path):
    options = ["--width", "neurips", "--top", 3, "--model", "b"]
    outcome = figure("phenomena", *options, "-o", "new/f.PDF", "-o", "f.svg")
    assert outcome.code == 0
    assert "The 3 lowest of 33 phenomena" in outcome.out
    assert f"Wrote {Path('new/f.PDF')} and f.svg" in outcome.err.splitlines()
    assert "Wrote" not in outcome.out
    assert PdfReader(tmp_path / "new/f.PDF").pages[0].mediabox.width == 5.5 * 72
    assert b"<svg" in (tmp_path / "f.svg").read_bytes()


def test_no_notes_drops_the_small_print_and_keeps_the_caption(figure, tmp_path):
    noted = figure("categories", "--top", 1, "-o", "noted.pdf")
    bare = figure("categories", "--top", 1, "--no-notes", "-o", "bare.pdf")
    assert bare.out == noted.out
    pages = [PdfReader(tmp_path / name).pages[0] for name in ("noted.pdf", "bare.pdf")]
    assert ["intervals" in page.extract_text() for page in pages] == [True, False]
    assert pages[1].mediabox.height < pages[0].mediabox.height


def test_a_missing_glyph_is_a_warning(figure):
    outcome = figure("categories", "c\U0010fffd=a.tsv", "-o", "f.svg")
    assert outcome.code == 0
    assert "No installed font has U+10FFFD" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["heatmp", "-o", "f.pdf"], "Did you mean 'heatmap'"),
        (["heatmap", "-o", "f.jpg"], ".pdf, .svg or .png"),
        (["heatmap", "-o", "f.pdf", "--top", 3, "--all"], "--top and --all"),
        (["heatmap", "-o", "f.pdf", "--width", "wide"], "column, page, neurips or slide"),
        (["confusion", "-o", "f.pdf", "--slice", "Logic", "--slice", "All"], "one slice"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(figure, tmp_path, arguments, message):
    outcome = figure(*arguments)
    assert outcome.code == 2
    assert message in outcome.err
    assert not list(tmp_path.glob("f.*"))
