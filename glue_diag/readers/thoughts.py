"""The reasoning that a model writes ahead of its answer, between marks of its own."""

import re
from collections.abc import Sequence
from statistics import median

_THOUGHT = r"(?:\w{1,10}:)?(?:think|thinking|thoughts?|reasoning|analysis|scratch_?pad)"
_START = re.compile(
    rf"<{_THOUGHT}>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    r"|<\|channel\|>analysis|<\|channel>thought|(?-i:\Aanalysis(?=[A-Z]))",
    re.I,
)
_END = re.compile(
    rf"</{_THOUGHT}>|\[/think\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>"
    r"|<\|channel\|>final<\|message\|>|<channel\|>|assistantfinal|\.\.\.done thinking\.",
    re.I,
)


def after_thought(reply: str) -> str | None:
    """What follows a reply's reasoning, or None if the reply ends while still reasoning."""
    rest = _END.split(reply)[-1]
    return None if _START.search(rest) else rest


def unclosed_thoughts(replies: Sequence[str]) -> set[str]:
    """The replies, among all of one model's, that end while still reasoning.

    A chat template may open the thought in the prompt. Then a finished reply has only the closing
    mark, and one that was cut off has no mark at all.
    """
    distinct = set(replies) - {""}
    unclosed = {reply for reply in distinct if after_thought(reply) is None}
    closed = {reply for reply in distinct if _END.search(reply)}
    only_closed = {reply for reply in closed if not _START.search(reply)}
    lengths = [len(reply) for reply in replies if reply in only_closed]
    if len(lengths) > len(replies) / 2:
        return unclosed | (distinct - closed)
    if len(lengths) > len(replies) / 10:
        # The model may think only at times, so a reply must also look cut off: long, and unended.
        usual = median(lengths)
        unended = {reply for reply in distinct - closed if reply[-1].isalnum() or reply[-1] == ","}
        return unclosed | {reply for reply in unended if len(reply) > 1.5 * usual}
    return unclosed
