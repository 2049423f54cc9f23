"""One file to be written: a model's answers to one suite, with one prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from glue_diag.findings import Finding
from glue_diag.predict.scorer import Answerer
from glue_diag.suites.suite import Suite


@dataclass(frozen=True)
class SuiteFile:
    """A suite's predictions, as a run left them."""

    suite: Suite
    path: Path
    record: Mapping[str, Any]
    """The sidecar's content."""
    kept: bool
    """Whether an earlier run finished the file."""
    findings: Sequence[Finding] = ()
    failures: Sequence[tuple[str, str]] = ()
    """The id of each row that was asked about in vain, with the cause."""

    @property
    def rows(self) -> int:
        """How many rows the file answers."""
        return int(self.record.get("answered", len(self.suite)))


class Job(Protocol):
    suite: Suite
    path: Path
    rows: int
    """How many rows it is to answer."""

    @property
    def model(self) -> Answerer: ...

    def finished(self) -> SuiteFile | None:
        """The file, if an earlier run has done all the work. Refuses another run's work."""
        ...

    def prepare(self) -> None:
        """Once the model is loaded, refuse any example that it cannot take."""
        ...

    def run(self, rows_before: int, rows_after: int) -> SuiteFile:
        """Write the file. Other jobs' rows, before and after it, count in the progress reports."""
        ...
