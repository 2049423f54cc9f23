"""The checks on one file of an upload. Unlike scoring, they ask for the exact format."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from glue_diag.benchmark.items import COLUMN_NAMES, Items, predicted_items
from glue_diag.benchmark.tasks import TaskFile
from glue_diag.errors import GlueDiagError, counted, listing, quoted, suggestion
from glue_diag.findings import DetailedFinding
from glue_diag.readers.bundles import Member
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import parse_table
from glue_diag.readers.ids import id_key
from glue_diag.readers.labels import NOT_ENTAILMENT, class_number, is_nli, nli_label
from glue_diag.readers.table import number_in

HEADER = "index\tprediction"
LOWEST, HIGHEST = 0, 5
"""The range of STS-B."""

_ROW = re.compile(r'\d+\t([^\s",]([^\t",]*[^\s",])?)?', re.A)
_LINE_END = re.compile(r"\r?\n")


def _error(code: str, message: str, remedy: str) -> DetailedFinding:
    return DetailedFinding("error", code, message, remedy)


def check_file(file: TaskFile, member: Member) -> tuple[int | None, list[DetailedFinding]]:
    """The file's rows and all its problems. A wrong form does not hide a wrong content."""
    rows, problems = None, list[DetailedFinding]()
    try:
        data = member.read()
        table = parse_table(member.path.name, data, COLUMN_NAMES)
        problems += _form(file, data)
        positions = set(map(str, range(len(table))))
        items = predicted_items(table, file, lambda key: key in positions)
        rows = len(items)
        problems += [*_size(file, rows), *_ids(file, items), *_answers(file, items)]
    except GlueDiagError as error:
        problems.append(_error("unreadable", error.cause, error.remedy))
    return rows, [replace(problem, file=file.filename) for problem in problems]


def _form(file: TaskFile, data: bytes) -> Iterator[DetailedFinding]:
    wanted = "tab-separated text" if file.by_position else "JSON Lines"
    try:
        text = to_utf8("", data)[0]
    except GlueDiagError:
        yield _error("format", "It is not a text file.", f"Write it as {wanted}, in UTF-8.")
        return
    if text != data:
        fault = (
            "starts with a byte-order mark" if data.startswith(codecs.BOM_UTF8) else "is not UTF-8"
        )
        yield _error("encoding", f"It {fault}.", "Save it as plain UTF-8, with no mark.")
    lines = _LINE_END.split(text.decode().rstrip("\r\n"))
    if file.by_position:
        if lines[0] != HEADER:
            cause = f"Line 1 is {quoted(lines[0])}."
            yield _error("header", cause, "Start with the header: index, a tab, and prediction.")
        remedy = (
            "Write the index, a tab and the prediction, with no quotes, spaces or more columns."
        )
        bad = [n for n, line in enumerate(lines[1:], 2) if not _ROW.fullmatch(line)]
    else:
        key, value = ("passage", '{"questions": […]}') if file.kind == "options" else ("label", "…")
        remedy = f'Write one JSON object on each line, as in {{"idx": 0, "{key}": {value}}}.'
        bad = [n for n, line in enumerate(lines, 1) if not _is_record(line, key)]
    if bad:
        first = quoted(lines[bad[0] - 1]) if lines[bad[0] - 1].strip() else "blank"
        yield _error("format", f"Line {bad[0]} is {first}{_more(len(bad), 'line')}.", remedy)


def _is_record(line: str, key: str) -> bool:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return False
    # Real submissions have the idx as text too.
    return isinstance(record, dict) and key in record and type(record.get("idx")) in (int, str)


def _more(count: int, noun: str) -> str:
    return f"; the same goes for {counted(count - 1, f'more {noun}')}" if count > 1 else ""


def _size(file: TaskFile, rows: int) -> Iterator[DetailedFinding]:
    has = f"It has {counted(rows, file.unit)}"
    if rows == file.test:
        return
    if rows in file.withdrawn.values():
        yield _error(
            "withdrawn-release",
            f"{has}: it is for the withdrawn first release of {file.name}.",
            f"Download the current release, {file.name}v2, and predict its {file.test:,} rows.",
        )
    elif rows == file.dev:
        remedy = (
            f"Predict the test set, which has {file.test:,}. To score these, see `benchmark score`."
        )
        yield _error("dev-set", f"{has}, as the dev set has.", remedy)
    else:
        remedy = "Predict each test row once. Look for a dropped or padded last batch."
        if file.by_position and rows < file.test:
            remedy += " Read GLUE's files with quoting turned off, or rows are lost."
        yield _error("row-count", f"{has}, and the test set has {file.test:,}.", remedy)


def _ids(file: TaskFile, items: Items) -> Iterator[DetailedFinding]:
    name = file.id_name
    if items.ids is None:
        yield _error(
            "ids", f"It has no {name}.", "Number the rows from 0, in the test set's order."
        )
        return
    ids = list(map(id_key, items.ids))
    counts = Counter(ids)
    if repeated := [text for text, count in counts.items() if count > 1]:
        again = ids.index(repeated[0], ids.index(repeated[0]) + 1)
        cause = f"{_line(items, again)} repeats the {name} {quoted(repeated[0])}"
        cause += f"{_more(len(repeated), 'id')}."
        yield _error("repeated-ids", cause, "Write each example once, with its own number.")
    if items.questions:  # An option's id is three numbers, which count nothing off.
        return
    wanted = list(map(str, range(len(counts))))
    remedy = f"The {name} counts the test set's rows, from 0 to {file.test - 1:,}."
    if counts.keys() == set(wanted):
        if not repeated and ids != wanted:
            cause = f"The rows are not in the order of their {name}."
            remedy = "Sort them, in case the server does not."
            yield DetailedFinding("warning", "id-order", cause, remedy)
    elif counts.keys() == {*wanted[1:], str(len(wanted))}:
        yield _error("ids", f"The {name} counts from 1.", remedy)
    else:
        allowed = set(map(str, range(max(file.test, len(counts)))))
        if strange := [row for row, text in enumerate(ids) if text not in allowed]:
            cause = f"{_line(items, strange[0])} has the {name} {quoted(ids[strange[0]])}"
            yield _error(
                "ids", f"{cause}, which is out of range{_more(len(strange), 'row')}.", remedy
            )
        else:
            lacking = sorted(map(int, allowed - counts.keys()))
            yield _error(
                "ids", f"It has no row with the {name} {listing(lacking, 5, 'or')}.", remedy
            )


def _answers(file: TaskFile, items: Items) -> Iterator[DetailedFinding]:
    texts = items.text()
    if file.kind == "similarity":
        yield from _similarities(items, texts)
    elif file.kind == "entities":
        yield from _entities(items)
    else:
        yield from _labels(file, items, texts)
    if len(set(texts)) == 1 < len(texts):
        yield DetailedFinding(
            "warning",
            "constant",
            f"It is constant: all {counted(len(texts), file.unit)} are {quoted(texts[0])}.",
            "If this is a placeholder, put the model's predictions in its place.",
        )


def _labels(file: TaskFile, items: Items, texts: Sequence[str]) -> Iterator[DetailedFinding]:
    if wrong := [text for text in dict.fromkeys(texts) if text not in file.labels]:
        bad = [row for row, text in enumerate(texts) if text not in file.labels]
        cause = _cell(items, bad, quoted(wrong[0]), f"is not how {file.name} spells a label")
        yield _error("label", cause, _label_remedy(file, wrong))
    if file.by_position:
        return
    wanted: Any = int if file.labels[0].isdigit() else str
    spelt_right = (row for row, text in enumerate(texts) if text in file.labels)
    if bad := [row for row in spelt_right if type(items.cells[row]) is not wanted]:
        fault = "is not a whole number" if wanted is int else "is not a string"
        cause = _cell(items, bad, json.dumps(items.cells[bad[0]]), fault)
        written = listing((json.dumps(wanted(label)) for label in file.labels), joint="or")
        yield _error("label", cause, f"Write {written}.")


def _label_remedy(file: TaskFile, wrong: Sequence[str]) -> str:
    """What to write in place of these cells, which are not the task's labels as it spells them."""
    labels = listing(file.labels, joint="or")
    if meant := [
        f"{file.meaning(text)} for {quoted(text)}" for text in wrong if file.meaning(text)
    ]:
        return f"Write {listing(meant, 3)}."
    if class_number(wrong[0]) is not None and is_nli(file.labels):
        return (
            f"Toolchains disagree on what class numbers mean, so write the names: {labels}. See "
            "id2label in the model's config."
        )
    if NOT_ENTAILMENT in file.labels and nli_label(wrong[0]):
        return "This task is two-way: write not_entailment for neutral and for contradiction."
    if number_in(wrong[0]) is not None and class_number(wrong[0]) is None:
        return f"Write the label, and not its score: {labels}."
    return f"{suggestion(wrong[0], file.labels)}Write {labels}."


def _entities(items: Items) -> Iterator[DetailedFinding]:
    if bad := [row for row, cell in enumerate(items.cells) if not (cell and isinstance(cell, str))]:
        cause = _cell(items, bad, json.dumps(items.cells[bad[0]])[:60], "is not an entity's text")
        yield _error("label", cause, "Write the entity as the passage has it.")


def _similarities(items: Items, texts: Sequence[str]) -> Iterator[DetailedFinding]:
    numbers = [None if text.startswith("[") else number_in(text) for text in texts]
    if bad := [row for row, number in enumerate(numbers) if number is None]:
        cause = _cell(items, bad, quoted(texts[bad[0]]), "is not a number")
        yield _error("label", cause, f"Write a similarity from {LOWEST} to {HIGHEST}.")
    given = {row: number for row, number in enumerate(numbers) if number is not None}
    if outside := [row for row, number in given.items() if not LOWEST <= number <= HIGHEST]:
        cause = _cell(items, outside, texts[outside[0]], f"is outside {LOWEST} to {HIGHEST}")
        reach = f" The values run from {min(given.values()):g} to {max(given.values()):g}."
        yield _error(
            "range", cause + reach, f"Clip them, as numpy.clip(values, {LOWEST}, {HIGHEST}) does."
        )


def _line(items: Items, row: int) -> str:
    return items.table.line(row).capitalize()


def _cell(items: Items, rows: Sequence[int], value: str, fault: str) -> str:
    return f"{_line(items, rows[0])}: {value} {fault}{_more(len(rows), 'row')}."
