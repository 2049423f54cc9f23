"""How much input is too much. Each limit is well above real use; docs/predictions.md lists them."""

from glue_diag.errors import GlueDiagError

FILE_BYTES = 1 << 30
UNPACKED_BYTES = 512 << 20
ROWS = 5_000_000
COLUMNS = 2_000
CELLS = 100_000_000
CELL_CHARACTERS = 1_000_000
NESTING = 32
ARCHIVE_LAYERS = 3
LABELS = 500
SLICES = 5_000


def enforce(place: str, what: str, amount: int, limit: int) -> None:
    """Refuse `amount` of `what` past `limit`."""
    if amount > limit:
        raise exceeded(place, what, limit)


def exceeded(place: str, what: str, limit: int) -> GlueDiagError:
    return GlueDiagError(
        f"{place} is over the limit of {limit:,} {what}.",
        "Check that this is the right file. If it is, keep only the rows and columns you need.",
    )


def enforce_shape(place: str, rows: int, columns: int) -> None:
    enforce(place, "rows", rows, ROWS)
    enforce(place, "columns", columns, COLUMNS)
    enforce(place, "cells", rows * columns, CELLS)
