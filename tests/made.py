"""Made-up models and suites for the tests."""

import csv

import numpy as np

LABELS = ("entailment", "neutral", "contradiction")
NEURAL = ("roberta-large-mnli", "bart-large-mnli", "nli-deberta-v3-small", "nli-MiniLM2-L6-H768")


def gold_of(suite):
    return [suite.labels[code] for code in suite.gold]


def noisy(suite, accuracy, seed=0):
    """Answers that are right about this often."""
    random = np.random.default_rng(seed)
    count = len(suite.labels)
    wrong = (suite.gold + random.integers(1, count, len(suite))) % count
    codes = np.where(random.random(len(suite)) < accuracy, suite.gold, wrong)
    return [suite.labels[code] for code in codes]


def noisy_frame(suite, accuracy, seed=0):
    """The same answers, with ids and probabilities."""
    import pandas as pd

    answers = noisy(suite, accuracy, seed)
    top = np.random.default_rng([seed, 1]).uniform(0.55, 0.999, len(suite))
    rest = (1 - top) / (len(suite.labels) - 1)
    scores = {f"p_{name}": np.where(np.array(answers) == name, top, rest) for name in suite.labels}
    return pd.DataFrame({"index": suite.ids, "prediction": answers, **scores})


def write_rows(path, header, rows, delimiter="\t"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return path


def write_answers(path, suite, answers):
    return write_rows(path, ["index", "prediction"], zip(suite.ids, answers, strict=True))
