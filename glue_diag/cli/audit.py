"""`glue-diag suite audit`."""

from typing import Annotated, Literal

from typer import Argument, Option

from glue_diag.cli import output
from glue_diag.errors import GlueDiagError, counted, listing


def audit(
    suite: Annotated[
        str, Argument(metavar="SUITE", help="A built-in suite, a data file or a manifest.")
    ],
    labellers: Annotated[
        list[str] | None,
        Option(
            "--labeller",
            metavar="COLUMN",
            help="A column with one labeller's labels, or with lists of labels. Repeat it for "
            "each, to get Fleiss' kappa and the disputed rows.",
        ),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit with 2 on any fault.")] = False,
    format: Annotated[
        Literal["table", "json"],
        Option("--format", "-f", help="JSON lists every row that a check finds."),
    ] = "table",
) -> None:
    """Check a suite for duplicates, small slices and artifacts.

    A fault makes scores wrong or useless. An observation is worth knowing, and may be intended.

    \b
    Examples:
      glue-diag suite audit glue
      glue-diag suite audit mine.csv --labeller first --labeller second --labeller third
    """
    from glue_diag.analysis.audit import audit_suite
    from glue_diag.render.audit import audit_json, audit_view

    found = audit_suite(suite, labellers or ())
    output.findings(found.findings)
    if format == "table":
        output.show(audit_view(found))
    else:
        output.write(audit_json(found))
    if strict and found.faults:
        raise GlueDiagError(
            f"The suite {found.suite.name} has {counted(len(found.faults), 'fault')}: "
            f"{listing(fault.code for fault in found.faults)}.",
            "Correct the suite, or leave out --strict.",
        )
