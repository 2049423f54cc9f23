import json

import pandas as pd
import pytest

from glue_diag import load_suite

from made import gold_of, noisy, write_answers, write_rows

FORMATS = ("tsv", "jsonl", "parquet")
AWKWARD = ['"Stop," she said.', "=1+1", "- a list item", "a\ttab", "two\nlines", "é\u2028中", "NA"]


def read(path):
    """As a user's own code would."""
    if path.suffix == ".jsonl":
        return pd.DataFrame(map(json.loads, path.read_text("utf-8").splitlines()))
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def slices(suite):
    return {part.key: part.rows.tolist() for part in suite.slices}


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def crossed(tmp_path):
    """A suite that only a manifest can describe."""
    rows = [
        [f"r{i}", f"Review {i}", "bad" if i % 3 else "good", f"a;b{i % 2}", "xy"[i % 2], i // 2]
        for i in range(12)
    ]
    write_rows(tmp_path / "own.tsv", ["id", "text", "label", "tags", "shop", "family"], rows)
    (tmp_path / "own.toml").write_text(
        'file = "own.tsv"\nlabels = ["good", "bad", "mixed"]\nmetrics = ["macro_f1"]\n'
        'separator = "/"\ncredit = "A \\"quoted\\"\\nname"\n[spellings]\nfine = "good"\n'
        '[columns]\nattributes = ["shop", "label"]\ncross = ["shop", "label"]\n'
    )
    return tmp_path / "own.toml"


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_gives_the_same_scores_as_its_suite(run, tmp_path, companion, format):
    write_answers(tmp_path / "m.tsv", companion, noisy(companion, 0.7))
    exported = run("suite", "export", "companion", "-o", f"copy.{format}")
    assert (exported.code, exported.err) == (0, "")
    assert "model-written and model-labelled" in exported.out
    copy, original = (
        run("score", "m.tsv", "--suite", suite, "--resamples", 200, "-f", "json").json
        for suite in (f"copy.{format}", "companion")
    )
    assert copy == original
    assert {path.name for path in tmp_path.iterdir()} == {"m.tsv", f"copy.{format}"}


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_of_the_official_set_is_recognised_as_it(run, tmp_path, glue, format):
    run("suite", "export", "glue", "-o", f"copy.{format}")
    assert load_suite(tmp_path / f"copy.{format}").name == "glue"
    assert read(tmp_path / f"copy.{format}").premise.tolist() == list(glue.texts["premise"])


@pytest.mark.parametrize("name", ["indonli-diagnostic.jsonl", "AX-b-french.jsonl", "MED.tsv"])
def test_public_suites_keep_their_labels_and_tags(run, tmp_path, reference, name):
    source = reference / "data/suites" / name
    assert "warning" not in run("suite", "export", source, "-o", "copy.tsv").err
    copy, original = load_suite(tmp_path / "copy.tsv"), load_suite(source)
    assert (gold_of(copy), slices(copy)) == (gold_of(original), slices(original))


@pytest.mark.parametrize("format", FORMATS)
def test_sentences_reach_the_users_code_unchanged(run, tmp_path, format):
    records = [
        {"id": f"00{i}", "text": text, "label": "ab"[i % 2]} for i, text in enumerate(AWKWARD)
    ]
    done = run(
        "suite", "export", write_records(tmp_path / "in.jsonl", records), "-o", f"o.{format}"
    )
    assert read(tmp_path / f"o.{format}").to_dict("records") == records
    assert list(load_suite(tmp_path / f"o.{format}").texts["text"]) == AWKWARD
    assert ("2 cells that a spreadsheet would run" in done.err) == (format == "tsv")


def test_without_gold_the_tags_stay_and_the_reasons_go(run, tmp_path, companion):
    run("suite", "export", "companion", "-o", "inputs.tsv", "--no-gold")
    assert {"label", "reason"}.isdisjoint(read(tmp_path / "inputs.tsv").columns)
    assert slices(load_suite(tmp_path / "inputs.tsv")) == slices(companion)


def test_without_gold_no_slice_gives_the_label_away(run, tmp_path, crossed):
    run("suite", "export", crossed, "-o", "inputs.tsv", "--no-gold")
    assert list(read(tmp_path / "inputs.tsv").columns) == ["id", "text", "tags", "shop", "family"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_manifest_is_written_when_the_data_cannot_say_it_all(run, tmp_path, crossed, format):
    done = run("suite", "export", crossed, "-o", f"out/copy.{format}")
    assert f"copy.{format}.toml" in done.out
    assert "warning" not in done.err
    copy, original = load_suite(tmp_path / f"out/copy.{format}.toml"), load_suite(crossed)
    assert (copy.labels, copy.metrics) == (("good", "bad", "mixed"), ("macro_f1",))
    assert (gold_of(copy), slices(copy)) == (gold_of(original), slices(original))
    assert (copy.family_count, copy.about.credit) == (6, 'A "quoted"\nname')
    assert copy.vocabulary.get("fine") == "good"


def test_own_categories_and_unlabelled_rows_survive(run, tmp_path):
    rows = [
        ["a", "yes", "Syntax", "Scope"],
        ["b", "no", "Meaning", "Scope"],
        ["c", "-", "Syntax", ""],
        ["d", "no", "", "Loose"],
    ]
    source = write_rows(tmp_path / "in.tsv", ["text", "label", "category", "phenomenon"], rows)
    run("suite", "export", source, "-o", "copy.jsonl")
    copy = load_suite(tmp_path / "copy.jsonl")
    assert copy.gold.tolist() == [1, 0, -1, 0]
    assert slices(copy) == slices(load_suite(source))
    assert slices(copy)["category", None, "Syntax"] == [0, 2]


def test_an_export_that_would_load_differently_says_so(run, tmp_path):
    records = [{"text": "carriage\rreturn", "label": "a"}, {"text": "plain", "label": "b"}]
    source = write_records(tmp_path / "in.jsonl", records)
    assert "[export-differs]" in run("suite", "export", source, "-o", "copy.tsv").err
    assert run("suite", "export", source, "-o", "copy.jsonl").err == ""


def test_an_unknown_format_is_refused(run, tmp_path):
    refused = run("suite", "export", "companion", "-o", "copy.xls")
    assert refused.code == 2
    assert ".tsv, .jsonl or .parquet" in refused.err
    assert not list(tmp_path.iterdir())


def test_the_suites_own_data_is_never_overwritten(run, tmp_path, crossed):
    before = (tmp_path / "own.tsv").read_bytes()
    assert run("suite", "export", crossed, "-o", "own.tsv", "--no-gold").code == 2
    assert (tmp_path / "own.tsv").read_bytes() == before


@pytest.mark.parametrize("edited", [False, True])
def test_an_earlier_exports_manifest_goes_unless_it_was_edited(run, tmp_path, crossed, edited):
    run("suite", "export", crossed, "-o", "copy.tsv")
    manifest = tmp_path / "copy.tsv.toml"
    if edited:
        manifest.write_text("# Mine\n" + manifest.read_text())
    assert manifest.exists()
    assert run("suite", "export", "companion", "-o", "copy.tsv").code == 0
    assert manifest.exists() == edited
