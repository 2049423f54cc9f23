"""The manual's `console` blocks, as commands and the output that is shown under them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
TUTORIAL = DOCS / "tutorial.md"
RECIPES = sorted(DOCS.glob("recipes/*.md"))
GUIDES = [TUTORIAL, *RECIPES]


@dataclass
class Step:
    command: str
    shown: list[str] = field(default_factory=list)
    code: int = 0


def steps_of(page):
    """Each `$ command` of a page's text. An `echo $?` gives the step before it its exit code."""
    steps = []
    for block in re.findall(r"^```console\n(.*?)^```", page, re.M | re.S):
        for text in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, output = re.split(r"(?<!\\)\n", text, maxsplit=1)
            if command == "echo $?":
                steps[-1].code = int(output)
            else:
                steps.append(Step(command, output.splitlines()))
    return steps


def mismatch(shown, printed):
    """Why the lines shown are not the text printed, or None if they are.

    A line that is only `…` stands for any lines, and within a line `…` stands for any characters.
    """
    text = "".join(f"{line.rstrip()}\n" for line in printed.splitlines())
    pattern = ""
    for line in shown:
        if line == "…":
            pattern += r"(?:.*\n)*"
        else:
            pattern += ".*".join(map(re.escape, line.split("…"))) + r"\n"
        if not re.match(pattern, text):
            return f"The page shows\n{line}\nwhich is not at that place in\n{text}"
    if not re.fullmatch(pattern, text):
        return f"The page leaves out the end of\n{text}"
    return None
