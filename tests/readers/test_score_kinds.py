"""Probabilities are told from logits by the whole file, and one alone needs its class named."""

import numpy as np
import pandas as pd
import pytest
from one_model import LOGITS, PROBS, as_file, cells, json_lines, lines, make_suite, read

import glue_diag
from glue_diag import GlueDiagError

from made import LABELS, write_rows


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


def with_first_row(row, scale=1):
    values = PROBS.astype(float)
    values[0] = row
    return pd.DataFrame(values * scale, columns=LABELS)


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("last", [-3e-17, -1e-7, -0.001])
def test_rounding_below_zero_leaves_probabilities_as_they_are(last, scale, suite):
    run = read(with_first_row([0.9, 0.1, last], scale), suite)
    assert run.probabilities[0] == pytest.approx([0.9, 0.1, 0])
    assert run.probabilities[1:] == pytest.approx(PROBS[1:], abs=1e-6)


@pytest.mark.parametrize(
    ("row", "scale", "severity"),
    [([-1, -1, -1], 1, "warning"), ([4, 0.5, 2], 1, "warning"), ([0.2, 0.1, 0], 100, "notice")],
)
def test_a_row_that_is_no_probability_is_named(row, scale, severity, suite):
    analysis = glue_diag.analyze({"m": with_first_row(row, scale)}, suite, resamples=100)
    found = {finding.code: finding for finding in analysis.findings}
    assert "logits" not in found
    assert found["not-probabilities"].severity == severity
    assert "all but 1 row (row 1)" in found["not-probabilities"].message
    assert analysis.calibration.empty


def test_sigmoids_with_a_stray_row_are_not_logits(suite):
    values = 1 / (1 + np.exp(-LOGITS))
    values[0, 0] = -1
    assert read(values, suite, labels=LABELS).probabilities is None


def test_a_logit_row_that_sums_to_one_is_still_logits(suite):
    run = read(np.vstack([[0.5, 0.25, 0.25], LOGITS[1:]]), suite, labels=LABELS)
    assert run.probabilities[1:] == pytest.approx(PROBS[1:], abs=1e-6)


SPAM = [0.9, 0.2, 1.0, 0.6, 0.3, 0.0]


@pytest.fixture
def mail(tmp_path):
    rows = [(f"mail {i}", label) for i, label in enumerate(["spam", "ham"] * 3)]
    return glue_diag.load_suite(write_rows(tmp_path / "mail.tsv", ["text", "label"], rows))


FORMS = {
    "a line each": lines(SPAM),
    "lists of one": json_lines({"preds": [p]} for p in SPAM),
    "printed tensors": cells(output=[f"tensor([{p}])" for p in SPAM]),
    "any name": cells(gold=["spam", "ham"] * 3, bert=SPAM),
}


@pytest.mark.parametrize("form", FORMS)
def test_one_probability_is_read_for_the_class_that_is_named(form, mail, tmp_path):
    path = as_file(FORMS[form], tmp_path)
    with pytest.raises(GlueDiagError, match='labels="spam"'):
        read(path, mail)
    for named, other in (("spam", "ham"), ("ham", "spam")):
        run = read(path, mail, labels=named)
        assert [mail.labels[c] for c in run.answers] == [named, other, named, named, other, other]
        assert run.probabilities[:, mail.labels.index(named)] == pytest.approx(SPAM)


def test_one_logit_must_be_called_so(mail):
    logits = [np.log(9), -np.log(4), 0.2, 0.1, -1.5, -2.5]
    run = read({"logit": logits}, mail, labels="spam")
    assert run.probabilities[:2, mail.labels.index("spam")] == pytest.approx([0.9, 0.2])
    with pytest.raises(GlueDiagError, match="is not a probability"):
        read({"score": logits}, mail, labels="spam")


def test_two_single_scores_need_a_choice(mail):
    frame = pd.DataFrame({"a": SPAM, "b": SPAM[::-1]})
    with pytest.raises(GlueDiagError, match="could be in 'a' or 'b'"):
        read(frame, mail, labels="spam")
    run = read(frame, mail, labels="spam", column="b")
    assert run.probabilities[:, mail.labels.index("spam")] == pytest.approx(SPAM[::-1])


def test_one_probability_cannot_choose_among_three_labels(suite):
    with pytest.raises(GlueDiagError, match='two_way=True labels="entailment"'):
        read(PROBS[:, 0], suite, labels="entailment")
    run = read(PROBS[:, 0], suite.two_way(), labels="entailment")
    assert (run.answers == 0).tolist() == (PROBS[:, 0] > 0.5).tolist()
