"""Runs as lighteval writes them: since 0.11 (nested), from 0.8 (flat) and before (text)."""

import json

import pyarrow
import pyarrow.parquet

TIME = "2025-03-04T05-06-07.123456"
LAYOUTS = ("nested", "flat", "text")


def ranked(number, gold, logprobs, choices=(" yes", " no", " maybe"), **metrics):
    return detail(number, list(choices), gold, metrics, logprobs=list(logprobs))


def written(number, reply, choices=(" 4",), gold=0, **metrics):
    return detail(number, list(choices), gold, metrics, text=[reply])


def detail(number, choices, gold, metrics, **response):
    doc = {"id": str(number), "query": f"Question {number}?", "instruction": None}
    return {
        "doc": {**doc, "choices": choices, "gold_index": gold, "specific": None},
        "metric": metrics,
        "model_response": {"logprobs": [], "text": [], "output_tokens": [], **response},
    }


def marked(marks):
    """A question for each mark, answered rightly for a 1. The gold choice goes round."""
    rows = []
    for number, mark in enumerate(map(int, marks)):
        best = (number + 1 - mark) % 3
        logprobs = [-1.0 if choice == best else -3.0 for choice in range(3)]
        rows.append(ranked(number, number % 3, logprobs, acc=mark))
    return rows


def _flat(row):
    doc, response = row["doc"], row["model_response"]
    golds = doc["gold_index"] if isinstance(doc["gold_index"], list) else [doc["gold_index"]]
    is_ranked = bool(response["logprobs"])
    return {
        "example": doc["query"],
        "instruction": doc["instruction"] or "",
        "full_prompt": doc["query"],
        "predictions": response["text"] or [(score, 0.0) for score in response["logprobs"]],
        "cont_tokens": response["output_tokens"],
        "choices": doc["choices"] if is_ranked else [],
        "gold_index": golds if is_ranked else [],
        "gold": [] if is_ranked else [doc["choices"][gold] for gold in golds],
        "metrics": row["metric"],
        "specifics": doc["specific"],
    }


def lighteval_run(
    folder, tasks, *, model="org/m", time=TIME, layout="nested", figures=(), config=(), **general
):
    """`tasks` has the rows of each task, as in `{"arc|0": rows}`. Returns the folder."""
    details = folder / "details" / model / time
    details.mkdir(parents=True)
    results, configs = {}, {}
    for task, rows in tasks.items():
        name = task if layout == "nested" else f"custom|{task}"
        if layout == "nested":
            rows = [{**row, "doc": {**row["doc"], "task_name": task}} for row in rows]
            configs[name] = {"original_num_docs": -1, "effective_num_docs": -1, **dict(config)}
        else:
            rows = [_flat(row) for row in rows]
            sizes = {"original_num_docs": len(rows), "effective_num_docs": len(rows)}
            configs[name.rpartition("|")[0]] = {**sizes, **dict(config)}
        if layout == "text":
            rows = [{column: str(value) for column, value in row.items()} for row in rows]
        table = pyarrow.Table.from_pylist(rows)
        pyarrow.parquet.write_table(table, details / f"details_{name}_{time}.parquet")
        results[name] = dict(figures)
    totals = {
        "config_general": {"lighteval_sha": "?", "model_name": model, **general},
        "results": results,
        "config_tasks": configs,
    }
    (folder / "results" / model).mkdir(parents=True, exist_ok=True)
    (folder / "results" / model / f"results_{time}.json").write_text(json.dumps(totals))
    return folder
