"""How numbers are written wherever people read them. Nothing else rounds."""

from glue_diag.stats.metrics import Metric


def shown(value: float, metric: Metric, digits: int = 1, *, signed: bool = False) -> str:
    """A score on the metric's display scale, never as "-0.0". A scale up to 10 gets one more digit.

    >>> from glue_diag.stats.metrics import R3, mean_metric
    >>> shown(0.4871, R3), shown(-0.0001, R3), shown(0.031, R3, 0, signed=True)
    ('48.7', '0.0', '+3')
    >>> shown(3.54, mean_metric("judge", "judge", 0, 5), 0)
    '3.5'
    """
    digits += metric.highest * metric.scale <= 10
    scaled = round(value * metric.scale, digits)
    return f"{scaled:{'+' if signed and scaled else ''}z.{digits}f}"


def shown_interval(
    low: float | None, high: float | None, metric: Metric, digits: int = 1, *, signed: bool = False
) -> str:
    """Both ends, since the intervals are skewed; empty where there is none."""
    if low is None or high is None:
        return ""
    return " to ".join(shown(end, metric, digits, signed=signed) for end in (low, high))


def true_minus(text: str) -> str:
    """Numbers as they are typeset, in figures and LaTeX."""
    return text.replace("-", "−")


def shown_p(p: float) -> str:
    """Enough digits to tell which side of a usual threshold it is on.

    >>> [shown_p(p) for p in (1, 0.312, 0.0496, 0.0002, 0.00001)]
    ['1.00', '0.31', '0.0496', '0.0002', '<0.0001']
    """
    if p < 0.00009:
        return "<0.0001"
    return f"{p:.2f}" if p >= 0.1 else f"{p:.4f}"


def shown_count(count: float) -> str:
    """A count, or its mean over seeds."""
    return f"{count:,.0f}" if count == round(count) else f"{count:,.1f}"
