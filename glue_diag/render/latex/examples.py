"""A table of examples with each model's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from glue_diag.analysis.examples import Selection
from glue_diag.analysis.results import NO_ANSWER, Results
from glue_diag.linguistics.marked_words import Piece
from glue_diag.readers.labels import UNPARSED
from glue_diag.render.examples import Example, examples_of, selection_notes
from glue_diag.render.latex import captions, measure
from glue_diag.render.latex.escaping import for_latex, with_bold
from glue_diag.render.latex.floats import (
    Caption,
    label_among,
    paginate,
    suites_file,
    table_floats,
    tabular,
)
from glue_diag.suites.suite import Suite

_PADDING, _GAP = 4.0, 5.0
_ANSWER_WIDTH, _TALLEST_HEADER = 40.0, 4
_LONGEST_SENTENCE, _LONGEST_LIST = 2400.0, 1200.0
PREFIXES = {"premise": "P:", "hypothesis": "H:"}
_SIGNS = {UNPARSED: "?", NO_ANSWER: "–"}


@dataclass(frozen=True)
class _Line:
    """A paragraph of an example's cell, opened by a few words in another face."""

    lead: str
    text: str = ""
    face: str = "textit"
    pieces: Sequence[Piece] = ()
    """The text in stretches, if some of its words are to be bold."""

    @property
    def latex(self) -> str:
        lead = for_latex(self.lead)
        lead = rf"\{self.face}{{{lead}}}" if self.face and lead else lead
        return f"{lead} {with_bold(self.pieces) if self.pieces else for_latex(self.text)}".strip()

    def height(self, room: float) -> float:
        text = f"{self.lead} {self.text}"
        if marked := " ".join(piece.text for piece in self.pieces if piece.differs):
            growth = measure.width(marked, bold=True) - measure.width(marked)
            room /= 1 + growth / measure.width(text)
        return measure.LEADING * measure.lines(text, room, bold=self.face == "textbf")


class _Layout:
    """Where the answers go on a page this wide.

    They are initials in columns beside the sentences, if the models' names fit over them. Otherwise
    the models are numbered, and the sentences run under the columns. If that does not fit either,
    or the labels have no initials, the answers are written out under the sentences.
    """

    def __init__(self, results: Results, page: float) -> None:
        self.page, self.initials = page, _initials(results.suite.labels)
        self.numbers: dict[str, str] = {}
        self.columns: list[tuple[str, float]] = []
        names = list(captions.short_forms(results.names).values())
        if not self._fit(names):
            self.numbers = {str(number): name for number, name in enumerate(names, 1)}
            if not self._fit(list(self.numbers)):
                self.initials, self.numbers = {}, {}
                self.columns, self.room, self.header = [], page - 1, 1

    def _fit(self, names: Sequence[str]) -> bool:
        """Lay out a column under each of these names, and say whether they leave enough room."""
        sign = max((measure.width(s, bold=True) for s in self.initials.values()), default=0)
        self.columns = [
            (name, max(sign, measure.least_width(name), min(measure.width(name), _ANSWER_WIDTH)))
            for name in ("Gold", *names)
        ]
        self.room = self.page - sum(width + 2 * _PADDING for _, width in self.columns) - 1
        self.header = max(measure.lines(*column) for column in self.columns)
        least = self.page / 3 if self.numbers else self.page / 2
        return bool(self.initials) and self.room >= least and self.header <= _TALLEST_HEADER

    def _with_rooms(self, example: Example) -> list[tuple[_Line, float]]:
        first, *rest = _lines(example, answers=not self.initials)
        room = self.page - 1 if self.numbers else self.room
        return [(first, self.room), *((line, room) for line in rest)]

    def height(self, example: Example) -> float:
        return _GAP + sum(line.height(room) for line, room in self._with_rooms(example))

    def holds(self, example: Example) -> bool:
        """Whether an example takes at most half a page, with no word wider than its cell."""
        return self.height(example) <= measure.PAGE_HEIGHT / 2 and all(
            measure.least_width(f"{line.lead} {line.text}", bold=True) <= room
            for line, room in self._with_rooms(example)
        )

    def tabular(self, examples: Sequence[Example]) -> list[str]:
        heads = [_header(*column) for column in self.columns]
        if self.numbers:
            # The columns must fill the width of the sentences, or the last one takes the rest.
            heads = [rf"\makebox[{width:.1f}pt]{{{name}}}" for name, width in self.columns]
        head = " & ".join(["Example", *heads])
        rows = "\n\\addlinespace\n".join(map(self._row, examples))
        spec = f"p{{{self.room:.1f}pt}}{'c' * len(self.columns)}@{{}}"
        return tabular(spec, head + r" \tabularnewline", [rows], _PADDING)

    def _row(self, example: Example) -> str:
        lines = _lines(example, answers=not self.initials)
        beside, under = (lines[:1], lines[1:]) if self.numbers else (lines, [])
        cells = [_paragraphs(beside)]
        for name, answer in [("", example.gold), *example.answers.items()] if self.initials else ():
            cell = for_latex(self.initials[answer])
            cells.append(rf"\textbf{{\underline{{{cell}}}}}" if name in example.wrong else cell)
        rows = [" & ".join(cells)]
        if under:
            spec = f"@{{}}p{{{self.page - 1:.1f}pt}}@{{}}"
            rows.append(rf"\multicolumn{{{len(cells)}}}{{{spec}}}{{{_paragraphs(under)}}}")
        return "\n".join(row + r" \tabularnewline" for row in rows)


def _paragraphs(lines: Sequence[_Line]) -> str:
    return r"\raggedright " + " \\newline\n  ".join(line.latex for line in lines)


def examples_latex(chosen: Mapping[Results, Selection]) -> str:
    """A table for each suite."""
    floats = []
    for results, selection in chosen.items():
        floats += example_floats(results, selection, label_among(chosen, results, "examples"))
    return suites_file(chosen, floats)


def example_floats(results: Results, selection: Selection, label: str) -> list[str]:
    examples = examples_of(results, selection)
    notes = [measure.clipped(note, _LONGEST_LIST) for note in selection_notes(results, selection)]
    if not examples:
        return [f"% {for_latex(f'{results.suite.name}: {notes[0]}')}"]
    narrow = _Layout(results, measure.COLUMN_WIDTH)
    wide = not all(map(narrow.holds, examples))
    layout = _Layout(results, measure.PAGE_WIDTH) if wide else narrow
    notes += [*_legend(examples, layout), *captions.input_notes(results)]
    subject = (
        "Errors" if selection.matches and selection.show in ("wrong", "all-wrong") else "Answers"
    )
    caption = Caption(label, captions.on_suite(results, subject), notes)
    header = layout.header * measure.LEADING
    rooms = (caption.room(layout.page, first=first) - header for first in (True, False))
    groups = _kept_together(examples, selection.rows, results.suite, layout)
    pages = paginate(groups, lambda group: sum(map(layout.height, group)), *rooms)
    tabulars = [layout.tabular([example for group in page for example in group]) for page in pages]
    return table_floats(tabulars, caption, wide=wide)


def _kept_together(
    examples: Sequence[Example], rows: Sequence[int], suite: Suite, layout: _Layout
) -> list[list[Example]]:
    """The examples of these rows, in groups that no float divides: partners, up to half a page."""
    groups = [[examples[0]]]
    for example, (before, row) in zip(examples[1:], pairwise(rows), strict=True):
        height = sum(map(layout.height, [*groups[-1], example]))
        if suite.partners[before] == row and height <= measure.PAGE_HEIGHT / 2:
            groups[-1].append(example)
        else:
            groups.append([example])
    return groups


def _initials(labels: Sequence[str]) -> dict[str, str]:
    """A letter or two for each answer, if those tell the labels apart."""
    initials = {label: "".join(w[:1] for w in label.upper().split("_")[:2]) for label in labels}
    plain = all(short.isascii() and short.isalnum() for short in initials.values())
    distinct = len(set(initials.values())) == len(labels)
    return initials | _SIGNS if plain and distinct and 0 < len(labels) < 8 else {}


def _header(name: str, width: float) -> str:
    if measure.lines(name, width) == 1:
        return for_latex(name)
    return rf"\parbox[b]{{{width:.1f}pt}}{{\centering\strut {for_latex(name)}\strut}}"


def _lines(example: Example, *, answers: bool) -> list[_Line]:
    tags = measure.clipped("; ".join(example.tags), _LONGEST_LIST / 2)
    partner = (
        "" if example.partner_of is None else f", partner of {captions.short(example.partner_of)}"
    )
    lines, marked = [_Line(tags, f"(id {captions.short(example.id)}{partner})")], example.marked
    for role, sentence in example.texts.items():
        text = measure.clipped(sentence, _LONGEST_SENTENCE)
        pieces = marked.get(role, []) if text == sentence else []
        lines.append(_Line(PREFIXES.get(role, ""), text, "", pieces))
    if answers:
        lines.append(_Line(f"Gold: {captions.short(example.gold)}", face=""))
        groups = example.by_answer()
        called = captions.short_forms(name for models in groups.values() for name in models)
        for (answer, wrong), models in groups.items():
            who = measure.clipped(", ".join(called[name] for name in models), _LONGEST_LIST)
            face = "textbf" if wrong else ""
            lines.append(_Line(f"{captions.short(answer)}:", who, face))
    for note in example.reply_notes():
        lines.append(_Line("Reply:", measure.clipped(note, _LONGEST_LIST)))
    if splits := example.split_notes():
        label = f"{example.replicates.capitalize()}:"
        lines.append(_Line(label, measure.clipped("; ".join(splits), _LONGEST_LIST)))
    return lines


def _legend(examples: Sequence[Example], layout: _Layout) -> list[str]:
    initials = layout.initials
    used = {answer for e in examples for answer in (e.gold, *e.answers.values())}
    terms = [
        f"{prefix}\u00a0{role}" for role, prefix in PREFIXES.items() if role in examples[0].texts
    ]
    terms += [
        f"{sign}:\u00a0{captions.short(answer.strip('()') if answer in _SIGNS else answer)}"
        for answer, sign in initials.items()
        if answer in used
    ]
    terms += [f"{number}: {name}" for number, name in layout.numbers.items()]
    notes = ["; ".join(terms) + "."] if terms else []
    if any(piece.differs for e in examples for pieces in e.marked.values() for piece in pieces):
        notes.append("The words in which the sentences differ are bold.")
    notes.append(
        "Wrong answers are bold and underlined." if initials else "Wrong answers are bold."
    )
    return notes
