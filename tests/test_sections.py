"""The sections that the terminal, Markdown, Jupyter and the page share."""

import json
import sys
from pathlib import Path

import pytest

import glue_diag
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.public import each_suite
from glue_diag.analysis.sentence import Sentence
from glue_diag.analysis.study import Study
from glue_diag.render import markdown, sections, terminal
from glue_diag.render.plan import plan_of
from glue_diag.render.report import report_files
from glue_diag.render.tables import Cell, TextTable
from glue_diag.stats.draws import Draws
from glue_diag.suites.suite import OVERALL

from made import LABELS, write_rows

GIVEN = ("m.txt", "--suite", "s.tsv", "--resamples", 100)


@pytest.fixture(autouse=True)
def answers(tmp_path, monkeypatch):
    """A suite, and a model that says entailment wherever the hypothesis adds no word."""
    monkeypatch.chdir(tmp_path)
    rows = [
        [f"the w{n} is here", f"w{n} is {'here' if n < 27 else 'gone away'}", LABELS[n % 3]]
        for n in range(150)
    ]
    write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    given = ["entailment" if n < 27 else LABELS[n % 3] for n in range(150)]
    Path("m.txt").write_text("\n".join(given))
    return given


@pytest.fixture
def displays(run):
    """Every display of these arguments' scores, by name."""

    def each(runs, **options):
        files = [f"{name}={path}" for name, paths in runs.items() for path in paths]
        analysis = glue_diag.analyze(runs, "s.tsv", resamples=100, **options)
        page = glue_diag.write_report(analysis, "page.html")
        shown = {f: run("score", *files, *GIVEN[1:], "-f", f).out for f in ("table", "markdown")}
        return shown | {"notebook": analysis._repr_html_(), "page": page.read_text("utf-8")}

    return each


def test_a_new_section_is_one_definition(displays, request):
    def lengths(results):
        count = Cell(f"{len(results.suite)} long", Filters(OVERALL, gold="neutral"))
        table = TextTable("By length", ["Kind", "Count"], [["Any kind", count]], notes=["A note."])
        return sections.Section("Lengths", [Sentence("A new claim.")], tables=[table])

    sections.SECTIONS.append(lengths)
    request.addfinalizer(sections.SECTIONS.pop)
    shown = displays({"m": ["m.txt"]})
    for name, text in shown.items():
        for part in ("A new claim.", "By length", "Any kind", "150 long", "A note."):
            assert part in text, (name, part)
    assert '<a href="#lengths">Lengths</a>' in shown["page"]
    assert '<a href="#slice=All&amp;gold=neutral">150 long</a>' in shown["page"]


def test_a_score_that_no_seed_defines_has_no_sd(displays, run):
    for label in LABELS[:2]:
        Path(f"{label}.txt").write_text(f"{label}\n" * 150)
    shown = displays({"m": ["entailment.txt", "neutral.txt"]})
    shown["latex"] = run(
        "score", "m=entailment.txt", "m=neutral.txt", *GIVEN[1:], "-f", "latex"
    ).out
    for name, text in shown.items():
        assert "SD 0.0" not in text, name
    line = next(line for line in shown["table"].splitlines() if line.startswith("All"))
    assert line.split() == ["All", "150", "0.0†", "33.3"]
    # scikit-learn gives m.txt an R3 of 0.8336. Beside a 0, the SD is that over the root of 2.
    mixed = run("score", "m=m.txt", "m=neutral.txt", *GIVEN[1:], "-f", "markdown").out
    assert "SD 58.9" in mixed


def test_the_json_of_a_report_has_the_shortcut_that_its_page_names(run):
    run("report", *GIVEN, "--no-figures", "-o", "out")
    result = json.loads(Path("out/results.json").read_text())
    first = result["shortcuts"][0]
    assert (first["slice"], first["n"], first["error_rate"]) == ("Full word overlap", 18, 1)
    (claim,) = (line for line in result["summary"] if "every word of the hypothesis" in line)
    assert claim in Path("out/report.html").read_text("utf-8")


def test_rendering_parses_fits_and_resamples_nothing(answers, monkeypatch, tmp_path):
    analysis = glue_diag.analyze({"m": answers, "other": answers[::-1]}, "s.tsv", resamples=100)
    (results,) = each_suite(analysis)
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(tmp_path / "no-cues-here"))
    for name in ["spacy", "sklearn", *sys.modules]:
        if name.partition(".")[0] in ("spacy", "sklearn"):
            monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(Draws, "__init__", None)

    chapter = sections.suite_chapter(results)
    assert list(terminal.chapter_view(chapter, 80))
    page = report_files(plan_of(Study([results])), figures=False)["report.html"].decode()
    for text in (page, markdown.to_markdown([chapter]), analysis._repr_html_()):
        assert "other against m" in text
        assert "every word of the hypothesis" not in text
    with pytest.raises(ImportError):
        _ = analysis.shortcuts
