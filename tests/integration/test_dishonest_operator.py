"""An operator who holds the key and can rewrite anything, against players who hold public data.

Every forged log is made by the real engine, so that `audit` alone finds it sound.
"""

import json
from pathlib import Path

import pytest

from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive import write_archive
from midgard_services.infra.transparency import merkle
from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.infra.transparency.keys import LogKey, open_log_keys
from midgard_services.infra.transparency.notes import VerifierKey
from midgard_services.operations.audit import audit_logs
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import read_evidence
from midgard_services.operations.proofs.public_log import open_public_log
from midgard_services.operations.proofs.verifying import verify_archive
from midgard_services.operations.proofs.witness import Witness
from midgard_services.operations.proofs.witness_state import open_witness_state
from midgard_services.operations.sources.source import Source
from tests.support.game_kit import bare_game
from tests.support.log_host import declare_restore, hosting, receipt_of


def opening(seed=1, granter="Saga"):
    game = bare_game(seed=seed)
    game.home = game.join()
    grant = {"type": "grant_units", "village": game.home.id, "units": {"bondi": 50}}
    game.order(grant, operator=granter)
    return game


def play_on(game, *names):
    """Gives the player's receipts."""
    return [receipt_of(game.send(game.home, "rename_village", name=name)) for name in names]


class Players:
    """What those who do not trust the operator can do."""

    def __init__(self, host, folder):
        self.host, self.folder = host, folder

    async def look(self, name="Astrid", compare=(), key=None):
        async with open_public_log(self.host.address, "main") as log:
            with open_witness_state(self.folder / name, "main") as state:
                others = [read_evidence([path]) for path in compare]
                return await Witness(log, state, key).look(others)

    def seen_by(self, name="Astrid"):
        return self.folder / name / "main.jsonl"

    def saved(self, receipts):
        (self.folder / "receipts.json").write_text(json.dumps(receipts))
        return self.folder / "receipts.json"

    def verify(self, game, *files):
        assert audit_logs((WORLD_LOG, line) for line in game.lines).verdict == "sound"
        write_archive(self.folder / "archive", "main", game.lines)
        return verify_archive(Source(log=self.folder / "archive"), read_evidence([*files]), None)

    def fault_in(self, game, *files):
        report, _ = self.verify(game, *files)
        assert report.verdict == "fault"
        return report.fault


@pytest.fixture
async def host(nats_url, tmp_path):
    async with hosting(nats_url, tmp_path / "projector") as host:
        yield host


@pytest.fixture
def players(host, tmp_path):
    return Players(host, tmp_path)


def signed_pair(finding):
    folder = Path(finding.evidence)
    return [
        Checkpoint.open(
            (folder / f"{name}.checkpoint").read_text("utf-8"),
            VerifierKey.parse((folder / f"{name}.key").read_text()),
        )
        for name in ("before", "after")
    ]


async def test_an_honest_round_passes_every_check(host, players):
    await host.show(game := opening())
    receipts = []
    for name in ("Vik", "Birka", "Hedeby"):
        receipts += play_on(game, name)
        await host.store(game)
        finding = await players.look(compare=[players.saved(receipts)])
        assert (finding.verdict, finding.size) == ("consistent", len(game.lines))
    report, found = players.verify(game, players.seen_by(), players.saved(receipts))
    assert (report.verdict, found.checkpoints, found.receipts) == ("sound", 3, 3)
    assert found.seed_matches


async def test_a_changed_order_is_caught_for_good_with_signed_proof(host, players):
    await host.show(true := opening(granter="Loki"))
    await players.look()
    receipts = play_on(true, "Vik")
    play_on(forged := opening(granter="Saga"), "Vik", "Birka")
    await host.show(forged)

    finding = await players.look()
    assert finding.verdict == (await players.look()).verdict == "undeclared_change"
    before, after = signed_pair(finding)
    assert (before.key, before.head.size, after.head.size) == (after.key, 3, 5)
    proof = json.loads((Path(finding.evidence) / "proof.json").read_text())
    assert proof["record_hash"] == forged.records[2].hash != true.records[2].hash
    assert players.fault_in(forged, players.seen_by()).position == 3
    assert players.fault_in(forged, players.saved(receipts)).position == 4


async def test_dropped_records_are_caught(host, players):
    receipts = play_on(true := opening(), "Vik", "Birka", "Hedeby")
    await host.show(true)
    await players.look()
    await host.show(cut := opening())

    finding = await players.look()
    assert (finding.verdict, finding.detail) == (
        "undeclared_change",
        "The log had 6 records, and now has only 3.",
    )
    assert (await players.look("Bjorn", [players.saved(receipts)])).verdict == "undeclared_change"
    assert "ends at 3" in players.fault_in(cut, players.seen_by()).detail
    cut.admin("end_round")
    assert "ends at 5" in players.fault_in(cut, players.seen_by()).detail
    assert players.fault_in(cut, players.saved(receipts)).position == 4


async def test_two_players_who_were_shown_different_logs_find_out_by_comparing(host, players):
    hers, his = opening(), opening()
    for name, game in (("Astrid", hers), ("Bjorn", his)):
        play_on(game, f"{name}'s own")
        await host.show(game)
        assert (await players.look(name)).verdict == "consistent"

    finding = await players.look("Bjorn", [players.seen_by("Astrid")])
    before, after = signed_pair(finding)
    assert finding.verdict == "undeclared_change"
    assert (before.key, before.head.size) == (after.key, after.head.size)
    assert before.head.root != after.head.root
    assert players.fault_in(hers, players.seen_by("Bjorn")).position == 4
    assert players.fault_in(his, players.seen_by("Astrid")).position == 4


async def test_a_swapped_seed_is_caught(host, players):
    await host.show(opening(seed=1))
    await players.look()
    await host.show(swapped := opening(seed=2))
    finding = await players.look()
    assert (finding.verdict, "another seed" in finding.detail) == ("undeclared_change", True)
    assert "the seed is not the one" in players.fault_in(swapped, players.seen_by()).detail


async def test_a_restore_is_excused_only_if_it_is_declared_and_only_after_its_cut(host, players):
    await host.show(true := opening())
    await players.look()
    receipts = play_on(true, "Vik", "Birka")
    await host.store(true)
    await players.look()

    play_on(silent := opening(), "Uppsala", "Sigtuna", "Lund")
    declare_restore(overreaching := opening(granter="Loki"), dropped=2)
    for game in (silent, overreaching):
        await host.show(game)
        assert (await players.look()).verdict == "undeclared_change"
        assert players.fault_in(game, players.seen_by())

    declare_restore(honest := opening(), dropped=2)
    await host.show(honest)
    finding = await players.look()
    assert (finding.verdict, [each.epoch for each in signed_pair(finding)]) == (
        "declared_change",
        [1, 2],
    )
    assert "dropped the records 4 to 5" in finding.detail
    assert all(part in finding.notes[0] for part in ("Saga", "a bad disk", "dropped: 2"))
    assert (await players.look()).verdict == "consistent"
    report, found = players.verify(honest, players.seen_by(), players.saved(receipts))
    assert (report.verdict, found.checkpoints, found.unproved_count) == ("not_decided_again", 2, 3)


async def test_a_key_that_nobody_handed_over_to_must_be_accepted_by_hand(host, players):
    await host.show(opening())
    await players.look()
    await (await open_log_keys(host.bus)).put("main", LogKey.new())
    with pytest.raises(ToolError, match="no trusted key has handed over"):
        await players.look()
    key = VerifierKey.parse(await host.text("/log/key"))
    assert (await players.look(key=key)).verdict == (await players.look()).verdict == "consistent"


async def test_a_server_that_cannot_prove_growth_is_not_believed(host, players, monkeypatch):
    await host.show(game := opening())
    await players.look()
    play_on(game, "Vik")
    await host.store(game)
    monkeypatch.setattr(merkle, "consistency_proof", lambda *_: [])
    assert (await players.look()).verdict == "undeclared_change"
