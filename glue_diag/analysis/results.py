"""Everything that was measured, as plain records with look-ups."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from glue_diag.analysis.curves import Curve, has_many_points, main_curves
from glue_diag.analysis.explain.records import Explained
from glue_diag.analysis.records import (
    Calibration,
    Comparison,
    Consistency,
    Score,
    Shortcut,
    Trend,
    as_dict,
)
from glue_diag.analysis.settings import Settings, signature_line
from glue_diag.errors import option
from glue_diag.findings import Finding, warnings_among
from glue_diag.readers.labels import UNPARSED
from glue_diag.runs.replicates import Words, replicate_words
from glue_diag.runs.run import Model, names_as_given
from glue_diag.runs.sources import require_model
from glue_diag.stats.arrays import Floats, Mask
from glue_diag.stats.metrics import Metric
from glue_diag.stats.welch import welch_applies
from glue_diag.suites.suite import OVERALL, Slice, SliceKey, Suite

NO_ANSWER, NO_REPLY = "(no answer)", "(no text)"
R = TypeVar("R", bound=Score | Comparison | Consistency | Calibration | Shortcut | Trend)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """What an Analysis knows of one suite, which the renderers read. It has only labelled rows."""

    suite: Suite
    models: tuple[Model, ...]
    metrics: tuple[Metric, ...]
    settings: Settings
    scores: tuple[Score, ...]
    comparisons: tuple[Comparison, ...]
    consistency: tuple[Consistency, ...]
    calibration: tuple[Calibration, ...]
    findings: tuple[Finding, ...]
    linearised: bool = False
    """Whether the delta method stood in for resampling on the large slices."""
    focus: tuple[SliceKey, ...] = ()
    """The slices that the study set out to test."""
    among_others: bool = False
    """Whether the analysis has other suites."""
    trends: tuple[Trend, ...] = ()
    cues: tuple[Slice, ...] = ()
    shortcuts: tuple[Shortcut, ...] | None = None
    """None until `with_shortcuts` has looked for them among the `cues`."""
    explanations: tuple[Explained, ...] | None = None
    """None until `with_explanations` has explained the failing phenomena."""
    chosen: tuple[Slice, ...] | None = None
    """The only slices to show, in their order, or None for all. The records keep every slice."""

    @property
    def metric(self) -> Metric:
        """The headline metric."""
        return self.metrics[0]

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models]

    @property
    def words(self) -> Words:
        """What to call the models' replicates."""
        return replicate_words(self.models)

    @property
    def warnings(self) -> list[Finding]:
        return warnings_among(self.findings)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Each baseline and model that were compared."""
        return list(dict.fromkeys((c.baseline, c.model) for c in self.comparisons))

    @cached_property
    def _scores(self) -> Mapping[tuple[str, str, SliceKey], Score]:
        return {(score.model, score.metric, score.key): score for score in self.scores}

    @cached_property
    def _comparisons(self) -> Mapping[tuple[str, str, str, SliceKey], Comparison]:
        return {(c.baseline, c.model, c.metric, c.key): c for c in self.comparisons}

    def model(self, name: str) -> Model:
        require_model(name, self.names, "The call")
        return self.models[self.names.index(name)]

    def only(self, *models: str) -> "Results":
        """The results of these models, with no comparison and no trend."""
        return replace(
            self,
            models=tuple(map(self.model, models)),
            scores=tuple(score for score in self.scores if score.model in models),
            comparisons=(),
            trends=(),
            consistency=tuple(record for record in self.consistency if record.model in models),
            calibration=tuple(record for record in self.calibration if record.model in models),
            findings=tuple(f for f in self.findings if f.model in (*models, None)),
        )

    @cached_property
    def curves(self) -> list[Curve]:
        return main_curves(self.models)

    @cached_property
    def has_many_points(self) -> bool:
        return has_many_points(self.models)

    @cached_property
    def featured(self) -> "Results":
        """The models to describe one by one: with many points, only the last of each curve."""
        if not self.has_many_points:
            return self
        earlier = {model for curve in self.curves for model in curve.models[:-1]}
        return self.only(*(model.name for model in self.models if model not in earlier))

    def metric_of(self, record: Score | Comparison) -> Metric:
        return self.metric_named(record.metric)

    def metric_named(self, name: str) -> Metric:
        return next(metric for metric in self.metrics if metric.name == name)

    def score(self, model: str, key: SliceKey, metric: Metric | None = None) -> Score | None:
        """None where a partial run answers no row of the slice."""
        return self._scores.get((model, (metric or self.metric).name, key))

    def is_fragile(self, score: Score) -> bool:
        """Whether a correlation is undefined, or could swing on one answer."""
        is_correlation = self.metric_of(score).chance is not None
        return bool(score.undefined) or (score.lopsided and is_correlation)

    def rests_on_fragile(self, comparison: Comparison) -> bool:
        """Whether either side of a difference is a fragile score."""
        names, metric = (comparison.baseline, comparison.model), self.metric_of(comparison)
        scores = (self.score(name, comparison.key, metric) for name in names)
        return any(score and self.is_fragile(score) for score in scores)

    def overall(self, model: str, metric: Metric | None = None) -> Score:
        return self._scores[model, (metric or self.metric).name, OVERALL]

    def comparison(
        self, pair: tuple[str, str], key: SliceKey, metric: Metric | None = None
    ) -> Comparison | None:
        return self._comparisons.get((*pair, (metric or self.metric).name, key))

    def compared(self, pair: tuple[str, str], metric: Metric | None = None) -> list[Comparison]:
        """A pair's comparisons, in the order of `outline`."""
        found = (self.comparison(pair, part.key, metric) for part in self.outline)
        return [comparison for comparison in found if comparison]

    def against_baseline(
        self, model: str, key: SliceKey, metric: Metric | None = None
    ) -> Comparison | None:
        """The model's comparison with the baseline, which significance marks refer to."""
        return self.comparison((self.pairs[0][0], model), key, metric) if self.pairs else None

    @cached_property
    def outline(self) -> Sequence[Slice]:
        """The slices in reading order: each category followed by its phenomena, or as chosen."""
        if self.chosen is not None:
            return self.chosen
        slices = self.listed
        groups = [part.name for part in slices if part.level == "category"]

        def position(part: Slice) -> int:
            group = part.name if part.level == "category" else part.category
            return groups.index(group) if group in groups else len(groups)

        return [slices[0], *sorted(slices[1:], key=position)]

    @cached_property
    def listed(self) -> Sequence[Slice]:
        """The slices in the suite's order, without those that are `unlisted`."""
        unlisted = {part.key for part in self.unlisted}
        return [part for part in self.suite.slices if part.key not in unlisted]

    @cached_property
    def unlisted(self) -> Sequence[Slice]:
        """The scored slices that `outline` leaves out: the subdivisions that are not in focus."""
        if self.chosen is not None:
            return []
        keys = self.suite.subdivision_keys.difference(self.focus)
        return [part for part in self.suite.slices if part.key in keys]

    @property
    def full_outline(self) -> Sequence[Slice]:
        """The outline, and then the slices that it leaves out."""
        return [*self.outline, *self.unlisted]

    def shows(self, key: SliceKey) -> bool:
        return self.chosen is None or any(part.key == key for part in self.chosen)

    def shown(self, records: Sequence[R]) -> Sequence[R]:
        """The records on the chosen slices, with each model's in the order of those slices."""
        if self.chosen is None:
            return records
        position = {part.key: number for number, part in enumerate(self.chosen)}
        series: dict[tuple[object, ...], list[R]] = {}
        for record in records:
            whose = tuple(getattr(record, name, None) for name in ("metric", "baseline", "model"))
            own = series.setdefault(whose, [])
            if record.key in position:
                own.append(record)
        return [r for own in series.values() for r in sorted(own, key=lambda r: position[r.key])]

    def wrong(self, model: Model) -> Mask:
        """The rows that a model answers, and answers wrongly."""
        return np.asarray(model.answered & (model.answers != self.suite.gold))

    @cached_property
    def all_wrong(self) -> Mask:
        """The rows that every model answers, and answers wrongly."""
        return np.asarray(np.all([self.wrong(model) for model in self.models], axis=0))

    @property
    def answers_note(self) -> str:
        """What makes an answer right or wrong among the examples, where that is not plain."""
        if all(map(self.suite.answers_give, self.metrics)):
            return self.suite.target.answers_note
        return (
            f"Answers, and whether they are right, go by {self.metric.name}. To see another "
            f"metric's, put it first in {option('metric')}."
        )

    def unparsed_reply(self, model: Model, row: int) -> str:
        """The model's own words, where no label could be read in them."""
        labels = self.suite.labels
        return model.reply(row) if labels and model.answers[row] == len(labels) else ""

    def answer_text(self, model: Model, row: int) -> str:
        """A label or, on a suite with none, the model's reply."""
        if not model.answered[row]:
            return NO_ANSWER
        if self.suite.labels:
            return (*self.suite.labels, UNPARSED)[int(model.answers[row])]
        return model.reply(row) or NO_REPLY

    def row_scores(self, model: Model) -> Floats | None:
        """Each row's own score, as the seeds' mean, where it says more than right or wrong."""
        each = (self.suite.target.row_scores(self.metric, run.values) for run in model.runs)
        given = [scores for scores in each if scores is not None]
        return np.mean(given, axis=0) if given else None

    def seed_split(self, model: Model, row: int) -> str:
        """How the seeds answer a row, as in "2 neutral, 1 entailment"; empty if they agree."""
        if not model.unstable[row]:
            return ""
        names = (*self.suite.labels, "unparsed") if self.suite.labels else ("right", "wrong")
        votes = Counter(int(run.answers[row]) for run in model.runs)
        order = sorted(votes, key=lambda code: (code != model.answers[row], -votes[code], code))
        return ", ".join(f"{votes[code]} {names[code]}" for code in order)

    @property
    def partial(self) -> list[str]:
        """The models that do not answer every row."""
        return [model.name for model in self.models if not model.answered.all()]

    @cached_property
    def signature(self) -> str:
        return signature_of([self])


def words_of(each: Iterable[Results]) -> Words:
    """What to call the replicates of the models on these suites."""
    return replicate_words(model for results in each for model in results.models)


def model_names(each: Iterable[Results]) -> list[str]:
    """The models that have predictions on any of these suites."""
    return names_as_given(results.models for results in each)


def findings_of(each: Iterable[Results]) -> list[Finding]:
    """These suites' findings. One that several share is listed once."""
    return list(dict.fromkeys(finding for results in each for finding in results.findings))


def warnings_of(each: Iterable[Results]) -> list[Finding]:
    return warnings_among(findings_of(each))


def signature_of(each: Sequence[Results]) -> str:
    """One line that says how to get the same numbers again."""
    scored = {
        "suite": _suites_with_hashes(each),
        "metric": ", ".join("+".join(metric.name for metric in r.metrics) for r in each),
    }
    methods, focus = interval_methods(each), focus_names(each)
    return each[0].settings.signature(scored, methods, partial=_is_partial(each), focus=focus)


def counts_signature(each: Sequence[Results]) -> str:
    """The signature of plain counts, which have no metric, interval or test."""
    return signature_line({"suite": _suites_with_hashes(each)}, partial=_is_partial(each))


def _suites_with_hashes(each: Sequence[Results]) -> str:
    return ", ".join(f"{r.suite.full_name} {r.suite.fingerprint}" for r in each)


def _is_partial(each: Sequence[Results]) -> bool:
    return any(results.partial or results.names != each[0].names for results in each)


def focus_names(each: Iterable[Results]) -> list[str]:
    """The slices that the study set out to test, each once."""
    return list(dict.fromkeys(key.name for results in each for key in results.focus))


def interval_methods(each: Sequence[Results]) -> list[str]:
    """What the signature calls each addition to the plain bootstrap that these results use."""
    methods = []
    models = [model for results in each for model in results.models]
    replicates = replicate_words(models).many
    if any(len(model.runs) > 1 for model in models):
        methods.append(f"{replicates}-sorted")
    if any(welch_applies([model.distinct_seeds]) for model in models):
        methods.append(f"{replicates}-welch")
    if any(model.factors for model in models):
        methods.append("crossed")
    if any(results.linearised for results in each):
        methods.append("linear")
    return methods


def table_rows(each: Sequence[Results], table: str) -> list[dict[str, Any]]:
    """The records of one table as JSON has them, suite by suite."""
    return [
        as_dict(record) | {"suite": results.suite.name}
        for results in each
        for record in results.shown(getattr(results, table) or ())
    ]
