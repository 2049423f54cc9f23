"""The rules that suggest phenomena. Each looks at a pair from one side, and is asked from both."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from glue_diag.linguistics.alignment import Evidence, Side
from glue_diag.linguistics.rules import (
    connectives,
    factivity,
    negation,
    quantity,
    reference,
    structure,
)


class Rule(NamedTuple):
    phenomenon: str
    """As the taxonomy names it."""
    find: Callable[[Side], Iterator[Evidence]]
    default: bool = True
    """Off where the rule is wrong more often than right; docs/tagging.md has the figures."""


RULES = (
    Rule("Double negation", negation.double_negation, default=False),
    Rule("Morphological negation", negation.morphological_negation),
    Rule("Quantifiers", quantity.quantifiers),
    Rule("Universal", quantity.universal),
    Rule("Existential", quantity.existential, default=False),
    Rule("Intervals/Numbers", quantity.numbers),
    Rule("Temporal", connectives.temporal),
    Rule("Conditionals", connectives.conditionals),
    Rule("Disjunction", connectives.disjunction),
    Rule("Conjunction", connectives.conjunction),
    Rule("Factivity", factivity.factivity),
    Rule("Negation", negation.negation),
    Rule("Active/Passive", structure.voice),
    Rule("Datives", structure.datives),
    Rule("Genitives/Partitives", structure.genitives),
    Rule("Relative clauses", structure.relative_clauses),
    Rule("Anaphora/Coreference", reference.anaphora),
    Rule("Named entities", reference.named_entities, default=False),
)
"""The more specific first: the `not` of `not happy` against `unhappy` is then accounted for."""
