"""report.html for training runs: the plots, their points, and the examples' histories."""

import pytest
from made_curves import ODD, analysis_of

import glue_diag

from pages import PHONE, chosen, listed

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curves")
    return glue_diag.write_report(analysis_of(folder, ["a", ODD]), folder / "page.html")


def plot(page, name):
    return page.locator(".multiples .card").filter(has=page.get_by_text(name, exact=True))


def selected(page):
    return sorted(int(name.removeprefix("first")) for name in listed(page))


def test_a_point_says_its_score_and_opens_its_checkpoint(visit, report):
    page = visit(report)
    area = plot(page, "early").locator(".chart-area")
    box = area.bounding_box()
    at = {"x": 0.4 * box["width"], "y": 0.5 * box["height"]}
    area.hover(position=at)
    assert area.locator(".point a").text_content().startswith("a/step=100 50.0 (")
    area.click(position=at)
    assert chosen(page, "slice", "model") == ["early", "a/step=100"]
    page.locator("[name=show]").select_option("wrong")
    assert selected(page) == list(range(6, 12))
    shown = page.locator(".confusion caption bdi").all_inner_texts()
    assert shown == ["a/step=100", "a/step=100000", f"{ODD}/step=100000"]


def test_a_first_tap_shows_a_point_and_a_second_opens_it(visit, report):
    page = visit(report, has_touch=True, is_mobile=True, viewport=PHONE)
    area = plot(page, "early").locator(".chart-area")
    at = {"x": 2, "y": area.bounding_box()["height"] - 3}
    area.tap(position=at)
    assert chosen(page, "slice", "model") == ["All", ""]
    area.tap(position=at)
    assert chosen(page, "slice", "model") == ["early", "a/step=0"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_plot_is_one_stop_and_the_arrow_keys_reach_its_points(visit, report):
    page = visit(report)
    plot(page, "late").get_by_role("link", name="late").focus()
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent") == "3 forgotten"
    for key in ("Shift+Tab", "ArrowLeft", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert chosen(page, "slice", "model") == ["late", f"{ODD}/step=10000"]


@pytest.mark.parametrize(
    ("name", "count", "rows"),
    [
        ("early", "12 learned", range(12)),
        ("early", "1 forgotten", [0]),
        ("late", "3 forgotten", range(12, 15)),
        ("late", "5 never learned", range(15, 20)),
        ("late", "4 always right", range(20, 24)),
    ],
)
def test_a_count_of_histories_opens_exactly_its_rows(visit, report, name, count, rows):
    page = visit(report)
    plot(page, name).get_by_role("link", name=count, exact=True).click()
    assert selected(page) == list(rows)


def test_an_example_has_a_strip_for_each_curve_in_place_of_every_answer(visit, report):
    row = visit(report, "#text=first12").locator(".row")
    assert row.locator(".answers > .right, .answers > .wrong").count() == 2
    assert row.locator(".history > :last-child").all_inner_texts() == ["forgotten", "always right"]
    bars = row.locator(".strip").first.locator("i").evaluate_all("all => all.map(i => i.title)")
    assert bars == ["right at step 0 to 10", "wrong at step 100 to 100000"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_curves_are_accessible(visit, axe, report, scheme):
    page = visit(report, color_scheme=scheme)
    page.get_by_text("Trends and histories as tables").click()
    plot(page, "early").locator(".chart-area").hover()
    assert axe(page) == []


def test_the_curves_show_without_the_script(visit, report):
    page = visit(report, java_script_enabled=False)
    assert page.locator("polyline").count() == 6
    assert plot(page, "early").locator("polyline").first.is_visible()


def test_a_point_of_the_overview_opens_its_own_suite(visit, axe, tmp_path):
    analysis = analysis_of(tmp_path, suites=["second", "first"])
    page = visit(glue_diag.write_report(analysis, tmp_path / "page.html"))
    assert axe(page) == []
    area = page.locator("#overview .chart-area").last
    area.click(position={"x": 2, "y": 20})
    assert page.locator("article h1").inner_text() == "first"
    page.locator("[name=show]").select_option("right")
    assert selected(page) == [12, 13, 14, 20, 21, 22, 23]
    area = plot(page, "late").locator(".chart-area")
    area.click(position={"x": 2, "y": 20})
    assert chosen(page, "slice", "model") == ["late", "a/step=0"]
