"""What a model's outputs mean, and what a language model is asked."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glue_diag import GlueDiagError
from glue_diag.predict import prompts
from glue_diag.predict.classes import answer_classes, classifier_classes

from made import LABELS

E, N, C = LABELS
NOT = "not_entailment"
NUMBERED = ["LABEL_0", "LABEL_1", "LABEL_2"]
PAIR = ("premise", "hypothesis")


@pytest.fixture
def suites(companion):
    texts = {"text": companion.texts["premise"]}
    return {
        "three": companion,
        "two": companion.two_way(),
        "reviews": replace(companion, labels=("bad", "good"), texts=texts),
        "bare pairs": replace(companion, labels=()),
        "bare texts": replace(companion, labels=(), texts=texts),
    }


@pytest.mark.parametrize(
    ("suite", "names", "order", "meanings"),
    [
        ("three", ["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], None, (C, N, E)),
        ("three", NUMBERED, "neutral,entailment,contradiction", (N, E, C)),
        ("three", NUMBERED, [N, E, C], (N, E, C)),
        ("three", NUMBERED, "cross-encoder", (C, E, N)),
        ("three", ["yes", "neutral", "no"], "yes:e,no:c", (E, N, C)),
        ("two", NUMBERED, "mt-dnn", (C, N, E)),
        ("two", NUMBERED[:2], "mt-dnn", (NOT, E)),
        ("two", ["contradiction", "entailment"], None, (NOT, E)),
        ("reviews", ["POSITIVE", "NEGATIVE"], "negative:bad,positive:good", ("good", "bad")),
        ("reviews", NUMBERED, "0:bad,1:bad,2:good", ("bad", "bad", "good")),
        ("bare pairs", ["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], None, (C, N, E)),
        ("bare pairs", NUMBERED, "fairseq", (C, N, E)),
        ("bare texts", ["spam", "ham"], None, ("spam", "ham")),
        ("bare texts", NUMBERED[:2], "spam,ham", ("spam", "ham")),
    ],
)
def test_each_class_gets_its_label(suites, suite, names, order, meanings):
    classes, findings = classifier_classes("m", names, suites[suite], order)
    assert (classes.meanings, findings) == (meanings, [])


@pytest.mark.parametrize(
    ("suite", "names", "order", "message"),
    [
        ("three", NUMBERED, None, 'labels="entailment,neutral,contradiction"'),
        ("bare texts", NUMBERED, None, "does not say what they mean"),
        ("three", NUMBERED, "entailment,neutral", "does not fit"),
        ("three", NUMBERED, "1:e,2:n,3:c", "does not fit"),
        ("three", NUMBERED[:2], "fairseq", "does not fit"),
        ("three", ["NEGATIVE", "POSITIVE"], None, "is for this task"),
        ("three", [E, NOT], None, "two_way=True"),
        ("two", [N, C], None, "no answer that means entailment"),
        ("reviews", ["bad", "good", "mixed"], None, "answers 'mixed'"),
    ],
)
def test_classes_that_cannot_be_matched_are_refused(suites, suite, names, order, message):
    with pytest.raises(GlueDiagError, match=message):
        classifier_classes("m", names, suites[suite], order)


def test_overruling_named_classes_is_a_warning(companion):
    classes, (finding,) = classifier_classes("m", [C, E, N], companion, "fairseq")
    assert classes.meanings == (C, N, E)
    assert (finding.severity, finding.code) == ("warning", "labels-overruled")


def test_classes_with_one_label_pool_their_probability(suites):
    classes, _ = classifier_classes("m", NUMBERED, suites["reviews"], "0:bad,1:good,2:bad")
    answers, probabilities = classes.decide(np.log([[0.3, 0.4, 0.3]]) - 5000)
    assert answers == ["bad"]
    assert probabilities[0] == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize(
    ("suite", "order", "words", "meanings"),
    [
        ("three", None, LABELS, LABELS),
        ("bare pairs", None, LABELS, LABELS),
        ("two", None, (E, "not entailment"), (E, NOT)),
        ("three", "Yes:e, Not sure:n, No:c", ("Yes", "Not sure", "No"), LABELS),
        ("three", "Neutral,Entailment,c", ("Neutral", "Entailment", "c"), (N, E, C)),
        ("bare texts", "spam,ham", ("spam", "ham"), ("spam", "ham")),
    ],
)
def test_a_language_model_answers_in_the_words_given(suites, suite, order, words, meanings):
    classes = answer_classes("m", suites[suite], order)
    assert (classes.names, classes.meanings) == (words, meanings)


@pytest.mark.parametrize(
    ("suite", "order", "message"),
    [
        ("bare texts", None, "has no labels"),
        ("three", "fairseq", "WORD:LABEL"),
        ("three", "yes,maybe,no", "not a label of this suite"),
        ("three", "yes:e,no:c", "cannot answer neutral"),
    ],
)
def test_answers_that_miss_a_label_are_refused(suites, suite, order, message):
    with pytest.raises(GlueDiagError, match=message):
        answer_classes("m", suites[suite], order)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("Does it follow?", "no field for the example"),
        ("{premise} {hypotesis}", "unknown field {hypotesis}"),
        ("{premise} {text}", "unknown field {text}"),
    ],
)
def test_a_prompt_that_would_hide_the_example_is_refused(template, message):
    with pytest.raises(GlueDiagError, match=message):
        prompts.check_template(template, PAIR)


def test_a_prompt_files_line_ends_do_not_reach_the_model(companion):
    classes = answer_classes("m", companion, None)
    prompt = prompts.choose_prompt("{hypothesis}\r\n{labels}: \r\n", PAIR, classes)
    assert prompt.fill({"hypothesis": r"\1"}) == "\\1\nentailment, neutral or contradiction:"


@given(st.text("ab", min_size=1), st.text("ab", min_size=1), st.integers(0, 30))
def test_shortening_keeps_as_much_of_each_start_as_fits(premise, hypothesis, room):
    example = {"premise": premise, "hypothesis": hypothesis}
    cut = prompts.shortened(example, lambda cut: sum(map(len, cut.values())) <= room)
    if room < 2:
        assert cut is None
    else:
        assert all(cut[role] and example[role].startswith(cut[role]) for role in example)
        assert min(room - 1, len(premise + hypothesis)) <= sum(map(len, cut.values())) <= room


def test_the_default_prompts_are_documented_word_for_word():
    page = (Path(__file__).parents[2] / "docs/predict.md").read_text("utf-8")
    for prompt in prompts.NAMED_PROMPTS["default"]:
        assert prompt in page
