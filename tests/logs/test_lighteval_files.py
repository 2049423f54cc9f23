"""Finding lighteval's details and totals, and telling its runs and models apart."""

import shutil

import pyarrow
import pyarrow.parquet
import pytest

from glue_diag import GlueDiagError, analyze

from made_lighteval import LAYOUTS, TIME, lighteval_run, marked

LATER = "2025-03-05T00-00-00.000001"


def scored(*paths, **options):
    return analyze(list(paths), resamples=200, **options)


def values(analysis):
    return analysis.scores.query("level == 'overall'").value.tolist()


def codes(analysis):
    return {finding.code for finding in analysis.findings}


def one(folder, pattern):
    (path,) = folder.rglob(pattern)
    return path


def zipped(folder):
    return shutil.make_archive(folder, "zip", folder.parent, folder.name)


@pytest.fixture
def misrecorded(tmp_path):
    """A run whose totals are wrong, so that a warning shows that they were found."""
    return lighteval_run(tmp_path / "out", {"nli:r1|0": marked("1101")}, figures={"acc": 0.5})


@pytest.mark.parametrize("way", ["details", "results", "*.parquet", "*.json", TIME, "zip", "all"])
def test_any_part_of_a_run_leads_to_its_items_and_totals(misrecorded, way):
    path = {"zip": zipped(misrecorded), "all": misrecorded}.get(way) or one(misrecorded, way)
    analysis = scored(path)
    assert (values(analysis), analysis.suite.name) == ([0.75], "nli:r1")
    assert codes(analysis) == {"harness-differs"}


@pytest.mark.parametrize("pattern", ["*.json", "*.parquet"])
def test_a_file_named_from_inside_its_folder_finds_the_other(misrecorded, pattern, monkeypatch):
    monkeypatch.chdir((path := one(misrecorded, pattern)).parent)
    assert codes(scored(path.name)) == {"harness-differs"}


@pytest.mark.parametrize("place", ["details/org/m", f"details/org/m/{TIME}", "totals/org_m"])
def test_totals_are_found_where_the_hub_or_a_template_puts_them(misrecorded, place):
    (misrecorded / place).mkdir(parents=True, exist_ok=True)
    shutil.move(one(misrecorded, "*.json"), misrecorded / place)
    assert codes(scored(misrecorded)) == {"harness-differs"}


@pytest.mark.parametrize("layout", ["nested", "flat"])
def test_names_unpacked_on_windows_keep_their_task(tmp_path, layout):
    out = lighteval_run(tmp_path, {"a:b|0": marked("110")}, layout=layout, figures={"acc": 0})
    path = one(out, "*.parquet")
    path.rename(path.with_name(path.name.replace("|", "_").replace(":", "_")))
    analysis = scored(out, task="a:b")
    assert (analysis.suite.name, codes(analysis)) == ("a:b", {"harness-differs"})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_renamed_details_alone_are_known_by_their_columns(tmp_path, layout):
    out = lighteval_run(tmp_path / "out", {"nli|0": marked("1101")}, layout=layout)
    assert values(scored(one(out, "*.parquet").rename(tmp_path / "mine.parquet"))) == [0.75]


def test_totals_without_details_say_how_to_get_them(misrecorded):
    shutil.rmtree(misrecorded / "details")
    for path in (misrecorded, one(misrecorded, "*.json"), zipped(misrecorded)):
        with pytest.raises(GlueDiagError, match="--save-details"):
            scored(path)
    lighteval_run(misrecorded, {"nli|0": marked("110")}, time=LATER)
    assert codes(scored(misrecorded)) == {"skipped-log"}


def test_models_in_one_folder_are_compared_on_the_same_items_in_any_order(tmp_path):
    lighteval_run(tmp_path / "out", {"nli|0": marked("1100")}, model="org/a")
    out = lighteval_run(tmp_path / "out", {"nli|5": marked("0111")[::-1]}, model="org/b")
    for path in (zipped(out), out / "details"):
        analysis = scored(path)
        assert (analysis.models, values(analysis)) == (("org/a", "org/b"), [0.5, 0.75])
        assert analysis.comparisons.iloc[0][["fixed", "broken"]].tolist() == [2, 1]
        shutil.rmtree(out / "results", ignore_errors=True)


def test_a_rerun_is_refused_unless_it_is_chosen_or_is_a_seed(tmp_path):
    lighteval_run(tmp_path, {"nli|0": marked("1100")})
    lighteval_run(tmp_path, {"nli|0": marked("1111")}, time=LATER)
    with pytest.raises(GlueDiagError, match="'nli' was run twice"):
        scored(tmp_path)
    assert values(scored(one(tmp_path, f"results_{LATER}.json"))) == [1]
    assert values(scored(f"m={tmp_path}/results/org/m/*.json")) == [0.75]


def test_a_pattern_that_matches_a_runs_details_and_its_totals_gives_one_seed(misrecorded, run):
    (model,) = run("score", f"m={misrecorded}/*", "--format", "json").json["models"]
    assert model["files"] == [str(one(misrecorded, "*.parquet"))]


def test_two_numbers_of_shots_in_one_run_are_never_pooled(tmp_path):
    out = lighteval_run(tmp_path, {"nli|0": marked("1000"), "nli|5": marked("1110")})
    with pytest.raises(GlueDiagError, match=r"as 'nli\|0' and as 'nli\|5'"):
        scored(out)
    assert values(scored(out, task="nli|5")) == [0.75]
    assert values(scored(*sorted(out.rglob("*.parquet")))) == [0.25, 0.75]


def test_damaged_details_and_unknown_layouts_are_refused_by_name(misrecorded):
    path = one(misrecorded, "*.parquet")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(GlueDiagError, match=r"(?s)cannot be read as Parquet.*run lighteval again"):
        scored(misrecorded)
    pyarrow.parquet.write_table(pyarrow.table({"example": ["x"], "acc": [1]}), path)
    with pytest.raises(GlueDiagError, match=r"lighteval 0\.6 to 0\.13.*example and acc"):
        scored(misrecorded)


def test_the_real_sample_gives_each_tasks_recorded_figure(reference):
    sample = reference / "data/lighteval-sample.zip"
    with pytest.raises(GlueDiagError, match=r"anli:r1: acc\n  squad_v2: em\n.*task='anli:r1'"):
        scored(sample)
    for task, metric in (("anli:r1", "acc"), ("squad_v2", "em")):
        analysis = scored(sample, task=task, strict=True)
        assert analysis.scores.iloc[0][["metric", "n", "value"]].tolist() == [metric, 2, 0]
        assert "limited-run" in codes(analysis)
    assert set(analysis.errors(analysis.models[0]).prediction) == {"random baseline"}
