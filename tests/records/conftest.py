import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def tab():
    """Not for the whole session: Playwright's event loop would be in other tests' way."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page(offline=True)


@pytest.fixture
def visit(tab, tmp_path):
    """Opens what `save(path)` writes. The page must raise nothing and ask for nothing else."""
    errors, requests, files = [], set(), set()
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda request: requests.add(request.url.partition("#")[0]),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 720})

    def visit(save, address=""):
        save(path := tmp_path / f"page-{len(files)}.html")
        files.add(path.as_uri())
        tab.goto(path.as_uri() + address)
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert (errors, requests) == ([], files)
