"""Every file under a folder, and every place in it that could not be looked into."""

from collections import deque
from pathlib import Path
from typing import NamedTuple


class Contents(NamedTuple):
    files: list[Path]
    unreadable: dict[Path, str]
    """The system's reason for each folder or link that it would not open."""


def contents_of(root: Path) -> Contents:
    """The files at any depth, hidden or not, in order. One that links also lead to is listed once.

    Links wait until last, so that a file keeps its own path: HELM links `latest` to a run's folder.
    """
    files: list[Path] = []
    unreadable: dict[Path, str] = {}
    # A link to a folder above the root would take in everything beside it.
    seen = set(root.resolve().parents)
    waiting = deque([root])
    while waiting:
        path = waiting.popleft()
        try:
            path.stat()
            target = path.resolve()
            if target in seen:
                continue
            seen.add(target)
            if path.is_file():
                files.append(path)
            elif path.is_dir():
                for child in sorted(path.iterdir()):
                    if child.is_symlink():
                        waiting.append(child)
                    else:
                        waiting.appendleft(child)
        except OSError as error:
            unreadable[path] = str(error.strerror)
    return Contents(sorted(files), unreadable)
