"""Examples' histories, and the trends as the terminal, Markdown and Jupyter show them."""

import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from made_curves import analysis_of
from rich.console import Console

from glue_diag.analysis.curves import Curve
from glue_diag.analysis.history import NO_HISTORY, History, histories
from glue_diag.analysis.public import each_suite
from glue_diag.analysis.slices import only_slices
from glue_diag.analysis.study import Study
from glue_diag.findings import Finding
from glue_diag.render import markdown, terminal
from glue_diag.render.html.plots import Plots
from glue_diag.render.html.report import report_html
from glue_diag.render.plan import plan_of
from glue_diag.render.sections import overview_chapters, suite_chapter
from glue_diag.runs.run import UNANSWERED, Model, Run


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    return analysis_of(tmp_path_factory.mktemp("run"))


def section(chapter, title):
    return next(each for each in chapter.sections if each.title == title)


def titles(chapter):
    return [each.title for each in chapter.sections if each.flat_tables]


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ("+++", "always right"),
        ("---", "never learned"),
        ("+-+", "learned"),
        ("-+-", "forgotten"),
        ("+?+", None),
        ("++++++++++", "always right"),
        ("+-++----+-", "never learned"),
        ("-------+++", "learned"),
        ("---+++++--", "forgotten"),
        ("+++-----++", "learned"),
    ],
)
def test_a_history_agrees_with_the_last_point_and_ignores_a_lucky_answer(outcomes, expected):
    answers = {"+": 0, "-": 1, "?": UNANSWERED}
    models = tuple(Model("m", (Run(np.array([answers[sign]])),)) for sign in outcomes)
    suite = SimpleNamespace(gold=np.array([0]))
    [code] = histories(suite, Curve("m", "step", models))
    assert code == (History(expected).code if expected else NO_HISTORY)


def test_a_trend_row_has_the_ends_and_the_fitted_change(analysis):
    [table] = section(suite_chapter(each_suite(analysis)[0]), "Trends").tables
    early = dict(zip(table.header, map(str, table.rows[1]), strict=True))
    shares = [0, 25, 50, 75, 100, 100]
    change = 5 * np.polyfit(range(6), shares, 1)[0]
    assert (early["Slice"], early["First"].rstrip("!"), early["Last"]) == ("early", "0.0", "100.0")
    assert early["Δ"] == f"{change:+.1f}"
    assert early["Curve"] == "▁▃▅▇██"
    assert early["Verdict"] == "rises"


def test_many_points_give_trends_in_place_of_a_column_for_each(analysis):
    chapter = suite_chapter(each_suite(analysis)[0])
    console = Console(file=io.StringIO(), width=80)
    console.print(*terminal.chapter_view(chapter, 80))
    assert titles(chapter) == ["Summary", "Trends"]
    for shown in (console.file.getvalue(), markdown.to_markdown([chapter]), analysis._repr_html_()):
        assert "▁▃▅▇██" in shown
        assert "step=10 " not in shown
        assert "step=0" not in shown


def test_the_page_compares_only_the_last_point_with_the_baseline(analysis):
    chapter = suite_chapter(each_suite(analysis)[0], for_page=True)
    assert section(chapter, "Scores").matrices[0].models == ["a/step=100000"]
    compared = [str(table.title) for table in section(chapter, "Comparison").tables]
    assert compared == ["a/step=100000 against a/step=0"]


def test_few_points_keep_every_model_below_the_trends(tmp_path):
    chapter = suite_chapter(each_suite(analysis_of(tmp_path, steps=["125m", "350m", "1b"]))[0])
    assert titles(chapter) == ["Summary", "Trends", "Scores", "Comparison"]
    assert section(chapter, "Scores").matrices[0].models == ["a/125m", "a/350m", "a/1b"]


def test_the_trends_keep_to_the_chosen_slices(analysis):
    [results] = only_slices(each_suite(analysis), ["late", "early"])
    [table] = section(suite_chapter(results), "Trends").tables
    assert [str(row[0]) for row in table.rows] == ["late", "early"]


def test_an_overview_follows_each_curve_on_each_suite(tmp_path):
    ends = {"baseline": "a/step=1000"}
    study = each_suite(analysis_of(tmp_path, "ab", [1, 10, 1000], ["first", "second"], **ends))
    [chapter] = overview_chapters(study)
    assert chapter.heading == "6 models on 2 suites"
    tables = section(chapter, "Trends").tables
    assert [[row[0].text for row in table.rows] for table in tables] == [["first", "second"]] * 2
    assert section(chapter, "Overall scores").matrices[0].models == ["a/step=1000", "b/step=1000"]
    compared = [str(table.title) for table in section(chapter, "Pooled differences").tables]
    assert compared == ["b/step=1000 against a/step=1000"]


def test_a_warning_that_every_checkpoint_raises_is_folded_on_the_page(analysis):
    [results] = each_suite(analysis)
    alike = [Finding(None, "warning", "odd", f"Step {n} is odd.") for n in range(5)]
    page = report_html(plan_of(Study([replace(results, findings=tuple(alike))])), {}, [])
    before, _, folded = page.partition("<summary>4 more odd warnings</summary>")
    assert (before.count("is odd."), folded.count("is odd.")) == (1, 4)


def test_warnings_of_several_kinds_are_folded_under_their_codes(analysis):
    [results] = each_suite(analysis)
    mixed = tuple(Finding(None, "warning", code, "It is odd.") for code in "abbc")
    page = report_html(plan_of(Study([replace(results, findings=mixed)])), {}, [])
    before, _, folded = page.partition("<summary>3 more warnings: b, c</summary>")
    assert (before.count("is odd."), folded.count("is odd.")) == (1, 3)


def test_a_plot_spaces_powers_of_ten_evenly_and_puts_step_0_first(analysis):
    [results] = each_suite(analysis)
    plots = Plots(results, results.outline)
    assert plots.slices[0].traces[0].line == "0,500 100,375 200,250 300,125 400,0 500,0"
    assert plots.chance == 0.5
