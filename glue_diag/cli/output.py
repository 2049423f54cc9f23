"""Results to standard output; findings, errors and progress to standard error."""

import os
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.text import Text

from glue_diag import progress
from glue_diag.findings import Finding, Severity
from glue_diag.render.escaping import for_terminal
from glue_diag.render.sections import Chapter
from glue_diag.render.terminal import chapter_view

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE = 1.0
"""Seconds of work before a progress bar is worth showing."""
_STYLES = {"notice": "dim", "warning": "bold yellow", "error": "bold red"}


def _console(*, stderr: bool = False) -> Console:
    # Rich keeps bold and dim under NO_COLOR; people who set it expect no codes at all.
    plain = bool(os.environ.get("NO_COLOR"))
    return Console(stderr=stderr, highlight=False, color_system=None if plain else "auto")


def width() -> int:
    return max(_console().width, 60)


def write(text: str) -> None:
    _bars.clear()
    sys.stdout.write(text)


def show(parts: Iterable[RenderableType], *unwrapped: str) -> None:
    """Print tables and text, then lines that are copied whole, such as a path or a signature."""
    console = _console()
    console.width = width()
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    lines = [*captured.get().splitlines(), *map(for_terminal, unwrapped)]
    text = "".join(f"{line.rstrip()}\n" for line in lines)
    if console.legacy_windows and console.is_terminal:
        console.print(Text.from_ansi(text), soft_wrap=True)
    else:
        write(text)


def show_chapters(chapters: Sequence[Chapter]) -> None:
    """Print each chapter over its signature, if it has one."""
    for number, chapter in enumerate(chapters, 1):
        endings = [chapter.signature] if chapter.signature else []
        if endings and number < len(chapters):
            endings.append("")
        show(chapter_view(chapter, width()), *endings)


def tell(label: str, style: str, message: str) -> None:
    """A message on standard error, wrapped only on a terminal so that logs can be searched."""
    _bars.clear()
    console = _console(stderr=True)
    first, *lines = map(for_terminal, message.split("\n"))
    lines.insert(0, f"{label} {first}".strip())
    if console.is_terminal:
        wrapper = textwrap.TextWrapper(
            console.width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        lines = [line if line.startswith("  ") else wrapper.fill(line) for line in lines]
    text = Text("\n".join(lines))
    text.stylize(style, 0, len(label))
    console.print(text, soft_wrap=True)


def flag(severity: Severity, message: str, code: str = "") -> None:
    """A message under its severity, and under its code if it has one."""
    tell(f"{severity} [{code}]:" if code else f"{severity}:", _STYLES[severity], message)


def findings(found: Iterable[Finding]) -> None:
    for finding in sorted(found, key=lambda finding: finding.severity == "warning"):
        flag(finding.severity, for_terminal(finding.message), finding.code)


def error(cause: str, remedy: str) -> None:
    flag("error", f"{cause}\n{remedy}".rstrip())


class _Bars:
    """Progress bars on a terminal, for work that has turned out to be slow."""

    def __init__(self) -> None:
        self.since = time.monotonic()
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self.since < _PATIENCE:
            return
        if done == total:
            if self._display and task in self._tasks:
                self._display.remove_task(self._tasks.pop(task))
            return
        if self._display is None:
            from rich.progress import Progress, TextColumn

            _, *columns = Progress.get_default_columns()
            name = TextColumn("{task.description}", markup=False)
            self._display = Progress(
                name, *columns, console=_console(stderr=True), transient=True, redirect_stdout=False
            )
            self._display.start()
        if task not in self._tasks:
            self._tasks[task] = self._display.add_task(for_terminal(task)[-40:], total=total)
        self._display.update(self._tasks[task], completed=done, total=total)

    def clear(self) -> None:
        if self._display:
            self._display.stop()
        self._display, self._tasks = None, {}


_bars = _Bars()


@contextmanager
def progress_bars() -> Iterator[None]:
    _bars.since = time.monotonic()
    try:
        with progress.listening(_bars if sys.stderr.isatty() else lambda *_: None):
            yield
    finally:
        _bars.clear()
