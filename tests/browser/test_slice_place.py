"""A slice's place on the page: its scores, its explanation and its confusion matrices."""

import pytest
from page_cases import within

from made import NEURAL, write_rows
from pages import DESKTOP, chosen, control, downloaded, listed, slice_row, write_page

pytestmark = pytest.mark.browser


def test_every_confusion_cell_opens_exactly_the_rows_it_counts(visit, report, facts, companion):
    page = visit(report, "#slice=Logic")
    logic = facts[facts.category == "Logic"]
    for row, gold in enumerate(companion.labels):
        for column, answer in enumerate(companion.labels):
            cell = page.locator(".confusion").nth(1).locator("tbody tr").nth(row).locator("a")
            cell.nth(column).click()
            expected = logic[(logic.label == gold) & (logic.new == answer)]
            assert cell.nth(column).inner_text() == str(len(expected))
            assert sorted(listed(page)) == sorted(expected.id)


def test_row_shares_replace_the_counts(visit, report, facts):
    page = visit(report)
    page.get_by_label("Row shares").check()
    share = (facts[facts.label == "entailment"].old == "entailment").mean()
    assert page.locator(".confusion a").first.inner_text() == f"{share:.0%}"


def test_many_labels_give_a_list_of_confusions(visit, tmp_path):
    rows = [[f"text {i}", f"intent {i % 20}"] for i in range(200)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label"], rows)
    answers = [label.replace("intent 7", "intent 3") for _, label in rows]
    page = visit(write_page(tmp_path / "out", {"m": answers}, suite))
    assert page.locator(".confusion tbody th").all_inner_texts() == ["intent 7 → intent 3"]
    page.locator(".confusion a").click()
    assert listed(page) == [str(i) for i in range(7, 200, 20)]


def test_a_phenomenon_has_one_place(visit, several):
    from sklearn.metrics import matthews_corrcoef

    page = visit(several.path)
    slice_row(page, "article .scores", "Downward monotone").get_by_role("link").first.click()
    place = page.locator(".examples")
    assert place.locator("h2 bdi").inner_text() == "Downward monotone"
    assert "the general case implies the specific" in place.locator(".about").inner_text()
    suites = {name: within(rows, "Downward monotone") for name, rows in several.facts.items()}
    for name, rows in suites.items():
        shown = place.locator(".matrix tr:visible", has_text=name).locator(".score b").first
        assert shown.inner_text().startswith(
            f"{100 * matthews_corrcoef(rows.label, rows.large):.1f}"
        )
    assert "words deleted → entailment" in place.locator(".explanation:visible").inner_text()
    counts = place.locator(".confusion").first.locator("a").all_inner_texts()
    assert sum(map(int, counts)) == 30
    assert sorted(listed(page)) == sorted(suites["glue"].id)
    assert page.locator(".explanation").count() == place.locator(".explanation").count()
    place.locator(".matrix:visible").get_by_role("link", name="companion").click()
    assert sorted(listed(page)) == sorted(suites["companion"].id)


def test_a_confusion_cell_draws_its_own_rows_and_counts_their_partners_apart(visit, five):
    rows = within(five.rows, "Downward monotone")
    cell = rows[(rows.label == "neutral") & (rows[NEURAL[0]] == "entailment")]
    exchanged = rows.merge(
        cell, left_on=["premise", "hypothesis"], right_on=["hypothesis", "premise"]
    )
    partners = set(exchanged.id_x) - set(cell.id)
    page = visit(five.path, "#slice=Downward+monotone")
    page.get_by_label(f"{len(cell)}: gold neutral, answered entailment").first.click()
    assert sorted(listed(page)) == sorted(cell.id)
    assert page.locator("#rows .row").count() == len(cell)
    page.get_by_label(f"Add {len(partners)} rows from the same pairs").check()
    assert sorted(listed(page)) == sorted(cell.id)
    assert page.locator("#count strong").inner_text() == f"{len(cell)} rows"
    saved = downloaded(page)
    assert set(saved[saved.selected == "no"].id) == partners
    assert page.locator("#rows .context").count() == len(partners)


def test_a_confusion_cell_keeps_the_search_and_counts_within_it(visit, five):
    rows = five.rows[(five.rows.premise + " " + five.rows.hypothesis).str.contains(r"(?i)\bcat\b")]
    cell = rows[(rows.label == "contradiction") & (rows[NEURAL[0]] == "contradiction")]
    page = visit(five.path)
    control(page, "text").fill("cat")
    link = page.get_by_label("gold contradiction, answered contradiction").first
    link.click()
    assert link.inner_text() == str(len(cell)) != "0"
    assert chosen(page, "text") == ["cat"]
    assert sorted(listed(page)) == sorted(cell.id)


def test_five_models_have_five_matrices_and_whole_names_in_the_menus(visit, five):
    address = f"#slice=Downward+monotone&model={NEURAL[3]}&show=fixed&baseline={NEURAL[2]}"
    page = visit(five.path, address, viewport=DESKTOP)
    boxes = [matrix.bounding_box() for matrix in page.locator(".confusion").all()]
    frame = page.locator("#confusions").bounding_box()
    assert len(boxes) == 5
    assert len({box["y"] for box in boxes}) == 1
    assert boxes[-1]["x"] + boxes[-1]["width"] <= frame["x"] + frame["width"]
    cut = page.locator("select:visible").evaluate_all("""menus => menus.filter((menu) => {
      const pen = document.createElement("canvas").getContext("2d");
      pen.font = getComputedStyle(menu).font;
      const arrow = 20;
      const widths = [...menu.options].map(({ text }) => pen.measureText(text).width);
      return Math.max(...widths) + arrow > menu.clientWidth;
    }).map((menu) => menu.name)""")
    assert cut == []
