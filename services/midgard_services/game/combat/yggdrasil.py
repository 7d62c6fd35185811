"""Taking Yggdrasil, holding it, and the victory that ends the round."""

from midgard_contracts.events.combat import YggdrasilAbandoned, YggdrasilHeld
from midgard_contracts.events.world import RoundWon
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import Holder, World
from midgard_contracts.values import HOUR_MS
from midgard_services.game.kernel.relations import alliance_of, are_allies
from midgard_services.game.kernel.rule import Events
from midgard_services.game.map.regrowth import await_guards
from midgard_services.game.movements.garrisons import garrisons_at, send_home, station
from midgard_services.game.movements.marching import turn_home


def take_yggdrasil(world: World, march: March) -> Events:
    """The march has just won, so nothing else stands there."""
    if world.rules.yggdrasil.hold_hours:
        yield _count_anew(world, march.player)
        yield from station(world, march, world.yggdrasil)
    else:
        yield from turn_home(world, march)
        yield RoundWon(march.player, alliance_of(world, march.player))


def review_holder(world: World, event: object) -> Events:
    """Follow any change to the garrison, or to who is allied with whom."""
    if (holder := world.holder) is None:
        return
    owners = [garrison.player for garrison in garrisons_at(world, world.yggdrasil)]
    if not owners:
        yield YggdrasilAbandoned()
        yield from await_guards(world, world.yggdrasil)
        return
    if not _still_holds(world, holder, holder.player):
        if heir := next((each for each in owners if _still_holds(world, holder, each)), None):
            yield YggdrasilHeld(heir, holder.alliance, holder.wins_at_ms)
        else:
            yield _count_anew(world, holder.player if holder.player in owners else owners[0])
    keeper = world.keeper_of(world.yggdrasil)
    for garrison in garrisons_at(world, world.yggdrasil):
        if not are_allies(world, garrison.player, keeper):
            yield from send_home(world, garrison)


def win_round(world: World, subject: int) -> Events:
    if holder := world.holder:
        yield RoundWon(holder.player, holder.alliance)


def _count_anew(world: World, player_id: int) -> YggdrasilHeld:
    wins_at_ms = world.now_ms + world.rules.yggdrasil.hold_hours * HOUR_MS
    return YggdrasilHeld(player_id, alliance_of(world, player_id), wins_at_ms)


def _still_holds(world: World, holder: Holder, player_id: int) -> bool:
    """Whether a player can stand for the side that has held it so far."""
    player = world.players[player_id]
    is_of_side = player.alliance == holder.alliance and (
        player.alliance or player_id == holder.player
    )
    return bool(is_of_side and player.villages) and not (player.is_shut_out or player.is_away)
