"""Regenerate reports/sample/ and the README's screenshot. Needs Playwright and Chromium."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import glue_diag

# The report names its input files, and should not name this checkout.
os.chdir(Path(__file__).resolve().parents[1])
analysis = glue_diag.analyze(["examples/model_a.tsv", "examples/model_b.tsv"])
report = glue_diag.write_report(analysis, "reports/sample")

with sync_playwright() as playwright:
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    browser = playwright.chromium.launch(executable_path=chromium)
    page = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
    page.goto(report.resolve().as_uri())
    page.screenshot(path="docs/report.png")
