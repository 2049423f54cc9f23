"""docs/predictions.md lists what the code accepts and reports."""

import re
from pathlib import Path

from glue_diag.readers.labels import SPELLINGS, TOOLCHAINS

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/predictions.md").read_text(encoding="utf-8")
NAMED = set(re.findall(r"`([^`\n]+)`", PAGE))


def test_every_spelling_and_toolchain_is_listed():
    assert {*TOOLCHAINS, *(name for names in SPELLINGS.values() for name in names)} <= NAMED


def test_every_finding_is_listed():
    files = [path for part in ("readers", "runs") for path in ROOT.glob(f"glue_diag/{part}/*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    codes = set(re.findall(r'(?:notice\)?|warning|report|Repair)\(\s*"([a-z-]+)"', code))
    assert len(codes) > 20
    assert codes <= NAMED
