"""Small suites written on the spot, and what they were read as."""

import json

import pytest

from glue_diag import GlueDiagError, load_suite


def load(folder, data, manifest=None):
    """Load text, or records as JSON Lines; through a manifest with these lines if given."""
    text = data if isinstance(data, str) else "".join(json.dumps(row) + "\n" for row in data)
    path = folder / "data.txt"
    path.write_text(text, encoding="utf-8")
    if manifest is not None:
        path = folder / "mine.toml"
        path.write_text(f'file = "data.txt"\n{manifest}', encoding="utf-8")
    return load_suite(path)


def refusal(folder, data, manifest=None):
    with pytest.raises(GlueDiagError) as refused:
        load(folder, data, manifest)
    return str(refused.value)


def members(suite):
    """The rows of each slice but the overall one, under `Category:Phenomenon` or its own name."""
    return {
        f"{part.category}:{part.name}" if part.category else part.name: part.rows.tolist()
        for part in suite.slices[1:]
    }


def codes(suite):
    return [finding.code for finding in suite.findings]
