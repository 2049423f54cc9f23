"""The real lm-evaluation-harness on its own GLUE tasks, and on a chat model's replies."""

import json

import pytest
from chat_server import ChatServer, completion
from made_collection import THREE, TWO, write_collection
from test_live_harnesses import python

from glue_diag import analyze, score_benchmark

pytestmark = pytest.mark.harness

GLUE = {
    "cola": ["sentence"],
    "sst2": ["sentence"],
    "mrpc": ["sentence1", "sentence2"],
    "qqp": ["question1", "question2"],
    "mnli": ["premise", "hypothesis"],
    "qnli": ["question", "sentence"],
    "rte": ["sentence1", "sentence2"],
    "wnli": ["sentence1", "sentence2"],
}
RUN_GLUE = """
import json, pathlib, runpy, sys
import datasets, lm_eval.api.metrics

def load_dataset(path, name, **_):
    rows = datasets.Dataset.from_list(json.loads(pathlib.Path(f"{name}.json").read_text()))
    splits = ["train", "validation", "validation_matched", "validation_mismatched"]
    return datasets.DatasetDict(dict.fromkeys(splits, rows))

datasets.load_dataset = load_dataset
# The standard errors of mcc and f1 take 100,000 resamples each, which is minutes.
lm_eval.api.metrics.bootstrap_stderr = lambda *_, **__: 0.0
sys.argv[1:] = "--model dummy --tasks glue --log_samples --output_path run".split()
runpy.run_module("lm_eval", run_name="__main__")
"""


def totals(folder):
    (path,) = folder.glob("run/*/results_*.json")
    return json.loads(path.read_text())["results"]


def test_a_run_of_the_glue_tasks_has_the_harnesss_figures(tmp_path):
    for name, fields in GLUE.items():
        classes = 3 if name == "mnli" else 2
        rows = [
            {field: f"{name} {field} {n}." for field in fields} | {"label": n % 5 % classes}
            for n in range(40)
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
    python("-c", RUN_GLUE, folder=tmp_path)
    theirs = totals(tmp_path)

    for task, metric in (("cola", "mcc"), ("mrpc", "f1"), ("mrpc", "acc")):
        ours = analyze(tmp_path / "run", task=task, metric=metric, resamples=200, strict=True)
        assert ours.scores.value[0] == pytest.approx(theirs[task][f"{metric},none"])

    def mean(tasks, metrics=("acc",)):
        figures = [theirs[task][f"{metric},none"] for task in tasks for metric in metrics]
        return sum(figures) / len(figures)

    expected = [
        mean(["cola"], ["mcc"]),
        mean(["mnli", "mnli_mismatch"]),
        *(mean([task], ["acc", "f1"]) for task in ("mrpc", "qqp")),
        *(mean([task]) for task in ("sst2", "qnli", "rte", "wnli")),
    ]
    (submission,) = score_benchmark(tmp_path / "run", None, resamples=200).submissions
    assert submission["missing"] == ["STS-B"]
    assert submission["partial_mean"] == pytest.approx(sum(expected) / 8)


def reasoner(request):
    """Think in paragraphs and heed `stop` and the limit. Err on one row, and not answer another."""
    id, *_, label = next(row for row in THREE + TWO if f"Hypothesis: {row[2]}" in request.message)
    if id == "r1":
        return completion(None, "length")
    answer = "neutral" if id == "r0" else label
    reply = f"<think>\nLet me see.\n\n{'Hm. ' * 1000}\n</think>\n\nIt is {answer}."
    reply = " ".join(reply.split(" ")[: request.body["max_tokens"]])
    for stop in request.body["stop"]:
        reply = reply.partition(stop)[0]
    return completion(reply)


def test_a_chat_model_runs_a_collection_that_was_exported_to_generate(run, tmp_path):
    write_collection(tmp_path)
    done = run("suite", "export", "both.toml", "--for", "lm-eval", "--generate", "-o", "tasks")
    command = done.out.partition("Next: ")[2].partition("\n")[0]
    with ChatServer(reasoner) as server:
        python("-m", *command.replace("URL", server.url).split(), folder=tmp_path)
    analysis = analyze("run", resamples=200)
    assert analysis.scores[["suite", "accuracy"]].values.tolist() == [
        ["rain", 10 / 12],
        ["pets", 1],
    ]
    assert "1 of 12 replies" in next(f.message for f in analysis.findings if f.code == "unparsed")
