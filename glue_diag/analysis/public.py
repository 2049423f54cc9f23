"""The Analysis: the public face of the results."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from glue_diag.analysis.records import (
    Calibration,
    Comparison,
    Consistency,
    Score,
    Shortcut,
    as_frame,
)
from glue_diag.analysis.results import UNPARSED, Results
from glue_diag.analysis.summary import summarize
from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding
from glue_diag.suites.suite import Suite

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The scores of some models on a suite. Make one with `analyze`.

    It is immutable: each table is a new DataFrame, with the fields of the JSON output.
    """

    _results: Results

    def __repr__(self) -> str:
        return f"<Analysis of {', '.join(self.models)} on {self.suite.full_name}>"

    @property
    def suite(self) -> Suite:
        return self._results.suite

    @property
    def models(self) -> tuple[str, ...]:
        """The models' names."""
        return tuple(self._results.names)

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each metric, model and slice."""
        return as_frame(Score, self._results.scores)

    @property
    def comparisons(self) -> "pd.DataFrame":
        """A row for each metric, pair of models and slice."""
        return as_frame(Comparison, self._results.comparisons)

    @property
    def consistency(self) -> "pd.DataFrame":
        """Each model on the pairs asked in both directions, overall and per category."""
        return as_frame(Consistency, self._results.consistency)

    @property
    def calibration(self) -> "pd.DataFrame":
        """ECE, Brier score, log loss and reliability bins, for models with probabilities."""
        return as_frame(Calibration, self._results.calibration)

    @property
    def shortcuts(self) -> "pd.DataFrame":
        """The surface cues that predict each model's errors, the strongest first."""
        return as_frame(Shortcut, self._results.shortcuts)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Notices and warnings about the input. The library prints nothing, so read these."""
        return self._results.findings

    @property
    def signature(self) -> str:
        """One line to quote beside the numbers."""
        return self._results.signature

    @property
    def summary(self) -> str:
        """What the tests support, a sentence to a line."""
        return "\n".join(sentence.text for sentence in summarize(self._results))

    def confusion(
        self,
        model: str,
        slice: str = "All",
        *,
        level: str | None = None,
        category: str | None = None,
    ) -> "pd.DataFrame":
        """Gold labels as rows and answers as columns, with a column for unread answers if any."""
        import pandas as pd

        part = self.suite.find_slice(slice, level=level, category=category)
        score = self._results.score(self._results.model(model).name, part.key)
        if score is None or score.confusion is None:
            raise GlueDiagError(f"{model} has no labels on {part.name}.", "Choose another slice.")
        labels = list(self.suite.labels)
        frame = pd.DataFrame(score.confusion, index=labels, columns=labels)
        if score.unparsed and any(score.unparsed):
            frame[UNPARSED] = score.unparsed
        return frame.rename_axis(index="gold", columns="prediction")

    def errors(
        self,
        model: str,
        slice: str = "All",
        *,
        level: str | None = None,
        category: str | None = None,
    ) -> "pd.DataFrame":
        """The slice's examples that the model gets wrong; for seeds, by their commonest answer.

        A model with seeds also has the column `seeds`, which says how they split where they do.
        Where a harness's log has unparsed replies, the column `reply` has their words.
        """
        import pandas as pd

        suite, run = self.suite, self._results.model(model)
        rows = suite.find_slice(slice, level=level, category=category).rows
        rows = rows[run.answered[rows] & (run.answers[rows] != suite.gold[rows])]
        frame = pd.DataFrame(
            {
                "id": [suite.ids[row] for row in rows],
                **{role: [column[row] for row in rows] for role, column in suite.texts.items()},
                "gold": [self._results.gold_text(row) for row in rows],
                "prediction": [self._results.answer_text(run, row) for row in rows],
                "confidence": np.nan if run.confidence is None else run.confidence[rows],
            }
        )
        if len(run.runs) > 1:
            frame["seeds"] = [self._results.seed_split(run, row) for row in rows]
        if any(replies := [self._results.unparsed_reply(run, row) for row in rows]):
            frame["reply"] = replies
        return frame

    def _repr_html_(self) -> str:
        from glue_diag.render.notebook import notebook_html

        return notebook_html(self._results)


def results_of(analysis: Analysis) -> Results:
    """The way in for the rest of the package."""
    if not isinstance(analysis, Analysis):
        raise GlueDiagError(
            f"Expected an Analysis, and got {type(analysis).__name__}.",
            "Pass what glue_diag.analyze returns.",
        )
    return analysis._results
