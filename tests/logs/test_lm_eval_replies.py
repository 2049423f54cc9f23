"""The logs of a task that was exported with `--generate`."""

import json
from pathlib import Path

import pytest
from made_collection import write_collection

from glue_diag import GlueDiagError, analyze

from made import write_rows
from made_logs import generated, lm_eval_run

REPLY = "<think>\nIt could be neutral.\n\nNo.\n</think>\n\nAnswer: **{}**"


@pytest.fixture
def replied(run, tmp_path):
    """Write a run's logs. Each keyword is a suite, and its first replies. The rest are right."""
    write_collection(tmp_path)
    done = run("suite", "export", "both.toml", "--for", "lm-eval", "--generate", "-o", "tasks")
    assert "lm-eval 0.4.9 or later" in done.out

    def write(**first_replies):
        tasks = {}
        for name, first in first_replies.items():
            task = f"glue_diag_{name}"
            lines = Path("tasks", task, f"{task}.jsonl").read_text().splitlines()
            docs = list(map(json.loads, lines))
            replies = first + [REPLY.format(doc["target"]) for doc in docs[len(first) :]]
            tasks[task] = [
                generated(n, "", reply, exact_match=0.0) | {"doc": doc, "filtered_resps": ["?"]}
                for n, (doc, reply) in enumerate(zip(docs, replies, strict=True))
            ]
        return lm_eval_run(tmp_path / "m", tasks)

    return write


def test_whole_replies_are_read_on_each_suite_with_no_flag(replied):
    analysis = analyze(replied(rain=["Contradiction."], pets=[]), resamples=200, strict=True)
    assert analysis.scores[["suite", "accuracy"]].values.tolist() == [
        ["rain", 11 / 12],
        ["pets", 1],
    ]


def test_an_empty_a_refused_and_a_cut_off_reply_are_unparsed(replied):
    folder = replied(rain=["", "I cannot help with that.", "<think>So it is contradiction"])
    analysis = analyze(folder, resamples=200)
    assert analysis.scores.accuracy[0] == 9 / 12
    assert "3 of 12 replies" in next(f.message for f in analysis.findings if f.code == "unparsed")


def test_a_file_beside_the_logs_is_read_as_strictly_as_ever(replied, tmp_path):
    rows = [[f"r{n}", "I say neutral"] for n in range(12)]
    file = write_rows(tmp_path / "other.tsv", ["id", "prediction"], rows)
    with pytest.raises(GlueDiagError, match="extract=True"):
        analyze([replied(rain=[]), file])


def test_generate_needs_a_harness(run):
    assert (
        "Add --for lm-eval" in run("suite", "export", "companion", "--generate", "-o", "a.tsv").err
    )
