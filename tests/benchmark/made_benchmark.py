"""Made-up gold files and submissions, written in each layout that people hold them in.

`truth` and `answers` map a file's name to a list with an item per row. The formats are spelt out
here, and share nothing with the package.
"""

import json
import zipfile

import numpy as np
import pandas as pd

NLI = ["entailment", "neutral", "contradiction"]
TWO_WAY = ["entailment", "not_entailment"]
BINARY = ["0", "1"]
GLUE = {
    "CoLA": BINARY,
    "SST-2": BINARY,
    "MRPC": BINARY,
    "STS-B": None,
    "QQP": BINARY,
    "MNLI-m": NLI,
    "MNLI-mm": NLI,
    "QNLI": TWO_WAY,
    "RTE": TWO_WAY,
    "WNLI": BINARY,
}
SUPERGLUE = {
    "BoolQ": ["false", "true"],
    "CB": ["entailment", "contradiction", "neutral"],
    "COPA": [0, 1],
    "MultiRC": [0, 1],
    "ReCoRD": ["New York", "New York City", "Ann Lee", "the U.S.", "Lee"],
    "RTE": TWO_WAY,
    "WiC": ["false", "true"],
    "WSC": ["False", "True"],
}
NATIVE = {
    "CoLA": ("CoLA/dev.tsv", "", "gj04\t{label}\t\tSentence {row}."),
    "SST-2": ("SST-2/dev.tsv", "sentence\tlabel", "it 's film {row} . \t{label}"),
    "MRPC": (
        "MRPC/dev.tsv",
        "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String",
        '{label}\t{id}\t{id}1\t" He said {row} .\tShe said so , " too .',
    ),
    "STS-B": (
        "STS-B/dev.tsv",
        "index\tsentence1\tsentence2\tscore",
        "{row}\tA {row}.\tB.\t{label}",
    ),
    "QQP": (
        "QQP/dev.tsv",
        "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate",
        "{id}\t1\t2\tWhy {row}?\tHow?\t{label}",
    ),
    **{
        name: (
            f"MNLI/dev_{half}.tsv",
            "index\tpairID\tsentence1\tsentence2\tlabel1\tgold_label",
            "{id}\t{id}e\tA {row}.\tB.\tneutral\t{label}",
        )
        for name, half in (("MNLI-m", "matched"), ("MNLI-mm", "mismatched"))
    },
    **{
        name: (f"{name}/dev.tsv", "index\tsentence1\tsentence2\tlabel", "{row}\tA.\tB.\t{label}")
        for name in ("QNLI", "RTE", "WNLI")
    },
}
OPTIONS, QUESTIONS, QUERIES = 3, 4, 2
"""The options of a MultiRC question, its passage's questions, and a ReCoRD passage's queries."""


def own_id(row):
    """Ids that are neither positions nor in order."""
    return row * 7919 % 10007 + 5


def make_truth(tasks, rows=60, seed=0):
    random = np.random.default_rng(seed)
    sizes = rows if isinstance(rows, dict) else dict.fromkeys(tasks, rows)
    return {
        name: (random.integers(0, 26, sizes[name]) / 5).tolist()
        if labels is None
        else [labels[i] for i in random.integers(len(labels), size=sizes[name])]
        for name, labels in tasks.items()
    }


def make_answers(tasks, truth, skill=0.7, seed=1):
    """Right with probability `skill`, and otherwise a guess."""
    random = np.random.default_rng([seed, 1])
    guesses = make_truth(tasks, {name: len(labels) for name, labels in truth.items()}, seed + 1000)
    return {
        name: [
            right if random.random() < skill else guess
            for right, guess in zip(truth[name], guesses[name], strict=True)
        ]
        for name in tasks
    }


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_glue_gold(folder, truth):
    for name, labels in truth.items():
        file, header, line = NATIVE[name]
        rows = [line.format(row=row, id=own_id(row), label=x) for row, x in enumerate(labels)]
        write_lines(folder / file, [header, *rows] if header else rows)
    return folder


def write_glue(folder, answers):
    for name, labels in answers.items():
        rows = (f"{row}\t{label}" for row, label in enumerate(labels))
        write_lines(folder / f"{name}.tsv", ["index\tprediction", *rows])
    return folder


def _multirc(labels):
    passages = {}
    for row, label in enumerate(labels):
        questions = passages.setdefault(row // OPTIONS // QUESTIONS, {})
        questions.setdefault(row // OPTIONS, []).append({"idx": row, "label": label})
    return [
        {"idx": p, "passage": {"questions": [{"idx": q, "answers": a} for q, a in each.items()]}}
        for p, each in passages.items()
    ]


def right_entities(label):
    return [label, "NYC"] if label.startswith("New York") else [label]


def write_superglue_gold(folder, truth):
    for name, labels in truth.items():
        if name == "MultiRC":
            records = _multirc(labels)
        elif name == "ReCoRD":
            queries = [
                {"idx": own_id(row), "answers": [{"text": t} for t in right_entities(label)]}
                for row, label in enumerate(labels)
            ]
            records = [
                {"idx": start, "passage": {"text": "P."}, "qas": queries[start : start + QUERIES]}
                for start in range(0, len(queries), QUERIES)
            ]
        else:
            truths = {"false": False, "true": True}
            records = [
                {"premise": "A.", "label": truths.get(str(x).lower(), x), "idx": own_id(row)}
                for row, x in enumerate(labels)
            ]
        write_lines(folder / name / "val.jsonl", map(json.dumps, records))
    return folder


def write_superglue(folder, answers, idx=own_id):
    for name, labels in answers.items():
        records = [{"idx": idx(row), "label": label} for row, label in enumerate(labels)]
        records = _multirc(labels) if name == "MultiRC" else records
        write_lines(folder / f"{name}.jsonl", map(json.dumps, records))
    return folder


def hugging_face_frame(tasks, name, labels):
    """A split as `datasets` holds it: class numbers, and a row for each option or query."""
    rows = range(len(labels))
    if name == "ReCoRD":
        idx = [{"passage": row // QUERIES, "query": own_id(row)} for row in rows]
        answers = list(map(right_entities, labels))
        return pd.DataFrame({"passage": "P.", "query": "Q.", "answers": answers, "idx": idx})
    idx = list(map(own_id, rows))
    if name == "MultiRC":
        idx = [
            {"paragraph": row // OPTIONS // QUESTIONS, "question": row // OPTIONS, "answer": row}
            for row in rows
        ]
    numbers = np.float32(labels) if tasks[name] is None else list(map(tasks[name].index, labels))
    return pd.DataFrame({"question": "Q?", "answer": "A.", "label": numbers, "idx": idx})


def write_hugging_face(folder, tasks, truth, pattern):
    """`pattern` is a path with {task} and {split} in it."""
    for name, labels in truth.items():
        task, half = name.lower().replace("-", ""), ""
        if name.startswith("MNLI"):
            task, half = "mnli", "_matched" if name == "MNLI-m" else "_mismatched"
        path = folder / pattern.format(task=task, split=f"validation{half}")
        path.parent.mkdir(parents=True, exist_ok=True)
        frame = hugging_face_frame(tasks, name, labels)
        if path.suffix == ".parquet":
            frame.to_parquet(path)
        else:
            frame.to_json(path, orient="records", lines=True)
    return folder


def only(source, path, *names):
    """A zip with some of another's files. A real QQP takes a second to read."""
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(path, "w") as part:
        for name in names:
            part.writestr(name, whole.read(name))
    return path


def zip_of(folder, path, under=""):
    with zipfile.ZipFile(path, "w") as zipped:
        for file in sorted(folder.rglob("*.*")):
            zipped.write(file, under + file.relative_to(folder).as_posix())
    return path
