"""The machine's own Chromium, and pages in it that note every error."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 780}
# The size of a test that names none.
USUAL = PHONE if os.environ.get("MIDGARD_BROWSER_SIZE") == "phone" else DESKTOP
WAIT_MS = int(os.environ.get("MIDGARD_BROWSER_WAIT_MS", "60000"))


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, or fails in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("MIDGARD_REQUIRE_BROWSER") else pytest.skip
        give_up(f"There is no {names[0]} on PATH (on Debian: apt install {names[0]}).")
    return path


@contextmanager
def chromium():
    """Without its window and menus, Chromium plays the same tests in half the time."""
    path = program("chromium-headless-shell", "chromium", "chromium-browser")
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class Tab:
    """A visitor with a browser of their own. `errors` has the console's, and uncaught ones."""

    def __init__(self, browser, address, size=USUAL, token=None, world=None, **options):
        stored = [{"name": "token", "value": token}] if token else []
        self.context = browser.new_context(
            base_url=address,
            viewport=size,
            reduced_motion="reduce",
            storage_state={"origins": [{"origin": address, "localStorage": stored}]},
            **options,
        )
        self.context.set_default_timeout(WAIT_MS)
        self.page = self.context.new_page()
        self.stage = self.page.locator("#stage")
        self.dialog = self.page.get_by_role("dialog")
        self.errors = []
        self._home = f"/?world={world}" if world else "/"
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def go(self, screen):
        self.page.goto(f"{self._home}#{screen}")
        expect(self.page.locator(f"#{screen.partition('?')[0]}-screen")).to_be_visible()

    def button(self, name, within=None):
        return (within or self.stage).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        """A control ignores presses while it is busy, and its result may show before that ends."""
        button = self.button(name, within)
        expect(button.locator("xpath=ancestor-or-self::*[@aria-busy]")).to_have_count(0)
        button.click()

    def follow(self, name, within=None):
        (within or self.stage).get_by_role("link", name=name, exact=True).click()

    def line(self, text):
        """The item of a list that has this text."""
        return self.stage.get_by_role("listitem").filter(has_text=text)

    def fill(self, within=None, **values):
        """Types into the fields with these labels, in which `_` stands for a space."""
        for label, value in values.items():
            field = (within or self.stage).get_by_label(label.replace("_", " "), exact=True)
            field.filter(visible=True).fill(str(value))

    def choose(self, label, **option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(**option)

    def answer(self, name, says="", **values):
        """Reads the open question, fills in its fields, and presses one of its buttons."""
        expect(self.dialog).to_contain_text(says)
        self.fill(self.dialog, **values)
        self.press(name, self.dialog)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def was_refused(self, *statuses):
        """The browser logs each refusal as an error. These are expected."""
        logged = [error for error in self.errors if "the server responded with a status" in error]
        assert {int(error.split("status of ")[1][:3]) for error in logged} == {*statuses}
        self.errors[:] = [error for error in self.errors if error not in logged]
