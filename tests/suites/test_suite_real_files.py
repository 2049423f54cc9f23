import csv
import json
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from glue_diag import load_suite
from glue_diag.suites.manifest import builtin_manifests

EXAMPLES = Path(__file__).parents[2] / "examples"


def sizes(suite, level):
    return {part.name.casefold(): len(part.rows) for part in suite.slices if part.level == level}


def count_tags(rows):
    return Counter(tag for tags in rows for tag in {tag.casefold() for tag in tags} if tag)


def label_counts(suite):
    return Counter(suite.labels[code] for code in suite.gold)


def through_example(name, data, folder):
    """Load an example manifest as a user would, with its `file` changed to their copy."""
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    assert f'/{data.name}"' in text
    (folder / name).write_text(re.sub(r'(?m)^file = ".*"', f'file = "{data.as_posix()}"', text))
    return load_suite(folder / name)


def test_the_taxonomy_defines_4_categories_and_33_phenomena():
    terms = builtin_manifests()["glue"].taxonomy
    assert Counter(term.category is None for term in terms) == {True: 4, False: 33}
    assert all(term.definition and (term.example or not term.category) for term in terms)


@pytest.mark.parametrize("name", ["glue", "companion"])
def test_a_built_in_manifest_describes_its_data(request, name):
    suite, manifest = request.getfixturevalue(name), builtin_manifests()[name]
    identity = manifest.identity
    assert (len(suite), suite.fingerprint) == (identity.rows, identity.fingerprint)
    assert all(text.startswith(identity.id_prefix) for text in suite.ids)
    tagged = {(p.category, p.name) for p in suite.slices if p.level in ("category", "phenomenon")}
    assert tagged == {(term.category, term.name) for term in manifest.taxonomy}
    assert not suite.findings


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("pandas.csv", lambda frame, path: frame.to_csv(path, na_rep="NA")),
        ("excel.csv", lambda f, path: f.to_csv(path, sep=";", index=False, encoding="utf-8-sig")),
        ("excel.txt", lambda f, path: f.to_csv(path, sep="\t", index=False, encoding="utf-16")),
        ("book.xlsx", lambda frame, path: frame.to_excel(path, index=False)),
        ("lines.jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
    ],
)
def test_the_official_file_saved_again_is_still_the_built_in_suite(reference, tmp_path, name, save):
    frame = pd.read_csv(reference / "data/suites/diagnostic-full.tsv", sep="\t")
    save(frame, tmp_path / name)
    assert load_suite(tmp_path / name).name == "glue"


def test_one_changed_label_makes_a_built_in_suite_the_users_own(tmp_path):
    text = builtin_manifests()["companion"].file.read_text(encoding="utf-8")
    (tmp_path / "same.tsv").write_text(text, encoding="utf-8")
    (tmp_path / "edited.tsv").write_text(text.replace("\tneutral\t", "\te\t", 1), encoding="utf-8")
    assert load_suite(tmp_path / "same.tsv").name == "companion"
    assert load_suite(tmp_path / "edited.tsv").name == "edited"


def test_the_french_set_needs_no_manifest(reference):
    path = reference / "data/suites/AX-b-french.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    keys = "lexical-semantics", "predicate-argument-structure", "logic", "knowledge"
    suite = load_suite(path)
    assert label_counts(suite) == Counter(row["label"] for row in rows)
    assert list(sizes(suite, "category").values()) == [sum(k in r for r in rows) for k in keys]
    tags = (";".join(row.get(key, "") for key in keys).split(";") for row in rows)
    assert sizes(suite, "phenomenon") == count_tags(tags)


def test_med_loads_with_its_example_manifest(reference, tmp_path):
    path = reference / "data/suites/MED.tsv"
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    suite = through_example("med.toml", path, tmp_path)
    assert suite.ids == [row["index"] for row in rows]
    assert suite.labels == ("entailment", "not_entailment")
    assert suite.gold.tolist() == [row["gold_label"] != "entailment" for row in rows]
    assert sizes(suite, "phenomenon") == count_tags(row["genre"].split(":") for row in rows)


def test_indonli_loads_with_its_example_manifest(reference, tmp_path):
    path = reference / "data/suites/indonli-diagnostic.jsonl"
    rows = json.loads(path.read_bytes())
    suite = through_example("indonli.toml", path, tmp_path)
    assert suite.ids == [str(row["pair_id"]) for row in rows]
    assert [suite.labels[code][0] for code in suite.gold] == [row["label"] for row in rows]
    assert sizes(suite, "phenomenon") == count_tags(row["inference_phenomena"] for row in rows)


def test_the_unlabelled_official_file_is_refused_with_the_remedy(run, reference, real):
    outcome = run("score", real("cbow"), "--suite", reference / "data/suites/diagnostic.tsv")
    assert outcome.code == 2
    assert "has no gold labels" in outcome.err
    assert "diagnostic-full.tsv" in outcome.err


def test_adding_the_official_file_makes_it_ready(run, reference, tmp_path, monkeypatch):
    monkeypatch.setenv("GLUE_DIAG_CACHE", str(tmp_path / "cache"))
    assert run("suite", "add", "glue", reference / "data/suites/diagnostic.tsv").code == 2
    assert re.search(r"glue +1,104 +not downloaded", run("suite", "list").out)
    assert run("suite", "add", "glue", reference / "data/suites/diagnostic-full.tsv").code == 0
    assert re.search(r"glue +1,104 +cached", run("suite", "list").out)
    assert len(load_suite("glue")) == 1104
