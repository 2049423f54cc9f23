"""Which replies were cut off or never came, and so are no answers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from glue_diag.errors import counted
from glue_diag.readers.endings import Cause, Ending
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.thoughts import unclosed_thoughts


def complete_at_limit(
    cells: Sequence[str], endings: Mapping[int, Ending], reader: ReplyReader
) -> set[int]:
    """The rows that reached the token limit with a whole answer, as under `max_tokens=1`.

    The reply must be a label alone, and so must most others, or it is the first word of a sentence.
    A limit so low stops that label every time: if it ended by itself in another row, then
    something else, such as hidden reasoning, used up the tokens.
    """
    limited = {row: ending.reply for row, ending in endings.items() if ending.cause == Cause.LIMIT}
    if not limited:
        return set()
    finished = Counter(cell for row, cell in enumerate(cells) if row not in endings)
    replies = finished + Counter(limited.values())
    labels = {reply for reply in replies if reader.read_alone(reply)}
    if sum(replies[reply] for reply in labels) <= replies.total() / 2:
        return set()
    whole = {reply for reply in labels if not (finished[reply] or reader.could_go_on(reply))}
    return {row for row, reply in limited.items() if reply in whole}


def ended_in_thought(cells: Sequence[str], reader: ReplyReader) -> dict[int, Ending]:
    """The rows whose own text shows that they were cut off."""
    unclosed = {reply for reply in unclosed_thoughts(cells) if not reader.read_alone(reply)}
    return {
        row: Ending(Cause.LIMIT, "the reasoning is never closed", cell)
        for row, cell in enumerate(cells)
        if cell in unclosed
    }


def count_unfinished(endings: Collection[Ending]) -> str:
    """How many requests failed and how many replies were cut off, as a clause."""
    failed = sum(ending.cause == Cause.FAILED for ending in endings)
    cut = len(endings) - failed
    clauses = []
    if failed:
        clauses.append(f"{counted(failed, 'request')} failed")
    if cut:
        clauses.append("1 reply was cut off" if cut == 1 else f"{cut:,} replies were cut off")
    return " and ".join(clauses)


def how_to_finish(endings: Collection[Ending]) -> str:
    """The remedy for unfinished replies, as a sentence without its full stop."""
    if any(ending.cause == Cause.LIMIT for ending in endings):
        return "Run those examples again with a higher limit on tokens"
    return "Run those examples again"
