"""The companion suites' files and data cards, read without the package."""

import csv
import re
from pathlib import Path

ANNOTATIONS = Path(__file__).resolve().parents[1] / "annotations"


def rows_in(name):
    with (ANNOTATIONS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def pairs_of(rows):
    return list(zip(rows[::2], rows[1::2], strict=True))


def words(sentence):
    return re.findall(r"\w+", sentence.casefold())


def runs_of_eight(sentence):
    found = words(sentence)
    return {tuple(found[start : start + 8]) for start in range(len(found) - 7)}


def card_row(card, first_cell):
    """The other cells of a data card's table row whose first cell ends so."""
    text = (ANNOTATIONS / card).read_text("utf-8")
    lines = (line.strip("| ").split(" | ") for line in text.splitlines())
    (cells,) = (rest for first, *rest in lines if first.endswith(first_cell) and rest)
    return cells
