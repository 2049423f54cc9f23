"""The official metrics and averages, against scikit-learn, SciPy and published figures."""

import csv
import io
import json
import shutil
from statistics import fmean

import pytest
from made_benchmark import (
    GLUE,
    SUPERGLUE,
    make_answers,
    make_truth,
    write_glue,
    write_glue_gold,
    write_superglue,
    write_superglue_gold,
    zip_of,
)
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

import glue_diag
from glue_diag.benchmark.tasks import benchmarks
from glue_diag.stats.task_metrics import overlap

QUICK = "--resamples", 300
TRUTH = make_truth(GLUE)
GOOD, WEAK = make_answers(GLUE, TRUTH, 0.85, 1), make_answers(GLUE, TRUTH, 0.45, 2)


@pytest.fixture
def gold(tmp_path):
    return write_glue_gold(tmp_path / "gold", TRUTH)


@pytest.fixture
def both(tmp_path):
    return write_glue(tmp_path / "good", GOOD), write_glue(tmp_path / "weak", WEAK)


def flat(tasks):
    return {(task, name): v for task, metrics in tasks.items() for name, v in metrics.items()}


def by_scikit_learn(answers):
    def of(metric, name, **options):
        return metric(TRUTH[name], answers[name], **options)

    tasks = {
        name: {"accuracy": of(accuracy_score, name)} for name in ("SST-2", "QNLI", "RTE", "WNLI")
    }
    for name in ("MRPC", "QQP"):
        tasks[name] = {
            "f1": of(f1_score, name, pos_label="1"),
            "accuracy": of(accuracy_score, name),
        }
    return tasks | {
        "CoLA": {"mcc": of(matthews_corrcoef, "CoLA")},
        "STS-B": {"pearson": of(pearsonr, "STS-B")[0], "spearman": of(spearmanr, "STS-B")[0]},
        "MNLI": {
            "matched": of(accuracy_score, "MNLI-m"),
            "mismatched": of(accuracy_score, "MNLI-mm"),
        },
    }


def mean_of(tasks):
    return sum(sum(task.values()) / len(task) for task in tasks.values()) / len(tasks)


def test_the_synthetic_submissions_give_the_expected_figures(run, reference):
    names, data = ("glue", "superglue"), reference / "data"
    folders = [data / f"submissions/{name}-dev-synthetic" for name in names]
    result = run(
        "benchmark", "score", *folders, "--gold", data / "benchmark", "-f", "json", *QUICK
    ).json
    for name, submission in zip(names, result["submissions"], strict=True):
        expected = json.loads((reference / f"expected/{name}-tasks.json").read_text())
        assert flat(submission["tasks"]) == pytest.approx(flat(expected["tasks"]), abs=1e-9)
        assert submission["overall"] == pytest.approx(expected["overall"], abs=1e-9)
    sizes = {score["slice"]: (score["n"], score["families"]) for score in result["scores"]}
    assert (sizes["MRPC"], sizes["CoLA"], sizes["MultiRC"]) == (
        (408, 408),
        (1043, 1043),
        (4848, 83),
    )
    assert all(score["low"] < score["value"] < score["high"] for score in result["scores"])
    assert result["comparisons"] == []
    assert {f["code"] for f in result["findings"]} == {"withdrawn-release", "gold-size"}


def test_the_average_gives_every_published_score():
    rows = [row for benchmark in benchmarks() for row in benchmark.published]
    assert len(rows) == 12
    for row in rows:
        average = fmean(fmean(task.values()) for task in row.tasks.values())
        assert average == pytest.approx(row.overall, abs=0.000501), row.name


def test_the_published_rows_are_those_of_the_sources(reference):
    lines = (reference / "facts.md").read_text(encoding="utf-8").splitlines()
    printed = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    for benchmark in benchmarks():
        for row in benchmark.published:
            (cells,) = (c for c in printed if c[:1] == [row.name] and len(c) == len(row.tasks) + 2)
            numbers = [float(part) / 100 for cell in cells[1:] for part in cell.split("/")]
            assert [*flat(row.tasks).values(), row.overall] == numbers


def test_glue_agrees_with_scikit_learn_and_scipy(gold, both):
    submissions = glue_diag.score_benchmark(both, gold, resamples=100).submissions
    for submission, answers in zip(submissions, (GOOD, WEAK), strict=True):
        expected = by_scikit_learn(answers)
        assert flat(submission["tasks"]) == pytest.approx(flat(expected), abs=1e-12)
        assert submission["overall"] == pytest.approx(mean_of(expected), abs=1e-12)


def test_superglue_counts_options_and_questions_and_resamples_passages(tmp_path):
    truth = make_truth(SUPERGLUE)
    answers = make_answers(SUPERGLUE, truth)
    scores = glue_diag.score_benchmark(
        write_superglue(tmp_path / "a", answers),
        write_superglue_gold(tmp_path / "gold", truth),
        resamples=100,
    )
    tasks = scores.submissions[0]["tasks"]
    options = truth["MultiRC"], answers["MultiRC"]
    whole = [options[0][i : i + 3] == options[1][i : i + 3] for i in range(0, 60, 3)]
    assert tasks["MultiRC"] == pytest.approx({"f1a": f1_score(*options), "em": sum(whole) / 20})
    assert tasks["CB"]["f1"] == pytest.approx(f1_score(truth["CB"], answers["CB"], average="macro"))
    for name in ("BoolQ", "COPA", "RTE", "WiC", "WSC"):
        assert tasks[name] == pytest.approx(
            {"accuracy": accuracy_score(truth[name], answers[name])}
        )
    families = scores.scores.groupby("slice").families.max()
    assert (families["MultiRC"], families["ReCoRD"], families["CB"]) == (5, 30, 60)


@pytest.mark.parametrize(
    ("answer", "right", "expected"),
    [
        ("The U.S.", ["US"], (1, 1)),
        ("New York", ["NYC", "New York City"], (0.8, 0)),
        ("york new", ["New York"], (1, 0)),
        ("Bora", ["Bora Bora"], (2 / 3, 0)),
        ("Theodore", ["odore"], (0, 0)),
        ("O’Neil", ["O'Neil"], (0, 0)),
        ("", ["Lee"], (0, 0)),
    ],
)
def test_record_compares_normalised_tokens(answer, right, expected):
    assert overlap(answer, right) == pytest.approx(expected)


def test_a_pair_is_compared_on_every_row_of_the_table(run, gold, both):
    result = run("benchmark", "score", *both, "--gold", gold, "-f", "json", *QUICK).json
    rows = {(c["level"], c["slice"], c["metric"]): c for c in result["comparisons"]}
    assert len(rows) == len(result["scores"]) / 2 == 18
    overall = rows["overall", "GLUE score", "mean"]
    delta = mean_of(by_scikit_learn(WEAK)) - mean_of(by_scikit_learn(GOOD))
    assert (overall["model"], overall["baseline"], overall["verdict"]) == ("weak", "good", "worse")
    assert overall["low"] < overall["delta"] == pytest.approx(delta)
    assert overall["delta"] < overall["high"] < 0
    rte = list(zip(TRUTH["RTE"], GOOD["RTE"], WEAK["RTE"], strict=True))
    assert rows["task", "RTE", "accuracy"]["fixed"] == sum(a != t == b for t, a, b in rte)
    assert rows["task", "RTE", "accuracy"]["broken"] == sum(a == t != b for t, a, b in rte)
    smallest = min((c for key, c in rows.items() if key[0] == "task"), key=lambda c: c["p"])
    assert smallest["p_adjusted"] == pytest.approx(9 * smallest["p"])


def test_other_submissions_change_no_score_and_the_baseline_no_p(gold, both, tmp_path):
    def scored(*paths, **options):
        return glue_diag.score_benchmark(paths, gold, resamples=200, **options)

    copy = zip_of(both[0], tmp_path / "copy.zip")
    alone, three = scored(both[1]), scored(*both, copy, baseline="weak", all_pairs=True)
    assert three.scores[three.scores.model == "weak"].reset_index(drop=True).equals(alone.scores)
    pairs = dict(list(three.comparisons.groupby(["baseline", "model"])))
    assert set(pairs) == {("weak", "good"), ("weak", "copy"), ("good", "copy")}
    assert list(pairs["weak", "good"].p) == list(scored(*both).comparisons.p)
    same = pairs["good", "copy"]
    assert (set(same.delta), set(same.p), set(same.verdict)) == ({0}, {1}, {"unclear"})


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
def test_missing_tasks_give_a_partial_mean_and_never_the_score(run, gold, both, format):
    (both[0] / "MNLI-mm.tsv").unlink()
    shutil.rmtree(gold / "WNLI")
    result = run("benchmark", "score", both[0], "--gold", gold, "-f", format, *QUICK)
    expected = {t: m for t, m in by_scikit_learn(GOOD).items() if t not in ("MNLI", "WNLI")}
    assert "it has no MNLI-mm.tsv" in result.err
    assert "no gold for WNLI" in result.err
    assert "Partial mean" in result.out
    assert not [
        line for line in result.out.splitlines() if line.lstrip("| ").startswith("GLUE score")
    ]
    if format == "json":
        (submission,) = result.json["submissions"]
        assert (submission["overall"], submission["missing"]) == (None, ["MNLI", "WNLI"])
        assert submission["partial_mean"] == pytest.approx(mean_of(expected))
        assert list(submission["tasks"]["MNLI"]) == ["matched"]
        assert "overall" not in {score["level"] for score in result.json["scores"]}
    elif format != "csv":
        assert f"{100 * mean_of(expected):.1f}" in result.out


def test_a_partial_submission_is_compared_on_the_tasks_that_both_have(run, gold, both):
    (both[1] / "CoLA.tsv").unlink()
    result = run("benchmark", "score", *both, "--gold", gold, "-f", "json", *QUICK).json
    good, weak = (
        mean_of({task: m for task, m in by_scikit_learn(answers).items() if task != "CoLA"})
        for answers in (GOOD, WEAK)
    )
    first = result["comparisons"][0]
    assert (first["level"], first["delta"]) == ("partial", pytest.approx(weak - good))


def test_the_library_and_the_csv_have_the_rows_of_the_json(run, gold, both):
    arguments = "benchmark", "score", *both, "--gold", gold, *QUICK
    printed = run(*arguments, "-f", "json").json
    scores = glue_diag.score_benchmark({"good": both[0], "weak": WEAK}, gold, resamples=300)
    for name in ("scores", "comparisons"):
        frame = getattr(scores, name)
        assert frame.astype(object).where(frame.notna(), None).to_dict("records") == printed[name]
    assert (scores.submissions, scores.signature) == (printed["submissions"], printed["signature"])
    rows = list(csv.DictReader(io.StringIO(run(*arguments, "-f", "csv").out)))
    assert [float(row["value"]) for row in rows] == [s["value"] for s in printed["scores"]]
    deltas = [float(row["delta"]) for row in rows if row["delta"]]
    assert deltas == [c["delta"] for c in printed["comparisons"]]


@pytest.mark.parametrize(
    ("format", "written"),
    [("table", r"a_b|<i>\x1b"), ("markdown", r"a_b\|&lt;i&gt;"), ("latex", r"a\_b")],
)
def test_a_name_stays_text(run, gold, both, format, written):
    files = f"a_b|<i>\x1b={both[0]}/RTE.tsv", both[1] / "RTE.tsv"
    result = run("benchmark", "score", *files, "--gold", gold, "-f", format, *QUICK)
    assert written in result.out
    assert "\x1b" not in result.out


def test_the_terminal_table_fits_80_columns(run, gold, both):
    names = [f"a-long-name-of-run-{number}={both[number % 2]}" for number in range(3)]
    *lines, _signature = run("benchmark", "score", *names, "--gold", gold, *QUICK).out.splitlines()
    assert max(map(len, lines)) <= 80
    value = f"{100 * mean_of(by_scikit_learn(GOOD)):.1f}"
    assert (
        "".join(line for line in lines if line.startswith("GLUE score")).count(f" {value}  ") == 2
    )
    assert "…" not in "".join(lines)


def test_strict_refuses_a_warning(run, gold, both):
    result = run("benchmark", "score", both[0] / "RTE.tsv", "--gold", gold, "--strict")
    assert (result.code, result.out) == (2, "")
    assert "[gold-size]" in result.err
