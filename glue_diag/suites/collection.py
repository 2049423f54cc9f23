"""Several suites at once, named one by one or in a collection: a manifest that lists suites."""

import os
from collections.abc import Iterator, Sequence

from glue_diag.errors import GlueDiagError
from glue_diag.readers.files import expand_home
from glue_diag.suites.load import SuiteSource, load_suite
from glue_diag.suites.manifest import builtin_manifests
from glue_diag.suites.suite import Suite
from glue_diag.suites.toml_file import read_toml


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


def _members(source: SuiteSource) -> "Iterator[SuiteSource]":
    """A collection's suites, with paths taken from its own folder. Any other source is itself."""
    is_manifest = isinstance(source, str | os.PathLike) and os.fspath(source).endswith(".toml")
    if is_manifest and (path := expand_home(str(source))).is_file():
        top = read_toml(path)
        if names := top.texts("suites"):
            top.refuse_unread()
            for name in names:
                yield name if name in builtin_manifests() else path.parent / expand_home(name)
            return
    yield source
