"""Standard streams that remember a failed write, and never raise it.

Typer, Rich and the interpreter each answer such a failure with an exit code of their own, and an
unbuffered Python ignores a write that was cut short. Everything that prints goes through these.
"""

import errno
import io
import os
import sys
import time
from contextlib import suppress
from typing import IO, Any, TextIO


class Outlet(io.BufferedIOBase):
    """The bytes of one stream. It writes all of them at once, or keeps the reason why not."""

    def __init__(self, stream: TextIO | None) -> None:
        self.failure: OSError | None = None
        self._stream = stream  # A stream closes its file when nothing refers to it.
        self.raw: Any = None
        if stream is not None:
            # Bytes left in Python's own buffer would fail again at shutdown, with exit code 120.
            self.raw = getattr(stream.buffer, "raw", stream.buffer)

    @property
    def lost(self) -> OSError | None:
        """The failure, unless it is only that the reader had seen enough, as `head` does."""
        if self.failure is None or isinstance(self.failure, BrokenPipeError):
            return None
        if sys.platform == "win32" and self.failure.errno == errno.EINVAL:
            return None
        return self.failure

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        try:
            while rest and self.failure is None:
                written = self._file().write(rest)
                if written is None:  # A non-blocking pipe is full.
                    time.sleep(0.01)
                else:
                    rest = rest[written:]
        except OSError as error:
            self.failure = error
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.raw is not None and self._file().isatty()

    def fileno(self) -> int:
        return self._file().fileno()

    def _file(self) -> IO[bytes]:
        if self.raw is None:
            raise io.UnsupportedOperation("it is closed")
        file: IO[bytes] = self.raw
        return file


def guard_streams() -> dict[str, Outlet]:
    """Replace the standard streams for the rest of the process, and return their outlets."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull, encoding="utf-8")  # noqa: PTH123, SIM115
    outlets = {}
    for attribute, name in (("stdout", "standard output"), ("stderr", "standard error")):
        stream = getattr(sys, attribute)
        if stream is not None and not isinstance(stream, io.TextIOWrapper):
            continue  # A program that calls `main` is collecting the text.
        if stream is not None:
            with suppress(OSError):  # A library may have printed as it was imported.
                stream.flush()
        outlet: Any = Outlet(stream)
        # Windows would otherwise encode piped output in a code page that lacks most characters.
        text = io.TextIOWrapper(outlet, encoding="utf-8", errors="replace", write_through=True)
        setattr(sys, attribute, text)
        outlets[name] = outlet
    return outlets
