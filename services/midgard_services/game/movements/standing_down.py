"""Calling home all that a player has under way, as a ban and a vacation do."""

from midgard_contracts.events.timetable import TimedMarchFailed
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World
from midgard_services.game.kernel.rule import Events, RefusedError
from midgard_services.game.movements.garrisons import send_home
from midgard_services.game.movements.marching import thwart
from midgard_services.game.movements.offers import take_back


def stand_down(world: World, player: Player, why: RefusedError) -> Events:
    """Marches between the player's own sites go on, and so does the load of an accepted offer,
    since its other side has been paid.
    """
    for village in map(world.villages.__getitem__, player.villages):
        for timed in [world.timed_marches[each] for each in world.timetables.get(village.id, ())]:
            yield TimedMarchFailed(player.id, timed.id, timed.command, why.code, why.detail)
        for march in [world.marches[each] for each in village.marches]:
            target = world.site(march.target)
            if not (march.returning or march.offer or (target and target.player == player.id)):
                yield from thwart(world, march, why)
        for garrison in [world.garrisons[each] for each in village.abroad]:
            site = world.site(garrison.site)
            if site and site.player != player.id:
                yield from send_home(world, garrison)
        for offer in [world.offers[each] for each in village.offers]:
            yield from take_back(world, offer)
