"""The text or scores of a predictions file to the suite's labels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import permutations
from shlex import quote

import numpy as np

from glue_diag.errors import GlueDiagError, closest, counted, listing, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.labels import (
    CONTRADICTION,
    NEUTRAL,
    NOT_ENTAILMENT,
    SPELLINGS,
    THREE_WAY,
    TOOLCHAINS,
    answer_key,
    class_number,
)
from glue_diag.readers.predictions import Predictions
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.scores import Scores
from glue_diag.readers.table import is_number
from glue_diag.runs.agreement import correlation, correlation_title
from glue_diag.runs.options import Reading
from glue_diag.stats.arrays import Floats, Ints, Mask
from glue_diag.suites.suite import UNLABELLED, Suite


def _is_top(values: Floats) -> Mask:
    return np.asarray(values == values.max(axis=1, keepdims=True))


class Decoder:
    """Decodes one file, collecting findings. `rows` are the suite's rows that it answers."""

    def __init__(self, file: Predictions, rows: Ints, suite: Suite, reading: Reading) -> None:
        self.findings: list[Finding] = []
        self._file, self._rows, self._suite, self._reading = file, rows, suite, reading
        self._source = file.table.source
        self._cells = file.answers if file.answers is not None else self._top_classes()
        self._meanings = self._choose_order()

    def answers(self) -> Ints:
        """A label's position for each row of the file, or one past the last if unreadable."""
        labels = {cell: self._label(cell) for cell in dict.fromkeys(self._cells)}
        unknown = [cell for cell, label in labels.items() if label is None]
        numbers = {cell for cell in unknown if class_number(cell) is not None}
        numbered = (
            bool(numbers) and sum(map(numbers.__contains__, self._cells)) > len(self._cells) / 2
        )
        if numbered and self._reading.labels is None:
            raise self._order_needed()
        # Under --extract, C among A and B would be read as contradiction.
        coded = all(len(cell) == 1 or class_number(cell) is not None for cell in labels)
        if unknown and (coded or not self._reading.extract):
            raise self._unknown_answer(unknown)
        if self._reading.extract:
            reader = ReplyReader(self._suite.vocabulary, self._meanings)
            labels |= {cell: reader.read(cell) for cell in unknown}
            if set(labels.values()) & {NEUTRAL, CONTRADICTION}:
                labels |= {c: None for c, label in labels.items() if self._too_coarse(label)}
        for cell, label in labels.items():
            if self._too_coarse(label):
                raise GlueDiagError(
                    f"{self._place(cell)}: {quoted(cell)} is a two-way answer, and the suite "
                    f"{self._suite.name} has three labels.",
                    "Add --two-way to merge neutral and contradiction. That gives a two-class "
                    "MCC, which does not compare with R3.",
                )
        if any(label and label not in self._suite.labels for label in labels.values()):
            message = f"{self._source}: neutral and contradiction were merged into not_entailment."
            self.findings.append(notice("merged-labels", message))
        self.findings += self._unused_class(labels)
        codes = {cell: self._code(label) for cell, label in labels.items()}
        answers = np.fromiter(map(codes.__getitem__, self._cells), np.int64, len(self._cells))
        if self._reading.extract:
            self.findings.append(self._extraction_rate(answers))
        return answers

    def probabilities(self, answers: Ints) -> Floats | None:
        """A probability for each row of the file and label of the suite, if the file has them."""
        scores = self._file.scores
        if scores is None:
            return None
        labels = [self._label(name) for name in scores.classes]
        columns = listing(map(quoted, scores.columns), 3)
        if not all(labels) or any(map(self._too_coarse, labels)):
            message = f"{self._source}: {columns} went unused; --labels would name their classes."
            self.findings.append(notice("unused-scores", message))
            return None
        probabilities, findings = scores.probabilities(self._source)
        self.findings += findings
        if probabilities is None:
            return None
        codes = np.array([self._code(label) for label in labels])
        merged: Floats = probabilities @ np.eye(len(self._suite.labels))[codes]
        # Where classes are merged, the answer may follow the top class or the top sum.
        top = _is_top(probabilities) & (codes == answers[:, None])
        readable = answers < merged.shape[1]
        agree = top.any(axis=1) | _is_top(merged)[np.arange(len(answers)), answers * readable]
        if differing := int((readable & ~agree).sum()):
            message = (
                f"{self._source}: on {counted(differing, 'row')} the answer is not the top score "
                f"in {columns}. Scores use the answers, and calibration the probabilities."
            )
            # A tuned threshold moves a few rows; misnamed columns move most.
            report = warning if differing > len(answers) / 4 else notice
            self.findings.append(report("scores-disagree", message))
        return merged

    def _top_classes(self) -> list[str]:
        scores = self._file.scores
        assert isinstance(scores, Scores)
        best = _is_top(scores.values)
        if ties := int((best.sum(axis=1) > 1).sum()):
            message = (
                f"{self._source}: the top scores tie on {counted(ties, 'row')}; the first wins."
            )
            self.findings.append(notice("tied-scores", message))
        return [scores.classes[top] for top in best.argmax(axis=1).tolist()]

    def _class_count(self) -> int:
        """How many classes the file's numbers show."""
        names = {*self._cells, *(self._file.scores.classes if self._file.scores else ())}
        return max(
            (number + 1 for number in map(class_number, names) if number is not None), default=0
        )

    def _choose_order(self) -> Mapping[str, str]:
        if self._reading.labels is None:
            return {}
        orders = self._suite.vocabulary.orders(self._reading.labels)
        wanted = max(self._class_count(), len(self._suite.labels))
        order = next((order for order in orders if len(order) == wanted), orders[0])
        classes = self._file.scores.classes if self._file.scores else ()
        if self._file.answers is None and set(classes) < set(filter(str.isdigit, order)):
            two_way = self._suite.vocabulary.nli and len(classes) == 2
            raise GlueDiagError(
                f"{self._source} has scores for {len(classes)} classes, and --labels names "
                f"{len(order)}.",
                "Name one label for each score."
                + " For a two-way model, name two and add --two-way." * two_way,
            )
        return order

    def _unused_class(self, cells: Collection[str]) -> list[Finding]:
        """A two-way model's 0 and 1 would otherwise pass for a three-way model's."""
        keys = set(map(answer_key, cells))
        if keys != {"0", "1"} or "2" not in self._meanings or self._file.scores:
            return []
        report = warning if len(self._cells) >= 200 else notice
        message = (
            f"{self._source} has only the classes 0 and 1, and --labels names "
            f"{len(self._meanings)}. If the model is two-way, name two and add --two-way."
        )
        return [report("unused-class", message)]

    def _label(self, cell: str) -> str | None:
        vocabulary, key = self._suite.vocabulary, answer_key(cell)
        return self._meanings.get(key) or vocabulary.get(cell) or vocabulary.get(key)

    def _too_coarse(self, label: str | None) -> bool:
        return label == NOT_ENTAILMENT and label not in self._suite.labels

    def _code(self, label: str | None) -> int:
        labels = self._suite.labels
        if label is None:
            return len(labels)
        return labels.index(label if label in labels else NOT_ENTAILMENT)

    def _place(self, cell: str) -> str:
        return self._file.table.place(self._cells.index(cell))

    def _extraction_rate(self, answers: Ints) -> Finding:
        unread = np.flatnonzero(answers == len(self._suite.labels))
        if not len(unread):
            return notice("extracted", f"{self._source}: found a label in every reply.")
        ids = listing(self._suite.ids[row] for row in self._rows[unread])
        return warning(
            "unparsed",
            f"{self._source}: {len(unread):,} of {len(answers):,} replies "
            f"({len(unread) / len(answers):.1%}) give no clear label and count as wrong: ids "
            f"{ids}. The first is {quoted(self._cells[unread[0]])}. Ask the model to end with "
            "'Answer: <label>', and give it tokens enough to get there. If it answers in other "
            "words, give their meanings, as in --labels yes:LABEL,no:LABEL.",
        )

    def _unknown_answer(self, unknown: Sequence[str]) -> GlueDiagError:
        labels = self._suite.labels
        # Among class numbers, the fault is the cell that is none.
        unknown = sorted(unknown, key=lambda value: class_number(value) is not None)
        cell = unknown[0]
        counts = Counter(self._cells)
        affected = sum(counts[value] for value in unknown)
        others = f" {counted(affected - 1, 'more row')} cannot be read either." * (affected > 1)
        spelled = {s: label for label, names in SPELLINGS.items() for s in names if len(s) > 1}
        choices = spelled if self._suite.vocabulary.nli else {label: label for label in labels}
        wordy = sum(counts[value] for value in unknown if len(value.split()) > 1)
        reader = ReplyReader(self._suite.vocabulary, self._meanings)
        readable = [reader.read(value) for value in unknown[:20]]
        what, remedy = f"{quoted(cell)} is not a label", f"The labels are {listing(labels)}. "
        if not cell:
            what, remedy = (
                "the answer is empty",
                "Fill it in, or add --extract to count it as wrong.",
            )
        elif wordy > affected / 2 and (wordy > len(self._cells) / 2 or any(readable)):
            what = f"{quoted(cell)} is free text, not a label"
            remedy = "Add --extract to find the label in each reply."
        elif class_number(cell) is not None and self._reading.labels is not None:
            what = f"{quoted(cell)} is not one of the {len(self._meanings)} classes in --labels"
            remedy = f"The list counts from 0. Other numbers go in pairs, as in 1:{labels[0]}."
        elif is_number(cell) and class_number(cell) is None and not cell.startswith("-1"):
            what = f"{quoted(cell)} is a score, not a label"
            remedy = f"Write the label, or one column of scores for each, as in p_{labels[0]}."
        elif readable[0]:
            remedy = "It has more in it than the label. Add --extract to find the label in each."
        elif meant := closest(cell, choices):
            remedy = f"Did you mean {quoted(choices[meant])}? Correct the file."
        else:
            pairs = quote(",".join(f"{value[:20]}:LABEL" for value in unknown[:4]))
            remedy += f"Correct it, or give each answer's meaning, as in --labels {pairs}"
        return GlueDiagError(f"{self._place(cell)}: {what}.{others}", remedy)

    def _order_needed(self) -> GlueDiagError:
        """Show what each order would score, and leave the choice to the user."""
        suite, classes = self._suite, self._class_count()
        labels = THREE_WAY if suite.vocabulary.nli and classes > 2 else suite.labels
        given = np.array(list(map(cache(class_number), self._cells)), dtype=float)
        numbers = np.nan_to_num(given, nan=np.nanmin(given)).astype(int)
        gold = np.where(np.isnan(given), UNLABELLED, suite.gold[self._rows])
        start = int(classes == len(labels) + 1 and numbers.min() == 1)
        cause = f"{self._source} gives class numbers, and toolchains disagree on what they mean."
        if classes - start > len(labels):
            return GlueDiagError(
                f"{self._place(self._cells[numbers.argmax()])} gives the class {numbers.max()}, "
                f"and the suite {suite.name} has {len(suite.labels)} labels.",
                "Check that this column holds the predictions, or name it with --column.",
            )
        if len(labels) > 4:
            flag = quote(",".join(labels[:20]) + ",…" * (len(labels) > 20))
            return GlueDiagError(cause, f"List the labels in the model's order: --labels {flag}")
        lines = []
        for order in permutations(labels):
            codes = np.array([self._code(label) for label in order])
            value = correlation(gold, codes[numbers - start], len(suite.labels))
            flag = ",".join(f"{i + 1}:{name}" if start else name for i, name in enumerate(order))
            users = [name for name, orders in TOOLCHAINS.items() if order in orders and not start]
            known = f"  ({', '.join(users[:2])})" * bool(users)
            lines.append((value, f"--labels {quote(flag)}{known}"))
        table = "\n".join(
            f"  {correlation_title(suite)} {100 * value:5.1f}  {flag}"
            for value, flag in sorted(lines, reverse=True)
        )
        two_way = classes < 3 and suite.vocabulary.nli and len(suite.labels) == 3
        return GlueDiagError(
            f"{cause} Each order would score:\n{table}",
            "Pass the --labels that the model was trained with (see id2label in its config)."
            + " If it has only two classes, add --two-way." * two_way,
        )
