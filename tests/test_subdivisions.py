"""Over a hundred attributes inside phenomena are scored, and listed only with their phenomenon."""

import re
from pathlib import Path

import pandas as pd
import pytest

import glue_diag

from made import write_rows


@pytest.fixture
def given(run):
    def suite_with(kinds):
        rows = [
            [f"Text {n}", "ab"[n % 2], tag, f"{tag}: kind {n // 2 % kinds}", "xy"[n % 4 // 2]]
            for start, tag in ((0, "Time"), (240, "Space"))
            for n in range(start, start + 240)
        ]
        write_rows(Path("s.tsv"), ["text", "label", "phenomenon", "form", "source"], rows)
        manifest = 'file = "s.tsv"\n[columns]\nattributes = ["form", "source"]\n'
        Path("s.toml").write_text(manifest)
        answers = [["b" if row[3] == "Time: kind 0" else row[1]] for row in rows]
        write_rows(Path("m.tsv"), ["prediction"], answers)
        return ["m.tsv", "--suite", "s.toml", "--resamples", 100, "--metric", "accuracy"]

    return suite_with


def names_in(table):
    return re.findall(r"^(?:form=\w+: kind \d+|source=\w)", table, re.M)


def test_a_hundred_are_listed_like_any_attribute(run, given):
    assert len(names_in(run("score", *given(50)).out)) == 102


def test_more_are_left_to_the_json_unless_they_are_asked_for(run, given):
    arguments = given(60)
    table = run("score", *arguments).out
    assert names_in(table) == ["source=x", "source=y"]
    assert "120 slices that each lie inside one phenomenon" in table
    scores = run("score", *arguments, "--format", "json").json["scores"]
    values = {row["slice"]: row["value"] for row in scores if row["slice"].startswith("form=")}
    assert (len(values), values["form=Time: kind 0"], values["form=Time: kind 1"]) == (120, 0.5, 1)
    for option in ("--slice", "--focus"):
        assert "form=Time: kind 0" in names_in(run("score", *arguments, option, "Time: kind 0").out)


def test_the_audit_leaves_them_to_the_json_too(run, given):
    given(60)
    table = run("suite", "audit", "s.toml").out.partition("Hypothesis-only")[0]
    assert names_in(table) == ["source=x", "source=y"]
    assert "120 slices that each lie inside one phenomenon" in table
    slices = run("suite", "audit", "s.toml", "--format", "json").json["slices"]
    assert sum(row["slice"].startswith("form=") for row in slices) == 120


def test_they_neither_weaken_a_curves_trends_nor_enter_its_summary(run, given):
    _, *options = given(60)
    for step, count in enumerate([0, 10, 20, 30]):
        answers = [["ab"[(n + (n * 7 % 480 < count)) % 2]] for n in range(480)]
        write_rows(Path(f"step-{step}.tsv"), ["prediction"], answers)

    found = run("score", "step-{step}.tsv", *options, "--format", "json").json
    trends = pd.DataFrame(found["trends"]).set_index("slice")
    assert trends.index.str.startswith("form=").sum() == 120
    listed = trends[~trends.index.str.startswith("form=")]
    assert listed.p_adjusted.min() == pytest.approx(len(listed) * listed.p.min())
    assert "form=" not in " ".join(found["summary"])


def test_a_misspelt_one_is_suggested_as_it_can_be_typed(run, given):
    refusal = run("score", *given(60), "--slice", "Time: knid 17").err
    assert "Did you mean 'Time: kind 17'?" in refusal


def test_a_long_name_does_not_break_the_words_of_an_explanation(run):
    suite = glue_diag.load_suite("companion-large")
    write_rows(Path("m.tsv"), ["id", "prediction"], [[id, "neutral"] for id in suite.ids])
    lines = run("explain", "Downward monotone: without", "m.tsv").out.splitlines()
    assert ["Edit", "Gold", "This", "slice", "The", "other", "rows"] in map(str.split, lines)


def test_their_table_counts_the_phenomenons_rows_that_are_in_none(run, given):
    arguments = given(60)
    Path("s.tsv").write_text(Path("s.tsv").read_text().replace("Time: kind 7\t", "\t"))
    assert run("report", *arguments, "-o", "page.html").code == 0
    page = Path("page.html").read_text("utf-8")
    assert re.findall(r"These slices leave out (\d+) of \D+39;s (\d+)", page) == [("4", "240")]


@pytest.mark.browser
def test_the_page_shows_them_in_their_phenomenons_place(run, given, visit, tmp_path):
    from pages import listed

    assert run("report", *given(60), "-o", "page.html").code == 0
    page = visit(tmp_path / "page.html", "#slice=Time")
    assert "kind" not in page.locator("#scores table").inner_text()
    lines = page.locator(".current .subdivisions tbody tr")
    assert lines.count() == 60
    first = lines.filter(has=page.get_by_role("link", name="kind 0", exact=True))
    assert first.locator(".score b").inner_text() == "50.0"
    first.get_by_role("link", name="kind 0").click()
    assert sorted(listed(page), key=int) == ["0", "1", "120", "121"]
