"""The gate's decision for a log, a pull request or a program."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType

from glue_diag.analysis.gate import Decision, row_metric
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import Comparison, as_dict
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.render import markdown, marks, tables, terminal
from glue_diag.render.data import FORMAT_VERSION, json_text
from glue_diag.render.escaping import for_markdown
from glue_diag.stats.arrays import Ints
from glue_diag.stats.metrics import Undefined

_HEADLINES = {"pass": "Gate passed", "fail": "Gate failed", "unclear": "Gate unclear"}
_MOST_DROPS = 5
_MOST_ROWS = 20


def gate_view(results: Results, decision: Decision) -> Iterator[RenderableType]:
    yield terminal.text(tables.heading(results.suite), "bold")
    for table in _tables(results, decision, digits=0):
        yield from terminal.drawn(table)
    yield from terminal.notes(_notes(results, decision))
    yield ""
    colour = {"pass": "green", "fail": "red", "unclear": "yellow"}[decision.outcome]
    yield terminal.text(_headline(results, decision), f"bold {colour}")
    yield terminal.bullets(decision.reasons)
    yield ""


def gate_markdown(results: Results, decision: Decision) -> str:
    blocks = [
        f"## {for_markdown(_headline(results, decision))}",
        markdown.bullets(decision.reasons),
    ]
    for table in _tables(results, decision, digits=1):
        blocks += markdown.table_blocks(table)
    blocks += map(for_markdown, _notes(results, decision))
    if len(broken := _broken_rows(results, decision)):
        shown_rows = min(len(broken), _MOST_ROWS)
        blocks.append(f"<details><summary>Broken rows: {shown_rows} of {len(broken):,}</summary>")
        blocks += [*markdown.table_blocks(_examples(results, broken[:_MOST_ROWS])), "</details>"]
    return markdown.document([*blocks, markdown.signature(results)])


def gate_json(results: Results, decision: Decision) -> str:
    baseline, candidate = results.pairs[0]
    return json_text(
        {
            "format_version": FORMAT_VERSION,
            "signature": results.signature,
            "outcome": decision.outcome,
            "baseline": baseline,
            "candidate": candidate,
            "margin": decision.margin,
            "max_loss": decision.max_loss,
            "smallest_margin": decision.smallest_margin,
            "reasons": list(decision.reasons),
            "tested": list(map(as_dict, decision._tested)),
            "failed": list(map(as_dict, decision._failed)),
            "findings": list(map(as_dict, results.findings)),
        }
    )


def _headline(results: Results, decision: Decision) -> str:
    baseline, candidate = results.pairs[0]
    margin = f"margin {shown(decision.margin, results.metric)} {results.metric.title}"
    return f"{_HEADLINES[decision.outcome]}: {candidate} against {baseline}, {margin}"


def _tables(results: Results, decision: Decision, digits: int) -> Iterator[tables.TextTable]:
    for metric in results.metrics:
        tested = [c for c in decision._tested if c.metric == metric.name]
        yield tables.comparison_table(results, tested, "Tested", digits)
    if drops := _drops(results, decision):
        yield tables.comparison_table(results, drops, "Largest drops among the phenomena", digits)


def _drops(results: Results, decision: Decision) -> list[Comparison]:
    """The phenomena that failed without a test, then the largest drops among the others."""
    tested = {comparison.key for comparison in decision._tested}
    failed = [c for c in decision._failed if c.key not in tested]
    drops = [
        c
        for c in results.compared(results.pairs[0], row_metric(results))
        if c.level == "phenomenon" and c.delta < 0 and c.key not in tested and c not in failed
    ]
    drops.sort(key=lambda c: (results.rests_on_fragile(c), c.delta))
    return failed + drops[:_MOST_DROPS]


def _notes(results: Results, decision: Decision) -> list[str]:
    tested = {comparison.key: comparison for comparison in decision._tested}
    compared = [tested.get(c.key, c) for c in results.compared(results.pairs[0])]
    notes = marks.comparison_notes([*decision._tested, *_drops(results, decision)])
    untestable = [c for c in compared if not c.testable]
    if small := [c.slice for c in untestable if not c.constant_gold]:
        notes.append(f"Too small to test: {listing(small, 40)}.")
    if uniform := [c.slice for c in untestable if c.constant_gold]:
        notes.append(
            f"Not tested, since {Undefined.CONSTANT_GOLD}: {listing(uniform, 40)}. "
            "Use --metric accuracy."
        )
    if any(c.level == "phenomenon" for c in untestable):
        notes.append(
            f"A phenomenon still fails the gate by losing {100 * decision.max_loss:g}% of its "
            "rows, net."
        )
    return notes


def _broken_rows(results: Results, decision: Decision) -> Ints:
    """The rows that only the baseline gets right, those in the failed slices first."""
    suite = results.suite
    before, after = (results.model(name).answers == suite.gold for name in results.pairs[0])
    failed = {comparison.key for comparison in decision._failed}
    blame = np.zeros(len(suite))
    for part in suite.slices:
        blame[part.rows] += (part.key in failed) / len(part.rows)
    rows = np.flatnonzero(before & ~after)
    return rows[np.argsort(-blame[rows], kind="stable")]


def _examples(results: Results, rows: Ints) -> tables.TextTable:
    suite, candidate = results.suite, results.model(results.pairs[0][1])
    header = ["Id", *(role.title() for role in suite.texts), "Gold", "Candidate"]
    lines = [
        [
            suite.ids[row],
            *(_clipped(column[row]) for column in suite.texts.values()),
            _clipped(results.suite.gold_text(row)),
            _clipped(results.answer_text(candidate, row)),
        ]
        for row in rows
    ]
    return tables.TextTable("", header, lines, words=range(len(header)))


def _clipped(text: str) -> str:
    return " ".join(text[:300].splitlines()) + "…" * (len(text) > 300)
