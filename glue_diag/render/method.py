"""How the numbers were made, in words that can go into a paper."""

from collections.abc import Callable, Iterator, Sequence

from glue_diag.analysis.prompts import prompted_models
from glue_diag.analysis.results import Results, words_of
from glue_diag.analysis.seeds import studied_instead
from glue_diag.analysis.study import Study
from glue_diag.errors import counted, listing
from glue_diag.readers.labels import TWO_WAY
from glue_diag.runs.replicates import plural
from glue_diag.runs.run import Model
from glue_diag.stats.intervals import FEWEST_FAMILIES
from glue_diag.stats.resample import EXACT_FAMILIES
from glue_diag.stats.trend import POOLED_FROM
from glue_diag.stats.welch import FEWEST_SEEDS, welch_applies
from glue_diag.suites.suite import SliceKey
from glue_diag.version import __version__


def method_paragraph(results: Results) -> str:
    """Plain text that describes what was run, and nothing that was not."""
    sentences = (*_scoring(results), *_intervals(results), *_tests(results), *trend_method(results))
    return " ".join([*sentences, *caveats(results, results.names)])


def suite_title(results: Results) -> str:
    """The suite as a sentence names it, with its caveat."""
    suite = results.suite
    name = suite.about.title if suite.builtin else f"{suite.name} suite"
    return f"the {name} ({suite.about.caveat})" if suite.about.caveat else f"the {name}"


def caveats(
    results: Results, models: Sequence[str], name: Callable[[str], str] = str
) -> Iterator[str]:
    """What a reader must know of these models' input: partial runs, unread answers and warnings."""
    if partial := [model for model in results.partial if model in models]:
        sizes = (f"{name(model)} ({results.overall(model).n:,})" for model in partial)
        yield (
            f"Partial runs are scored on only the examples that they answer, out of "
            f"{len(results.suite):,}: {listing(sizes, 6)}."
        )
    if unread := [name(m) for m in models if any(results.overall(m).unparsed or ())]:
        yield f"Answers of {listing(unread, 3)} that could not be read count as wrong."
    others = set(results.names) - set(models)
    warned: dict[str, dict[str, None]] = {}
    for finding in results.warnings:
        if finding.code != "partial" and finding.model not in others:
            warned.setdefault(finding.code, {})[name(finding.model or "the suite")] = None
    if warned:
        each = (f"“{code}” for {listing(names, 2)}" for code, names in warned.items())
        yield f"The input drew warnings, so these results may mislead: {'; '.join(each)}."


def caveats_across(
    each: Sequence[Results], models: Sequence[str], name: Callable[[str], str] = str
) -> Iterator[str]:
    """The caveats of these suites and of the models' input on them, each with its suites."""
    suites_of: dict[str, list[str]] = {}
    for results in each:
        suite = results.suite
        if suite.about.caveat:
            yield f"{suite.name}: {suite.about.caveat}."
        for note in caveats(results, [m for m in models if m in results.names], name):
            suites_of.setdefault(note, []).append(suite.name)
    for note, suites in suites_of.items():
        yield f"On {listing(suites)}: {note}"


def _scoring(results: Results) -> Iterator[str]:
    suite = results.suite
    yield (
        f"We scored {counted(len(results.models), 'model')} on the "
        f"{counted(len(suite), 'example')} of {suite_title(results)} with glue-diag {__version__}."
    )
    if suite.labels == TWO_WAY:
        yield "Labels are two-way: neutral and contradiction both count as not entailment."
    if suite.mapping and suite.builtin:
        yield "The labels are its authors'; its mapping to the GLUE phenomena is model-made."
    where = ", overall and on each slice" if len(suite.slices) > 1 else ""
    yield f"We report {suite.target.describe(results.metrics)}{where}."
    if any(score.undefined for score in results.scores):
        yield (
            "Where every gold label or every answer in a slice is the same, the correlation is "
            "undefined; it is marked, counted as 0, and has no interval."
        )


def _intervals(results: Results) -> Iterator[str]:
    suite, settings = results.suite, results.settings
    families = counted(suite.family_count, "family", "families")
    if suite.family_count == len(suite):
        yield "Each example is taken to be independent, a family of its own."
    elif suite.family_names is None:
        yield (
            "Examples that share a sentence are not independent, so we group them into "
            f"{families} and resample whole families."
        )
    else:
        yield f"The suite groups its examples into {families}, and we resample whole families."
    yield (
        f"Intervals are {settings.percent} expanded percentile intervals from a Bayesian bootstrap "
        f"({settings.resamples:,} resamples, random seed {settings.seed}), whose weak prior counts "
        "as much as half a family; each is for its slice alone."
    )
    if results.linearised:
        yield (
            f"On slices of more than {EXACT_FAMILIES} families, with this many labels or "
            f"{results.words.many}, we resample each family's linear influence on the score (the "
            "delta method)."
        )
    if any(score.families < FEWEST_FAMILIES for score in results.scores):
        yield f"A slice with fewer than {FEWEST_FAMILIES} families has no interval."
    yield from _replicates(results)


def _replicates(results: Results) -> Iterator[str]:
    seeds = results.words.many
    if groups := [f"{m.name}: {len(m.runs)}" for m in results.models if len(m.runs) > 1]:
        yield f"A model with several {seeds} ({listing(groups)}) scores the mean of their scores."
    if prompted := prompted_models(results):
        prompts = plural(prompted[0].over)
        yield (
            f"We take the {prompts} for a random sample of those that could have been used, so an "
            f"interval is for the mean over such {prompts}, and not for any one of them."
        )
        if results.pairs:
            yield (
                f"Comparisons do not pair the two models' {prompts}, which is conservative where "
                f"the same {prompts} suit both."
            )
    counts = {model.distinct_seeds for model in results.models if not model.factors}
    if max(counts, default=0) >= FEWEST_SEEDS:
        yield (
            f"With {FEWEST_SEEDS} or more distinct {seeds}, the interval adds the variance of "
            "their mean to that of the families, and uses one Student's t with "
            "Welch–Satterthwaite degrees of freedom."
        )
    if 2 in counts:
        yield (
            f"Where a model has two distinct {seeds}, its intervals and comparisons add the "
            f"variation between {seeds} as a separate Student's t term for each side."
        )
    if crossed := [model for model in results.models if model.factors]:
        yield _crossed(crossed)
    if 1 in counts:
        left_out = plural(studied_instead([results]) or "training run")
        yield f"The interval of a single run leaves out the variation between {left_out}."


def _crossed(models: Sequence[Model]) -> str:
    """How intervals are made where each prompt has several runs."""
    names = dict.fromkeys(name for model in models for name in model.factors)
    terms = listing(f"a term for the variance of the mean over {plural(name)}" for name in names)
    return (
        f"Runs that share a {listing(names, joint='or')} are not independent, so the interval adds "
        f"{terms} to the variance of the families. It uses one Student's t with "
        "Welch–Satterthwaite degrees of freedom, or a t for each term if any rests on two values."
    )


def comparison_test(*each: Results) -> str:
    """The tests that gave the p-values on these suites."""
    counts = [[r.model(name).distinct_seeds for name in pair] for r in each for pair in r.pairs]
    seeded = [pair for pair in counts if max(pair) > 1]
    permutation = "a two-sided paired permutation test over families"
    if not seeded:
        return permutation
    welch = [welch_applies(pair) for pair in seeded]
    words = words_of(each)
    joint = "," if " and " in words.varied else " and"
    bootstrap = f"a two-sided bootstrap test over families{joint} {words.varied}"
    if all(welch):
        bootstrap += " with Welch's t"
    elif any(welch):
        either = words.varied.replace(" and ", " or ")
        bootstrap += f" (with Welch's t unless a side has two {either})"
    if len(seeded) < len(counts):
        return f"{permutation} or, for a model with {words.many}, {bootstrap}"
    return bootstrap


def focus_method(keys: Sequence[SliceKey], where: str = "") -> Iterator[str]:
    """How the focused slices are corrected. `where` limits the claim to a part of the study."""
    names = listing((key.name for key in keys), 20)
    opening = f"{where}, we set out to test" if where else "We set out to test"
    if len(keys) == 1:
        yield f"{opening} one slice, {names}, so its p-value is not adjusted."
    elif keys:
        yield f"{opening} {names}, and adjust their p-values only among themselves."


def _tests(results: Results) -> Iterator[str]:
    if results.pairs:
        baselines = {baseline for baseline, _ in results.pairs}
        who = f"each model with {results.pairs[0][0]}"
        if len(results.pairs) == 1:
            who = f"{results.pairs[0][1]} with {results.pairs[0][0]}"
        elif len(baselines) > 1:
            who = "every pair of models"
        shared = ", on the examples that both answer," if results.partial else ""
        yield f"We compare {who}{shared} by {comparison_test(results)}."
        yield (
            "We adjust p-values by Holm's method within each pair of models and level of slices, "
            f"and call a difference significant at {results.settings.alpha:g}; one that is not "
            "significant is no evidence that the models are equal."
        )
        yield from focus_method(results.focus, "In this suite" if results.among_others else "")
    below = [score for score in results.scores if score.below_chance]
    if not all(score.one_label for score in below):
        yield "Scores marked as below chance pass a one-sided t-test over families, Holm-adjusted."
    if any(score.one_label for score in below):
        yield (
            "On a slice with one gold label, we test the accuracy against guessing "
            f"(1 / {len(results.suite.labels)}) by a one-sided binomial test that allows for "
            "families, Holm-adjusted."
        )


def pooled_suites(study: Study) -> list[Results]:
    """The suites that count in some pooled difference."""
    names = {name for row in study.pooled for name in row.suites}
    return [results for results in study if results.suite.name in names]


def pooling_paragraph(study: Study) -> str:
    """How the pooled differences were made. Each suite has a paragraph of its own too."""
    count = len({row.key for row in study.pooled})
    suites = (suite_title(results) for results in pooled_suites(study))
    focus = list(dict.fromkeys(row.key for row in study.pooled if row.focus))
    sentences = [
        f"We pool differences over {listing(suites, len(study))}.",
        "A row that is in two suites counts in the earlier one, and a suite's slice is left out "
        f"if it has one gold label or fewer than {FEWEST_FAMILIES} families.",
        f"For each phenomenon that then has two suites or more ({count} here), "
        f"we report the mean of the suites' differences in {study.title_of(*study.pooled)}, "
        "weighted by their numbers of families. Scores are not pooled.",
        f"The {study.settings.percent} interval comes from the weighted sum of the suites' "
        f"resampled differences, and the p-value from {comparison_test(*study)}, in all the "
        "suites at once.",
        "We adjust p-values by Holm's method over each pair's pooled phenomena.",
        *focus_method(focus, "Among the pooled phenomena"),
        "We call a difference mixed where the intervals of two suites do not overlap.",
    ]
    if by_models := {row.key for row in study.pooled if row.model_labelled}:
        sentences.append(
            f"For {len(by_models)} of the phenomena, the difference rests mostly on rows that a "
            "language model labelled and no person checked."
        )
    return " ".join(sentences)


def trend_method(results: Results) -> Iterator[str]:
    if not results.trends:
        return
    yield (
        f"For each slice we fit a line to the scores against the ranks of their "
        f"{results.curves[0].attribute}, and test its slope by a two-sided t-test whose variance "
        "adds that of the families (by the jackknife) to the noise between checkpoints and any "
        f"{results.words.varied}, Holm-adjusted over all the slices of a curve"
        f"{', apart from those inside one phenomenon' if results.suite.subdivisions else ''}."
    )
    if any(len(curve.models) < POOLED_FROM for curve in results.curves):
        yield (
            f"On a curve of under {POOLED_FROM} points, the checkpoints' noise has a t of its own, "
            "as in Banerjee's test."
        )
