"""Sorting the tables of report.html."""

import pytest

import glue_diag

from made import write_rows

pytestmark = pytest.mark.browser

ERRORS = {"old": [2, 6, 4], "new": [3, 1, 5]}
"""Of the ten rows of each of three tags."""


def tags(page, table):
    names = page.locator(f"{table} tbody th bdi").all_text_contents()
    return [int(name[-1]) for name in names if name.startswith("tag")]


def test_scores_sort_lowest_first_and_each_table_keeps_its_order(visit, tmp_path):
    rows = [[f"Row {n}", "ab"[n % 2], f"tag {n // 10}"] for n in range(30)]
    suite = write_rows(tmp_path / "suite.tsv", ["text", "label", "tags"], rows)
    runs = {
        model: ["ab"[(n + (n % 10 < errors[n // 10])) % 2] for n in range(30)]
        for model, errors in ERRORS.items()
    }
    analysis = glue_diag.analyze(runs, suite, resamples=100)
    report = glue_diag.write_report(analysis, tmp_path / "page.html")
    page = visit(report)
    page.locator(".matrix.sortable").first.get_by_role("button", name="old").click()
    for _ in range(2):
        page.locator("#pair-1").get_by_role("button", name="Fixed").click()
    for view in (page, visit(report, "#" + page.url.partition("#")[2])):
        assert tags(view, ".matrix.sortable >> nth=0 >>") == [1, 2, 0]
        assert tags(view, "#pair-1")[0] == 1
        assert view.locator("th[aria-sort]").count() == 2
