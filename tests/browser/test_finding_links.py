"""Every "See the examples" opens the rows that its sentence counts, and no link is dead."""

import pytest
from counted_rows import Reader
from made_benchmark import (
    GLUE,
    SUPERGLUE,
    make_answers,
    make_truth,
    write_glue,
    write_glue_gold,
    write_superglue,
    write_superglue_gold,
)
from made_curves import ODD, analysis_of

import glue_diag

from pages import PHONE, control, dead_links, listed, top_of

pytestmark = pytest.mark.browser

CASES = ["one", "two", "five", "seeds", "several", "winogender"]
LINKS = ".claims a.see, .claims .see a"
SENTENCE = """(item) => [...item.childNodes].filter((node) => !node.matches?.(".see"))
  .map((node) => node.textContent).join("").trim()"""
FINDINGS = f"""(links) => links.map((link) => ({{
  text: ({SENTENCE})(link.closest("li")),
  suite: link.querySelector("bdi")?.textContent,
  place: link.closest(".place")?.dataset.slice,
}}))"""


def check_links(page, case, scope, suite):
    """Follow each link within `scope`. One that names no suite is about `suite`."""
    links = page.locator(scope).locator(LINKS)
    findings = links.evaluate_all(FINDINGS)
    assert findings
    unfolded = page.locator(f"{scope} .all-findings li").all_text_contents()
    readers = {name: Reader(case, name, unfolded) for name in case.facts}
    for number, finding in enumerate(findings):
        text, reader = finding["text"], readers[finding["suite"] or suite]
        is_on_seeds = " seeds of " in text
        expected = reader.unstable(text, finding["place"]) if is_on_seeds else reader.ids(text)
        assert expected, f"The link opens nothing: {text}"
        links.nth(number).dispatch_event("click")
        assert sorted(listed(page)) == expected, text


@pytest.mark.parametrize("which", CASES)
def test_each_finding_opens_the_rows_that_it_counts(visit, request, which):
    case = request.getfixturevalue(which)
    for suite in case.facts:
        check_links(visit(case.path, f"#suite={suite}"), case, "article", suite)


def test_each_finding_on_several_suites_opens_its_rows_in_the_suite_named(visit, several):
    check_links(visit(several.path), several, "#overview", None)


@pytest.mark.parametrize(
    ("words", "menu", "shown"),
    [("wrong on 79–85%", "model", "3 models"), ("MiniLM2-L6-H768 is worse", "slice", "6 slices")],
)
def test_a_finding_on_several_models_or_slices_says_so_above_its_rows(
    visit, five, words, menu, shown
):
    page = visit(five.path, viewport=PHONE)
    page.get_by_text("All findings").click()
    page.locator(".all-findings li", has_text=words).last.get_by_role("link").click()
    assert control(page, menu).locator(":checked").inner_text() == shown
    assert 0 < top_of(page, "#count") < PHONE["height"]


@pytest.mark.parametrize("which", CASES)
def test_no_link_leads_to_what_the_report_lacks(visit, request, which):
    page = visit(request.getfixturevalue(which).path)
    assert dead_links(page) == []


def test_no_link_of_the_curves_leads_to_what_the_report_lacks(visit, tmp_path):
    analysis = analysis_of(tmp_path, ["a", ODD], suites=["first", "second"])
    page = visit(glue_diag.write_report(analysis, tmp_path / "page.html", figures=False))
    assert dead_links(page) == []


def test_no_link_of_a_benchmark_leads_to_what_the_report_lacks(visit, tmp_path):
    truth, super_truth = make_truth(GLUE, 36), make_truth(SUPERGLUE, 36)
    write_glue_gold(tmp_path / "gold/glue", truth)
    write_superglue_gold(tmp_path / "gold/superglue", super_truth)
    runs = [write_glue(tmp_path / f"m{n}", make_answers(GLUE, truth, 0.6, n)) for n in (1, 2)]
    runs.append(write_superglue(tmp_path / "super", make_answers(SUPERGLUE, super_truth, 0.6)))
    scores = glue_diag.score_benchmark(runs, tmp_path / "gold", resamples=100)
    assert dead_links(visit(glue_diag.write_report(scores, tmp_path / "out", figures=False))) == []
