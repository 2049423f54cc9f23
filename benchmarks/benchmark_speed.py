"""Time `benchmark score` on made-up dev sets of the real sizes, beside a plain script.

The script uses pandas and scikit-learn, and gives no intervals. Exits with 1 if glue-diag takes
more than 3 times as long. docs/benchmark.md has the results.
"""

import argparse
import inspect
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import GLUE_DIAG, apart, race

RATIO = 3
NLI = ("entailment", "neutral", "contradiction")
TWO_WAY = ("entailment", "not_entailment")
MNLI = (
    "index promptID pairID genre sentence1_binary_parse sentence2_binary_parse sentence1_parse "
    "sentence2_parse sentence1 sentence2 label1 label2 label3 label4 label5 gold_label"
)
GLUE = {
    # Gold file, columns, labels, rows, and the characters in a row of the real file, roughly.
    "CoLA": ("CoLA/dev.tsv", "source label notes sentence", "01", 1043, 50),
    "SST-2": ("SST-2/dev.tsv", "sentence label", "01", 872, 110),
    "MRPC": ("MRPC/dev.tsv", "Quality id1 id2 sentence1 sentence2", "01", 408, 260),
    "STS-B": ("STS-B/dev.tsv", "index genre sentence1 sentence2 score", None, 1500, 180),
    "QQP": ("QQP/dev.tsv", "id qid1 qid2 question1 question2 is_duplicate", "01", 40430, 140),
    "MNLI-m": ("MNLI/dev_matched.tsv", MNLI, NLI, 9815, 1070),
    "MNLI-mm": ("MNLI/dev_mismatched.tsv", MNLI, NLI, 9832, 1120),
    "QNLI": ("QNLI/dev.tsv", "index question sentence label", TWO_WAY, 5463, 240),
    "RTE": ("RTE/dev.tsv", "index sentence1 sentence2 label", TWO_WAY, 277, 330),
    "WNLI": ("WNLI/dev.tsv", "index sentence1 sentence2 label", "01", 71, 160),
}
LABEL_COLUMNS = ("label", "gold_label", "Quality", "score", "is_duplicate")


def plain(gold: str, submission: str) -> None:
    """The script that users write. It runs by itself, so it names all that it needs."""
    import csv

    import pandas as pd
    from scipy.stats import pearsonr, spearmanr
    from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

    def columns(name, file, label, header=0):
        truth = pd.read_csv(f"{gold}/{file}", sep="\t", quoting=csv.QUOTE_NONE, header=header)
        answers = pd.read_csv(f"{submission}/{name}.tsv", sep="\t", index_col="index")
        return truth[label], answers["prediction"].loc[truth.index]

    def both(first, second, data):
        return (first(*data) + second(*data)) / 2

    mnli = {"MNLI-m": "MNLI/dev_matched.tsv", "MNLI-mm": "MNLI/dev_mismatched.tsv"}
    similarities = columns("STS-B", "STS-B/dev.tsv", "score")
    scores = [
        matthews_corrcoef(*columns("CoLA", "CoLA/dev.tsv", 1, None)),
        both(f1_score, accuracy_score, columns("MRPC", "MRPC/dev.tsv", "Quality")),
        both(f1_score, accuracy_score, columns("QQP", "QQP/dev.tsv", "is_duplicate")),
        (pearsonr(*similarities)[0] + spearmanr(*similarities)[0]) / 2,
        sum(accuracy_score(*columns(name, file, "gold_label")) for name, file in mnli.items()) / 2,
    ]
    for name in ("SST-2", "QNLI", "RTE", "WNLI"):
        scores.append(accuracy_score(*columns(name, f"{name}/dev.tsv", "label")))
    print(sum(scores) / len(scores))


def write_data(gold: Path, submission: Path) -> None:
    import numpy as np

    random = np.random.default_rng(0)
    submission.mkdir()
    for name, (file, header, labels, rows, length) in GLUE.items():
        if labels is None:
            truth = random.integers(0, 26, rows) / 5
            answers = np.clip(truth + random.normal(0, 0.8, rows), 0, 5).round(3)
        else:
            truth, guesses = random.choice(list(labels), (2, rows))
            answers = np.where(random.random(rows) < 0.75, truth, guesses)
        names = header.split()
        texts = sum(column.startswith(("sentence", "question")) for column in names)
        words = ("some words " * length)[: length // texts - 12]

        def cell(column: str, row: int, truth=truth, words=words) -> str:
            if column in LABEL_COLUMNS:
                return str(truth[row])
            return f"{words}{row}" if column.startswith(("sentence", "question")) else str(row)

        lines = [] if name == "CoLA" else ["\t".join(names)]
        lines += ["\t".join(cell(column, row) for column in names) for row in range(rows)]
        (gold / file).parent.mkdir(parents=True, exist_ok=True)
        (gold / file).write_text("\n".join(lines) + "\n")
        lines = ["index\tprediction", *(f"{row}\t{answer}" for row, answer in enumerate(answers))]
        (submission / f"{name}.tsv").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        gold, submission = Path(folder, "gold"), Path(folder, "submission")
        apart(write_data, gold, submission)
        script = f"import sys\n{inspect.getsource(plain)}\nplain(*sys.argv[1:])"
        commands = {
            "glue-diag": [
                *GLUE_DIAG,
                "benchmark",
                "score",
                submission,
                "--gold",
                gold,
                "-f",
                "json",
            ],
            "plain script": [sys.executable, "-c", script, gold, submission],
        }
        ours, theirs = (json.loads(subprocess.check_output(c)) for c in commands.values())
        if abs(ours["submissions"][0]["overall"] - theirs) > 1e-9:
            raise SystemExit("The two disagree on the GLUE score.")
        print("benchmark score", flush=True)
        raise SystemExit(int(not race(commands, repeats, RATIO)))


if __name__ == "__main__":
    main()
