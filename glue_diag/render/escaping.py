"""One escaping function for each text format, so that users' text stays text."""

import re

# C0 and C1 controls, line separators, and the marks that reorder the text around them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def for_terminal(text: str) -> str:
    r"""One line, with control codes spelt out.

    >>> print(for_terminal("\x1b[31mred"))
    \x1b[31mred
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def for_csv(text: str) -> str:
    """Text that a spreadsheet will not run as a formula.

    >>> for_csv("=1+1"), for_csv("plain")
    ("'=1+1", 'plain')
    """
    text = for_terminal(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    r"""Text that is safe in a table's cell or after the start of a line.

    >>> print(for_markdown("a|b <i> *c* model_a"))
    a\|b &lt;i&gt; \*c\* model_a
    """
    text = _MARKDOWN.sub(r"\\\g<0>", for_terminal(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
