"""The Analysis: the public face of the results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from glue_diag.analysis.example_table import answers_of, example_table, text_columns
from glue_diag.analysis.examples import rows_in
from glue_diag.analysis.explain.build import explain_named, with_explanations
from glue_diag.analysis.explain.public import Explanation
from glue_diag.analysis.overview import summary_lines
from glue_diag.analysis.records import (
    Calibration,
    Comparison,
    Consistency,
    Pooled,
    Score,
    Shortcut,
    as_dict,
    field_names,
)
from glue_diag.analysis.results import (
    Results,
    findings_of,
    model_names,
    signature_of,
    table_rows,
)
from glue_diag.analysis.shortcuts import with_shortcuts
from glue_diag.analysis.slices import Names, find_slices, with_slices
from glue_diag.analysis.study import Study
from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.findings import Finding
from glue_diag.readers.labels import UNPARSED
from glue_diag.suites.suite import Slice, Suite

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The scores of some models on one suite or several. Make one with `analyze`.

    It is immutable: each table is a new DataFrame, with the fields of the JSON output.
    """

    _results: Study

    def __repr__(self) -> str:
        suites = ", ".join(suite.full_name for suite in self.suites)
        return f"<Analysis of {', '.join(self.models)} on {suites}>"

    @property
    def suites(self) -> tuple[Suite, ...]:
        return tuple(results.suite for results in self._results)

    @property
    def suite(self) -> Suite:
        """The first suite."""
        return self.suites[0]

    @property
    def models(self) -> tuple[str, ...]:
        """The models' names."""
        return tuple(model_names(self._results))

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each metric, model and slice."""
        return _table(self._results, "scores", Score)

    @property
    def comparisons(self) -> "pd.DataFrame":
        """A row for each metric, pair of models and slice."""
        return _table(self._results, "comparisons", Comparison)

    @property
    def pooled(self) -> "pd.DataFrame":
        """A row for each pair of models and each phenomenon that is pooled over several suites."""
        import pandas as pd

        return pd.DataFrame(map(as_dict, self._results.pooled), columns=field_names(Pooled))

    @property
    def consistency(self) -> "pd.DataFrame":
        """Each model on the pairs asked in both directions, overall and per category."""
        return _table(self._results, "consistency", Consistency)

    @property
    def calibration(self) -> "pd.DataFrame":
        """ECE, Brier score, log loss and reliability bins, for models with probabilities."""
        return _table(self._results, "calibration", Calibration)

    @property
    def shortcuts(self) -> "pd.DataFrame":
        """The surface cues that predict each model's errors, the strongest first."""
        return _table(self._with_shortcuts, "shortcuts", Shortcut)

    @property
    def examples(self) -> "pd.DataFrame":
        """A row for each suite and labelled example, with its tags, cues, family and partner.

        Each model has the columns `answer:NAME`, `confidence:NAME` and `right:NAME`.
        """
        import pandas as pd

        every_row = {results: range(len(results.suite)) for results in self._results}
        frame = pd.DataFrame(example_table(every_row, cues=True))
        for name in self.models:
            right, confidence = f"right:{name}", f"confidence:{name}"
            frame[right] = frame[right].astype("boolean" if frame[right].hasnans else "bool")
            frame[confidence] = frame[confidence].astype(float)
        return frame

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Notices and warnings about the input. The library prints nothing, so read these."""
        return tuple(findings_of(self._results))

    @property
    def signature(self) -> str:
        """One line to quote beside the numbers."""
        return signature_of(self._results)

    @property
    def summary(self) -> str:
        """What the tests support, a sentence to a line."""
        return "\n".join(summary_lines(self._results))

    def confusion(
        self,
        model: str,
        slice: str = "All",
        *,
        level: str | None = None,
        category: str | None = None,
        suite: str | None = None,
    ) -> "pd.DataFrame":
        """Gold labels as rows and answers as columns, with a column for unread answers if any."""
        import pandas as pd

        results = self._on(suite)
        part = _one_slice(results.suite, slice, level, category)
        if part not in results.suite.slices:
            (results,) = with_slices(Study([results]), slice)
        score = results.score(results.model(model).name, part.key)
        if score is None or score.confusion is None:
            raise GlueDiagError(f"{model} has no labels on {part.name}.", "Choose another slice.")
        labels = list(results.suite.labels)
        frame = pd.DataFrame(score.confusion, index=labels, columns=labels)
        if score.unparsed and any(score.unparsed):
            frame[UNPARSED] = score.unparsed
        return frame.rename_axis(index="gold", columns="prediction")

    def errors(
        self,
        model: str,
        slice: str | Sequence[str] = "All",
        *,
        level: str | None = None,
        category: str | None = None,
        suite: str | None = None,
    ) -> "pd.DataFrame":
        """The slice's examples that the model gets wrong; for seeds, by their commonest answer.

        A list of slices gives the errors that are in any of them, each once.
        A model with seeds also has the column `seeds`, which says how they split where they do.
        Where a harness's log has unparsed replies, the column `reply` has their words.
        """
        import pandas as pd

        results = self._on(suite)
        run, names = results.model(model), [slice] if isinstance(slice, str) else slice
        if not len(names):
            raise GlueDiagError("The list of slices is empty.", "Leave it out for every error.")
        rows = rows_in([_one_slice(results.suite, name, level, category) for name in names])
        wrong = rows[results.wrong(run)[rows]].tolist()
        answers = answers_of(results, run, wrong)
        frame = pd.DataFrame(text_columns(results.suite, wrong) | {"prediction": answers.answer})
        frame["confidence"] = np.array(answers.confidence, float)
        if len(run.runs) > 1:
            frame["seeds"] = answers.seeds
        if any(answers.reply):
            frame["reply"] = answers.reply
        return frame

    def explain(self, slice: str, *, suite: str | None = None) -> Explanation:
        """Why the models fail on a slice: on `suite`, or else on the first suite that has it."""
        if not isinstance(slice, str):
            raise GlueDiagError(
                "explain() takes the name of one slice.",
                'Call it for each slice, or give "A & B" for the rows that two share.',
            )
        among = self._results if suite is None else [self._on(suite)]
        return Explanation(self._results, *explain_named(self._results, among, slice))

    def _on(self, suite: str | None) -> Results:
        """The results on the suite with this name, which must be given if there are several."""
        found = [results for results in self._results if suite in (None, results.suite.name)]
        if len(found) == 1:
            return found[0]
        names = listing((quoted(each.name) for each in self.suites), 20, "or")
        cause = "has several suites" if suite is None else f"has no suite {quoted(suite)}"
        raise GlueDiagError(f"This analysis {cause}.", f"Pass suite= with {names}.")

    @cached_property
    def _with_shortcuts(self) -> Study:
        return replace(self._results, results=tuple(map(with_shortcuts, self._results)))

    @cached_property
    def _with_explanations(self) -> Study:
        return with_explanations(self._with_shortcuts)

    def _repr_html_(self) -> str:
        from glue_diag.render.notebook import notebook_html

        return notebook_html(self._results)


def _table(each: Sequence[Results], name: str, kind: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(table_rows(each, name), columns=[*field_names(kind), "suite"])


def each_suite(analysis: Analysis, *, explained: bool = False, slices: Names = ()) -> Study:
    """The results on each suite: the way in for the rest of the package.

    If `explained`, they have the shortcuts and explanations that a report shows.
    Any cue or intersection among the names in `slices` is scored too.
    """
    if not isinstance(analysis, Analysis):
        raise GlueDiagError(
            f"Expected an Analysis, and got {type(analysis).__name__}.",
            "Pass what glue_diag.analyze returns.",
        )
    study = analysis._with_explanations if explained else analysis._results
    return with_slices(study, slices) if slices else study


def _one_slice(suite: Suite, name: str, level: str | None, category: str | None) -> Slice:
    """The slice with this name. A level or category tells apart those that share a name."""
    if suite.slices_named(name):
        return suite.find_slice(name, level=level, category=category)
    return find_slices([suite], name)[suite][0]
