"""Fleiss' kappa and the disputed rows."""

import json
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from glue_diag.stats.kappa import fleiss_kappa

from made import LABELS, write_rows

E, N, C = LABELS
VOTES = [[E, E, E], [N, N, N], [C, C, C], [E, E, N], [E, N, C], [C, C, N]]
GOLD = [E, N, C, E, N, N]
# 11 of 18 pairs agree, and each label has a third of the votes: (11/18 - 1/3) / (1 - 1/3).
KAPPA = 5 / 12
OPTIONS = ["--labeller", "one", "--labeller", "two", "--labeller", "three"]


def sheet(folder, votes=VOTES, gold=GOLD):
    rows = [[f"r{i}", f"P{i}", f"H{i}", *row, *gold[i : i + 1]] for i, row in enumerate(votes)]
    header = ["id", "premise", "hypothesis", "one", "two", "three", *["label"] * bool(gold)]
    return write_rows(folder / "own.csv", header, rows, ",")


def by_definition(items):
    """How often two of an item's votes agree, against two votes from any items."""
    observed = np.mean([np.mean([a == b for a, b in permutations(item, 2)]) for item in items])
    chance = np.mean([np.equal.outer(one, other).mean() for one in items for other in items])
    return (observed - chance) / (1 - chance)


@pytest.mark.parametrize("sizes", [(2, 3), (5, 6), (2, 7)])
def test_kappa_is_its_definition_with_equal_and_unequal_numbers_of_votes(sizes):
    random = np.random.default_rng(sizes)
    items = [
        np.where(random.random(size) < 0.6, i % 3, random.integers(0, 4, size))
        for i, size in enumerate(random.integers(*sizes, 30))
    ]
    votes = [Counter(item.tolist()) for item in items]
    assert fleiss_kappa(votes) == pytest.approx(by_definition(items))


def test_kappa_is_undefined_with_one_label(run, tmp_path):
    source = sheet(tmp_path, [[E] * 3] * 6)
    assert run("suite", "audit", source, *OPTIONS, "-f", "json").json["agreement"]["kappa"] is None
    assert "undefined" in run("suite", "audit", source, *OPTIONS).out


def test_the_audit_gives_kappa_and_the_most_divided_rows_first(run, tmp_path):
    outcome = run("suite", "audit", sheet(tmp_path), *OPTIONS, "-f", "json")
    agreement = outcome.json["agreement"]
    assert (agreement["kappa"], agreement["n"]) == (pytest.approx(KAPPA), 6)
    assert agreement["disputed"] == [
        {"id": "r4", "votes": [1, 1, 1]},
        {"id": "r3", "votes": [2, 1, 0]},
        {"id": "r5", "votes": [0, 1, 2]},
    ]
    observed = {remark["code"]: remark["ids"] for remark in outcome.json["observations"]}
    assert observed["outvoted-gold"] == [["r5"]]
    assert outcome.err == ""
    words = " ".join(run("suite", "audit", "own.csv", *OPTIONS).out.split())
    assert "on 6 rows: 0.42. Unanimous on 3 rows." in words
    assert "r5 neutral 2 contradiction, 1 neutral" in words


@pytest.mark.parametrize("gold", [GOLD, []])
def test_spellings_and_gaps_change_nothing_with_or_without_gold(run, tmp_path, gold):
    votes = [[a.upper(), b[0], f" {c}"] for a, b, c in VOTES] + [[E, "", "-"], ["NA", "", ""]]
    source = sheet(tmp_path, votes, gold and [*gold, E, E])
    agreement = run("suite", "audit", source, *OPTIONS, "-f", "json").json["agreement"]
    assert (agreement["kappa"], agreement["n"]) == (pytest.approx(KAPPA), 6)
    assert agreement["labels"] == list(LABELS)


def test_a_column_of_lists_holds_several_labellers(run, tmp_path):
    records = [
        {"sentence1": f"P{i}", "sentence2": f"H{i}", "gold_label": gold, "annotator_labels": votes}
        for i, (gold, votes) in enumerate(zip(GOLD, VOTES, strict=True))
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, records)))
    outcome = run("suite", "audit", "own.jsonl", "--labeller", "annotator_labels", "-f", "json")
    assert outcome.json["agreement"]["kappa"] == pytest.approx(KAPPA)


def test_a_manifests_spellings_hold_for_the_labellers_too(run, tmp_path):
    sheet(tmp_path, [[LABELS.index(vote) for vote in row] for row in VOTES])
    lines = [f'{number} = "{label}"' for number, label in enumerate(LABELS)]
    (tmp_path / "own.toml").write_text("\n".join(['file = "own.csv"', "[spellings]", *lines]))
    agreement = run("suite", "audit", "own.toml", *OPTIONS, "-f", "json").json["agreement"]
    assert agreement["disputed"][1] == {"id": "r3", "votes": [2, 1, 0]}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--labeller", "one"], "No row of own.csv has two labels in 'one'"),
        (["--labeller", "one", "--labeller", "One"], "'one' twice"),
        (["--labeller", "one", "--labeller", "thre"], "Did you mean 'three'?"),
        (OPTIONS, "own.csv, line 3 has 'nuetral' in the column 'two'"),
    ],
)
def test_bad_columns_and_labels_are_refused(run, tmp_path, options, said):
    sheet(tmp_path, [VOTES[0], [N, "nuetral", N], *VOTES[2:]])
    outcome = run("suite", "audit", "own.csv", *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert said in outcome.err
