"""An audit for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType

from glue_diag.analysis.audit.artifacts import FOLDS
from glue_diag.analysis.audit.records import Agreement, Audit, Balance, HypothesisOnly
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.settings import Settings
from glue_diag.errors import counted, listing
from glue_diag.findings import DetailedFinding
from glue_diag.render.data import json_text
from glue_diag.render.tables import Cell, TextTable, heading, slice_cell
from glue_diag.render.terminal import bullets, drawn, text
from glue_diag.stats.metrics import METRICS
from glue_diag.suites.suite import UNLABELLED, SliceKey

_LISTED = 20
_MOST_LABEL_COLUMNS = 4


def audit_json(audit: Audit) -> str:
    suite = audit.suite

    def remark(found: DetailedFinding) -> dict[str, Any]:
        ids = [[suite.ids[row] for row in rows] for rows in found.rows]
        return {"code": found.code, "message": found.message, "ids": ids, "slices": found.slices}

    return json_text(
        {
            "suite": {
                "name": suite.name,
                "n": len(suite),
                "families": suite.family_count,
                "labels": suite.labels,
                "hash": suite.fingerprint,
                "caveat": suite.about.caveat or None,
            },
            "faults": list(map(remark, audit.faults)),
            "observations": list(map(remark, audit.observations)),
            "slices": list(map(asdict, audit.balance)),
            "hypothesis_only": asdict(audit.hypothesis_only),
            "agreement": _agreement_json(audit),
            "findings": list(map(asdict, audit.findings)),
        }
    )


def _agreement_json(audit: Audit) -> dict[str, Any] | None:
    if not (agreement := audit.agreement):
        return None
    disputed = [
        {"id": audit.suite.ids[row], "votes": [votes[at] for at in range(len(agreement.labels))]}
        for row, votes in agreement.disputed.items()
    ]
    return vars(agreement) | {"disputed": disputed}


def audit_view(audit: Audit) -> Iterator[RenderableType]:
    """The faults come last, where the eye is when the output stops."""
    yield text(heading(audit.suite), "bold")
    yield from drawn(_balance_table(audit))
    yield text("")
    yield text(_hypothesis_only(audit.hypothesis_only))
    if audit.agreement:
        yield text(_kappa(audit.agreement))
        if audit.agreement.disputed:
            yield from drawn(_disputed_table(audit, audit.agreement))
    for noun, remarks, style in (
        ("observation", audit.observations, "bold"),
        ("fault", audit.faults, "bold red"),
    ):
        if remarks:
            yield text("")
            yield text(counted(len(remarks), noun), style)
            yield bullets([_line(audit, remark) for remark in remarks])
    if not audit.faults:
        yield text("")
        yield text("No fault found.", "bold green")


def _balance_table(audit: Audit) -> TextTable:
    labels = audit.suite.labels
    wide = len(labels) > _MOST_LABEL_COLUMNS
    groups = [count.slice for count in audit.balance if count.level == "category"]
    subdivisions = audit.suite.subdivision_keys
    first, *rest = (count for count in audit.balance if _key(count) not in subdivisions)
    parents = {
        count: count.slice if count.level == "category" else count.category for count in rest
    }
    rest.sort(key=lambda count: groups.index(p) if (p := parents[count]) in groups else len(groups))
    rows: list[list[str | Cell]] = []
    for count in (first, *rest):
        spread = [sum(n > 0 for n in count.gold), max(count.gold)] if wide else count.gold
        numbers = (f"{number:,}" for number in (count.n, count.families, *spread))
        name = slice_cell(_key(count))
        rows.append([name, *numbers, "" if count.testable else "*"])
    header = ["Slice", "n", "Families", *(["Labels", "Commonest"] if wide else labels), ""]
    notes = []
    if not all(count.testable for count in (first, *rest)):
        notes.append("* A comparison of two models cannot be significant on this slice alone.")
    if subdivisions:
        notes.append(
            f"{len(subdivisions):,} slices that each lie inside one phenomenon are left out here. "
            "--format json has them."
        )
    return TextTable("", header, rows, notes=notes)


def _key(count: Balance) -> SliceKey:
    return SliceKey(count.level, count.category, count.slice)


def _hypothesis_only(result: HypothesisOnly) -> str:
    if result.metric is None or result.value is None:
        return f"Hypothesis-only classifier: not tried, since {result.skipped}."
    metric = METRICS[result.metric]
    return (
        f"Hypothesis-only classifier ({counted(result.n, 'row')}, {FOLDS} folds by family): "
        f"{metric.title} {shown(result.value, metric)} ({Settings().percent} interval "
        f"{shown_interval(result.low, result.high, metric)}); accuracy {result.accuracy:.1%}, "
        f"against {result.majority:.1%} for the commonest label."
    )


def _kappa(agreement: Agreement) -> str:
    kappa = "undefined, since only one label was given"
    if agreement.kappa is not None:
        kappa = f"{agreement.kappa:z.2f}"
    return (
        f"Fleiss' kappa of {listing(agreement.columns)} on {counted(agreement.n, 'row')}: {kappa}. "
        f"Unanimous on {counted(agreement.n - len(agreement.disputed), 'row')}."
    )


def _disputed_table(audit: Audit, agreement: Agreement) -> TextTable:
    suite, rows = audit.suite, []
    for row, votes in list(agreement.disputed.items())[:_LISTED]:
        ranked = sorted(votes, key=lambda label: (-votes[label], label))
        gold = "" if suite.gold[row] == UNLABELLED else suite.labels[suite.gold[row]]
        tally = ", ".join(f"{votes[label]} {agreement.labels[label]}" for label in ranked)
        rows.append([_row_name(audit, row), gold, tally])
    more = len(agreement.disputed) - len(rows)
    notes = [f"And {more:,} more, which --format json lists."] if more else []
    return TextTable("Disputed rows", ["Row", "Gold", "Votes"], rows, words=(0, 1, 2), notes=notes)


def _row_name(audit: Audit, row: int) -> str:
    """Row numbers count from 0, so a user's file without ids is searched by its lines."""
    suite = audit.suite
    return suite.ids[row] if suite.id_column or suite.builtin else audit.places[row]


def _line(audit: Audit, remark: DetailedFinding) -> str:
    groups: Sequence[Sequence[str]] = remark.slices or [
        [_row_name(audit, row) for row in rows] for rows in remark.rows[:_LISTED]
    ]
    line = f"[{remark.code}] {remark.message}"
    if not groups or remark.code == "disputed-rows":
        return line
    joint = "; " if any(len(group) > 1 for group in groups) else ", "
    more = len(remark.slices or remark.rows) - _LISTED
    listed = joint.join(listing(group) for group in groups[:_LISTED])
    rest = f"{joint}and {more:,} more in --format json" if more > 0 else ""
    return f"{line} {'Slices' if remark.slices else 'Rows'}: {listed}{rest}."
