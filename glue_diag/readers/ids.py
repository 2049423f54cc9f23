"""Example ids, which files write as 7, "7", 7.0 or 007."""

from glue_diag.errors import GlueDiagError
from glue_diag.readers.table import Table, plain_number

ID_NAMES = ("id", "idx", "index", "pairID", "uid", "guid", "example_id", "sample_id")


def read_ids(table: Table, column: str) -> list[str]:
    ids = [text if text.isdigit() else plain_number(text) for text in table.text(column)]
    if "" in ids:
        raise GlueDiagError(
            f"{table.place(ids.index(''))} has no id in the column {column!r}.",
            "Give every row an id, and remove totals or notes from under the table.",
        )
    return ids


def id_key(text: str) -> str:
    """The form in which ids are compared: spreadsheets drop leading zeros."""
    return text.lstrip("0") or "0" if text[0] == "0" and text.isdigit() else text
