"""Beside parity, fixed and broken count pairs."""

import glue_diag

from made import write_rows

YES, NO = "entailment", "not_entailment"


def test_fixed_and_broken_count_the_pairs_whose_consistency_changes(tmp_path):
    rows = [
        [f"Case {n // 2} is {('his', 'hers')[n % 2]}", "It is", (YES, NO)[n > 5]] for n in range(10)
    ]
    write_rows(tmp_path / "s.tsv", ["premise", "hypothesis", "label"], rows)
    (tmp_path / "s.toml").write_text('extend = "ax-g"\nfile = "s.tsv"\n')
    old = [NO, NO, NO, NO, YES, NO, YES, NO, NO, NO]
    new = [YES, YES, YES, YES, YES, YES, NO, NO, NO, YES]
    analysis = glue_diag.analyze({"old": old, "new": new}, tmp_path / "s.toml", resamples=100)
    overall = analysis.comparisons.query("level == 'overall'").set_index("metric")
    assert overall.loc["parity", ["fixed", "broken"]].tolist() == [2, 1]
    assert overall.loc["accuracy", ["fixed", "broken"]].tolist() == [6, 1]
