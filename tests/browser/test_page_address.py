"""The page's address and the browser's history, in Chromium."""

import html
import re

import pytest

from pages import (
    EXHAUST_HISTORY,
    chosen,
    control,
    fragment_of,
    go_to_section,
    listed,
    slice_row,
    top_of,
)

pytestmark = pytest.mark.browser


def test_filters_reach_the_url_and_the_back_button_undoes_them(visit, report, facts):
    page = visit(report)
    page.locator("[name=slice]").select_option("Datives")
    page.locator("[name=gold]").select_option("neutral")
    page.locator("[name=text]").press_sequentially("the")
    go_to_section(page, "Method")
    assert listed(visit(report, fragment_of(page))) == listed(page)
    for view in (["neutral", "the"], ["neutral", ""], ["", ""]):
        page.go_back()
        assert chosen(page, "gold", "text") == view
    assert sorted(listed(page)) == sorted(facts[facts.phenomenon == "Datives"].id)


def paste(page, fragment):
    """Enter an address in the open tab, which does not load the page again."""
    page.goto(page.url.partition("#")[0] + fragment)
    settle(page)


def settle(page):
    """Wait for any scrolling, and for the page to note its place after it."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 250)))")


def scroll_to(page, selector):
    page.locator(selector).evaluate("e => e.scrollIntoView()")
    settle(page)


def test_back_returns_to_the_card_whose_tag_was_clicked(visit, report):
    page = visit(report)
    page.locator("#more").click()
    scroll_to(page, "#card-45")
    card, top = page.locator("#card-45").inner_text(), top_of(page, "#card-45")
    page.locator("#card-45 a.badge").first.click()
    assert chosen(page, "slice") != ["All"]
    for step in (page.go_back, page.reload):
        step()
        settle(page)
        assert page.locator("#card-45").inner_text() == card
        assert top_of(page, "#card-45") == pytest.approx(top, abs=2)


def test_each_search_and_each_filter_is_one_step_back(visit, five):
    page = visit(five.path)
    control(page, "text").press_sequentially("cat")
    control(page, "gold").select_option("contradiction")
    control(page, "show").select_option("wrong")
    control(page, "text").select_text()
    control(page, "text").press_sequentially("dog")
    views = [
        ["", "", ""],
        ["cat", "", ""],
        ["cat", "contradiction", ""],
        ["cat", "contradiction", "wrong"],
        ["dog", "contradiction", "wrong"],
    ]
    for view in views[-2::-1]:
        page.go_back()
        assert chosen(page, "text", "gold", "show") == view
    for view in views[1:]:
        page.go_forward()
        assert chosen(page, "text", "gold", "show") == view


def test_typing_after_back_loses_no_earlier_view(visit, five):
    page = visit(five.path)
    control(page, "text").press_sequentially("cat")
    control(page, "gold").select_option("neutral")
    page.go_back()
    control(page, "text").press_sequentially("s")
    page.go_back()
    assert chosen(page, "text", "gold") == ["cat", ""]


def test_following_one_link_twice_is_one_step(visit, report):
    page = visit(report, "#slice=Logic")
    for _ in range(2):
        page.locator(".confusion a").first.click()
    page.go_back()
    assert chosen(page, "slice", "model") == ["Logic", ""]


@pytest.mark.parametrize("section", ["#scores", "#comparison"])
def test_a_copied_address_gives_the_same_place_and_state(visit, five, section):
    page = visit(five.path)
    control(page, "gold").select_option("neutral")
    page.get_by_label("Intervals and accuracy").check()
    page.locator(".scores").get_by_role("button", name="cbow").click()
    page.locator(".pair summary").nth(1).click()
    scroll_to(page, section)
    address, texts = fragment_of(page), page.locator("main").inner_text()
    open_tab = visit(five.path, "#slice=Logic&open=summary-findings")
    paste(open_tab, address)
    page.reload()
    for other in (visit(five.path, address), open_tab, page):
        assert other.locator("main").inner_text() == texts
        assert 0 <= top_of(other, section) < 100


def test_a_pasted_link_leads_to_its_rows_and_back_leads_back(visit, report, facts):
    page = visit(report)
    scroll_to(page, "#scores")
    paste(page, "#slice=Datives")
    assert 0 <= top_of(page, ".examples h2") < 100
    assert sorted(listed(page)) == sorted(facts[facts.phenomenon == "Datives"].id)
    page.go_back()
    settle(page)
    assert chosen(page, "slice") == ["All"]
    assert 0 <= top_of(page, "#scores") < 100


def test_back_forward_and_reload_keep_each_suites_state(visit, several):
    def view():
        return [page.locator("article").get_attribute("data-suite"), *chosen(page, "slice", "text")]

    page = visit(several.path, "#suite=glue&slice=Negation")
    control(page, "text").press_sequentially("cat")
    page.locator("#suites").get_by_role("link", name="companion").click()
    control(page, "text").press_sequentially("bus")
    views = [
        ["glue", "Negation", ""],
        ["glue", "Negation", "cat"],
        ["companion", "All", ""],
        ["companion", "All", "bus"],
    ]
    for step, expected in ((page.go_back, views[-2::-1]), (page.go_forward, views[1:])):
        for each in expected:
            step()
            assert view() == each
    page.reload()
    assert view() == views[-1]
    page.go_back()
    page.go_back()
    assert view() == views[1]


@pytest.mark.parametrize("title", ["Scores", "Method"])
def test_a_copied_link_to_a_section_of_the_second_suite_opens_it(visit, several, title):
    page = visit(several.path, "#suite=companion")
    link = page.get_by_role("navigation").get_by_text(title).get_attribute("href")
    page = visit(several.path, link)
    assert page.locator("article").get_attribute("data-suite") == "companion"
    assert 0 <= top_of(page, link) < page.viewport_size["height"]
    scroll_to(page, "#filters")
    page.reload()
    assert page.locator("article").get_attribute("data-suite") == "companion"


def test_a_burst_beyond_the_browsers_limit_on_history_loses_nothing(visit, report, facts):
    page = visit(report)
    assert page.evaluate(EXHAUST_HISTORY)
    control(page, "text").press_sequentially("council")
    assert chosen(page, "text") == ["council"]
    mentions = (facts.premise + " " + facts.hypothesis).str.contains(r"(?i)\bcouncil\b")
    assert sorted(listed(page)) == sorted(facts[mentions].id)
    page.wait_for_url(re.compile("text=council"), timeout=20_000)
    page.go_back()
    assert chosen(page, "text") == [""]


def test_sorting_beyond_that_limit_keeps_the_other_tables_order(visit, report):
    page = visit(report)
    assert page.evaluate(EXHAUST_HISTORY)
    page.locator(".scores .matrix").get_by_role("button", name="old").click()
    page.locator("#pair-1").get_by_role("button", name="Fixed").click()
    assert page.locator("th[aria-sort]").count() == 2


@pytest.mark.parametrize("attribute", ["src", "srcdoc"])
@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_the_page_works_inside_an_iframe(visit, report, facts, tmp_path, attribute, sandbox):
    source = report.as_uri() if attribute == "src" else report.read_text("utf-8")
    outer = tmp_path / "outer.html"
    outer.write_text(
        f'<meta charset="utf-8"><iframe {sandbox} width="1100" height="650" '
        f'{attribute}="{html.escape(source)}"></iframe>',
        encoding="utf-8",
    )
    page = visit(outer)
    frame = page.locator("iframe").element_handle().content_frame()
    slice_row(frame, ".scores", "Negation").get_by_role("link").first.click()
    control(frame, "gold").select_option("neutral")
    assert sorted(listed(frame)) == sorted(
        facts.query("phenomenon == 'Negation' and label == 'neutral'").id
    )
    frame.evaluate("history.back()")
    frame.wait_for_function("() => document.querySelector('[name=gold]').value === ''")
    assert chosen(frame, "slice") == ["Negation"]
    assert page.url == outer.as_uri()
