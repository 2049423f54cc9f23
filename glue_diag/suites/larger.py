"""Where the built-in suites have more examples of a GLUE phenomenon."""

from glue_diag.suites.manifest import read_annotation
from glue_diag.suites.taxonomy import tag_key

BATTERY = "battery"
COMPANION, LARGE_COMPANION = "companion", "companion-large"


def larger_suites(phenomenon: str) -> dict[str, int]:
    """The battery's other suites that have this phenomenon, with their families of it.

    >>> larger_suites("downward monotone"), larger_suites("Datives")
    ({'med': 925}, {})
    """
    by_name = {tag_key(name): own for name, own in read_annotation("larger-suites.toml").items()}
    return dict(by_name.get(tag_key(phenomenon), {}))
