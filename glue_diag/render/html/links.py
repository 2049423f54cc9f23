"""URL fragments that open the example browser on some rows. static/state.js reads them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from urllib.parse import urlencode

from glue_diag.analysis.filters import Filters
from glue_diag.suites.suite import OVERALL, Slice, SliceKey


class Links:
    """Suites, slices and models go by name, so that a shared link outlives a rerun."""

    def __init__(self, slices: Mapping[str, Iterable[Slice]], suite: str, *, named: bool) -> None:
        """`slices` has each suite's. A link is to `suite` unless its filters name another.

        A page with one suite leaves that out of its links, so they are not `named`.
        """
        self._suite, self._named = suite, named
        self._uses = {name: Counter(part.name for part in own) for name, own in slices.items()}

    def slice_id(self, key: SliceKey, suite: str | None = None) -> str:
        """A slice's name, after its level and category if its suite has another of that name."""
        if key == OVERALL or self._uses[suite or self._suite][key.name] == 1:
            return key.name
        return ":".join(filter(None, key))

    def __call__(self, filters: Filters) -> str:
        suite = filters.suite or self._suite
        keys = filters.key if isinstance(filters.key, list) else [filters.key]
        state = {
            "suite": suite if self._named else None,
            "slice": [self.slice_id(key, suite) for key in keys if key],
            "model": filters.model,
            "baseline": filters.baseline,
            "show": filters.outcome,
            "gold": filters.gold,
        }
        return "#" + urlencode({name: value for name, value in state.items() if value}, doseq=True)
