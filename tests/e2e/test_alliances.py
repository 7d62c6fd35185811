"""Alliances, their chat and their stream, through `midgard serve`."""

import json
import unicodedata
from itertools import count

import pytest
from websockets.sync.client import connect

from midgard_contracts.values import DAY_MS
from tests.support.command_line import midgard
from tests.support.served import WAIT_S, Served

TAG_OF = {
    "ᚱᚨᚷᚾᚨᚱᛟᚲ": "ᚱᚨ",
    "المحاربون": "حرب",
    "戦士たち": "戦士",
    "योद्धा": "योधा",
    "<b>'; DROP--&amp;": "X1",
    "👨‍👩‍👧 Skål": "Åß",
}
numbers = count(10)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as server:
        yield server


def player(server):
    return server.player(f"Viking {next(numbers)}")


def clan(jarl, *karls, **names):
    """The path of a new alliance."""
    number = next(numbers)
    jarl.send("found_alliance", **{"name": f"Clan {number}", "tag": str(number)} | names)
    jarl.alliance = jarl.view("/membership")["alliance"]["id"]
    for karl in karls:
        jarl.send("invite_player", player=karl.id)
        karl.send("accept_invitation", alliance=jarl.alliance)
    return f"/alliances/{jarl.alliance}"


def post(user, path, text, key=None):
    return user.post({"text": text}, key, path)


def stream_of(user):
    site = user.site
    ticket = site.http.post(f"{site.world}/stream-tickets", headers=user.headers).json()["ticket"]
    address = site.address.replace("http", "ws", 1)
    return connect(f"{address}{site.world}/stream?ticket={ticket}", proxy=None)


def heard_until(stream, last):
    """The types of the events and the other frames, up to one of the type `last`."""
    heard = []
    while last not in heard:
        frame = json.loads(stream.recv(WAIT_S))
        heard += [event["type"] for event in frame.get("events", [frame])]
    return [each for each in heard if each != "heartbeat"]


@pytest.mark.parametrize(("text", "tag"), list(TAG_OF.items()))
def test_names_and_chat_in_any_script_come_back_unchanged(server, text, tag):
    jarl = player(server)
    path = clan(jarl, name=text, tag=tag)
    jarl.send("describe_alliance", description=text)
    page = server.public.view(path)
    assert (page["name"], page["tag"], page["description"]) == (text, tag, text)
    loose = f" {unicodedata.normalize('NFD', text)} "
    assert post(jarl, f"{path}/chat", loose).json()["text"] == loose
    assert [message["text"] for message in jarl.view(f"{path}/chat")["messages"]] == [loose]


def test_names_that_differ_only_by_case_or_normal_form_are_one(server):
    clan(player(server), name="Blåstraße", tag="ÆÅ")
    rival = player(server)

    def code(**fields):
        command = {"type": "found_alliance", "name": "Another", "tag": "ANO"} | fields
        return rival.post(command).json().get("code")

    for name in ("BLÅSTRASSE", "bla\u030astraße", "\uff22låstraße"):
        assert code(name=name) == "name_taken"
    assert code(name="Blåstra\u200bße") == "invalid_command"
    assert code(tag="æa\u030a") == "tag_taken"
    assert code(name="Blåstraße", name_key="other") == "invalid_command"
    assert {code(tag=tag) for tag in ("A-B", "A B", "A", "  ", "ABCDE")} == {"invalid_command"}
    assert code() is None


def test_an_expelled_members_open_stream_and_chat_end_at_once(server):
    jarl, outcast, newcomer = player(server), player(server), player(server)
    path = clan(jarl, outcast)
    with stream_of(outcast) as theirs, stream_of(jarl) as ours:
        post(jarl, f"{path}/chat", "Welcome")
        assert heard_until(theirs, "chat") == heard_until(ours, "chat") == ["chat"]
        expelled_ms = jarl.send("expel_member", player=outcast.id)["at_ms"]
        for room in ("chat", "notices", "members", "pending", "plans"):
            assert outcast.get(f"{path}/{room}").status_code == 403
        assert post(outcast, f"{path}/chat", "Wait").status_code == 403
        newcomer.send("apply_to_alliance", alliance=jarl.alliance)
        assert [each["id"] for each in jarl.view(f"{path}/pending")["applicants"]] == [newcomer.id]
        jarl.send("accept_application", player=newcomer.id)
        post(jarl, f"{path}/chat", "Good riddance")
        post(jarl, f"{path}/notices", "We march at dawn")
        assert {"member_joined", "chat"} < set(heard_until(ours, "notices"))
        outcast.send("rename_village", village=outcast.village, name="Exile")
        assert heard_until(theirs, "village_renamed") == ["member_left", "village_renamed"]
    assert outcast.view("/reports")["reports"][0]["event"]["cause"] == "expelled"
    assert outcast.view("/membership")["may_join_ms"] == expelled_ms + DAY_MS


def test_chat_takes_10_messages_a_minute_of_300_characters_and_a_retry_once(server):
    jarl, karl = player(server), player(server)
    chat = f"{clan(jarl, karl)}/chat"
    for text in ("ø" * 301, "", " ", "a\nb", "a\n", "\u202egnp"):
        assert post(karl, chat, text).status_code == 400
    answers = [post(karl, chat, "ø" * 300) for _ in range(11)]
    assert [answer.status_code for answer in answers] == [200] * 10 + [429]
    assert 0 < int(answers[-1].headers["retry-after"]) <= 60
    first, again = (post(jarl, chat, "Quiet", key="once").json() for _ in range(2))
    assert karl.view(chat, after=answers[9].json()["id"])["messages"] == [first] == [again]


def test_officers_keep_up_to_3_notices_of_500_characters(server):
    jarl, thane, hirdman, karl = (player(server) for _ in range(4))
    path = f"{clan(jarl, thane, hirdman, karl)}/notices"
    jarl.send("set_role", player=thane.id, role="thane")
    jarl.send("set_role", player=hirdman.id, role="hirdman")
    assert post(jarl, path, "ø" * 501).status_code == 400
    posted = [
        post(user, path, "ø" * 500).status_code for user in (karl, hirdman, thane, jarl, jarl)
    ]
    assert posted == [403, 200, 200, 200, 200]
    assert post(jarl, path, "A fourth").json()["code"] == "board_full"
    first = f"{server.world}{path}/{karl.view(path)['notices'][0]['id']}"
    removed = [server.http.delete(first, headers=u.headers).status_code for u in (karl, jarl, jarl)]
    assert removed == [403, 200, 404]
    assert [each["player_id"] for each in karl.view(path)["notices"]] == [thane.id, jarl.id]


def test_the_map_and_the_marches_show_what_membership_lets_a_player_see(server):
    jarl, karl, foe = player(server), player(server), player(server)
    clan(jarl, karl), clan(foe)
    foe.send("declare_war", alliance=jarl.alliance)
    home, (x, y) = server.empty_cells(20, 20)[:2]
    camp = server.grant_village(foe, *home)
    server.grant_village(karl, x, y)
    # The small are protected, unless they are host to another's units.
    barracks = server.grant_village(jarl, *server.empty_cells(20, 20)[0])
    server.operator.send("grant_units", village=barracks, units={"bondi": 1})
    jarl.send("reinforce", village=barracks, x=x, y=y, units={"bondi": 1})
    server.operator.send("advance_clock", ms=DAY_MS)
    server.operator.send("grant_units", village=camp, units={"bondi": 1})
    foe.send("attack", village=camp, x=x, y=y, units={"bondi": 1})
    (march,) = jarl.view("/marches")["marches"]
    assert (march["player_id"], "units" in march) == (foe.id, False)
    cells = [user.view("/map", x=x, y=y, radius=0)["cells"][0] for user in (karl, jarl, foe)]
    assert [cell["relation"] for cell in cells] == ["own", "ally", "enemy"]
    assert {cell["alliance_id"] for cell in cells} == {jarl.alliance}


def test_a_timed_march_is_listed_until_it_is_cancelled(server):
    user = player(server)
    fields = {"village": user.village, "x": 0, "y": 0, "units": {"bondi": 1}}
    user.send("raid", arrive_at_ms=9 * DAY_MS, **fields)
    (timed,) = user.view("/timed-marches")["marches"]
    assert timed["command"] == {"type": "raid", "arrive_at_ms": 9 * DAY_MS, **fields}
    user.send("cancel_timed_march", march=timed["id"])
    assert user.view("/timed-marches")["marches"] == []


def test_chat_survives_a_restart_and_is_absent_from_an_export(server, tmp_path):
    jarl = player(server)
    path = clan(jarl, name="Ravens")
    said = post(jarl, f"{path}/chat", "Whisper one").json()
    pinned = post(jarl, f"{path}/notices", "Whisper two").json()
    server.__exit__()
    assert "Whisper" not in str(server.logged)
    server.__init__(server.data)
    assert jarl.view(f"{path}/chat")["messages"] == [said]
    assert jarl.view(f"{path}/notices") == pinned
    assert midgard("export", "--data", server.data, "--out", tmp_path / "log").returncode == 0
    exported = (tmp_path / "log").read_text("utf-8")
    assert ("Ravens" in exported, "Whisper" in exported) == (True, False)
