"""Categories and their phenomena, with what each means."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from glue_diag.suites.toml_file import read_toml


def tag_key(name: str) -> str:
    """Tags that differ only in letter case or spacing are one tag."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("\u200b", "").split())


@dataclass(frozen=True)
class Term:
    """A category, or with a `category` of its own, a phenomenon."""

    name: str
    category: str | None
    definition: str
    example: str = ""


def read_taxonomy(path: Path) -> tuple[Term, ...]:
    """Read a TOML file with a table for each category, and in it one for each phenomenon."""
    terms = []
    top = read_toml(path)
    for category in top.values:
        section = top.section(category)
        terms.append(Term(category, None, section.text("definition") or ""))
        for name, entry in section.sections().items():
            definition, example = entry.text("definition"), entry.text("example")
            terms.append(Term(name, category, definition or "", example or ""))
            entry.refuse_unread()
        section.refuse_unread()
    return tuple(terms)
