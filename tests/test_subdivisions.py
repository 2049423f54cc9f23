"""Over a hundred attributes inside phenomena are scored, and listed only with their phenomenon."""

import re
from pathlib import Path

import pytest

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
