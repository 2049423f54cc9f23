import pytest
from own_suites import codes, load, refusal

import glue_diag

from made import LABELS

NUMBERED = '[spellings]\n0 = "Entailment"\n1 = "neutral"\n2 = "contradiction"'


def pairs(*labels):
    lines = (f"p{row}\th{row}\t{label}\n" for row, label in enumerate(labels))
    return "premise\thypothesis\tlabel\n" + "".join(lines)


def gold(suite):
    return [suite.labels[code] if code >= 0 else None for code in suite.gold]


def test_nli_labels_take_their_usual_names_and_order(tmp_path):
    suite = load(tmp_path, pairs("C", " Neutral", "entails"))
    assert (suite.labels, suite.gold.tolist()) == (LABELS, [2, 1, 0])


def test_letters_are_not_nli_labels_without_pairs_of_sentences(tmp_path):
    assert load(tmp_path, "text\tlabel\na\tC\nb\tN\n").labels == ("C", "N")


def test_neutral_alone_does_not_make_a_suite_nli(tmp_path):
    suite = load(tmp_path, pairs("positive", "neutral", "negative"))
    assert (suite.labels, codes(suite)) == (("negative", "neutral", "positive"), [])


@pytest.mark.parametrize("count", [2, 3, 11, 20])
def test_integer_labels_with_no_sentences_are_ordered_as_numbers_and_scored(tmp_path, count):
    numbers = list(reversed(range(count))) * 2
    suite = load(tmp_path, "id\tlabel\n" + "".join(f"{i}\t{n}.0\n" for i, n in enumerate(numbers)))
    assert suite.labels == tuple(map(str, range(count)))
    assert (suite.gold.tolist(), suite.family_count) == (numbers, 2 * count)
    answers = [numbers[1], *numbers[1:]]
    scores = glue_diag.analyze({"m": answers}, suite, resamples=100).scores
    assert scores.accuracy[0] == pytest.approx(1 - 1 / len(numbers))


@pytest.mark.parametrize("mark", ["-", "-1", "-1.0"])
def test_unlabelled_rows_keep_their_place_and_are_left_out_of_the_score(tmp_path, mark):
    suite = load(tmp_path, pairs("e", mark, "n", "c"))
    assert codes(suite) == ["unlabelled-rows"]
    answers = ["entailment", "entailment", "neutral", "contradiction"]
    overall = glue_diag.analyze({"m": answers}, suite, resamples=100).scores.iloc[0]
    assert (overall.n, overall.accuracy) == (3, 1)


def test_minus_one_is_a_class_when_the_manifest_lists_it(tmp_path):
    assert gold(load(tmp_path, pairs(1, -1, "-"), "labels = [-1, 1]")) == ["1", "-1", None]


@pytest.mark.parametrize(
    "data", ["premise\thypothesis\na\tb\nc\td\n", pairs(-1, -1), pairs("", "")]
)
def test_a_file_with_no_gold_loads_but_is_not_scored(tmp_path, data):
    suite = load(tmp_path, data)
    assert gold(suite) == [None, None]
    with pytest.raises(glue_diag.GlueDiagError, match="has no gold labels"):
        glue_diag.analyze({"m": ["neutral"] * 2}, suite)


def test_spellings_name_numbers_and_leave_rows_out(tmp_path):
    suite = load(tmp_path, pairs(2, 0, 1, "hidden"), NUMBERED + '\nhidden = "-"')
    assert gold(suite) == ["contradiction", "entailment", "neutral", None]


def test_the_golds_numbers_never_settle_a_models(tmp_path):
    with pytest.raises(glue_diag.GlueDiagError, match="labels="):
        glue_diag.analyze({"m": [2, 0, 1]}, load(tmp_path, pairs(2, 0, 1), NUMBERED))


def test_a_range_is_not_the_number_with_the_same_digits(tmp_path):
    assert sorted(load(tmp_path, pairs("1-2", "12")).labels) == ["1-2", "12"]


ALIKE = [("mW", "MW"), ("m2", "m²"), ("B-PER", "B_PER"), ("mw", "MW")]


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_spellings_taken_as_one_label_are_a_warning(tmp_path, one, other):
    (finding,) = load(tmp_path, pairs(one, other, "kW")).findings
    assert (finding.code, finding.severity) == ("merged-gold", "warning")
    assert repr(one) in finding.message
    assert repr(other) in finding.message


def test_numbers_and_nli_labels_merge_without_a_warning(tmp_path):
    assert codes(load(tmp_path, pairs(5, "5.0", 7))) == []
    assert codes(load(tmp_path, pairs("Neutral", *LABELS))) == []


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_labels_that_a_manifest_lists_stay_apart_in_predictions(tmp_path, one, other):
    manifest = f'labels = ["{one}", "{other}", "kW"]\ncolumns.attributes = "label"'
    suite = load(tmp_path, pairs(one, other, "kW", other), manifest)
    assert (suite.gold.tolist(), len(suite.slices)) == ([0, 1, 2, 1], 4)
    assert "merged-gold" not in codes(suite)
    answers = [other, one, "KW", other]
    assert glue_diag.analyze({"m": answers}, suite, resamples=100).scores.accuracy[0] == 0.5


def test_an_answer_that_could_be_either_of_two_labels_is_refused(tmp_path):
    suite = load(tmp_path, pairs("mw", "MW"), 'labels = ["mw", "MW"]')
    with pytest.raises(glue_diag.GlueDiagError, match="'Mw'"):
        glue_diag.analyze({"m": ["Mw", "MW"]}, suite)


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_replies_must_spell_one_of_two_alike_labels(tmp_path, one, other):
    suite = load(tmp_path, pairs(one, other, one, other), f'labels = ["{one}", "{other}"]')
    replies = [f"Answer: {one}", f"Answer: **{other}**", *[f"{one} or {other}"] * 2]
    analysis = glue_diag.analyze({"m": replies}, suite, extract=True, resamples=100)
    assert analysis.scores.accuracy[0] == 0.5


def test_spellings_that_differ_in_case_keep_their_meanings(tmp_path):
    suite = load(tmp_path, pairs("mW", "MW"), '[spellings]\nmW = "small"\nMW = "large"')
    assert gold(suite) == ["small", "large"]


def test_predictions_may_use_the_manifests_spellings(tmp_path):
    spellings = '[spellings]\noui = "Entailed"\nnon = "non-entailment"'
    suite = load(tmp_path, pairs("oui", "non"), spellings)
    assert glue_diag.analyze({"m": ["oui", "non"]}, suite, resamples=100).scores.accuracy[0] == 1


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0, 1, 2], ["numbered-labels"]),
        (["entailment", "neutral"], ["absent-label"]),
        ([*LABELS, "hidden"], ["doubtful-label"]),
        (["spam", "ham", "nan"], ["doubtful-label"]),
        (["spam", "ham", -100], ["doubtful-label"]),
        (["joy", "fear", "joy;fear"], ["doubtful-label"]),
        ([0.5, 3.25], ["doubtful-label"]),
        (["positive"] * 5 + ["negative", "postive"], ["doubtful-label"]),
    ],
)
def test_labels_that_may_not_be_meant_get_a_notice(tmp_path, labels, expected):
    assert codes(load(tmp_path, pairs(*labels))) == expected


@pytest.mark.parametrize(
    ("data", "manifest", "expected"),
    [
        (pairs("e", "n", ""), None, "line 4 has no gold label"),
        (pairs("e", "n", "N/A"), None, "line 4: the gold label 'N/A'"),
        (pairs("neutral", "entailmnt"), None, "Did you mean 'entailment'"),
        (pairs(*LABELS * 3, "<b>neutral</b>"), None, "line 11: the gold label '<b>neutral</b>'"),
        (pairs("neutral", "not_entailment"), None, "Use one set of labels"),
        (pairs("['a', 'b']", "['a']"), None, "line 2: the gold label is a list"),
        (pairs(1, -1), None, "with -1 if that is a class"),
        (pairs(0, 1), 'labels = ["no", "yes"]', '[spellings] in a manifest: 0 = "no"'),
        (pairs(*range(501)), None, "limit of 500 labels"),
        ("id\tlabel\n07\ta\n7\tb\n", None, "line 3 repeats the id '7' of line 2"),
        ("question\tn\nWhy?\t1\n", None, "no column of gold labels or of text"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_faulty_file_is_refused_with_the_place_and_the_remedy(tmp_path, data, manifest, expected):
    assert expected in refusal(tmp_path, data, manifest)


def test_unused_columns_are_named(tmp_path):
    (finding,) = load(tmp_path, "Pair ID,Gold-Label,genre\nx,a,1\ny,b,1\n").findings
    assert (finding.code, "not used: genre." in finding.message) == ("unused-columns", True)


def test_a_shuffled_pandas_index_gives_the_ids_and_a_notice(tmp_path):
    suite = load(tmp_path, ",label\n1,a\n0,b\n")
    assert (suite.ids, codes(suite)) == (["1", "0"], ["unnamed-ids"])
