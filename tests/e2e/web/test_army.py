"""Forecasts, every mission, and the alarms and reports that follow."""

from math import dist

import pytest
from playwright.sync_api import expect

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.web_kit import (
    at,
    build,
    cell_of,
    chieftain,
    found_alliance,
    land,
    outlast_shields,
    outpost,
    village_of,
    wait,
)


def send(tab, mission, cell, **units):
    """Fills in the form, and leaves it to be sent."""
    tab.go(f"send?mission={mission}&{at(cell)}")
    tab.fill(tab.stage.locator(".card").first, **units)


def outcome_in(part):
    """Both sides' tables and the loot, as a forecast or a report shows them."""
    loot = part.locator("dt:text-is('Loot') + dd").inner_text()
    return part.locator(".force tbody").all_inner_texts(), loot


@pytest.mark.parametrize("ruleset", ["midgard", "classic", "saga"])
def test_the_forecast_equals_the_battle_between_unequal_players(ruleset, server, world, visit):
    site = server if ruleset == "saga" else world(ruleset, "--ruleset", ruleset)
    large, small = chieftain(site, bondi=300, raven=5), chieftain(site, skjaldmaer=25)
    for _ in range(2):
        build(site, outpost(site, large, large.cell)["id"], barracks=10, stable=10, workshop=10)
    build(site, small.village, wall=3, **({"cellar": 7} if ruleset == "saga" else {}))
    build(site, small.village, warehouse=2)
    outlast_shields(site)  # By then its stores are full, and stay so.
    large.send("scout", village=large.village, units={"raven": 5}, **small.cell)
    land(large)

    tab = visit(large)
    tab.go("reports")
    tab.stage.get_by_text("Your ravens saw into").click()
    expect(tab.stage).to_contain_text(small.name)
    tab.follow("Raid")
    tab.fill(tab.stage.locator(".card").first, Bondi=150)
    tab.sees("morale cuts your attack")
    expect(tab.stage.get_by_role("row", name="Bondi 150")).to_be_visible()
    tab.sees("This uses today's populations")
    promised = outcome_in(tab.stage)
    tab.press("Send: Raid")
    tab.sees("Raid to")
    land(large)
    tab.go("reports")
    tab.stage.get_by_text("Victory").click()
    assert outcome_in(tab.stage.locator("details[open]")) == promised
    assert "wood" in promised[1]


def test_a_forecast_counts_a_free_villages_guard_and_never_an_unknown_one(server, visit):
    user, other = chieftain(server), chieftain(server)
    npcs = [(x, y) for x, y, _ in user.view("/atlas")["npc_villages"] if 100 < abs(x) < 110]
    free = next({"x": x, "y": y} for x, y in npcs if x * x + y * y < 120**2)
    tab = visit(user)
    send(tab, "attack", free, Bondi=20)
    tab.sees("usual guard of a free village of tier 5")
    tab.sees("The defenders hold.")
    expect(tab.stage).not_to_contain_text("today's populations")
    expect(tab.stage.get_by_role("row", name="Skjaldmaer 100")).to_be_visible()

    day = user.view("")["now_ms"] // DAY_MS + 9
    tab.stage.get_by_text("Arrive at a set time").click()
    tab.fill(Arrive_on_day=day, At_game_time="06:30:15")
    tab.stage.get_by_label("Leave even if").check()
    tab.sees(f"Day {day}, 06:30")
    tab.press("Send: Attack")
    tab.answer("March", says="The forecast is a defeat.")
    tab.sees(f"arrives on Day {day}, 06:30")
    assert user.view("/timed-marches")["marches"][0]["command"]["allow_fewer"]
    tab.press("Call off")
    tab.sees("The march is called off")

    send(tab, "attack", other.cell, Bondi=20)
    tab.sees("The defenders are unknown")
    tab.sees("A beginner's shield covers it")
    expect(tab.stage.locator(".verdict")).to_have_count(0)


def test_a_siege_is_sent_again_at_the_same_building_and_a_conquest_follows(server, visit):
    user = chieftain(server, bondi=100, catapult=20, chieftain=6, raven=1)
    victim = chieftain(server)
    prize = outpost(server, victim, user.cell)
    build(server, prize["id"], residence=1, wall=2)
    tab, victims = visit(user), visit(victim)
    victims.go("overview")
    send(tab, "siege", prize, Bondi=50, Catapult=10)
    tab.choose("Aim at", value="residence")
    tab.press("Send: Siege")
    tab.answer("End the shield and march", says="Give up your shield?")
    victims.sees("1 attack incoming")
    victims.sees("1 attack on the village")
    land(user)
    victims.sees("was battered down to level 0")

    tab.go("reports")
    tab.stage.get_by_text("Victory").click()
    tab.sees("Residence fell from level 1 to 0")
    tab.sees("its wall fought alone")
    tab.follow("Send again")
    expect(tab.stage.get_by_label("Aim at")).to_have_value("residence")
    tab.press("Send: Siege")
    tab.sees("Aimed at: Residence")
    land(user)
    tab.go("reports")
    tab.stage.get_by_text("Victory").first.click()
    tab.sees("No residence stood there to be hit")

    send(tab, "scout", prize, Raven=1)
    tab.press("Send: Scout")
    tab.press("Recall")
    tab.sees("The march is home in")
    tab.go(f"map?{at(prize)}")
    tab.follow("Conquer")
    tab.fill(tab.stage.locator(".card").first, Chieftain=6)  # The wall kills one.
    tab.press("Send: Conquer")
    tab.sees("Conquer to")
    land(user)
    tab.sees("is now yours")
    tab.go(f"village?village={prize['id']}")
    tab.sees("25 of 100")


def test_a_conquest_is_questioned_while_a_scouted_residence_stands(server, visit):
    user, victim = chieftain(server, bondi=100, chieftain=1, raven=1), chieftain(server)
    prize = outpost(server, victim, user.cell)
    build(server, prize["id"], residence=1)
    user.send("scout", village=user.village, units={"raven": 1}, **cell_of(prize))
    land(user)
    tab = visit(user)
    send(tab, "conquer", prize, Bondi=100, Chieftain=1)
    tab.sees("but none while a residence stands")
    tab.press("Send: Conquer")
    tab.answer("Go back", says="Your ravens saw a residence there")
    assert all(march["mission"] == "scout" for march in user.view("/marches")["marches"])


def test_attacks_on_settlers_and_on_any_villages_oasis_raise_the_alarm(server, visit):
    user = chieftain(server, bondi=300, settler=3)
    build(server, user.village, warehouse=10, granary=10)
    foe = chieftain(server)
    camp = outpost(server, foe, user.cell)
    server.operator.send("grant_units", village=camp["id"], units={"ulfhednar": 2})
    cells = user.view("/map", **user.cell, radius=9)["cells"]
    cells.sort(key=lambda cell: dist(cell_of(cell).values(), user.cell.values()))
    oasis = next(cell for cell in cells if cell["kind"] == "oasis" and "player_id" not in cell)
    holder = outpost(server, user, oasis)
    build(server, holder["id"], great_hall=5, farm=10)
    build(server, user.village, great_hall=4)  # so that the oasis goes to the other village
    tab = visit(user)
    send(tab, "claim_oasis", oasis, Bondi=250)
    tab.press("Send: Claim oasis")
    tab.sees("Claim oasis to")
    land(user)
    tab.sees("now belongs to")
    send(tab, "reinforce", oasis, Bondi=10)
    tab.press("Send: Reinforce")
    tab.sees("Reinforce to")
    land(user)
    foe.send("raid", village=camp["id"], units={"ulfhednar": 1}, **cell_of(oasis))
    tab.sees("on the oasis of")
    tab.go("overview")
    tab.sees("1 attack on an oasis")
    expect(tab.stage).not_to_contain_text("on the village")
    tab.go("marches")
    tab.press("Bring home")
    tab.sees("The march arrives home")

    build(server, user.village, great_hall=10)
    site = next(
        cell for cell in reversed(cells) if cell["kind"] == "empty" and not cell["reserved"]
    )
    send(tab, "found_village", site, Settler=3)
    tab.press("Send: Found village")
    tab.sees("Found village to")
    foes = visit(foe)
    foes.go(f"marches?village={camp['id']}")
    foes.follow("Intercept", foes.line(user.name).filter(has_text="Found village"))
    foes.press("All 1")
    foes.sees("Meets them near")
    promised = foes.stage.locator("dt:text-is('Travel time') + dd").inner_text()
    foes.press("Send: Intercept")
    expect(foes.line("Intercept to")).to_contain_text(promised)
    tab.sees("2 attacks incoming")
    tab.sees("on the settlers of")
    tab.go("overview")
    tab.sees("1 attack on settlers")

    tab.go(f"village?village={holder['id']}")
    tab.press("Release")
    tab.answer("Release", says="loses its bonus")
    tab.sees("The oasis is wild again")


def test_a_late_answer_does_not_pull_the_player_from_another_screen(server, visit):
    user = chieftain(server)
    tab, held = visit(user), []
    send(tab, "reinforce", outpost(server, user, user.cell), Bondi=10)
    tab.page.route("**/commands", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/commands"):
        tab.press("Send: Reinforce")
    tab.go("reports")
    held[0].continue_()
    tab.sees("The march arrives")
    assert tab.page.evaluate("location.hash") == "#reports"


def test_dismissed_guests_march_home(server, visit):
    host, friend = chieftain(server), chieftain(server)
    found_alliance(host, friend)
    friend.send("reinforce", village=friend.village, units={"bondi": 30}, **host.cell)
    land(friend)
    tab = visit(host)
    tab.go("marches")
    tab.press("Dismiss", tab.line(f"Guests from {friend.name}"))
    tab.answer("Dismiss", says="Send 30 bondi home?")
    tab.sees("Your guests are on their way home")
    tab.sees("you have no guests")
    (march,) = friend.view("/marches")["marches"]
    assert (march["returning"], march["units"]) == (True, {"bondi": 30})


def test_a_farm_list_is_made_from_the_map_sent_and_deleted(server, visit):
    user = chieftain(server)
    cells = user.view("/map", **user.cell, radius=12)["cells"]
    first, second = [c for c in cells if c["kind"] == "oasis" and "player_id" not in c][:2]
    tab = visit(user)
    tab.go(f"map?{at(first)}")
    tab.follow("Farm list")
    tab.fill(Bondi=150)
    tab.press("Save the target")
    tab.sees("150 Bondi")
    tab.fill(X=user.cell["x"], Y=user.cell["y"])
    tab.press("Save the target")
    tab.sees("That is your own")
    tab.fill(X=second["x"], Y=second["y"], Bondi=100)
    tab.press("Save the target")
    tab.sees("100 Bondi")
    tab.press("Send the raids")
    tab.sees("1 raid set out, and 1 target was skipped")
    expect(tab.line("100 Bondi")).to_contain_text("Too few of those units are at home")
    land(user)
    expect(tab.line("150 Bondi")).to_contain_text("Won on")
    tab.press("Remove", tab.line("100 Bondi"))
    expect(tab.line("100 Bondi")).to_be_hidden()
    tab.press("Delete")
    tab.answer("Delete", says="1 target")
    tab.sees("The list is deleted")
    assert user.view("/farm-lists")["lists"] == []


def test_everyone_sees_who_holds_yggdrasil_and_then_how_the_round_ended(world, visit):
    site = world("ending", "--ruleset", "saga")
    wait(site, 90 * DAY_MS)
    user = chieftain(site)
    camp = outpost(site, user, {"x": 0, "y": 0})
    build(site, camp["id"], farm=10)
    site.operator.send("grant_units", village=camp["id"], units={"ulfhednar": 20_000})
    tab = visit(user)
    tab.go(f"map?village={camp['id']}&x=0&y=0")
    tab.follow("Attack")
    tab.press("All 20,000")
    tab.sees("The attackers win.")
    tab.press("Send: Attack")
    tab.answer("End the shield and march")
    tab.sees("Attack to")
    land(user)
    tab.sees("holds Yggdrasil, and wins in 3\xa0days")
    assert village_of(user, camp["id"])["garrisons"]

    wait(site, HOUR_MS // 60)
    site.operator.send("end_round", winner=user.id)
    tab.page.get_by_role("link", name="has won the round").click()
    tab.sees(f"ending: {user.name} won.")
