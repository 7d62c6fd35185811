"""An analyst's ways into a world that runs, and then has stopped."""

import asyncio
import json
import os
import signal
from contextlib import closing

import duckdb
import msgspec
import pytest

from midgard_contracts.values import HOUR_MS
from midgard_contracts.views import AtlasView
from midgard_projections.analysis.schema import view_names
from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import connect
from midgard_services.infra.nats_server import DataFolder, broker_url
from midgard_services.projector.store import DATABASE_FILE
from tests.support.command_line import midgard
from tests.support.served import Served, User

ANALYST_TOKEN = "analyst-token-for-tests"


async def install_analyst(data):
    async with (
        broker_url(DataFolder(data)) as url,
        connect(url, "test") as bus,
        open_tokens(bus) as tokens,
    ):
        await tokens.install_staff("analyst", "saga", ANALYST_TOKEN)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as server:
        asyncio.run(install_analyst(server.data))
        server.analyst = User(server, ANALYST_TOKEN)
        server.astrid = server.player("Astrid")
        server.operator.send("advance_clock", ms=HOUR_MS)
        server.bjorn = server.player("Bjorn")
        yield server


def sql(user, query, **fields):
    return user.post({"query": query, "min_position": user.site.position, **fields}, path="/sql")


def test_sql_over_http_is_for_staff_and_says_its_position(server):
    answer = sql(server.analyst, "SELECT name, villages FROM players ORDER BY name").json()
    assert answer["rows"] == [["Astrid", 1], ["Bjorn", 1]]
    assert answer["columns"][0] == {"name": "name", "type": "VARCHAR"}
    assert (answer["position"], answer["as_of_ms"]) == (server.position, HOUR_MS)
    assert sql(server.astrid, "SELECT 1").status_code == 403
    assert server.astrid.get("/snapshot").status_code == 403
    assert sql(server.public, "SELECT 1").status_code == 401
    assert sql(server.analyst, "SELECT 1", limit=5).json()["code"] == "invalid_request"
    refused = sql(server.operator, "SELECT nmae FROM players")
    assert (refused.status_code, refused.json()["code"]) == (400, "invalid_query")
    assert len(server.http.get("/v1/cookbook").json()["recipes"]) >= 15


def test_the_map_and_leaderboards_travel_in_time(server):
    public = server.public
    now = msgspec.json.decode(public.get("/atlas").content, type=AtlasView)
    then = msgspec.json.decode(public.get("/atlas", at_ms=HOUR_MS - 1).content, type=AtlasView)
    assert (len(now.villages), len(now.npc_villages), len(now.oases)) == (2, 801, 4_800)
    assert (then.players, then.as_of_ms) == ([(server.astrid.id, "Astrid", None)], HOUR_MS - 1)
    assert (then.position < now.position, then.oases) == (True, now.oases)
    [(x, y, *_)] = set(now.villages) - set(then.villages)
    for at_ms, kind in ((0, "empty"), (HOUR_MS, "player_village")):
        assert public.view("/map", x=x, y=y, radius=0, at_ms=at_ms)["cells"][0]["kind"] == kind
    ranked = public.view("/leaderboards/population", at_ms=0)["rows"]
    assert [row["name"] for row in ranked] == ["Astrid"]

    first = public.get("/atlas")
    again = server.http.get(first.url, headers={"If-None-Match": first.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert again.headers["cache-control"].startswith("public")


def test_snapshots_over_http_and_from_the_command(server, tmp_path):
    response = server.analyst.get("/snapshot")
    assert response.headers["midgard-position"] == str(server.position)
    (tmp_path / "main.duckdb").write_bytes(response.content)
    with closing(duckdb.connect(tmp_path / "main.duckdb")) as db:
        assert db.sql("SELECT count(*) FROM cells").fetchall() == [(160_801,)]

    folder = tmp_path / "tables"
    done = midgard("snapshot", "--data", server.data, "--out", folder)
    assert f"position {server.position} " in done.stdout, done.stderr
    assert {path.stem for path in folder.iterdir()} == set(view_names())
    assert duckdb.sql(f"SELECT count(*) FROM '{folder}/players.parquet'").fetchall() == [(2,)]
    assert "exists already" in midgard("snapshot", "--data", server.data, "--out", folder).stderr


def every_row(data):
    with closing(duckdb.connect(data / "projections/main" / DATABASE_FILE)) as db:
        tables = db.sql("SELECT table_name FROM duckdb_tables()").fetchall()
        return {name: db.sql(f"FROM internal.{name} ORDER BY ALL").fetchall() for (name,) in tables}


def test_rows_kept_through_kills_are_those_of_a_rebuild(server, tmp_path):
    """This stops the server, so it comes last."""
    astrid, bjorn = server.astrid, server.bjorn
    for kill in range(1, 4):
        for user in (astrid, bjorn):
            user.send("upgrade_building", village=user.village, building="farm", index=kill)
            user.send("rename_village", village=user.village, name=f"Hall {kill}")
        server.operator.send("advance_clock", ms=HOUR_MS)
        os.kill(server.pid_of("projector"), signal.SIGKILL)
        server.wait_for("projector_ready", kill + 1)

    file = tmp_path / "names.sql"
    file.write_text("\ufeffSELECT DISTINCT name\r\nFROM villages;\r\n")
    ask = ("sql", "--data", server.data, "--file", file, "--format", "json")
    running = midgard(*ask)
    assert json.loads(running.stdout) == [{"name": "Hall 3"}]
    assert server.stop() == 0

    live, database = every_row(server.data), server.data / "projections/main" / DATABASE_FILE
    with database.open("rb") as old:
        assert midgard(*ask).stderr == running.stderr
        assert os.fstat(old.fileno()).st_nlink == 1
        assert midgard("rebuild", "--data", server.data).returncode == 0
        assert os.fstat(old.fileno()).st_nlink == 0
    assert every_row(server.data) == live
