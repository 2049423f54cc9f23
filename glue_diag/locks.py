"""Taking turns to write in a folder.

The system frees the lock of a process that is killed. The `filelock` package would leave its file
in the user's folder.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

LOCK = ".glue-diag-lock"


@contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Wait for any other run that is writing in `folder`. Yields False where locks do not work."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_holding(folder / LOCK))
            held = True
        except OSError:  # Some network drives have no locks. Writing reports any other fault.
            held = False
        yield held


@contextmanager
def _holding(path: Path) -> Iterator[None]:
    while True:
        with ExitStack() as stack:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
            if sys.platform == "win32":
                import msvcrt

                # Windows refuses to delete a file while any run has it open.
                stack.callback(_remove, path)
                stack.callback(os.close, descriptor)
                msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
                stack.callback(msvcrt.locking, descriptor, msvcrt.LK_UNLCK, 1)
            else:
                import fcntl

                stack.callback(os.close, descriptor)
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                except OSError:
                    _remove(path)
                    raise
                if not _is_at(path, descriptor):
                    continue  # The run before this one deleted the file as it finished.
                stack.callback(_remove, path)
            yield
            return


def _is_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
