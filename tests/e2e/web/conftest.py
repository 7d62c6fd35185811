import time
from functools import cache

import pytest

from tests.support.browser import USUAL, WAIT_MS, Tab, chromium
from tests.support.served import Served, Site
from tests.support.web_kit import admin


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Its world `main` plays `saga`. Tests share it, and each makes players of its own."""
    with Served(tmp_path_factory.mktemp("web"), "--ruleset", "saga") as served:
        yield served


@pytest.fixture(scope="package")
def world(server):
    """Gives a further world by its name, and makes it with these options if it is new."""

    @cache
    def site_of(name, *options):
        admin(server, "create", name, "--seed", 1, "--clock", "manual", *options)
        deadline = time.monotonic() + WAIT_MS / 1_000
        while not server.http.get("/readyz", params={"world": name}).is_success:
            assert time.monotonic() < deadline
        return Site(server.address, name)

    return site_of


@pytest.fixture
def visit(browser, server):
    """Opens a tab, as a user or as nobody. No tab may end with an error in its console."""
    tabs = []

    def open_tab(user=None, size=USUAL, site=None, **options):
        name = (site or (user.site if user else server)).world.rpartition("/")[2]
        tabs.append(Tab(browser, server.address, size, user and user.token, name, **options))
        return tabs[-1]

    yield open_tab
    errors = [error for tab in tabs for error in tab.errors]
    for tab in tabs:
        tab.context.close()
    assert errors == []
