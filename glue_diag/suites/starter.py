"""The files that a new suite starts from."""

import json
import os
from pathlib import Path

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError
from glue_diag.readers.files import source_name
from glue_diag.suites.manifest import annotations_folder

_FILES = ("examples.csv", "suite.toml")
_NAME = 'name = "starter"'


def write_starter(folder: Path) -> list[Path]:
    """Copy the sheet and its manifest, under the folder's name. Nothing is ever replaced."""
    paths = [folder / name for name in _FILES]
    for path in paths:
        if os.path.lexists(path):
            raise GlueDiagError(
                f"{path} exists already.", "Name another folder, or move the file away."
            )
    sheet, manifest = ((annotations_folder() / "starter" / n).read_text("utf-8") for n in _FILES)
    name = "".join(filter(str.isprintable, source_name(folder.resolve().name))) or "suite"
    manifest = manifest.replace(_NAME, f"name = {json.dumps(name, ensure_ascii=False)}")
    # With a byte-order mark, Excel opens the sheet as UTF-8 and saves it so again.
    write_files(dict(zip(paths, (sheet.encode("utf-8-sig"), manifest.encode()), strict=True)))
    return paths
