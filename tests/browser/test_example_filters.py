"""Filtering, searching, sorting and downloading the page's examples."""

import re

import pandas as pd
import pytest

from glue_diag.render.html import payload

from made import gold_of, noisy, write_rows
from pages import (
    DESKTOP,
    control,
    downloaded,
    listed,
    top_of,
    write_page,
)

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("fragment", "query"),
    [
        ("show=all-wrong", "old != label and new != label"),
        ("show=disagree&gold=neutral", "old != new and label == 'neutral'"),
        ("show=fixed&model=new", "old != label and new == label"),
        (
            "show=broken&slice=Knowledge",
            "old == label and new != label and category == 'Knowledge'",
        ),
        ("show=broken&model=old&baseline=new", "new == label and old != label"),
        (
            "show=wrong&answer=neutral",
            "label != 'neutral' and (old == 'neutral' or new == 'neutral')",
        ),
        ("slice=Domain%3DNews&text=+COUNCIL&inside=1", "domain == 'News' and mentions"),
        ("text=companion-007b", "id == 'companion-007b'"),
    ],
)
def test_a_link_restores_its_selection(visit, report, facts, fragment, query):
    mentions = (facts.premise + facts.hypothesis).str.lower().str.contains("council")
    expected = facts.assign(mentions=mentions).query(query)
    assert len(expected)
    assert sorted(listed(visit(report, f"#{fragment}"))) == sorted(expected.id)


def test_the_most_confident_error_comes_first_and_its_reverse_on_request(visit, report, facts):
    page = visit(report, "#model=old&show=wrong")
    worst = facts[facts.old != facts.label].nlargest(1, "old_p").id.item()
    card = page.locator("#rows > li").first.locator(".row")
    assert card.count() == 1
    control(page, "partners").check()
    assert card.nth(0).get_attribute("data-id") == worst
    assert card.nth(1).get_attribute("data-id") == worst[:-1] + "ab"[worst[-1] == "a"]


def test_the_selection_downloads_as_csv(visit, report, facts):
    page = visit(report, "#slice=Temporal&model=new&show=wrong&sort=suite")
    saved = downloaded(page)
    expected = facts.query("phenomenon == 'Temporal' and new != label")
    assert saved[["id", "premise", "gold", "new"]].values.tolist() == (
        expected[["id", "premise", "label", "new"]].values.tolist()
    )


def test_conflicting_gold_and_confident_errors_are_flagged(visit, tmp_path):
    labels = ["entailment", "neutral", "neutral", "neutral", "contradiction"]
    rows = [[f"p{max(i, 1)}", f"h{max(i, 1)}", label] for i, label in enumerate(labels)]
    suite = write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    # All three say entailment throughout, and are sure of it only on row 2.
    sure = pd.Series([0.6, 0.6, 0.95, 0.85, 0.6])
    run = pd.DataFrame({"p_entailment": sure, "p_neutral": 1 - sure, "p_contradiction": 0.0})
    three = write_page(tmp_path / "three", dict.fromkeys("abc", run), suite)
    assert listed(visit(three, "#show=conflicting&sort=suite")) == ["0", "1"]
    assert listed(visit(three, "#show=confidently-wrong")) == ["2"]
    assert visit(three, "#sort=suite").locator("#rows .caution").all_inner_texts() == (
        ["⚑ conflicting gold"] * 2 + ["⚑ all models confidently wrong"]
    )
    two = visit(write_page(tmp_path / "two", dict.fromkeys("ab", run), suite), "#sort=suite")
    assert two.locator("#rows .caution").all_inner_texts() == ["⚑ conflicting gold"] * 2


def test_a_large_suite_embeds_a_marked_sample_and_scores_all(
    visit, tmp_path, companion, monkeypatch
):
    monkeypatch.setattr(payload, "MOST_ROWS", 800)
    answers = noisy(companion, 0.7)
    page = visit(write_page(tmp_path, {"m": answers}, companion))
    assert "of the 1,116 examples" in page.locator("#examples .warning").inner_text()
    assert 700 < len(listed(page)) <= 800
    page.goto(page.url.partition("#")[0] + "#partners=1")
    assert 700 < len(listed(page)) <= 800
    assert page.locator("#rows .row").count() == 2 * page.locator("#rows > li").count()
    right = sum(a == g == "entailment" for a, g in zip(answers, gold_of(companion), strict=True))
    assert page.locator(".confusion a").first.inner_text() == str(right)


@pytest.mark.parametrize(
    ("typed", "pattern", "count"), [("Abbott's", "Abbott['’]s", 6), ("no", r"\bno\b", 38)]
)
def test_a_search_finds_whole_words_and_marks_them(visit, five, typed, pattern, count):
    pattern, texts = re.compile(pattern, re.I), five.rows.premise + " " + five.rows.hypothesis
    page = visit(five.path)
    control(page, "text").press_sequentially(typed)
    assert sorted(listed(page)) == sorted(five.rows[texts.str.contains(pattern)].id)
    assert page.locator("#count strong").inner_text() == f"{count} rows"
    marked = page.locator("#rows mark").all_inner_texts()
    assert sorted(marked) == sorted(pattern.findall(" ".join(texts)))


def test_a_search_looks_inside_longer_words_on_request(visit, five):
    texts = five.rows.premise + " " + five.rows.hypothesis
    page = visit(five.path, "#text=no")
    page.get_by_label("Inside longer words too").check()
    assert sorted(listed(page)) == sorted(five.rows[texts.str.contains("no", case=False)].id)


def test_a_search_finds_an_id_as_a_card_writes_it(visit, five):
    page = visit(five.path)
    control(page, "text").press_sequentially("id 1009")
    assert listed(page) == ["1009"]
    assert page.locator("#rows dd").first.inner_text() == five.rows.premise[1009]


def test_signs_in_a_search_are_only_text(visit, five):
    page = visit(five.path)
    for typed in ("(", "\\", "$", "[", ".*", "%", "+", "&", "#", "-"):
        control(page, "text").fill(typed)
        texts = (five.rows.premise + " " + five.rows.hypothesis).str.replace(
            r"[\u2010-\u2014\u2212]", "-", regex=True
        )
        count = texts.str.contains(typed, regex=False).sum()
        assert page.locator("#count strong").inner_text().split()[0] == str(count), typed


def test_the_screen_and_the_download_have_one_order(visit, report, facts):
    page = visit(report, "#slice=Logic&model=old&show=wrong")
    wrong = facts.query("category == 'Logic' and old != label")
    assert control(page, "sort").locator(":checked").inner_text() == "Confident errors"
    assert downloaded(page).id.tolist() == listed(page)
    assert listed(page) == wrong.sort_values("old_p", ascending=False).id.tolist()
    control(page, "partners").check()
    listed(page)
    drawn = page.locator("#rows .row").evaluate_all("rows => rows.map(row => row.dataset.id)")
    assert downloaded(page).id.tolist() == drawn


@pytest.mark.parametrize(
    ("fragment", "lacked"),
    [
        ("#slice=Sarcasm&show=wrong", "slice “Sarcasm”"),
        ("#slice=Negation&slice=Sarcasm", "slice “Sarcasm”"),
        ("#model=newer", "model “newer”"),
        ("#suite=med&slice=Negation", "suite “med”"),
        ("#slice=Sarcasm&at=examples", "slice “Sarcasm”"),
        ("#slice=Sarcasm&at=card-3", "slice “Sarcasm”"),
    ],
)
def test_a_link_to_what_is_not_there_gives_a_message_and_no_rows(visit, report, fragment, lacked):
    page = visit(report, fragment, viewport=DESKTOP)
    assert f"This report has no {lacked}" in page.locator("#count").inner_text()
    assert 0 < top_of(page, "#count") < 800
    assert listed(page) == []
    page.get_by_role("button", name="Clear filters").click()
    assert page.locator("#count strong").inner_text() == "1,116 rows"


def test_fixed_for_the_baseline_gives_a_message(visit, report):
    page = visit(report)
    control(page, "model").select_option("old")
    control(page, "show").select_option("fixed")
    assert page.locator("#count").inner_text().startswith("old is the baseline")
