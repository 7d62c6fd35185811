"""An operator hosts a short public round from announcement to retirement, and starts the next."""

import json
from datetime import UTC, datetime, timedelta

from tests.support.command_line import midgard
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served, User

SPRING = "/v1/worlds/spring"


def admin(data, *arguments, code=0):
    done = midgard("admin", *arguments, "--data", data, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN)
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout


def soon(**ahead):
    return (datetime.now(UTC) + timedelta(**ahead)).isoformat()


def code_of(response):
    return response.json()["code"]


def test_a_round_from_announcement_to_retirement_and_then_the_next(tmp_path):
    data, archive, edit = tmp_path / "data", tmp_path / "spring.jsonl.gz", tmp_path / "edit.toml"
    backup = tmp_path / "backup"
    options = ["--world", "spring", "--ruleset", "saga", "--clock", "wall"]
    options += ["--starts", soon(days=1), "--registration", "invitation"]
    with Served(data, *options) as server:
        server.world = SPRING
        moderator = User(
            server, admin(data, "token", "issue", "Tyr", "--role", "moderator").strip()
        )
        moderator.post({"text": "We begin tomorrow."}, path="/announcements").raise_for_status()
        [news] = server.public.view("/announcements")["announcements"]
        assert (news["by"], news["text"]) == ("Tyr", "We begin tomorrow.")

        astrid, bjorn = server.account("Astrid"), server.account("Bjorn")
        assert code_of(astrid.post({"type": "join_world"})) == "invalid_invitation"
        for user, code in zip(
            (astrid, bjorn), admin(data, "invite", "--count", 2).split(), strict=True
        ):
            user.send("join_world", invitation=code.lower())
        village = astrid.view("/me")["villages"][0]["id"]
        build = {"type": "upgrade_building", "village": village, "building": "farm"}
        assert server.public.view("")["starts_at"]
        assert code_of(astrid.post(build)) == "not_started"

        assert "has passed" in admin(data, "start", soon(days=-365), code=2)
        assert "has no code" in admin(data, "uninvite", "AAAA-BBBB", code=2)
        admin(data, "start", "now")
        assert astrid.post(build).status_code == 200
        admin(data, "grant-resources", village, "wood=50")

        edit.write_text('extends = "current"\n[combat]\npoints_percent = 17\n')
        admin(data, "ruleset", edit)
        edit.write_text('extends = "current"\nname = "spring"\n')
        changes = json.loads(admin(data, "ruleset", edit, "--dry-run", "--json"))["changes"]
        assert changes == ['name: "saga" -> "spring"']
        edit.write_text('extends = "current"\n[combat]\npoint_percent = 17\n')
        assert "points_percent" in admin(data, "ruleset", edit, code=2)

        rude = {"to": astrid.id, "subject": "Yield", "text": "Or else."}
        mail = bjorn.post(rude, path="/mail").raise_for_status().json()
        report = {"player": bjorn.id, "about": "mail", "message": mail["id"]}
        astrid.post(report, path="/complaints").raise_for_status()
        [complaint] = moderator.view("/complaints")["complaints"]
        assert complaint["evidence"] == "Yield\n\nOr else."
        moderator.send("mute_player", player=bjorn.id, hours=24, reason="Threats")
        assert code_of(bjorn.post(rude, path="/mail")) == "muted"
        moderator.send("rename_player", player=bjorn.id, name="Player 7")
        admin(data, "rename-player", "player 7", "Bjorn")
        reset = midgard(
            "admin",
            "reset-password",
            "Bjorn",
            "--data",
            data,
            MIDGARD_OPERATOR_TOKEN=moderator.token,
        )
        assert "operator's token" in reset.stderr
        assert midgard("history", "--player", "Bjorn", "--data", data).returncode == 0
        assert "One-way flows: 0" in midgard("suspects", "--data", data).stdout
        actions = {each["type"]: each for each in server.public.view("/staff-actions")["actions"]}
        assert actions["activate_ruleset"]["details"]["changes"] == [
            "combat.points_percent: 10 -> 17"
        ]

        assert midgard("backup", "--data", data, "--to", backup).returncode == 0
        assert "is not over" in admin(data, "retire", "spring", "--out", archive, code=2)
        assert code_of(server.public.get("/results")) == "not_over"
        ended = json.loads(admin(data, "end", "--winner", "Astrid", "--yes", "--json"))
        results = server.public.view("/results", min_position=ended["position"])
        assert results["winner"]["name"] == "Astrid"
        assert {row["name"] for row in results["leaderboards"]["population"]} == {"Astrid", "Bjorn"}

        admin(data, "retire", "spring", "--out", archive)
        assert server.http.get(SPRING).status_code == 404
    assert [path for path in data.rglob("*") if "spring" in path.name] == []
    assert midgard("audit", "--log", archive).returncode == 0

    with Served(data, *options) as server:
        assert server.http.get("/v1/worlds").json() == {"worlds": [], "default": None}
        assert "retired round" in admin(data, "create", "spring", code=2)
        admin(data, "create", "summer", "--clock", "manual")
        server.wait_for("projector_ready", world="summer")
        server.wait_for("resolver_leading", world="summer")
        server.world = "/v1/worlds/summer"
        login = server.http.post("/v1/tokens", json={"name": "Astrid", "password": PASSWORD})
        again = User(server, login.json()["token"])
        again.send("join_world")
        assert again.view("/me")["id"] == astrid.id
        assert again.view("/mail")["messages"] == []
        assert "'Astrid'" in server.http.get("/map.sql").text

        again.post({"player": astrid.id, "about": "name"}, path="/complaints").raise_for_status()
        admin(data, "erase", "Bjorn", "--yes")
        [past] = server.http.get("/v1/hall-of-fame").json()["rounds"]
        assert (past["world"], past["retired"], past["winner"]["name"]) == (
            "spring",
            True,
            "Astrid",
        )
        assert "Bjorn" not in str(past)

    assert midgard("backup", "--data", data, "--to", backup).returncode == 0
    assert midgard("restore", "--from", backup, "--data", tmp_path / "restored").returncode == 0
    with Served(tmp_path / "restored") as server:
        server.world = "/v1/worlds/summer"
        assert server.http.get("/v1/hall-of-fame").json()["rounds"] == [past]
        assert server.operator.view("/complaints")["open"] == 1
        assert [each["name"] for each in server.http.get("/v1/worlds").json()["worlds"]] == [
            "summer"
        ]
