"""Every outcome, exit code and output of the gate."""

import pytest
from spoilt import phenomena, spoil

import glue_diag

from made import gold_of, noisy, noisy_frame, write_answers, write_rows


@pytest.fixture(scope="module")
def released(companion):
    return noisy(companion, 0.85)


@pytest.fixture
def gate(run, shared_analyses, companion, released, tmp_path):
    def invoke(candidate, *options, baseline=released):
        write_answers(tmp_path / "old.tsv", companion, baseline)
        write_answers(tmp_path / "new.tsv", companion, candidate)
        fixed = "--suite", "companion", "--resamples", 1000
        return run("gate", "old.tsv", "new.tsv", *fixed, *options)

    return invoke


@pytest.fixture(scope="module")
def slightly_worse(companion, released):
    return spoil(companion, released, range(0, len(companion), 25))


@pytest.fixture(scope="module")
def sound(companion):
    """Right on all but one category. A perfect file would be taken for the gold itself."""
    return spoil(companion, gold_of(companion), companion.find_slice("Logic").rows[::2])


@pytest.fixture(scope="module")
def sound_phenomena(companion):
    return [part for part in phenomena(companion) if part.category != "Logic"]


def failed(outcome):
    return [comparison["slice"] for comparison in outcome.json["failed"]]


@pytest.mark.parametrize("accuracy", [0.85, 0.95], ids=["same", "better"])
def test_no_drop_passes(gate, companion, accuracy):
    outcome = gate(noisy(companion, accuracy))
    assert outcome.code == 0
    assert "Gate passed: new against old, margin 5.0 R3 (--margin 0.05)" in outcome.out
    assert outcome.out.splitlines()[-1].startswith("glue-diag ")


def test_a_clear_drop_fails_even_if_unclear_is_allowed(gate, companion):
    outcome = gate(noisy(companion, 0.7), "--allow-unclear", "-f", "json")
    assert (outcome.code, outcome.json["outcome"], failed(outcome)[0]) == (1, "fail", "All")
    assert [c["level"] for c in outcome.json["tested"]] == ["overall"] + ["category"] * 4


def test_a_drop_near_the_margin_is_unclear_and_names_the_margin_that_passes(gate, slightly_worse):
    outcome = gate(slightly_worse, "-f", "json")
    needed = outcome.json["smallest_margin"]
    assert (outcome.code, outcome.json["tested"][0]["verdict"]) == (3, "worse")
    assert outcome.json["reasons"][0].endswith(f"would pass is --margin {needed}.")
    assert gate(slightly_worse, "--margin", needed).code == 0
    assert gate(slightly_worse, "--margin", needed - 0.001).code == 3
    assert gate(slightly_worse, "--margin", 0.01).code == 1


def test_allow_unclear_changes_the_exit_code_and_not_the_words(gate, slightly_worse):
    outcome = gate(slightly_worse, "--allow-unclear")
    assert outcome.code == 0
    assert "Gate unclear" in outcome.out


def test_a_category_can_fail_while_the_overall_score_rises(gate, companion):
    rows = companion.find_slice("Logic").rows[::3]
    outcome = gate(spoil(companion, gold_of(companion), rows), "-f", "json")
    assert outcome.json["tested"][0]["delta"] > 0
    assert (outcome.code, failed(outcome)) == (1, ["Logic"])


def test_a_slice_is_tested_only_if_it_is_asked_for(gate, companion, released):
    part = phenomena(companion)[-1]
    candidate, options = spoil(companion, released, part.rows[2:]), ("--max-loss", 1, "-f", "json")
    assert gate(candidate, "--margin", 0.5, *options).code == 0
    outcome = gate(candidate, "--margin", 0.5, "--slice", part.name, *options)
    assert (outcome.code, failed(outcome)) == (1, [part.name])
    assert outcome.json["failed"][0]["p_adjusted"] == outcome.json["failed"][0]["p"]


def test_losing_half_of_a_phenomenon_fails_without_a_test(gate, companion, sound, sound_phenomena):
    part = sound_phenomena[0]
    half = (len(part.rows) + 1) // 2

    def losing(count, *options):
        return gate(spoil(companion, sound, part.rows[:count]), *options, baseline=sound)

    outcome = losing(half, "-f", "json")
    assert outcome.code == 1
    assert outcome.json["reasons"] == [
        f"{part.name} loses {half} of its {len(part.rows)} rows, net."
    ]
    assert losing(half - 1).code == losing(half, "--max-loss", 0.9).code == 0


def test_rows_that_are_fixed_offset_those_that_are_lost(gate, companion, sound, sound_phenomena):
    rows = sound_phenomena[0].rows
    baseline, candidate = (spoil(companion, sound, part) for part in (rows[1::2], rows[::2]))
    assert gate(candidate, baseline=baseline).code == 0


def test_markdown_has_the_drops_and_the_broken_rows_of_the_failed_slice_first(
    gate, companion, sound, sound_phenomena
):
    part = sound_phenomena[-1]
    outcome = gate(spoil(companion, sound, {0, *part.rows}), "-f", "markdown", baseline=sound)
    drops, broken = outcome.out.split("Largest drops")[1].split("<details>")
    assert outcome.out.startswith("## Gate failed: new against old")
    assert part.name in drops
    assert f"Broken rows: 20 of {len(part.rows) + 1}" in broken
    assert companion.ids[part.rows[0]] in broken.replace("\\", "")
    assert companion.ids[0] not in broken.replace("\\", "")
    assert "resamples: 1000" in outcome.out.splitlines()[-1]


def test_markdown_lists_the_untested_slices_and_keeps_text_as_text(run, tmp_path):
    tags = ["tiny"] * 4 + ["uniform"] * 10 + ["large"] * 26
    gold = ["yes" if tag == "uniform" or i % 2 else "no" for i, tag in enumerate(tags)]
    rows = [(f"<b>{i}</b> | x", *row) for i, row in enumerate(zip(gold, tags, strict=True))]
    write_rows(tmp_path / "suite.tsv", ["premise", "label", "phenomenon"], rows)
    for name, answers in (("old", gold), ("new", [*gold[:-1], "no"])):
        write_rows(tmp_path / f"{name}.tsv", ["index", "prediction"], enumerate(answers))
    text = run("gate", "old.tsv", "new.tsv", "--suite", "suite.tsv", "-f", "markdown").out
    assert "Too small to test: tiny." in text
    assert "Not tested, since every gold label is the same: uniform." in text
    assert "Broken rows: 1 of 1" in text
    assert "<b>" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--margin", 5), "5 points are 0.05"),
        (("--margin", -0.1), "--margin is -0.1"),
        (("--margin", "nan"), "--margin is nan"),
        (("--max-loss", 50), "half is 0.5"),
        (("--max-loss", 0), "--max-loss is 0"),
        (("--slice", "Negatoin"), "no slice named"),
        (("--metric", "r3", "--metric", "accuracy"), "tests one metric"),
    ],
)
def test_a_bad_option_is_exit_2(gate, released, options, message):
    outcome = gate(released, *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_warning_about_either_file_is_exit_2(gate, companion, released):
    constant = ["neutral"] * len(companion)
    for outcome in (gate(constant, "--allow-unclear"), gate(released, baseline=constant)):
        assert (outcome.code, outcome.out) == (2, "")
        assert "does not judge a doubtful file" in outcome.err


def test_in_the_library_only_a_pass_is_true(companion, released, slightly_worse):
    analysis = glue_diag.analyze({"old": released, "new": slightly_worse}, companion, resamples=200)
    decisions = [glue_diag.gate(analysis, margin=margin) for margin in (0, 0.05, 0.2)]
    assert [decision.outcome for decision in decisions] == ["fail", "unclear", "pass"]
    assert list(map(bool, decisions)) == [False, False, True]


def test_the_library_refuses_one_model_and_a_partial_candidate(companion, released):
    alone = glue_diag.analyze({"old": released}, companion, resamples=100)
    with pytest.raises(glue_diag.GlueDiagError, match="compares two models, and was given 1"):
        glue_diag.gate(alone)
    runs = {"old": released, "new": noisy_frame(companion, 0.85)[:900]}
    with pytest.raises(glue_diag.GlueDiagError, match="Not every row is answered by new"):
        glue_diag.gate(glue_diag.analyze(runs, companion, partial=True, resamples=100))


@pytest.mark.parametrize(
    ("rows", "reason"), [(2, "There is no overall interval"), (4, "No margin would pass")]
)
def test_a_tiny_suite_is_unclear_and_no_margin_is_offered(tmp_path, rows, reason):
    gold = ["yes", "no"] * (rows // 2)
    suite = write_rows(tmp_path / "suite.tsv", ["id", "label"], enumerate(gold))
    runs = {"old": gold, "new": ["no", "yes", *gold[2:]]}
    decision = glue_diag.gate(glue_diag.analyze(runs, suite, resamples=1000))
    assert (decision.outcome, decision.smallest_margin) == ("unclear", None)
    assert reason in decision.reasons[0]


def test_wrong_answers_that_keep_the_parity_fail_on_accuracy(run, tmp_path):
    gold = ["yes" if row % 4 < 2 else "no" for row in range(400)]
    write_rows(tmp_path / "pairs.tsv", ["id", "label"], enumerate(gold))
    manifest = 'file = "pairs.tsv"\npairs = "adjacent"\nmetrics = ["parity", "accuracy", "mcc"]\n'
    (tmp_path / "pairs.toml").write_text(manifest)
    other = {"yes": "no", "no": "yes"}
    for name, wrong in (("old", 8), ("new", 120)):
        answers = [*map(other.get, gold[:wrong]), *gold[wrong:]]
        write_rows(tmp_path / f"{name}.tsv", ["id", "prediction"], enumerate(answers))
    options = "--suite", "pairs.toml", "--resamples", 1000
    worse = run("gate", "old.tsv", "new.tsv", *options, "-f", "json")
    assert [(c["metric"], c["delta"]) for c in worse.json["tested"]] == [
        ("parity", 0),
        ("accuracy", pytest.approx(-112 / 400)),
    ]
    assert (worse.code, [c["metric"] for c in worse.json["failed"]]) == (1, ["accuracy"])
    better = run("gate", "new.tsv", "old.tsv", *options)
    assert (better.code, "Δ Parity" in better.out, "Δ Accuracy" in better.out) == (0, True, True)
    assert run("gate", "old.tsv", "new.tsv", *options, "--metric", "parity,mcc").code == 2


def test_the_library_does_not_judge_one_of_several_metrics(companion, released):
    runs = {"old": released, "new": released}
    analysis = glue_diag.analyze(runs, companion, metric=["r3", "accuracy"], resamples=100)
    with pytest.raises(glue_diag.GlueDiagError, match="tests one metric, and was given 2"):
        glue_diag.gate(analysis)


def test_too_few_resamples_for_the_confidence_are_refused_with_the_number_needed(companion):
    runs = {"old": noisy(companion, 0.8), "new": noisy(companion, 0.8, 1)}
    analysis = glue_diag.analyze(runs, companion, confidence=0.999, resamples=100)
    assert [f.code for f in analysis.findings if f.severity == "warning"] == ["few-resamples"]
    with pytest.raises(glue_diag.GlueDiagError, match="resamples=2000 "):
        glue_diag.gate(analysis)
    # Four categories need p = 0.001 / 4, and the smallest p is 1 / (resamples + 1).
    analysis = glue_diag.analyze(runs, companion, confidence=0.999, resamples=2000)
    with pytest.raises(glue_diag.GlueDiagError, match="resamples=3999 "):
        glue_diag.gate(analysis)
