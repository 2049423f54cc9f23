"""Several suites at once, named one by one or in a collection: a manifest that lists suites."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from glue_diag.errors import GlueDiagError
from glue_diag.readers.files import expand_home
from glue_diag.suites.load import SuiteSource, load_suite
from glue_diag.suites.manifest import read_collection
from glue_diag.suites.suite import Suite


def load_suites(sources: "Sequence[SuiteSource]") -> list[Suite]:
    """Each suite once, in the order given."""
    suites: dict[str, Suite] = {}
    for source in sources:
        for suite in map(load_suite, _members(source)):
            earlier = suites.setdefault(suite.name.casefold(), suite)
            if earlier is not suite and earlier.fingerprint != suite.fingerprint:
                raise GlueDiagError(
                    f"Two suites are called {suite.name}: {earlier.source} and {suite.source}.",
                    'Rename one file, or give it a manifest with a line such as name = "other".',
                )
    return list(suites.values())


def _members(source: SuiteSource, within: tuple[Path, ...] = ()) -> "Iterator[SuiteSource]":
    """The suites of a collection, and of any that it lists. Any other source is itself."""
    members = None
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml":
        path = expand_home(source)
        members = read_collection(path)
    if members is None:
        yield source
        return
    if any(path.samefile(outer) for outer in within):
        raise GlueDiagError(
            f"The collection {path} includes itself.", f"Take it out of `suites` in {within[-1]}."
        )
    for member in members:
        yield from _members(member, (*within, path))
