"""Notices and warnings about the input."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """Something that the user should know about the input.

    A notice says how a file was read; a warning says that a score may not mean what it seems to.
    `code` is stable, `message` is not. `model` is None for a finding about the suite.
    """

    model: str | None
    severity: Literal["notice", "warning"]
    code: str
    message: str


def notice(code: str, message: str) -> Finding:
    return Finding(None, "notice", code, message)


def warning(code: str, message: str) -> Finding:
    return Finding(None, "warning", code, message)
