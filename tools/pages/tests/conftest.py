"""These tests drive Debian's Chromium. .ci/pages runs them, after ./lab build."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(browser):
    """Opens a page's file. The test fails if the page throws, or asks for anything else."""
    context = browser.new_context(viewport={"width": 1440, "height": 900}, offline=True)
    troubles = []

    def open_file(path):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("console", lambda message: troubles.append(message.text))
        page.on(
            "request", lambda request: request.url != path.as_uri() and troubles.append(request.url)
        )
        page.goto(path.as_uri())
        page.wait_for_selector("h1")
        return page

    yield open_file
    context.close()
    assert not troubles
