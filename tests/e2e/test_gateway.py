"""The API as a client meets it, on the real `midgard serve`."""

import json
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from websockets.sync.client import connect

from midgard_contracts.values import HOUR_MS
from midgard_services.gateway.routes import ROUTES
from tests.support.served import OPERATOR_TOKEN, PASSWORD, WAIT_S, Served, User

W = "/v1/worlds/main"
TRAVEL = {"type": "travel", "from": [0, 0], "to": [3, 4], "units": {"bondi": 1}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("gateway")) as server:
        yield server


@pytest.fixture(scope="module")
def astrid(server):
    return server.player("Astrid")


def assert_problem(response, status, code, cause=""):
    body = response.json()
    assert (response.status_code, body.get("status"), body.get("code")) == (status, status, code)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert cause in body["detail"]


def path_of(route, id_):
    return route.path.format(world="main", id=id_, name="population", notice=1, position=1)


def rename(player, name):
    return {"type": "rename_village", "village": player.village, "name": name}


def head(server):
    return server.public.view("")["position"]


def outgrow_protection(player):
    grown = [
        {"type": "set_building", "village": own["id"], "building": kind, "index": n, "level": 10}
        for own in player.view("/me")["villages"]
        for kind in ("woodcutter", "clay_pit", "iron_mine", "farm")
        for n in range(4)
    ]
    player.site.operator.post(grown)
    assert player.view("/me")["population"] >= 50


def stream_of(user, after=""):
    site = user.site
    ticket = site.http.post(f"{W}/stream-tickets", headers=user.headers).json()["ticket"]
    address = site.address.replace("http", "ws", 1)
    return connect(f"{address}{W}/stream?ticket={ticket}&after={after}", proxy=None)


def caught_up(user, after):
    """The record frames that a stream sends before its first heartbeat."""
    frames = []
    with stream_of(user, after) as stream:
        while (frame := json.loads(stream.recv(WAIT_S)))["type"] == "record":
            frames.append(frame)
    return frames


def events_in(frames, type_):
    return [event for frame in frames for event in frame["events"] if event["type"] == type_]


def test_an_account_signs_up_logs_in_and_logs_out(server):
    form = {"name": "シグリッド <b>'", "password": PASSWORD}
    first = server.http.post("/v1/accounts", json=form).json()
    second = server.http.post("/v1/tokens", json=form).json()
    leaving, staying = User(server, first["token"]), User(server, second["token"])
    leaving.send("join_world")

    life = datetime.fromisoformat(first["expires_at"]) - datetime.now(UTC)
    assert timedelta(days=29) < life <= timedelta(days=30)
    assert_problem(server.http.post("/v1/accounts", json=form), 409, "name_taken")
    wrong = server.http.post("/v1/tokens", json=form | {"password": "no"})
    assert_problem(wrong, 401, "unauthenticated")
    assert server.http.delete("/v1/tokens", headers=leaving.headers).status_code == 204
    assert_problem(leaving.get("/me"), 401, "unauthenticated")
    assert_problem(leaving.post({"type": "join_world"}), 401, "unauthenticated")
    me = staying.view("/me")
    assert (me["id"], me["name"]) == (first["id"], form["name"])


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"name": "Liv"}, "`password` is missing"),
        ({"name": "Liv", "password": "short"}, "at least 8"),
        ({"name": "L" * 41, "password": PASSWORD}, "at most 40"),
        ({"name": "  ", "password": PASSWORD}, "`name` is blank"),
        ({"name": "Li\nv", "password": PASSWORD}, "U+000A"),
        ({"name": "Liv", "password": PASSWORD, "role": "operator"}, "`role`"),
    ],
)
def test_a_bad_sign_up_names_its_fault(server, form, cause):
    assert_problem(server.http.post("/v1/accounts", json=form), 400, "invalid_request", cause)


def test_every_get_answers_as_the_table_says(server, astrid):
    jarl = server.player("Jarl")
    jarl.send("found_alliance", name="The Table", tag="TAB")
    server.operator.send("set_building", village=jarl.village, building="great_hall", level=3)
    hold = jarl.send("found_hold", village=jarl.village)["events"][-1]["hold"]
    ids = {"villages": jarl.village, "alliances": jarl.view("/me")["alliance_id"], "holds": hold}
    ids["players"] = jarl.id
    required = {"kind": "inn", "x": 1, "y": 1, "q": "Jarl"}
    required |= dict.fromkeys(("position", "size", "from", "to"), 1)
    # These need a battle, a finished round or an analyst, and are tested with those.
    elsewhere = ("/explanation", "/battles/{position}", "/results", "/snapshot", "/events")
    for route in ROUTES:
        if route.method != "GET" or route.path.endswith(elsewhere):
            continue
        user = {"token": jarl, "owner": jarl, "anyone": server.public, "viewer": server.public}
        headers = user.get(route.access, server.operator).headers
        fields = msgspec.structs.fields(route.query) if route.query else ()
        names = [each.encode_name for each in fields if each.required]
        query = {name: required[name] for name in names if f"{{{name}}}" not in route.path}
        if any(each.name == "min_position" for each in fields):
            query["min_position"] = server.position
        path = path_of(route, ids.get(route.path.partition("/{id}")[0].rpartition("/")[2]))
        response = server.http.get(path, headers=headers, params=query)

        assert response.status_code == 200, (route.path, response.text)
        if route.path.endswith("/map.sql"):
            assert response.text.startswith("INSERT INTO `x_world`")
            assert "'Astrid'" in response.text
        elif route.response is not str:
            assert msgspec.json.decode(response.content, type=route.response)


def test_without_a_valid_token_nothing_but_the_public_routes_answer(server, astrid):
    statuses = {
        f"{route.method} {route.path.removeprefix('/v1/worlds/{world}')}": [
            server.http.request(
                route.method, path_of(route, astrid.village), headers=headers, content=b"{broken"
            ).status_code
            for headers in ({}, {"Authorization": "Bearer made-up"})
        ]
        for route in ROUTES
    }

    assert {route for route, found in statuses.items() if found != [401, 401]} == {
        *(
            "GET ",
            "GET /map",
            "GET /map.sql",
            "GET /atlas",
            "GET /atlas/named",
            "GET /leaderboards/{name}",
        ),
        *("GET /offers", "GET /ruleset", "GET /target", "GET /players/{id}", "GET /search"),
        *("GET /alliances", "GET /alliances/{id}", "GET /announcements", "GET /results"),
        *(
            f"GET /log/{part}"
            for part in ("key", "handovers", "checkpoint", "proof", "consistency")
        ),
        "GET /atlas/named",
        *("GET /staff-actions", "GET /v1/hall-of-fame", "GET /v1/worlds", "GET /v1/cookbook"),
        *("POST /v1/accounts", "POST /v1/tokens", "POST /v1/recoveries"),
        *("GET /healthz", "GET /readyz", "GET /openapi.json", "GET /asyncapi.json", "GET /v1"),
    }
    assert statuses["GET /map"] == [200, 401]


def test_a_retry_gets_the_first_answer(server, astrid):
    first = astrid.post(rename(astrid, "Birka"))
    key = first.headers["Idempotency-Key"]

    assert astrid.post(rename(astrid, "Birka"), key).content == first.content
    assert_problem(astrid.post(rename(astrid, "Hedeby"), key), 422, "key_reused")
    assert head(server) == first.json()["position"]


def test_a_list_is_answered_item_by_item(astrid):
    too_early = {"type": "train_units", "village": astrid.village, "unit": "ram", "count": 1}
    response = astrid.post([rename(astrid, "Kaupang"), too_early, rename(astrid, "Ribe")])

    first, refused, last = response.json()
    assert refused["code"] == "requirements_not_met"
    assert first["position"] + 2 == refused["position"] + 1 == last["position"]
    assert astrid.view(f"/villages/{astrid.village}")["name"] == "Ribe"
    assert_problem(astrid.post(too_early), 409, "requirements_not_met")


def test_a_quote_comes_from_the_rules(server, astrid):
    speed = server.public.view("/ruleset")["ruleset"]["units"]["bondi"]["speed"]

    assert astrid.post(TRAVEL, path="/quotes").json() == {"duration_ms": -(-5 * HOUR_MS // speed)}
    assert_problem(astrid.post({"type": "trvel"}, path="/quotes"), 400, "invalid_command", "travel")
    assert_problem(astrid.post([TRAVEL], path="/quotes"), 400, "invalid_command", "an object")


TRAIN = b'{"type": "train_units", "village": 1, "unit": %b, "count": %b}'
BAD_COMMANDS = {
    "nothing": (b"", "not valid JSON"),
    "broken JSON": (b'{"type": "join_world"', "not valid JSON"),
    "more after the JSON": (b'{"type": "join_world"}, "key": "x"', "not valid JSON"),
    "not UTF-8": (b'{"type": "rename_village", "village": 1, "name": "\xff"}', "UTF-8"),
    "deep nesting": (b'{"type": "join_world", "a": ' + b"[" * 30_000, "nested too deeply"),
    "not an object": (b"7", "must be an object"),
    "no type": (b"{}", "`type` is missing"),
    "an unknown type": (b'{"type": "atack"}', "Did you mean `attack`"),
    "the server's own type": (b'{"type": "begin_epoch", "epoch": 2}', "`type` cannot be"),
    "an unknown field": (b'{"type": "join_world", "player": 1}', "`player` is an unknown field"),
    "an unknown unit": (TRAIN % (b'"dragon"', b"1"), "dragon"),
    "a wrong type": (TRAIN % (b'"bondi"', b'"7"'), "`count` must be a whole number"),
    "a negative number": (TRAIN % (b'"bondi"', b"-1"), "`count`"),
    "a huge number": (TRAIN % (b'"bondi"', b"9" * 40), "`count`"),
    "an empty list": (b"[]", "empty"),
    "a bad first item": (b'[{"type": "atack"}]', "`[0].type`"),
    "a bad later item": (b' [{"type": "join_world"}, 7]', "`[1]`"),
    "two services": (b'[{"type": "join_world"}, {"type": "note_activity"}]', "one service"),
    "a long list": (json.dumps([{"type": "join_world"}] * 101).encode(), "101"),
}


@pytest.mark.parametrize(("body", "cause"), BAD_COMMANDS.values(), ids=BAD_COMMANDS)
def test_a_bad_command_names_its_fault_and_is_not_logged(server, astrid, body, cause):
    before = astrid.post(rename(astrid, "Before")).json()["position"]
    response = server.http.post(f"{W}/commands", content=body, headers=astrid.headers)

    assert_problem(response, 400, "invalid_command", cause)
    assert astrid.post(rename(astrid, "After")).json()["position"] == before + 1


def test_a_body_and_a_key_have_limits(server, astrid):
    def padded(size):
        body = json.dumps(rename(astrid, "Wide")).encode().ljust(size)
        return server.http.post(f"{W}/commands", content=body, headers=astrid.headers)

    assert padded(65_536).status_code == 200
    assert_problem(padded(65_537), 413, "too_large", "65536")
    assert_problem(padded(5_000_000), 413, "too_large")
    assert astrid.post(rename(astrid, "Long"), "k" * 200).status_code == 200
    too_long = astrid.post(rename(astrid, "Long"), "k" * 201)
    assert_problem(too_long, 400, "invalid_command", "Idempotency-Key")


@pytest.mark.parametrize(
    ("path", "status", "code", "cause"),
    [
        (f"{W}/map?radius=51", 400, "invalid_request", "`radius` must be a whole number from 0"),
        (f"{W}/map?x=1.5", 400, "invalid_request", "`x`"),
        (f"{W}/map?y={'9' * 5_000}", 400, "invalid_request", "`y`"),
        (f"{W}/map?x=1&x=2", 400, "invalid_request", "`x` is given twice"),
        (f"{W}/map?raduis=1", 400, "invalid_request", "Did you mean `radius`"),
        (f"{W}/reports?before=%ff", 400, "invalid_request", "`before`"),
        (f"{W}/marches?limit=0", 400, "invalid_request", "`limit`"),
        (f"{W}/villages/home", 400, "invalid_request", "`id`"),
        (f"{W}/villages/987654321987", 404, "not_found", "987654321987"),
        (f"{W}/leaderboards/glory", 404, "not_found", "glory"),
        ("/v1/worlds/a.b%20*/map", 404, "not_found", "no world"),
        ("/v2", 404, "not_found", "/v2"),
        (f"{W}/commands", 405, "method_not_allowed", "POST"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_view_names_its_fault(server, astrid, path, status, code, cause):
    assert_problem(server.http.get(path, headers=astrid.headers), status, code, cause)


def test_a_player_cannot_command_what_is_not_theirs(server, astrid):
    loki = server.player("Loki")
    before = server.operator.view(f"/villages/{astrid.village}")
    for command in (
        rename(astrid, "Mine now"),
        {"type": "upgrade_building", "village": astrid.village, "building": "farm"},
        {"type": "raid", "village": astrid.village, "x": 0, "y": 0, "units": {"bondi": 1}},
        {"type": "grant_units", "village": loki.village, "units": {"bondi": 1}},
        {"type": "advance_clock", "ms": 1},
    ):
        assert_problem(loki.post(command), 403, "forbidden")
    assert_problem(server.operator.post(rename(astrid, "Mine now")), 403, "forbidden")

    after = server.operator.view(f"/villages/{astrid.village}")
    assert after | {"position": 0} == before | {"position": 0}


def test_a_raid_is_seen_only_as_far_as_it_concerns_each_player(server):
    raider, victim, bystander = map(server.player, ("Ragnar", "Aella", "Floki"))
    camp, (x, y), *_ = server.empty_cells(20, 20)
    home, target = server.grant_village(raider, *camp), server.grant_village(victim, x, y)
    outgrow_protection(victim)
    start = server.position
    server.operator.send("grant_units", village=home, units={"bondi": 37})
    with stream_of(raider) as stream:
        receipt = raider.send("raid", village=home, x=x, y=y, units={"bondi": 37})
        while (pushed := json.loads(stream.recv(WAIT_S)))["position"] < receipt["position"]:
            pass

    assert receipt.items() <= pushed.items()
    assert_problem(raider.get(f"/villages/{target}"), 403, "forbidden")
    [sent], [seen] = raider.view("/marches")["marches"], victim.view("/marches")["marches"]
    assert (sent["units"], seen["id"], seen.get("units")) == ({"bondi": 37}, sent["id"], None)
    assert bystander.view("/marches")["marches"] == []
    assert_problem(victim.post({"type": "recall_march", "march": sent["id"]}), 404, "not_found")
    warned = caught_up(victim, start)
    assert events_in(warned, "march_started")
    assert "bondi" not in json.dumps(warned)

    server.operator.send("advance_clock", ms=sent["arrives_ms"] - receipt["at_ms"])
    for player, battles in ((raider, 1), (victim, 1), (bystander, 0)):
        assert len(player.view("/reports")["reports"]) == battles
        assert len(events_in(caught_up(player, start), "battle_fought")) == battles


def test_looking_at_a_village_is_logged_only_after_an_idle_hour(server):
    idler = server.player("Idun")
    village = f"/villages/{idler.village}"
    joined_ms = idler.view("/me")["active_ms"]
    server.operator.send("advance_clock", ms=HOUR_MS)
    idler.view(village)
    quiet = server.operator.send("advance_clock", ms=1)["position"]
    assert server.operator.view(village)["position"] == quiet

    for _ in range(3):
        idler.view(village)
    assert idler.view("/me", min_position=quiet + 1)["active_ms"] == joined_ms + HOUR_MS + 1
    assert server.operator.send("advance_clock", ms=1)["position"] == quiet + 2


def test_no_secret_is_in_the_servers_log(server):
    user = server.account("Heimdall")
    with stream_of(user) as stream:
        ticket = stream.request.path.partition("ticket=")[2].partition("&")[0]
        user.send("join_world")

    logged = json.dumps(server.logged)
    assert not [s for s in (ticket, user.token, OPERATOR_TOKEN, PASSWORD) if s in logged]
