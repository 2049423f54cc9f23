"""The page by keyboard, with a screen reader, on a phone and in print."""

import io
import re

import pytest

from pages import (
    PHONE,
    slice_row,
    top_of,
    unfold_all,
)

pytestmark = pytest.mark.browser


def test_the_keyboard_alone_reaches_a_score_and_then_the_filters(visit, report):
    page = visit(report)
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.closest('tr.category .score') !== null"):
            break
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.value") == "Lexical Semantics"


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("which", ["report", "crowded"])
def test_no_serious_accessibility_fault(visit, axe, request, which, scheme):
    page = visit(request.getfixturevalue(which), "#show=wrong&slice=Datives", color_scheme=scheme)
    unfold_all(page, ".fold, .all-findings")
    assert axe(page) == []


@pytest.mark.parametrize("which", ["report", "crowded"])
def test_nothing_overflows_a_phone_or_a_printed_page(visit, request, which):
    page = visit(request.getfixturevalue(which), viewport=PHONE)
    unfold_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within the margins.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_a_print_names_the_models_on_every_page_and_says_what_is_selected(visit, report):
    from pypdf import PdfReader

    page = visit(report, "#slice=Logic&gold=neutral")
    texts = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    continued = next(text for text in texts[1:] if "Domain=Academic" in text)
    assert re.search(r"Slice\s+n\s+old\s+new", continued)
    assert re.search(r"Gold\s+neutral", "".join(texts))
    assert re.search(r"Not printed: \d+ more", "".join(texts))


def test_tab_after_show_more_enters_the_first_new_card(visit, report):
    page = visit(report)
    before = page.locator("#rows > li").count()
    page.locator("#more").press("Enter")
    page.keyboard.press("Tab")
    assert page.locator("#rows > li").nth(before).locator(":focus").count() == 1
    assert 0 < top_of(page, ":focus") < page.viewport_size["height"]


@pytest.mark.parametrize("which", ["five", "twelve"])
def test_shift_tab_on_a_phone_never_hides_the_focus_under_the_sticky_column(visit, request, which):
    page = visit(request.getfixturevalue(which).path, viewport=PHONE)
    slice_row(page, ".scores", "Negation").locator(".score a").last.focus()
    for _ in range(40):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("""() => {
          const focused = document.activeElement;
          const { left, right, top, bottom } = focused.getClientRects()[0];
          const isOnTop = (x) => focused.contains(document.elementFromPoint(x, (top + bottom) / 2));
          return isOnTop(left + 2) && isOnTop(right - 2);
        }"""), page.locator(":focus").inner_text()
