"""Checks of a suite itself, for the people who build one."""

from collections.abc import Sequence

from glue_diag.analysis.audit.artifacts import check_artifacts, guess_from_hypotheses
from glue_diag.analysis.audit.labellers import measure_agreement
from glue_diag.analysis.audit.records import Audit
from glue_diag.analysis.audit.rows import check_rows
from glue_diag.analysis.audit.slices import check_slices, count_slices
from glue_diag.suites.load import find_manifest, read_data, suite_from


def audit_suite(source: str, labellers: Sequence[str] = ()) -> Audit:
    """Audit a built-in suite, a data file or a manifest. `labellers` are columns of its file."""
    manifest = find_manifest(source)
    table = read_data(manifest)
    suite = suite_from(table, manifest)
    agreement, disputes = (
        measure_agreement(suite, table, manifest, labellers) if labellers else (None, [])
    )
    balance, guessed = count_slices(suite), guess_from_hypotheses(suite)
    remarks = (
        *check_rows(suite),
        *check_slices(suite, balance),
        *check_artifacts(guessed),
        *disputes,
    )
    # The loader's notices that a remark repeats, and its list of columns that were used after all.
    covered = {remark.code for remark in remarks} | ({"unused-columns"} if labellers else set())
    findings = tuple(finding for finding in suite.findings if finding.code not in covered)
    places = [table.line(row) for row in range(len(table))]
    return Audit(suite, places, balance, guessed, agreement, remarks, findings)
