"""Time `score` on two MMLU-sized lm-evaluation-harness runs, against parsing their JSON.

The allowance is twice the standard library's time to parse every line, plus start-up: the time of
the same command on two runs of three items. Exits with 1 if the target is missed.
"""

import argparse
import json
import random
import tempfile
import time
import tomllib
from pathlib import Path

from speed import GLUE_DIAG, cost, verdict

ITEMS = 14_042
STAMP = "2026-01-01T00-00-00.000000"
MMLU = tomllib.loads((Path(__file__).parents[1] / "annotations/mmlu.toml").read_text())
SUBJECTS = [subject for subjects in MMLU["subjects"].values() for subject in subjects]
WORDS = ["which", "of", "the", "following", "statements", "about", "this", "theory", "is", "true"]


def question(dice: random.Random) -> tuple[dict, str]:
    """A made-up item and its part of a prompt, about as long as one of MMLU's."""
    text = " ".join(dice.choices(WORDS, k=42))
    choices = [" ".join(dice.choices(WORDS, k=7)) for _ in range(4)]
    listed = "".join(f"\n{letter}. {c}" for letter, c in zip("ABCD", choices, strict=True))
    doc = {"question": text, "choices": choices, "answer": dice.randrange(4)}
    return doc, f"{text}{listed}\nAnswer:"


def write_run(folder: Path, seed: int, shots: int, subjects: list[str], items: int) -> None:
    folder.mkdir()
    model = random.Random(seed)
    for position, subject in enumerate(subjects):
        dice = random.Random(subject)
        opening = "".join(f"{question(dice)[1]} A\n\n" for _ in range(shots))
        with (folder / f"samples_mmlu_{subject}_{STAMP}.jsonl").open("w") as file:
            for doc_id in range(len(range(position, items, len(subjects)))):
                doc, prompt = question(dice)
                scores = [-3 * model.random() - (at != doc["answer"]) for at in range(4)]
                record = {
                    "doc_id": doc_id,
                    "doc": doc | {"subject": subject},
                    "target": str(doc["answer"]),
                    "arguments": {
                        f"gen_args_{at}": {"arg_0": opening + prompt, "arg_1": f" {letter}"}
                        for at, letter in enumerate("ABCD")
                    },
                    "resps": [[[str(score), "False"]] for score in scores],
                    "filtered_resps": [[str(score), "False"] for score in scores],
                    "filter": "none",
                    "metrics": ["acc"],
                    **{f"{part}_hash": "0" * 64 for part in ("doc", "prompt", "target")},
                    "acc": float(scores.index(max(scores)) == doc["answer"]),
                }
                file.write(json.dumps(record) + "\n")


def parse_seconds(folders: list[Path]) -> float:
    start = time.perf_counter()
    for path in (path for folder in folders for path in folder.iterdir()):
        with path.open(encoding="utf-8") as file:
            for line in file:
                json.loads(line)
    return time.perf_counter() - start


def measure(folder: Path, shots: int, repeats: int) -> bool:
    runs, tiny = ([folder / f"{kind}{seed}" for seed in (0, 1)] for kind in ("run", "tiny"))
    for seed in (0, 1):
        write_run(runs[seed], seed, shots, SUBJECTS, ITEMS)
        write_run(tiny[seed], seed, shots, SUBJECTS[:1], 3)
    turns = [
        (parse_seconds(runs), *(cost([*GLUE_DIAG, "score", *each]).wall for each in (tiny, runs)))
        for _ in range(repeats)
    ]
    parsing, start_up, ours = map(min, zip(*turns, strict=True))
    print(f"{shots}-shot: json {parsing:.2f} s, start-up {start_up:.2f} s, glue-diag {ours:.2f} s")
    ratio = (ours - start_up) / parsing
    return verdict(f"ratio {ratio:.2f}, less start-up", "at most 2", ratio <= 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, nargs="+", default=[5, 0])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    met = []
    for shots in options.shots:
        with tempfile.TemporaryDirectory() as folder:
            met.append(measure(Path(folder), shots, options.repeats))
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
