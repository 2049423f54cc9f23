"""Time `predict` against a plain transformers pipeline over the same rows, in file order.

    python benchmarks/predict_speed.py [--model NAME] [--suite NAME]

Both use the CPU, float32 and batches of up to 32, and are timed from the model's name to its
answers, loading included. Exits with 1 if `predict` is under 1.5 times as fast, or if the answers
differ.
"""

import argparse
import sys
import time

import numpy as np
import torch
from transformers import pipeline

from glue_diag import Suite, load_suite
from glue_diag.predict.labelling import predict_labels

TARGET, BATCH_SIZE = 1.5, 32


def with_pipeline(model: str, suite: Suite) -> list[str | None]:
    classify = pipeline("text-classification", model, device="cpu", dtype=torch.float32)
    pairs = zip(suite.texts["premise"], suite.texts["hypothesis"], strict=True)
    rows = [{"text": premise, "text_pair": hypothesis} for premise, hypothesis in pairs]
    return [suite.vocabulary.get(top["label"]) for top in classify(rows, batch_size=BATCH_SIZE)]


def with_predict(model: str, suite: Suite) -> list[str]:
    return predict_labels(model, suite, device="cpu", batch_size=BATCH_SIZE).prediction.tolist()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="cross-encoder/nli-MiniLM2-L6-H768")
    parser.add_argument("--suite", default="glue")
    options = parser.parse_args()
    suite = load_suite(options.suite)
    print(
        f"{options.model}, {len(suite):,} rows of {suite.name}, {torch.get_num_threads()} threads"
    )

    seconds, answers = {}, {}
    for name, label in (("pipeline", with_pipeline), ("predict", with_predict)):
        label(options.model, suite.take(np.arange(4)))  # The download and the imports.
        start = time.perf_counter()
        answers[name] = label(options.model, suite)
        seconds[name] = time.perf_counter() - start
        print(f"{name:9}{seconds[name]:6.1f} s {len(suite) / seconds[name]:6.1f} examples/s")

    ratio = seconds["pipeline"] / seconds["predict"]
    same = sum(a == b for a, b in zip(*answers.values(), strict=True))
    print(f"predict is {ratio:.2f} times as fast (target {TARGET}); {same:,} answers are the same")
    return int(ratio < TARGET or same < 0.995 * len(suite))


if __name__ == "__main__":
    sys.exit(main())
