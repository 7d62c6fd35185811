"""Alliances, and what a redraw or a second click must not do in them."""

from playwright.sync_api import expect

from midgard_contracts.values import DAY_MS
from tests.support.web_kit import at, chieftain, found_alliance, newcomer

# Clicks whatever is at a spot as soon as one of two rows has gone, however slow the machine is.
CLICK_AGAIN = """([x, y]) => {
    const rows = document.elementFromPoint(x, y).closest("ul");
    new MutationObserver((_, observer) => {
        observer.disconnect();
        document.elementFromPoint(x, y).click();
        window.clickedAgain = true;
    }).observe(rows, { childList: true });
}"""


def test_a_second_click_does_not_reach_the_row_that_moves_under_it(server, visit):
    jarl, first, second, third = (newcomer(server) for _ in range(4))
    tab = visit(jarl)
    tab.go("alliance")
    tab.fill(Alliance_name="Sea Wolves", Tag="SEA")
    tab.press("Found the alliance")
    tab.follow("Members")
    alliance = jarl.view("/membership", min_position=0)["alliance"]["id"]
    for user in (first, second):
        user.send("apply_to_alliance", alliance=alliance)
    expect(tab.button("Accept")).to_have_count(2)
    tab.button("Accept").first.scroll_into_view_if_needed()
    box = tab.button("Accept").first.bounding_box()
    spot = box["x"] + 20, box["y"] + 10
    tab.page.evaluate(CLICK_AGAIN, spot)
    tab.page.mouse.click(*spot)
    tab.page.wait_for_function("() => window.clickedAgain")
    tab.fill(**{"Player's name": third.name.lower()})
    tab.press("Invite")
    tab.sees("Invited")
    assert len(jarl.view(f"/alliances/{alliance}/pending")["applicants"]) == 1

    tab.choose("Role", value="thane")
    tab.sees("Thane · population")
    tab.press("Expel")
    tab.answer("Expel", says=first.name)
    tab.sees("is expelled")
    tab.press("Dissolve")
    tab.answer("Dissolve", says="can join no alliance for 24 game hours")
    tab.sees("You may found an alliance in 2\xa0days")
    expect(tab.button("Found the alliance")).to_be_disabled()


def test_an_envoys_addressee_outlasts_a_redraw_and_war_is_called_war(server, visit):
    ours, first, theirs, late = (newcomer(server) for _ in range(4))
    own, _, other = (found_alliance(user) for user in (ours, first, theirs))
    tab, their_tab = visit(ours), visit(theirs)
    tab.go("alliance?tab=Diplomacy")
    tab.sees("A pact forbids attacks and scouting, and takes 12 game hours to end")
    tab.choose("To", value=str(other))
    found_alliance(late)
    late.send("propose_treaty", alliance=own, state="ally")
    tab.sees("They propose to be allies")
    first.send("dissolve_alliance")
    tab.page.evaluate("import('/web/core/atlas.js').then((a) => a.currentAtlas({ exact: true }))")
    tab.press("Decline")
    expect(tab.stage.get_by_role("option", name=f"Clan of {late.name}")).to_be_attached()
    tab.press("Send the envoy")
    tab.sees("We propose a pact")
    their_tab.go("alliance?tab=Diplomacy")
    their_tab.press("Accept", their_tab.line("They propose a pact"))

    tab.sees("Since Day")
    tab.go(f"map?{at(theirs.cell)}")
    expect(tab.stage.locator(".cell .actions")).to_have_text("Send goods")
    tab.go("alliance?tab=Diplomacy")
    tab.choose("To", value=str(other))
    tab.choose("Terms", value="neutral")
    tab.press("Send the envoy")
    tab.sees("You are not at war with")
    tab.choose("Terms", value="enemy")
    tab.press("Send the envoy")
    tab.answer("Declare war", says="and then war follows")
    for each in (tab, their_tab):
        each.sees("War follows in")


def test_the_chat_keeps_what_is_typed_and_says_when_it_is_too_much(server, visit):
    user, friend = newcomer(server), newcomer(server)
    alliance = found_alliance(user, friend)
    tab, held = visit(user), []
    tab.go("village")
    tab.sees("First steps")
    friend.post({"text": "To the ships!"}, path=f"/alliances/{alliance}/chat")
    tab.page.get_by_role("link", name="New chat").click()
    tab.sees("To the ships!")

    message = tab.stage.get_by_label("Message")
    tab.page.route("**/chat", lambda route: held.append(route), times=1)
    message.fill("First")
    with tab.page.expect_request("**/chat"):
        message.press("Enter")
    message.press_sequentially("Second")
    held[0].continue_()
    expect(tab.stage.get_by_role("log")).to_contain_text("First")
    expect(message).to_have_value("Second")

    limit = {"status": 429, "code": "rate_limited", "detail": "", "retry_after_s": 40}
    tab.page.route("**/chat", lambda route: route.fulfill(status=429, json=limit), times=1)
    tab.press("Say")
    tab.sees("Try again in 40 seconds")
    expect(message).to_have_value("Second")
    tab.was_refused(429)


def test_a_plan_takes_only_attackers_and_each_march_is_ordered_once(server, visit):
    jarl, member = chieftain(server, bondi=50, settler=3, skjaldmaer=9), chieftain(server)
    found_alliance(jarl, member)
    x, y, _ = jarl.view("/atlas")["npc_villages"][0]
    day = jarl.view("")["now_ms"] // DAY_MS + 9
    tab, members = visit(jarl), visit(member)
    tab.go("alliance?tab=Plans")
    tab.fill(X=x, Y=y, Arrive_on_day=1, At_game_time="06:30:15")
    tab.stage.get_by_role("checkbox", name=jarl.name).check()
    tab.fill(Arrive_on_day=0, At_game_time="00:00:01")
    tab.press("Make the plan")
    tab.sees("the earliest arrival is Day")
    tab.was_refused(409)
    tab.fill(Arrive_on_day=day)
    tab.press("Make the plan")
    members.go("alliance?tab=Plans")
    members.sees("Not ordered yet")
    tab.press("Order my march")
    expect(tab.line("Ordered")).to_be_visible()
    expect(tab.button("Order my march")).to_be_hidden()
    members.go("alliance?tab=Hall")
    members.go("alliance?tab=Plans")
    expect(members.stage.get_by_text("Ordered", exact=True)).to_be_visible()
    (march,) = jarl.view("/timed-marches")["marches"]
    assert (march["command"]["units"], march["arrives_ms"]) == ({"bondi": 50}, day * DAY_MS + 1_000)

    tab.press("Drop the plan")
    tab.answer("Drop the plan", says="1 march is ordered, and will still leave")
    tab.sees("No attack is planned")
    members.follow("Members")
    members.press("Leave")
    members.answer("Leave", says="neither join an alliance")
    members.sees("You may join one again in")
