"""The table of the phenomena that suites share: each suite's scores, and the pooled difference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glue_diag.analysis.phenomena import SharedPhenomenon
from glue_diag.analysis.records import Pooled, Score
from glue_diag.analysis.results import Results, model_names, words_of
from glue_diag.analysis.seeds import checkpoint_notes
from glue_diag.analysis.study import Study
from glue_diag.errors import listing
from glue_diag.render import marks
from glue_diag.render.curves import featured_remarks
from glue_diag.render.latex import captions, cells
from glue_diag.render.latex.floats import Caption
from glue_diag.render.latex.grid import Cell, Grid, Heading
from glue_diag.render.latex.plain import AUTOMATIC, Shape
from glue_diag.render.method import caveats_across, comparison_test
from glue_diag.render.pooled import LEFT_OUT_REASON, MIXED_NOTE, MODEL_LABELLED_NOTE
from glue_diag.suites.suite import Slice

_BLANK = Cell("")
_LEFT_OUT = "×"


def pooled_floats(
    study: Study, phenomena: Sequence[SharedPhenomenon], shape: Shape = AUTOMATIC
) -> list[str]:
    """A row for each phenomenon, with its pooled differences, over a row for each of its suites."""
    if not phenomena:
        return []
    narrowed = featured_remarks(study)
    if narrowed:
        study = replace(study, chosen=phenomena).featured
        phenomena = study.phenomena
    table = _Table(study, phenomena)
    caption = Caption("pooled", table.title(), [*narrowed, *table.notes(intervals=shape.intervals)])
    if not shape.intervals:
        return shape.floats(table.grid(None), caption)
    return cells.fewest_floats(
        lambda end_digits: shape.floats(table.grid(end_digits), caption),
        [*table.scores, *table.pooled.values()],
        table.suites[0].metric,
    )


class _Table:
    """What the table on these phenomena holds. Only a pair with a pooled row gets a column."""

    def __init__(self, study: Study, phenomena: Sequence[SharedPhenomenon]) -> None:
        self.study, self.phenomena = study, phenomena
        self.members = [member for phenomenon in phenomena for member in phenomenon.members]
        having = {results for results, _ in self.members}
        self.suites = [results for results in study if results in having]
        self.models = model_names(self.suites)
        self.called = captions.short_forms(self.models)
        keys = {phenomenon.key for phenomenon in phenomena}
        self.pooled = {((p.baseline, p.model), p.key): p for p in study.pooled if p.key in keys}
        self.pairs = list(dict.fromkeys(pair for pair, _ in self.pooled))
        self.baselines = list(dict.fromkeys(baseline for baseline, _ in self.pairs))
        self.scores = [score for member in self.members for score in self._scores(*member) if score]

    def _scores(self, results: Results, part: Slice) -> list[Score | None]:
        return [results.score(model, part.key) for model in self.models]

    def grid(self, end_digits: int | None) -> Grid:
        headings, rows = [], []
        several_metrics = len({results.metric.title for results in self.suites}) > 1
        for phenomenon in self.phenomena:
            pooled = [self.pooled.get((pair, phenomenon.key)) for pair in self.pairs]
            name = self.study.name_of(phenomenon)
            if any(row and row.focus for row in pooled):
                name += " (focus)"
            if any(row and row.model_labelled for row in pooled):
                name += " (model-labelled)"
            headings.append(Heading(name, bold=True, opens_group=True))
            blanks = [_BLANK] * (1 + len(self.models))
            rows.append([*blanks, *(self._pooled_cell(row, end_digits) for row in pooled)])
            for results, part in phenomenon.members:
                name = results.suite.name
                if several_metrics:
                    name += f" ({results.metric.title})"
                headings.append(Heading(name, indented=True))
                rows.append(list(self._suite_cells(results, part, pooled, end_digits)))
        columns = [Heading("n"), *map(Heading, self._column_names())]
        return Grid("Phenomenon", headings, columns, rows, pinned=1, whole_groups=True)

    def _column_names(self) -> Iterator[str]:
        partial = {name for results in self.suites for name in results.partial}
        for model in self.models:
            yield f"{model} (partial)" if model in partial else model
        for baseline, model in self.pairs:
            if len(self.baselines) > 1:
                yield f"Δ {self.called[model]} − {self.called[baseline]}"
            else:
                yield "Δ" if len(self.models) == 2 else f"Δ {self.called[model]}"

    def _pooled_cell(self, row: Pooled | None, end_digits: int | None) -> Cell:
        if row is None:
            return cells.NOTHING
        cell = cells.difference_cell(row, row.n, self.study.pooled_scale, end_digits)
        if row.mixed:
            *interval, p = cell.details
            cell = replace(cell, details=(*interval, f"{p}, mixed"))
        return cell

    def _suite_cells(
        self, results: Results, part: Slice, pooled: Sequence[Pooled | None], end_digits: int | None
    ) -> Iterator[Cell]:
        yield cells.count_cell(part)
        scores = self._scores(results, part)
        best = cells.best_models(results, part, scores, 1)
        for score in scores:
            yield cells.score_cell(results, part, score, best, 1, end_digits)
        for pair, row in zip(self.pairs, pooled, strict=True):
            own, size = results.comparison(pair, part.key), len(part.rows)
            cell = cells.difference_cell(own, size, results.metric, end_digits, with_p=False)
            if own and row and results.suite.name not in row.suites:
                cell = replace(cell, marks=cell.marks + _LEFT_OUT)
            yield cell

    def title(self) -> str:
        units = listing(dict.fromkeys(results.metric.unit for results in self.suites), joint="or")
        title = f"{units} by phenomenon and suite"
        if len(self.baselines) == 1:
            return f"{title}, and the difference Δ from {self.called[self.baselines[0]]}."
        return f"{title}, and the differences Δ." if self.pairs else f"{title}."

    def notes(self, *, intervals: bool) -> Iterator[str]:
        used = "".join(cell.marks for row in self.grid(1).cells for cell in row)
        if self.pairs:
            yield (
                "A phenomenon's Δ is the mean of its suites', weighted by their families; scores "
                "are not pooled."
            )
        if intervals:
            yield captions.interval_note(self.suites[0])
        if any(cells.best_models(*member, self._scores(*member), 1) for member in self.members):
            yield captions.bold_note(self.suites, self.scores)
        yield from captions.sd_notes(words_of(self.suites), self.scores)
        if any(results.pairs for results in self.suites):
            yield from self._verdict_notes()
        if any(row.mixed for row in self.pooled.values()):
            yield MIXED_NOTE
        if any(row.model_labelled for row in self.pooled.values()):
            yield MODEL_LABELLED_NOTE
        if len(self.pooled) < len(self.pairs) * len(self.phenomena):
            yield "A phenomenon has no Δ where fewer than two of its suites can be pooled."
        if _LEFT_OUT in used:
            yield f"{_LEFT_OUT} Left out of the mean. {LEFT_OUT_REASON}"
        if cells.UNTESTABLE in used:
            yield cells.UNTESTABLE_NOTE
        yield from captions.mark_notes(used, self.scores, intervals=intervals)
        yield from caveats_across(self.suites, self.models, lambda m: self.called.get(m, m))

    def _verdict_notes(self) -> Iterator[str]:
        baselines = {results.pairs[0][0] for results in self.suites if results.pairs}
        against = self.called[baselines.pop()] if len(baselines) == 1 else "the suite's baseline"
        if len(self.baselines) > 1:
            against += " or, on a Δ, the second named"
        scope = "within each suite"
        if self.pairs:
            scope += " and, for a pooled Δ, over the pair's pooled phenomena"
        yield (
            f"↑ and ↓: better and worse than {against} by {comparison_test(*self.suites)} "
            f"(p\u00a0≤\u00a0{self.study.settings.alpha:g}, Holm-adjusted {scope}); no arrow does "
            "not mean equal."
        )
        yield from marks.focus_notes(p.name for p in self.phenomena if p.is_focused)
        own = [
            comparison
            for results, part in self.members
            for pair in results.pairs
            if (comparison := results.comparison(pair, part.key))
        ]
        yield from checkpoint_notes(
            self.suites, [*self.pooled.values(), *own], self.called.__getitem__
        )
