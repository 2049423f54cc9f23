"""Intervals, verdicts, seeds and behaviour, as a user gets them."""

import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef

import glue_diag

from made import gold_of, noisy, noisy_frame, write_answers, write_rows

FEW = 1000
"""Resamples: enough for 33 phenomena to pass Holm's correction."""


def analyze(suite, runs, **options):
    return glue_diag.analyze(runs, suite, **{"resamples": FEW} | options)


def seed_files(folder, suite, name, seeds):
    return [write_answers(folder / f"{name}{i}.tsv", suite, s) for i, s in enumerate(seeds)]


@pytest.fixture(scope="module")
def models(companion):
    accuracies = {"good": 0.8, "twin": 0.8, "poor": 0.55}
    return {name: noisy(companion, accuracies[name], i) for i, name in enumerate(accuracies)}


@pytest.fixture(scope="module")
def three(companion, models):
    return analyze(companion, models)


def test_a_model_against_itself_has_p_of_one_everywhere(companion, models):
    runs = {"a": models["good"], "b": models["good"]}
    found = analyze(companion, runs, metric="r3,accuracy,macro_f1", resamples=100).comparisons
    assert len(found) == 3 * len(companion.slices)
    assert (found[["p", "p_adjusted"]] == 1).all(axis=None)
    assert (found[["delta", "fixed", "broken"]] == 0).all(axis=None)
    assert set(found.verdict) == {"unclear"}


def test_every_score_and_difference_lies_in_an_interval(three):
    for table, value in ((three.scores, "value"), (three.comparisons, "delta")):
        assert (table[value].between(table.low, table.high) & (table.low < table.high)).all()


def test_holms_correction_is_within_one_pair_and_level_and_decides_the_verdict(three):
    found = three.comparisons
    for _, level in found.groupby(["model", "level"]):
        assert level.p_adjusted.min() == pytest.approx(min(1, len(level) * level.p.min()))
    assert ((found.verdict != "unclear") == (found.p_adjusted <= 0.05)).all()
    assert found[found.slice == "All"].verdict.tolist() == ["unclear", "worse"]


def test_fixed_and_broken_count_the_rows_that_changed(companion, models, three):
    before, after = (np.equal(models[name], gold_of(companion)) for name in ("good", "poor"))
    overall = three.comparisons.set_index(["model", "slice"]).loc["poor", "All"]
    assert (overall.fixed, overall.broken) == ((after & ~before).sum(), (before & ~after).sum())


def test_the_baseline_and_the_pairs_can_be_chosen(companion, models):
    found = analyze(companion, models, baseline="poor", all_pairs=True, resamples=100).comparisons
    assert found[found.slice == "All"][["baseline", "model", "verdict"]].to_numpy().tolist() == [
        ["poor", "good", "better"],
        ["poor", "twin", "better"],
        ["good", "twin", "unclear"],
    ]


def test_adding_a_model_changes_no_other_figure(companion, models, three):
    two = analyze(companion, {name: models[name] for name in ("good", "poor")})
    for fewer, more in ((two.scores, three.scores), (two.comparisons, three.comparisons)):
        assert fewer.equals(more[more.model != "twin"].reset_index(drop=True))


def test_the_order_of_a_suites_rows_changes_no_figure(companion, models, tmp_path):
    def scores(order):
        rows = np.array([*companion.texts.values(), gold_of(companion)]).T[order]
        suite = write_rows(tmp_path / "suite.csv", ["premise", "hypothesis", "label"], rows, ",")
        found = analyze(suite, {"m": np.array(models["good"])[order].tolist()}).scores
        return found[["value", "low", "high"]].to_numpy().tolist()

    rows = np.arange(len(companion))
    assert scores(rows) == scores(np.random.default_rng(0).permutation(rows))


def test_the_same_command_gives_the_same_bytes(companion, models, tmp_path):
    files = seed_files(tmp_path, companion, "m", models.values())
    command = [sys.executable, "-m", "glue_diag", "score", *files, "--suite", "companion"]
    command += ["--format", "json", "--resamples", "200"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": salt}) for salt in "12"
    )
    assert first == second


def test_the_random_seed_moves_the_intervals_a_little_and_the_scores_not_at_all(companion, models):
    one, other = (analyze(companion, {"m": models["good"]}, seed=seed).scores for seed in (0, 1))
    assert one.value.equals(other.value)
    assert 0 < abs(one.low[0] - other.low[0]) < 0.01


def test_a_higher_confidence_widens_every_interval(companion, models):
    runs = {"m": models["poor"]}
    narrow, wide = (analyze(companion, runs, confidence=share).scores for share in (0.8, 0.99))
    assert ((wide.low < narrow.low) & (narrow.high < wide.high)).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("resamples", 99),
        ("resamples", 1e4),
        ("seed", -1),
        ("confidence", 95),
        ("confidence", np.nan),
    ],
)
def test_a_setting_out_of_range_is_refused(companion, models, name, value):
    with pytest.raises(glue_diag.GlueDiagError, match=f"{name}= is {value}"):
        analyze(companion, models, **{name: value})


def test_a_group_scores_the_mean_of_its_seeds_with_a_wider_interval(companion, models, tmp_path):
    seed_files(tmp_path, companion, "seed", models.values())
    found = analyze(companion, {"group": str(tmp_path / "seed*.tsv"), "one": models["twin"]}).scores
    group, one = found[found.slice == "All"].itertuples()
    each = [matthews_corrcoef(gold_of(companion), answers) for answers in models.values()]
    assert group.seeds == pytest.approx(each)
    assert (group.value, group.sd) == pytest.approx((np.mean(each), np.std(each, ddof=1)))
    assert group.high - group.low > 3 * (one.high - one.low)


def test_one_file_passed_five_times_narrows_nothing(companion, models, three, tmp_path):
    copies = seed_files(tmp_path, companion, "copy", [models["good"]] * 5)
    five = analyze(companion, models | {"good": copies})
    for name, columns in (("scores", ["p_below_chance"]), ("comparisons", ["p"])):
        once, again = (getattr(each, name)[["low", "high", *columns]] for each in (three, five))
        assert once.equals(again)


def test_copies_within_a_group_narrow_nothing_either(companion, models, tmp_path):
    seeds = [models["good"], models["twin"]]
    two = analyze(companion, {"m": seed_files(tmp_path, companion, "a", seeds)}).scores
    six = analyze(companion, {"m": seed_files(tmp_path, companion, "b", seeds * 3)}).scores
    assert six[["low", "high"]].to_numpy() == pytest.approx(two[["low", "high"]].to_numpy())


@pytest.mark.parametrize(
    ("accuracies", "verdict"), [((0.69, 0.7, 0.71), "worse"), ((0.5, 0.7, 0.9), "unclear")]
)
def test_a_gap_counts_only_if_the_seeds_agree(companion, models, tmp_path, accuracies, verdict):
    seeds = [noisy(companion, accuracy, 10 + i) for i, accuracy in enumerate(accuracies)]
    runs = {"good": models["good"], "group": seed_files(tmp_path, companion, "seed", seeds)}
    overall = analyze(companion, runs).comparisons.iloc[0]
    assert (overall.delta < -0.1, overall.verdict) == (True, verdict)


def test_the_two_directions_are_counted_pair_by_pair(tmp_path):
    names = {"E": "entailment", "N": "neutral", "C": "contradiction"}
    gold_and_answers = ["EN EN", "EN EE", "NE NN", "CC CN", "EE CC", "NN EC", "CC CC"]
    rows, answers = [("unpaired", "row", "neutral")], ["contradiction"]
    for i, (gold, given) in enumerate(map(str.split, gold_and_answers)):
        rows += [(f"a{i}", f"b{i}", names[gold[0]]), (f"b{i}", f"a{i}", names[gold[1]])]
        answers += [names[letter] for letter in given]
    suite = write_rows(tmp_path / "suite.tsv", ["premise", "hypothesis", "label"], rows)
    (found,) = analyze(suite, {"m": answers}).consistency.itertuples()
    assert (found.pairs, found.both_right, found.both_right_share) == (7, 2, 2 / 7)
    assert (found.one_way_contradictions, found.label_changes, found.same_answer) == (2, 3, 2)


def test_calibration_is_for_the_models_with_probabilities_overall_and_by_category(companion):
    frame = noisy_frame(companion, 0.7)
    found = analyze(companion, {"with": frame, "without": noisy(companion, 0.7)}).calibration
    assert set(found.model) == {"with"}
    assert found.level.tolist() == ["overall"] + ["category"] * 4
    rows = companion.find_slice("Logic").rows
    on_gold = frame.filter(like="p_").to_numpy()[rows, companion.gold[rows]]
    assert found.set_index("slice").log_loss["Logic"] == pytest.approx(-np.log(on_gold).mean())


def test_threads_change_no_number(monkeypatch, companion):
    from glue_diag.analysis import scoring

    runs = {name: noisy(companion, 0.7, seed) for seed, name in enumerate("ab")}
    alone = glue_diag.analyze(runs, companion, resamples=500)
    monkeypatch.setattr(scoring, "_MANY_FAMILIES", 0)
    threaded = glue_diag.analyze(runs, companion, resamples=500)
    assert threaded.scores.equals(alone.scores)
    assert threaded.comparisons.equals(alone.comparisons)
