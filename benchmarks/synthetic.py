"""Seeded files for the speed benchmark: a large suite shaped like GLUE's, and models' answers."""

from pathlib import Path

import numpy as np
import pandas as pd
import reference

LABELS = np.array(["entailment", "neutral", "contradiction"])


def write_suite(path: Path, rows: int) -> None:
    """Pairs asked in both directions, with the official set's mix of tags, labels and lengths.

    The words are made up. The pairs of a family share their first sentence; all others differ.
    """
    random = np.random.default_rng(0)
    official = pd.read_csv(reference.SUITE, sep="\t", quoting=3, keep_default_na=False)
    pairs = rows // 2
    family = np.repeat(np.arange(pairs), random.geometric(0.52, pairs))[:pairs]
    like = random.integers(len(official) // 2, size=pairs)[family] + np.arange(pairs) % 3
    like %= len(official) // 2
    suite = official.iloc[np.column_stack([2 * like, 2 * like + 1]).ravel()].copy()

    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = ["".join(random.choice(letters, size)) for size in random.integers(2, 9, 20_000)]
    text = " ".join(words[i] for i in random.integers(len(words), size=500_000))
    starts = random.integers(len(text) - 1000, size=2 * pairs)
    lengths = random.choice(official["Premise"].str.len(), 2 * pairs)
    sentences = np.array(
        [f"A{text[s : s + n]}{i}." for i, (s, n) in enumerate(zip(starts, lengths, strict=True))],
        dtype=object,
    )
    both = np.column_stack([sentences[family], sentences[pairs:]])
    suite["Premise"], suite["Hypothesis"] = both.ravel(), both[:, ::-1].ravel()
    suite.to_csv(path, sep="\t", index=False)


def write_models(suite: Path, paths: list[Path]) -> None:
    """Models that share their hard rows and are right about two times in three."""
    random = np.random.default_rng(1)
    names = pd.read_csv(suite, sep="\t", quoting=3, usecols=["Label"])["Label"].to_numpy()
    logits = 1.5 * (names[:, None] == LABELS) + random.normal(size=(len(names), 3))
    for path in paths:
        odds = np.exp(2 * (logits + random.normal(size=logits.shape)))
        probabilities = odds / odds.sum(axis=1, keepdims=True)
        model = pd.DataFrame(probabilities.round(5), columns=[f"p_{name}" for name in LABELS])
        model.insert(0, "prediction", LABELS[odds.argmax(axis=1)])
        model.to_csv(path, sep="\t", index_label="index")
