"""The marks beside a score, and the notes that explain them, for every display."""

from collections.abc import Iterable, Sequence

from glue_diag.analysis.names import listed_names
from glue_diag.analysis.records import LOPSIDED_BELOW, Comparison, Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.settings import Settings
from glue_diag.errors import listing
from glue_diag.suites.suite import USER_LEVELS

UNDEFINED, LOPSIDED, BELOW_CHANCE, BETTER, WORSE, UNADJUSTED = "†‡!▲▼°"
VERDICTS = {"better": BETTER, "worse": WORSE}
UNADJUSTED_NOTE = (
    f"{UNADJUSTED} The interval excludes 0, but it is for this slice alone; the verdict follows "
    "the adjusted p."
)


def score_marks(results: Results, score: Score) -> str:
    """Marks for undefined or fragile, for below chance, and for a verdict on the baseline."""
    metric = results.metric_of(score)
    comparison = results.against_baseline(score.model, score.key, metric)
    marks = ""
    if results.is_fragile(score):
        marks += UNDEFINED if score.undefined else LOPSIDED
    if score.below_chance:
        marks += BELOW_CHANCE
    if comparison:
        marks += VERDICTS.get(comparison.verdict, "")
    return marks


def verdict_text(settings: Settings, comparison: Comparison) -> str:
    """The verdict, or why there could be none."""
    if comparison.verdict != "unclear":
        return comparison.verdict
    if comparison.testable:
        text = "unclear"
    elif comparison.constant_gold:
        text = "one gold label"
    else:
        text = "too few resamples" if settings.limits_p(comparison.families) else "too few families"
    return text + UNADJUSTED if comparison.excludes_zero else text


def marked_comparisons(results: Results, scores: Iterable[Score]) -> list[Comparison]:
    """The comparisons with the baseline whose verdicts `score_marks` puts on these scores."""
    found = (results.against_baseline(s.model, s.key, results.metric_of(s)) for s in scores)
    return [comparison for comparison in found if comparison]


def score_notes(results: Results, scores: Iterable[Score]) -> list[str]:
    """A note for each mark that these scores carry."""
    scores = list(scores)
    used = "".join(score_marks(results, score) for score in scores)
    baseline = listed_names(results.names)[results.pairs[0][0]] if results.pairs else ""
    notes = mark_notes(used, scores, baseline)
    if results.pairs:
        notes += focus_notes(score.slice for score in scores if score.key in results.focus)
    return notes + user_slice_notes(results, scores)


def user_slice_notes(results: Results, scores: Iterable[Score]) -> list[str]:
    """A caution if any of these scores is on a slice that the user defined, and has a test."""
    tested = (score for score in scores if results.pairs or score.below_chance)
    names = (s.slice for s in tested if s.level in USER_LEVELS and s.key not in results.focus)
    if where := listing(dict.fromkeys(names), 4):
        return [
            f"The tests on {where} are corrected apart from the suite's own slices, and hold only "
            "for rows chosen before seeing the results."
        ]
    return []


def focus_notes(names: Iterable[str]) -> list[str]:
    """A note on how these focused slices are corrected, if there are any."""
    focused = list(dict.fromkeys(names))
    if not focused:
        return []
    verb = "is" if len(focused) == 1 else "are"
    return [f"{listing(focused, 20)} {verb} in focus, and corrected apart from the other slices."]


def mark_notes(used: str, scores: Sequence[Score], baseline: str) -> list[str]:
    """A note for each of the marks `used` on these scores, and for their missing intervals."""
    undefined = listing(sorted({s.undefined for s in scores if s.undefined}), 3, "or")
    chance = "Below chance"
    if any(score.below_chance and score.one_label for score in scores):
        chance += " or, on a slice with one gold label, below guessing"
    notes = {
        UNDEFINED: f"Undefined, so counted as 0 and given no interval: {undefined}.",
        LOPSIDED: f"Fewer than {LOPSIDED_BELOW} rows lie outside the commonest gold label, so one "
        "answer can swing the score: read the accuracy too.",
        BELOW_CHANCE: f"{chance}, after Holm's correction.",
        BETTER: f"Better than {baseline}, after Holm's correction.",
        WORSE: f"Worse than {baseline}, after Holm's correction.",
    }
    lines = [f"{mark} {note}" for mark, note in notes.items() if mark in used]
    return lines + interval_gaps(score.no_interval for score in scores if not score.undefined)


def interval_gaps(reasons: Iterable[str | None]) -> list[str]:
    """A note on why intervals are missing, if any is."""
    given = sorted(set(filter(None, reasons)))
    return [f"A missing interval means: {listing(given, joint='or')}."] if given else []


def comparison_notes(comparisons: Iterable[Comparison]) -> list[str]:
    comparisons = list(comparisons)
    notes = [
        "p is adjusted by Holm's method within each pair of models and level of slice. "
        "Unclear does not mean equal."
    ]
    notes += focus_notes(c.slice for c in comparisons if c.focus)
    return notes + unadjusted_notes(comparisons)


def unadjusted_notes(comparisons: Iterable[Comparison]) -> list[str]:
    """A note on the mark of an interval that seems to contradict its verdict, if any does."""
    if not any(c.verdict == "unclear" and c.excludes_zero for c in comparisons):
        return []
    return [UNADJUSTED_NOTE]
