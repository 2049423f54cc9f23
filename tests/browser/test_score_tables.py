"""The page's tables of scores and differences. Expected rows are worked out from the inputs."""

import re

import pytest
from page_cases import within

from made import NEURAL
from pages import (
    DESKTOP,
    fragment_of,
    listed,
    slice_row,
    unfold_all,
)

pytestmark = pytest.mark.browser


def test_a_score_opens_exactly_its_slice(visit, report, facts):
    page = visit(report)
    slice_row(page, ".matrix", "Negation").locator(".score a").nth(1).click()
    expected = facts[facts.phenomenon == "Negation"]
    assert sorted(listed(page)) == sorted(expected.id)
    assert page.locator("#count strong").inner_text() == f"{len(expected)} rows"
    assert page.locator("[name=model]").input_value() == "new"
    assert 0 <= page.locator("#examples h2").bounding_box()["y"] < 100


def test_counts_in_the_tables_open_as_many_rows_or_pairs(visit, report):
    page = visit(report)
    for link in slice_row(page, ".differences", "Logic").locator("td a").all()[1:]:
        link.click()
        assert len(listed(page)) == int(link.inner_text())
    unfold_all(page)
    for link in page.get_by_label("Both directions", exact=True).locator("tr.overall a").all()[:3]:
        link.click()
        assert f"in {link.inner_text()} pairs" in page.locator("#count").inner_text()


def test_sorting_orders_the_phenomena_by_a_model(visit, report):
    page = visit(report)
    page.locator(".scores .matrix").get_by_role("button", name="new").click()
    for view in (page, visit(report, fragment_of(page))):
        cells = view.locator(".scores tr.phenomenon td:nth-child(4) b").all_inner_texts()
        values = [float(re.match(r"-?[\d.]+", cell)[0]) for cell in cells]
        assert len(values) == 33
        assert values == sorted(values)


def test_the_scores_show_without_javascript(visit, report, facts):
    from sklearn.metrics import matthews_corrcoef

    page = visit(report, java_script_enabled=False)
    rows = facts[facts.phenomenon == "Negation"]
    cell = slice_row(page, ".matrix", "Negation").locator(".score b").first
    assert cell.inner_text().startswith(f"{100 * matthews_corrcoef(rows.label, rows.old):.1f}")
    assert not page.locator("#filters").is_visible()


def test_the_comparison_has_one_scale_at_a_time_that_holds_its_rows(visit, report):
    page = visit(report)
    for _ in range(2):
        low, high = map(float, page.locator(".plot .axis-ends span:visible").all_inner_texts())
        rows = page.locator(".differences tbody tr:visible")
        deltas = rows.locator("td:nth-child(2) a").all_inner_texts()
        dots = rows.locator(".whisker:visible").evaluate_all(
            "all => all.map(e => parseFloat(e.style.getPropertyValue('--at')))"
        )
        drawn = [low + dot * (high - low) / 100 for dot in dots]
        assert drawn == pytest.approx(list(map(float, deltas)), abs=0.2)
        page.get_by_label("Unclear slices too").check()


def test_a_row_of_the_matrix_is_one_line_until_intervals_are_asked_for(visit, five):
    page = visit(five.path, viewport=DESKTOP)
    rows = page.locator(".scores tr.phenomenon")
    assert max(rows.evaluate_all("rows => rows.map(row => row.offsetHeight)")) < 36
    cell = slice_row(page, ".scores", "Negation").locator(".score").first
    assert "right" not in cell.inner_text()
    page.get_by_label("Intervals and accuracy").check()
    negation = within(five.rows, "Negation")
    accuracy = (negation[NEURAL[0]] == negation.label).mean()
    assert re.search(rf"\d+ to \d+\s+{accuracy:.0%} right", cell.inner_text())
