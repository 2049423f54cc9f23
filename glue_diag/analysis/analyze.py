"""The main job: read, align, count and estimate."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from glue_diag import progress
from glue_diag.analysis.behaviour import measure_calibration, measure_consistency
from glue_diag.analysis.public import Analysis
from glue_diag.analysis.results import Results
from glue_diag.analysis.scoring import Pair, score_slices
from glue_diag.analysis.settings import CONFIDENCE, RESAMPLES, Settings
from glue_diag.errors import GlueDiagError, counted, listing
from glue_diag.findings import Finding
from glue_diag.runs.load import Tables, guess_suite, load_model
from glue_diag.runs.options import Reading
from glue_diag.runs.run import Model
from glue_diag.runs.sources import PathLike, Runs, for_each_model, gather, require_model
from glue_diag.stats.metrics import Metric, metric_named
from glue_diag.suites.load import load_suite
from glue_diag.suites.suite import UNLABELLED, Suite

Order = str | Sequence[str]


def analyze(
    runs: Runs,
    suite: PathLike | Suite | None = None,
    *,
    labels: Order | Mapping[str, Order] | None = None,
    column: str | Sequence[str] | Mapping[str, str] | None = None,
    id_column: str | None = None,
    by_order: bool = False,
    partial: bool = False,
    extract: bool = False,
    two_way: bool = False,
    strict: bool = False,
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
    built-in name, a data file, a manifest or a Suite; without it, the first run's ids choose a
    built-in one.

    The keywords are the command line's options. `labels` and `column` also take a mapping from
    model names, in which "*" stands for the rest. Bad input raises GlueDiagError.
    """
    settings = Settings(resamples, seed, confidence)
    sources = gather(runs, column)
    names = [source.name for source in sources]
    orders = for_each_model(labels, names, "--labels")
    if baseline is not None:
        require_model(baseline, names, "--baseline")
    tables = Tables([name for name in (id_column, *(s.column for s in sources)) if name])
    loaded = load_suite(guess_suite(tables.open(sources[0], 0)) if suite is None else suite)
    _require_gold(loaded)
    loaded = loaded.two_way() if two_way else loaded
    metrics = _metrics(loaded, metric)

    models, findings = [], list(loaded.findings)
    for source in progress.track(sources, "Checking predictions"):
        reading = Reading(orders[source.name], source.column, id_column, by_order, partial, extract)
        model, found = load_model(source, tables, loaded, reading)
        models.append(model)
        findings += found
    del tables
    if strict:
        refuse_warnings(findings, "--strict allows none", "Mend the input, or leave --strict out.")

    if len(rows := np.flatnonzero(loaded.gold != UNLABELLED)) < len(loaded):
        loaded = loaded.take(rows)
        models = [Model(m.name, tuple(run.take(rows) for run in m.runs)) for m in models]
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


def _require_gold(suite: Suite) -> None:
    if (suite.gold == UNLABELLED).all():
        raise GlueDiagError(
            f"{suite.source} has no gold labels, so nothing can be scored against it.",
            "GLUE's diagnostic.tsv and Hugging Face's glue/ax are the unlabelled copies: use "
            "--suite glue, or diagnostic-full.tsv. In a file of your own, call the column of gold "
            "labels `label`, or name it in a manifest.",
        )


def _metrics(suite: Suite, wanted: str | Sequence[str] | None) -> tuple[Metric, ...]:
    names = wanted.split(",") if isinstance(wanted, str) else wanted or suite.metrics[:1]
    metrics = tuple(dict.fromkeys(metric_named(name, len(suite.labels)) for name in names))
    for metric in metrics:
        if metric.name not in suite.metrics:
            raise GlueDiagError(
                f"The suite {suite.name} does not offer {metric.name}.",
                f"Choose {listing(suite.metrics, joint='or')}.",
            )
    return metrics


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
