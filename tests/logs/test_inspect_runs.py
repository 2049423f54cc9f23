"""What Inspect AI records of a whole run: retries, invalidation, the headline and its figures."""

import pytest

from glue_diag import GlueDiagError, analyze

from made_logs import inspect_log, inspect_sample

INVALID = {"invalidation": {"author": "me", "reason": "The answer leaked."}}


def scored(*paths, **options):
    return analyze(list(paths), resamples=100, **options)


def codes(analysis, severity="warning"):
    return [finding.code for finding in analysis.findings if finding.severity == severity]


def samples(values):
    return [inspect_sample(*each) for each in enumerate(values)]


def attempt(path, values, status, hour, id="one"):
    spec = {"task_id": id, "created": f"2026-01-01T{hour:02}:00:00+00:00"}
    return inspect_log(path, samples(values), spec=spec, status=status)


@pytest.mark.parametrize(
    ("status", "values", "id"),
    [("error", "I", "one"), ("started", "", "one"), ("cancelled", "II", "run by hand")],
)
def test_a_failed_attempt_gives_way_to_the_one_that_finished(tmp_path, status, values, id):
    attempt(tmp_path / "first.json", values, status, 1, id)
    attempt(tmp_path / "again.json", "CCCI", "success", 2)
    analysis = scored(tmp_path, strict=True)
    assert analysis.scores.value.tolist() == [0.75]
    assert "first.json" in next(f.message for f in analysis.findings if f.code == "superseded-log")


def test_a_failed_attempt_is_not_a_seed(tmp_path):
    attempt(tmp_path / "1.json", "II", "error", 1)
    attempt(tmp_path / "2.json", "CI", "success", 2)
    attempt(tmp_path / "3.json", "CC", "success", 3, "two")
    assert scored(f"m={tmp_path}/*.json").scores.seeds[0] == [0.5, 1]
    with pytest.raises(GlueDiagError, match=r"run twice: .*2\.json and .*3\.json"):
        scored(tmp_path)


def test_an_older_run_stands_in_for_a_failed_one_with_a_warning(tmp_path):
    attempt(tmp_path / "old.json", "CI", "success", 1)
    attempt(tmp_path / "new.json", "C", "error", 2, "two")
    assert codes(scored(tmp_path)) == ["superseded-log"]


def test_a_run_on_other_items_stands_in_for_a_failed_one_with_a_warning(tmp_path):
    other_subject = [inspect_sample(0, "C", input="A question of anatomy")]
    inspect_log(tmp_path / "anatomy.json", other_subject, spec={"task_id": "two"}, status="error")
    attempt(tmp_path / "virology.json", "CI", "success", 2)
    assert codes(scored(tmp_path)) == ["superseded-log"]


def test_where_no_attempt_finished_the_last_is_scored_with_a_warning(tmp_path):
    attempt(tmp_path / "b.json", "I", "error", 1)
    attempt(tmp_path / "a.json", "IC", "error", 2)
    analysis = scored(tmp_path)
    assert (analysis.scores.value[0], codes(analysis)) == (0.5, ["unfinished-log"])


def test_invalidated_samples_are_left_out_until_they_are_retried(tmp_path):
    first = [*samples("CI"), inspect_sample(2, "C", **INVALID)]
    inspect_log(tmp_path / "first.json", first, spec={"task_id": "one"})
    analysis = scored(tmp_path)
    assert analysis.scores[["n", "value"]].values.tolist() == [[2, 0.5]]
    assert "invalidated" in codes(analysis)
    attempt(tmp_path / "again.json", "CII", "success", 2)
    assert scored(tmp_path, strict=True).scores.value[0] == 1 / 3


def test_a_log_that_is_all_invalidated_is_refused(tmp_path):
    with pytest.raises(GlueDiagError, match="only invalidated"):
        scored(inspect_log(tmp_path / "m.json", [inspect_sample(0, "C", **INVALID)]))


@pytest.mark.parametrize(("reducer", "value", "n"), [("mean", 0.5, 2), ("max", 1, 1)])
def test_an_invalidated_epoch_is_in_no_items_score(tmp_path, reducer, value, n):
    epochs = [inspect_sample(0, "C", **INVALID), inspect_sample(0, "I", epoch=2)]
    epochs += [inspect_sample(1, "C"), inspect_sample(1, "C", epoch=2)]
    made = [{"sample_id": 0, "value": {"mean": 0.5, "max": 1}[reducer]}]
    reductions = [{"scorer": "choice", "reducer": reducer, "samples": made}]
    scores = scored(inspect_log(tmp_path / "m.json", epochs, reductions=reductions)).scores
    assert (scores.value[0], scores.n[0]) == (value, n)


@pytest.mark.parametrize(
    ("headline", "metric"),
    [
        ({"scorer": "judge", "score": "judge"}, "judge"),
        ({"scorer": "parts", "score": "strict"}, "parts:strict"),
        (None, "choice"),
    ],
)
def test_the_headline_is_the_default_metric(tmp_path, headline, metric):
    values = {"parts": {"loose": "C", "strict": "I"}, "choice": "C", "judge": "P"}
    sample = inspect_sample(0, "C", scores={name: {"value": v} for name, v in values.items()})
    log = inspect_log(tmp_path / "m.json", [sample], results={"scores": [], "headline": headline})
    assert scored(log, strict=True).scores.metric[0] == metric
    assert scored(log, metric="accuracy").scores.metric[0] == "choice"


def test_the_headline_picks_the_reducer(tmp_path):
    epochs = [inspect_sample(0, "C"), inspect_sample(0, "I", epoch=2)]
    reductions = [
        {"scorer": "choice", "reducer": reducer, "samples": [{"sample_id": 0, "value": value}]}
        for reducer, value in (("mean", 0.5), ("max", "C"))
    ]
    results = {"headline": {"scorer": "choice", "score": "choice", "reducer": "max"}}
    log = inspect_log(tmp_path / "m.json", epochs, reductions=reductions, results=results)
    assert scored(log).scores.value[0] == 1


def grouped(name, value, inner="accuracy", **params):
    params |= {"metric": {"type": "metric", "name": inner}, "group_key": "topic"}
    return {"name": name, "group": "grouped", "value": value, "params": params}


def plain(name, value):
    return {"name": name, "value": value, "params": {}}


@pytest.mark.parametrize(
    ("metrics", "differs"),
    [
        ([grouped("all", 0.5), grouped("a", 1), grouped("b", 0)], True),
        ([grouped("macro", 0.5, all_label="macro"), plain("accuracy", 0.75)], True),
        ([plain("stderr", 0.25), plain("my_package/weighted", 0.6)], True),
        ([grouped("all", 0.75), grouped("a", 1), grouped("b", 0)], False),
        ([grouped("a", 1, all=False), grouped("b", 0, all=False)], False),
        ([grouped("all", 0.25, "stderr"), plain("refusals", 0), plain("mean", 0.75)], False),
    ],
)
def test_the_recorded_figure_is_checked_whatever_its_name(tmp_path, metrics, differs):
    score = {"name": "choice", "scorer": "choice", "metrics": {m["name"]: m for m in metrics}}
    headline = {"scorer": "choice", "score": "choice", "metric": metrics[0]["name"]}
    results = {"scores": [score], "headline": headline}
    analysis = scored(inspect_log(tmp_path / "m.json", samples("CCCI"), results=results))
    assert ("harness-differs" in codes(analysis)) == differs


def test_a_figure_for_one_part_of_a_score_is_checked_against_that_part(tmp_path):
    metric = plain("aggregate", 0.5) | {"params": {"key": "strict", "agg": {"name": "mean"}}}
    score = {"name": "choice", "scorer": "choice", "metrics": {"aggregate": metric}}
    results = {"scores": [score], "headline": {"scorer": "choice", "metric": "aggregate"}}
    log = inspect_log(tmp_path / "m.json", samples([{"loose": 1, "strict": 0}]), results=results)
    analysis = scored(log)
    assert (analysis.scores.metric[0], codes(analysis)) == ("choice:strict", ["harness-differs"])
