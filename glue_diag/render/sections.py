"""The sections of a report. Each is built here once, and every display draws the same list."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from glue_diag.analysis.leads import overview_leads, suite_leads
from glue_diag.analysis.overview import overview
from glue_diag.analysis.results import Results, model_names, signature_of, warnings_of
from glue_diag.analysis.sentence import Sentence
from glue_diag.analysis.study import Study
from glue_diag.analysis.summary import summarize
from glue_diag.errors import counted
from glue_diag.findings import Finding
from glue_diag.render import behaviour, curves, marks, pooled, seeds, tables
from glue_diag.render.matrix import (
    Matrix,
    phenomenon_matrix,
    shown_score,
    slice_matrix,
    suite_matrix,
)
from glue_diag.render.tables import Differences, TextTable
from glue_diag.stats.metrics import Metric
from glue_diag.suites.suite import OVERALL

SUMMARY = "Summary"


@dataclass(frozen=True)
class Section:
    """Sentences, matrices and tables under one title, and the notes that they share."""

    title: str
    sentences: Sequence[Sentence] = ()
    matrices: Sequence[Matrix] = ()
    tables: Sequence[TextTable] = ()
    notes: Sequence[str] = ()
    template: str = "section.html"
    """How the page draws it."""
    leads: Sequence[Sentence] = ()
    """The short findings that the page shows before its sentences are unfolded."""
    folded: bool = False
    """Whether the page shows only its title until it is opened."""
    page_only: bool = False
    """Whether the displays of plain text leave it out, because other sections say as much."""

    @property
    def flat_tables(self) -> list[TextTable]:
        """The matrices as plain tables, and then the tables."""
        return [*(matrix.as_table() for matrix in self.matrices), *self.tables]


@dataclass(frozen=True)
class Chapter:
    """The sections about one suite, or the overview of several."""

    heading: str
    sections: Sequence[Section]
    notes: Sequence[str] = ()
    warnings: Sequence[Finding] = ()
    signature: str = ""


def summary(results: Results) -> Section:
    sentences = summarize(results)
    leads = suite_leads(results, sentences)
    section = Section(SUMMARY, sentences, template="summary.html", leads=leads)
    if not results.shows(OVERALL):
        return section
    featured = results.featured
    overall_tables = [_overview_table(featured, metric) for metric in results.metrics]
    overall = (score for score in featured.scores if score.level == "overall")
    notes = [*marks.score_notes(featured, overall), *curves.featured_notes([results])]
    return replace(section, tables=overall_tables, notes=notes)


def trends(results: Results) -> Section | None:
    if not results.curves or not results.outline:
        return None
    each = curves.courses(results, results.outline)
    notes = curves.trend_notes(course for own in each for course in own)
    trend_tables = [curves.slice_trends(own) for own in each]
    return Section("Trends", tables=trend_tables, notes=notes, template="trends.html")


def scores(results: Results) -> Section:
    return Section(
        "Scores",
        matrices=[slice_matrix(results.featured, metric) for metric in results.metrics],
        notes=curves.featured_notes([results]),
        template="matrix.html",
        page_only=_trends_have_the_scores(results),
    )


def comparison(results: Results) -> Section | None:
    pairs = featured_pairs([results])
    each = [
        _pair_table(results, pair, metric, is_only=len(pairs) == 1)
        for metric in results.metrics
        for pair in pairs
        if results.compared(pair, metric)
    ]
    if not each:
        return None
    listed = (c for t in each for row, c in enumerate(t.comparisons) if row not in t.minor)
    notes = marks.comparison_notes(listed)
    if any(table.minor for table in each):
        notes.append("Unclear slices are left out here; the CSV and the JSON have them all.")
    return Section(
        "Comparison",
        tables=each,
        notes=[*notes, *curves.featured_notes([results])],
        template="comparison.html",
        page_only=_baseline_is_early([results]),
    )


def examples(_: Results) -> Section:
    """Each slice's own place, with its explanation and its examples. Only the page has it."""
    return Section("Examples", template="examples.html")


def model_behaviour(results: Results) -> Section | None:
    each = [
        behaviour.shortcut_table(results.featured),
        behaviour.consistency_table(results.featured),
        behaviour.calibration_table(results.featured),
    ]
    filled = [table for table in each if table.main_rows]
    notes = curves.featured_notes([results])
    return Section("Behaviour", tables=filled, notes=notes, folded=True) if filled else None


def model_seeds(results: Results) -> Section | None:
    featured = results.featured
    each = [seeds.seed_table(featured), seeds.range_table(featured), seeds.unstable_table(featured)]
    filled = [table for table in each if table.rows]
    title, notes = results.words.varied.capitalize(), curves.featured_notes([results])
    return Section(title, tables=filled, notes=notes, folded=True) if filled else None


Builder = Callable[[Results], Section | None]
SECTIONS: list[Builder] = [
    summary,
    trends,
    scores,
    comparison,
    examples,
    model_behaviour,
    model_seeds,
]
"""In reading order. Each gives None where it has nothing to say."""


def suite_chapter(
    results: Results, builders: Sequence[Builder] = SECTIONS, *, for_page: bool = False
) -> Chapter:
    sections = _kept((build(results) for build in builders), for_page=for_page)
    heading, notes = tables.heading(results.suite), tables.name_notes(results.featured)
    if results.suite.about.notes:
        notes.insert(0, results.suite.about.notes)
    return Chapter(heading, sections, notes, results.warnings, results.signature)


def overview_chapters(
    study: Study, *, brief: bool = False, for_page: bool = False
) -> list[Chapter]:
    """The chapter on the suites together, if there are several. If `brief`, it has no slices."""
    if len(study) == 1:
        return []
    sections = []
    if study[0].shows(OVERALL):
        sections += [_overall_trends(study), _overall_scores(study)]
    sections.append(_overview_summary(study))
    if study.phenomena and not brief:
        sections += [_pooled_differences(study), _shared_scores(study)]
    heading = f"{counted(len(model_names(study)), 'model')} on {len(study)} suites"
    kept = _kept(sections, for_page=for_page)
    return [Chapter(heading, kept, (), warnings_of(study), signature_of(study))]


def _kept(sections: Iterable[Section | None], *, for_page: bool) -> list[Section]:
    return [section for section in sections if section and (for_page or not section.page_only)]


def _trends_have_the_scores(results: Results) -> bool:
    """Whether the tables of trends hold every score of the featured models."""
    all_on_curves = len(results.featured.models) == len(results.curves)
    return results.has_many_points and all_on_curves and len(results.metrics) == 1


def featured_pairs(each: Sequence[Results]) -> list[tuple[str, str]]:
    """The pairs to show: a featured model with another, or with the baseline."""
    pairs = []
    for results in each:
        featured = results.featured.names
        for baseline, model in results.pairs:
            if model in featured and (baseline in featured or baseline == results.pairs[0][0]):
                pairs.append((baseline, model))
    return pairs


def _baseline_is_early(each: Sequence[Results]) -> bool:
    """Whether the baseline is one of a curve's earlier points, and so is not featured."""
    return any(r.pairs[0][0] not in r.featured.names for r in each if r.pairs)


def _overview_summary(study: Study) -> Section:
    sentences = overview(study)
    leads = overview_leads(study, sentences)
    return Section(
        SUMMARY, sentences, template="overview_summary.html", leads=leads, page_only=not sentences
    )


def _overall_trends(study: Study) -> Section | None:
    overall = curves.overall_courses(study)
    if not overall:
        return None
    each, notes = curves.suite_trends(overall), curves.trend_notes(overall)
    return Section("Trends", tables=each, notes=notes, template="suite_trends.html")


def _overall_scores(study: Study) -> Section:
    matrix = suite_matrix([results.featured for results in study])
    notes = curves.featured_notes(study)
    return Section("Overall scores", matrices=[matrix], notes=notes, template="matrix.html")


def _pooled_differences(study: Study) -> Section | None:
    pairs = featured_pairs(study)
    by_pair = [rows for pair, rows in study.pooled_by_pair.items() if pair in pairs]
    if not by_pair:
        return None
    notes = pooled.pooled_notes(study, [row for rows in by_pair for row in rows])
    return Section(
        "Pooled differences",
        tables=[pooled.pooled_table(study, rows) for rows in by_pair],
        notes=[*notes, *curves.featured_notes(study)],
        template="pooled.html",
        page_only=_baseline_is_early(study),
    )


def _shared_scores(study: Study) -> Section:
    matrix = phenomenon_matrix(study.featured)
    notes = curves.featured_notes(study)
    return Section(
        "Phenomena on each suite",
        matrices=[matrix],
        notes=notes,
        template="matrix.html",
        folded=bool(study.pooled),
    )


def _overview_table(results: Results, metric: Metric) -> TextTable:
    """Each model's overall score, without the columns that would be empty."""
    overall = [shown_score(results, results.overall(name, metric)) for name in results.names]
    columns = {
        "Model": results.names,
        metric.title: [each.value for each in overall],
        "": [each.marks for each in overall],
        f"{results.settings.percent} interval": [each.interval() for each in overall],
    }
    if metric.beside_accuracy:
        columns["Accuracy"] = [each.accuracy() for each in overall]
    if any(each.score.seeds for each in overall):
        columns[results.words.many.capitalize()] = [
            str(len(model.runs)) for model in results.models
        ]
        columns["SD"] = [each.sd for each in overall]
    if results.partial:
        columns["Rows"] = [
            f"{each.answered} partial" if each.partial else f"{each.score.n:,}" for each in overall
        ]
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    return TextTable("", list(columns), list(zip(*columns.values(), strict=True)))


def _pair_table(
    results: Results, pair: tuple[str, str], metric: Metric, *, is_only: bool
) -> Differences:
    """A pair's difference on every slice. Among several pairs, the unclear slices are minor."""
    title = tables.pair_title(results.names, pair)
    table = tables.comparison_table(results, results.compared(pair, metric), title)
    if is_only or results.chosen:
        return table
    slices = enumerate(table.comparisons[1:], 1)
    unclear = {row for row, c in slices if c.verdict == "unclear" and not c.focus}
    return replace(table, minor=unclear)
