"""Accounts, mail, and what staff do and players see of it."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from midgard_contracts.values import DAY_MS
from tests.support.served import OPERATOR_TOKEN, PASSWORD
from tests.support.web_kit import admin, newcomer, village_of, wait


def staff(visit, screen, token=OPERATOR_TOKEN, site=None):
    tab = visit(site=site)
    tab.go(screen)
    tab.fill(Token=token)
    tab.press("Unlock")
    return tab


def downloaded(tab, button):
    with tab.page.expect_download() as download:
        tab.press(button)
    return download.value.path().read_bytes().decode()


def test_an_account_is_secured_recovered_and_deleted(server, visit):
    user = newcomer(server)
    server.http.post("/v1/tokens", json={"name": user.name, "password": PASSWORD})
    tab = visit(user)
    tab.go("account")
    tab.press("End")
    expect(tab.button("End")).to_be_hidden()
    tab.fill(Old_password=PASSWORD, New_password="a second password")
    tab.press("Change the password")
    tab.sees("Your password is changed")
    tab.press("New recovery code")
    tab.answer("Get the code", Your_password=PASSWORD)
    tab.answer("Get the code", says="That is not your password", Your_password="a second password")
    tab.was_refused(403)
    code = tab.dialog.locator("code").inner_text()
    tab.answer("I have kept it")
    assert json.loads(downloaded(tab, "Download my data"))["account"]["name"] == user.name

    tab.press("Log out")
    tab.follow("I have lost my password")
    tab.fill(Name=user.name, Recovery_code=code, New_password="a third password")
    tab.press("Set the password")
    tab.answer("I have kept it")
    tab.sees("First steps")
    tab.go("account")
    tab.press("Delete my account")
    tab.answer("Delete my account", Your_password="a third password")
    tab.sees("Your account will be deleted on")
    tab.press("Keep my account")
    expect(tab.button("Delete my account")).to_be_visible()


def test_a_sitter_plays_for_an_owner_who_then_goes_on_vacation(server, visit):
    owner, sitter = newcomer(server), newcomer(server)
    tab, sitters = visit(owner), visit(sitter)
    tab.go("account")
    tab.press("Appoint a sitter")
    tab.answer("Appoint", **{"Sitter's name": sitter.name, "Your_password": PASSWORD})
    tab.sees("Plays for you")
    sitters.go("account")
    sitters.press("Play")
    sitters.sees("You are sitting for")
    sitters.press("Build level 1")
    sitters.sees("is queued")
    assert len(village_of(owner)["build_queue"]) == 1
    sitters.go("account")
    sitters.press("Back to my own account")
    sitters.press("Give up")
    expect(sitters.button("Play")).to_be_hidden()

    tab.fill(Days=3)
    tab.press("Give notice")
    tab.answer("Give notice", says="24 game hours")
    tab.sees("Your vacation begins in 24:00:00")
    wait(server, DAY_MS)
    tab.sees("You are on vacation for another")
    tab.press("Come back")
    tab.answer("Come back", says="can be attacked again")
    tab.sees("12 days left")


def test_a_rude_mail_is_reported_and_a_moderator_deals_with_it(server, visit):
    victim, rude = newcomer(server), newcomer(server)
    tab, rudes = visit(victim), visit(rude)
    rudes.go(f"player?id={victim.id}")
    rudes.follow("Write")
    rudes.fill(Subject="Yield", Text="Or else.")
    rudes.press("Send the mail")
    rudes.sees("Your mail went to")
    tab.go("reports")
    tab.stage.get_by_role("link", name="New mail").click()
    tab.stage.get_by_text("Yield").click()
    expect(tab.stage.get_by_role("link", name="Inbox", exact=True)).to_be_visible()
    tab.press("Report")
    tab.answer("Report", What_is_wrong="A threat")
    tab.press("Block")
    tab.answer("Block")
    expect(tab.button("Unblock")).to_be_visible()
    tab.press("Delete")
    tab.answer("Delete")
    tab.sees("There is no mail here")

    desk = staff(visit, "complaints", admin(server, "token", "issue", "Tyr", "--role", "moderator"))
    expect(desk.line("A threat")).to_contain_text("Or else.")
    desk.was_refused(403)
    desk.press("Close", desk.line("A threat"))
    desk.answer("Close the report", **{"Your answer, which its author can read": "Muted."})
    desk.follow("Closed")
    desk.follow(rude.name, desk.line("A threat"))
    reason = "Reason, which is public"
    desk.press("Mute")
    desk.answer("Mute", **{reason: "Threats"})
    rudes.sees("You are muted. The reason:")
    desk.sees("Muted. The reason:")
    desk.press("Rename", desk.line("Homestead"))
    desk.answer("Rename", New_name="Quiet End")
    desk.sees("Quiet End")
    desk.press("Ban")
    desk.answer("Ban", **{"Game hours, or empty for good": 5, reason: "More threats"})
    rudes.sees("You are banned until Day")
    desk.sees("Banned until Day")
    desk.press("Unban")
    desk.answer("Unban")
    desk.sees("May play")
    desk.follow("Round")
    desk.sees("This page is for operators")
    tab.go("account")
    tab.sees("Closed. Muted.")


def test_a_renamed_player_is_told_and_is_answered_under_the_new_name(server, visit):
    reader, writer = newcomer(server), newcomer(server)
    writer.post({"to": reader.id, "subject": "Hail", "text": "Hail."}, path="/mail")
    writers = visit(writer)
    writers.go("account")
    server.operator.send("rename_player", player=writer.id, name="Politely Named")
    writers.sees("You log in as before.")
    tab = visit(reader)
    tab.go("mail")
    tab.stage.get_by_text("From Politely Named").click()
    tab.press("Reply")
    tab.fill(Text="Well met.")
    tab.press("Send the mail")
    tab.sees("Your mail went to")
    writers.sees(f"You still log in as {writer.name}")


def test_an_operator_opens_a_round_changes_its_rules_and_ends_it(world, visit):
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    options = "--clock", "wall", "--starts", tomorrow, "--registration", "invitation"
    site = world("opening", *options)
    desk, tab = staff(visit, "round", site=site), visit(site=site)
    desk.press("Make invitations")
    code = desk.dialog.locator("pre").inner_text()
    desk.answer("I have kept them")
    desk.follow("Announce")
    desk.fill(Text="We begin tomorrow.")
    desk.press("Announce")
    expect(desk.button("Take down")).to_be_visible()

    tab.go(f"join?invitation={code}")
    tab.sees("The round starts in 23:5")
    tab.fill(Name="Early Bird", Password=PASSWORD)
    tab.press("Found my village")
    tab.answer("I have kept it")
    tab.press("Build level 1")
    tab.sees("The round has not started yet")
    tab.was_refused(409)
    tab.page.get_by_role("link", name="Staff have made an announcement").click()
    tab.sees("We begin tomorrow.")

    site.operator.send("set_start", starts_us=int(datetime.now(UTC).timestamp()) * 1_000_000)
    desk.follow("Round")
    desk.press("Show the changes")
    desk.answer("Activate", says="trade.merchant_speed: 12 -> 16")
    expect(tab.stage.get_by_role("row", name="Trade › Merchant speed 12 16")).to_be_visible()  # noqa: RUF001
    tab.press("I have read this")
    desk.press("Pause")
    desk.answer("Pause")
    tab.sees("Staff have paused the world")
    desk.follow("Health")
    expect(desk.stage.locator(".verdict")).to_contain_text("The world is paused")

    desk.follow("Players")
    desk.fill(**{"Player's name": "early bird"})
    desk.press("Look up")
    expect(desk.stage.locator("details", has_text="Upgrade building")).to_contain_text("Refused")
    desk.stage.get_by_text("Give or take").click()
    desk.press("Give goods")
    desk.answer("Give goods", Wood=7)
    desk.sees("on the staff record")
    desk.follow("Round")
    desk.press("End the round")
    desk.answer("End the round")
    tab.sees("The round is over")
    tab.go("record")
    tab.sees("Grant resources")


def test_sql_keeps_every_digit_every_row_and_the_query(visit):
    query = "SELECT 9007199254740993 + range AS n, '=1+1' AS words FROM range(450)"
    tab = staff(visit, "sql")
    tab.stage.get_by_role("textbox", name="Query").fill(query)
    tab.press("Run")
    expect(tab.stage.get_by_role("cell").first).to_have_text("9007199254740993")
    tab.press("Next")
    tab.press("Next")
    expect(tab.stage.get_by_role("cell").nth(-2)).to_have_text("9007199254741442")
    lines = downloaded(tab, "Download CSV").split("\r\n")
    assert (len(lines), lines[1]) == (452, '"9007199254740993","\'=1+1"')
    tab.follow("Health")
    tab.sees("Commands and views work.")
    tab.follow("SQL")
    expect(tab.stage.get_by_role("textbox", name="Query")).to_have_value(query)
