"""Answers that fail in a chosen place."""

from made import gold_of


def spoil(suite, answers, rows):
    """The same answers, but wrong on these rows."""
    answers, gold = list(answers), gold_of(suite)
    for row in rows:
        answers[row] = "neutral" if gold[row] == "entailment" else "entailment"
    return answers


def phenomena(suite):
    """The phenomena, from the fewest families to the most."""
    parts = [part for part in suite.slices if part.level == "phenomenon"]
    return sorted(parts, key=lambda part: len(set(suite.families[part.rows])))
