"""A row's id, and never its place in the file, says which example it answers."""

import pytest

import glue_diag
from glue_diag import GlueDiagError

from made import LABELS, write_rows

GOLD = [LABELS[row % 3] for row in range(12)]
SUITE_IDS = {"numbered": list(range(12)), "named": [f"item-{letter}" for letter in "abcdefghijkl"]}
SHUFFLED = [7, 2, 9, 4, 11, 0, 5, 10, 3, 8, 1, 6]


@pytest.fixture
def analyze(tmp_path):
    """Score rows of an id and an answer, on a suite whose ids are of the given kind."""

    def invoke(kind, rows):
        examples = [
            (name, f"Premise {name}.", f"Hypothesis {name}.", label, "tag")
            for name, label in zip(SUITE_IDS[kind], GOLD, strict=True)
        ]
        header = ["id", "premise", "hypothesis", "label", "tags"]
        suite = write_rows(tmp_path / "suite.tsv", header, examples)
        answers = write_rows(tmp_path / "m.tsv", ["id", "prediction"], rows)
        return glue_diag.analyze(answers, suite, resamples=100)

    return invoke


@pytest.mark.parametrize("kind", SUITE_IDS)
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("prefix", ["", "request-"])
def test_shuffled_rows_numbered_from_0_or_1_find_their_examples(analyze, kind, first, prefix):
    rows = [(f"{prefix}{row + first}", GOLD[row]) for row in SHUFFLED]
    assert analyze(kind, rows).scores.accuracy[0] == 1


@pytest.mark.parametrize("kind", SUITE_IDS)
@pytest.mark.parametrize("first", [2, 100])
def test_rows_numbered_from_above_1_are_refused(analyze, kind, first):
    with pytest.raises(GlueDiagError, match="is not in the suite"):
        analyze(kind, enumerate(GOLD, first))


@pytest.mark.parametrize("second", ["entailment", "contradiction"])
def test_a_second_answer_that_differs_is_refused_whichever_label_it_is(analyze, second):
    assert GOLD[4] == "neutral"
    with pytest.raises(GlueDiagError, match="id 4 has two different answers"):
        analyze("numbered", [*enumerate(GOLD), (4, second)])
