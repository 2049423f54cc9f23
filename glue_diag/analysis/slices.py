"""What the names of slices mean in an analysis of one suite or several."""

from collections.abc import Sequence

from glue_diag.analysis.results import Results
from glue_diag.errors import GlueDiagError, listing, quoted, suggestion
from glue_diag.suites.suite import Slice


def named_slices(each: Sequence[Results], names: str | Sequence[str]) -> dict[Results, list[Slice]]:
    """Each suite's slices with these names, in their order. Only a name that none has is refused.

    A suite that has none of the names is left out. With no names, every suite has an empty list.
    """
    found: dict[Results, list[Slice]] = {results: [] for results in each}
    for name in [names] if isinstance(names, str) else names:
        having = [results for results in each if results.suite.slices_named(name)]
        if not having and len(each) > 1:
            every = dict.fromkeys(part.name for results in each for part in results.suite.slices)
            raise GlueDiagError(
                f"None of the suites {listing(results.suite.name for results in each)} has a "
                f"slice named {quoted(name)}.",
                f"{suggestion(name, every)}Their slices are {listing(every, 12)}.",
            )
        # A lone suite gives its own refusal.
        for results in having or each:
            part = results.suite.find_slice(name)
            if part not in found[results]:
                found[results].append(part)
    if not any(found.values()):
        return found
    return {results: parts for results, parts in found.items() if parts}
