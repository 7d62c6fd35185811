"""A short scripted round of `saga`, with what bots seldom do, much of it at midnight."""

from functools import cache

from midgard_contracts.values import DAY_MS, HOUR_MS
from tests.support.alliance_kit import clan, jarl_of, sign
from tests.support.game_kit import GROWN, bare_game

HOSTILE_NAME = "<b>&amp;</script><img src=x>"


@cache
def eventful_round():
    """It is shared, so change nothing in it. It ends at the first moment of day 14."""
    game = bare_game("saga")
    rich = GROWN | {"warehouse": 10, "granary": 10, "market": 3, "barracks": 1, "resources": 5_000}
    ours, friend, theirs, idler = (game.village(x, 10, **rich) for x in range(4))
    game.admin("rename_player", player=theirs.player, name=HOSTILE_NAME)
    ravens, bears, wolves = clan(game, ours), clan(game, friend), clan(game, theirs)
    sign(game, ravens, bears, "pact")
    game.send(jarl_of(ravens), "declare_war", alliance=wolves.id)
    game.send(friend, "make_offer", gives={"wood": 100}, wants={"iron": 100})
    game.send(friend, "withdraw_offer", offer=max(game.world.offers))
    game.send(friend, "make_offer", gives={"clay": 100}, wants={"iron": 100})

    game.advance_to(DAY_MS - HOUR_MS // 4)
    game.send(friend, "train_units", unit="bondi", count=10)
    game.give(ours, units={"bondi": 20})
    game.send(ours, "raid", x=2, y=10, units={"bondi": 20}, arrive_at_ms=2 * DAY_MS)
    game.send(idler, "start_vacation", days=3)
    game.advance_to(3 * DAY_MS)
    game.give(theirs, units={"raven": 1})
    game.strike(ours, "scout", theirs, raven=3)
    game.strike(ours, "siege", theirs, "market", catapult=60)
    for _ in range(6):
        if game.world.site_at(2, 10).player != ours.player:
            game.strike(ours, "conquer", theirs, chieftain=1, berserker=30)
    game.advance_to(8 * DAY_MS)
    game.admin("ban_player", player=friend.player, reason="Rude", hours=48)
    game.advance_to(14 * DAY_MS)
    return game
