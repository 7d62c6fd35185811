"""A newcomer's first hour, and the care of villages."""

from playwright.sync_api import expect

from midgard_contracts.values import HOUR_MS
from tests.support.served import PASSWORD, User
from tests.support.web_kit import build, chieftain, newcomer, outpost, village_of, wait


def test_a_newcomer_follows_the_first_steps_raids_and_reads_the_report(server, visit):
    tab = visit()
    tab.go("map")
    tab.follow("Claim your land")
    tab.fill(Name="Sigrid", Password=PASSWORD)
    tab.press("Found my village")
    tab.answer("I have kept it", says="recovery code")
    tab.sees("0 of 12 done")
    tab.press("Show me", tab.line("Build your first clay pit"))
    tab.press("About clay pit", tab.stage.locator(".chosen"))
    tab.answer("Close", says="Produces clay")
    tab.press("Build level 1")
    tab.sees("Clay pit level 1 is queued. It took 80 wood, 40 clay, 80 iron and 50 wheat.")
    tab.sees("1 of 12 done")
    expect(tab.line("Level 1 in 0:02:55")).to_contain_text("Build 2")
    wait(server, HOUR_MS)
    tab.sees("Clay pit now stands at level 1")

    sigrid = User(server, tab.page.evaluate("localStorage.token"))
    (home,) = sigrid.view("/me")["villages"]
    server.operator.send("grant_units", village=home["id"], units={"bondi": 300})
    cells = sigrid.view("/map", x=home["x"], y=home["y"], radius=9)["cells"]
    oasis = next(cell for cell in cells if cell["kind"] == "oasis")
    tab.go("map")
    tab.stage.get_by_label("A name, or x, y").fill(f"({oasis['x']}|{oasis['y']})")
    tab.press("Find")
    tab.follow("Raid")
    tab.press("All 300")
    tab.sees("The attackers win.")
    route = {"from": [home["x"], home["y"]], "to": [oasis["x"], oasis["y"]]}
    travel = sigrid.post({"type": "travel", "units": {"bondi": 1}, **route}, path="/quotes").json()
    minutes, seconds = divmod(-(-travel["duration_ms"] // 1000), 60)
    tab.sees(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    tab.press("Send: Raid")
    tab.sees("Raid to")

    wait(server, travel["duration_ms"])
    tab.page.get_by_role("link", name="New reports").click()
    tab.stage.get_by_text("Victory").click()
    tab.sees(f"{sigrid.view('/reports')['reports'][0]['event']['loot']['wood']} wood")
    tab.press("How it was decided")
    tab.answer("Close", says="How the battle was decided")


def test_cancelling_and_demolishing_say_what_follows(server, visit):
    user = chieftain(server)
    for _ in range(2):
        user.send("upgrade_building", village=user.village, building="wall")
    user.send("train_units", village=user.village, unit="bondi", count=2)
    tab = visit(user)
    tab.go("village")
    tab.button("Cancel").first.click()
    tab.answer("Go back", says="This also cancels level 2")
    assert len(village_of(user)["build_queue"]) == 2
    tab.button("Cancel").first.click()
    tab.answer("Cancel 2 jobs", says="104 wood, 208 clay, 64 iron and 20 wheat")
    tab.sees("104 wood, 208 clay, 64 iron and 20 wheat came back")

    tab.press("Stable, level 10")
    tab.press("Demolish")
    tab.answer("Demolish", says="down to level 9")
    tab.sees("Stable will be taken down to level 9.")
    tab.sees("Down to level 9 in")
    tab.go("training")
    tab.press("Cancel")
    tab.answer("Cancel the batch", says="152 wood")
    tab.sees("Nobody is in training")


def test_a_famine_in_another_village_raises_the_alarm_and_shows_the_ways_out(server, visit):
    user = chieftain(server)
    hungry = outpost(server, user, user.cell)
    user.send("rename_village", village=hungry["id"], name="Hungerford")
    server.operator.send("take_resources", village=hungry["id"], resources={"wheat": 500})
    server.operator.send("grant_units", village=hungry["id"], units={"bondi": 122})
    tab = visit(user)
    tab.go("overview")
    expect(tab.stage.locator(".card", has_text="Hungerford")).to_contain_text("Famine in 1:00:00")
    wait(server, HOUR_MS)
    tab.go("reports")
    expect(tab.stage).to_contain_text("Hungerford")
    expect(tab.stage).to_contain_text("and 12 bondi starved")

    tab.page.get_by_role("link", name="Units starve in").click()
    tab.follow("Send wheat here")
    expect(tab.button("Send goods")).to_be_in_viewport()
    tab.fill(Wheat=100)
    tab.press("Send goods")
    tab.sees("The merchants arrive")
    tab.page.get_by_role("link", name="Units starve in").click()
    tab.follow("Disband units")
    expect(tab.button("Disband")).to_be_in_viewport()
    tab.press("All 110")
    tab.press("Disband")
    tab.answer("Disband", says="saves 110 wheat an hour")
    expect(tab.page.get_by_text("Units starve in")).to_be_hidden()


def test_the_market_warns_before_goods_are_lost(server, visit):
    user, seller = chieftain(server), newcomer(server)
    full = outpost(server, user, user.cell)
    build(server, seller.village, market=1)
    seller.send("make_offer", village=seller.village, gives={"clay": 321}, wants={"iron": 200})
    tab = visit(user)
    tab.go("market")
    expect(tab.line("321")).to_contain_text("arrives in")
    tab.press("Accept", tab.line("321"))
    tab.sees("19 of 20 merchants free")
    tab.go("marches")
    tab.sees("Trade to")
    expect(tab.button("Recall")).to_have_count(0)
    tab.go("market")
    tab.fill(I_give=123, I_want=150)
    tab.press("Offer")
    tab.sees("18 of 20 merchants free")

    for village in (user.village, full["id"]):
        server.operator.send("grant_resources", village=village, resources={"wood": 2_000})
    expect(tab.page.locator(".store").first).to_contain_text("full")
    tab.press("Withdraw", tab.line("123"))
    tab.answer("Withdraw anyway", says="no room for 123 wood")
    tab.sees("19 of 20 merchants free")
    tab.choose("To a village of yours", value=str(full["id"]))
    tab.fill(Wood=10)
    tab.press("Send goods")
    tab.answer("Go back", says="no room for 10 wood")
    assert village_of(user)["free_merchants"] == 19
