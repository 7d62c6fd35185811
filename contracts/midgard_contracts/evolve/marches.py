"""Folding the events of marches and garrisons."""

from typing import Final

from midgard_contracts.events.combat import LoyaltySwayed, VillageConquered, VillageScouted
from midgard_contracts.events.marches import (
    GarrisonEnded,
    GarrisonFormed,
    MarchEnded,
    MarchStarted,
    MarchTurned,
    StrikeCounted,
)
from midgard_contracts.evolve.villages import touch_village
from midgard_contracts.evolve.world import only_tells
from midgard_contracts.state.entities import Garrison, March, Strikes
from midgard_contracts.state.world import Appliers, World
from midgard_contracts.values import NOTHING


def _march_started(world: World, event: MarchStarted) -> None:
    march = world.marches[event.march] = March(
        id=event.march,
        player=event.player,
        village=event.village,
        mission=event.mission,
        x=event.x,
        y=event.y,
        departed_ms=world.now_ms,
        arrives_ms=event.arrives_ms,
        stock=NOTHING,
        watcher=event.watcher,
        target=event.target,
        returning=event.returning,
        merchants=event.merchants,
        building=event.building,
        party=event.party,
        offer=event.offer,
    )
    world.touched.append(march)
    touch_village(world, march.village).marches.append(march.id)
    if not march.returning and (target := world.site(march.target)):
        target.incoming.append(march.id)
    world.agenda.schedule("arrival", march.id, march.arrives_ms)


def _leave_target(world: World, march: March) -> None:
    world.touched.append(march)
    if not march.returning and (target := world.site(march.target)):
        target.incoming.remove(march.id)


def _march_turned(world: World, event: MarchTurned) -> None:
    march = world.marches[event.march]
    _leave_target(world, march)
    march.returning = True
    march.watcher = 0
    march.departed_ms = world.now_ms
    march.arrives_ms = event.arrives_ms
    world.agenda.schedule("arrival", march.id, march.arrives_ms)


def _march_ended(world: World, event: MarchEnded) -> None:
    march = world.marches.pop(event.march)
    if march.units or march.stock:
        raise ValueError(f"march {march.id} ends with something in it")
    _leave_target(world, march)
    touch_village(world, march.village).marches.remove(march.id)
    world.agenda.cancel("arrival", march.id)


def _strike_counted(world: World, event: StrikeCounted) -> None:
    touch_village(world, event.village).strikes[event.tile] = Strikes(world.now_ms, event.raids_ms)


def _garrison_formed(world: World, event: GarrisonFormed) -> None:
    garrison = Garrison(event.garrison, event.player, event.village, event.site, event.fed_by)
    world.garrisons[garrison.id] = garrison
    world.touched.append(garrison)
    touch_village(world, garrison.village).abroad.append(garrison.id)
    touch_village(world, garrison.fed_by).guests.append(garrison.id)
    if garrison.site == world.yggdrasil.id:
        touch_village(world, garrison.site).guests.append(garrison.id)


def _garrison_ended(world: World, event: GarrisonEnded) -> None:
    garrison = world.garrisons.pop(event.garrison)
    if garrison.units:
        raise ValueError(f"garrison {garrison.id} ends with units in it")
    world.touched.append(garrison)
    touch_village(world, garrison.village).abroad.remove(garrison.id)
    touch_village(world, garrison.fed_by).guests.remove(garrison.id)
    if garrison.site == world.yggdrasil.id:
        touch_village(world, garrison.site).guests.remove(garrison.id)


APPLY: Final[Appliers] = {
    MarchStarted: _march_started,
    MarchTurned: _march_turned,
    MarchEnded: _march_ended,
    StrikeCounted: _strike_counted,
    GarrisonFormed: _garrison_formed,
    GarrisonEnded: _garrison_ended,
    VillageScouted: only_tells,
    LoyaltySwayed: only_tells,
    VillageConquered: only_tells,
}
