"""report.html for shortcuts, minimal pairs and a harness's logs."""

import pandas as pd
import pytest

import glue_diag

from made import write_rows
from made_logs import generated, lm_eval_run
from pages import downloaded, listed, write_page

pytestmark = pytest.mark.browser


def test_a_shortcut_opens_the_errors_that_it_counts(visit, tmp_path):
    labels = ("entailment", "neutral", "contradiction")
    rows = [
        [f"the w{n} is here", f"w{n} is {'here' if n < 27 else 'gone away'}", labels[n % 3]]
        for n in range(150)
    ]
    suite = write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    answers = ["entailment" if n < 27 else labels[n % 3] for n in range(150)]
    page = visit(write_page(tmp_path, {"m": answers}, suite))
    page.locator(".leads li", has_text="is wrong on 100%").get_by_role("link").click()
    assert sorted(map(int, listed(page))) == [n for n in range(27) if n % 3]


def test_parity_opens_the_pairs_whose_answer_changes(visit, axe, tmp_path):
    labels = ("entailment", "not_entailment")
    rows = [
        [f"Case {n // 2} is {('his', 'hers')[n % 2]}", "It is", labels[n > 3]] for n in range(8)
    ]
    write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    (tmp_path / "s.toml").write_text('extend = "ax-g"\nfile = "s.tsv"\n')
    answers = [labels[code] for code in (0, 0, 0, 1, 1, 1, 0, 0)]
    page = visit(write_page(tmp_path, {"m": answers}, tmp_path / "s.toml"))
    assert page.locator("#summary a.figure b").all_inner_texts() == ["75.0", "62.5"]
    page.locator("#summary a.figure").first.click()
    assert sorted(listed(page)) == ["2", "3"]
    assert sorted(page.locator("mark").all_inner_texts()) == ["hers", "his"]
    assert axe(page) == []


def test_parity_lists_the_pairs_that_it_counts_with_refusals_among_them(visit, tmp_path):
    yes, no = "entailment", "not_entailment"
    rows = [
        [f"Case {n // 2} is {('his', 'hers')[n % 2]}", "It is", (yes, no)[n > 3]] for n in range(8)
    ]
    write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    (tmp_path / "s.toml").write_text('extend = "ax-g"\nfile = "s.tsv"\n')
    runs = {
        "old": [no, no, yes, "I cannot say", yes, no, no, no],
        "new": [yes] * 4 + [yes, no, no, no],
    }
    analysis = glue_diag.analyze(runs, tmp_path / "s.toml", extract=True, resamples=100)
    report = glue_diag.write_report(analysis, tmp_path / "out", figures=False)
    page = visit(report)
    page.locator("#summary a.figure").first.click()
    assert sorted(listed(page)) == ["2", "3", "4", "5"]
    fixed = page.locator("#pair-1 tr.overall td a").nth(1)
    assert fixed.inner_text() == "1"
    fixed.click()
    assert sorted(listed(page)) == ["2", "3"]


def test_an_example_shows_how_the_seeds_split(visit, tmp_path):
    suite = write_rows(tmp_path / "s.tsv", ["text", "label"], [["One", "yes"], ["Two", "no"]])
    seeds = [pd.Series([answer, "no"]) for answer in ("no", "yes", "no")]
    page = visit(write_page(tmp_path, {"m": seeds}, suite))
    assert page.locator(".split").all_inner_texts() == ["seeds: 2 no, 1 yes"]


def test_a_share_of_unstable_rows_opens_exactly_those_rows(visit, axe, tmp_path):
    rows = [[f"Text {n}", ("yes", "no")[n % 2], "Early" if n < 4 else "Late"] for n in range(6)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label", "tags"], rows)

    def seeds(*each):
        return [pd.Series(["yes" if c == "y" else "no" for c in answers]) for answers in each]

    runs = {"a": seeds("nnynyn", "nyynyy", "nnyyyn"), "b": seeds("ynynyn", "ynnnyn")}
    page = visit(write_page(tmp_path, runs | {"single": seeds("yyynnn")[0]}, suite))
    page.locator("#seeds summary").click()
    shares = page.locator("#seeds tr", has_text="Early").locator("td a")
    assert shares.all_inner_texts() == ["50.0%", "25.0%"]
    shares.first.click()
    assert sorted(listed(page)) == ["1", "3"]
    assert axe(page) == []
    page.goto(page.url.partition("#")[0] + "#show=unstable")
    page.reload()
    assert sorted(listed(page)) == ["1", "2", "3", "5"]


def test_a_score_out_of_five_keeps_its_decimals(visit, tmp_path):
    records = [generated(n, f"Sum {n}", "x", judge=(3, 3, 4, 5)[n % 4]) for n in range(200)]
    page = visit(write_page(tmp_path, [lm_eval_run(tmp_path / "m", {"qa": records})]))
    page.get_by_label("Intervals").check()
    value, low, _, high = page.locator(".matrix .score").first.inner_text().split()
    assert value == "3.75"
    assert 3.5 < float(low) < 3.75 < float(high) < 4


def test_a_graded_log_shows_each_reply_as_text_with_its_score(visit, axe, tmp_path):
    scores = (0.9, 0.1, 0.4)
    records = [generated(n, f"Sum {n}", f"<b>{n}</b>", f1=f1) for n, f1 in enumerate(scores)]
    page = visit(
        write_page(tmp_path, [lm_eval_run(tmp_path / "m", {"qa": records})]), "#show=wrong"
    )
    assert listed(page) == ["1", "2"]
    assert page.locator(".answers").first.inner_text().split() == [
        "Gold", "●", "42", "m", "✗", "<b>1</b>", "0.1",
    ]  # fmt: skip
    assert not page.get_by_label("Row shares").is_visible()
    assert axe(page) == []
    first = downloaded(page).iloc[0]
    assert (first["gold"], first["m"], first["m score"]) == ("42", "<b>1</b>", "0.1")


def test_a_long_reply_shows_its_end_and_all_of_it_on_request(visit, axe, tmp_path):
    labels = ("entailment", "neutral")
    suite = write_rows(
        tmp_path / "s.tsv",
        ["premise", "hypothesis", "label"],
        [[f"Premise {n}.", f"Claim {n}.", label] for n, label in enumerate(labels)],
    )
    long = " ".join(f"Step {n} is <b>sound</b>." for n in range(400)) + " Answer: entailment"
    rows = [[0, "entailment", long], [1, "(unparsed)", "I would rather not say."]]
    replies = write_rows(tmp_path / "m.tsv", ["index", "prediction", "reply"], rows)
    page = visit(write_page(tmp_path, [replies], suite), "#sort=suite")
    first, second = page.locator("#rows .reply").all()
    assert second.inner_text() == "I would rather not say."
    assert first.inner_text().endswith("Answer: entailment")
    assert "Step 200 " not in first.inner_text()
    first.get_by_text("Whole reply").click()
    assert long in first.inner_text()
    assert axe(page) == []
