"""What a reader sees of report.html before scrolling or opening anything."""

import pandas as pd
import pytest
from page_cases import within

from pages import DESKTOP, PHONE, listed, unfold_all

pytestmark = pytest.mark.browser


def test_the_lowest_phenomena_have_the_lowest_means_and_open_their_rows(visit, report, facts):
    from sklearn.metrics import matthews_corrcoef

    means = pd.Series(
        {
            name: (matthews_corrcoef(r.label, r.old) + matthews_corrcoef(r.label, r.new)) / 2
            for name, r in facts.groupby("phenomenon")
        }
    ).nsmallest(5)
    page = visit(report)
    assert page.locator(".lowest a").all_inner_texts() == list(means.index)
    assert page.locator(".lowest b").all_inner_texts() == [f"{100 * x:.1f}" for x in means]
    page.locator(".lowest a").first.click()
    assert sorted(listed(page)) == sorted(facts[facts.phenomenon == means.index[0]].id)


def test_many_long_names_are_cut_to_what_tells_them_apart(visit, crowded):
    page = visit(crowded)
    unfold_all(page)
    assert "…step2000" in page.locator(".all-findings .claims").inner_text()
    assert "an-organisation" not in page.locator(".first-screen").inner_text()
    assert "an-organisation/a-very-long" in page.locator("footer").inner_text()


def test_warnings_come_first(visit, crowded):
    first = visit(crowded).locator("main .warning").first
    assert first.bounding_box()["y"] < 200
    assert "Warning" in first.inner_text()


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize(("which", "models"), [("one", 1), ("two", 2), ("five", 5), ("twelve", 12)])
def test_the_scores_the_lowest_phenomena_and_the_findings_fit_the_first_screen(
    visit, request, which, models, viewport
):
    page = visit(request.getfixturevalue(which).path, viewport=viewport)
    scores, lowest, leads = (
        page.locator(each) for each in (".overall-scores a.figure", ".lowest a[href]", ".leads li")
    )
    assert (scores.count(), lowest.count()) == (models, 5)
    assert 1 <= leads.count() <= 4
    for part in (*scores.all(), *lowest.all(), *leads.all()):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= viewport["height"], part.inner_text()
        assert box["x"] + box["width"] <= viewport["width"], part.inner_text()
    assert max(len(text.split()) for text in leads.all_inner_texts()) <= 30
    assert not page.locator(".all-findings li").first.is_visible()


def test_the_focus_comes_first_and_the_rest_unfolds(visit, two):
    page = visit(two.path)
    assert page.locator(".leads li").first.inner_text().startswith("Focus on Negation")
    page.get_by_text("All findings").click()
    unfolded = page.locator(".all-findings").inner_text().replace("`", "")
    for sentence in two.analysis.summary.replace("`", "").splitlines():
        assert sentence in unfolded


def test_a_lowest_phenomenon_opens_as_many_rows_as_it_says(visit, five):
    page = visit(five.path)
    first = page.locator(".lowest li").first
    assert first.inner_text().split()[:4] == ["Downward", "monotone", "30", "rows"]
    for item in page.locator(".lowest li").all():
        rows = within(five.rows, item.get_by_role("link").inner_text())
        item.get_by_role("link").click()
        assert item.locator("small").inner_text() == f"{len(rows)} rows"
        assert sorted(listed(page)) == sorted(rows.id)


def test_five_models_take_under_6000_pixels(visit, five):
    page = visit(five.path, viewport=DESKTOP)
    assert page.evaluate("document.documentElement.scrollHeight") < 6000


@pytest.mark.parametrize("which", ["one", "five", "twelve", "seeds", "several", "winogender"])
def test_families_and_holm_are_said_only_where_they_are_explained(visit, request, which):
    page = visit(request.getfixturevalue(which).path, java_script_enabled=False)
    # Every text node counts, since any that is folded or in another slice's place can be shown.
    unexplained = page.evaluate("""() => {
      const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
      const found = [];
      while (texts.nextNode()) {
        const { data, parentElement } = texts.currentNode;
        const isExempt = parentElement.closest(".term, script, .sentences");
        if (!isExempt && /\\bfamil(y|ies)\\b|\\bHolm/i.test(data)) found.push(data);
      }
      return found;
    }""")
    assert unexplained == []


@pytest.mark.parametrize(
    ("term", "meaning"), [("families", "share a sentence"), ("Holm", "by luck")]
)
def test_a_click_or_a_hover_explains_a_term(visit, five, term, meaning):
    page = visit(five.path, viewport=PHONE)
    unfold_all(page)
    button = page.locator(".term:visible", has_text=term).first
    assert meaning in button.get_attribute("title")
    button.click()
    assert meaning in page.locator(":popover-open").inner_text()
