"""The chain, snapshots, digests and the agenda."""

from functools import reduce

import pytest
from msgspec.structs import replace

from midgard_contracts.chain import ChainError, ChainReader, UnreadableError, seal
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.state import snapshot
from midgard_contracts.state.agenda import Agenda
from midgard_contracts.state.digest import PARTS, record_digest, state_digest
from midgard_contracts.state.snapshot import SnapshotError, decode_snapshot, encode_snapshot
from midgard_contracts.values import DAY_MS
from tests.support.game_kit import bare_game


@pytest.fixture(scope="module")
def game():
    game = bare_game()
    ours = game.village(0, 10, units={"bondi": 30}, barracks=1)
    theirs = game.village(3, 14, woodcutter=[10] * 4, clay_pit=[10] * 4, iron_mine=10)
    game.send(ours, "upgrade_building", building="farm")
    game.send(ours, "train_units", unit="bondi", count=2)
    game.march(ours, "reinforce", game.village(1, 10, ours.player), bondi=5)
    game.march(ours, "raid", theirs, bondi=20)
    game.advance(DAY_MS)
    return game


def read(lines):
    return list(map(ChainReader(Record).read, lines))


def test_the_lines_read_back_as_the_records(game):
    assert read(game.lines) == game.records


@pytest.mark.parametrize(
    "harm",
    [
        lambda lines: [lines[0].replace(b'"at_ms":0', b'"at_ms":1'), *lines[1:]],
        lambda lines: lines[1:],
        lambda lines: [lines[1], lines[0], *lines[2:]],
        lambda lines: [lines[0][:90]],
        lambda lines: [b"\xff"],
    ],
    ids=["changed", "dropped", "swapped", "cut", "garbage"],
)
def test_a_break_in_the_chain_is_found_at_its_position(game, harm):
    with pytest.raises(ChainError) as broken:
        read(game.lines[:3] + harm(game.lines[3:]))
    assert broken.value.position == 4


def test_an_unknown_event_stops_the_reader(game):
    newer = replace(game.records[1], hash="", events=({"type": "dragon_hatched"},))
    with pytest.raises(UnreadableError, match="dragon_hatched"):
        read([game.lines[0], seal(newer, game.records[0].hash)[1]])


def test_a_snapshot_at_any_position_and_the_tail_equal_the_live_world(game):
    world = None
    for record in game.records:
        world = fold(world, record)
        restored, extra = decode_snapshot(encode_snapshot(world, b"keys"))
        assert (restored.agenda.first(), extra) == (world.agenda.first(), b"keys")
        restored = reduce(fold, game.records[record.position :], restored)
        assert (state_digest(restored), restored.head) == (
            state_digest(game.world),
            game.world.head,
        )
        assert restored.cells == game.world.cells


def test_a_packed_snapshot_is_refused_if_cut_short_or_changed_anywhere():
    plain = bytes(range(40)) * 9
    packed = snapshot.pack(plain)
    assert snapshot.unpack(packed) == plain
    for at, byte in enumerate(packed):
        for damaged in (packed[:at], packed[:at] + bytes([byte ^ 0xFF]) + packed[at + 1 :]):
            with pytest.raises(SnapshotError, match="it is damaged"):
                snapshot.unpack(damaged)


def test_a_damaged_snapshot_is_refused(game):
    plain = encode_snapshot(game.world)
    for damaged in (plain[:-9], plain.replace(b"Homestead", b"\xff" * 9)):
        with pytest.raises(SnapshotError, match="damaged"):
            decode_snapshot(damaged)


def test_another_releases_snapshot_is_refused(game, monkeypatch):
    old = encode_snapshot(game.world)
    monkeypatch.setattr(snapshot, "_shape", lambda: "newer")
    with pytest.raises(SnapshotError, match="another release"):
        decode_snapshot(old)


def test_one_unit_more_changes_the_digest_and_one_part_of_it(game):
    other, _ = decode_snapshot(encode_snapshot(game.world))
    other.villages[other.site_at(0, 10).id].units["bondi"] += 1
    positions = range(1, PARTS * 1_024, 1_024)
    assert state_digest(other) != state_digest(game.world)
    assert sum(record_digest(other, p) != record_digest(game.world, p) for p in positions) == 1


def test_the_agenda_goes_by_time_then_arrivals_last_then_as_scheduled():
    agenda, order = Agenda(), []
    plan = [("arrival", 9, 5), ("arrival", 1, 5), ("training", 8, 5), ("build", 2, 5)]
    for entry in [*plan, ("build", 3, 1), ("build", 3, 6), ("arrival", 4, 4), ("build", 7, 2)]:
        agenda.schedule(*entry)
    agenda.cancel("build", 7)
    while entry := agenda.first():
        order.append(entry[4])
        agenda.cancel(*entry[3:])
    assert order == [4, 8, 2, 9, 1, 3]


def test_rescheduling_does_not_grow_the_agenda_for_ever():
    agenda = Agenda()
    for due_ms in range(5_000):
        agenda.schedule("famine", 1, due_ms)
    assert len(agenda.heap) < 1_100
    assert agenda.first()[0] == 4_999
