"""The links of the explanations and of the pooled differences, in a browser."""

import pytest

import glue_diag

from made import gold_of, noisy, write_rows
from pages import unfold_all

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two suites of deletions, on which one model always answers entailment."""
    folder, suites = tmp_path_factory.mktemp("explained"), []
    for name, count in (("few", 9), ("many", 20)):
        rows = [
            [
                f"No big {name}{n} is in the yard.",
                f"No {name}{n} is in the yard.",
                "neutral",
                "Down",
            ]
            for n in range(count)
        ]
        labels = "entailment", "neutral"
        rows += [[f"So {name} {n}.", f"Or not {n}{name}!", labels[n % 2], "Down"] for n in range(6)]
        path = write_rows(folder / f"{name}.tsv", ["premise", "hypothesis", "label", "tags"], rows)
        suites.append(glue_diag.load_suite(path))
    runs = {
        "sound": {suite.name: noisy(suite, 0.95) for suite in suites},
        "lazy": {s.name: ["entailment"] * (len(s) - 6) + gold_of(s)[-6:] for s in suites},
    }
    analysis = glue_diag.analyze(runs, suites, resamples=200)
    return glue_diag.write_report(analysis, folder / "out", figures=False), analysis


def test_a_rule_opens_the_rows_that_it_counts(report, visit, axe):
    page = visit(report[0], "#slice=Down")
    headline = page.locator(".explanation:visible .claims li").first
    assert "on 9 of 9 rows of Down" in headline.inner_text()
    unfold_all(page)
    assert page.locator(".explanation mark:visible").first.inner_text() == "big"
    assert axe(page) == []
    headline.get_by_role("link").click()
    assert page.locator("#count").inner_text().startswith("9 rows")


def test_a_suites_difference_under_a_pooled_one_opens_its_changed_rows(report, visit):
    page = visit(report[0])
    page.locator(".pooled tr", has_text="many").locator("td a").click()
    own = report[1].comparisons.query("suite == 'many' and slice == 'Down'")
    assert page.locator("article").get_attribute("data-suite") == "many"
    assert page.locator("#count").inner_text().startswith(f"{(own.fixed + own.broken).item()} rows")
