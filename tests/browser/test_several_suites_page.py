"""report.html for several suites."""

import pytest
from made_pool import pooled_analysis

import glue_diag

from made import write_rows
from pages import PHONE, fragment_of, listed

pytestmark = pytest.mark.browser

ODD = "a & <b> 模型"
WRONG = {"old": {"first": [1, 2], ODD: [3, 4, 5]}, "new": {ODD: [5, 6]}}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two suites of 12 rows with the same tags. `new` lacks the first."""
    folder, suites = tmp_path_factory.mktemp("suites"), []
    for number, name in enumerate(WRONG["old"]):
        rows = [[f"Suite {number}, row {n}", "ab"[n % 2], f"tag {n // 6}"] for n in range(12)]
        write_rows(folder / f"{number}.tsv", ["text", "label", "tags"], rows)
        suites.append(folder / f"{number}.toml")
        suites[-1].write_text(f'name = "{name}"\nfile = "{number}.tsv"\n', encoding="utf-8")
    runs = {
        model: {s: ["ab"[(n + (n in wrong)) % 2] for n in range(12)] for s, wrong in own.items()}
        for model, own in WRONG.items()
    }
    analysis = glue_diag.analyze(runs, suites, partial=True, resamples=100)
    return glue_diag.write_report(analysis, folder / "page.html")


def view(page):
    """The suites on show, and the ids of the selected rows."""
    return page.locator("article h1").all_inner_texts(), sorted(map(int, listed(page)))


def test_a_link_chooses_the_suite_and_the_address_keeps_it(visit, report):
    page = visit(report)
    assert view(page) == (["first"], list(range(12)))
    page.locator("#suites").get_by_role("link", name=ODD).click()
    assert 0 <= page.locator("article h1").bounding_box()["y"] < 100
    page.locator("[name=show]").select_option("wrong")
    assert view(page) == ([ODD], [3, 4, 5, 6])
    assert page.locator("#rows dd").first.inner_text().startswith("Suite 1")
    assert view(visit(report, fragment_of(page))) == view(page)
    page.go_back()
    page.go_back()
    assert view(page) == (["first"], list(range(12)))
    page.go_forward()
    page.locator("article .scores").get_by_role("link", name="tag 1").click()
    assert view(page) == ([ODD], list(range(6, 12)))
    assert page.locator("[name=slice] option").count() == 3


def test_a_score_of_the_overview_opens_that_model_on_that_suite(visit, report):
    page = visit(report)
    assert page.locator("#overview .score").nth(1).inner_text() == "no score"
    page.locator("#overview .matrix").first.locator(".score a").last.click()
    page.locator("[name=show]").select_option("wrong")
    assert view(page) == ([ODD], [5, 6])
    page.get_by_role("navigation").get_by_text("Overview").click()
    assert 0 <= page.locator("#overview h1").bounding_box()["y"] < 100
    assert view(page) == ([ODD], [5, 6])


def test_without_javascript_every_suite_is_there_and_its_link_leads_to_it(visit, report):
    page = visit(report, java_script_enabled=False)
    assert page.locator("article h1").all_text_contents() == ["first", ODD]
    page.locator("#suites").get_by_role("link", name=ODD).click()
    assert 0 <= page.locator("article h1").last.bounding_box()["y"] < 150
    page.get_by_role("navigation").last.get_by_text("Scores").click()
    assert 0 <= page.locator("article .scores").last.bounding_box()["y"] < 150


def test_the_page_is_accessible_and_fits_a_phone(visit, axe, report):
    page = visit(report, viewport=PHONE)
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_links_to_the_suites_follow_the_summary(visit, report):
    assert visit(report).locator("#overview .summary + #suites + section").count() == 1


def test_a_lowest_phenomenon_names_its_suite_on_a_phone(visit, tmp_path):
    """It may score well on every other suite."""
    analysis = pooled_analysis(tmp_path, models=("old", "new"))
    page = visit(glue_diag.write_report(analysis, tmp_path / "page.html"))
    page.set_viewport_size(PHONE)
    assert page.locator("#overview .lowest li").first.inner_text().split() == [
        "Time",
        "small",
        "55.0",
    ]
