"""Why the models fail on a slice, for the terminal, Markdown, JSON and the page."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, RenderableType

from glue_diag.analysis.examples import Selection
from glue_diag.analysis.explain.public import explanation_fields
from glue_diag.analysis.explain.records import Explained
from glue_diag.analysis.explain.wording import COUNTS_NOTE, details, headline
from glue_diag.analysis.records import as_dict
from glue_diag.analysis.results import Results, counts_signature, findings_of, warnings_of
from glue_diag.analysis.sentence import Sentence
from glue_diag.errors import counted, listing
from glue_diag.linguistics.marked_words import Piece
from glue_diag.render import markdown, terminal
from glue_diag.render.data import json_text
from glue_diag.render.edits import edit_table
from glue_diag.render.escaping import for_markdown
from glue_diag.render.examples import Example, example_blocks, examples_of
from glue_diag.render.tables import TextTable


@dataclass(frozen=True)
class ShownExplanation:
    """The parts of an explanation, which every display draws in this order."""

    name: str
    size: str
    headline: Sentence
    has_rule: bool
    tables: Sequence[TextTable]
    sentences: Sequence[Sentence]
    examples: Sequence[Example]


def shown_explanation(results: Results, explained: Explained) -> ShownExplanation:
    suite, rows = results.suite, explained.part.rows
    families = counted(suite.families_in(rows), "family", "families")
    has_table = bool(explained.edits and explained.examples)
    return ShownExplanation(
        explained.part.name,
        f"{counted(len(rows), 'row')} in {families}",
        headline(results, explained),
        bool(explained.rules),
        [edit_table(results, explained)] if has_table else [],
        details(results, explained),
        examples_of(results, Selection(explained.examples)),
    )


def _title(results: Results, shown: ShownExplanation) -> str:
    return f"{shown.name} on {results.suite.full_name}: {shown.size}"


def explanation_view(results: Results, explained: Explained) -> Iterator[RenderableType]:
    shown = shown_explanation(results, explained)
    yield terminal.text(_title(results, shown), "bold")
    yield ""
    yield terminal.text(shown.headline.text, "bold" if shown.has_rule else "")
    for table in shown.tables:
        yield from terminal.drawn(table)
    if shown.examples:
        yield ""
        yield terminal.bullets([sentence.text for sentence in shown.sentences])
        yield from example_blocks(shown.examples, mark="[{}]")
        yield ""
        yield from terminal.notes([COUNTS_NOTE])


def explanation_text(results: Results, explained: Explained) -> str:
    """What the terminal shows, with no colour."""
    text = io.StringIO()
    console = Console(file=text, width=100, color_system=None, force_jupyter=False)
    for part in explanation_view(results, explained):
        console.print(part)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def explanation_markdown(each: Sequence[Results], results: Results, explained: Explained) -> str:
    """An explanation, with the warnings of `each` suite, since a rule is counted on them all."""
    shown = shown_explanation(results, explained)
    blocks = [f"## {for_markdown(_title(results, shown))}"]
    blocks += markdown.warnings(warnings_of(each))
    blocks.append(for_markdown(shown.headline.text))
    for table in shown.tables:
        blocks += markdown.table_blocks(table)
    if shown.examples:
        blocks.append(markdown.bullets(sentence.text for sentence in shown.sentences))
        blocks += ["### Typical errors", *map(_example_markdown, shown.examples)]
        blocks.append(COUNTS_NOTE)
    return markdown.document([*blocks, markdown.signature(counts_signature(each))])


def _example_markdown(example: Example) -> str:
    def written(piece: Piece) -> str:
        # Asterisks would not close before a letter or open after one.
        text = for_markdown(piece.text.replace("\n", " "))
        return f"<b>{text}</b>" if piece.differs else text

    lines = [f"{role.title()}: {''.join(map(written, p))}" for role, p in example.marked.items()]
    lines.append(f"Gold: {for_markdown(example.gold)}")
    for (answer, wrong), models in example.by_answer().items():
        if wrong:
            lines.append(for_markdown(f"Wrong: {answer} ({listing(models, 6)})"))
    return "\n".join([f"- Row {for_markdown(example.id)}", *(f"  - {line}" for line in lines)])


def explanation_json(each: Sequence[Results], results: Results, explained: Explained) -> str:
    return json_text(
        {
            "signature": counts_signature(each),
            **explanation_fields(results, explained),
            "findings": list(map(as_dict, findings_of(each))),
        }
    )
