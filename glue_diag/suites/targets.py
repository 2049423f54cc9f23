"""What an answer is: a class, options, a number, a span of text, or a score that a harness gave.

A suite's target reads answers and reduces them to statistics for each family, so that nothing else
needs to know the kind of task. Where there are no labels, an answer's code is 0 if it is right and
1 if it is wrong, and the gold's is always 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from glue_diag.errors import counted, listing
from glue_diag.findings import Finding, warning
from glue_diag.readers.table import Table, number_in
from glue_diag.stats import task_metrics
from glue_diag.stats.arrays import Floats, Ints
from glue_diag.stats.correlation import CorrelationTally, standardised
from glue_diag.stats.counts import LabelTally
from glue_diag.stats.means import sum_groups
from glue_diag.stats.metrics import Metric
from glue_diag.stats.tally import Tally

Values = Mapping[str, Floats]
"""Numbers that come with each of a run's answers, by name."""


class Cut(NamedTuple):
    """Some rows of a suite, with their gold codes and their families numbered from 0."""

    rows: Ints
    gold: Ints
    families: Ints
    labels: int


@dataclass(frozen=True, eq=False)
class Classes:
    """An answer is one of the suite's labels. The other targets say how they differ from this."""

    slice_nouns = ("phenomenon", "phenomena")
    """What the suite's finest slices are called."""
    source_of_probabilities = "Give files with a column of probabilities or logits for each label."
    answers_note = ""
    """When an answer is shown as wrong, if that is not plain."""

    def tally(self, metric: Metric, cut: Cut, answers: Ints, values: Values) -> Tally:
        return LabelTally(cut.gold, answers[cut.rows], cut.families, cut.labels)

    def take(self, rows: Ints) -> Self:
        """The target of the suite that has only these rows."""
        return self

    def expected(self, row: int) -> str:
        """What a row's answer should be, in a suite with no labels."""
        raise NotImplementedError

    def row_scores(self, metric: Metric, values: Values) -> Floats | None:
        """Each row's own score, where it says more than right or wrong."""
        return None

    def describe(self, metrics: Sequence[Metric]) -> str:
        """What is reported, for the methods paragraph."""
        return f"{listing(metric.description for metric in metrics)} × {metrics[0].scale:g}"


@dataclass(frozen=True, eq=False)
class QuestionOptions(Classes):
    """Each row is an option of a question, and is true or false. Several may be true."""

    questions: Ints

    def tally(self, metric: Metric, cut: Cut, answers: Ints, values: Values) -> Tally:
        questions = np.unique(self.questions[cut.rows], return_inverse=True)[1]
        return Tally(
            task_metrics.option_table(cut.gold, answers[cut.rows], questions, cut.families)
        )

    def take(self, rows: Ints) -> Self:
        return replace(self, questions=self.questions[rows])


@dataclass(frozen=True, eq=False)
class Graded(Classes):
    """A harness has scored each answer. `answers` are the right ones, if there are no labels."""

    harness: str
    answers: Sequence[str] = ()

    slice_nouns = ("slice", "slices")
    source_of_probabilities = (
        "Of a harness's logs, only lm-evaluation-harness's multiple choice has them, with the "
        "metric acc and the right choice not always in one place."
    )

    def tally(self, metric: Metric, cut: Cut, answers: Ints, values: Values) -> Tally:
        if not metric.per_row:
            return super().tally(metric, cut, answers, values)
        return Tally(sum_groups(values[metric.name][cut.rows], cut.families))

    def take(self, rows: Ints) -> Self:
        return replace(self, answers=self.answers and [self.answers[row] for row in rows])

    def expected(self, row: int) -> str:
        return self.answers[row]

    def row_scores(self, metric: Metric, values: Values) -> Floats | None:
        return values[metric.name] if self.answers else None

    def describe(self, metrics: Sequence[Metric]) -> str:
        parts = []
        if counting := [metric for metric in metrics if not metric.per_row]:
            parts.append(f"{super().describe(counting)}, on the choices in {self.harness}'s logs")
        if units := listing(metric.unit for metric in metrics if metric.per_row):
            parts.append(f"the mean of {self.harness}'s own score for each item, {units}")
        return ", and ".join(parts)


class Read(NamedTuple):
    """A file's answers, each with its code and its numbers."""

    codes: Ints
    values: Values
    findings: Sequence[Finding] = ()


class Written(Classes):
    """A target whose answers are written out, and not chosen from labels."""

    def read(self, table: Table, cells: Sequence[str], rows: Ints) -> Read:
        """Read the cells of a table whose lines answer these rows of the suite."""
        raise NotImplementedError

    def luck(self, rows: int) -> float:
        """The most that guessing is likely to score on so many rows."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Number(Written):
    """An answer is a number, on a scale of the model's own. Each row is a family."""

    gold: Floats

    answers_note = (
        "An answer is wrong if it is off by more than 1, once the answers have the gold's mean and "
        "spread."
    )

    def read(self, table: Table, cells: Sequence[str], rows: Ints) -> Read:
        """An answer counts as wrong if it is off by over 1, once it is on the gold's scale."""
        numbers = read_similarities(table, cells)
        rescaled = np.nanmean(self.gold) + standardised(numbers) * np.nanstd(self.gold)
        return Read((abs(rescaled - self.gold[rows]) > 1).astype(np.int64), {"number": numbers})

    def tally(self, metric: Metric, cut: Cut, answers: Ints, values: Values) -> Tally:
        return CorrelationTally(self.gold[cut.rows], values["number"][cut.rows])

    def take(self, rows: Ints) -> Self:
        return replace(self, gold=self.gold[rows])

    def expected(self, row: int) -> str:
        return f"{self.gold[row]:.4g}"

    def luck(self, rows: int) -> float:
        return min(3 / float(rows**0.5), 0.1)


@dataclass(frozen=True, eq=False)
class Span(Written):
    """An answer is a piece of text, scored against the best of a row's right answers."""

    answers: Sequence[Sequence[str]]

    answers_note = "An answer is wrong unless it matches exactly. Its own score is its token F1."

    def read(self, table: Table, cells: Sequence[str], rows: Ints) -> Read:
        if sum(map(str.isdigit, cells)) > len(cells) / 2:
            numbers = set(filter(str.isdigit, cells))
            raise table.refusal(cells, numbers, "is a number", "Write the entity's text.")
        right_answers = (self.answers[row] or [""] for row in rows)
        f1, exact = np.array(list(map(task_metrics.overlap, cells, right_answers))).T
        findings = []
        # A model that generates its entity may generate nothing, so that is no error.
        if blank := cells.count(""):
            message = (
                f"{table.source} has no answer on {counted(blank, 'row')}, first on "
                f"{table.line(cells.index(''))}. They count as wrong."
            )
            findings.append(warning("unparsed", message))
        return Read((exact == 0).astype(np.int64), {"token_f1": f1}, findings)

    def tally(self, metric: Metric, cut: Cut, answers: Ints, values: Values) -> Tally:
        f1, exact = values["token_f1"][cut.rows], answers[cut.rows] == cut.gold
        return Tally(task_metrics.entity_table(f1, exact, cut.families))

    def take(self, rows: Ints) -> Self:
        return replace(self, answers=[self.answers[row] for row in rows])

    def expected(self, row: int) -> str:
        return " / ".join(self.answers[row])

    def row_scores(self, metric: Metric, values: Values) -> Floats | None:
        return values["token_f1"]

    def luck(self, rows: int) -> float:
        return 0.05  # Picking any entity of the passage scores an F1 above 0.1.


def read_similarities(table: Table, texts: Sequence[str]) -> Floats:
    """A column's texts as numbers. One that is no number is refused."""
    numbers = list(map(number_in, texts))
    if bad := {text for text, number in zip(texts, numbers, strict=True) if number is None}:
        remedy = "Give each pair a similarity from 0 to 5."
        raise table.refusal(texts, bad, "is not a number", remedy)
    return np.array(numbers, dtype=np.float64)
