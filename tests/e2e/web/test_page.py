"""What holds on every screen: its policy, text as text, accessibility, and lost connections."""

import re
import subprocess

import pytest
from playwright.sync_api import Error, expect

from midgard_contracts.values import HOUR_MS
from tests.support.browser import PHONE, program
from tests.support.served import OPERATOR_TOKEN
from tests.support.web_kit import (
    at,
    chieftain,
    land,
    outlast_shields,
    village_of,
    wait,
)

MARKUP = "<img src=x onerror=alert(1)>"
AXE = "axe-core@4.14.1"
FAULTS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}"""


@pytest.fixture
def axe(tmp_path):
    install = ["install", "--no-save", "--no-audit", "--prefer-offline", "--prefix", tmp_path, AXE]
    subprocess.run([program("npm"), *install], check=True, capture_output=True)
    return (tmp_path / "node_modules/axe-core/axe.min.js").read_text()


def test_the_page_has_a_strict_policy_and_serves_only_its_own_files(server):
    page = server.http.get("/")
    policy = page.headers["content-security-policy"]
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src 'none'" in policy
    assert "require-trusted-types-for 'script'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)

    unchanged = server.http.get("/", headers={"If-None-Match": page.headers["etag"]})
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    for path in ("/web/missing.js", "/web/%2e%2e/page.py", "/web/"):
        assert server.http.get(path).json()["code"] == "not_found"
    assert "POST /v1/accounts" in server.http.get("/v1").json()["routes"]


def test_every_screen_keeps_markup_as_text_fits_a_phone_and_is_accessible(server, visit, axe):
    user, foe = chieftain(server, MARKUP), chieftain(server, f"{MARKUP}!")
    user.send("rename_village", village=user.village, name=MARKUP)
    user.send("found_alliance", name=MARKUP, tag="IMG")
    user.send("describe_alliance", description=MARKUP)
    foe.send("found_alliance", name=f"{MARKUP}!", tag="FOE")
    own, other = (each.view("/membership")["alliance"]["id"] for each in (user, foe))
    user.send("declare_war", alliance=other)
    foe.send("make_offer", village=foe.village, gives={"wood": 100}, wants={"iron": 100})
    outlast_shields(server)
    user.send("raid", village=user.village, units={"bondi": 1}, **foe.cell)
    land(user)
    foe.send("attack", village=foe.village, units={"bondi": 1}, **user.cell)
    targets = [{**foe.cell, "units": {"bondi": 1}}]
    user.send("save_farm_list", village=user.village, name=MARKUP, targets=targets)
    user.send("found_hold", village=user.village)
    for path in ("chat", "notices"):
        user.post({"text": MARKUP}, path=f"/alliances/{own}/{path}").raise_for_status()
    foe.post({"to": user.id, "subject": MARKUP, "text": MARKUP}, path="/mail").raise_for_status()
    complaint = {"player": foe.id, "about": "name", "text": MARKUP}
    user.post(complaint, path="/complaints").raise_for_status()
    news = server.operator.post({"text": MARKUP}, path="/announcements").json()
    tab, faults = visit(user, PHONE), {}

    def check(screen, text=MARKUP):
        tab.go(screen)
        expect(tab.stage.get_by_text(text).filter(visible=True).first).to_be_visible()
        assert tab.page.locator("img").count() == 0
        assert tab.stage.evaluate("stage => stage.scrollWidth - stage.clientWidth") == 0, screen
        faults[screen] = tab.page.evaluate(FAULTS)

    tab.context.add_init_script(axe)
    for screen in (
        *("village", "market", "overview", "marches", "farms", "reports", "mail", "news"),
        *(f"map?{at(foe.cell)}", f"send?{at(foe.cell)}", f"player?id={foe.id}", "search?q=img"),
        *(f"alliance?tab={name}" for name in ("Members", "Diplomacy", "Plans", "Hall")),
        *(f"rankings?find={user.id}", "account"),
    ):
        check(screen)
    plain = {"training": "At home", "simulator": "Outcome", "hold": "Raze 4", "help": "Battles"}
    for screen, text in (plain | {"units": "Bondi", "rounds": "Worlds"}).items():
        check(screen, text)
    tab.go("sql")
    tab.fill(Token=OPERATOR_TOKEN)
    tab.press("Unlock")
    tab.sees("Cookbook")
    for screen in ("complaints", f"moderate?id={foe.id}", "announce"):
        check(screen)
    for screen, text in {"sql": "Cookbook", "round": "Joining", "record": "Set building"}.items():
        check(screen, text)
    server.http.delete(
        f"{server.world}/announcements/{news['id']}", headers=server.operator.headers
    )
    assert {screen: found for screen, found in faults.items() if found} == {}

    # Were a script of ours to slip, the browser would still refuse.
    with tab.page.expect_console_message(), pytest.raises(Error, match="TrustedHTML"):
        tab.page.evaluate("markup => { document.body.innerHTML = markup }", MARKUP)
    assert "TrustedHTML" in tab.errors.pop()


def test_a_lost_answer_and_a_broken_stream_cost_nothing(server, visit):
    user = chieftain(server)
    tab = visit(user)
    sockets = []
    tab.page.route_web_socket(
        re.compile("/stream"), lambda socket: sockets.append((socket, socket.connect_to_server()))
    )
    tab.go("training")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    tab.page.route("**/commands", lose_the_answer, times=1)
    tab.fill(Bondi_to_train=2, Berserker_to_train=12)
    tab.sees("For 12:")
    with tab.page.expect_response("**/commands"):
        tab.stage.get_by_label("Bondi to train").press("Enter")
    tab.sees("2 bondi will be trained. It took 190 wood, 150 clay, 80 iron and 60 wheat.")
    assert [batch["left"] for batch in village_of(user)["training_queue"]] == [2]
    assert "ERR_FAILED" in tab.errors.pop()

    with tab.page.expect_response("**/stream-tickets"):
        sockets[0][0].close(code=4503)
    wait(server, HOUR_MS)
    tab.sees("202 Bondi")
    berserkers = tab.stage.get_by_label("Berserker to train")
    berserkers.press("Enter")
    tab.sees(f"The village is short of {1_800 - village_of(user)['stock']['wood']} wood")
    expect(berserkers).to_have_value("12")
    tab.was_refused(409)


def test_a_strangers_settlers_make_no_tab_read_its_views_again(server, visit):
    user, stranger = chieftain(server), chieftain(server, settler=3)
    for store in ("warehouse", "granary"):
        server.operator.send("set_building", village=stranger.village, building=store, level=10)
    tab, frames = visit(user), []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    with tab.page.expect_websocket() as opened:
        tab.go("village")
    if not frames:
        opened.value.wait_for_event("framereceived")
    x, y = next(
        (cell["x"], cell["y"])
        for cell in server.public.view("/map", **stranger.cell)["cells"]
        if cell["kind"] == "empty" and not cell["reserved"]
    )
    stranger.send("found_village", village=stranger.village, x=x, y=y, units={"settler": 3})
    server.operator.send("set_building", village=user.village, building="wall", level=1)
    tab.sees("Wall now stands at level 1")
    assert "building_changed" in "".join(frames)
    assert "march_started" not in "".join(frames)
