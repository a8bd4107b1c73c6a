"""Playwright fixtures. A test module imports both, and its tests use `page`."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright


# Not session-scoped: while Playwright runs, its event loop makes Django refuse queries in the test process.
@pytest.fixture(scope="module")
def browser():
    """Chromium from REALMWAR_CHROMIUM or the PATH."""
    executable_path = os.environ.get("REALMWAR_CHROMIUM") or shutil.which("chromium")
    if not executable_path:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        chromium_browser = playwright.chromium.launch(
            executable_path=executable_path, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium_browser
        chromium_browser.close()


@pytest.fixture
def page(browser):
    """A page with no cookies. The test fails on a script error, a console error or a request to another host.

    `page.errors` collects these errors. A test that expects one removes it from the list.
    """
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    new_page, errors = context.new_page(), []

    def abort_request(route):
        errors.append(f"requested {route.request.url}")
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), abort_request)
    new_page.on("pageerror", lambda error: errors.append(str(error)))
    new_page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    new_page.errors = errors
    yield new_page
    context.close()
    assert errors == []
