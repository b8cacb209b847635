"""Pages in real Chromium, which must log no error and ask for nothing but their own address."""

import shutil
from contextlib import contextmanager
from threading import Thread

import pytest

from holdemml.pipeline.web.serving import listen, server_for

LAPTOP, PHONE = {"width": 1366, "height": 700}, {"width": 375, "height": 700}
SMALL_PHONE, PHONE_ON_ITS_SIDE = {"width": 375, "height": 553}, {"width": 667, "height": 331}
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)


@contextmanager
def chromium():
    """While it is open this thread has a running event loop, so `asyncio.run` cannot be used."""
    sync_api = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (program := next(found, None)):
        pytest.skip("Chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET.split())
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, address, expected=None):
    """`expected` is the text of console messages that the test causes on purpose."""
    errors, requests = [], []
    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(120_000)
        context.on("console", lambda message: errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("request", lambda request: requests.append(request.url))
        yield context.new_page()
    assert [text for text in errors if not (expected and expected in text)] == []
    assert requests
    assert [url for url in requests if not url.startswith((address, "data:"))] == []


@contextmanager
def served(app):
    """The address of an application on loopback."""
    with listen(0) as listener:
        server = server_for(app)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def fits(page):
    """Whether the page needs no sideways scrolling."""
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
