"""A hold, from its founding to each of its endings."""

from math import atan2, dist, pi

import msgspec
from playwright.sync_api import expect

from midgard_contracts.ruleset.files import ruleset_from
from tests.support.browser import PHONE
from tests.support.easy_hold import EASY, MIDDLE, STRONGHOLD, barracks
from tests.support.hold_player import TURN_TICKS, sensible_command
from tests.support.hold_screen import HoldScreen
from tests.support.web_kit import chieftain, outpost

AN_HOUR = 18_000


def found(user):
    user.send("found_hold", village=user.village)
    return user.view("/holds")["holds"][0]["id"]


def easy_hold(world, **changes):
    site = world("midgard", "--ruleset", "midgard")
    holds = EASY | {"strongholds": [STRONGHOLD] * 4} | changes
    rules = ruleset_from({"extends": "midgard", "holds": holds})
    site.operator.send("activate_ruleset", ruleset=msgspec.to_builtins(rules))
    user = chieftain(site)
    return site, user, found(user)


def picture_of(user, hold):
    return user.view(f"/holds/{hold}")["picture"]


def pixel_of(tab, x, y, middle=80):
    """Where a tile is on the page, while the view is as the screen opened it."""
    box = tab.stage.locator("canvas").bounding_box()
    scale = max(7, min(box["width"], box["height"]) / 58)
    return (
        box["x"] + box["width"] / 2 + (x - middle) * scale,
        box["y"] + box["height"] / 2 + (y - middle) * scale,
    )


def is_free(user, hold, kind, x, y):
    return user.view(f"/holds/{hold}/placement", kind=kind, x=x, y=y)["valid"]


def test_a_tap_previews_and_only_a_confirmation_buys(server, visit):
    user = chieftain(server)
    tab = visit(user, PHONE, has_touch=True)
    tab.go("hold")
    tab.sees("One every 3 game days")
    tab.press("Found a hold")
    tab.button("Barracks 150").tap()
    hold, hint = user.view("/holds")["holds"][0]["id"], tab.stage.locator(".tool")
    expect(hint).to_contain_text("Keeps 3 warriors")
    tab.page.touchscreen.tap(*pixel_of(tab, 82, 80))
    expect(hint).to_contain_text("too near the castle")
    expect(hint).to_have_attribute("data-valid", "false")

    sites = [(x, 80) for x in (*range(93, 102), *range(67, 58, -1))]
    x, y = next(site for site in sites if is_free(user, hold, "barracks", *site))
    tab.page.touchscreen.tap(*pixel_of(tab, x, y))
    expect(hint).to_have_attribute("data-valid", "true")
    assert picture_of(user, hold)["gold"] == 1_000
    tab.button("Build here for 150 gold").tap()
    tab.sees("850 gold")
    assert [(b["x"], b["y"]) for b in picture_of(user, hold)["buildings"][1:]] == [(x, y)]

    tab.page.set_viewport_size({"width": 780, "height": 390})
    assert tab.stage.locator("canvas").bounding_box()["height"] > 300


def test_roads_bounties_and_purchases_do_what_they_say(server, visit):
    user = chieftain(server)
    hold = found(user)
    rows = (y for y in (*range(93, 100), *range(67, 60, -1)))
    y = next(y for y in rows if all(is_free(user, hold, "road", x, y) for x in range(70, 90)))
    sites = ((x, 80) for x in (*range(93, 105, 4), *range(67, 55, -4)))
    for kind in ("barracks", "library"):
        x, at = next(site for site in sites if is_free(user, hold, kind, *site))
        user.send("place_building", hold=hold, kind=kind, x=x, y=at)
    tab = visit(user)
    tab.go(f"hold?village={outpost(server, user, user.cell)['id']}")
    tab.page.mouse.click(*pixel_of(tab, x, at))
    tab.sees("At level 2: Teaches")
    tab.press("Research", tab.line("All heal 100% faster"))
    tab.press("Improve for 400 gold")
    tab.sees("100 gold")
    tab.press("Close")

    tab.press("Road 0")
    for x in range(70, 80):
        tab.page.mouse.click(*pixel_of(tab, x, y))
    tab.page.mouse.move(*pixel_of(tab, 80, y))
    tab.page.mouse.down()
    with tab.page.expect_response(lambda answer: '"x":89' in (answer.request.post_data or "")):
        tab.page.mouse.move(*pixel_of(tab, 89, y), steps=2)
        tab.page.mouse.up()
    roads = [one["x"] for one in picture_of(user, hold)["buildings"] if one["kind"] == "road"]
    assert roads == list(range(70, 90))

    tab.press("Done")
    server.operator.send("step_hold", hold=hold, ticks=20)
    tab.sees("a warrior, has come")
    tab.press("Bounties")
    tab.fill(Reward_in_gold=0)
    tab.press("Explore")
    canvas = tab.stage.locator("canvas")
    for _ in range(7):
        canvas.press("Shift+ArrowUp")
    canvas.press("Enter")
    tab.sees("A reward is a whole amount of 1 gold or more")
    tab.fill(Reward_in_gold=1)
    canvas.press("Enter")
    expect(tab.line("Explore to the north")).to_contain_text("1 gold · no takers")
    tab.press("Band")
    tab.sees("wants about")
    tab.press("Find")
    tab.sees("Cares for")
    tab.press("Bounties")
    tab.press("Withdraw")
    tab.sees("1 gold came back")

    tab.press("Pause")
    tab.press("Resume")
    expect(tab.button("Pause")).to_be_visible()
    with tab.page.expect_response("**/commands"):
        tab.go("village")
    assert user.view(f"/holds/{hold}")["paused"]
    tab.go("hold")
    tab.sees("Paused.")
    tab.page.reload()
    tab.press("Chronicle")
    expect(tab.line("Your adventurers now know herb lore")).to_have_count(1)
    expect(tab.line("a warrior, has come").first).to_be_visible()


def test_a_bounty_that_would_be_refused_is_not_offered(world, visit):
    _, user, hold = easy_hold(world, land=EASY["land"] | {"water_percent": 25})
    land = picture_of(user, hold)["land"]
    tiles = [(x, y) for y, row in enumerate(land) for x, tile in enumerate(row) if tile == "~"]
    water = min(tiles, key=lambda tile: dist(tile, (MIDDLE, MIDDLE)))
    tab = visit(user)
    tab.go("hold")
    tab.press("Bounties")
    tab.fill(Reward_in_gold=1_001)
    tab.press("Explore")
    hint = tab.stage.locator(".tool")
    for tile, words in (((MIDDLE, MIDDLE), "short of 1 gold"), (water, "That is water")):
        tab.page.mouse.move(*pixel_of(tab, *tile, MIDDLE))
        expect(hint).to_contain_text(words)
        expect(hint).to_have_attribute("data-valid", "false")


def test_an_idle_castle_falls_after_warnings_and_the_ending_says_why(server, visit):
    user = chieftain(server)
    hold = found(user)
    tab = visit(user)
    tab.go("hold")
    tab.sees("Wave in 2:00")
    server.operator.send("step_hold", hold=hold, ticks=550)
    tab.sees("A wave of 2 enemies is about to set out from a stronghold that you have not found")
    server.operator.send("step_hold", hold=hold, ticks=400)
    tab.sees("The castle is under attack!")
    server.operator.send("step_hold", hold=hold, ticks=3_000)
    tab.sees("your castle has fallen")
    tab.sees("0 of 4")
    expect(tab.stage.locator("canvas")).to_be_visible()
    tab.press("Leave the frontier")
    tab.sees("Your next")
    expect(tab.button("Found a hold")).to_be_disabled()


def test_a_warning_gives_the_size_and_direction_of_the_wave_that_comes(world, visit):
    strongholds = [STRONGHOLD, STRONGHOLD | {"first_wave_tick": 60}, STRONGHOLD, STRONGHOLD]
    site, user, hold = easy_hold(world, strongholds=strongholds, foes={"first_wave_size": 3})
    user.post(barracks(hold))
    site.operator.send("step_hold", hold=hold, ticks=59)
    sender = picture_of(user, hold)["strongholds"][1]
    eighths = round(atan2(sender["y"] - MIDDLE, sender["x"] - MIDDLE) / (pi / 4))
    compass = "east south-east south south-west west north-west north north-east"
    tab = visit(user)
    tab.go("hold")
    tab.sees(f"A wave of 3 enemies is about to set out from the {compass.split()[eighths]}.")
    tab.sees("to raze the weakest stronghold in sight")
    site.operator.send("step_hold", hold=hold, ticks=1)
    assert len(picture_of(user, hold)["enemies"]) == 3


def test_a_librarys_later_skills_wait_for_its_level(world, visit):
    _, user, hold = easy_hold(world, start_gold=2_500)
    user.send("place_building", hold=hold, kind="library", x=MIDDLE + 13, y=MIDDLE)
    tab = visit(user)
    tab.go("hold")
    tab.page.mouse.click(*pixel_of(tab, MIDDLE + 13, MIDDLE, MIDDLE))
    for level, price, skill, left in (
        (2, 400, "Shield wall", "1,600"),
        (3, 600, "Battle runes", "600"),
    ):
        expect(tab.line(skill)).to_contain_text(f"Needs library level {level}")
        expect(tab.button("Research", tab.line(skill))).to_be_disabled()
        tab.press(f"Improve for {price} gold")
        tab.sees(f"The library is now at level {level}")
        tab.press("Research", tab.line(skill))
        tab.sees("Your adventurers now know " + skill.lower())
        expect(tab.line(skill)).to_contain_text("Known")
        expect(tab.stage.locator(".treasury")).to_contain_text(f"{left} gold")
    assert {*picture_of(user, hold)["skills"]} == {"shield_wall", "battle_runes"}


def test_a_hold_is_won_through_the_screen_on_the_default_rules(world, visit):
    site, rules = world("frontier", "--ruleset", "midgard"), ruleset_from({"extends": "midgard"})
    user = chieftain(site)
    tab = visit(user)
    tab.go("hold")
    tab.press("Found a hold")
    tab.sees("1,000 gold")
    hold = user.view("/holds")["holds"][0]["id"]
    screen = HoldScreen(tab, user, hold, rules.holds)
    for _ in range(AN_HOUR // TURN_TICKS):
        seen = screen.picture()
        if seen.status != "living":
            break
        if command := sensible_command(rules.holds, hold, seen):
            screen.carry_out(command, seen)
        site.operator.send("step_hold", hold=hold, ticks=TURN_TICKS)
    tab.sees("The last stronghold is razed")
    tab.sees("1,200 of each resource")
