"""A short game in a second browser."""

from tests.support.browser import WAIT_MS, firefox
from tests.support.served import PASSWORD

# Firefox cannot be told to emulate these.
AS_IT_IS = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")


def test_a_newcomer_signs_up_builds_and_reads_the_map_in_firefox(server):
    with firefox() as browser:
        page, errors = browser.new_page(**AS_IT_IS), []
        page.set_default_timeout(WAIT_MS)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(f"{server.address}/?world=main#join")
        page.get_by_label("Name").fill("Fox")
        page.get_by_label("Password").fill(PASSWORD)
        for name in ("Found my village", "I have kept it", "Build level 1"):
            page.get_by_role("button", name=name, exact=True).click()
        page.get_by_text("Done in").wait_for()
        page.locator("a.place").click()
        assert "Fox" in page.locator(".cell").inner_text()
        browser.close()
    assert errors == []
