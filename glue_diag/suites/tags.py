"""A suite's tag and attribute columns to its slices."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from glue_diag.readers import limits
from glue_diag.readers.table import Table, cell_text, plain_number
from glue_diag.stats.arrays import Ints
from glue_diag.suites.columns import names_category, title_of
from glue_diag.suites.manifest import Columns, Manifest
from glue_diag.suites.suite import OVERALL, Level, Slice, SliceKey
from glue_diag.suites.taxonomy import Term, tag_key

_YES = {"1", "true", "yes", "y", "x"}
_NO = {"0", "false", "no", "n", ""}
_NO_TAG = {"", "-", "nan", "na", "n/a", "null"}

Tagged = tuple[SliceKey, Ints]


def read_slices(table: Table, columns: Columns, manifest: Manifest) -> tuple[Slice, ...]:
    """Every slice: overall, then categories, their phenomena, and attributes."""
    tagged = [*_tags(table, columns, manifest), *_attributes(table, columns)]
    spelling = _Spellings(tagged, manifest.taxonomy)
    parts: dict[SliceKey, list[Ints]] = defaultdict(list)
    for key, rows in tagged:
        parts[spelling.of(key)].append(rows)
    limits.enforce(table.source, "slices", len(parts), limits.SLICES)

    declared = [term.name for term in manifest.taxonomy if term.category is None]
    declared += map(title_of, columns.categories or ())
    terms = {(term.category, term.name): term for term in manifest.taxonomy}

    def position(key: SliceKey) -> tuple[int, int, str, str]:
        category = key.name if key.level == "category" else key.category
        rank = declared.index(category) if category in declared else len(declared) + (not category)
        level = ("category", "phenomenon", "attribute").index(key.level)
        return level, rank, (category or "").casefold(), key.name.casefold()

    slices = [Slice(*OVERALL, np.arange(len(table)))]
    for key in sorted(parts, key=position):
        member = np.zeros(len(table), bool)
        member[np.concatenate(parts[key])] = True
        term = terms.get((key.category, key.name), Term("", None, ""))
        slices.append(Slice(*key, np.flatnonzero(member), term.definition, term.example))
    return tuple(slices)


def split_tags(cell: str, separator: str) -> list[str]:
    """The tags in a cell, which may be a list as JSON, pandas or NumPy writes it.

    >>> split_tags("Negation; Conditionals", ";"), split_tags("['a', 'b']", ";")
    (['Negation', 'Conditionals'], ['a', 'b'])
    """
    items: Iterable[Any] = [cell]
    if cell.startswith("[") and cell.endswith("]") and len(cell) < 10_000:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            listed = ast.literal_eval(cell.replace("' '", "', '"))
            items = listed if isinstance(listed, list) else items
    texts = (cell_text(item).encode(errors="replace").decode() for item in items)
    tags = (" ".join(tag.split()) for text in texts for tag in text.split(separator))
    return [tag for tag in tags if tag.casefold() not in _NO_TAG]


def _groups(table: Table, *columns: str | None) -> Iterator[tuple[tuple[str, ...], Ints]]:
    """Each distinct combination of cells with its rows, so that it is parsed only once."""
    cells = [table.text(column) if column else [""] * len(table) for column in columns]
    keys: Sequence[Any] = cells[0] if len(cells) == 1 else list(zip(*cells, strict=True))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for key, members in zip(numbers, rows, strict=True):
        yield (key,) if len(cells) == 1 else key, members


def _flagged(table: Table, column: str) -> Ints | None:
    """The rows ticked in a 0/1 column, or None if the column holds anything else."""
    cells = table.text(column)
    meaning = {cell: plain_number(cell).casefold() for cell in set(cells)}
    if not set(meaning.values()) <= _YES | _NO:
        return None
    return np.flatnonzero([meaning[cell] in _YES for cell in cells])


def _tags(table: Table, columns: Columns, manifest: Manifest) -> Iterator[Tagged]:
    def split(cell: str) -> list[str]:
        return split_tags(cell, manifest.separator)

    for column in columns.categories or ():
        if (flagged := _flagged(table, column)) is None:
            yield from _category_column(table, column, manifest.separator)
        elif len(flagged):
            yield SliceKey("category", None, title_of(column)), flagged

    # Each entry is some rows, their categories and their phenomena.
    entries: list[tuple[Ints, list[str], list[str]]] = []
    for column in columns.tags or ():
        if (flagged := _flagged(table, column)) is not None:
            for (category,), rows in _groups(table, columns.category):
                if len(ticked := np.intersect1d(rows, flagged, assume_unique=True)):
                    entries.append((ticked, split(category), [title_of(column)]))
        elif names_category(column):
            yield from _category_column(table, column, manifest.separator)
        else:
            groups = _groups(table, columns.category, column)
            entries += [(rows, split(category), split(tags)) for (category, tags), rows in groups]
    if columns.category:
        entries += [(rows, split(cell), []) for (cell,), rows in _groups(table, columns.category)]
    yield from _with_parents(entries, manifest.taxonomy)


def _category_column(table: Table, column: str, separator: str) -> Iterator[Tagged]:
    category = title_of(column)
    for (cell,), rows in _groups(table, column):
        for tag in split_tags(cell, separator):
            yield SliceKey("category", None, category), rows
            yield SliceKey("phenomenon", category, tag), rows


def _with_parents(
    entries: Sequence[tuple[Ints, list[str], list[str]]], taxonomy: Sequence[Term]
) -> Iterator[Tagged]:
    """Give each phenomenon its category. Other rows settle it where a row has none or several."""
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    pairs = [(term.category, term.name) for term in taxonomy if term.category]
    pairs += [(groups[0], tag) for _, groups, tags in entries if len(groups) == 1 for tag in tags]
    for category, tag in pairs:
        seen[tag_key(tag)].setdefault(tag_key(category), category)
    for rows, categories, tags in entries:
        yield from ((SliceKey("category", None, category), rows) for category in categories)
        for position, tag in enumerate(tags):
            known = seen[tag_key(tag)]
            parents = [category for category in categories if tag_key(category) in known]
            if not parents and len(categories) == len(tags):
                parents = [categories[position]]
            elif not categories and len(known) == 1:
                parents = list(known.values())
                yield SliceKey("category", None, parents[0]), rows
            for parent in parents or [""]:
                yield SliceKey("phenomenon", parent or None, tag), rows


def _attributes(table: Table, columns: Columns) -> Iterator[Tagged]:
    for column in columns.attributes or ():
        for (cell,), rows in _groups(table, column):
            if cell:
                name = f"{title_of(column)}={' '.join(plain_number(cell).split())}"
                yield SliceKey("attribute", None, name), rows
    if columns.cross:
        for cells, rows in _groups(table, *columns.cross):
            if all(cells):
                yield SliceKey("attribute", None, " / ".join(cells)), rows


class _Spellings:
    """One spelling for each tag: the taxonomy's, or else the commonest."""

    def __init__(self, tagged: Sequence[Tagged], taxonomy: Sequence[Term]) -> None:
        uses: Counter[tuple[Level, str]] = Counter()
        for key, rows in tagged:
            uses[key.level, key.name] += len(rows)
        self._names: dict[tuple[Level, str], str] = {
            ("phenomenon" if term.category else "category", tag_key(term.name)): term.name
            for term in taxonomy
        }
        for level, name in sorted(uses, key=lambda use: (-uses[use], use)):
            self._names.setdefault((level, tag_key(name)), name)

    def of(self, key: SliceKey) -> SliceKey:
        category = key.category and self._names["category", tag_key(key.category)]
        return SliceKey(key.level, category, self._names[key.level, tag_key(key.name)])
