"""Analyses that are awkward to draw."""

from functools import cache

import glue_diag

from made import noisy_frame, write_rows

ODD_NAMES = (r"_lr$1e-5$\alpha_2", "通义千问-7B", "a<b>&%#{}")


def long_name(step):
    return f"organisation/deberta-v3-large-mnli-fever-anli-step{step}-ling-wanli-binary-final"


def analyze(runs, suite="companion", **options):
    return glue_diag.analyze(runs, suite, resamples=200, **options)


def seed_files(folder, suite, count=3):
    paths = [folder / f"{suite.name}-seed{seed}.tsv" for seed in range(count)]
    for seed, path in enumerate(paths):
        noisy_frame(suite, 0.6 + 0.05 * seed, 50 + seed).to_csv(path, sep="\t", index=False)
    return paths


def own_suite(folder, name, *, tags=0, labels=3, rows=600):
    header = ["id", "premise", "hypothesis", "label", *["phenomenon"] * bool(tags)]
    body = [
        [i, f"p{i}", f"h{i}", f"intent_{i % 61 % labels}", *([f"tag {i % tags}"] if tags else [])]
        for i in range(rows)
    ]
    return glue_diag.load_suite(write_rows(folder / f"{name}.tsv", header, body))


@cache
def case(name, folder):
    """Each has a seed group, and probabilities, so that every kind applies."""
    options = {"200 tags": {"tags": 200}, "20 labels": {"tags": 4, "labels": 20}}
    if name in options:
        suite = own_suite(folder, name.replace(" ", "-"), **options[name])
    else:
        suite = glue_diag.load_suite("companion")
    names = {
        "twelve": [long_name(step) if step % 2 else f"step-{step}" for step in range(11)],
        "odd": ODD_NAMES[:1],
    }.get(name, ["bart-large-mnli"])
    runs = {"roberta-large-mnli": seed_files(folder, suite)}
    runs |= {model: noisy_frame(suite, 0.85 - 0.06 * i, i) for i, model in enumerate(names)}
    if name == "odd":
        runs[ODD_NAMES[1]] = noisy_frame(suite, 0.2).iloc[:400]
        runs[ODD_NAMES[2]] = ["entailment"] * len(suite)
    return analyze(runs, suite, partial=name == "odd")
