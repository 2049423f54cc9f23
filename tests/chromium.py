"""Chromium, and pages opened from disk that must make no request and log no error."""

import os
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

AXE = Path(__file__).resolve().parents[1] / "node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        # Playwright would lift the limit on history calls that readers' browsers have.
        browser = playwright.chromium.launch(
            executable_path=path,
            args=["--disable-gpu"],
            ignore_default_args=["--disable-ipc-flooding-protection"],
        )
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def _idle_tabs():
    """Blank tabs, by their options. Opening a window takes longer than most tests do."""
    return defaultdict(list)


@pytest.fixture
def visit(chromium, _idle_tabs):
    """Open a file, with a fragment and any of Playwright's options for a context."""
    opened, faults = [], []

    def note_request(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            faults.append(f"request: {request.url[:80]}")

    listeners = {
        "request": note_request,
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda said: said.type == "error" and faults.append(said.text),
        "dialog": lambda dialog: (faults.append("dialog"), dialog.dismiss()),
    }

    def open_page(path, fragment="", viewport=None, color_scheme="light", **options):
        idle = _idle_tabs[repr(options)]
        page = idle.pop() if idle else chromium.new_page(**options)
        opened.append((page, idle))
        page.set_default_timeout(10_000)
        page.set_default_navigation_timeout(30_000)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(media="null", color_scheme=color_scheme)
        for event, listener in listeners.items():
            page.on(event, listener)
        page.goto(path.resolve().as_uri() + fragment)
        return page

    yield open_page
    for page, idle in opened:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if not page.is_closed():
            page.mouse.move(0, 0)
            page.goto("about:blank")
            idle.append(page)
    assert faults == []


@pytest.fixture(scope="session")
def axe():
    """The serious and critical accessibility faults of a page."""

    def violations(page):
        page.evaluate(AXE.read_text(encoding="utf-8") + "; 0")
        found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        return [
            (violation["id"], [node["html"][:150] for node in violation["nodes"][:3]])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    return violations
