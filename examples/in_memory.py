"""Score a model that is just a function, and compare it with a file of predictions."""

from pathlib import Path

import glue_diag


def word_overlap(premise: str, hypothesis: str) -> str:
    known, claimed = (set(text.lower().rstrip(".").split()) for text in (premise, hypothesis))
    if claimed <= known:
        return "entailment"
    return "contradiction" if {"not", "no", "never"} & (known ^ claimed) else "neutral"


suite = glue_diag.load_suite("companion")
answers = list(map(word_overlap, suite.texts["premise"], suite.texts["hypothesis"]))
runs = {"roberta": Path(__file__).with_name("model_a.tsv"), "word overlap": answers}
analysis = glue_diag.analyze(runs, suite)

for finding in analysis.findings:
    print(f"{finding.severity}: {finding.message}")
print(analysis.summary)
print(analysis.confusion("word overlap", "Negation"))
