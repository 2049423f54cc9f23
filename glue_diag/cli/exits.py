"""The exit codes, and which one each way of ending gets."""

import errno
import os
import traceback
from collections.abc import Callable
from contextlib import suppress

from glue_diag.cli import output
from glue_diag.cli.streams import guard_streams
from glue_diag.errors import GlueDiagError

DONE, REGRESSION, ERROR, UNCLEAR, INTERNAL_ERROR, INTERRUPTED = 0, 1, 2, 3, 4, 130

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class GateExit(SystemExit):
    """The gate's verdict, which alone may end the program with REGRESSION or UNCLEAR."""


def exit_code(command: Callable[[], None]) -> int:
    """Run the command, explain any failure on standard error, and return the code to exit with."""
    outlets = guard_streams()
    try:
        command()
        code = DONE
    except BaseException as ending:
        code = INTERNAL_ERROR
        with suppress(Exception):  # One that escaped would make Python exit with 1.
            code = _explain(ending)
    for name, outlet in outlets.items():
        if outlet.lost:
            output.error(
                f"Cannot write to {name}: {outlet.lost.strerror or outlet.lost}.",
                "The output is incomplete. Send it to a place that is open and has room.",
            )
            if code not in (INTERNAL_ERROR, INTERRUPTED):
                code = ERROR
    return code


def _explain(ending: BaseException) -> int:
    if isinstance(ending, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(ending, GlueDiagError):
        output.error(ending.cause, ending.remedy)
        return ERROR
    if isinstance(ending, SystemExit):
        code = ending.code or DONE
        if isinstance(code, int) and (
            isinstance(ending, GateExit) or code in (DONE, ERROR, INTERRUPTED)
        ):
            return code
    if os.environ.get("GLUE_DIAG_DEBUG"):
        traceback.print_exception(ending)
    if isinstance(ending, SystemExit):
        output.error(
            f"glue-diag was stopped before it had finished: {_first_cause(ending)}",
            "GLUE_DIAG_DEBUG=1 shows where.",
        )
        return ERROR
    if isinstance(ending, OSError) and ending.errno in _NO_ROOM:
        output.error(
            f"Cannot write {ending.filename or 'a file'}: {ending.strerror}.",
            "Make room on the disk, and repeat the command.",
        )
        return ERROR
    output.error(
        f"glue-diag failed, through a fault of its own: {type(ending).__name__}: {ending}",
        "Please report it, with what GLUE_DIAG_DEBUG=1 prints.",
    )
    return INTERNAL_ERROR


def _first_cause(ending: BaseException) -> str:
    """What made a library exit. Typer does so for any EOFError or BrokenPipeError."""
    while ending.__context__ is not None:
        ending = ending.__context__
    return f"{type(ending).__name__}: {ending}"
