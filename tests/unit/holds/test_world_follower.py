"""The holds service sees as much of the world as it needs, and sees it as the resolver does."""

from copy import deepcopy

import msgspec
import pytest

from midgard_contracts.chain import ChainError, UnreadableError, seal
from midgard_contracts.evolve import fold
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.holds.service.world_follower import WorldFollower
from midgard_services.holds.service.world_outline import WorldFacts, WorldOutline
from tests.support.eventful_round import eventful_round
from tests.support.game_kit import Game, bare, bare_game


class ListedLog:
    def __init__(self, lines):
        self.lines = lines

    async def follow(self, after):
        yield self.lines[after:]


@pytest.fixture
def game():
    game = Game(**bare())
    game.send(1, "join_world")
    game.advance(HOUR_MS)
    return game


def round_of_holds(ending):
    """Everything that a hold must notice happens in it."""
    game = bare_game(revision=1)
    rich = {"great_hall": 3, "warehouse": 10, "granary": 10, "resources": 1_000}
    winner, banned, erased = (game.village(x, 10, **rich) for x in range(3))
    for village in (winner, banned, erased):
        game.send(village, "found_hold")
    game.revise()
    hold = game.world.players[winner.player].hold
    game.admin("pay_tribute", hold=hold, stronghold=7)
    game.admin("end_hold", hold=hold, outcome="won")
    game.admin("ban_player", player=banned.player, hours=1)
    game.admin("erase_player", player=erased.player)
    rules = msgspec.to_builtins(game.world.rules)
    rules["holds"]["tribute"] += 1
    game.admin("activate_ruleset", ruleset=rules)
    game.admin("begin_epoch", epoch=2)
    game.admin("pause_world")
    game.admin("resume_world")
    game.advance(DAY_MS)
    game.engine.failures = {game.world.position + 1: "a bug"}
    game.advance(1)
    game.admin("end_round", **({"winner": winner.player} if ending == "won" else {}))
    return game


def told(facts, players, is_away, is_shut_out, latest_charter):
    return (
        [getattr(facts, name) for name in (*WorldFacts.__annotations__, "holds")],
        facts.time_at(0),
        [(is_away(each), is_shut_out(each), latest_charter(each)) for each in players],
    )


@pytest.mark.parametrize(
    "play", [eventful_round, lambda: round_of_holds("won"), lambda: round_of_holds("called off")]
)
@pytest.mark.parametrize("start", [1, 26])
def test_the_outline_agrees_with_the_whole_state_after_every_record(play, start):
    game, world = play(), None
    for record in game.records[:start]:
        world = fold(world, record)
    outline, players = WorldOutline(deepcopy(world)), world.players
    assert len(game.lines) > start
    for record, line in zip(game.records[start:], game.lines[start:], strict=True):
        fold(world, record)
        outline.take(line)
        assert told(
            outline.facts, players, outline.is_away, outline.is_shut_out, outline.latest_charter
        ) == told(
            world,
            players,
            lambda each: players[each].is_away,
            lambda each: players[each].is_shut_out,
            lambda each: world.holds.get(players[each].hold),
        )


def test_the_outline_stops_at_a_revision_that_it_does_not_know(game):
    record = msgspec.structs.replace(game.records[-1], hash="", position=game.world.position + 1)
    newer = msgspec.Raw(b'{"type":"rules_revised","revision":999}')
    _, line = seal(msgspec.structs.replace(record, events=(newer,)), game.world.hash)
    with pytest.raises(UnreadableError, match="newer release"):
        WorldOutline(game.world).take(line)


async def test_it_reaches_the_resolvers_position_and_reports_the_clock(game):
    follower, changes = WorldFollower(ListedLog(game.lines), fold(None, game.records[0])), []
    await follower.follow(changes.append)
    assert (follower.world.position, follower.world.hash) == (game.world.position, game.world.hash)
    assert changes == [None]


async def test_it_stops_at_a_record_that_was_altered(game):
    lines = [line.replace(b"Player 1", b"Player 2") for line in game.lines]
    follower = WorldFollower(ListedLog(lines), fold(None, game.records[0]))
    with pytest.raises(ChainError, match="expected the hash"):
        await follower.follow([].append)
    assert follower.world.position == 1
