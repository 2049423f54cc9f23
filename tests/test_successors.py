"""AX-b, AX-g and HANS."""

import csv
import json
import subprocess

import pytest

from glue_diag import GlueDiagError, analyze, load_suite
from glue_diag.suites import cache, manifest

from made import write_rows

QUICK = ("--resamples", 200, "-f", "json")
YES, NO = "entailment", "not_entailment"


@pytest.fixture(scope="module")
def answers(reference, glue):
    for name in ("ax-b", "ax-g"):
        cache.add(manifest.builtin_manifest(name), reference / f"data/suites/AX-{name[-1]}.jsonl")
    return reference / "data/predictions"


def expected(reference, name):
    with (reference / "expected" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_ax_b_is_chosen_and_matches_scikit_learn(run, reference, answers):
    result = run("score", answers / "superglue/AX-b.jsonl", *QUICK).json
    assert (result["suite"]["name"], result["suite"]["metric"]) == ("ax-b", "mcc")
    scores = {(s["level"], s["slice"]): s for s in result["scores"]}
    rows = expected(reference, "ax-b.tsv")
    assert len(rows) == len(scores)
    for row in rows:
        score = scores[row["level"], row["slice"]]
        assert score["value"] == pytest.approx(float(row["value"]), abs=1e-9)
        assert score["confusion"] == json.loads(row["confusion"])
        assert bool(score["undefined"]) == (row["undefined"] == "True")


def test_three_way_answers_on_ax_b_score_as_the_merged_glue_suite(real, answers):
    merged, own = (
        analyze([real("roberta-large-mnli")], suite, two_way=True, resamples=100).scores
        for suite in ("glue", "ax-b")
    )
    assert own.value.tolist() == merged.value[: len(own)].tolist()


def test_a_list_with_references_is_scored_only_if_it_can_be_aligned(run, answers):
    short, broken = (answers / f"superglue/{name}-axb.json" for name in ("gpt-4o", "o1-preview"))
    order = ("--labels", f"{YES},{NO}")
    assert "1 row short" in run("score", short, *order).err
    flags = (*order, "--by-order", "--partial", *QUICK)
    assert run("score", short, *flags).json["scores"][0]["value"] == pytest.approx(
        0.69263, abs=5e-6
    )
    refused = run("score", broken, *flags)
    assert (refused.code, "cannot be aligned" in refused.err) == (2, True)


@pytest.mark.parametrize("flags", [(), ("--metric", "parity")])
def test_parity_always_comes_with_accuracy(run, reference, answers, flags):
    result = run("score", answers / "superglue/AX-g.jsonl", "--strict", *flags, *QUICK).json
    scores = {score["metric"]: score for score in result["scores"]}
    figures = json.loads((reference / "expected/ax-g.json").read_text())
    assert {name: s["value"] for name, s in scores.items()} == pytest.approx(figures, abs=1e-9)
    assert all(s["low"] < s["value"] < s["high"] for s in scores.values())


def test_hans_matches_through_a_manifest_with_no_sentences(run, reference, answers, tmp_path):
    key = (reference / "data/suites/hans-key.tsv").as_posix()
    (tmp_path / "key.toml").write_text(f'extend = "hans"\nfile = "{key}"\n')
    files = sorted(answers.glob("hans/*.txt"))
    result = run("score", *files, "--suite", "key.toml", "--strict", *QUICK).json
    figures = {
        (r["model"], r["slice"]): float(r["accuracy"]) for r in expected(reference, "hans.tsv")
    }
    assert {(s["model"], s["slice"]): s["value"] for s in result["scores"]} == pytest.approx(
        figures
    )
    assert "glue-diag suite add hans" in run("score", files[0]).err


def test_a_download_can_be_checked_by_its_git_blob_id(tmp_path):
    data = write_rows(tmp_path / "data.tsv", ["text", "label"], [["a", "x"], ["b", "y"]])
    blob = subprocess.check_output(["git", "hash-object", "--no-filters", data], text=True).strip()
    lines = f'file = "data.tsv"\n[download]\nurls = ["http://127.0.0.1:9/"]\ngit_blob = "{blob}"'
    (path := tmp_path / "m.toml").write_text(lines)
    cache.add(manifest.read_manifest(path), data)
    assert len(load_suite(path)) == 2
    data.write_text("text\tlabel\na\ty\nb\ty\n")
    with pytest.raises(GlueDiagError, match="checksum differs"):
        cache.add(manifest.read_manifest(path), data)


@pytest.fixture
def paired(tmp_path):
    def make(golds):
        rows = [[f"{('he', 'she')[n % 2]} {n // 2}", f"h{n}", g] for n, g in enumerate(golds)]
        write_rows(tmp_path / "pairs.tsv", ["premise", "hypothesis", "label"], rows)
        (tmp_path / "pairs.toml").write_text('extend = "ax-g"\nfile = "pairs.tsv"\n')
        return tmp_path / "pairs.toml"

    return make


def test_parity_counts_whole_pairs_with_readable_answers(paired):
    suite = paired([YES] * 4 + [NO] * 4)
    replies = dict(enumerate([YES, YES, YES, NO, "No idea, sorry", "No idea, sorry", NO]))
    analysis = analyze({"m": replies}, suite, extract=True, partial=True, resamples=100)
    columns = ["metric", "n", "families", "value"]
    assert analysis.scores[columns].values.tolist() == [
        ["parity", 6, 3, 1 / 3],
        ["accuracy", 7, 4, 4 / 7],
    ]


@pytest.mark.parametrize(
    ("golds", "words"), [([YES, NO], "another gold"), ([YES] * 3, "left over")]
)
def test_rows_that_cannot_be_pairs_are_refused(paired, golds, words):
    with pytest.raises(GlueDiagError, match=words):
        load_suite(paired(golds))


def test_an_exported_suite_keeps_its_pairs(run, paired, tmp_path):
    result = run("suite", "export", paired([YES, YES, NO, NO]), "-o", "copy.tsv")
    copy = load_suite(tmp_path / "copy.tsv.toml")
    assert (copy.partners.tolist(), copy.metrics[0]) == ([1, 0, 3, 2], "parity")
    assert copy.adversarial
    assert "export-differs" not in result.err
