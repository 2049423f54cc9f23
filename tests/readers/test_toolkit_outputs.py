"""What transformers and AllenNLP give, and files of a single record."""

import json

import numpy as np
import pytest
from one_model import (
    CODES,
    GOLD,
    HYPOTHESES,
    LOGITS,
    NAMES,
    PREMISES,
    PROBS,
    N,
    Output,
    as_file,
    load,
    make_suite,
    read,
)

import glue_diag
from glue_diag import GlueDiagError

from made import LABELS

HIDDEN = np.zeros((N, 2, 4))


class EvalPrediction:
    """Like that of transformers, which can be iterated over but is no tuple."""

    def __init__(self, predictions, label_ids):
        self.predictions, self.label_ids = predictions, label_ids

    def __iter__(self):
        return iter((self.predictions, self.label_ids))


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


@pytest.mark.parametrize(
    "value",
    [
        EvalPrediction(LOGITS, GOLD),
        EvalPrediction((LOGITS, HIDDEN), (GOLD[:, None],)),
        EvalPrediction(CODES, np.full(N, -1)),
        Output((LOGITS, (HIDDEN, HIDDEN)), None, {"test_runtime": 1.5}),
        (LOGITS, HIDDEN),
        [EvalPrediction(LOGITS, GOLD), Output(LOGITS, GOLD, {})],
    ],
)
def test_a_trainers_output_is_a_run(value, suite):
    assert read(value, suite, labels=LABELS).answers.tolist() == CODES.tolist()


@pytest.mark.models
def test_the_classes_of_transformers_itself_are_runs(suite):
    utils = pytest.importorskip("transformers.trainer_utils")
    outputs = (LOGITS, HIDDEN)
    for value in (
        utils.EvalPrediction(outputs, GOLD, HIDDEN),
        utils.PredictionOutput(outputs, GOLD, {}),
    ):
        assert read(value, suite, labels=LABELS).answers.tolist() == CODES.tolist()


@pytest.mark.parametrize("label_ids", [GOLD[::-1], (GOLD[::-1, None],)])
def test_label_ids_show_a_trainers_rows_to_be_out_of_step(label_ids, suite):
    with pytest.raises(GlueDiagError, match="cannot be aligned"):
        read(EvalPrediction((LOGITS[::-1], HIDDEN), label_ids), suite, labels=LABELS)


ID2LABEL = {2: "ENTAILMENT", 0: "CONTRADICTION", 1: "NEUTRAL"}
CONFIG = json.loads(json.dumps(ID2LABEL))


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("m", ID2LABEL),
        ("m", CONFIG),
        ("m", {label: number for number, label in ID2LABEL.items()}),
        ("mn", {"m": ID2LABEL, "*": CONFIG}),
        ("012", CONFIG),
        ("01", {"0": "fairseq", "1": "c,n,e"}),
    ],
)
def test_id2label_is_told_from_a_mapping_of_models(names, labels, suite):
    analysis = glue_diag.analyze(
        dict.fromkeys(names, 2 - CODES), suite, labels=labels, resamples=100
    )
    accuracies = analysis.scores.query("level == 'overall'").accuracy.tolist()
    assert accuracies == pytest.approx([np.mean(CODES == GOLD)] * len(names))


def test_an_id2label_of_placeholders_is_refused(suite):
    with pytest.raises(GlueDiagError, match="'LABEL_0', which is not a label"):
        glue_diag.analyze({"m": CODES}, suite, labels={i: f"LABEL_{i}" for i in range(3)})


def printed_by_allennlp(describe):
    outputs = [json.dumps({"label_probs": PROBS[i].tolist(), "label": NAMES[i]}) for i in range(N)]
    blocks = (f"{describe(i)}\nprediction:  {outputs[i]}\n\n" for i in range(N))
    return "2021-05-01 10:00:00,000 - INFO - loading archive file\n" + "".join(blocks)


def example(row):
    return json.dumps(
        {"premise": PREMISES[row], "hypothesis": HYPOTHESES[row], "label": LABELS[GOLD[row]]}
    )


@pytest.mark.parametrize(
    "describe",
    [
        lambda i: f"input {i}:  {example(i)}",
        lambda i: f"input:  {example(i)}",
        lambda i: f"input {i}:  Instance with fields:\n \t premise: TextField of length 3\n",
    ],
)
def test_what_allennlp_prints_is_read(describe, suite, tmp_path):
    run = read(as_file(printed_by_allennlp(describe), tmp_path), suite, labels=LABELS)
    assert run.answers.tolist() == CODES.tolist()
    assert run.probabilities == pytest.approx(PROBS, abs=1e-6)


def test_allennlps_inputs_are_checked_and_its_lines_keep_their_numbers(suite, tmp_path):
    text = printed_by_allennlp(lambda i: f"input {i}:  {example(N - 1 - i)}")
    with pytest.raises(GlueDiagError, match="line 3 is matched to id 0"):
        read(as_file(text, tmp_path), suite)


@pytest.mark.parametrize(
    "record",
    [
        {"id": 5, "prediction": "contradiction", "probs": [0.1, 0.1, 0.8]},
        {"id": "5", "label": "contradiction", "tokens": ["a", "b", "c"]},
        {"index": 5, "logits": [-1.0, 0.0, 2.0]},
        {"id": 5, "prediction": [0.1, 0.1, 0.8]},
        {"id": 5, "probs": {"entailment": 0.1, "neutral": 0.1, "contradiction": 0.8}},
        {"id": 5, "pred": 2, "usage": {"tokens": 7, "seconds": 2}},
    ],
)
def test_a_single_record_is_one_row(record, suite, tmp_path):
    for value in (record, as_file(json.dumps(record), tmp_path)):
        run, _ = load(value, suite, labels=LABELS, partial=True)
        assert {row: code for row, code in enumerate(run.answers) if code >= 0} == {5: 2}


@pytest.mark.parametrize("answers", [NAMES, LOGITS.tolist(), dict(enumerate(NAMES))])
def test_an_object_of_columns_may_have_the_id_of_its_run(answers, suite):
    value = {"id": 7, "output": "runs/7", "predictions": answers}
    assert read(value, suite, labels=LABELS).answers.tolist() == CODES.tolist()
