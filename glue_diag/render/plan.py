"""What goes into a report's page and folder, whether of some suites or of a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glue_diag.analysis.results import Results, model_names
from glue_diag.analysis.study import Study
from glue_diag.render.data import pooled_csv, to_csv, to_json
from glue_diag.render.sections import Chapter, overview_chapters, suite_chapter

RESULTS = "results.json"


@dataclass(frozen=True, eq=False)
class SuiteReport:
    """One suite's part of a report. `name` is its own among the report's suites."""

    name: str
    results: Results
    chapter: Chapter
    json_file: str | None = RESULTS
    """The file with its numbers. A suite that has none gets no LaTeX or figures either."""


@dataclass(frozen=True)
class Plan:
    """`subject` names the suites or benchmarks, and `files` has the text of the data files."""

    subject: Sequence[str]
    models: Sequence[str]
    overview: Sequence[Chapter]
    suites: Sequence[SuiteReport]
    files: Mapping[str, str]
    study: Study | None = None
    """The suites together, in a report on several that is not a benchmark's."""
    paths: Sequence[str] = ()
    """Any paths that messages may name besides the suites' and the models' files."""
    leaderboard: str | None = None
    """The address of the leaderboard, in a report on one of its entries."""


def plan_of(each: Study) -> Plan:
    files = {RESULTS: to_json(each), "scores.csv": to_csv(each)}
    if each.pooled:
        files["pooled.csv"] = pooled_csv(each)
    return Plan(
        [results.suite.name for results in each],
        model_names(each),
        overview_chapters(each, for_page=True),
        [SuiteReport(r.suite.name, r, suite_chapter(r, for_page=True)) for r in each],
        files,
        each if len(each) > 1 else None,
    )
