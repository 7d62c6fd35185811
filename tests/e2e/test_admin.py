"""`midgard admin` on a running server."""

import json

import pytest
from structlog.testing import capture_logs
from typer.testing import CliRunner

from midgard_services.cli.admin import app
from tests.support.game_kit import bare
from tests.support.served import OPERATOR_TOKEN, Served, User


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "rules.json"
    path.write_text(json.dumps({"extends": "midgard", **bare()}))
    return path


@pytest.fixture(scope="module")
def server(tmp_path_factory, rules):
    with Served(tmp_path_factory.mktemp("data"), "--ruleset", rules) as server:
        yield server


@pytest.fixture
def admin(server):
    def run(*arguments, token=OPERATOR_TOKEN):
        words = [*map(str, arguments), "--data", str(server.data), "--json"]
        variables = {"MIDGARD_OPERATOR_TOKEN": token, "MIDGARD_WORLD": None}
        with capture_logs():  # unless `main` sets them up, log lines go to stdout
            done = CliRunner().invoke(app, words, env=variables, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        answer = json.loads(done.stdout)
        if isinstance(answer, dict):
            server.position = max(server.position, answer.get("position", 0))
        return answer

    return run


def code_of(user):
    return user.post({"type": "note_activity"}).json().get("code")


def test_the_clock_is_paused_resumed_and_sped_up(server, admin):
    astrid = server.player("Astrid")
    admin("pause")
    assert code_of(astrid) == "world_paused"
    admin("speed", "2.5")
    admin("resume")
    world = astrid.view("")
    assert (world["paused"], world["speed"], code_of(astrid)) == (False, 2.5, None)


def test_resources_and_units_are_taken_back(server, admin):
    bjorn = server.player("Bjorn")
    server.operator.send("grant_units", village=bjorn.village, units={"bondi": 5})
    admin("take-resources", bjorn.village, "wood=700")
    admin("take-units", bjorn.village, "bondi=2")
    village = bjorn.view(f"/villages/{bjorn.village}")
    assert (village["stock"]["wood"], village["units"]) == (50, {"bondi": 3})


def test_a_named_operator_is_on_record_until_their_token_is_revoked(server, admin):
    token = admin("token", "issue", "Heimdall", "--role", "operator")["token"]
    assert "Heimdall" in json.dumps(admin("token", "list"))
    position = admin("resume", "--reason", "a trial", token=token)["position"]
    query = {"query": f"SELECT operator FROM orders WHERE position = {position}", "max_age_s": 0}
    heimdall = User(server, token)
    assert heimdall.post(query, path="/sql").json()["rows"] == [["Heimdall"]]
    admin("token", "revoke", "Heimdall")
    assert "Heimdall" not in json.dumps(admin("token", "list"))
    assert heimdall.post({"type": "pause_world"}).status_code == 401


def test_a_ban_stops_orders_and_chat_and_an_erasure_takes_the_chat_away(server, admin):
    jarl, loki = server.player("Sigrid"), server.player("Loki")
    jarl.send("found_alliance", name="The Ravens", tag="RVN")
    alliance = jarl.view("/me")["alliance_id"]
    jarl.send("invite_player", player=loki.id)
    loki.send("accept_invitation", alliance=alliance)
    chat = f"/alliances/{alliance}/chat"
    admin("ban", "Loki")
    assert code_of(loki) == loki.post({"text": "Unheard"}, path=chat).json()["code"] == "banned"
    admin("unban", "Loki")
    for user, text in ((loki, "A lie"), (jarl, "A truth")):
        assert user.post({"text": text}, path=chat).status_code == 200

    server.position = admin("erase", "Loki", "--yes")["worlds"]["main"]
    assert [message["text"] for message in jarl.view(chat)["messages"]] == ["A truth"]
    assert "Loki" not in json.dumps(jarl.view("/leaderboards/population"))


def test_a_running_server_takes_up_a_new_world(server, admin, rules):
    admin("create", "second", "--ruleset", rules)
    server.wait_for("projector_ready", world="second")
    assert server.http.get("/v1/worlds/second").json()["name"] == "second"
    assert "second" in json.dumps(admin("worlds"))
