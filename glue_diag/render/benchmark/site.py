"""The folder that `benchmark leaderboard` writes."""

from pathlib import Path

from glue_diag import progress
from glue_diag.analysis.records import as_dict
from glue_diag.benchmark.board import Board
from glue_diag.readers.files import expand_home
from glue_diag.render.benchmark.data import to_csv, to_json
from glue_diag.render.folder import replace_folder
from glue_diag.render.report import PAGE, report_files, safe_name

INDEX = "index.html"


def write_site(board: Board, folder: Path) -> Path:
    """Write the page, its data and each entry's diagnostic reports, and return the page."""
    from glue_diag.render.benchmark.page import leaderboard_html

    files: dict[str, bytes] = {}
    reports = {}
    taken: set[str] = set()
    for entry in progress.track(board.standings.entries, "Writing diagnostic reports"):
        name = safe_name(entry.name)
        # Some file systems take Bert and bert for one name.
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        for part, diagnostic in entry.diagnostics.items():
            under = f"reports/{name}/{part.name}"
            report = report_files(diagnostic.results, figures=False)
            files |= {f"{under}/{path}": content for path, content in report.items()}
            reports[entry.name, part.name] = f"{under}/{PAGE}"
    ranks = list(map(as_dict, board.ranks.values()))
    broken = [{"name": n, "cause": e.cause, "remedy": e.remedy} for n, e in board.broken.items()]
    texts = {
        INDEX: leaderboard_html(board, reports),
        "results.json": to_json(board.standings, ranks=ranks, broken=broken),
        "scores.csv": to_csv(board.standings),
    }
    replace_folder(
        expand_home(folder), files | {name: text.encode() for name, text in texts.items()}
    )
    return expand_home(folder) / INDEX
