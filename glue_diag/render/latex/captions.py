"""The sentences that make a table's caption stand alone."""

from collections.abc import Iterable, Iterator, Sequence

from glue_diag.analysis.names import shorten
from glue_diag.analysis.records import LOPSIDED_BELOW, Score
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.render import marks
from glue_diag.render.latex import measure
from glue_diag.render.method import caveats, comparison_test, suite_title
from glue_diag.suites.published import Published

PUBLISHED = "§"
ARROWS = str.maketrans({marks.BETTER: "↑", marks.WORSE: "↓"})
"""LaTeX has black triangles only in a package."""

_LONGEST_NAME, _LONGEST_TITLE = 370.0, 900.0


def short_forms(names: Iterable[str]) -> dict[str, str]:
    """Each name, cut if it would take more than most of a line, and still distinct."""
    whole = list(names)
    return dict(zip(whole, shorten(whole, _LONGEST_NAME, measure.width), strict=True))


def short(name: str) -> str:
    return short_forms([name])[name]


def on_suite(results: Results, subject: str) -> str:
    return f"{subject} on {measure.clipped(suite_title(results), _LONGEST_TITLE)}."


def input_notes(results: Results) -> Iterator[str]:
    called = short_forms(results.names)
    return caveats(results, lambda name: called.get(name, name))


def interval_note(results: Results) -> str:
    settings = results.settings
    return (
        f"Brackets hold {settings.percent} intervals from a Bayesian bootstrap over families of "
        f"related examples ({settings.resamples:,} resamples)."
    )


def verdict_note(results: Results, baseline: str) -> str:
    return (
        f"↑ and ↓: better and worse than {baseline} by {comparison_test(results)} "
        f"(Holm-adjusted p\u00a0≤\u00a0{results.settings.alpha:g}); no arrow does not mean equal."
    )


def score_notes(results: Results, scores: Sequence[Score]) -> Iterator[str]:
    if any(score.low is not None for score in scores):
        yield interval_note(results)
    if any(score.seeds for score in scores):
        sizes = sorted({len(score.seeds) for score in scores if score.seeds})
        yield f"A score with an SD is the mean of {listing(sizes, joint='or')} seeds."
    if results.pairs:
        yield verdict_note(results, short_forms(results.names)[results.pairs[0][0]])
    used = {mark for score in scores for mark in marks.score_marks(results, score)}
    if marks.UNDEFINED in used:
        answer = "answer of a seed" if any(score.seeds for score in scores) else "answer"
        yield (
            f"{marks.UNDEFINED}: undefined, and counted as 0, since every gold label or every "
            f"{answer} is the same."
        )
    if marks.LOPSIDED in used:
        yield (
            f"{marks.LOPSIDED}: fragile, since fewer than {LOPSIDED_BELOW} examples lie outside "
            "the commonest gold label."
        )
    if marks.BELOW_CHANCE in used:
        level = "below chance"
        if any(score.below_chance and score.one_label for score in scores):
            level += " or, with one gold label, below guessing"
        yield f"“{marks.BELOW_CHANCE}”: {level}, after Holm's correction."
    if reasons := sorted({score.no_interval for score in scores if score.no_interval}):
        yield f"No interval: {listing(reasons, joint='or')}."


def published_notes(published: Iterable[Published]) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for entry in published:
        groups.setdefault((entry.source, entry.note), []).append(entry.name)
    each = []
    for (source, note), names in groups.items():
        credit = f"{listing(names) if len(names) < 4 else 'the others'} from the {source}"
        each.append(f"{credit} ({note})" if note else credit)
    if each:
        yield f"{PUBLISHED}: as published, and not compared here: {'; '.join(each)}."
