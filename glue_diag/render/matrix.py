"""Matrices of scores: a line for each slice, suite or task, and a column for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import listed_names
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.phenomena import Member
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results, model_names, words_of
from glue_diag.analysis.study import Study
from glue_diag.errors import counted, listing
from glue_diag.render.marks import mark_notes, score_marks, score_notes
from glue_diag.render.tables import Cell, TextTable, accuracy_text, outline_cell
from glue_diag.stats.metrics import PARITY, Metric
from glue_diag.suites.suite import Slice


@dataclass(frozen=True)
class ShownScore:
    """The parts of a score as people read them. A part that does not apply is empty."""

    score: Score
    metric: Metric
    marks: str
    opens: Filters | None = None
    fragile: bool = False
    partial: bool = False

    @property
    def value(self) -> str:
        return shown(self.score.value, self.metric)

    def interval(self, digits: int = 1) -> str:
        return shown_interval(self.score.low, self.score.high, self.metric, digits)

    def accuracy(self, digits: int = 1) -> str:
        return accuracy_text(self.score.accuracy, digits) if self.metric.beside_accuracy else ""

    @property
    def sd(self) -> str:
        return "" if self.score.defined_sd is None else shown(self.score.defined_sd, self.metric)

    @property
    def answered(self) -> str:
        """The number of rows that a partial run answers."""
        return f"{self.score.n:,}" if self.partial else ""

    @property
    def extras(self) -> list[str]:
        """The SD and the rows answered, each with its name."""
        named = {"SD": self.sd, "n =": self.answered}
        return [f"{name} {number}" for name, number in named.items() if number]

    def __str__(self) -> str:
        details = "; ".join(filter(None, [self.interval(), *self.extras]))
        return f"{self.value}{self.marks} ({details})" if details else self.value + self.marks


def shown_score(results: Results, score: Score) -> ShownScore:
    """A score that links to its examples, if the answers shown there are those that it counts."""
    metric, opens = results.metric_of(score), None
    if results.suite.answers_give(metric):
        opens = Filters(score.key, score.model, outcome="flips" if metric is PARITY else None)
    marks, fragile = score_marks(results, score), results.is_fragile(score)
    return ShownScore(score, metric, marks, opens, fragile, score.model in results.partial)


@dataclass(frozen=True)
class Line:
    """One line of a matrix. A model with no score on it has None, and a heading has no scores."""

    name: Cell
    n: int | None
    scores: Sequence[ShownScore | None]
    level: str = ""
    category: str | None = None
    definition: str = ""

    @property
    def blank(self) -> str:
        """What text shows in place of a score."""
        return "-" if self.scores else ""


@dataclass(frozen=True)
class Matrix:
    """`stub` heads the lines' names, and `legend` lists the parts of a cell."""

    title: str
    stub: str
    models: Sequence[str]
    lines: Sequence[Line]
    notes: Sequence[str]
    legend: Sequence[str] = ()
    metric: Metric | None = None
    """The metric of every line, if they are the slices of one suite."""

    @property
    def is_overall(self) -> bool:
        """Whether each line is a whole suite or task, and not a slice of one."""
        return not self.metric and all(line.scores for line in self.lines)

    def column(self, model: str) -> list[ShownScore | None]:
        position = self.models.index(model)
        return [line.scores[position] if line.scores else None for line in self.lines]

    def is_partial(self, model: str) -> bool:
        return any(score.partial for score in self.column(model) if score)

    def as_table(self) -> TextTable:
        """The matrix in plain cells, with any accuracies in a column beside each model."""
        header = [self.stub, "n"]
        columns: list[Sequence[str | Cell]] = [
            [line.name for line in self.lines],
            ["" if line.n is None else f"{line.n:,}" for line in self.lines],
        ]
        for model in self.models:
            scores = self.column(model)
            header.append(f"{model} (partial)" if self.is_partial(model) else model)
            cells = zip(scores, self.lines, strict=True)
            columns.append([str(score or line.blank) for score, line in cells])
            if any(accuracies := [score.accuracy() if score else "" for score in scores]):
                header.append("Acc.")
                columns.append(accuracies)
        return TextTable(self.title, header, list(zip(*columns, strict=True)), notes=self.notes)


def slice_matrix(results: Results, metric: Metric) -> Matrix:
    """One suite's scores on every slice."""
    linked, lines = results.suite.answers_give(metric), []
    for part in results.outline:
        name = outline_cell(results, part.key, Filters(part.key) if linked else None)
        found = (results.score(model, part.key, metric) for model in results.names)
        scores = [shown_score(results, score) if score else None for score in found]
        lines.append(Line(name, len(part.rows), scores, part.level, part.category, part.definition))
    notes = score_notes(results, (each.score for line in lines for each in line.scores if each))
    if results.unlisted:
        notes.append(
            f"{len(results.unlisted):,} slices that each lie inside one phenomenon, such as "
            f"{results.unlisted[0].name}, are left out here. A report shows them with their "
            "phenomenon, and the CSV and the JSON have them all. Holm's correction of the other "
            "attributes still counts them."
        )
    title, legend = _title_and_legend(metric.unit, [results], lines)
    return Matrix(title, "Slice", results.names, lines, notes, legend, metric)


def suite_matrix(each: Sequence[Results]) -> Matrix:
    """Each suite's overall scores, which link to that suite's report."""
    models, lines = model_names(each), []
    for results in each:
        for metric in results.metrics:
            name = Cell(results.suite.name, Filters(suite=results.suite.name))
            lines.append(_suite_line(name, results, results.suite.slices[0], metric, models))
    notes = [f"{r.suite.name}: {r.suite.about.caveat}." for r in each if r.suite.about.caveat]
    notes += [*_marks_across(each, lines), "Each suite is scored and tested on its own."]
    return _matrix_across(each, "Suite", lines, notes)


def phenomenon_matrix(study: Study) -> Matrix:
    """Each shared phenomenon as a heading, over a line for each suite that has it."""
    models, lines = model_names(study), []
    for phenomenon in study.phenomena:
        heading = Cell(phenomenon.name, style="broad")
        lines.append(Line(heading, None, (), "category", definition=phenomenon.definition))
        for results, part in phenomenon.members:
            suite = results.suite.name
            name = Cell(suite, Filters(part.key, suite=suite), style="nested")
            line = _suite_line(name, results, part, results.metric, models)
            lines.append(replace(line, level="phenomenon"))
    notes = _marks_across(study, lines)
    notes.append("Suites differ in difficulty and in their labels, so scores are never pooled.")
    return _matrix_across(study, "Phenomenon", lines, notes)


def place_matrix(results: Results, part: Slice, elsewhere: Sequence[Member]) -> Matrix:
    """One slice's scores in each of its suite's metrics, and then on the other suites."""
    each = [results, *(other for other, _ in elsewhere)]
    models, own = model_names(each), Cell(results.suite.name)
    lines = [_suite_line(own, results, part, metric, models) for metric in results.metrics]
    for other, shared in elsewhere:
        name = Cell(other.suite.name, Filters(shared.key, suite=other.suite.name))
        lines.append(_suite_line(name, other, shared, other.metric, models))
    return _matrix_across(each, "Suite", lines, _marks_across(each, lines))


def subdivision_matrix(results: Results, phenomenon: Slice, parts: Sequence[Slice]) -> Matrix:
    """The scores on a phenomenon's subdivisions, whose brief names do not repeat its own."""
    matrix = slice_matrix(replace(results, chosen=tuple(parts)), results.metric)
    lines = []
    for line in matrix.lines:
        brief = line.name.text.rpartition(f"{phenomenon.name}: ")[2]
        lines.append(replace(line, name=replace(line.name, brief=brief)))
    notes = list(matrix.notes)
    # Without this, the phenomenon's score could seem to contradict all of the table's.
    if others := set(phenomenon.rows).difference(*(part.rows for part in parts)):
        total = counted(len(phenomenon.rows), "row")
        notes.append(f"These slices leave out {len(others):,} of the phenomenon's {total}.")
    return replace(matrix, lines=lines, notes=notes)


def _suite_line(
    name: Cell, results: Results, part: Slice, metric: Metric, models: Sequence[str]
) -> Line:
    """One suite's scores on a slice. They link to the suite that the line's name does."""
    suite = name.opens.suite if name.opens else None
    scores: list[ShownScore | None] = []
    for model in models:
        if score := results.score(model, part.key, metric):
            own = shown_score(results, score)
            opens = own.opens._replace(suite=suite) if own.opens else None
            scores.append(replace(own, opens=opens))
        else:
            scores.append(None)
    return Line(replace(name, after=f" ({metric.title})"), len(part.rows), scores)


def _marks_across(each: Sequence[Results], lines: Sequence[Line]) -> list[str]:
    scores = [score for line in lines for score in line.scores if score]
    called = listed_names(model_names(each))
    baselines = {called[results.pairs[0][0]] for results in each if results.pairs}
    baseline = baselines.pop() if len(baselines) == 1 else "that suite's baseline"
    used = "".join(score.marks for score in scores)
    return mark_notes(used, [score.score for score in scores], baseline)


def _matrix_across(
    each: Sequence[Results], stub: str, lines: Sequence[Line], notes: Sequence[str]
) -> Matrix:
    units = (score.metric.unit for line in lines for score in line.scores if score)
    unit = listing(dict.fromkeys(units), joint="or")
    title, legend = _title_and_legend(unit, each, lines)
    return Matrix(title, stub, model_names(each), lines, notes, legend)


def _title_and_legend(
    unit: str, each: Sequence[Results], lines: Sequence[Line]
) -> tuple[str, list[str]]:
    percent = each[0].settings.percent
    scores = [score for line in lines for score in line.scores if score]
    legend = [unit, f"its {percent} interval"]
    if any(score.accuracy() for score in scores):
        legend.append("accuracy in %")
    if any(score.sd for score in scores):
        legend.append(f"the standard deviation over {words_of(each).many}")
    return f"{unit}, with {percent} intervals", legend
