"""The kinds of error that readers found, for the terminal, Markdown and CSV."""

from collections import Counter
from collections.abc import Iterator

from glue_diag.analysis.kinds.readers import Reader
from glue_diag.analysis.kinds.shares import SHARE, ReaderAgreement, SortedErrors
from glue_diag.analysis.numbers import shown, shown_interval
from glue_diag.analysis.sentence import Sentence
from glue_diag.errors import counted, listing
from glue_diag.findings import warnings_among
from glue_diag.readers.error_sheets import TEXTS, SheetRow
from glue_diag.render.data import csv_text
from glue_diag.render.sections import Chapter, Section
from glue_diag.render.tables import TextTable
from glue_diag.stats.estimates import TOO_FEW_FAMILIES

_MOST_BLANKS_NAMED = 50
_LONGEST_TEXT = 300


def kinds_chapter(found: SortedErrors) -> Chapter:
    sections = [
        Section("Kinds", tables=[_shares_table(found)]),
        Section("Examples", tables=[_examples_table(found)]),
    ]
    if found.agreement:
        sections.append(_agreement_section(found, found.agreement))
    warnings = warnings_among(found.findings)
    return Chapter(heading(found), sections, list(pooling_notes(found)), warnings, found.signature)


def heading(found: SortedErrors) -> str:
    """What was read, as in "The kinds among 100 errors of bert on glue"."""
    text = f"The kinds among {counted(len(found.errors), 'error')}"
    if models := sorted({error.model for error in found.errors} - {""}):
        text += f" of {models[0] if len(models) == 1 else counted(len(models), 'model')}"
    if suites := sorted({error.suite for error in found.errors} - {""}):
        text += f" on {listing(suites, 3)}"
    return text


def pooling_notes(found: SortedErrors) -> Iterator[str]:
    """How many of the errors each model made, where there are several."""
    models = Counter(error.model for error in found.errors if error.model)
    if len(models) > 1:
        counts = (f"{count:,} of {model}" for model, count in sorted(models.items()))
        yield f"The models' errors are counted together: {listing(counts)}."


def interval_note(found: SortedErrors) -> str:
    note = (
        f"{found.settings.percent} intervals are from a Bayesian bootstrap over families of "
        "examples that share a sentence."
    )
    if any(share.estimate.no_interval for share in found.kinds[0].shares):
        note += f" There is none with {TOO_FEW_FAMILIES}."
    return note


def base_note(found: SortedErrors, reader: Reader) -> str:
    """What a reader's shares are shares of, without the closing stop."""
    whose = f"Shares for {reader.name}" if len(found.readers) > 1 else "Shares"
    note = f"{whose} are of {counted(len(reader.kinds), 'error')}"
    if reader.blanks:
        note += f", and leave out {counted(len(reader.blanks), 'blank row')}"
    return note


def agreement_note(found: SortedErrors, agreement: ReaderAgreement) -> str:
    if not agreement.compared:
        return "No error has a kind from two readers, so their agreement is unknown."
    who = "both readers" if len(agreement.readers) == 2 else "at least two readers"
    kappa = "undefined, since only one kind is used"
    if agreement.kappa is not None:
        kappa = f"{agreement.kappa:z.3f}"
    agreed = agreement.compared - len(agreement.disputed)
    note = (
        f"Of the {counted(agreement.compared, 'error')} that {who} sorted, they agree on "
        f"{agreed:,}. {agreement.statistic} is {kappa}."
    )
    if settled := [reader.name for reader in found.readers if not reader.independent]:
        note += f" It leaves out {listing(settled)}, taken for what the readers settled on."
    return note


def error_name(found: SortedErrors, error: SheetRow) -> str:
    """An error's id, with its suite and model where the sheets have several."""
    owners = []
    if any(other.suite != error.suite for other in found.errors):
        owners.append(error.suite)
    if any(other.model != error.model for other in found.errors):
        owners.append(error.model)
    name = error.id or error.line
    return f"{name} ({', '.join(owners)})" if owners else name


def answers_text(error: SheetRow) -> str:
    given = (("gold", error.gold), ("answer", error.answer))
    return "; ".join(f"{role}: {_cut(text)}" for role, text in given if text)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _shares_table(found: SortedErrors) -> TextTable:
    several = len(found.readers) > 1
    rows = []
    for kind in found.kinds:
        for number, share in enumerate(kind.shares):
            names = [kind.name if number == 0 else ""]
            if several:
                names.append(share.reader.name)
            estimate = share.estimate
            interval = shown_interval(estimate.low, estimate.high, SHARE)
            rows.append([*names, f"{share.count:,}", shown(estimate.value, SHARE), interval])
    notes = []
    for reader in found.readers:
        blanks = [error_name(found, found.errors[error]) for error in reader.blanks]
        named = f": {listing(blanks, _MOST_BLANKS_NAMED)}" if blanks else ""
        notes.append(f"{base_note(found, reader)}{named}.")
    names = ["Kind", "Reader"] if several else ["Kind"]
    header = [*names, "Errors", "Share (%)", "Interval"]
    return TextTable("", header, rows, range(len(names)), [*notes, interval_note(found)])


def _examples_table(found: SortedErrors) -> TextTable:
    rows = []
    for kind in found.kinds:
        error = kind.example
        text = " → ".join(_cut(text) for _, text in error.texts)
        answers = f"({answers_text(error)})" if answers_text(error) else ""
        rows.append([kind.name, error_name(found, error), f"{text} {answers}".strip()])
    return TextTable("An example of each kind", ["Kind", "Id", "Example"], rows, range(3))


def _agreement_section(found: SortedErrors, agreement: ReaderAgreement) -> Section:
    note = agreement_note(found, agreement)
    if not agreement.disputed:
        return Section("Agreement", sentences=[Sentence(note)])
    header = ["Id", *(reader.name for reader in agreement.readers)]
    rows = [
        [
            error_name(found, found.errors[error]),
            *(reader.kinds.get(error, "") for reader in agreement.readers),
        ]
        for error in agreement.disputed
    ]
    table = TextTable("Disputed rows", header, rows, range(len(header)), [note], pinned=1)
    return Section("Agreement", tables=[table])


def kinds_csv(found: SortedErrors) -> str:
    """A row for each kind and reader, with unrounded shares from 0 to 1."""
    used = {role for kind in found.kinds for role, _ in kind.example.texts}
    roles = [role for role in TEXTS if role in used]
    header = ["kind", "reader", "count", "n", "blank", "share", "low", "high", "kappa", "kappa_n"]
    header += ["id", "suite", "model", *roles, "gold", "answer", "signature"]
    agreement = [found.agreement.kappa, found.agreement.compared] if found.agreement else ["", ""]
    rows = []
    for kind in found.kinds:
        error, texts = kind.example, dict(kind.example.texts)
        example = [error.id, error.suite, error.model, *(texts.get(role, "") for role in roles)]
        example += [error.gold, error.answer]
        for share in kind.shares:
            reader, estimate = share.reader, share.estimate
            counts = [share.count, len(reader.kinds), len(reader.blanks)]
            numbers = [*counts, estimate.value, estimate.low, estimate.high, *agreement]
            rows.append([kind.name, reader.name, *numbers, *example, found.signature])
    return csv_text(header, rows)
