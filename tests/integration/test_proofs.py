"""The routes that give checkpoints and proofs, on a real broker."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from midgard_contracts.chain import Head
from midgard_contracts.commitment import seed_commitment
from midgard_services.infra.bus import RecordLog
from midgard_services.projector import proof_requests
from midgard_services.projector.tree_file import TreeFile
from midgard_services.projector.tree_keeper import TREE_FILE
from tests.support.game_kit import bare_game
from tests.support.log_host import declare_restore, hosting

GO_LIBRARIES = Path("/usr/share/gocode")
GO_CHECKER = Path(__file__).parents[1] / "support" / "go" / "check_log.go"


@pytest.fixture
async def host(nats_url, tmp_path):
    async with hosting(nats_url, tmp_path / "projector") as host:
        yield host


@pytest.fixture
def go_verifier(tmp_path):
    if not (shutil.which("go") and (GO_LIBRARIES / "src/golang.org/x/mod").is_dir()):
        give_up = pytest.fail if os.environ.get("MIDGARD_REQUIRE_GO") else pytest.skip
        give_up("This needs Debian's golang-go and golang-golang-x-mod-dev.")
    settings = {"GO111MODULE": "off", "GOPATH": str(GO_LIBRARIES), "CGO_ENABLED": "0"}
    program = tmp_path / "check_log"
    subprocess.run(
        ["go", "build", "-o", program, GO_CHECKER], env=os.environ | settings, check=True
    )
    return lambda claims: subprocess.run(
        program, input=json.dumps(claims), capture_output=True, text=True
    )


def grown(game, size):
    while len(game.lines) < size:
        game.advance(1)
    return game


async def test_gos_checksum_database_accepts_our_checkpoints_and_proofs(host, go_verifier):
    await host.show(game := bare_game())
    sizes, checkpoints = (1, 2, 3, 7, 8, 255, 256, 257, 600, 602), []
    for size in sizes:
        if size == sizes[-1]:
            declare_restore(game, dropped=0)
            await host.show(game)
        await host.store(grown(game, size))
        checkpoints.append(await host.text("/log/checkpoint", min_position=size))
    inclusions, consistencies = [], []
    for low, size in ((low, size) for size in sizes for low in sizes if low <= size):
        place, pair = {"position": low, "size": size}, {"from": low, "to": size}
        proof = (await host.get("/log/proof", **place)).json()
        inclusions.append(place | proof | {"record": game.records[low - 1].hash})
        consistencies.append(pair | (await host.get("/log/consistency", **pair)).json())
    claims = {"key": await host.text("/log/key"), "checkpoints": checkpoints}
    claims |= {"inclusions": inclusions, "consistencies": consistencies}

    accepted = go_verifier(claims)
    assert (accepted.stdout, accepted.stderr) == ("10 55 55\n", "")
    inclusions[-2]["record"] = game.records[0].hash
    assert go_verifier(claims).returncode == 1


async def test_a_lost_or_damaged_tree_is_built_again_and_signs_the_same(host):
    await host.show(grown(bare_game(), 600))
    signed, path = await host.text("/log/checkpoint"), host.folder / TREE_FILE

    def zero_a_tile():
        with closing(sqlite3.connect(path)) as database:
            database.executescript("UPDATE tiles SET hashes = zeroblob(8224) WHERE number = 0")

    for harm in (lambda: None, zero_a_tile, lambda: TreeFile.remove(path)):
        await host.projecting.aclose()
        harm()
        await host.start_projector()
        assert await host.text("/log/checkpoint") == signed

    zero_a_tile()
    assert (await host.get("/log/proof", position=1, size=600)).status_code == 503
    assert await host.text("/log/checkpoint") == signed
    assert (await host.get("/log/proof", position=1, size=600)).status_code == 200


async def test_the_tree_of_another_history_is_not_built_upon(host):
    (other := bare_game()).join()
    await host.show(grown(bare_game(), 300))
    await host.text("/log/checkpoint")
    await host.show(grown(other, 300))
    proof = (await host.get("/log/proof", position=2, size=300)).json()
    assert proof["record_hash"] == other.records[1].hash


async def test_a_proof_reads_no_log_and_holds_only_hashes(host, monkeypatch):
    await host.show(game := grown(bare_game(), 300))
    key, checkpoint = await host.text("/log/key"), await host.text("/log/checkpoint")
    assert key.startswith(f"midgard/main/{seed_commitment(game.world.seed)}+")
    assert game.world.seed not in key + checkpoint
    for method in ("head", "read", "fetch", "lines_at"):
        monkeypatch.delattr(RecordLog, method)
    proof = (await host.get("/log/proof", position=5, size=300)).json()
    growth = (await host.get("/log/consistency", **{"from": 5, "to": 300})).json()
    assert (list(proof), list(growth)) == (["hashes", "record_hash"], ["hashes"])


async def test_a_node_that_shows_an_old_head_gets_no_shorter_log_signed(host, monkeypatch):
    monkeypatch.setenv("MIDGARD_REPLICAS", "1")
    host.bus.streams.clustered = True
    await host.show(game := grown(bare_game(), 10))
    signed = await host.text("/log/checkpoint")

    async def old_head(log):
        return Head(7, game.records[6].hash)

    with monkeypatch.context() as patch:
        patch.setattr(RecordLog, "head", old_head)
        # It stands for another projector, which has signed nothing itself.
        await host.projecting.aclose()
        await host.start_projector()
        stale = await host.get("/log/checkpoint")
    assert (stale.status_code, "7 of 10 signed records" in stale.text) == (503, True)
    assert await host.text("/log/checkpoint") == signed


async def test_nothing_is_signed_that_is_not_stored_or_before_a_restore_is_declared(
    host, monkeypatch
):
    await host.show(game := bare_game(), epoch=2)
    with monkeypatch.context() as patch:
        patch.setattr(proof_requests, "WAIT_S", 0.2)
        early = await host.get("/log/checkpoint")
        assert (early.status_code, "has not begun" in early.text) == (503, True)
        declare_restore(game, dropped=0)
        await host.store(game)
        ahead = await host.get("/log/checkpoint", min_position=4)
        assert (ahead.status_code, "short of `min_position` 4" in ahead.text) == (503, True)
    origin, size, *_ = (await host.text("/log/checkpoint")).split("\n")
    assert (origin.endswith("/epoch/2"), size) == (True, "3")

    for path, query, status, cause in (
        ("proof", {"position": 0, "size": 3}, 400, "`position`"),
        ("proof", {"position": 3, "size": 2}, 400, "at most `size`"),
        ("proof", {"position": 1}, 400, "`size`"),
        ("proof", {"position": 1, "size": 4}, 404, "the log has 3 records"),
        ("consistency", {"from": "x", "to": 3}, 400, "`from`"),
        ("consistency", {"from": 3, "to": 2}, 400, "at most `to`"),
        ("consistency", {"from": 1, "to": 2**53 - 1}, 404, "the log has 3 records"),
    ):
        answer = await host.get(f"/log/{path}", **query)
        assert (answer.status_code, cause in answer.text) == (status, True), answer.text
