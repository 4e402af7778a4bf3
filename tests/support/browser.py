"""The system's Chromium, driven by Playwright, which downloads no browser."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from headwater.server.page import STATIC

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)


@contextmanager
def chromium():
    path = os.environ.get("HEADWATER_TEST_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    if path is None:
        give_up("Chromium is not installed; HEADWATER_TEST_CHROMIUM names one that is not on PATH")
    if not (STATIC / "index.html").exists():
        give_up("the web app is not built; run `make web`")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_OFFLINE)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, url, **options):
    """A page that fails its test on a script error, a breach of the content policy or a foreign request."""
    context = browser.new_context(base_url=url, viewport={"width": 1440, "height": 900}, **options)
    context.set_default_timeout(15_000)
    page = context.new_page()
    faults = []

    def on_console(message):
        # A refusal by the API is the page's to show, and tests cause some on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    try:
        yield page
    finally:
        context.close()
    assert faults == []
