"""A real browser for the tests of pages: the `chromium` on PATH, driven by Playwright.

@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser

def test_the_page_has_its_title(browser):
    with open_page(browser, url) as page:
        assert page.title() == "..."
"""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

TIMEOUT_MS = 15_000


@contextmanager
def chromium():
    """Playwright runs an event loop, and a thread has room for one: do not keep this open beyond a test module."""
    executable = shutil.which("chromium")
    if executable is None:
        pytest.skip("needs a browser: put `chromium` on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        yield browser


@contextmanager
def open_page(browser, url, **settings):
    """A tab with its own storage; `settings` go to `new_context`. An uncaught script error fails the test."""
    errors = []
    with browser.new_context(**settings) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(url)
        yield page
    assert not errors, "\n".join(errors)
