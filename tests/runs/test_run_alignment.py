"""Which answer belongs to which example, and which files make which model."""

import numpy as np
import pytest

import glue_diag
from glue_diag import GlueDiagError
from glue_diag.runs.sources import gather

from made import LABELS, write_rows

GOLD = [LABELS[i % 3] for i in range(12)]
ANSWERS = [*GOLD[:9], "neutral", "contradiction", "entailment"]
ROWS = list(enumerate(ANSWERS))


@pytest.fixture
def score(run, tmp_path):
    examples = [(i, f"p{i}", f"h{i}", label, "tag") for i, label in enumerate(GOLD)]
    write_rows(tmp_path / "suite.tsv", ["id", "premise", "hypothesis", "label", "tags"], examples)

    def invoke(rows, *flags, header=("id", "prediction")):
        write_rows(tmp_path / "m.tsv", header, rows)
        return run(
            "score", "m.tsv", "--suite", "suite.tsv", "-f", "json", "--resamples", 100, *flags
        )

    return invoke


@pytest.mark.parametrize(
    ("rows", "flags", "codes"),
    [
        (ROWS[::-1], [], []),
        ([(f"{i:03}", a.upper()) for i, a in ROWS], [], []),
        ([(i + 1, a) for i, a in ROWS], [], ["one-based-ids"]),
        ([(f"request-{i}", a) for i, a in ROWS[::-1]], [], ["affixed-ids"]),
        (ROWS + ROWS[:2], [], ["repeated-ids"]),
        ([(i % 4, a) for i, a in ROWS], ["--by-order"], ["columns", "matched-by-order"]),
        ([(i, 2 - LABELS.index(a)) for i, a in ROWS], ["--labels", "m=fairseq"], []),
    ],
)
def test_rows_find_their_examples(rows, flags, codes, score):
    result = score(rows, *flags).json
    assert result["scores"][0]["accuracy"] == 0.75
    assert [finding["code"] for finding in result["findings"]] == codes


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        (ROWS[:9], ["3 ids missing", "9 to 11", "--partial"]),
        ([*ROWS, (40, "neutral")], ["line 14", "'40' is not in the suite"]),
        ([*ROWS, (0, "neutral")], ["id 0 has two different answers", "line 2 and line 14"]),
        ([(i % 4, a) for i, a in ROWS], ["restart every 4 rows", "--by-order"]),
        ([*ROWS[:11], (11, "nuetral")], ["line 13", "'nuetral'", "Did you mean 'neutral'"]),
        ([*ROWS[:11], (11, "")], ["line 13", "the answer is empty"]),
        ([*ROWS[:11], ("", "neutral")], ["line 13", "has no id"]),
        ([(i, "not_entailment") for i, _ in ROWS], ["two-way answer", "--two-way"]),
        ([], ["a header and no rows"]),
    ],
)
def test_a_refusal_gives_the_file_the_place_and_the_remedy(rows, says, score):
    outcome = score(rows)
    assert (outcome.code, outcome.out) == (2, "")
    assert all(words in outcome.err for words in ["m.tsv", *says]), outcome.err


def test_partial_scores_the_answered_rows_and_says_so(score):
    result = score(ROWS[3:], "--partial").json
    assert (result["scores"][0]["n"], result["scores"][0]["accuracy"]) == (9, pytest.approx(6 / 9))
    assert [(f["severity"], f["code"]) for f in result["findings"]] == [("warning", "partial")]


def test_two_way_merges_and_is_not_called_r3(score):
    overall = score(ROWS, "--two-way").json["scores"][0]
    assert (overall["metric"], overall["confusion"]) == ("mcc", [[3, 1], [1, 7]])


def test_exchanged_sentences_are_refused(score):
    rows = [(i, a, f"h{i}", f"p{i}") for i, a in ROWS]
    outcome = score(rows, header=["id", "prediction", "premise", "hypothesis"])
    assert "premise as its hypothesis" in outcome.err


def test_a_single_text_shows_that_rows_were_reordered(tmp_path):
    examples = [(f"text {i}", label, "tag") for i, label in enumerate(GOLD)]
    suite = write_rows(tmp_path / "suite.tsv", ["text", "label", "tags"], examples)
    rows = [{"text": f"text {i}", "prediction": answer} for i, answer in ROWS[::-1]]
    with pytest.raises(GlueDiagError, match="has the sentences of id 11"):
        glue_diag.analyze({"m": rows}, suite)


def test_a_dash_reads_standard_input(score, run, tmp_path):
    score(ROWS)
    piped = (tmp_path / "m.tsv").read_bytes()
    result = run("score", "-", "--suite", "suite.tsv", "-f", "json", stdin=piped).json
    assert (result["models"][0]["name"], result["scores"][0]["accuracy"]) == ("stdin", 0.75)


@pytest.mark.parametrize("arguments", [["~nouser/m.tsv"], ["m.tsv", "--suite", "~nouser/s.toml"]])
def test_an_unknown_users_home_is_a_missing_file(arguments, score, run):
    score(ROWS)
    outcome = run("score", *arguments)
    assert (outcome.code, "no such file" in outcome.err) == (2, True)


def test_a_missing_file_suggests_its_neighbour(score, run):
    score(ROWS)
    outcome = run("score", "n.tsv", "--suite", "suite.tsv")
    assert (outcome.code, "Did you mean 'm.tsv'" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "models"),
    [
        (["a/AX.tsv"], {"AX": 1}),
        (["a/AX.tsv", "b/AX.tsv"], {"a/AX": 1, "b/AX": 1}),
        (["lr=0.1/AX.tsv"], {"AX": 1}),
        (["best=lr=0.1/AX.tsv"], {"best": 1}),
        (["bert=[ab]/AX.tsv"], {"bert": 2}),
        (["bert=a/AX.tsv", "bert=b/AX.tsv"], {"bert": 2}),
    ],
)
def test_models_are_named_and_seeds_grouped(arguments, models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("a", "b", "lr=0.1"):
        write_rows(tmp_path / folder / "AX.tsv", ["id"], [])
    assert {source.name: len(source.seeds) for source in gather(arguments)} == models


@pytest.mark.parametrize(
    ("value", "seeds"),
    [([ANSWERS, GOLD], 2), (list(np.zeros((2, 12), int)), 2), (list(map(list, ROWS)), 1)],
)
def test_a_list_of_runs_is_told_from_a_list_of_rows(value, seeds):
    assert len(gather({"m": value})[0].seeds) == seeds
