"""Games from founding to their end, under the built-in rules."""

from collections import Counter

import msgspec
import pytest

from midgard_contracts.holds.pictures import apply_changes
from midgard_contracts.holds.views import Changes
from midgard_services.holds import game
from tests.support.hold_kit import RULES, Field
from tests.support.hold_player import TURN_TICKS, sensible_command

MINUTE = 300


def play_tick(hold):
    command = hold.tick % TURN_TICKS == 0 and sensible_command(RULES, 1, game.picture(hold))
    return (game.obey(hold, command) if command else []) + game.step(hold)


@pytest.fixture(scope="module")
def played():
    """A sensible player's hold at its end, its events, and a checkpoint for each minute."""
    hold, events, checkpoints = game.found(RULES, "seed-0"), [], []
    while hold.status == "living" and hold.tick < 40 * MINUTE:
        if hold.tick % MINUTE == 0:
            checkpoints.append(game.encode(hold))
        events += play_tick(hold)
    return hold, events, checkpoints


def test_a_sensible_player_razes_each_stronghold_once_and_wins(played):
    hold, events, _ = played
    razed = [event for event in events if type(event).__name__ == "StrongholdRazed"]

    assert (hold.status, type(events[-1]).__name__) == ("won", "HoldWon")
    assert hold.tick > 15 * MINUTE
    assert sorted(event.stronghold for event in razed) == [1, 2, 3, 4]


def test_the_events_account_for_all_gold(played):
    hold, events, _ = played
    books = Counter(treasury=1_000, founding=-1_000)
    for move in (move for event in events for move in event.gold):
        books[move.source] -= move.amount
        books[move.sink] += move.amount
        assert books["treasury"] >= 0

    held = {name: gold for name, gold in books.items() if gold and (":" in name)}
    assert held == {f"adventurer:{a.id}": a.gold for a in hold.adventurers.values() if a.gold}
    row = game.summary(hold).hold
    assert books["treasury"] == row.gold
    assert row.gold + row.gold_in_bounties + row.gold_in_purses == row.gold_in - row.gold_out


@pytest.mark.parametrize("minute", [0, 3, -2])
def test_a_checkpoint_plays_on_alike_and_changes_keep_a_picture_whole(played, minute):
    checkpoints = played[2]
    hold = game.decode(checkpoints[minute])
    shown = game.picture(hold)
    for _ in range(MINUTE):
        play_tick(hold)
        seen = game.picture(hold)
        sent = msgspec.json.encode(game.changes(shown, seen))
        shown = apply_changes(shown, msgspec.json.decode(sent, type=Changes))
        assert shown == seen
        for thing in seen.enemies + seen.strongholds + seen.chests + seen.adventurers:
            assert seen.land[thing.y][thing.x] not in "?~"

    assert game.state_hash(hold) == game.state_hash(game.decode(checkpoints[minute + 1]))
    assert game.state_hash(hold) != game.state_hash(game.decode(checkpoints[minute]))


@pytest.mark.parametrize("seed", ["seed-0", "seed-1", "seed-2"])
def test_an_idle_player_loses(seed):
    hold = game.found(RULES, seed)
    while hold.status == "living" and hold.tick < 10 * MINUTE:
        game.step(hold)

    assert (hold.status, hold.castle.hp) == ("lost", 0)


def test_waves_grow():
    field, sizes = Field(), []
    field.hold.strongholds = {1: field.hold.strongholds[1]}
    for _ in range(6):
        field.run(600)
        sizes.append(len(field.hold.enemies))
        field.hold.enemies.clear()

    assert sizes == [2, 2, 2, 3, 3, 4]


def test_a_hold_that_is_over_returns_its_bounties_and_stands_still():
    field = Field()
    field.post("explore", x=1, y=1)
    assert [type(e).__name__ for e in game.abandon(field.hold)] == ["BountyClosed", "HoldAbandoned"]
    field.run(5)

    assert (field.hold.tick, field.hold.gold, game.abandon(field.hold)) == (0, 10_000, [])
    assert field.refused("place_building", kind="inn", x=95, y=80) == "hold_over"
