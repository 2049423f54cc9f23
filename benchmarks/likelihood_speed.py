"""Time `predict` on a causal language model against lm-evaluation-harness's `hf` backend.

    python benchmarks/likelihood_speed.py [--model NAME] [--rows N] [--batch-sizes 1 8 32]

The harness runs the exported task in the model's chat template, so both see the same prompt, on the
CPU in float32. Its batch size is the fastest of those given, on a trial of `--trial-rows`. Each is
timed from the model's name to its answers, loading included. Exits with 1 if `predict` is under
twice as fast, or if an answer differs.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager
from scipy.special import softmax

from glue_diag import Suite, load_suite
from glue_diag.predict.labelling import predict_labels
from glue_diag.render.lm_eval_task import export_tasks

TARGET = 2


def with_harness(model: str, suite: Suite, batch_size: int) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        (task,), _ = export_tasks([suite], [suite.name], Path(folder), None)
        results = simple_evaluate(
            "hf",
            {"pretrained": model, "dtype": "float32"},
            tasks=[task],
            task_manager=TaskManager(include_path=folder, include_defaults=False),
            device="cpu",
            batch_size=batch_size,
            apply_chat_template=True,
            bootstrap_iters=0,
        )
    samples = sorted(results["samples"][task], key=lambda sample: sample["doc_id"])
    return softmax([[score for score, _ in sample["filtered_resps"]] for sample in samples], axis=1)


def with_predict(model: str, suite: Suite) -> np.ndarray:
    frame = predict_labels(model, suite, device="cpu")
    return frame[[f"p_{label}" for label in suite.labels]].to_numpy()


def spread_over(suite: Suite, rows: int) -> Suite:
    return suite.take(np.linspace(0, len(suite) - 1, min(rows, len(suite)), dtype=int))


def of_middle_length(suite: Suite, rows: int) -> Suite:
    """Rows that need as little padding in a batch as the whole suite does once it is sorted."""
    lengths = [sum(map(len, texts)) for texts in zip(*suite.texts.values(), strict=True)]
    first = max(len(suite) - rows, 0) // 2
    return suite.take(np.sort(np.argsort(lengths)[first : first + rows]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--suite", default="glue")
    parser.add_argument("--rows", type=int, default=10**9, help="Use only so many rows.")
    parser.add_argument("--trial-rows", type=int, default=32)
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[1, 4, 8, 16, 32])
    parser.add_argument("--cpu-time", action="store_true", help="For a machine that is busy.")
    options = parser.parse_args()
    model, whole = options.model, load_suite(options.suite)
    suite = spread_over(whole, options.rows)
    clock = time.process_time if options.cpu_time else time.perf_counter
    print(f"{model}, {len(suite):,} rows of {suite.name}, {torch.get_num_threads()} threads")

    def timed(name, run, rows, *arguments):
        start = clock()
        probabilities = run(model, rows, *arguments)
        seconds = clock() - start
        print(f"{name:30}{seconds:7.1f} s {len(rows) / seconds:6.2f} examples/s", flush=True)
        return seconds, probabilities

    with_predict(model, spread_over(suite, 1))  # The download and the imports.
    with_harness(model, spread_over(suite, 1), 1)
    trial = of_middle_length(whole, options.trial_rows)
    best = min(
        options.batch_sizes,
        key=lambda size: timed(f"trial, batches of {size}", with_harness, trial, size)[0],
    )
    their_seconds, theirs = timed(f"lm-eval, batches of {best}", with_harness, suite, best)
    our_seconds, ours = timed("predict", with_predict, suite)

    ratio = their_seconds / our_seconds
    same = int((ours.argmax(axis=1) == theirs.argmax(axis=1)).sum())
    print(
        f"predict is {ratio:.2f} times as fast (target {TARGET}); {same:,} answers are the same, "
        f"and probabilities differ by at most {abs(ours - theirs).max():.1e}"
    )
    return int(ratio < TARGET or same < len(suite))


if __name__ == "__main__":
    sys.exit(main())
