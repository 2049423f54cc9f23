"""Small logs in each harness's format."""

import json
import random

STAMP = "2026-01-01T00-00-00.000000"


def questions(count, topic="x"):
    return [
        {
            "question": f"Which {topic} is {n}?",
            "choices": [f"{c}{n}" for c in "wxyz"],
            "answer": n % 4,
        }
        for n in range(count)
    ]


def ranked(doc_id, doc, choice, continuations="ABCD", **more):
    """The record of a multiple-choice item, on which the model likes `choice` best."""
    scores = [[str(-0.5 if at == choice else -2.0), "False"] for at in range(len(continuations))]
    return {
        "doc_id": doc_id,
        "doc": doc,
        "target": str(doc["answer"]),
        "arguments": {
            f"gen_args_{at}": {"arg_0": f"{doc['question']}\nAnswer:", "arg_1": f" {text}"}
            for at, text in enumerate(continuations)
        },
        "resps": [[score] for score in scores],
        "filtered_resps": scores,
        "filter": "none",
        "metrics": ["acc"],
        "acc": float(choice == doc["answer"]),
    } | more


def classified(golds, answers, choices=("no", "yes"), metrics=("mcc",)):
    """The records of a task with fixed choices. Each metric but acc is a (gold, answer) pair."""
    records = []
    for n, (gold, answer) in enumerate(zip(golds, answers, strict=True)):
        record = ranked(n, {"question": f"Text {n}", "answer": gold}, answer, choices)
        scores = {name: record["acc"] if name == "acc" else [gold, answer] for name in metrics}
        del record["acc"]
        doc = {"sentence": f"Text {n}", "label": gold}
        records.append(record | {"doc": doc, "metrics": list(metrics)} | scores)
    return records


def generated(doc_id, question, reply, through="none", **scores):
    return {
        "doc_id": doc_id,
        "doc": {"question": question, "level": doc_id % 2},
        "target": "42",
        "arguments": {"gen_args_0": {"arg_0": question, "arg_1": {"until": ["\n"]}}},
        "resps": [[reply]],
        "filtered_resps": [reply],
        "filter": through,
        "metrics": list(scores),
    } | scores


def answered(docs, accuracy, seed=0):
    dice = random.Random(seed)
    return [
        ranked(n, doc, (doc["answer"] + (dice.random() > accuracy)) % 4)
        for n, doc in enumerate(docs)
    ]


def lm_eval_run(folder, tasks, stamp=STAMP, **totals):
    """`tasks` maps each task to its records; `totals` go into the results file."""
    folder.mkdir(parents=True, exist_ok=True)
    for task, records in tasks.items():
        lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (folder / f"samples_{task}_{stamp}.jsonl").write_text(lines, encoding="utf-8")
    (folder / f"results_{stamp}.json").write_text(
        json.dumps({"results": {}, "configs": {}} | totals)
    )
    return folder


def inspect_sample(id, value, answer="A", epoch=1, **more):
    return {
        "id": id,
        "epoch": epoch,
        "input": f"Question {id}",
        "choices": ["yes", "no", f"{id}"],
        "target": "A",
        "scores": {"choice": {"value": value, "answer": answer}},
    } | more


def inspect_log(path, samples, spec=(), **more):
    spec = {"run_id": "r", "task": "quiz", "model": "mock/model", "dataset": {}, **dict(spec)}
    path.write_text(json.dumps({"version": 2, "eval": spec, "samples": samples} | more))
    return path


def helm_run(folder, entries):
    """`entries` are (id, split, trial, perturbation, exact_match)."""
    folder.mkdir(parents=True)
    stats = [
        {
            "instance_id": id,
            "train_trial_index": trial,
            "perturbation": changed,
            "stats": [{"name": {"name": name, "split": split}, "count": 1, "mean": mean}],
        }
        for id, split, trial, changed, value in entries
        for name, mean in (("num_prompt_tokens", 300), ("exact_match", value))
    ]
    (folder / "per_instance_stats.json").write_text(json.dumps(stats))
    return folder
