"""`glue-diag errors`."""

import csv
import io

import pytest

from made import write_rows
from made_logs import generated, lm_eval_run

# id, premise, hypothesis, phenomenon, and the answers of a and b. Every gold label is entailment.
ROWS = [
    ("long", "The ferry left the harbour a little after dawn.", "It left.", "Time", "N", "C"),
    ("short", "Ann ran.", "Ann moved.", "Time", "N", "N"),
    ("kin", "Ann ran.", "Ann went off.", "Scope", "N", "N"),
    ("scope", "Every lamp in the long hall of the old inn was lit.", "All lit.", "Scope", "C", "C"),
    ("one", "Bo sat.", "=Bo [red]is[/] a|b.", "Scope", "E", "N"),
    ("right", "Cy ate.", "Cy fed.", "Number", "E", "E"),
]
NAMES = {"E": "entailment", "N": "neutral", "C": "contradiction"}


@pytest.fixture
def errors(run, shared_analyses, tmp_path):
    header = ["id", "premise", "hypothesis", "phenomenon", "label"]
    rest = [[name, name, f"{name}!", "Number", name] for name in ("neutral", "contradiction")]
    write_rows(tmp_path / "own.tsv", header, [[*row[:4], "entailment"] for row in ROWS] + rest)
    for model, column in (("a", 4), ("b", 5)):
        answers = [[row[0], NAMES[row[column]]] for row in ROWS] + [row[:2] for row in rest]
        write_rows(tmp_path / f"{model}.tsv", ["id", "prediction"], answers)
        write_rows(tmp_path / f"{model}-part.tsv", ["id", "prediction"], answers[1:])
    return lambda *options, files=("a.tsv", "b.tsv"): run(
        "errors", *files, "--suite", "own.tsv", *options
    )


def records(outcome):
    assert outcome.code == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


def ids(outcome):
    return [record["id"] for record in records(outcome)]


def test_phenomena_take_turns_and_a_family_repeats_only_at_the_end(errors):
    assert ids(errors("-f", "csv")) == ["short", "scope", "long", "one", "kin"]


def test_top_and_slice_narrow_the_choice(errors):
    assert ids(errors("-f", "csv", "--top", 2)) == ["short", "scope"]
    assert ids(errors("-f", "csv", "--slice", "scope")) == ["kin", "scope", "one"]
    assert len(ids(errors("-f", "csv", "--top", 0))) == 5


def test_ids_are_shown_in_their_order_even_when_right(errors):
    assert ids(errors("-f", "csv", "--ids", "right, long,", "--ids", "one")) == [
        "right",
        "long",
        "one",
    ]


def test_csv_has_gold_tags_and_answers_and_runs_no_formula(errors):
    (record,) = records(errors("-f", "csv", "--ids", "one"))
    assert (record["gold"], record["tags"]) == ("entailment", "Scope")
    assert (record["answer:a"], record["answer:b"]) == ("entailment", "neutral")
    assert record["hypothesis"].startswith("'=")


def test_a_row_that_a_partial_run_lacks_is_not_its_error(errors):
    assert "long" not in ids(errors("-f", "csv", "--partial", files=["a-part.tsv"]))
    shown = errors("--partial", "--ids", "long", files=["a-part.tsv", "b.tsv"]).out
    assert "Missing (no answer): a-part" in " ".join(shown.split())


def test_the_terminal_shows_text_as_it_is_within_80_columns(errors):
    *lines, _signature = errors().out.splitlines()
    assert max(map(len, lines)) <= 80
    start = lines.index("one  Scope")
    assert [line.split(maxsplit=1) for line in lines[start + 1 : start + 6]] == [
        ["Premise", "Bo sat."],
        ["Hypothesis", "=Bo [red]is[/] a|b."],
        ["Gold", "entailment"],
        ["Wrong", "neutral: b"],
        ["Right", "entailment: a"],
    ]


def test_markdown_and_latex_mark_only_the_wrong_answer(errors):
    assert "a\\|b. | Scope | entailment | entailment | ✗ neutral |" in errors("-f", "markdown").out
    assert r"a\textbar{}b}. & E & E & \textbf{\underline{N}}" in errors("-f", "latex").out


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "latex"])
def test_every_format_carries_the_signature(errors, format):
    assert "correction: holm" in errors("-f", format).out


@pytest.mark.parametrize("format", ["table", "markdown", "latex"])
def test_a_slice_without_errors_says_so(errors, format):
    outcome = errors("-f", format, "--slice", "Number")
    assert outcome.code == 0
    assert "There is no example in Number" in outcome.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ids", "long,nope"], "'nope'"),
        (["--ids", "long", "--top", "3"], "either --ids"),
        (["--ids", ","], "names no example"),
        (["--top", "-1"], "--top is -1"),
        (["--slice", "Scop"], "Did you mean 'Scope'"),
    ],
)
def test_bad_options_are_refused(errors, options, message):
    outcome = errors(*options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_models_disagree_on_free_text_where_their_replies_differ(run, tmp_path):
    replies = {"a": ["42", "7", "7", "42", "7"], "b": ["42", "7", "9", "9", " 7\n"]}
    for name, own in replies.items():
        items = [generated(n, f"Sum {n}", r, exact_match=int(r == "42")) for n, r in enumerate(own)]
        lm_eval_run(tmp_path / name, {"qa": items})
    assert sorted(ids(run("errors", "a", "b", "--show", "disagree", "-f", "csv"))) == ["2", "3"]
