"""URL fragments that open the example browser on some rows. static/state.js reads them."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlencode

from glue_diag.render.tables import Filters
from glue_diag.suites.suite import OVERALL, Slice, SliceKey


class Links:
    """Suites, slices and models go by name, so that a shared link outlives a rerun."""

    def __init__(self, slices: Iterable[Slice] = (), suite: str | None = None) -> None:
        """`suite` names the suite of these slices, on a page with an overview."""
        self._suite = suite
        self._uses = Counter(part.name for part in slices)

    def slice_id(self, key: SliceKey) -> str:
        if key == OVERALL or self._uses[key.name] == 1:
            return key.name
        return ":".join(filter(None, key))

    def __call__(self, filters: Filters) -> str:
        state = {
            "suite": filters.suite or self._suite,
            "slice": filters.key and self.slice_id(filters.key),
            "model": filters.model,
            "baseline": filters.baseline,
            "show": filters.outcome,
            "gold": filters.gold,
        }
        return "#" + urlencode({name: value for name, value in state.items() if value})
