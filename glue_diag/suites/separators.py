"""Telling what joins the tags in a column's cells, from the column as a whole."""

import heapq
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

from glue_diag.errors import quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.suites.cells import MISSING, OTHER_SEMICOLONS, Tag, is_plain, read_tags
from glue_diag.suites.taxonomy import tag_key

_MARKS = re.compile(r"[^\w\s]+|_+|[ \t]")
_BETWEEN_WORDS = re.compile(r"[ _.'’<>\u2010-\u2015\u2212\u2190-\u21ff-]+")
"""Spaces, dashes, arrows and the like, which join the words of one name: `en-de`, `en->de`."""
_BETWEEN_PARTS = ("/", "&", ":")
"""Marks that join the parts of one name, as in `Intervals/Numbers`, about as often as two tags."""
_MOST_MARKS = 12
_MOST_CELLS = 5_000
"""The shortest cells are weighed, since they show which tags stand alone."""
_REMEDY = "If that is wrong, set `separator` in a manifest."


def split_column(place: str, cells: Collection[str]) -> tuple[dict[str, list[Tag]], list[Finding]]:
    """The tags in each of a column's distinct cells, and what to tell the user of the guess.

    >>> tags, _ = split_column("", ["C#+Go", "C#", "Go"])
    >>> [tag.name for tag in tags["C#+Go"]]
    ['C#', 'Go']
    """
    plain = [cell for cell in cells if is_plain(cell) and cell.casefold() not in MISSING]
    separator = _usual_separator(plain)
    tags = {cell: read_tags(cell, separator or ";") for cell in cells}
    names = {tag.name for cell in plain for tag in tags[cell]}
    joins = _possible_joins(plain if separator is None else names)

    proven = [join for join in joins if join.is_proven()]
    if proven and separator is None:
        join = min(proven, key=lambda join: len(join.tags))
        separator = join.mark
        for cell in plain:
            tags[cell] = [tag for name in join.split(cell) for tag in read_tags(name, None)]
    elif doubtful := proven or [join for join in joins if join.is_likely()]:
        join = min(doubtful, key=lambda join: len(join.tags))
        message = (
            f"{place}, {quoted(join.example)} is read as one tag, and may be several joined by "
            f"{quoted(join.mark)}. Set `separator` in a manifest: "
            f'"{join.mark}" splits it, and "{separator or ";"}" keeps it whole.'
        )
        return tags, [warning("joined-tags", message)]

    if separator not in (None, ";"):
        how = f"tags are split at {quoted(separator)}"
    elif unsplit := [cell for cell in plain if "," in cell and tags[cell] == [Tag(cell)]]:
        how = f"{quoted(unsplit[0])} is read as one tag"
    else:
        return tags, []
    return tags, [notice("tag-separator", f"{place}, {how}. {_REMEDY}")]


def _usual_separator(cells: Collection[str]) -> str | None:
    """A semicolon or a bar; or a comma or a line break, if a cell's pieces all occur elsewhere."""
    for separator in ";|":
        if any(separator in cell for cell in cells):
            return separator
    for separator in ",\n\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}":
        pieces = {frozenset(map(tag_key, cell.split(separator))) - {""} for cell in cells}
        uses = Counter(piece for group in pieces for piece in group)
        if any(len(group) > 1 and all(uses[piece] > 1 for piece in group) for group in pieces):
            return separator
    return ";" if any(re.search(OTHER_SEMICOLONS, cell) for cell in cells) else None


def _possible_joins(cells: Collection[str]) -> list["_Join"]:
    """The marks that would leave fewer tags than there are cells, if they were the separator."""
    sample = heapq.nsmallest(_MOST_CELLS, cells, key=lambda cell: (len(cell), cell))
    marks: Counter[str] = Counter()
    for cell in sample:
        # In C#+Go, only the end of the run of marks joins.
        for run in _MARKS.findall(cell):
            marks.update(dict.fromkeys([run, run[-1]], 1))
    # The vowel signs of Indic scripts are no letters to a regular expression.
    signs = [mark for mark, _ in marks.most_common() if unicodedata.category(mark[0])[0] != "M"]
    joins = (_Join(mark, sample) for mark in signs[:_MOST_MARKS])
    return [join for join in joins if len(join.tags) < join.cell_count]


class _Join:
    """A column's cells as one mark would split them, and the evidence that it should."""

    def __init__(self, mark: str, cells: Collection[str]) -> None:
        self.mark = mark
        self._at = re.compile(rf"(?<=.){re.escape(mark)}(?!{re.escape(mark)}|$)", re.S)
        self._framed = all(cell.startswith(mark) for cell in cells)
        self._within_names = mark in _BETWEEN_PARTS or bool(_BETWEEN_WORDS.fullmatch(mark))
        self._bonds = self._inseparable(cells) if self._within_names else set()
        rows = {tuple(map(tag_key, self.split(cell))): cell for cell in cells}
        self.cell_count = len(set(map(tag_key, cells)))
        self.tags = {tag for row in rows for tag in row}
        self._alone = {row[0] for row in rows if len(row) == 1}
        self._joined = [row for row in rows if len(row) > 1]
        self._attested = [row for row in self._joined if self._alone.issuperset(row)]
        self.example = next((rows[row] for row in self._attested + self._joined), "")

    def split(self, cell: str) -> list[str]:
        """The tags in a cell. A mark at the end of a tag, as in C#, is a part of it."""
        first, *others = pieces = self._pieces(cell)
        names = [first]
        for before, piece in zip(pieces, others, strict=False):
            if (tag_key(before), tag_key(piece)) in self._bonds:
                names[-1] += self.mark + piece
            else:
                names.append(piece)
        return names

    def is_proven(self) -> bool:
        """Whether the tags that the mark joins also stand alone in other cells.

        That proves nothing of a mark that names hold: `en-de` is a tag beside `en` and `de`.
        """
        if self._within_names:
            return False
        some_alone = any(self._alone.intersection(row) for row in self._joined)
        halves_the_tags = 2 * len(self.tags) <= self.cell_count
        return bool(self._attested) or (some_alone and halves_the_tags and self.is_likely())

    def is_likely(self) -> bool:
        """Whether the cells look like sets of tags, and not like one grid: up/easy, down/hard."""
        if any(tag.isdigit() for tag in self.tags):
            return False
        first = {row[0] for row in self._joined}
        changes_place = any(first.intersection(row[1:]) for row in self._joined)
        combines_freely = changes_place or len(set(map(len, self._joined))) > 1
        if not _BETWEEN_WORDS.fullmatch(self.mark):
            return bool(self._attested) or combines_freely
        several_sets = len(set(map(frozenset, self._attested))) > 1
        return combines_freely and several_sets and len(self._attested) > 0.75 * len(self._joined)

    def _pieces(self, cell: str) -> list[str]:
        if self._framed:  # #Negation#Time
            cell = cell.removeprefix(self.mark)
        return self._at.split(cell)

    def _inseparable(self, cells: Collection[str]) -> set[tuple[str, str]]:
        """The neighbouring pieces that never occur apart, and so are one name."""
        after: dict[str, set[str]] = defaultdict(set)
        before: dict[str, set[str]] = defaultdict(set)
        for cell in cells:
            for left, right in pairwise(["", *map(tag_key, self._pieces(cell)), ""]):
                after[left].add(right)
                before[right].add(left)
        return {
            (left, right)
            for left, rights in after.items()
            for right in rights
            if rights == {right} and before[right] == {left}
        }
