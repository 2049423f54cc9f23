"""A table of examples with each model's answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from glue_diag.analysis.examples import Selection
from glue_diag.analysis.public import UNPARSED
from glue_diag.analysis.results import Results
from glue_diag.render.examples import NO_ANSWER, Example, examples_of, selection_notes
from glue_diag.render.latex import captions, measure
from glue_diag.render.latex.escaping import for_latex
from glue_diag.render.latex.floats import Caption, paginate, table_floats, tabular, tex_file

_PADDING, _GAP = 4.0, 5.0
_LEAST_TEXT, _TALLEST_HEADER = 230.0, 4
_LONGEST_SENTENCE, _LONGEST_LIST = 2400.0, 1200.0
_PREFIXES = {"premise": "P:", "hypothesis": "H:"}
_SIGNS = {UNPARSED: "?", NO_ANSWER: "–"}


@dataclass(frozen=True)
class _Line:
    """A paragraph of an example's cell, opened by a few words in another face."""

    lead: str
    text: str = ""
    face: str = "textit"

    @property
    def latex(self) -> str:
        lead = for_latex(self.lead)
        lead = rf"\{self.face}{{{lead}}}" if self.face and lead else lead
        return f"{lead} {for_latex(self.text)}".strip()

    def height(self, room: float) -> float:
        bold = self.face == "textbf"
        return measure.LEADING * measure.lines(f"{self.lead} {self.text}", room, bold=bold)


def examples_latex(results: Results, selection: Selection) -> str:
    examples = examples_of(results, selection)
    notes = [measure.clipped(note, _LONGEST_LIST) for note in selection_notes(results, selection)]
    if not examples:
        return tex_file(results, [f"% {for_latex(notes[0])}"])

    initials = _initials(results.suite.labels)
    names = ["Gold", *map(captions.short, results.names)]
    sign = max((measure.width(short, bold=True) for short in initials.values()), default=0)
    widths = [max(sign, measure.least_width(name), min(measure.width(name), 40)) for name in names]
    room = measure.PAGE_WIDTH - sum(width + 2 * _PADDING for width in widths) - 1
    tallest = max(map(measure.lines, names, widths))
    if not initials or room < _LEAST_TEXT or tallest > _TALLEST_HEADER:
        # The answers then go under the sentences, which have the whole width.
        initials, names, widths, room = {}, [], [], measure.PAGE_WIDTH - 1

    def height(example: Example) -> float:
        return _GAP + sum(line.height(room) for line in _lines(example, answers=not initials))

    def row(example: Example) -> str:
        text = " \\newline\n  ".join(line.latex for line in _lines(example, answers=not initials))
        cells = [rf"\raggedright {text}"]
        for answer in (example.gold, *example.answers.values()) if initials else ():
            cell = for_latex(initials[answer])
            cells.append(rf"\textbf{{\underline{{{cell}}}}}" if example.is_wrong(answer) else cell)
        return " & ".join(cells) + r" \tabularnewline"

    notes += [*_legend(examples, initials), *captions.input_notes(results)]
    subject = "Answers" if selection.errors is None else "Errors"
    caption = Caption("examples", captions.on_suite(results, subject), notes)
    header = measure.LEADING * max(map(measure.lines, names, widths), default=1)
    first, later = (caption.room(measure.PAGE_WIDTH, first=f) - header for f in (True, False))
    head = " & ".join(["Example", *map(_header, names, widths)]) + r" \tabularnewline"
    spec = f"p{{{room:.1f}pt}}{'c' * len(names)}@{{}}"
    tabulars = [
        tabular(spec, head, ["\n\\addlinespace\n".join(map(row, page))], _PADDING)
        for page in paginate(examples, height, first, later)
    ]
    return tex_file(results, table_floats(tabulars, caption, wide=True))


def _initials(labels: Sequence[str]) -> dict[str, str]:
    """A letter or two for each answer, if those tell the labels apart."""
    initials = {label: "".join(w[:1] for w in label.upper().split("_")[:2]) for label in labels}
    plain = all(short.isascii() and short.isalnum() for short in initials.values())
    distinct = len(set(initials.values())) == len(labels)
    return initials | _SIGNS if plain and distinct and len(labels) < 8 else {}


def _header(name: str, width: float) -> str:
    if measure.lines(name, width) == 1:
        return for_latex(name)
    return rf"\parbox[b]{{{width:.1f}pt}}{{\centering\strut {for_latex(name)}\strut}}"


def _lines(example: Example, *, answers: bool) -> list[_Line]:
    tags = measure.clipped("; ".join(example.tags), _LONGEST_LIST / 2)
    lines = [_Line(tags, f"(id {captions.short(example.id)})")]
    for role, sentence in example.texts.items():
        text = measure.clipped(sentence, _LONGEST_SENTENCE)
        lines.append(_Line(_PREFIXES.get(role, ""), text, ""))
    if answers:
        lines.append(_Line(f"Gold: {captions.short(example.gold)}", face=""))
        for answer, models in example.by_answer().items():
            who = measure.clipped(", ".join(map(captions.short, models)), _LONGEST_LIST)
            face = "textbf" if example.is_wrong(answer) else ""
            lines.append(_Line(f"{captions.short(answer)}:", who, face))
    return lines


def _legend(examples: Sequence[Example], initials: dict[str, str]) -> list[str]:
    used = {answer for e in examples for answer in (e.gold, *e.answers.values())}
    terms = [f"{prefix} {role}" for role, prefix in _PREFIXES.items() if role in examples[0].texts]
    terms += [
        f"{sign}: {captions.short(answer.strip('()') if answer in _SIGNS else answer)}"
        for answer, sign in initials.items()
        if answer in used
    ]
    wrong = f"Wrong answers are bold{' and underlined' * bool(initials)}."
    return [*["; ".join(terms) + "."] * bool(terms), wrong]
