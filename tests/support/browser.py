"""The machine's own Chromium, and pages in it that note every error."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 780}
WAIT_MS = int(os.environ.get("MIDGARD_BROWSER_WAIT_MS", 60_000))


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("MIDGARD_REQUIRE_BROWSER") else pytest.skip
        give_up("There is no chromium on PATH (on Debian: apt install chromium).")
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class Tab:
    """A visitor with a browser of their own. `errors` has the console's, and uncaught ones."""

    def __init__(self, browser, address, size=DESKTOP, token=None):
        stored = [{"name": "token", "value": token}] if token else []
        self.context = browser.new_context(
            base_url=address,
            viewport=size,
            reduced_motion="reduce",
            storage_state={"origins": [{"origin": address, "localStorage": stored}]},
        )
        self.context.set_default_timeout(WAIT_MS)
        self.page = self.context.new_page()
        self.stage = self.page.locator("#stage")
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def go(self, screen):
        self.page.goto(f"/#{screen}")
        expect(self.page.locator(f"#{screen.partition('?')[0]}-screen")).to_be_visible()

    def press(self, name):
        self.stage.get_by_role("button", name=name, exact=True).click()

    def fill(self, **values):
        """Types into the fields with these labels, in which `_` stands for a space."""
        for label, value in values.items():
            field = self.stage.get_by_label(label.replace("_", " "), exact=True)
            field.filter(visible=True).fill(str(value))

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
