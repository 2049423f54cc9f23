"""Progress reports from long work. The library only sends them; the command line draws them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the reports made inside the block to `listener(task, done, total)`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def advance(task: str, done: int, total: int | None) -> None:
    """Report that `done` units of `total` are finished; None is a total not yet known."""
    if listener := _listener.get():
        listener(task, done, total)


def track(items: Sequence[T], task: str) -> Iterator[T]:
    """Yield the items, reporting each."""
    for done, item in enumerate(items):
        advance(task, done, len(items))
        yield item
    advance(task, len(items), len(items))
