"""Mail, complaints, sitters and staff's rights, on one running server."""

from typing import get_args

import pytest

from midgard_contracts.client import Client
from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.mail import MailView
from midgard_contracts.values import HOUR_MS
from tests.support.command_line import midgard
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served, User

ME = "/v1/accounts/me"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data"), "--reserved-name", "Odin") as served:
        yield served


@pytest.fixture(scope="module")
def moderator(server):
    return User(server, admin(server, "token", "issue", "Tyr", "--role", "moderator").strip())


def admin(server, *arguments):
    done = midgard(
        "admin", *arguments, "--data", server.data, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask(user, method, path, body=None):
    url = path if path.startswith("/v1") else user.site.world + path
    return user.site.http.request(method, url, json=body, headers=user.headers)


def write(sender, text="Well met.", key=None, **address):
    return sender.post({"subject": "Hail", "text": text, **address}, key, "/mail")


def ally(server, jarl, *members):
    server.operator.send("set_building", village=jarl.village, building="great_hall", level=3)
    server.operator.send("grant_resources", village=jarl.village, resources={"wood": 500})
    jarl.send("found_alliance", name=f"Clan {jarl.id}", tag=str(jarl.id)[:4])
    alliance = jarl.view("/me")["alliance_id"]
    for member in members:
        jarl.send("invite_player", player=member.id)
        member.send("accept_invitation", alliance=alliance)
    return alliance


def sit(owner, sitter):
    name = ask(sitter, "GET", ME).json()["name"]
    ask(owner, "POST", f"{ME}/sitters", {"name": name, "password": PASSWORD}).raise_for_status()
    token = ask(sitter, "POST", f"{ME}/sitting/{owner.id}/tokens").json()["token"]
    return User(owner.site, token, owner.id)


def test_mail_is_delivered_once_counted_until_read_and_kept_out_of_the_log(server):
    astrid, bjorn = server.player("Astrid"), server.player("Bjorn")
    before = server.public.view("")["position"]

    first, retry = (write(astrid, "<b>One</b>\r\nTwo", "key", to=bjorn.id).json() for _ in "12")

    box = bjorn.view("/mail")
    [mail] = box["messages"]
    assert first["id"] == retry["id"] == mail["id"]
    assert (mail["from_id"], mail["text"], box["unread"]) == (astrid.id, "<b>One</b>\nTwo", 1)
    assert ask(astrid, "PUT", f"/mail/{mail['id']}/read").status_code == 404
    assert ask(bjorn, "PUT", f"/mail/{mail['id']}/read").status_code == 204
    assert bjorn.view("/mail")["unread"] == 0
    assert ask(bjorn, "DELETE", f"/mail/{mail['id']}").status_code == 204
    assert bjorn.view("/mail")["messages"] == []
    assert [each["to_name"] for each in astrid.view("/mail", folder="sent")["messages"]] == [
        "Bjorn"
    ]
    assert server.public.view("")["position"] == before


def test_an_alliance_gets_mail_but_for_those_who_block_the_sender(server):
    jarl, keen, deaf, stranger = map(server.player, ("Jarl", "Keen", "Deaf", "Stranger"))
    alliance = ally(server, jarl, keen, deaf)
    ask(deaf, "PUT", f"/blocks/{jarl.id}").raise_for_status()

    assert write(jarl, alliance=alliance).json()["delivered"] == 1
    assert [user.view("/mail")["unread"] for user in (jarl, keen, deaf)] == [0, 1, 0]
    assert write(jarl, to=deaf.id).json()["code"] == "blocked"
    assert write(stranger, alliance=alliance).status_code == 403
    assert "exactly one" in write(jarl).json()["detail"]
    assert "U+0007" in write(jarl, "Ring\a", to=keen.id).json()["detail"]


async def test_the_client_writes_reads_blocks_and_complains(server):
    writer, reader = server.player("Writer"), server.player("Reader")
    async with (
        Client(server.address, writer.token) as one,
        Client(server.address, reader.token) as two,
    ):
        sent = await one.send_mail("Hail", "Well met.", to=reader.id)
        await two.mark_mail_read(sent.id)
        await two.block(writer.id)
        box = await two.mail()
        await two.unblock(writer.id)
        await two.delete_mail(sent.id)

        assert (box.messages[0].read, [each.name for each in box.blocked]) == (True, ["Writer"])
        assert await two.mail() == MailView([], 0, [], None)
        assert (await two.reports(types=["battle_fought", "farm_list_sent"])).reports == []
        complaint = await two.complain(writer.id, "name")
    ask(server.operator, "PUT", f"/complaints/{complaint.id}/resolution", {}).raise_for_status()
    assert complaint.evidence.startswith("Player: Writer")


def test_staff_get_the_evidence_and_the_author_gets_the_answer(server, moderator):
    jarl, lout = server.player("Sigrid"), server.player("Lout")
    alliance = ally(server, jarl, lout)
    said = lout.post({"text": "Fools!"}, path=f"/alliances/{alliance}/chat").json()
    moderator.send("set_alliance_name", alliance=alliance, name="Polite", tag="POL")
    about_chat = {"player": lout.id, "about": "chat", "message": said["id"]}

    for complaint in (about_chat, about_chat, {"player": lout.id, "about": "name"}):
        jarl.post(complaint, path="/complaints").raise_for_status()

    assert jarl.post(about_chat | {"player": jarl.id}, path="/complaints").status_code == 404
    assert lout.view("/complaints")["complaints"] == []
    chat, name = moderator.view("/complaints")["complaints"]
    assert chat["evidence"] == "Fools!"
    assert name["evidence"].startswith(f"Player: Lout\nAlliance {alliance}: [POL] Polite\n")
    ask(moderator, "PUT", f"/complaints/{chat['id']}/resolution", {"text": "Warned."})
    assert moderator.view("/complaints")["complaints"] == [name]
    [closed] = jarl.view("/complaints", status="closed")["complaints"]
    assert (closed["closed_by"], closed["resolution"]) == ("Tyr", "Warned.")


def test_a_sitters_orders_name_them_and_their_rights_end_with_the_sitting(server):
    owner, friend = server.player("Owner"), server.player("Friend")
    sitter = sit(owner, friend)

    sitter.send("upgrade_building", village=owner.village, building="farm")

    newest = server.operator.view(f"/players/{owner.id}/history", limit=1)["steps"][0]["order"]
    assert (newest["player"], newest["sitter"]) == (owner.id, friend.id)
    rename = {"type": "rename_village", "village": owner.village, "name": "Mine"}
    assert sitter.post(rename).json()["code"] == "forbidden"
    assert [each["id"] for each in ask(friend, "GET", ME).json()["sitting_for"]] == [owner.id]
    ask(owner, "DELETE", f"{ME}/sitters/{friend.id}").raise_for_status()
    assert sitter.get("/me").status_code == 401
    assert ask(friend, "POST", f"{ME}/sitting/{owner.id}/tokens").status_code == 403


def test_a_reset_is_on_record_and_marks_orders_until_the_player_chooses_a_password(server):
    victim = server.player("Victim")
    given = admin(server, "reset-password", "Victim", "--reason", "Lost it").split()[6]
    assert victim.get("/me").status_code == 401
    login = server.http.post("/v1/tokens", json={"name": "Victim", "password": given}).json()
    user = User(server, login["token"])

    user.send("rename_village", village=victim.village, name="One")
    assert ask(user, "PUT", f"{ME}/password", {"old": given, "new": given}).status_code == 400
    ask(user, "PUT", f"{ME}/password", {"old": given, "new": PASSWORD}).raise_for_status()
    assert ask(user, "GET", ME).json()["under_reset"] is False
    user = User(
        server,
        server.http.post("/v1/tokens", json={"name": "Victim", "password": PASSWORD}).json()[
            "token"
        ],
    )
    user.send("rename_village", village=victim.village, name="Two")

    steps = server.operator.view(f"/players/{victim.id}/history")["steps"]
    orders = [step["order"] for step in steps if step["order"]["command"].get("name")]
    assert [order.get("under_reset", False) for order in orders] == [False, True]
    assert login["under_reset"]
    assert user.view("/reports")["reports"][0]["type"] == "password_was_reset"
    actions = server.public.view("/staff-actions")["actions"]
    assert ("operator", "note_password_reset", "Lost it") in [
        (each["operator"], each["type"], each["reason"]) for each in actions
    ]


def test_an_operator_reads_any_battle(server):
    raider = server.player("Raider")
    server.operator.send("grant_units", village=raider.village, units={"bondi": 50})
    home = raider.view("/me")["villages"][0]
    cells = server.public.view("/map", x=home["x"], y=home["y"], radius=15)["cells"]
    camp = next(cell for cell in cells if cell["kind"] == "npc_village")
    raider.send("raid", village=raider.village, x=camp["x"], y=camp["y"], units={"bondi": 50})
    server.operator.send("advance_clock", ms=12 * HOUR_MS)
    [report] = raider.view("/reports", types="battle_fought")["reports"]

    explained = server.operator.view(f"/battles/{report['position']}")

    assert explained["as_recorded"]
    assert "winner" in [step["step"] for step in explained["steps"]]
    assert [server.operator.get(f"/battles/{at}").status_code for at in (1, 2, 10**9)] == [404] * 3


def test_ones_data_can_be_downloaded_and_goes_with_the_account(server, moderator):
    leaver, friend = server.player("Leaver"), server.player("Stayer")
    write(leaver, "Farewell", to=friend.id).raise_for_status()
    write(friend, "Stay", to=leaver.id).raise_for_status()
    friend.post({"player": leaver.id, "about": "name"}, path="/complaints").raise_for_status()

    [world] = ask(leaver, "GET", f"{ME}/data").json()["worlds"]
    admin(server, "erase", "Leaver", "--yes")

    assert [world[f][0]["text"] for f in ("mail_sent", "mail_received")] == ["Farewell", "Stay"]
    assert world["villages"][0]["id"] == leaver.village
    assert [friend.view("/mail", folder=f)["messages"] for f in ("inbox", "sent")] == [[], []]
    assert "Leaver" not in str(moderator.view("/complaints", status="all"))
    assert write(friend, to=leaver.id).status_code == 404


def test_the_operator_extends_the_reserved_names(server):
    answer = server.http.post("/v1/accounts", json={"name": "\u041edin", "password": PASSWORD})
    assert "is reserved" in answer.json()["detail"]


MODERATORS_COMMANDS = {
    *("ban_player", "unban_player", "mute_player", "unmute_player", "rename_player"),
    *("set_village_name", "set_alliance_name", "break_up_alliance"),
}
ROLES = ("public", "player", "sitter", "analyst", "moderator", "operator")
STAFF, OPERATOR, OWNER = ("moderator", "operator"), ("operator",), ("player",)
ALLOWED = {
    "GET /announcements": ROLES,
    "POST /announcements": STAFF,
    "DELETE /announcements/1": STAFF,
    "GET /complaints": ("player", *STAFF),
    "POST /complaints": OWNER,
    "PUT /complaints/1/resolution": STAFF,
    "GET /v1/shared": STAFF,
    "GET /players/1/history": OPERATOR,
    "GET /battles/1": OPERATOR,
    "POST /invitations": OPERATOR,
    "POST /ruleset-previews": OPERATOR,
    "PUT /v1/default-world": OPERATOR,
    "POST /sql": ("analyst", "operator"),
    "GET /mail": OWNER,
    "POST /mail": OWNER,
    "PUT /blocks/1": OWNER,
    f"GET {ME}": OWNER,
    f"GET {ME}/sessions": OWNER,
    f"GET {ME}/data": OWNER,
    f"PUT {ME}/password": OWNER,
    f"PUT {ME}/deletion": OWNER,
    f"POST {ME}/sitters": OWNER,
    f"POST {ME}/recovery-code": OWNER,
}


@pytest.fixture(scope="module")
def users(server, moderator):
    player = server.player("Somebody")
    analyst = User(server, admin(server, "token", "issue", "Mimir", "--role", "analyst").strip())
    sitter = sit(player, server.account("Sitter"))
    return dict(
        zip(
            ROLES, (server.public, player, sitter, analyst, moderator, server.operator), strict=True
        )
    )


@pytest.mark.parametrize("route", ALLOWED)
def test_who_may_use_a_route(users, route):
    method, path = route.split()
    body = None if method == "GET" else {"unknown": 1}
    statuses = {role: ask(user, method, path, body).status_code for role, user in users.items()}
    assert tuple(role for role in ROLES if statuses[role] not in (401, 403)) == ALLOWED[route]


def test_who_may_give_each_staff_command_and_see_an_army(users):
    nobody = {"player": 5, "village": 5, "alliance": 5, "x": 0, "y": 0, "level": 1, "ms": 1}
    nobody |= {"name": "Name", "tag": "TAG", "building": "farm", "kind": "job", "subject": 5}
    nobody |= {"resources": {"wood": 1}, "units": {"bondi": 1}, "speed_thousandths": 1_000}
    nobody |= {"starts_us": 1, "registration": "open", "hashes": ["0" * 64], "holder": "Name"}
    nobody |= {"key": "Key", "role": "analyst"}
    nobody |= {"ruleset": users["public"].view("/ruleset")["ruleset"]}
    may = {role: set() for role in ROLES[:-1]}
    for kind in get_args(COMMANDS_OF["admin"]):
        tag = kind.__struct_config__.tag
        command = {"type": tag} | {f: nobody[f] for f in kind.__struct_fields__ if f in nobody}
        for role, allowed in may.items():
            if users[role].post(command).status_code not in (401, 403):
                allowed.add(tag)
    assert may == {role: set() for role in may} | {"moderator": MODERATORS_COMMANDS}
    village = f"/villages/{users['player'].village}"
    seeing = [role for role, user in users.items() if user.get(village).status_code == 200]
    assert seeing == ["player", "sitter", "operator"]
