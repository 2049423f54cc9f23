"""The main job: read, align, count and estimate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from glue_diag.analysis.behaviour import measure_calibration, measure_consistency
from glue_diag.analysis.inputs import Labels, Request, load_inputs
from glue_diag.analysis.public import Analysis
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import Pair, score_slices
from glue_diag.analysis.settings import CONFIDENCE, RESAMPLES, Settings
from glue_diag.errors import GlueDiagError, counted, listing
from glue_diag.findings import Finding, notice
from glue_diag.linguistics.cues import cue_slices
from glue_diag.runs.options import Reading
from glue_diag.runs.run import Model
from glue_diag.runs.sources import Runs, gather, require_model
from glue_diag.stats.metrics import Metric
from glue_diag.suites.load import SuiteSource
from glue_diag.suites.suite import Suite


def analyze(
    runs: Runs,
    suite: "SuiteSource | None" = None,
    *,
    labels: Labels = None,
    column: str | Sequence[str] | Mapping[str, str] | None = None,
    id_column: str | None = None,
    by_order: bool = False,
    partial: bool = False,
    extract: bool = False,
    two_way: bool = False,
    strict: bool = False,
    task: str | Sequence[str] | None = None,
    split: str | None = None,
    slice_by: str | Sequence[str] | None = None,
    cues: bool = False,
    metric: str | Sequence[str] | None = None,
    baseline: str | None = None,
    all_pairs: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
    confidence: float = CONFIDENCE,
) -> Analysis:
    """Score models on every slice of a suite, and compare them.

    `runs` maps each model's name to a path, a DataFrame, a list of labels or an array; a pattern
    or a list of paths gives the seeds of one model. A plain list of paths works too. `suite` is a
    built-in name, a data file, a manifest, a DataFrame or a Suite; without it, the first run's ids
    choose a built-in one. The logs of an evaluation harness bring their own.

    The keywords are the command line's options. `labels` and `column` also take a mapping from
    model names, in which "*" stands for the rest, and `labels` takes a config's `id2label`.
    Bad input raises GlueDiagError.
    """
    settings = Settings(resamples, seed, confidence)
    reading = Reading(id_column=id_column, by_order=by_order, partial=partial, extract=extract)
    request = Request(suite, labels, reading, two_way, metric, _each(task), split, _each(slice_by))
    loaded, models, metrics, findings = load_inputs(gather(runs, column), request)
    findings += [*settings.findings, *_one_label_slices(loaded, metrics)]
    if baseline is not None:
        require_model(baseline, [model.name for model in models], "--baseline")
    if strict:
        refuse_warnings(findings, "--strict allows none", "Mend the input, or leave --strict out.")
    loaded = _with_cues(loaded) if cues else loaded
    pairs = _pairs(models, baseline, all_pairs)
    return Analysis(
        Results(
            loaded,
            tuple(models),
            metrics,
            settings,
            *score_slices(loaded, models, pairs, metrics, settings),
            tuple(measure_consistency(loaded, models)),
            tuple(measure_calibration(loaded, models)),
            tuple(findings),
        )
    )


def refuse_warnings(findings: Sequence[Finding], why: str, remedy: str) -> None:
    if warnings := [finding for finding in findings if finding.severity == "warning"]:
        lines = "".join(f"\n  [{finding.code}] {finding.message}" for finding in warnings)
        raise GlueDiagError(f"{counted(len(warnings), 'warning')}, and {why}:{lines}", remedy)


def _one_label_slices(suite: Suite, metrics: Sequence[Metric]) -> list[Finding]:
    """A notice where the only metrics are correlations, and some slices cannot have one."""
    if any(metric.chance is None for metric in metrics):
        return []
    uniform = [part.name for part in suite.slices if np.ptp(suite.gold[part.rows]) == 0]
    if not uniform:
        return []
    message = (
        f"{metrics[0].title} is undefined on {counted(len(uniform), 'slice')} with one gold label: "
        f"{listing(uniform, 5)}. Use --metric accuracy to score them."
    )
    return [notice("one-label-slices", message)]


def _each(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def _with_cues(suite: Suite) -> Suite:
    if not suite.has_two_sentences:
        raise GlueDiagError(
            f"Cues compare a premise with a hypothesis, and the suite {suite.name} has none.",
            "Leave --cues out.",
        )
    own = (part for part in suite.slices if part.level != "cue")
    return replace(suite, slices=(*own, *cue_slices(suite)))


def _pairs(models: Sequence[Model], baseline: str | None, all_pairs: bool) -> list[Pair]:
    first, *others = ordered = sorted(models, key=lambda model: model.name != baseline)
    pairs = list(combinations(ordered, 2)) if all_pairs else [(first, other) for other in others]
    for one, other in pairs:
        if not (one.answered & other.answered).any():
            raise GlueDiagError(
                f"{one.name} and {other.name} answer no row in common, so they cannot be compared.",
                "Score them one at a time. If these are parts of one run, join them first.",
            )
    return pairs
