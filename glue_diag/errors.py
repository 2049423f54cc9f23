"""The error that bad input raises, and the phrases that its messages share."""

import difflib
import json
import re
import shlex
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_AS_FLAGS = ContextVar("as_flags", default=False)
_OFFERED: ContextVar[Collection[str] | None] = ContextVar("offered", default=None)


class GlueDiagError(Exception):
    """Input that cannot be used. `cause` says what is wrong and `remedy` what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}" if self.remedy else self.cause


def quoted(value: object, width: int = 60) -> str:
    r"""Quote a user's value on one short line.

    >>> print(quoted("two\nlines"))
    'two\nlines'
    """
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def for_shell(*words: object) -> str:
    """Write words for pasting into this platform's shell, each quoted if it needs to be."""
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _for_windows(word: str) -> str:
    """cmd.exe takes only double quotes, and `subprocess.list2cmdline` would leave & and | bare."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # Backslashes are special only before a quote, the closing one included.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def option(name: str, value: object = None, *, written: str = "") -> str:
    """Name an option as its user would type it: a flag in a command, a keyword in the library.

    `name` is the keyword. `written` gives a value that is already quoted.

    >>> print(option("by_order", True), option("labels", "e,n,c"), option("slices"))
    by_order=True labels="e,n,c" slices=
    """
    if not _AS_FLAGS.get():
        if isinstance(value, str | list):
            value = json.dumps(value, ensure_ascii=False)
        return f"{name}={written if value is None else value}"
    flag = "--slice" if name == "slices" else "--" + name.replace("_", "-")
    if value is None or value is True:
        return f"{flag} {written}" if written else flag
    values = value if isinstance(value, list) else [value]
    return " ".join(f"{flag} {for_shell(each)}" for each in values)


def offered(name: str) -> bool:
    """Whether the running command or function has the option with this keyword."""
    names = _OFFERED.get()
    return names is None or name in names


def offer(advice: str, name: str, value: object = None) -> str:
    """Advice with an option in place of its `{}`, or nothing where that option is not offered."""
    return advice.format(option(name, value)) if offered(name) else ""


@contextmanager
def offering(names: Collection[str], *, as_flags: bool = False) -> Iterator[None]:
    """Have remedies offer only these options; with `as_flags`, have messages name them as flags."""
    offers, spelling = _OFFERED.set(names), _AS_FLAGS.set(as_flags or _AS_FLAGS.get())
    try:
        yield
    finally:
        _OFFERED.reset(offers)
        _AS_FLAGS.reset(spelling)


def listing(items: Iterable[object], most: int = 8, joint: str = "and") -> str:
    """Join items as a sentence would.

    >>> listing("abcde", most=2)
    'a, b and 3 more'
    """
    names = [str(item) for item in items]
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joint} {names[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(1104, "row")
    ('1 row', '1,104 rows')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def closest(value: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The choice that `value` is probably a misspelling of."""
    folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(value[:100].casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def suggestion(value: str, choices: Iterable[str]) -> str:
    """'Did you mean …? ' to open a remedy, or nothing."""
    match = closest(value, choices)
    return f"Did you mean {quoted(match)}? " if match else ""
