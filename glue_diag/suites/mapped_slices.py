"""The slices of a suite whose manifest maps its own tags to the GLUE phenomena."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.stats.arrays import Ints
from glue_diag.suites.mapping import OWN_TAG, TagMapping
from glue_diag.suites.suite import Slice
from glue_diag.suites.taxonomy import tag_key

_TITLES = {"category": "category", "phenomenon": OWN_TAG}


def mapped_slices(slices: Sequence[Slice], mapping: TagMapping, source: str) -> tuple[Slice, ...]:
    """All, the mapped phenomena, and then the suite's own slices as attributes.

    No category gets a slice: a suite of conjunctions alone would pass for a test of Logic.
    `source` is the manifest, as messages name it.
    """
    overall, *others = slices
    own = _as_attributes(others)

    def rows_tagged(tags: Iterable[str]) -> Ints:
        found = [_slice_of(tag, own, source).rows for tag in tags]
        return np.unique(np.concatenate([overall.rows[:0], *found]))

    excepted = rows_tagged(mapping.except_tagged)
    phenomena = []
    for term in mapping.phenomena:
        rows = rows_tagged(mapping.tags_for(term.name))
        if term.name in mapping.every_row:
            rows = overall.rows
        rows = np.setdiff1d(rows, excepted, assume_unique=True)
        if len(rows):
            phenomena.append(
                Slice("phenomenon", term.category, term.name, rows, term.definition, term.example)
            )

    def is_worth_a_slice(part: Slice) -> bool:
        # Rows that count in no phenomenon must not bring one back as a tag of their own.
        if mapping.is_phenomenon(_value(part)) and np.isin(part.rows, excepted).all():
            return False
        return len(part.rows) < len(overall.rows)

    return (overall, *phenomena, *filter(is_worth_a_slice, own))


def _as_attributes(slices: Sequence[Slice]) -> list[Slice]:
    """The slices as attributes, such as `tag=npi`. A tag under two categories becomes one."""
    attributes: dict[str, Slice] = {}
    for part in slices:
        name = f"{_TITLES[part.level]}={part.name}" if part.level in _TITLES else part.name
        rows = np.union1d(attributes[name].rows, part.rows) if name in attributes else part.rows
        attributes[name] = replace(part, level="attribute", category=None, name=name, rows=rows)
    return list(attributes.values())


def _slice_of(tag: str, own: Sequence[Slice], source: str) -> Slice:
    """The slice that a mapping means by a tag, an attribute's value or a whole `title=value`."""
    whole_names = tag_key(tag), tag_key(f"{OWN_TAG}={tag}")
    found = [part for part in own if tag_key(part.name) in whole_names]
    if not found:
        found = [part for part in own if tag_key(_value(part)) == tag_key(tag)]
    if len(found) > 1:
        raise GlueDiagError(
            f"{source}: in [mapping], {quoted(tag)} names {len(found)} slices.",
            f"Write {listing((quoted(part.name) for part in found), joint='or')}.",
        )
    if not found:
        known = list(map(_value, own))
        remedy = "Name the column of tags as `tags` under [columns]."
        if known:
            remedy = f"{suggestion(tag, known)}The suite's tags are {listing(known, 20)}."
        raise GlueDiagError(f"{source}: [mapping] names {quoted(tag)}, which no row has.", remedy)
    return found[0]


def _value(attribute: Slice) -> str:
    return attribute.key.value or attribute.name
