"""URL fragments that open the example browser on some rows. static/state.js reads them."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlencode

from glue_diag.suites.suite import OVERALL, Slice, SliceKey


class Links:
    """Slices and models go by name, so that a shared link outlives a rerun of the report."""

    def __init__(self, slices: Iterable[Slice], *, parity: bool = False) -> None:
        """With `parity`, a comparison opens the pairs whose consistency changed, and not rows."""
        self._parity = parity
        self._uses = Counter(part.name for part in slices)

    def slice_id(self, key: SliceKey) -> str:
        if key == OVERALL or self._uses[key.name] == 1:
            return key.name
        return ":".join(filter(None, key))

    def __call__(
        self,
        key: SliceKey | None = None,
        model: str | None = None,
        baseline: str | None = None,
        outcome: str | None = None,
        gold: str | None = None,
    ) -> str:
        if self._parity and outcome in ("fixed", "broken", "changed"):
            outcome = f"parity-{outcome}"
        state = {
            "slice": self.slice_id(key or OVERALL),
            "model": model,
            "baseline": baseline,
            "show": outcome,
            "gold": gold,
        }
        return "#" + urlencode({name: value for name, value in state.items() if value})
