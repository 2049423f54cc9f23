"""The text or scores of a predictions file to the suite's labels."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from glue_diag.errors import GlueDiagError, counted, listing, offer, option, quoted
from glue_diag.findings import Finding, notice, warning
from glue_diag.readers.endings import Ending
from glue_diag.readers.labels import (
    CONTRADICTION,
    NEUTRAL,
    NOT_ENTAILMENT,
    TWO_WAY,
    UNPARSED,
    Vocabulary,
    answer_key,
    class_number,
)
from glue_diag.readers.one_score import are_single_scores, class_needed
from glue_diag.readers.predictions import Predictions
from glue_diag.readers.probabilities import as_probabilities
from glue_diag.readers.replies import ReplyReader
from glue_diag.readers.scores import Scores
from glue_diag.runs.agreement import code_of
from glue_diag.runs.checks import diagnose
from glue_diag.runs.options import Reading
from glue_diag.runs.refusals import order_needed, unfinished_replies, unknown_answer
from glue_diag.runs.run import UNANSWERED
from glue_diag.runs.unfinished import (
    complete_at_limit,
    count_unfinished,
    ended_in_thought,
    how_to_finish,
)
from glue_diag.stats.arrays import Floats, Ints, Mask
from glue_diag.suites.suite import Suite


def _is_top(values: Floats) -> Mask:
    return np.asarray(values == values.max(axis=1, keepdims=True))


class Decoder:
    """Decodes one file, collecting findings. `rows` are the suite's rows that it answers."""

    def __init__(self, file: Predictions, rows: Ints, suite: Suite, reading: Reading) -> None:
        self.findings: list[Finding] = []
        self._file, self._rows, self._suite = file, rows, suite
        self._order, self._extract = reading.labels, reading.options.extract
        self._source = file.table.source
        self._cells = file.answers if file.answers is not None else self._top_classes()
        self._meanings = self._choose_order()
        self._unparsed: set[int] = set()
        if UNPARSED in self._cells:
            self._unparsed = {row for row, cell in enumerate(self._cells) if cell == UNPARSED}

    def answers(self) -> Ints:
        """A label's position for each row of the file, or one past the last if unreadable."""
        unfinished = self._unfinished()
        finished = self._cells
        if unfinished:
            finished = [cell for row, cell in enumerate(self._cells) if row not in unfinished]
        labels = {cell: self._label(cell) for cell in dict.fromkeys(finished)}
        unknown = [cell for cell, label in labels.items() if label is None and cell != UNPARSED]
        if len(unknown) > len(labels) / 2 and are_single_scores(self._cells):
            raise class_needed(self._source, self._suite.vocabulary)
        numbers = {cell for cell in unknown if class_number(cell) is not None}
        numbered = (
            bool(numbers) and sum(map(numbers.__contains__, self._cells)) > len(self._cells) / 2
        )
        if numbered and self._order is None:
            raise order_needed(
                self._file.table, self._cells, self._rows, self._class_count(), self._suite
            )
        settled = (self._label(self._cells[row]) or row in self._unparsed for row in unfinished)
        if not (self._extract or all(settled)):
            raise unfinished_replies(self._file.table, unfinished)
        # Under --extract, C among A and B would be read as contradiction.
        coded = all(len(cell) == 1 or class_number(cell) is not None for cell in labels)
        if unknown and (coded or not self._extract):
            raise unknown_answer(
                self._file.table, self._cells, unknown, self._suite, self._meanings
            )
        if self._extract:
            labels = self._extracted(labels, finished)
        for cell, label in labels.items():
            if self._too_coarse(label):
                raise GlueDiagError(
                    f"{self._place(cell)}: {quoted(cell)} is a two-way answer, and the suite "
                    f"{self._suite.name} has three labels.",
                    offer(
                        "Add {} to merge neutral and contradiction. That gives a two-class MCC, "
                        "which does not compare with R3.",
                        "two_way",
                        True,
                    )
                    or f"Answer {listing(self._suite.labels, joint='or')}.",
                )
        if any(label and label not in self._suite.labels for label in labels.values()):
            message = f"{self._source}: neutral and contradiction were merged into not_entailment."
            self.findings.append(notice("merged-labels", message))
        self.findings += self._unused_class(labels)
        codes = {cell: code_of(label, self._suite) for cell, label in labels.items()}
        answers = np.fromiter(map(codes.__getitem__, finished), np.int64, len(finished))
        if unfinished:
            given, answers = answers, np.full(len(self._cells), len(self._suite.labels))
            answers[np.delete(np.arange(len(answers)), list(unfinished))] = given
        if self._extract or unfinished or self._unparsed:
            self.findings.append(self._extraction_rate(answers, unfinished))
        return answers

    def probabilities(self, answers: Ints) -> Floats | None:
        """A probability for each row of the file and label of the suite, if the file has them."""
        scores = self._file.scores
        if scores is None:
            return None
        labels = [self._label(name) for name in scores.classes]
        columns = listing(map(quoted, scores.columns), 3)
        if not all(labels) or any(map(self._too_coarse, labels)):
            message = (
                f"{self._source}: {columns} went unused; {option('labels')} would name their "
                "classes."
            )
            self.findings.append(notice("unused-scores", message))
            return None
        probabilities, findings = as_probabilities(scores, self._file.table)
        self.findings += findings
        if probabilities is None:
            return None
        codes = np.array([code_of(label, self._suite) for label in labels])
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
            misnamed = differing > len(answers) / 4 and not self._is_broken(answers)
            report = warning if misnamed else notice
            self.findings.append(report("scores-disagree", message))
        return merged

    def _unfinished(self) -> dict[int, Ending]:
        """The rows whose replies are no answers, because they were cut off or never came."""
        endings = self._file.endings
        if not endings and not self._extract:
            return {}
        reader = ReplyReader(self._suite.vocabulary, self._meanings)
        if complete := complete_at_limit(self._cells, endings, reader) - self._unparsed:
            message = (
                f"{self._source}: the token limit was reached on {counted(len(complete), 'row')} "
                "where the reply is a label and nothing else. These count as answers."
            )
            self.findings.append(notice("token-limit", message))
        cut_off = {row: ending for row, ending in endings.items() if row not in complete}
        return ended_in_thought(self._cells, reader) | cut_off

    def _extracted(
        self, labels: Mapping[str, str | None], cells: Sequence[str]
    ) -> dict[str, str | None]:
        """Read the replies. "Not entailment" is unclear from a model that knows three labels."""
        suite = self._suite
        names = TWO_WAY if suite.vocabulary.nli else suite.labels
        reader = ReplyReader(Vocabulary(names, suite.spellings), self._meanings)
        read = {cell: label or reader.read(cell) for cell, label in labels.items()}
        counts = Counter(map(read.__getitem__, cells))
        if counts[NOT_ENTAILMENT] > 10 * (counts[NEUTRAL] + counts[CONTRADICTION]):
            return read
        return {cell: None if self._too_coarse(label) else label for cell, label in read.items()}

    def _is_broken(self, answers: Ints) -> bool:
        """Whether the answers have a fault that gets a warning of its own."""
        aligned = np.full(len(self._suite), UNANSWERED)
        aligned[self._rows] = answers
        fault = diagnose(self._source, aligned, self._suite)
        return fault is not None and fault.severity == "warning"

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
        if self._order is None:
            return {}
        orders = self._suite.vocabulary.orders(self._order)
        wanted = max(self._class_count(), len(self._suite.labels))
        order = next((order for order in orders if len(order) == wanted), orders[0])
        classes = self._file.scores.classes if self._file.scores else ()
        if self._file.answers is None and set(classes) < set(filter(str.isdigit, order)):
            remedy = "Name one label for each score."
            if self._suite.vocabulary.nli and len(classes) == 2:
                remedy += offer(" For a two-way model, name two and add {}.", "two_way", True)
            raise GlueDiagError(
                f"{self._source} has scores for {len(classes)} classes, and {option('labels')} "
                f"names {len(order)}.",
                remedy,
            )
        return order

    def _unused_class(self, cells: Collection[str]) -> list[Finding]:
        """A two-way model's 0 and 1 would otherwise pass for a three-way model's."""
        keys = set(map(answer_key, cells))
        if keys != {"0", "1"} or "2" not in self._meanings or self._file.scores:
            return []
        report = warning if len(self._cells) >= 200 else notice
        message = (
            f"{self._source} has only the classes 0 and 1, and {option('labels')} names "
            f"{len(self._meanings)}."
            + offer(" If the model is two-way, name two and add {}.", "two_way", True)
        )
        return [report("unused-class", message)]

    def _label(self, cell: str) -> str | None:
        return self._meanings.get(answer_key(cell)) or self._suite.vocabulary.of_answer(cell)

    def _too_coarse(self, label: str | None) -> bool:
        return label == NOT_ENTAILMENT and label not in self._suite.labels

    def _place(self, cell: str) -> str:
        return self._file.table.place(self._cells.index(cell))

    def _extraction_rate(self, answers: Ints, unfinished: Mapping[int, Ending]) -> Finding:
        unread = np.flatnonzero(answers == len(self._suite.labels))
        if not len(unread):
            return notice("extracted", f"{self._source}: found a label in every reply.")
        ids = listing(self._suite.ids[row] for row in self._rows[unread])
        message = (
            f"{self._source}: {len(unread):,} of {len(answers):,} replies "
            f"({len(unread) / len(answers):.1%}) give no clear label and count as wrong: ids {ids}."
        )
        if unfinished:
            first = min(unfinished)
            message += (
                f" Of these, {count_unfinished(unfinished.values())}: on "
                f"{self._file.table.line(first)}, {unfinished[first].evidence}. "
                f"{how_to_finish(unfinished.values())}."
            )
        if unclear := [row for row in unread.tolist() if row not in unfinished]:
            which = "The first of the others" if unfinished else "The first"
            reply = (self._file.replies or self._cells)[unclear[0]]
            message += (
                f" {which} is {quoted(reply)}. Ask the model to end with "
                "'Answer: <label>', and give it tokens enough to get there. If it answers in "
                "other words, give their meanings, as in "
                f"{option('labels', 'yes:LABEL,no:LABEL')}."
            )
        return warning("unparsed", message)
