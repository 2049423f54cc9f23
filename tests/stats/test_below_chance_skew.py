"""Hall's correction in the test against chance, by SciPy and the published formula."""

import numpy as np
import pytest
from scipy import stats

import glue_diag

from made import LABELS, write_rows


def halls_p(sample):
    """The lower tail of a t-test, after the transformation of Hall (1992)."""
    n, skewness = len(sample), stats.skew(sample)
    u = sample.mean() / sample.std(ddof=1)
    transformed = u + skewness * u**2 / 3 + skewness**2 * u**3 / 27 + skewness / (6 * n)
    return stats.t.cdf(np.sqrt(n) * transformed, n - 1)


@pytest.mark.parametrize(("right", "rows"), [(6, 30), (12, 60)])
def test_the_skew_of_mostly_wrong_answers_is_corrected(right, rows, tmp_path):
    examples = [(f"text {row}", LABELS[row % 3], "tag") for row in range(rows)]
    suite = write_rows(tmp_path / "suite.tsv", ["text", "label", "tags"], examples)
    is_right = np.arange(rows) < right
    answers = [LABELS[row % 3 if is_right[row] else (row + 1) % 3] for row in range(rows)]
    p = glue_diag.analyze({"m": answers}, suite, resamples=100).scores.p_below_chance[0]

    # The gold and the answers both use each label equally, so chance is a third on every row.
    above_chance = is_right - 1 / 3
    assert p == pytest.approx(halls_p(above_chance))
    assert p > 1.3 * stats.ttest_1samp(above_chance, 0, alternative="less").pvalue
