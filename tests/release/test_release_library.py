"""A program that imports the first release's public names keeps working."""

import json

import pandas as pd
import pytest
from matplotlib.figure import Figure
from release_cases import EXAMPLES, STORED, lay_out, parameters_of, stored_json
from release_match import assert_kept
from release_model import StandIn

import glue_diag

PARAMETERS = json.loads((STORED / "parameters.json").read_text())
NAMES = {name.partition(".")[0] for name in PARAMETERS} | {"Suite"}
LABELS = ("entailment", "neutral", "contradiction")
SMALL = {"suite": "suite.csv", "resamples": 2000}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    return lay_out(tmp_path, monkeypatch)


@pytest.fixture(scope="module")
def analysis():
    return glue_diag.analyze([EXAMPLES / "model_a.tsv", EXAMPLES / "model_b.tsv"])


def assert_tables_kept(stored, result, tables):
    """A result's DataFrames against the JSON that the release printed for the same input."""
    today = {"signature": result.signature}
    for table in tables:
        # A column of counts with gaps is held as floats.
        frame = getattr(result, table).convert_dtypes().astype(object)
        today[table] = frame.where(frame.notna(), None).to_dict("records")
    assert_kept({field: stored[field] for field in today}, today)


def test_every_public_name_is_exported():
    assert set(glue_diag.__all__) >= NAMES
    assert {f"plot.{kind}" for kind in glue_diag.plot.__all__} >= {
        name for name in PARAMETERS if name.startswith("plot.")
    }
    assert isinstance(glue_diag.__version__, str)


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_keep_their_kind_default_and_position(name):
    stored, today = PARAMETERS[name], parameters_of(name)
    positional = [parameter for parameter in stored if parameter[1] != "KEYWORD_ONLY"]
    assert today[: len(positional)] == positional
    assert [parameter for parameter in stored if parameter not in today] == []
    assert [added for added in today if added not in stored and added[2] == "required"] == []


def test_an_analysis_has_the_stored_tables(analysis):
    tables = ["scores", "comparisons", "consistency", "calibration"]
    assert_tables_kept(stored_json("companion.json"), analysis, tables)
    assert (analysis.models, analysis.findings) == (("model_a", "model_b"), ())
    assert isinstance(analysis, glue_diag.Analysis)
    assert isinstance(analysis.summary, str)
    assert "59.6" in analysis._repr_html_()


@pytest.mark.usefixtures("folder")
def test_an_analysis_has_the_stored_shortcuts():
    found = glue_diag.analyze("overlap.tsv", cues=True, **SMALL)
    assert_tables_kept(stored_json("cues.json"), found, ["shortcuts"])


def test_confusion_has_gold_labels_as_rows(analysis):
    scores = stored_json("companion.json")["scores"]
    stored = next(row for row in scores if (row["model"], row["slice"]) == ("model_b", "Negation"))
    frame = analysis.confusion("model_b", "Negation", level="phenomenon", category="Logic")
    assert (tuple(frame.index), tuple(frame.columns)) == (LABELS, LABELS)
    assert frame.to_numpy().tolist() == stored["confusion"]


def test_errors_are_the_wrong_rows_with_their_text_and_confidence(analysis):
    errors = analysis.errors("model_a").set_index("id")
    rows = pd.read_csv(EXAMPLES.parent / "annotations/companion.tsv", sep="\t", index_col="id")
    answers = pd.read_csv(EXAMPLES / "model_a.tsv", sep="\t", index_col="index")
    wrong = rows.join(answers).query("label != prediction").rename(columns={"label": "gold"})
    columns = ["premise", "hypothesis", "gold", "prediction"]
    assert errors[columns].to_dict("index") == wrong[columns].to_dict("index")
    assert list(errors.confidence) == pytest.approx(list(wrong.filter(like="p_").max(axis=1)), 1e-5)


@pytest.mark.usefixtures("folder")
def test_a_suite_has_its_public_members(analysis):
    suite, rows = glue_diag.load_suite("suite.csv"), pd.read_csv("suite.csv")
    assert isinstance(suite, glue_diag.Suite)
    assert (suite.name, len(suite), suite.labels) == ("suite", len(rows), LABELS)
    assert list(suite.ids) == list(rows.id)
    assert [LABELS[position] for position in suite.gold] == list(rows.label)
    for role in ("premise", "hypothesis"):
        assert list(suite.texts[role]) == list(rows[role])
    reviews = glue_diag.load_suite("reviews.toml")
    assert (reviews.texts["text"][-1], reviews.gold[-1]) == ("Review 37 of the film.", -1)
    assert analysis.suite.name == "companion"


@pytest.mark.usefixtures("folder")
def test_runs_may_be_in_memory():
    frame = pd.read_csv("old.tsv", sep="\t")
    runs = {
        "frame": frame,
        "labels": list(frame.prediction),
        "numbers": frame.prediction.map(LABELS.index).to_numpy(),
        "scores": frame.filter(like="p_").to_numpy(),
        "paths": ["old.tsv"],
    }
    found = glue_diag.analyze(runs, labels={"*": LABELS}, **SMALL)
    stored = stored_json("seeds.json")["scores"][0]["confusion"]
    for name in runs:
        assert found.confusion(name).to_numpy().tolist() == stored


@pytest.mark.usefixtures("folder")
def test_a_warning_is_a_finding_and_under_strict_an_error():
    (found,) = glue_diag.analyze("part.tsv", partial=True, **SMALL).findings
    assert isinstance(found, glue_diag.Finding)
    assert (found.model, found.severity, found.code) == ("part", "warning", "partial")
    assert isinstance(found.message, str)
    with pytest.raises(glue_diag.GlueDiagError) as raised:
        glue_diag.analyze("part.tsv", partial=True, strict=True, **SMALL)
    assert raised.value.cause in str(raised.value)
    assert raised.value.remedy in str(raised.value)


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("name", "runs", "options"),
    [
        ("gate-pass.json", ["old.tsv", "new.tsv"], {}),
        ("gate-fail.json", ["new.tsv", "weak.tsv"], {"margin": 0.01, "slices": ["Negation"]}),
    ],
)
def test_a_decision_has_the_stored_members_and_is_true_for_a_pass(name, runs, options):
    compared = glue_diag.analyze(runs, **SMALL)
    decision, stored = glue_diag.gate(compared, **options), stored_json(name)
    members = ("outcome", "smallest_margin", "margin", "max_loss")
    today = {member: getattr(decision, member) for member in members}
    today |= {"signature": compared.signature, "reasons": list(decision.reasons)}
    assert_kept({field: stored[field] for field in today}, today)
    assert bool(decision) == (stored["outcome"] == "pass")


@pytest.mark.usefixtures("folder")
def test_a_benchmark_result_has_the_stored_members():
    submissions = ["entries/old.zip", "entries/new.zip"]
    result = glue_diag.score_benchmark(submissions, "gold.zip", resamples=2000)
    stored = stored_json("glue.json")
    assert_kept({"submissions": stored["submissions"]}, {"submissions": result.submissions})
    assert_tables_kept(stored, result, ["scores", "comparisons"])
    assert "gold-size" in [found.code for found in result.findings]


@pytest.mark.usefixtures("folder")
def test_reports_tables_and_figures_come_back_as_documented():
    found = glue_diag.analyze(["old.tsv", "new.tsv"], **SMALL)
    page = glue_diag.write_report(found, figures=False)
    assert (page.as_posix(), page.is_file()) == ("reports/suite/old_vs_new/report.html", True)
    assert r"\toprule" in glue_diag.to_latex(found, slices=["All", "Logic"], transpose=True)
    figure = glue_diag.plot.delta(found, width="column", slices=["All", "Negation"])
    assert isinstance(figure, Figure)
    assert isinstance(figure.caption, str)
    own = Figure()
    assert glue_diag.plot.categories(found, ax=own.add_subplot()) is own


@pytest.mark.usefixtures("folder")
def test_predict_labels_gives_the_stored_columns_and_attrs(monkeypatch, tmp_path):
    StandIn(monkeypatch)
    frame = glue_diag.predict_labels("stand-in", "legal/suite.toml", batch_size=4)
    stored = pd.read_csv("stand-in.tsv", sep="\t")
    pd.testing.assert_frame_equal(frame[stored.columns], stored, atol=1e-6)
    sidecar = json.loads((tmp_path / "stand-in.tsv.json").read_text())
    assert_kept(sidecar, frame.attrs, free=["examples_per_second", "versions"])
