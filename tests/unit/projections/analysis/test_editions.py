"""What editions hold that a round of bots does not show."""

from contextlib import closing
from itertools import pairwise

import duckdb
import msgspec
from hypothesis import given
from hypothesis import strategies as st

from midgard_contracts.commands import AnyCommand
from midgard_contracts.commands.villages import RenameVillage
from midgard_contracts.events.players import PlayerErased
from midgard_contracts.events.villages import VillageLost, VillageRenamed
from midgard_contracts.holds.records import Opening, Seen
from midgard_contracts.records import Order
from midgard_projections.analysis.segments import SEALED_RECORDS, plan_segments, seal
from midgard_projections.store.database import open_database
from midgard_projections.store.writer import project
from midgard_services.holds.game.engine import HoldEngine, hold_seed
from tests.support.alliance_kit import clan, sign
from tests.support.easy_hold import EASY, assault, barracks
from tests.support.editions import edition_of, everything, rows
from tests.support.eventful_round import eventful_round
from tests.support.game_kit import bare_game
from tests.support.scripted_log import KEY, SALT, SEED, ScriptedLog, village_of


@given(st.lists(st.integers(0, 3) | st.integers(0, SEALED_RECORDS // 10), max_size=60))
def test_segments_cover_the_log_and_stay_few(steps):
    segments, position = [], 1
    for step in steps:
        position += step
        before, segments = segments, plan_segments(segments, 1, position)
        assert (segments[0].first, segments[-1].last) == (1, position)
        assert all(a.last + 1 == b.first for a, b in pairwise(segments))
        assert segments[:-1] == before[: len(segments) - 1]
        assert len(segments) <= position.bit_length()


def test_a_sealed_segment_packs_its_numbers(tmp_path):
    head = project(eventful_round().lines, tmp_path / "projection.duckdb")
    with closing(open_database(tmp_path / "projection.duckdb")) as projection:
        seal(projection, tmp_path, head.position)
    [path] = tmp_path.glob("history-*")
    with closing(duckdb.connect(path, read_only=True)) as segment:
        stored = (
            "SELECT compression FROM pragma_storage_info('orders') WHERE segment_type = 'BIGINT'"
        )
        assert rows(segment, f"{stored} AND column_name = 'position'") == [("BitPacking",)]


def test_no_secret_and_no_erased_name_is_in_any_table(tmp_path):
    log = ScriptedLog()
    for player, name in ((1, "Astrid"), (2, "Bjorn")):
        log.join(player, player, 5, name=name)
        rename = RenameVillage(village_of(player), f"Hall of {name}")
        log.add(VillageRenamed(rename.village, rename.name), order=Order(rename, player))
    before_ms = log.world.now_ms
    log.add(VillageLost(1, village_of(1), 1, 5))
    log.add(PlayerErased(1, "Nobody"))
    with closing(edition_of(log.lines, tmp_path)) as db:
        found = everything(db)
        past = "SELECT name, player_name FROM map_at(?) WHERE player_id > 0 ORDER BY x"
        assert rows(db, past, before_ms) == [("Nobody", "Nobody"), ("Hall of Bjorn", "Bjorn")]
        assert rows(db, "SELECT change FROM ownership_changes WHERE x = 1 ORDER BY position") == [
            ("founded",),
            ("razed",),
        ]
    assert found.count("Hall of Bjorn") >= 4
    assert [text for text in (SEED, SALT, KEY, "Astrid", "Home 1") if text in found] == []


def test_offers_treaties_and_holds(tmp_path):
    game = bare_game(holds=EASY)
    ours = game.village(0, 10, great_hall=3, market=1, resources=700)
    first, second = clan(game, ours), clan(game, game.village(3, 14))
    sign(game, first, second, "pact")
    game.send(ours, "make_offer", gives={"clay": 100}, wants={"iron": 250})
    game.send(ours, "found_hold")
    world, hold = game.world, game.last("hold_founded").hold
    seed = hold_seed(world.seed, hold)
    engine = HoldEngine(
        Opening(hold, ours.player, ours.id, seed, world.rules.holds, world.rules_revision)
    )
    seen = Seen(1, world.position, world.hash, 0, manual=True, revision=world.rules_revision)
    lines = [engine.note(seen, 0, 0).line]
    for command in (barracks(hold), assault(hold, 1)):
        order = Order(msgspec.convert(command, AnyCommand), ours.player)
        lines.append(engine.obey(order, seen, 0, 0).line)
        for _ in range(50):
            engine.step()
        sealed = engine.note(seen, 0, 0)
        lines.append(sealed.line)
    summary = sealed.record.summary

    with closing(edition_of(game.lines, tmp_path, hold_lines=lines)) as db:
        assert rows(db, "SELECT gives, gives_amount, wants, wants_amount FROM offers") == [
            ("clay", 100, "iron", 250)
        ]
        assert rows(db, "SELECT alliance_id, other_id, state FROM treaties ORDER BY 1") == [
            (first.id, second.id, "pact"),
            (second.id, first.id, "pact"),
        ]
        assert rows(db, "SELECT alliance_tag FROM cells WHERE x = 0 AND y = 10") == [(first.tag,)]
        assert rows(db, "SELECT hold_id, player_id, tick, gold FROM holds") == [
            (hold, ours.player, 100, summary.hold.gold)
        ]
        adventurers = [(each.id, each.kind, each.hp) for each in summary.adventurers]
        assert rows(db, "SELECT adventurer_id, class, hp FROM adventurers") == adventurers != []
        assert rows(db, "SELECT hold_id, kind, reward FROM bounties") == [(hold, "kill", 400)]
        assert seed not in everything(db)
