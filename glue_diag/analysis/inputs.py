"""A command's files to a suite and its models, whether they are predictions or harness logs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from glue_diag import progress
from glue_diag.errors import GlueDiagError, listing, option
from glue_diag.findings import Finding, warning
from glue_diag.logs import exported
from glue_diag.logs.find import find_logs
from glue_diag.logs.items import STAMP
from glue_diag.logs.load import load_logs
from glue_diag.logs.models import Logged, read_models
from glue_diag.runs.folders import is_bundle, on_suite
from glue_diag.runs.grouping import gaps_among, require_attribute, require_one_file_each
from glue_diag.runs.guess import bundle_hint, guess_suite, length_hint
from glue_diag.runs.label_orders import order_on, orders_for
from glue_diag.runs.load import Inputs, Tables, load_model
from glue_diag.runs.long import split_long, with_notices_once
from glue_diag.runs.options import Options, Reading
from glue_diag.runs.source import Source
from glue_diag.runs.sources import with_distinct_names
from glue_diag.runs.wide import models_in
from glue_diag.stats.metrics import ACCURACY, PARITY, Metric, metric_named
from glue_diag.suites.collection import load_suites
from glue_diag.suites.load import SuiteSource
from glue_diag.suites.suite import UNLABELLED, Suite


def load_inputs(sources: Sequence[Source], options: Options) -> list[Inputs]:
    """The inputs of each suite, with only its labelled rows."""
    opened: list[Source | Logged] = []
    left_out: list[Finding] = []
    for source in sources:
        models, findings = _opened(source, options)
        opened += models
        left_out += findings
    first, *others = _loaded(_named_by_logs(opened, sources), sources, options)
    require_attribute(options.over, [model for each in (first, *others) for model in each.models])
    gaps = [finding for each in (first, *others) for finding in gaps_among(each.models)]
    findings = [*dict.fromkeys([*left_out, *gaps]), *first.findings]
    return [first._replace(findings=findings), *others]


def _loaded(
    given: Sequence[Source | Logged], sources: Sequence[Source], options: Options
) -> list[Inputs]:
    _require_distinct([model.name for model in given])
    logged = [model for model in given if isinstance(model, Logged)]
    if not all(exported.is_exported(log) for model in logged for log in model.logs):
        return [_from_logs(given, logged, sources, options)]
    log_options = {
        option("task"): options.task and not logged,
        option("split"): options.split,
        option("slice_by"): options.slice_by,
    }
    named = (options.id_column, *_each(options.model_by), *_columns(given))
    tables = Tables([name for name in named if name])
    if any(log_options.values()) and isinstance(given[0], Source):
        tables.open(given[0], 0)  # A path that leads nowhere is the likelier fault.
    _refuse(log_options, "A suite has slices of its own, and only a harness's logs take")
    try:
        suites = load_suites(_each(options.suite) or _guessed_suites(given, tables, options))
        first, *others = (_on_suite(given, suite, suites, tables, options) for suite in suites)
    except GlueDiagError as error:
        if not _each(options.suite) and (hint := _suite_hint(given[0], tables)):
            raise GlueDiagError(error.cause, f"{hint}\nOtherwise: {error.remedy}") from None
        raise
    left_out = exported.other_suites([seed for model in logged for seed in model.seeds], suites)
    return [first._replace(findings=[*left_out, *first.findings]), *others]


def _suite_hint(model: Source | Logged, tables: Tables) -> str:
    """Which suites a refused model may be for, when none was given."""
    if isinstance(model, Source):
        with suppress(GlueDiagError):
            if is_bundle(model.seeds[0]):
                return bundle_hint(str(model.seeds[0]))
            return length_hint(tables.open(model, 0))
    return ""


def _each(given: Any) -> Sequence[Any]:
    """None, one value or a list of them, as a list."""
    if given is None:
        return []
    is_list = isinstance(given, Sequence) and not isinstance(given, str)
    return given if is_list else [given]


def _opened(source: Source, options: Options) -> tuple[Sequence[Source | Logged], list[Finding]]:
    """The models in a source, and the findings about any logs of it that are left out."""
    searches = [find_logs(seed) for seed in source.seeds if isinstance(seed, str)]
    found = [search.logs for search in searches if search.logs]
    if not found:
        require_one_file_each(source)
        return [source], []
    if len(found) < len(source.seeds):
        raise GlueDiagError(
            f"Some of the files of {source.name} are a harness's logs, and some are not.",
            "Narrow the pattern to the logs.",
        )
    models, findings = read_models(source, found, _each(options.task), options.split)
    return models, [finding for search in searches for finding in search.findings] + findings


def _named_by_logs(
    given: Sequence[Source | Logged], sources: Sequence[Source]
) -> list[Source | Logged]:
    """Rename models whose names are time stamps after the model in their logs, if those differ."""
    stamped = {
        s.name for s in sources if not (s.named_by_user or s.attributes) and STAMP.search(s.name)
    }
    renamed = [
        model.named(model.logs[0].model or model.name)
        if isinstance(model, Logged) and model.name in stamped
        else model
        for model in given
    ]
    return renamed if len({model.name for model in renamed}) == len(given) else list(given)


def _require_distinct(names: Sequence[str]) -> None:
    if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise GlueDiagError(
            f"Two folders have logs of {listing(twice)}, among those of other models.",
            "Give each run's own folder or file, as in old=PATH new=PATH.",
        )


def _refuse(values: Mapping[str, object], why: str) -> None:
    if given := listing(name for name, value in values.items() if value):
        raise GlueDiagError(f"{why} {given}.", f"Leave out {given}.")


def _from_logs(
    given: Sequence[Source | Logged],
    logged: Sequence[Logged],
    sources: Sequence[Source],
    options: Options,
) -> Inputs:
    own = next(log for m in logged for log in m.logs if not exported.is_exported(log))
    if len(logged) < len(given) or any(map(exported.is_exported, (m.logs[0] for m in logged))):
        raise GlueDiagError(
            f"{own.file} is a log with items of its own, and others here are answers on a suite.",
            f"Score them apart, or choose a task with {option('task')}. To run a suite in the "
            "harness, use `glue-diag suite export SUITE --for lm-eval`.",
        )
    if len(_each(options.suite)) > 1:
        raise GlueDiagError(
            f"{own.file} is a harness's log with items of its own, and several suites were given.",
            f"Score it on one suite at a time, and choose its tasks with {option('task')}.",
        )
    suite = next(iter(_each(options.suite)), None)
    unused = {
        option("labels"): options.labels,
        option("column"): any(source.columns for source in sources),
        option("model_by"): options.model_by,
        option("id_column"): options.id_column,
        option("by_order", True): options.by_order,
        option("extract", True): options.extract,
        option("two_way", True): options.two_way,
        "a suite by name": isinstance(suite, Suite) or _is_name(suite),
        "a DataFrame as the suite": hasattr(suite, "columns"),
    }
    _refuse(unused, f"{own.harness} has scored its own items, so its logs do not take")
    return load_logs(
        logged,
        metric=options.metric,
        slice_by=_each(options.slice_by),
        table=None if suite is None else str(suite),
        partial=options.partial,
    )


def _is_name(suite: object) -> bool:
    return isinstance(suite, str) and not set(suite) & set("./\\")


def _guessed_suites(
    given: Sequence[Source | Logged], tables: Tables, options: Options
) -> "Sequence[SuiteSource]":
    if logged := [model for model in given if isinstance(model, Logged)]:
        return exported.load_origins([log for model in logged for log in model.logs])
    files = [model for model in given if isinstance(model, Source)]
    sources = _by_column(files, tables, options, None, alone=len(given) == 1)
    order = orders_for(options.labels, sources)[sources[0].name]
    return [guess_suite(tables.open(sources[0], 0), order, two_way=options.two_way)]


def _on_suite(
    given: Sequence[Source | Logged],
    whole: Suite,
    suites: Sequence[Suite],
    tables: Tables,
    options: Options,
) -> Inputs:
    """The inputs of `whole`, one of `suites`. An option that fits only the others passes it by."""
    require_gold(whole)
    suite = whole.two_way_among(suites) if options.two_way else whole
    metrics = chosen_metrics(suite, options.metric)
    sources, absent = [], []
    alone, partial = len(suites) == 1, options.partial
    for position, entry in enumerate(given):
        if isinstance(entry, Logged):
            found = exported.on_suite(
                entry.source, entry.seeds, whole, alone=alone, partial=partial
            )
        else:
            found = on_suite(entry, suite, alone=alone, partial=partial)
        if found:
            sources.append(replace(found, position=position))
        else:
            absent.append(entry)
    if not sources:
        raise GlueDiagError(
            f"No model has predictions for the suite {suite.name}.",
            f"Leave that suite out, or add {suite.name}.tsv to each model's folder.",
        )
    sources = _by_column(sources, tables, options, suite, alone=len(given) == 1)
    orders = orders_for(options.labels, [*sources, *map(_source_of, absent)])

    models, findings = [], list(suite.findings)
    for source in absent:
        lack = "has no predictions"
        if len(source.seeds) > 1:
            lack = f"lacks some {_source_of(source).over}'s predictions"
        message = f"{source.name} {lack} for the suite {suite.name}, and is left out there."
        findings.append(replace(warning("partial", message), model=source.name))
    for source in progress.track(sources, "Checking predictions"):
        order = order_on(suite, orders[source.name], suites)
        own = replace(options, extract=True) if _has_replies(given[source.position]) else options
        reading = Reading(own, order, model_columns=_columns(sources))
        model, about_model = load_model(source, tables, suite, reading)
        models.append(model)
        findings += about_model
    return Inputs(suite, models, metrics, with_notices_once(findings, sources)).labelled()


def _has_replies(model: Source | Logged) -> bool:
    return isinstance(model, Logged) and any(map(exported.has_replies, model.logs))


def _source_of(model: Source | Logged) -> Source:
    return model.source if isinstance(model, Logged) else model


def _columns(given: Sequence[Source | Logged]) -> list[str]:
    return [column for model in given if isinstance(model, Source) for column in model.columns]


def _by_column(
    sources: Sequence[Source], tables: Tables, options: Options, suite: Suite | None, *, alone: bool
) -> list[Source]:
    """The models, with long files split by `--model-by` and wide ones by `--column`."""
    models: list[Source] = []
    long = split_long(sources, lambda s, n: tables.whole(s, n, suite), options, alone=alone)
    for source in with_distinct_names(long) if len(long) > len(sources) else long:
        split = models_in(source, lambda wide: tables.open(wide, 0), alone=alone and len(long) == 1)
        models += [replace(model, position=source.position) for model in split]
    _require_distinct([model.name for model in models])
    return models


def require_gold(suite: Suite) -> None:
    if (suite.gold == UNLABELLED).all():
        unused = "".join(f"\n  {f.message}" for f in suite.findings if f.code == "unused-columns")
        raise GlueDiagError(
            f"{suite.source} has no gold labels, so nothing can be scored against it.{unused}",
            "Call the column of gold labels `label`, or name it in a manifest. If this is GLUE's "
            "diagnostic.tsv or Hugging Face's glue/ax, which are the unlabelled copies, use "
            f"{option('suite', 'glue')} or diagnostic-full.tsv.",
        )


def chosen_metrics(suite: Suite, wanted: str | Sequence[str] | None) -> tuple[Metric, ...]:
    names = wanted.split(",") if isinstance(wanted, str) else wanted or suite.metrics[:1]
    paired = suite.groups is not None
    metrics = [metric_named(name, len(suite.labels), paired=paired) for name in names]
    for metric in metrics:
        if metric.name not in suite.metrics:
            raise GlueDiagError(
                f"The suite {suite.name} does not offer {metric.name}.",
                f"Choose {listing(suite.metrics, joint='or')}.",
            )
    # A constant model has perfect parity, so parity never comes alone.
    if PARITY in metrics:
        metrics.append(ACCURACY)
    return tuple(dict.fromkeys(metrics))
