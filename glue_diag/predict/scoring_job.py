"""Writing one suite's file from a model's scores for each label."""

import csv
import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glue_diag import atomic
from glue_diag.predict.files import (
    changed_since,
    journal_of,
    predictions_tsv,
    record_of,
    require_same_run,
    write_predictions,
)
from glue_diag.predict.job import SuiteFile
from glue_diag.predict.journal import METHOD, check_journal, differences, unfinished_run
from glue_diag.predict.labelling import Tokenized, identity_of, label_suite, tokenize
from glue_diag.predict.language_model import LanguageModel
from glue_diag.predict.scorer import Scorer
from glue_diag.readers.files import read_bytes
from glue_diag.suites.suite import Suite


@dataclass(eq=False)
class ScoringJob:
    suite: Suite
    path: Path
    model: Scorer
    batch_size: int
    submission: bool
    alone: bool
    """Whether it is the run's only file, which replaces any earlier scores under its name."""
    rows: int = field(init=False)
    _tokenized: Tokenized | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.rows = len(self.suite)

    def finished(self) -> SuiteFile | None:
        record = record_of(self.path) if self.path.exists() else {}
        # Replies may have been paid for, so scores never replace them.
        require_same_run(self.path, differences(record, {METHOD: None}))
        self._follow_earlier_run(record)
        if self.alone:
            return None
        identity = identity_of(self.model, self.suite)
        check_journal(journal_of(self.path), identity)
        if not self.path.exists():
            return None
        require_same_run(self.path, differences(record, identity))
        self._require_same_answers(record.get("sha256"))
        atomic.remove_files([journal_of(self.path)])
        return SuiteFile(self.suite, self.path, record, kept=True)

    def prepare(self) -> None:
        self._tokenized = tokenize(self.model, self.suite)

    def run(self, rows_before: int, rows_after: int) -> SuiteFile:
        tokenized, self._tokenized = self._tokenized, None
        assert tokenized is not None
        done = label_suite(
            tokenized,
            self.batch_size,
            journal_of(self.path),
            rows_before=rows_before,
            rows_after=rows_after,
        )
        content, record = predictions_tsv(done, submission=self.submission), done.record
        if not self.alone:
            record = record | {"sha256": hashlib.sha256(content).hexdigest()}
        write_predictions(self.path, content, record)
        return SuiteFile(self.suite, self.path, record, kept=False, findings=done.findings)

    def _follow_earlier_run(self, record: Mapping[str, Any]) -> None:
        """Show a language model the prompt of the scores that this run would keep."""
        if not isinstance(self.model, LanguageModel):
            return
        holder = self.path
        if self.alone or not record:
            holder = journal_of(self.path)
            record = unfinished_run(holder)
        # Replies are rightly generated from the start of the turn.
        if METHOD not in record:
            self.model.follow(record.get("prompt"), holder)

    def _require_same_answers(self, checksum: str | None) -> None:
        """Refuse a finished file unless this run would write it as it is."""
        content = read_bytes(self.path)
        # A run on one suite records no checksum.
        edited = checksum not in (None, hashlib.sha256(content).hexdigest())
        text = io.StringIO(content.decode(errors="replace"), newline="")
        try:
            header, *rows = csv.reader(text, delimiter="\t")
            answers = {row[0]: row[1] for row in rows}
        except (csv.Error, IndexError, ValueError):
            header, answers = [], {}
        if edited or list(answers) != list(self.suite.ids):
            raise changed_since(self.path)
        # The sidecar does not record these two options, but the file shows them.
        options = []
        if not set(answers.values()) <= set(self.model.classes.labels):
            options.append("use of --two-way")
        if self.submission != (len(header) == 2):
            options.append("use of --submission")
        require_same_run(self.path, options)
