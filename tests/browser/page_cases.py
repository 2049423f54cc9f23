"""Reports that the browser tests share, each with the facts read from its input files."""

import csv
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import glue_diag
from glue_diag.suites.manifest import annotations_folder

_CATEGORIES = ["Lexical Semantics", "Predicate-Argument Structure", "Logic", "Knowledge"]


@dataclass
class Case:
    path: Path
    analysis: glue_diag.Analysis
    facts: dict[str, pd.DataFrame]
    """Each suite's rows: id, premise, hypothesis, label, slices, and a column for each model."""

    @property
    def rows(self):
        (only,) = self.facts.values()
        return only


def make_case(folder, runs, facts, figures=False, **options):
    analysis = glue_diag.analyze(runs, list(facts), **({"resamples": 1000} | options))
    path = glue_diag.write_report(analysis, folder / "page.html", figures=figures)
    return Case(path, analysis, facts)


def read_tsv(path):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)


def official_rows(reference):
    rows = read_tsv(reference / "data/suites/diagnostic-full.tsv")

    def slices(row):
        categories = [name for name in _CATEGORIES if row[name]]
        phenomena = [tag for name in categories for tag in row[name].split(";")]
        return {*categories, *phenomena, f"Domain={row.Domain}"}

    rows = rows.assign(id=rows.index.astype(str), slices=rows.apply(slices, axis=1))
    return rows.rename(columns=str.lower)


def companion_rows():
    rows = read_tsv(annotations_folder() / "companion.tsv")
    slices = [{row.category, row.phenomenon, f"Domain={row.domain}"} for row in rows.itertuples()]
    return rows.assign(slices=slices)


def within(rows, *names):
    """The rows that are in any of these slices."""
    return rows[[bool(own & set(names)) for own in rows.slices]]
