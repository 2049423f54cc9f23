"""Names for folders, made from the names of users' models and suites."""

import hashlib
import re
from collections.abc import Iterable

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


def safe_name(name: str) -> str:
    """A name that any file system takes. One that had to be cut ends in a hash, to stay distinct.

    >>> safe_name("../lr=0.1/AX"), safe_name("nul")
    ('lr-0.1-AX', 'nul-99e6')
    """
    safe = re.sub(r"[^\w.-]+", "-", name).strip(".-")
    short = safe.encode()[:_LONGEST_NAME].decode(errors="ignore")
    if safe and short == safe and not _WINDOWS_DEVICE.fullmatch(safe):
        return safe
    digest = hashlib.sha256(name.encode()).hexdigest()[:4]
    return f"{short.replace('.', '-')}-{digest}".lstrip("-")


def distinct_names(names: Iterable[str]) -> dict[str, str]:
    """A safe name for each, which differs from the others even where case is ignored.

    >>> distinct_names(["Bert", "bert"])
    {'Bert': 'Bert', 'bert': 'bert_'}
    """
    chosen: dict[str, str] = {}
    for name in names:
        safe = safe_name(name)
        while safe.casefold() in map(str.casefold, chosen.values()):
            safe += "_"
        chosen[name] = safe
    return chosen
