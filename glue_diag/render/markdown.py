"""An Analysis as GitHub-flavoured Markdown."""

from collections.abc import Iterable, Iterator

from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.analysis.summary import summarize
from glue_diag.render import marks, tables
from glue_diag.render.escaping import for_markdown
from glue_diag.stats.metrics import Metric


def to_markdown(results: Results) -> str:
    blocks = [f"## {for_markdown(tables.heading(results.suite))}"]
    blocks += map(for_markdown, tables.name_notes(results))
    blocks += [f"> **Warning ({f.code}):** {for_markdown(f.message)}" for f in results.warnings]
    blocks.append(bullets(sentence.text for sentence in summarize(results)))
    for metric in results.metrics:
        blocks += table_blocks(score_table(results, metric))
        listed = []
        for pair in results.pairs:
            comparisons = tables.telling_comparisons(results, pair, metric)
            title = f"{pair[1]} against {pair[0]}"
            blocks += table_blocks(tables.comparison_table(results, comparisons, title))
            listed += comparisons
        blocks += map(for_markdown, marks.comparison_notes(listed) if listed else ())
    for table in tables.behaviour_tables(results):
        blocks += table_blocks(table)
    return document([*blocks, signature(results)])


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"


def signature(results: Results) -> str:
    return f"<sub>{for_markdown(results.signature)}</sub>"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {for_markdown(line)}" for line in lines)


def table_blocks(table: tables.TextTable) -> Iterator[str]:
    if table.title:
        yield f"### {for_markdown(table.title)}"
    rule = [":--" if column in table.words else "--:" for column in range(len(table.header))]
    lines = [list(map(for_markdown, table.header)), rule]
    for row, key in zip(table.rows, table.keys or [None] * len(table.rows), strict=True):
        name, *cells = map(for_markdown, row)
        lines.append(
            [f"**{name}**" if key and key.level in ("overall", "category") else name, *cells]
        )
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    yield from map(for_markdown, table.notes)


def score_table(results: Results, metric: Metric) -> tables.TextTable:
    """Every slice and model, with a column of accuracies beside each."""

    def cells(name: str, score: Score | None) -> list[str]:
        if score is None:
            return ["-", ""][: 1 + metric.beside_accuracy]
        details = [
            shown_interval(score.low, score.high, metric),
            "" if score.sd is None else f"SD {shown(score.sd, metric)}",
            f"n = {score.n:,}" * (name in results.partial),
        ]
        detail = "; ".join(filter(None, details))
        value = shown(score.value, metric) + marks.score_marks(results, score)
        both = [value + f" ({detail})" * bool(detail), tables.accuracy_text(score.accuracy, 1)]
        return both[: 1 + metric.beside_accuracy]

    header = ["Slice", "n"]
    for name in results.names:
        header += [name + " (partial)" * (name in results.partial), "Acc."][
            : 1 + metric.beside_accuracy
        ]
    rows = [
        [part.name, f"{len(part.rows):,}"]
        + [c for name in results.names for c in cells(name, results.score(name, part.key, metric))]
        for part in results.outline
    ]
    title = f"{metric.unit}, with {results.settings.percent} intervals"
    notes = marks.score_notes(results, (s for s in results.scores if s.metric == metric.name))
    return tables.TextTable(title, header, rows, keys=[p.key for p in results.outline], notes=notes)
