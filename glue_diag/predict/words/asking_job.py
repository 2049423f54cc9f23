"""Writing one suite's file from a model's replies, without asking for any of them twice.

A reply is in the journal from the moment that it arrives, and in the file once a run has ended.
The next run takes up both, so a trial on a few families, or a run with failures, is carried on.
"""

import hashlib
import time
from collections import Counter
from collections.abc import Container, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glue_diag import atomic, progress
from glue_diag.errors import GlueDiagError, counted, listing, option, quoted
from glue_diag.findings import Finding, notice, warning, warnings_among
from glue_diag.predict.files import (
    journal_of,
    record_of,
    require_same_run,
    write_predictions,
)
from glue_diag.predict.job import SuiteFile
from glue_diag.predict.journal import METHOD, Journal, check_journal, differences
from glue_diag.predict.labelling import FORMAT_VERSION, examples_in, identity_of
from glue_diag.predict.words.replier import Failure, Replier, Reply
from glue_diag.predict.words.reply_file import labels_of, replies_in, replies_tsv
from glue_diag.readers.files import read_bytes
from glue_diag.readers.labels import UNPARSED
from glue_diag.suites.suite import Suite
from glue_diag.version import __version__


class AskingJob:
    def __init__(self, suite: Suite, path: Path, model: Replier, limit: int | None) -> None:
        self.suite, self.path, self.model = suite, path, model
        self._wanted = rows_to_ask(suite, limit)
        self.rows = len(self._wanted)
        self._replies: dict[int, Reply] = {}
        self._earlier: dict[str, Any] = {}
        """The sidecar of the file that this run carries on."""

    def finished(self) -> SuiteFile | None:
        identity = identity_of(self.model, self.suite)
        check_journal(journal_of(self.path), identity)
        if not self.path.exists():
            return None
        self._earlier = record_of(self.path)
        if not self._earlier:
            raise GlueDiagError(
                f"{self.path} is in the way, and has no sidecar to say that it is from this run.",
                "Move or delete it, or choose another name with -o.",
            )
        # Where the methods differ, so does nearly every other detail.
        for details in ({METHOD: identity[METHOD]}, identity):
            require_same_run(self.path, differences(self._earlier, details))
        content = read_bytes(self.path)
        if hashlib.sha256(content).hexdigest() != self._earlier.get("sha256"):
            raise GlueDiagError(
                f"{self.path} has changed since `predict` wrote it, perhaps in a spreadsheet.",
                "`score` still reads it. To carry this run on, put the original back. Deleting "
                "the file, or choosing another -o, asks for its replies again.",
            )
        self._replies = {reply.row: reply for reply in replies_in(content, self.suite)}
        if self._replies.keys() >= set(self._wanted) and not journal_of(self.path).exists():
            return SuiteFile(self.suite, self.path, self._earlier, kept=True)
        return None

    def prepare(self) -> None:
        if self._earlier:  # A local model's number type is known only now.
            identity = identity_of(self.model, self.suite)
            require_same_run(self.path, differences(self._earlier, identity))

    def run(self, rows_before: int, rows_after: int) -> SuiteFile:
        parse = partial(Reply.from_json, suite_rows=len(self.suite))
        journal = Journal(journal_of(self.path), identity_of(self.model, self.suite), parse)
        replies = {reply.row: reply for reply in journal.entries}
        # The earlier file is about to be replaced, and a kill at that moment must lose nothing.
        for row in sorted(self._replies.keys() - replies.keys()):
            journal.add(self._replies[row])
            replies[row] = self._replies[row]
        resumed, examples = len(replies), examples_in(self.suite)
        waiting = {row: examples[row] for row in _unanswered(self._wanted, replies)}
        done, total = rows_before + self.rows - len(waiting), rows_before + self.rows + rows_after
        progress.advance("Predicting", done, total)
        failures, start = [], time.perf_counter()
        stop = None
        try:
            for outcome in self.model.ask(waiting, proven=bool(replies)):
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                else:
                    journal.add(outcome)
                    replies[outcome.row] = outcome
                done += 1
                progress.advance("Predicting", done, total)
        except GlueDiagError as error:
            if not replies:
                raise
            stop = error
        finally:
            if not replies:
                atomic.remove_files([journal_of(self.path)])
        rate = (len(replies) - resumed) / (time.perf_counter() - start)
        failures.sort(key=lambda failure: failure.row)
        failed = [(self.suite.ids[failure.row], failure.cause) for failure in failures]
        if not replies:
            return SuiteFile(self.suite, self.path, {"answered": 0}, kept=False, failures=failed)
        record, findings = self._write([replies[row] for row in sorted(replies)], rate)
        if stop:
            kept = f"{self.path} has the {counted(len(replies), 'reply', 'replies')} so far"
            raise GlueDiagError(stop.cause, f"{stop.remedy} {kept}, for the next run to reuse.")
        if resumed:
            message = f"Took {counted(resumed, 'reply', 'replies')} from an earlier run."
            findings.append(notice("resumed", message))
        return SuiteFile(self.suite, self.path, record, False, findings, failed)

    def _write(self, replies: Sequence[Reply], rate: float) -> tuple[dict[str, Any], list[Finding]]:
        labels = labels_of(replies, self.model.classes)
        content = replies_tsv(replies, labels, self.suite)
        names = {*self._earlier.get("served_as", ()), *(reply.served_as for reply in replies)}
        served_as = sorted(names - {""})
        findings = [*self.model.findings, *_unparsed(replies, labels), *_several_models(served_as)]
        record = {
            "format_version": FORMAT_VERSION,
            **identity_of(self.model, self.suite),
            "served_as": served_as,
            "answered": len(replies),
            "unparsed": labels.count(UNPARSED),
            "truncated": 0,
            "usage": {
                name: _total(replies, name) for name in ("prompt_tokens", "completion_tokens")
            },
            "device": self.model.device,
            "examples_per_second": rate or self._earlier.get("examples_per_second", 0.0),
            "versions": {"glue-diag": __version__, **self.model.versions},
            "warnings": [found.message for found in warnings_among(findings)],
            "sha256": hashlib.sha256(content).hexdigest(),
        }
        write_predictions(self.path, content, record)
        return record, findings


def rows_to_ask(suite: Suite, limit: int | None) -> list[int]:
    """The rows of `limit` families, or of all, in an order that is random and always the same.

    A trial is then spread over the suite, and a longer trial includes a shorter one.
    """
    rank = np.random.default_rng(0).permutation(suite.family_count)[suite.families]
    rows = np.argsort(rank, kind="stable")
    return [row for row in rows.tolist() if limit is None or rank[row] < limit]


def _unanswered(rows: Sequence[int], answered: Container[int]) -> list[int]:
    """The rows with no reply, starting with those that no run has reached.

    The others may have failed before. If they came first, they could stop every run at its start.
    """
    reached = max((place + 1 for place, row in enumerate(rows) if row in answered), default=0)
    return [row for row in (*rows[reached:], *rows[:reached]) if row not in answered]


def _total(replies: Sequence[Reply], name: str) -> int | None:
    """The sum of a count of tokens, or None if no reply came with one."""
    counts = [count for reply in replies if (count := getattr(reply, name)) is not None]
    return sum(counts) if counts else None


def _unparsed(replies: Sequence[Reply], labels: Sequence[str]) -> list[Finding]:
    unread = [reply for reply, label in zip(replies, labels, strict=True) if label == UNPARSED]
    if not unread:
        return []
    message = f"{len(unread):,} of {len(replies):,} replies give no label, and will count as wrong."
    reasons = Counter(reply.finish_reason for reply in unread)
    if cut := reasons["length"]:
        message += (
            f" {cut:,} reached the limit on tokens: for a fair score, run again with a higher "
            f"{option('max_tokens')} and another -o."
        )
    if refused := reasons["refusal"] + reasons["content_filter"]:
        message += f" The server refused {refused:,}."
    ended = [reply for reply in unread if reply.finish_reason in ("stop", "")]
    if only_thought := sum(1 for reply in ended if reply.reasoning and not reply.reply.strip()):
        message += f" In {only_thought:,}, the server sent reasoning and no answer."
    if unclear := [reply.reply for reply in ended if reply.reply.strip()]:
        message += f" One that is unclear: {quoted(unclear[0], 100)}."
    return [warning("unparsed", message)]


def _several_models(names: Sequence[str]) -> list[Finding]:
    if len(names) < 2:
        return []
    message = (
        f"The server answered as {listing(map(quoted, names))}, so the replies may be from several "
        "models. Name one exact version."
    )
    return [warning("several-models", message)]
