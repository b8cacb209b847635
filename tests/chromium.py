"""A page in real Chromium, which must log no error and ask for nothing but its own address."""

import shutil
from contextlib import contextmanager

import pytest

LAPTOP, PHONE = {"width": 1366, "height": 700}, {"width": 375, "height": 700}
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)


@contextmanager
def watched_page(address):
    sync_api = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (program := next(found, None)):
        pytest.skip("Chromium is not on PATH")
    errors, requests = [], []
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET.split())
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(120_000)
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        browser.close()
    assert errors == []
    assert requests
    assert [url for url in requests if not url.startswith((address, "data:"))] == []


def fits(page):
    """Whether the page needs no sideways scrolling."""
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
