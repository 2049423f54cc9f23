"""Measure `suite tag` against the tags of two suites, and time it against the parse alone.

    python benchmarks/tagger.py [--suite NAME ...] [--spacy-model NAME] [--repeats N]

Every rule is on. A row counts as right for a phenomenon if the suite gives it that tag too. Times
are processor seconds, the best of the repeats, with the model already loaded. Exits with 1 if
tagging takes over 1.3 times as long as parsing or, on `glue`, if fewer than 6 phenomena reach F1
0.6, fewer than 10 reach 0.5, or one that is on by default has a precision under 0.5.
"""

import argparse
import sys
import time
from collections.abc import Callable

from sklearn.metrics import precision_recall_fscore_support
from spacy.language import Language

from glue_diag import Suite, load_suite
from glue_diag.linguistics.pipeline import DEFAULT_MODEL, load_pipeline
from glue_diag.linguistics.rules import RULES
from glue_diag.linguistics.tagger import BATCH_SIZE, english_pairs, tag_pairs

HELD_OUT = "glue"
SLOWEST, LEAST_PRECISION = 1.3, 0.5
AT_LEAST = {0.6: 6, 0.5: 10}
"""How many phenomena must reach each F1."""


def is_accurate(suite: Suite, nlp: Language) -> bool:
    tags = tag_pairs(english_pairs(suite)[0], nlp, every_rule=True)
    print(f"\n{suite.name}: {sum(map(bool, tags)):,} of {len(suite):,} rows tagged")
    print(f"{'phenomenon':24}{'rows':>6}{'tagged':>8}{'precision':>11}{'recall':>8}{'F1':>6}")
    f1s, trusted = [], True
    for rule in sorted(RULES, key=lambda rule: rule.phenomenon):
        rows = set(suite.find_slice(rule.phenomenon, level="phenomenon").rows.tolist())
        gold = [row in rows for row in range(len(suite))]
        given = [any(s.phenomenon == rule.phenomenon for s in row) for row in tags]
        precision, recall, f1, _ = precision_recall_fscore_support(
            gold, given, average="binary", zero_division=0
        )
        print(
            f"{rule.phenomenon:24}{len(rows):6}{sum(given):8}{precision:11.2f}{recall:8.2f}"
            f"{f1:6.2f}{'' if rule.default else '  off by default'}"
        )
        f1s.append(f1)
        trusted &= precision >= LEAST_PRECISION or not rule.default
    reached = {level: sum(f1 >= level for f1 in f1s) for level in AT_LEAST}
    print("; ".join(f"{count} reach F1 {level}" for level, count in reached.items()))
    return trusted and all(reached[level] >= count for level, count in AT_LEAST.items())


def is_fast(suite: Suite, nlp: Language, repeats: int) -> bool:
    pairs, _ = english_pairs(suite)
    sentences = list(dict.fromkeys(sentence for pair in pairs for sentence in sorted(pair)))

    def seconds(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    def parse() -> None:
        for _ in nlp.pipe(sentences, batch_size=BATCH_SIZE):
            pass

    times = [
        (seconds(parse), seconds(lambda: tag_pairs(pairs, nlp, every_rule=True)))
        for _ in range(repeats)
    ]
    parsing, tagging = map(min, zip(*times, strict=True))
    print(
        f"{len(sentences):,} sentences: parsing {parsing:.2f} s, tagging {tagging:.2f} s, "
        f"ratio {tagging / parsing:.2f} (target {SLOWEST})"
    )
    return tagging <= SLOWEST * parsing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--suite", nargs="+", default=["companion", HELD_OUT])
    parser.add_argument("--spacy-model", default=DEFAULT_MODEL)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    nlp = load_pipeline(options.spacy_model)
    print(f"{nlp.meta['lang']}_{nlp.meta['name']} {nlp.meta['version']}")
    met = True
    for suite in map(load_suite, options.suite):
        met &= is_accurate(suite, nlp) or suite.name != HELD_OUT
        met &= is_fast(suite, nlp, options.repeats)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
