"""The folder that `benchmark leaderboard` writes."""

import os
from dataclasses import replace
from pathlib import Path

from glue_diag import progress
from glue_diag.analysis.records import as_dict
from glue_diag.analysis.shortcuts import with_shortcuts
from glue_diag.analysis.study import Study
from glue_diag.benchmark.board import Board
from glue_diag.render.benchmark.data import to_csv, to_json
from glue_diag.render.file_names import distinct_names
from glue_diag.render.folder import destination, replace_folder, replace_page
from glue_diag.render.plan import plan_of
from glue_diag.render.report import PAGE, report_files

INDEX = "index.html"


def write_site(board: Board, folder: str | os.PathLike[str]) -> Path:
    """Write the page, its data and each entry's diagnostic reports, and return the page.

    A name that ends in .html gets the page alone, with no links to the rest.
    """
    from glue_diag.render.benchmark.page import leaderboard_html

    page, alone = destination(folder, INDEX)
    if alone:
        replace_page(page, leaderboard_html(board, None).encode())
        return page
    files: dict[str, bytes] = {}
    reports = {}
    folders = distinct_names(entry.name for entry in board.standings.entries)
    for entry in progress.track(board.standings.entries, "Writing diagnostic reports"):
        for file in entry.diagnostics:
            under = f"reports/{folders[entry.name]}/{file.name}"
            results = board.standings.results[file].only(entry.name)
            plan = replace(
                plan_of(Study([with_shortcuts(results)])),
                paths=board.standings.paths,
                leaderboard=f"../../../{INDEX}#{entry.benchmark.name}",
            )
            report = report_files(plan, figures=False)
            files |= {f"{under}/{path}": content for path, content in report.items()}
            reports[entry.name, file.name] = f"{under}/{PAGE}"
    ranks = list(map(as_dict, board.ranks.values()))
    broken = [{"name": n, "cause": e.cause, "remedy": e.remedy} for n, e in board.broken.items()]
    texts = {
        "results.json": to_json(board.standings, ranks=ranks, broken=broken),
        "scores.csv": to_csv(board.standings),
        INDEX: leaderboard_html(board, reports),
    }
    replace_folder(page.parent, files | {name: text.encode() for name, text in texts.items()})
    return page
