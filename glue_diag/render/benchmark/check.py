"""The outcome of `benchmark check`."""

from collections.abc import Iterator

from rich.console import RenderableType

from glue_diag.benchmark.check import Checked
from glue_diag.errors import counted
from glue_diag.render import terminal
from glue_diag.render.data import json_text
from glue_diag.render.tables import TextTable

_FIELDS = ("file", "severity", "code", "message", "remedy")


def terminal_view(checked: Checked) -> Iterator[RenderableType]:
    yield terminal.text(f"{checked.source}: a {checked.benchmark.name} submission", "bold")
    rows = []
    for file in checked.benchmark.files:
        codes = dict.fromkeys(p.code for p in checked.problems if p.file == file.filename)
        found = checked.rows.get(file)
        rows.append(
            [
                file.filename,
                "" if found is None else f"{found:,}",
                f"{file.test:,}",
                " " + (", ".join(codes) or "ok"),
            ]
        )
    yield from terminal.drawn(
        TextTable("", ["File", "Rows", " Test set", " Outcome"], rows, (0, 3))
    )
    yield terminal.text("")
    yield terminal.text(_verdict(checked), "bold")


def _verdict(checked: Checked) -> str:
    errors, warnings = checked.count("error"), checked.count("warning")
    if errors:
        return (
            f"{counted(errors, 'error')} and {counted(warnings, 'warning')}: do not upload it yet."
        )
    return f"No errors, and {counted(warnings, 'warning')} to read." if warnings else "No errors."


def to_json(checked: Checked) -> str:
    findings = [{name: getattr(found, name) for name in _FIELDS} for found in checked.problems]
    is_ok = not checked.count("error")
    return json_text({"benchmark": checked.benchmark.name, "ok": is_ok, "findings": findings})
