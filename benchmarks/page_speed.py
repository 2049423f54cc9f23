"""Time report.html in Chromium with 30,000 examples: opening it, and each kind of filter.

Needs Playwright and Chromium. Exits with 1 if a target is missed.
"""

import os
import shutil
import tempfile
from pathlib import Path

import reference
import synthetic
from playwright.sync_api import Browser, Playwright, sync_playwright
from speed import verdict

import glue_diag

ROWS, REPEATS = 30_000, 3
FILTERS = {"show": "disagree", "gold": "neutral", "text": "the", "sort": "short", "slice": "Logic"}
# Two frames, so that the time includes layout and paint.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
OPENED = f"async () => {{ {PAINTED} return performance.now(); }}"
FILTERED = f"""async ([name, value]) => {{
  const control = document.querySelector(`.examples [name=${{name}}]`);
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input", {{ bubbles: true }}));
  {PAINTED}
  return performance.now() - start;
}}"""


def write(folder: Path) -> Path:
    suite, models = folder / "suite.tsv", [folder / "a.tsv", folder / "b.tsv"]
    synthetic.write_suite(suite, ROWS)
    synthetic.write_models(suite, models)
    return glue_diag.write_report(glue_diag.analyze(models, suite), folder, figures=False)


def launch(playwright: Playwright) -> Browser:
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=chromium)


def main() -> None:
    reference.require()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = write(Path(folder))
        browser = launch(playwright)
        opening, filtering = [], {name: [] for name in FILTERS}
        for name, value in [*FILTERS.items()] * REPEATS:
            page = browser.new_page()
            page.goto(report.as_uri())
            opening.append(page.evaluate(OPENED))
            page.locator("#examples").scroll_into_view_if_needed()
            filtering[name].append(page.evaluate(FILTERED, [name, value]))
            page.close()
        print(f"{ROWS:,} examples, {report.stat().st_size / 1e6:.1f} MB")
    slowest = max(map(min, filtering.values()))
    met = [
        verdict(f"opens in {min(opening):.0f} ms", "at most 2,000", min(opening) <= 2000),
        verdict(f"the slowest filter takes {slowest:.0f} ms", "at most 200", slowest <= 200),
    ]
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
