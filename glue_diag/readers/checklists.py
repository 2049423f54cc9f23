"""Labels that a reply names only to cross them out, as in "Entailment - No"."""

import re
from collections.abc import Callable

from glue_diag.readers.labels import CONTRADICTION, ENTAILMENT, NEUTRAL

_CROSS = "[❌✗✘✖❎☐🚫]"
_NO = r"no|nope|false"
_DISMISSAL = (
    r"n/a|none|negative|incorrect|wrong|unlikely|impossible|rejected|ruled out|absent"
    r"|(?:definitely|certainly|probably|clearly) (?:no|not)"
    r"|(?:(?:it|this|that) )?(?:is |does )?(?:not|isn['’]t|doesn['’]t)"
    r"(?: (?:hold|apply|applicable|present|found|really|quite|at all|correct|the case|so|here))?"
)
_ENDS = r"(?=[ \t]*(?:$|[\n.,;:!/|–—]|- )| (?:because|since|as)\b)"
"""A verdict stands alone: the "no" of "Neutral - no dog is mentioned" is part of a reason."""
_ALSO = r"(?:(?: or | and |/)\w{1,30}){0,3}"
_VERDICT_AFTER = re.compile(
    rf"{_ALSO}(?:[ \t:=|>→–—-]{{0,8}}(?P<firm>{_CROSS}|(?<![a-z])(?:{_NO}){_ENDS})"
    rf"|[\s:=|>→–—?.…,!-]{{1,8}}(?:{_NO}|{_DISMISSAL}){_ENDS}"
    r"| ?[:=] ?0(?:\.0+)?%?(?![.,]?\d))"
)
_VERDICT_BEFORE = re.compile(
    rf"(?:{_CROSS}[\ufe0f \t:|-]*|~~|(?:^|[\n.,;/|-]) *"
    rf"(?:{_NO}|not|incorrect|wrong|rejected|ruled out) ?[:=|–—-] *)\Z"
)
# These would explain another label, but cannot go with entailment.
_UNPROVEN_AFTER = re.compile(
    r" ?[:=–—-]{1,2} *(?:(?:it|this) )?(?:is |does )?(?:no|not|isn['’]t|doesn['’]t)\b"
)
_UNPROVEN_BEFORE = re.compile(r"(?:^|\n)(?:no|false)[,.]? +\Z")
_DOES_NOT_FOLLOW = re.compile(r"[.\n]\s*no, (?:the|it) (?:hypothesis|premise|does|cannot)\b")
"""After neutral or contradiction, a "no" to the question whether the hypothesis follows."""
_RUN_ON = re.compile(r"([:=–—-] ?(?:yes|no|true|false)) +(?=(\w{1,30}) ?[:=–—-])")
"""A checklist whose line ends were lost: "entailment: no neutral: yes"."""
_NEAR = 30


def without_crossed_out(
    text: str, mention: re.Pattern[str], named: Callable[[str], str | None]
) -> tuple[str, set[str | None]]:
    """The text with no crossed-out label in it, and the labels whose last mention was one.

    `mention` finds the labels in `text`, which is in lower case, and `named` says which each is.
    """
    text = _RUN_ON.sub(lambda item: f"{item[1]}\n" if named(item[2]) else item[0], text)
    pieces: list[str] = []
    crossed_out: set[str | None] = set()
    position = 0
    mentions = list(mention.finditer(text))
    only_a_denial = {named(found[0]) for found in mentions} in ({NEUTRAL}, {CONTRADICTION})
    for found in mentions:
        label = named(found[0])
        near = max(found.start() - _NEAR, 0), found.start()
        after = _VERDICT_AFTER.match(text, found.end())
        if only_a_denial and _DOES_NOT_FOLLOW.match(text, found.end()):
            after = None
        before = _VERDICT_BEFORE.search(text, *near)
        firm = label == ENTAILMENT and after and after["firm"]
        unproven = label == ENTAILMENT and (
            _UNPROVEN_AFTER.match(text, found.end()) or _UNPROVEN_BEFORE.search(text, *near)
        )
        if not (after or before or unproven):
            crossed_out.discard(label)
            continue
        crossed_out.add(label)
        if found.start() < position:
            continue  # The second of "neutral or contradiction: no", which went with the first.
        if after and "?" in after[0]:
            replacement = "?"
        else:
            replacement = "it is not entailment" if firm else "unclear"
        pieces += [text[position : found.start()], replacement, "\n"]
        position = (after or found).end()
    return "".join([*pieces, text[position:]]), crossed_out
