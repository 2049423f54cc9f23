"""`benchmark leaderboard`: its ranks, its files, and the page in Chromium."""

import io
import json
import re
import shutil

import pytest
from made_benchmark import (
    GLUE,
    SUPERGLUE,
    make_answers,
    make_truth,
    write_glue,
    write_glue_gold,
    write_lines,
    write_superglue,
    write_superglue_gold,
    zip_of,
)
from pypdf import PdfReader

import glue_diag
from glue_diag.analysis.settings import Settings
from glue_diag.benchmark.board import build_board
from glue_diag.render.benchmark.site import write_site

from made import LABELS, write_rows

TRUTH = make_truth(GLUE, 120)
MARKUP = "<img src=x onerror=alert(1)> #1 & {{ 1 }}"
PHONE = {"width": 390, "height": 800}


def enter(folder, name, skill, seed, without=()):
    answers = make_answers(GLUE, TRUTH, skill, seed)
    return write_glue(folder / name, {t: a for t, a in answers.items() if t not in without})


@pytest.fixture
def board(run, tmp_path):
    """Build the leaderboard of `entries`, and read its JSON."""
    write_glue_gold(tmp_path / "entries/gold", TRUTH)

    def build():
        arguments = "entries", "--gold", "entries/gold", "-o", "entries/site", "--resamples", 500
        result = run("benchmark", "leaderboard", *arguments)
        assert result.code == 0, result.err
        return json.loads((tmp_path / "entries/site/results.json").read_text()), result

    return build


def test_ranks_say_which_entries_cannot_be_told_apart(board, tmp_path):
    entries = tmp_path / "entries"
    enter(entries, "top", 0.95, 1)
    zip_of(enter(entries, "middle", 0.7, 2), entries / "twin.zip")
    enter(entries, "low", 0.4, 3)
    enter(entries, "partial", 0.99, 4, without=["WNLI"])
    write_lines(entries / "cut.zip", ["PK"])
    results, outcome = board()
    ranks = {
        r["model"]: (r["rank"], r["best"], r["worst"], r["tied_with"]) for r in results["ranks"]
    }
    assert ranks == {
        "top": (1, 1, 1, []),
        "middle": (2, 2, 3, ["twin"]),
        "twin": (2, 2, 3, ["middle"]),
        "low": (4, 4, 4, []),
    }
    assert [entry["name"] for entry in results["broken"]] == ["cut"]
    assert "cannot be read as a zip" in outcome.err
    assert "Not ranked, as tasks are missing: partial." in outcome.out
    alone = glue_diag.score_benchmark(entries / "low", entries / "gold", resamples=500).scores
    own = [score for score in results["scores"] if score["model"] == "low"]
    assert [(s["low"], s["high"]) for s in own] == list(zip(alone.low, alone.high, strict=True))


@pytest.mark.parametrize(("skill", "verdict"), [(0.68, "unclear"), (0.6, "worse")])
def test_two_entries_are_told_apart_as_score_would(board, tmp_path, skill, verdict):
    pair = [enter(tmp_path / "entries", "a", 0.7, 1), enter(tmp_path / "entries", "b", skill, 2)]
    compared = glue_diag.score_benchmark(pair, tmp_path / "entries/gold", resamples=500).comparisons
    assert compared.verdict[0] == verdict
    assert bool(board()[0]["ranks"][0]["tied_with"]) == (verdict == "unclear")


def test_entries_that_all_lack_a_task_are_ranked_by_a_partial_mean(board, tmp_path):
    for name, skill in (("a", 0.5), ("b", 0.9)):
        enter(tmp_path / "entries", name, skill, 1, without=list(GLUE)[2:])
    results = board()[0]
    assert [rank["model"] for rank in results["ranks"]] == ["b", "a"]
    assert board()[0] == results
    page = (tmp_path / "entries/site/index.html").read_text(encoding="utf-8")
    table = page[page.index('id="board-GLUE"') : page.index("</table>")]
    assert "Partial mean" in table
    assert "GLUE score" not in table


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("entries/a", "is one submission"),
        ("nowhere", "cannot be listed"),
        ("entries", "No submission"),
    ],
)
def test_nothing_is_written_when_nothing_can_be_scored(run, tmp_path, folder, message):
    enter(tmp_path / "entries", "a", 0.7, 1)
    (tmp_path / "empty").mkdir()
    result = run("benchmark", "leaderboard", folder, "--gold", "empty", "-o", "site")
    assert (result.code, message in result.err) == (2, True)
    assert not (tmp_path / "site").exists()


def enter_with_report(entries, gold, name):
    """An entry that answers the diagnostic set too, and that set's gold."""
    labels = list(LABELS) * 10
    rows = [[f"P {row}.", f"H {row}.", label] for row, label in enumerate(labels)]
    write_rows(
        gold / "glue/diagnostic/diagnostic-full.tsv", ["Premise", "Hypothesis", "Label"], rows
    )
    write_glue(enter(entries, name, 0.99, 41), {"AX": [*labels[:21], *labels[:8], "neutral"]})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Thirty GLUE entries, one partial and one with a report; one for SuperGLUE; one broken."""
    root = tmp_path_factory.mktemp("leaderboard")
    entries, gold = root / "entries", write_glue_gold(root / "gold/glue", TRUTH).parent
    for number in range(28):
        name = f"an-organisation-checkpoint-step{number}000"
        enter(entries, name, 0.4 + number / 60, number, without=["CoLA"] * (number == 27))
    enter(entries, "an_unbroken_name_" * 4, 0.5, 40)
    enter_with_report(entries, gold, MARKUP)
    write_glue(shutil.copytree(entries / MARKUP, entries / "typo"), {"RTE": [MARKUP] * 120})
    truth = make_truth(SUPERGLUE)
    write_superglue_gold(gold / "superglue", truth)
    write_superglue(entries / "super", make_answers(SUPERGLUE, truth))
    built = build_board(entries, gold, root / "site", Settings(resamples=1000))
    return write_site(built, root / "site")


def test_the_name_of_a_page_gets_the_page_alone_with_no_dead_link(run, tmp_path):
    gold = write_glue_gold(tmp_path / "gold/glue", TRUTH).parent
    enter_with_report(tmp_path / "entries", gold, "with-report")
    for output in ("site", "out/board.html"):
        arguments = "entries", "--gold", gold, "-o", output, "--resamples", 100
        assert run("benchmark", "leaderboard", *arguments).code == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["board.html"]
    page = (tmp_path / "out/board.html").read_text("utf-8")
    assert {link[:1] for link in re.findall('<a [^>]*href="([^"]*)"', page)} == {"#"}
    assert "open the diagnostic reports" in (tmp_path / "site/index.html").read_text("utf-8")
    assert "open the diagnostic reports" not in page


@pytest.mark.parametrize("home", ["{}", "~"])
def test_the_page_has_every_message_and_none_of_the_authors_folders(
    run, tmp_path, monkeypatch, home
):
    monkeypatch.setenv("HOME", str(tmp_path))
    entries, gold = tmp_path / "private/entries", tmp_path / "secret/gold"
    write_glue_gold(gold, {task: TRUTH[task] for task in ("CoLA", "RTE")})
    write_lines(gold / "WNLI/dev.tsv", ["no gold here"])
    enter(entries, "good", 0.7, 1, without=["WNLI"])
    enter(entries, "with-wnli", 0.7, 1)
    write_glue(entries / "typo", {"RTE": ["banana"] * 120})
    write_glue(entries / "ungraded", {"SST-2": TRUTH["SST-2"]})
    write_lines(entries / "cut.zip", ["PK"])
    write_lines(entries / "notes.txt", ["to do"])
    root = home.format(tmp_path)
    arguments = f"{root}/private/entries", "--gold", f"{root}/secret/gold", "--resamples", 100
    assert run("benchmark", "leaderboard", *arguments, "-o", "board.html").code == 0
    page = (tmp_path / "board.html").read_text("utf-8")
    assert re.findall(f".*(?:private/|secret|{tmp_path.name}).*", page) == []
    for message in (
        "Warning: gold-size",
        "good gets no GLUE score",
        "WNLI/dev.tsv",
        "typo/RTE.tsv",
        ">gold has no gold file for SST-2",
        ">cut.zip cannot be read",
        ">entries: not a zip or a folder",
    ):
        assert message in page


def results_of(site):
    return json.loads((site.parent / "results.json").read_text())


def names(page, which=""):
    return page.locator(f"#board-GLUE tbody tr{which} bdi").all_text_contents()


@pytest.mark.browser
def test_the_table_has_every_score_with_its_interval_without_scripts(visit, site):
    page = visit(site, java_script_enabled=False)
    results = results_of(site)
    ranked = [rank["model"] for rank in results["ranks"] if rank["model"] != "super"]
    assert names(page) == [*ranked, "an-organisation-checkpoint-step27000"]
    assert ranked[0] == MARKUP
    own = [s for s in results["scores"] if s["model"] == MARKUP and s["level"] != "metric"]
    cells = page.locator("#board-GLUE tbody tr").first.locator(".mean, .task, .diagnostic")
    assert [" ".join(text.split()) for text in cells.all_inner_texts()] == [
        f"{100 * s['value']:.1f} {100 * s['low']:.1f} to {100 * s['high']:.1f}" for s in own
    ]
    last = page.locator("#board-GLUE tbody tr").last.inner_text()
    assert "not ranked" in last
    assert "partial" in last
    assert "'<img src=x" in page.locator("#broken").inner_text()
    published = page.locator("#published").inner_text()
    assert all(words in published for words in ("test-set", "do not compare", "87.1", "89.8"))
    assert page.locator("img").count() == 0


def heading(page, benchmark, name):
    return page.locator(f"#board-{benchmark} thead").get_by_role("button", name=name)


def by_rte(site, written, sign):
    """The ranked entries by RTE, and then the one that is not ranked."""
    rte = {s["name"]: s["tasks"]["RTE"]["accuracy"] for s in results_of(site)["submissions"]}
    return [*sorted(written[:-1], key=lambda name: sign * rte[name]), written[-1]]


def directions(page):
    return page.locator("th[aria-sort]").evaluate_all("each => each.map(th => th.ariaSort)")


@pytest.mark.browser
def test_a_score_sorts_best_first_then_worst_first_then_as_written(visit, site):
    page = visit(site)
    written = names(page)
    heading(page, "GLUE", "RTE").click()
    assert names(page) == by_rte(site, written, -1) != written
    heading(page, "GLUE", "RTE").press("Enter")
    page.reload()
    assert names(page) == by_rte(site, written, 1)
    heading(page, "GLUE", "RTE").click()
    assert (names(page), page.url) == (written, site.as_uri())
    for name, direction in (("Overall", "descending"), ("Rank", "ascending")):
        heading(page, "GLUE", name).click()
        assert (names(page)[0], directions(page)) == (MARKUP, [direction])


@pytest.mark.browser
def test_each_table_keeps_its_order_and_the_address_has_both(visit, site):
    page = visit(site)
    best_first = by_rte(site, names(page), -1)
    heading(page, "GLUE", "RTE").click()
    page.get_by_role("navigation").get_by_role("link", name="SuperGLUE").click()
    page.wait_for_url("**at=SuperGLUE*")
    heading(page, "SuperGLUE", "Entry").click()
    for view in (page, visit(site, "#" + page.url.split("#")[1])):
        assert (names(view), directions(view)) == (best_first, ["descending", "ascending"])


@pytest.mark.browser
def test_a_link_with_one_order_works_in_a_new_tab_and_in_an_open_one(visit, site):
    written = names(visit(site))
    page = visit(site, "#order=board-GLUE.11.ascending")
    assert names(page) == by_rte(site, written, 1)
    page.goto(f"{site.as_uri()}#order=board-GLUE.11.descending")
    page.locator("th[aria-sort=descending]").wait_for()
    assert names(page) == by_rte(site, written, -1)


@pytest.mark.browser
def test_a_print_repeats_the_headings_on_the_second_page(visit, site):
    printed = PdfReader(io.BytesIO(visit(site).pdf(prefer_css_page_size=True)))
    second = printed.pages[1].extract_text()
    assert "an-organisation" in second
    assert [name for name in ("Rank", "Entry", "Overall", "CoLA", "AX") if name not in second] == []


@pytest.mark.browser
def test_a_click_explains_holms_correction(visit, site):
    page = visit(site)
    page.get_by_role("button", name="Holm's correction").click()
    assert "raises each p-value" in page.locator(":popover-open").inner_text()


@pytest.mark.browser
def test_a_rank_shows_its_ties(visit, site):
    page = visit(site)
    rank = results_of(site)["ranks"][10]
    button = page.locator("#board-GLUE td.rank button").nth(10)
    assert f"{rank['best']} to {rank['worst']}" in button.inner_text()
    button.click()
    assert names(page, ".tied") == rank["tied_with"] != []
    assert f"{rank['model']} cannot be told apart" in page.locator("#GLUE .ties").inner_text()
    button.click()
    assert names(page, ".tied") == []


@pytest.mark.browser
def test_a_name_opens_its_diagnostic_report_which_leads_back(visit, site):
    page = visit(site)
    page.locator("#board-GLUE").get_by_role("link", name=MARKUP).click()
    assert page.url.endswith("/AX/report.html")
    assert MARKUP in page.locator("#summary").inner_text()
    page.get_by_role("link", name="Leaderboard").click()
    page.wait_for_url(f"{site.as_uri()}#GLUE")
    assert names(page)[0] == MARKUP


@pytest.mark.browser
@pytest.mark.parametrize(
    "options",
    [{"viewport": {"width": 1440, "height": 900}}, {"viewport": PHONE, "color_scheme": "dark"}],
)
def test_the_page_is_accessible_and_only_its_tables_scroll_sideways(visit, axe, site, options):
    page = visit(site, **options)
    page.locator("#board-GLUE td.rank button").nth(3).click()
    page.locator("#GLUE").get_by_label("Both metrics").check()
    assert page.locator("#GLUE .pair").first.is_visible()
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= options["viewport"]["width"]
    last = page.locator("#board-GLUE thead th").last
    last.scroll_into_view_if_needed()
    box = last.bounding_box()
    assert box["x"] + box["width"] <= options["viewport"]["width"]
