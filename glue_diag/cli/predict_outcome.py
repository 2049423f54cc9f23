"""What `predict` says when it has run: what it wrote, what failed, and what to do next."""

from collections.abc import Sequence

from glue_diag.cli.export import examples_of
from glue_diag.errors import GlueDiagError, counted, for_shell, listing
from glue_diag.predict.files import sidecar_of
from glue_diag.predict.job import SuiteFile
from glue_diag.predict.run import Layout


def describe(files: Sequence[SuiteFile], layout: Layout) -> list[str]:
    written = [file for file in files if file.rows]
    if not written:
        return []
    lines = list(map(_work, written))
    if layout.is_folder:
        names = [file.path.relative_to(layout.out).as_posix() for file in written]
        lines.append(f"{layout.out} has {listing(names, len(names))}")
    elif not written[0].kept:
        lines.append(f"Wrote {layout.out} and {sidecar_of(layout.out)}")
    return lines + _tokens(written)


def _work(file: SuiteFile) -> str:
    record, examples = file.record, examples_of(file.suite)
    if file.rows < len(file.suite):
        examples = f"{file.rows:,} of {examples}"
    fault = "unparsed" if "unparsed" in record else "truncated"
    faults = f"{record[fault]:,} {fault}"
    if file.kept:
        return f"Kept {examples} from an earlier run; {faults}."
    rate = f"{record['examples_per_second']:,.1f} a second"
    return f"Labelled {examples} on {record['device']}, {rate}; {faults}."


def _tokens(files: Sequence[SuiteFile]) -> list[str]:
    """The tokens used so far and, after a trial, about how many the whole run will use."""
    usages = [file.record.get("usage", {}) for file in files]
    read = [usage.get("prompt_tokens") for usage in usages]
    written = [usage.get("completion_tokens") for usage in usages]
    if None in read or None in written:
        return []
    line = f"Tokens: {sum(read):,} in the prompts and {sum(written):,} in the replies."
    if any(file.rows < len(file.suite) for file in files):
        scales = [len(file.suite) / file.rows for file in files]

        def projected(counts: Sequence[int]) -> str:
            total = sum(count * scale for count, scale in zip(counts, scales, strict=True))
            return f"{float(f'{total:.2g}'):,.0f}"

        line += f" All examples would take about {projected(read)} and {projected(written)}."
    return [line]


def failure_of(files: Sequence[SuiteFile]) -> GlueDiagError | None:
    failed = [file for file in files if file.failures]
    if not failed:
        return None
    count = sum(len(file.failures) for file in failed)
    first = failed[0]
    ids = listing((name for name, _ in first.failures), 5)
    remedy = "Repeat the command to ask about those alone."
    if all(file.rows for file in files):
        remedy += " Until then, --partial scores the others."
    return GlueDiagError(
        f"{counted(count, 'example')} got no reply. The ids that {first.path} lacks: {ids}. "
        f"The first failed with: {first.failures[0][1]}.",
        remedy,
    )


def next_command(
    files: Sequence[SuiteFile], layout: Layout, suites: Sequence[str], *, two_way: bool
) -> str:
    command = ["glue-diag", "report"]
    if layout.by_prompt:
        command += [str(layout.place("{prompt}")), "--over", "prompt"]
    else:
        command.append(str(layout.out))
    for source in suites:
        command += ["--suite", source]
    if two_way:
        command.append("--two-way")
    if any(file.rows < len(file.suite) for file in files):
        command.append("--partial")
    return for_shell(*command)
