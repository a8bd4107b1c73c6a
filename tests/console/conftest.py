import shutil

import pytest
from playwright.sync_api import expect

from tests.console.live_server import LiveServer
from tests.support.browser import browser  # noqa: F401
from tests.support.installation import Installation

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def console_server(tmp_path_factory, migrated_home):
    installation = Installation(tmp_path_factory.mktemp("console"))
    shutil.copytree(migrated_home, installation.home)
    try:
        yield LiveServer(installation)
    finally:
        installation.kill_all_processes()


@pytest.fixture(scope="module")
def browser_context(browser):  # noqa: F811
    """Shared by a module's tests, so that scripts load from its cache. Every page starts signed out."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    context.add_init_script("if (location.host) localStorage.clear()")
    return context


@pytest.fixture
def open_page(browser_context):
    """A function that opens a page. The test fails on any script or console error, CSP violations included.

    `page.errors` collects these errors. A test that expects one removes it from the list.
    """
    errors = []

    def create_page():
        new_page = browser_context.new_page()
        new_page.on("pageerror", lambda error: errors.append(str(error)))
        new_page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        new_page.errors = errors
        return new_page

    yield create_page
    for opened_page in browser_context.pages:
        opened_page.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()
