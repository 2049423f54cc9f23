"""What an Inspect AI log says of the whole run: its headline, and the figure for each score."""

import math
import re

from glue_diag.logs.items import Record

_MEANS = ("accuracy", "mean")
_NOT_A_FIGURE = re.compile(r"(.*_)?(stderr|std|var|ci|frequency|krippendorff)(_.*)?")
"""Metrics that describe the spread of the scores, and not their level."""


class Summary:
    def __init__(self, log: Record) -> None:
        results = log.get("results") or {}
        self._scores: list[Record] = results.get("scores") or []
        # A run that did not finish has only what its task declared.
        self._headline: Record = results.get("headline") or log["eval"].get("headline_metric") or {}
        reducers = [reduction.get("reducer") for reduction in log.get("reductions") or ()]
        self.reducer: str | None = reducers[0] if reducers else None
        """What makes one score of an item's epochs: the headline's reducer, or else the first."""
        if self._headline.get("reducer") in reducers:
            self.reducer = self._headline.get("reducer")

    @property
    def main(self) -> list[str]:
        """The name of the score that the headline sums up, if the log has a headline."""
        for score in self._scores:
            if metric := self._headline_in(score):
                return [_name(score.get("scorer"), score["name"], metric)]
        if scorer := self._headline.get("scorer"):
            return [_name(scorer, self._headline.get("score") or scorer, {})]
        return []

    def figures(self) -> dict[str, float]:
        """For each score, the headline, or else its mean, or else its first overall figure."""
        figures: dict[str, float] = {}
        # Figures with no reducer are over single epochs, unless there is no other reducer.
        for reducer in (self.reducer, None):
            for score in self._scores:
                if score.get("reducer") != reducer:
                    continue
                metrics = [{"name": key, **metric} for key, metric in score["metrics"].items()]
                metrics.sort(key=lambda metric: _plain(metric["name"]) not in _MEANS)
                if headline := self._headline_in(score):
                    metrics.insert(0, dict(headline))
                for metric in filter(_is_overall, metrics):
                    name = _name(score.get("scorer"), score["name"], metric)
                    figures.setdefault(name, metric["value"])
        return figures

    def _headline_in(self, score: Record) -> Record | None:
        for field, own in (("scorer", "scorer"), ("score", "name"), ("reducer", "reducer")):
            if self._headline.get(field) not in (None, score.get(own)):
                return None
        key = self._headline.get("metric")
        return {"name": key, **score["metrics"][key]} if key in score["metrics"] else None


def _name(scorer: str | None, score: str, metric: Record) -> str:
    """Our name for the score, or for the part of it, that a metric sums up."""
    name = score if scorer in (None, score) else f"{scorer}:{score}"
    if _plain(metric.get("name", "")) == "aggregate":
        return f"{name}:{metric['params']['key']}"
    return name


def _plain(name: str) -> str:
    """A metric's name without its package."""
    return name.rpartition("/")[2]


def _is_overall(metric: Record) -> bool:
    """Whether a metric gives the level of all the items' scores."""
    value, params = metric["value"], metric.get("params") or {}
    if not isinstance(value, int | float) or not math.isfinite(value):
        return False
    if "group_key" in params and metric["name"] != params.get("all_label", "all"):
        return False
    # `grouped` and `aggregate` each apply another metric.
    inner = params.get("metric") or params.get("agg")
    name = inner["name"] if isinstance(inner, dict) else metric.get("group") or metric["name"]
    return not _NOT_A_FIGURE.fullmatch(_plain(name))
