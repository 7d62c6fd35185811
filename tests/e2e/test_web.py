"""The game, played in a real browser against a real server."""

import re
from itertools import count

import pytest
from playwright.sync_api import Error, expect

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.browser import DESKTOP, PHONE, Tab, chromium
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served, User

MARKUP = "<img src=x onerror=alert(1)>"
BUILDINGS = ("great_hall", "barracks", "stable", "workshop", "residence", "market")
FIELDS = ("woodcutter", "clay_pit", "iron_mine", "farm")
_names = (f"Viking {number}" for number in count())


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("web")) as served:
        yield served


@pytest.fixture
def visit(browser, server):
    """Opens a tab, as a user or as nobody. No tab may end with an error in its console."""
    tabs = []

    def open_tab(user=None, size=DESKTOP):
        tabs.append(Tab(browser, server.address, size, user and user.token))
        return tabs[-1]

    yield open_tab
    errors = [error for tab in tabs for error in tab.errors]
    for tab in tabs:
        tab.context.close()
    assert errors == []


def chieftain(server, name=None):
    """A player who can fight, trade and found a hold, and whom others may attack."""
    user = server.player(name or next(_names))
    for building in (*BUILDINGS, *FIELDS):
        server.operator.send("set_building", village=user.village, building=building, level=10)
    server.operator.send("grant_units", village=user.village, units={"bondi": 200})
    user.cell = {axis: village_of(user)[axis] for axis in "xy"}
    return user


def village_of(user):
    return user.view(f"/villages/{user.village}")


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


def test_a_newcomer_signs_up_builds_raids_and_reads_the_report(server, visit):
    tab = visit()
    tab.page.goto("/")
    expect(tab.stage.locator("canvas")).to_be_visible()
    tab.stage.get_by_role("link", name="Claim your land").click()
    tab.fill(Name="Sigrid", Password=PASSWORD)
    tab.press("Found my village")

    tab.press("Farm B, level 0")
    tab.press("Build level 1")
    tab.sees("Done in 0:02:26")
    server.operator.send("advance_clock", ms=HOUR_MS)
    expect(tab.stage.get_by_role("button", name="Farm B, level 1")).to_be_visible()

    sigrid = User(server, tab.page.evaluate("localStorage.token"))
    (home,) = sigrid.view("/me")["villages"]
    server.operator.send("grant_units", village=home["id"], units={"bondi": 300})
    cells = sigrid.view("/map", x=home["x"], y=home["y"], radius=6)["cells"]
    oasis = next(cell for cell in cells if cell["kind"] == "oasis")
    tab.go("map")
    canvas = tab.stage.locator("canvas")
    for key, steps in (("Right", oasis["x"] - home["x"]), ("Up", oasis["y"] - home["y"])):
        for _ in range(abs(steps)):
            canvas.press("Arrow" + (key if steps > 0 else {"Right": "Left", "Up": "Down"}[key]))
    canvas.press("Enter")
    tab.stage.get_by_role("link", name="Raid").click()
    tab.press("All 300")
    tab.sees("The attackers win.")
    promised = tab.stage.get_by_role("row", name="Bondi").inner_text()
    route = {"from": [home["x"], home["y"]], "to": [oasis["x"], oasis["y"]]}
    travel = sigrid.post({"type": "travel", "units": {"bondi": 1}, **route}, path="/quotes").json()
    minutes, seconds = divmod(-(-travel["duration_ms"] // 1000), 60)
    tab.sees(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    tab.press("Send: Raid")
    tab.sees("Raid to")

    server.operator.send("advance_clock", ms=travel["duration_ms"])
    tab.page.get_by_role("link", name="New reports").click()
    tab.stage.get_by_text("Victory").click()
    assert tab.stage.get_by_role("row", name="Bondi").inner_text() == promised
    loot = sigrid.view("/reports")["reports"][0]["event"]["loot"]
    tab.sees(f"{loot['wood']} wood")

    tab.page.get_by_role("button", name="Log out").click()
    tab.fill(Name="Sigrid", Password=PASSWORD)
    tab.press("Enter the hall")
    tab.sees("Victory")


def test_a_hold_shows_where_to_build_and_why_a_bounty_is_declined(server, visit):
    user = chieftain(server)
    tab = visit(user)
    tab.go("hold")
    tab.press("Found a hold")
    tab.press("Barracks 150")
    canvas, hint = tab.stage.locator("canvas"), tab.stage.locator(".hint")
    canvas.press("ArrowRight")
    expect(hint).to_contain_text("of the castle's middle")
    expect(hint).to_have_attribute("data-valid", "false")

    path = f"/holds/{user.view('/holds')['holds'][0]['id']}"
    sites = ({"x": x, "y": 80} for x in range(92, 108))
    site = next(
        at for at in sites if user.view(f"{path}/placement", kind="barracks", **at)["valid"]
    )
    for _ in range(site["x"] - 81):
        canvas.press("ArrowRight")
    expect(hint).to_have_attribute("data-valid", "true")
    canvas.press("Enter")
    tab.sees("850 gold")
    server.operator.send("step_hold", hold=user.view(path)["id"], ticks=20)
    tab.sees("Warrior 1")

    tab.fill(Reward_in_gold=1)
    tab.press("Explore")
    for _ in range(7):
        canvas.press("Shift+ArrowUp")
    canvas.press("Enter")
    tab.sees("849 gold")
    tab.sees("declines, too far")
    (bounty,) = user.view(path)["picture"]["bounties"]
    assert (bounty["kind"], bounty["x"], bounty["y"]) == ("explore", site["x"], 10)


def test_markup_stays_text_on_every_screen_and_fits_a_phone(server, visit):
    user, foe = chieftain(server, MARKUP), chieftain(server, f"{MARKUP}!")
    user.send("rename_village", village=user.village, name=MARKUP)
    user.send("found_alliance", name=MARKUP, tag="IMG")
    user.send("describe_alliance", description=MARKUP)
    foe.send("found_alliance", name=f"{MARKUP}!", tag="FOE")
    user.send("declare_war", alliance=foe.view("/membership")["alliance"]["id"])
    foe.send("make_offer", village=foe.village, gives={"wood": 100}, wants={"iron": 100})
    server.operator.send("advance_clock", ms=3 * DAY_MS)
    foe.send("attack", village=foe.village, units={"bondi": 1}, **user.cell)
    user.send("attack", village=user.village, units={"bondi": 1}, **foe.cell)

    tab = visit(user, PHONE)

    def shows_markup_as_text():
        expect(tab.stage.get_by_text(MARKUP).filter(visible=True).first).to_be_visible()
        assert tab.page.locator("img").count() == 0
        assert tab.stage.evaluate("stage => stage.scrollWidth - stage.clientWidth") == 0

    at = "x={x}&y={y}".format(**foe.cell)
    alliance = [f"alliance?tab={name}" for name in ("Members", "Diplomacy", "Plans", "Hall")]
    screens = ["village", "market", f"map?{at}", f"send?{at}", "marches", "reports", "rankings"]
    for screen in [*screens, "rankings?board=alliance_population", *alliance]:
        tab.go(screen)
        shows_markup_as_text()
    tab.sees("1 attack incoming")

    tab.fill(Message=f"Hail, {MARKUP}", Notice=f"Mark {MARKUP}")
    tab.press("Say")
    tab.sees(f"Hail, {MARKUP}")
    tab.press("Post")
    tab.sees(f"Mark {MARKUP}")
    shows_markup_as_text()

    tab.go("sql")
    tab.fill(Token=OPERATOR_TOKEN)
    tab.press("Unlock")
    tab.stage.get_by_role("button", name="strongest army").click()
    shows_markup_as_text()
    tab.go("health")
    tab.sees("Commands and views work.")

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
    with tab.page.expect_response("**/commands"):
        tab.stage.get_by_label("Bondi to train").press("Enter")
    tab.sees("2 Bondi")
    assert [batch["left"] for batch in village_of(user)["training_queue"]] == [2]
    assert "ERR_FAILED" in tab.errors.pop()

    with tab.page.expect_response("**/stream-tickets"):
        sockets[0][0].close(code=4503)
    server.operator.send("advance_clock", ms=HOUR_MS)
    tab.sees("202 Bondi")
    expect(tab.stage.get_by_label("Berserker to train")).to_have_value("12")

    tab.stage.get_by_label("Berserker to train").press("Enter")
    refusal = user.post(
        {"type": "train_units", "village": user.village, "unit": "berserker", "count": 12}
    )
    assert refusal.json()["code"] == "not_enough_resources"
    tab.sees("The village is short of")
    assert "409" in tab.errors.pop()


def test_the_slider_shows_the_map_as_it_was(server, visit):
    server.operator.send("advance_clock", ms=HOUR_MS)
    latecomer = chieftain(server, "Latecomer")
    tab = visit()
    tab.go("map?x={x}&y={y}".format(**latecomer.cell))
    tab.sees("Latecomer")
    tab.stage.get_by_role("slider").press("Home")
    tab.sees("Wilderness")
    tab.sees("Day 0, 00:00")
    tab.press("Now")
    tab.sees("Latecomer")


def test_a_player_trades_and_runs_an_alliance(server, visit):
    user, friend = chieftain(server), chieftain(server, "Gudrun")
    friend.send("make_offer", village=friend.village, gives={"clay": 321}, wants={"iron": 200})
    tab = visit(user)
    tab.go("market")
    tab.stage.get_by_role("listitem").filter(has_text="321").get_by_role("button").click()
    tab.sees("19 of 20 merchants free")
    tab.fill(I_give=100, I_want=150)
    tab.press("Offer")
    tab.sees("18 of 20 merchants free")
    tab.fill(X=friend.cell["x"], Y=friend.cell["y"], Wood=10)
    tab.press("Send goods")
    tab.sees("17 of 20 merchants free")

    tab.go("alliance")
    tab.fill(Alliance_name="Sea Wolves", Tag="SEA")
    tab.press("Found the alliance")
    tab.stage.get_by_role("link", name="Members").click()
    tab.fill(**{"Player's name": "gudrun"})
    tab.press("Invite")
    tab.sees("Invited")
    (alliance,) = friend.view("/membership")["invitations"]
    friend.send("accept_invitation", alliance=alliance["id"])
    tab.stage.get_by_label("Role").select_option("thane")
    tab.sees("Thane · population")

    tab.stage.get_by_role("link", name="Hall").click()
    tab.sees("The hall is silent")
    friend.post({"text": "To the ships!"}, path=f"/alliances/{alliance['id']}/chat")
    tab.sees("To the ships!")

    x, y, _ = user.view("/atlas")["npc_villages"][0]
    tab.stage.get_by_role("link", name="Plans").click()
    tab.fill(X=x, Y=y, Arrive_on_day=20, At_game_time="06:30:15")
    for village in tab.stage.get_by_role("checkbox").all():
        village.check()
    tab.press("Make the plan")
    tab.press("Order my march")
    tab.sees("arrives on Day 20, 06:30")
    (march,) = user.view("/timed-marches")["marches"]
    assert march["arrives_ms"] == 20 * DAY_MS + 6 * HOUR_MS + (30 * 60 + 15) * 1_000
