"""A short game in a second browser."""

from tests.support.firefox import firefox
from tests.support.served import PASSWORD


def test_a_newcomer_signs_up_builds_and_reads_the_map_in_firefox(server, tmp_path):
    with firefox(tmp_path) as window:
        window.go(f"{server.address}/?world=main#join")
        window.type("[name=name]", "Fox")
        window.type("[name=password]", PASSWORD)
        for label in ("Found my village", "I have kept it", "Build level 1"):
            window.click("button", label)
        window.find("li", "Done in")
        window.click("a.place")
        window.find(".cell", "Fox")
    assert window.errors == []
