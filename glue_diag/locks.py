"""Taking turns to write in a folder.

The system frees the lock of a process that is killed. The `filelock` package would leave its file
in the user's folder.
"""

import errno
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
            while not _acquire(folder / LOCK, stack):
                stack.close()
            held = True
        except OSError:  # Some network drives have no locks. Writing reports any other fault.
            held = False
        yield held


if sys.platform == "win32":
    import msvcrt

    def _acquire(path: Path, release: ExitStack) -> bool:
        """Lock the file and leave the undoing to `release`. False means: try again."""
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT)
        # Windows refuses to delete a file while any run has it open.
        release.callback(_remove, path)
        release.callback(os.close, descriptor)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        except OSError as error:
            if error.errno == errno.EDEADLOCK:  # It gives up after ten seconds.
                return False
            raise
        release.callback(msvcrt.locking, descriptor, msvcrt.LK_UNLCK, 1)
        return True

else:
    import fcntl

    def _acquire(path: Path, release: ExitStack) -> bool:
        """Lock the file and leave the undoing to `release`. False means: try again."""
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        release.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        except OSError:
            _remove(path)
            raise
        if not _is_at(path, descriptor):
            return False  # The run before this one deleted the file as it finished.
        release.callback(_remove, path)
        return True


def _is_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
