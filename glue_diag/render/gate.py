"""The gate's decision for a log, a pull request or a program."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType

from glue_diag.analysis.gate import Decision, Judgement, is_regression
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.records import as_dict
from glue_diag.analysis.results import Results, findings_of, signature_of
from glue_diag.analysis.study import Study
from glue_diag.errors import listing
from glue_diag.render import markdown, marks, tables, terminal
from glue_diag.render.data import json_text
from glue_diag.render.escaping import for_markdown
from glue_diag.render.pooled import pooled_notes, pooled_table
from glue_diag.stats.metrics import Undefined

_HEADLINES = {"pass": "Gate passed", "fail": "Gate failed", "unclear": "Gate unclear"}
_MOST_ROWS = 20
_LONGEST_CELL = 300


def gate_view(each: Study, decision: Decision) -> Iterator[RenderableType]:
    for results, judgement in zip(each, decision._judgements, strict=True):
        yield terminal.text(tables.heading(results.suite), "bold")
        for table in _tables(results, judgement, digits=0):
            yield from terminal.drawn(table)
        yield from terminal.notes(_notes(judgement, decision.max_loss))
        yield ""
    if decision._pooled:
        yield from terminal.drawn(_pooled_table(each, decision), narrow=True)
        yield ""
    colour = {"pass": "green", "fail": "red", "unclear": "yellow"}[decision.outcome]
    yield terminal.text(_headline(each, decision), f"bold {colour}")
    yield terminal.bullets(decision.reasons)
    yield ""


def gate_markdown(each: Study, decision: Decision) -> str:
    blocks = [f"## {for_markdown(_headline(each, decision))}", markdown.bullets(decision.reasons)]
    if decision._pooled:
        blocks += markdown.table_blocks(_pooled_table(each, decision))
    for results, judgement in zip(each, decision._judgements, strict=True):
        if len(each) > 1:
            blocks.append(f"## {for_markdown(tables.heading(results.suite))}")
        for table in _tables(results, judgement, digits=1):
            blocks += markdown.table_blocks(table)
        blocks += map(for_markdown, _notes(judgement, decision.max_loss))
        if rows := judgement.broken_rows[:_MOST_ROWS]:
            count = f"{len(rows)} of {len(judgement.broken_rows):,}"
            blocks.append(f"<details><summary>Broken rows: {count}</summary>")
            blocks += [*markdown.table_blocks(_examples(results, rows)), "</details>"]
        blocks.append(markdown.signature(results.signature))
    return markdown.document(blocks)


def gate_json(each: Study, decision: Decision) -> str:
    baseline, candidate = each[0].pairs[0]
    tested, failed = [], []
    for results, judgement in zip(each, decision._judgements, strict=True):
        suite = {"suite": results.suite.name}
        tested += [as_dict(comparison) | suite for comparison in judgement.tested]
        failed += [as_dict(comparison) | suite for comparison in judgement.failed]
    return json_text(
        {
            "signature": signature_of(each),
            "outcome": decision.outcome,
            "baseline": baseline,
            "candidate": candidate,
            "margin": decision.margin,
            "max_loss": decision.max_loss,
            "smallest_margin": decision.smallest_margin,
            "reasons": list(decision.reasons),
            "tested": tested,
            "failed": failed,
            "pooled": [
                as_dict(row) | {"failed": is_regression(row, decision.margin)}
                for row in decision._pooled
            ],
            "findings": list(map(as_dict, findings_of(each))),
        }
    )


def _headline(each: Sequence[Results], decision: Decision) -> str:
    baseline, candidate = each[0].pairs[0]
    margins = dict.fromkeys(f"{shown(decision.margin, r.metric)} {r.metric.title}" for r in each)
    outcome = _HEADLINES[decision.outcome]
    typed = f"--margin {decision.margin:g}"
    return f"{outcome}: {candidate} against {baseline}, margin {listing(margins)} ({typed})"


def _pooled_table(study: Study, decision: Decision) -> tables.TextTable:
    table = pooled_table(study, decision._pooled, "Pooled over the suites")
    return replace(table, notes=pooled_notes(study, decision._pooled))


def _tables(results: Results, judgement: Judgement, digits: int) -> Iterator[tables.TextTable]:
    for metric in results.metrics:
        tested = [c for c in judgement.tested if c.metric == metric.name]
        yield tables.comparison_table(results, tested, "Tested", digits)
    if drops := judgement.drops:
        yield tables.comparison_table(results, drops, "Largest drops among the phenomena", digits)


def _notes(judgement: Judgement, max_loss: float) -> list[str]:
    notes = marks.comparison_notes([*judgement.tested, *judgement.drops])
    if small := [c.slice for c in judgement.untestable if not c.constant_gold]:
        notes.append(f"Too small to test: {listing(small, 40)}.")
    if uniform := [c.slice for c in judgement.untestable if c.constant_gold]:
        notes.append(
            f"Not tested, since {Undefined.CONSTANT_GOLD}: {listing(uniform, 40)}. "
            "Use --metric accuracy."
        )
    if any(c.level == "phenomenon" for c in judgement.untestable):
        notes.append(
            f"A phenomenon still fails the gate by losing {100 * max_loss:g}% of its rows, net."
        )
    return notes


def _examples(results: Results, rows: Sequence[int]) -> tables.TextTable:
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
    line = " ".join(text[:_LONGEST_CELL].splitlines())
    return f"{line}…" if len(text) > _LONGEST_CELL else line
