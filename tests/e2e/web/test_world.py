"""Finding things: the map, the search and the leaderboards."""

import re

from playwright.sync_api import expect

from midgard_contracts.values import HOUR_MS
from tests.support.web_kit import at, build, found_alliance, newcomer, wait


def test_a_visitor_finds_a_player_their_village_and_their_alliance(server, visit):
    user = newcomer(server, "Þórunn the Far")
    found_alliance(user)
    tab = visit()
    tab.go("map")
    tab.stage.get_by_label("A name, or x, y").fill("orunn")
    tab.press("Find")
    tab.follow(user.name)
    tab.sees("1 village")
    tab.stage.locator("a.place").click()
    expect(tab.stage.locator(".cell")).to_contain_text("By a shield")
    tab.stage.locator("canvas").press("ArrowRight")
    tab.stage.locator("canvas").press("Enter")
    expect(tab.page).to_have_url(re.compile(f"#map\\?x={user.cell['x'] + 1}&y="))
    expect(tab.stage.locator(".pointer")).to_contain_text(f"({user.cell['x'] + 1},")

    tab.go("rankings?board=alliance_population&find=" + str(user.view("/me")["alliance_id"]))
    tab.follow(f"Clan of {user.name}")
    expect(tab.stage.get_by_role("row", name="Jarl")).to_contain_text(user.name)


def test_the_map_shows_the_past_and_never_old_data_under_a_new_date(server, visit):
    wait(server, HOUR_MS)
    latecomer = newcomer(server, "Latecomer")
    tab = visit()
    tab.go(f"map?{at(latecomer.cell)}")
    tab.sees("Latecomer")
    tab.stage.get_by_role("slider").press("Home")
    tab.sees("Wilderness")
    tab.sees("Day 0, 00:00")
    tab.press("Now")
    tab.sees("Latecomer")

    tab.page.route(re.compile(r"/(atlas|map)\?"), lambda route: route.abort())
    tab.stage.get_by_role("slider").press("Home")
    tab.sees("This could not be brought up to date")
    expect(tab.stage.locator(".cell")).to_be_hidden()
    assert {error.rpartition("::")[2] for error in tab.errors} == {"ERR_FAILED"}
    tab.errors.clear()


def test_find_me_scrolls_to_the_row_keeps_the_pager_and_takes_no_score_calmly(server, visit):
    while server.public.view("")["players"] < 27:
        newcomer(server)
    user = newcomer(server)
    build(server, user.village, granary=0)  # which puts them last
    tab = visit(user)
    tab.go("rankings")
    tab.follow("Find me")
    expect(tab.stage.locator("tr.own")).to_be_in_viewport()
    expect(tab.stage.get_by_role("link", name="Previous")).to_be_attached()
    tab.go(f"rankings?board=week_raiders&find={user.id}")
    tab.sees(re.compile("You have no score on this board|Nobody has earned a place"))
    tab.was_refused(404)
