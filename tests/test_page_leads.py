"""What a page opens with: a few short findings, and the lowest phenomena."""

import pytest

import glue_diag
from glue_diag.analysis.filters import Filters
from glue_diag.analysis.leads import overview_leads, suite_leads
from glue_diag.analysis.lowest import lowest_phenomena
from glue_diag.analysis.public import each_suite
from glue_diag.analysis.sentence import Brief, Sentence, Topic
from glue_diag.analysis.summary import summarize

from made import write_rows

ROWS = 20


def study_of(folder, wrong, **options):
    """`wrong[model][suite][tag]` is how many of that tag's 20 rows the model gets wrong."""
    suites = []
    for suite, tags in next(iter(wrong.values())).items():
        rows = [[f"{suite} {tag} {n}", "xy"[n % 2], tag] for tag in tags for n in range(ROWS)]
        suites.append(write_rows(folder / f"{suite}.tsv", ["text", "label", "tags"], rows))
    runs = {
        model: {
            suite: ["xy"[(n + (n < count)) % 2] for count in tags.values() for n in range(ROWS)]
            for suite, tags in own.items()
        }
        for model, own in wrong.items()
    }
    options = {"metric": "accuracy", "resamples": 200} | options
    return each_suite(glue_diag.analyze(runs, suites, **options))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("plain"), {"m": {"s": {"A": 2}}})[0]


def said(topic, text):
    return Sentence(f"{text}, at length", [Filters(model=text)], Brief(Topic[topic], text))


def texts(sentences):
    return [sentence.text for sentence in sentences]


@pytest.mark.parametrize(
    ("topics", "kept"),
    [
        ("SHORTCUT DIFFERENCE RULE FAILURE OVERALL", [4, 3, 2, 1]),
        ("FAILURE FAILURE FAILURE FAILURE SHORTCUT RULE", [0, 1, 5, 4]),
        ("FAILURE FOCUS FOCUS FOCUS FOCUS", [1, 2, 3, 4]),
        ("NOTHING_FOUND FAILURE FAILURE FAILURE FAILURE", [1, 2, 3, 4]),
        ("NOTHING_FOUND FAILURE", [1, 0]),
    ],
)
def test_at_most_four_lead_by_topic_and_keep_their_links(plain, topics, kept):
    sentences = [said(topic, str(n)) for n, topic in enumerate(topics.split())]
    leads = suite_leads(plain, [Sentence("This has no short form."), *sentences])
    assert texts(leads) == list(map(str, kept))
    assert [lead.opens for lead in leads] == [sentences[n].opens for n in kept]


def test_one_lead_says_how_several_models_stand_to_the_baseline(tmp_path):
    wrong = {"base": 10, "good": 0, "fine": 0, "bad": 20, "same": 9}
    study = study_of(tmp_path, {name: {"s": {"A": n, "B": n}} for name, n in wrong.items()})
    assert texts(suite_leads(study[0], [])) == [
        "Overall, 2 models are better than base; bad is worse than it; same cannot be told from it."
    ]


def test_an_overview_with_nothing_of_its_own_leads_with_each_suites_findings(tmp_path):
    wrong = {"old": {"s": {"A": 0}, "t": {"B": 12}}, "new": {"s": {"A": 12}, "t": {"B": 0}}}
    study = study_of(tmp_path, wrong)
    assert texts(overview_leads(study, [said("FAILURE", "Shared.")])) == ["Shared."]
    first, second, *_ = overview_leads(study, [])
    assert first.text.startswith("s: new is worse than old overall")
    assert second.text.startswith("t: new is better than old overall")
    assert [first.opens[0].suite, second.opens[0].suite] == ["s", "t"]


def lowest(study):
    found = lowest_phenomena(list(study))
    return [(low.results.suite.name, low.part.name, round(low.mean, 3)) for low in found]


def test_the_lowest_are_by_the_mean_over_models_and_at_most_half_of_all(tmp_path):
    wrong = {
        "a": {"A": 0, "B": 10, "C": 8, "D": 2, "E": 1},
        "b": {"A": 9, "B": 2, "C": 8, "D": 2, "E": 1},
    }
    study = study_of(tmp_path, {model: {"s": tags} for model, tags in wrong.items()})
    assert lowest(study) == [("s", "C", 0.6), ("s", "B", 0.7)]


def test_at_most_five_are_lowest(tmp_path):
    study = study_of(tmp_path, {"m": {"s": {f"T{n}": n for n in range(14)}}})
    assert [name for _, name, _ in lowest(study)] == ["T13", "T12", "T11", "T10", "T9"]


def test_a_phenomenon_of_several_suites_stands_once_with_its_lowest_score(tmp_path):
    wrong = {"s": {"A": 8, "B": 6, "C": 1}, "t": {"A": 10, "D": 2}}
    assert lowest(study_of(tmp_path, {"m": wrong})) == [("t", "A", 0.5), ("s", "B", 0.7)]


def test_a_score_that_is_undefined_is_not_among_the_lowest(tmp_path):
    tags = {"one label": "xx", "A": "xy", "B": "xy"}
    rows = [[f"{tag} {n}", gold[n % 2], tag] for tag, gold in tags.items() for n in range(ROWS)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label", "tags"], rows)
    answers = [row[1] for row in rows]
    answers[ROWS : ROWS + 4] = "yxyx"
    study = each_suite(glue_diag.analyze({"m": answers}, suite, metric="mcc", resamples=100))
    assert lowest(study) == [("s", "A", 0.6)]


def test_a_slice_too_small_for_an_interval_is_not_among_the_lowest(tmp_path):
    tags = ["A"] * 10 + ["B"] * 10 + ["Lone"]
    rows = [[f"Text {n}", "xy"[n % 2], tag] for n, tag in enumerate(tags)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label", "tags"], rows)
    answers = ["xy"[(n + (n > 16)) % 2] for n in range(len(rows))]
    each = each_suite(glue_diag.analyze({"m": answers}, suite, metric="accuracy", resamples=100))
    assert [low.part.name for low in lowest_phenomena(each)] == ["B"]


def test_a_partial_comparison_says_that_it_is_on_the_shared_rows(tmp_path):
    rows = [[f"Text {n}", "xy"[n % 2]] for n in range(ROWS)]
    suite = write_rows(tmp_path / "s.tsv", ["text", "label"], rows)
    answers = [[n, "xy"[n % 2]] for n in range(ROWS)]
    files = [write_rows(tmp_path / f"{n}.tsv", ["id", "prediction"], answers[:n]) for n in (15, 20)]
    [results] = each_suite(glue_diag.analyze(files, suite, partial=True, resamples=100))
    leads = texts(suite_leads(results, summarize(results)))
    assert leads[0].endswith("and differences only those shared.")
