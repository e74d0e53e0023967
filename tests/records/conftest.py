import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would be in other tests' way."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens what `save(path)` writes. The page must raise nothing and ask for nothing else."""
    page, path = browser.new_page(offline=True), tmp_path / "page.html"
    page.set_default_timeout(15_000)
    errors, requests = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))

    def visit(save, address=""):
        save(path)
        page.goto("about:blank")  # or a change of address alone would not load the file
        page.goto(path.as_uri() + address)
        return page

    yield visit
    page.close()
    assert (errors, requests) == ([], {path.as_uri()})
