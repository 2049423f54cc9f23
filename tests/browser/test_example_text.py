"""Users' text on the page: any script, any markup, and replies of any length."""

import pytest

from made import write_rows
from made_logs import generated, lm_eval_run
from pages import chosen, control, dead_links, downloaded, listed, unfold_all, write_page

pytestmark = pytest.mark.browser

MARKUP = "</script><img src=x onerror=alert(1)><b>&amp; $x$ {{ 1 }} <!--"


def test_a_right_to_left_name_leaves_the_numbers_after_it_in_order(visit, tmp_path):
    rows = [[f"text {i}", ["yes", "no"][i % 2], ["שלילה", "other"][i >= 40]] for i in range(80)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label", "phenomenon"], rows)
    good = [row[1] for row in rows]
    page = visit(write_page(tmp_path / "out", {"a": good, "b": good[1:41] + good[40:]}, suite))
    unfold_all(page)
    claim = page.locator(".all-findings li", has_text="worse than a on")
    assert claim.locator("bdi").all_inner_texts() == ["שלילה"]
    assert "שלילה (-200.0)" in claim.inner_text()


def test_markup_stays_text_and_formulas_stay_inert(visit, tmp_path):
    rows = [
        [f"{MARKUP} {i}", f"=cmd() {i}", ["entailment", "neutral"][i % 2], f"<i>{i % 2}</i>"]
        for i in range(12)
    ]
    suite = write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label", "tags"], rows)
    answers = [row[2] for row in rows]
    page = visit(write_page(tmp_path / "out", {MARKUP: answers, "b": answers[::-1]}, suite))
    page.locator(".scores .matrix .score a").nth(2).click()
    assert page.locator("[name=model]").input_value() == MARKUP
    assert page.locator(".examples h2").inner_text() == "<i>0</i>"
    assert page.locator("#rows dd").first.inner_text() == f"{MARKUP} 0"
    assert page.locator(".headline .who").first.inner_text() == MARKUP
    assert page.locator("img[src=x]").count() == 0
    assert downloaded(page).hypothesis[0] == "'=cmd() 0"


def test_differing_words_are_marked_in_any_script(visit, tmp_path):
    rows = [
        ["The ferry left on time.", "The ferry never left on time.", "contradiction"],
        ["他今天去了学校。", "他今天没去学校。", "contradiction"],
        ["ذهب الولد إلى السوق", "ذهب الولد إلى المدرسة", "neutral"],
    ]
    suite = write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    page = visit(write_page(tmp_path / "out", {"m": ["neutral"] * 3}, suite), "#sort=suite")
    assert page.locator("mark").all_inner_texts() == ["never", "了", "没", "السوق", "المدرسة"]
    assert page.locator("#rows dd").last.evaluate("e => getComputedStyle(e).direction") == "rtl"


def test_models_disagree_on_free_text_where_their_replies_differ(visit, tmp_path):
    replies = {"a": ["42", "7", "7", "42", "7"], "b": ["42", "7", "9", "9", " 7\n"]}
    logs = [
        lm_eval_run(
            tmp_path / name,
            {
                "qa": [
                    generated(n, f"Sum {n}", r, exact_match=float(r == "42"))
                    for n, r in enumerate(own)
                ]
            },
        )
        for name, own in replies.items()
    ]
    page = visit(write_page(tmp_path, logs))
    control(page, "show").select_option(label="Models disagree")
    assert sorted(listed(page)) == ["2", "3"]


def test_all_of_a_long_free_reply_can_be_read_searched_and_downloaded(visit, tmp_path):
    long = " ".join(f"Step {n} holds." for n in range(3000))
    records = [
        generated(0, "Sum", long, exact_match=0.0),
        generated(1, "More", "42", exact_match=1.0),
    ]
    page = visit(write_page(tmp_path, [lm_eval_run(tmp_path / "m", {"qa": records})]))
    assert "Step 1500 " not in page.locator("#rows").inner_text()
    page.get_by_text("Whole reply").click()
    assert long in page.locator("#rows").inner_text()
    control(page, "text").fill("step 1500")
    assert page.locator("#rows mark:visible").all_inner_texts() == ["Step 1500"]
    assert downloaded(page).m.tolist() == [long]


def test_models_named_by_paths_go_by_their_endings_and_their_links_work(visit, tmp_path):
    for wrong, name in enumerate(("a & b/best", "c/best")):
        records = [generated(n, f"Sum {n}", "7", exact_match=int(n != wrong)) for n in range(8)]
        lm_eval_run(tmp_path / "logs" / str(wrong), {"qa": records}, model_name=f"/home/me/{name}")
    page = visit(write_page(tmp_path, [tmp_path / "logs"]))
    assert page.locator(".headline .who").all_inner_texts() == ["a & b/best", "c/best"]
    page.locator(".headline a.figure").first.click()
    control(page, "show").select_option("wrong")
    assert (chosen(page, "model"), listed(page)) == (["a & b/best"], ["0"])
    assert dead_links(page) == []
