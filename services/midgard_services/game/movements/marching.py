"""A march's course: setting out, turning back, coming home."""

from typing import TypeVar, cast

from msgspec.structs import replace

from midgard_contracts.commands.base import SendUnits
from midgard_contracts.commands.movements import RecallMarch, SendResources
from midgard_contracts.events.marches import MarchEnded, MarchStarted, MarchThwarted, MarchTurned
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import March, Oasis, Site, Village
from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import World
from midgard_contracts.values import SECOND_MS, Mission, Units
from midgard_services.game.kernel.books import move_resources, move_units, stock_of
from midgard_services.game.kernel.guards import own_march, own_village, require_units
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.pushing import uncount_shipment
from midgard_services.game.movements.travel import speed_of, way_ms

C = TypeVar("C")


def muster(world: World, sender: Sender, village_id: int, units: Units) -> Village:
    """The sender's village, if it can send these units."""
    village = own_village(world, sender, village_id)
    require_units(world, village, units)
    require_room(world, village)
    return village


def require_room(world: World, village: Village) -> None:
    if len(village.marches) >= (most := world.rules.marches.most_per_village):
        detail = f"A village may have {most} marches out. Wait for one to come home."
        raise RefusedError("too_many_marches", detail, Facts(limit=most, village=village.id))


def set_out(
    world: World, sender: Sender, command: SendUnits, mission: Mission, building: str = ""
) -> Events:
    village = world.villages[command.village]
    target = world.site_at(command.x, command.y)
    duration_ms = duration_of(world, village, command, speed_of(world.rules, command.units))
    cell = command.x, command.y
    start = start_of(world, village, sender.new_id, mission, cell, duration_ms, target)
    yield replace(start, building=building) if building else start
    yield from move_units(world, command.units, village, world.marches[sender.new_id])


def duration_of(
    world: World, village: Village, command: SendUnits | SendResources, speed: int
) -> int:
    """A timed march keeps its time, even if its slowest units have died since it was ordered."""
    if command.arrive_at_ms is not None and world.has(Change.EXACT_TIMED_MARCHES):
        return command.arrive_at_ms - world.now_ms
    return way_ms(village, command.x, command.y, speed)


def with_units_at_hand(world: World, sender: Sender, command: C) -> C:
    """A command that allows fewer units, cut down to those at home. With none it is left whole."""
    if not (isinstance(command, SendUnits) and command.allow_fewer):
        return command
    home = village_at(world, own_village(world, sender, command.village), world.now_ms).units
    units = {kind: min(count, home[kind]) for kind, count in command.units.items() if kind in home}
    return cast(C, replace(command, units=units)) if units else command


def start_of(
    world: World,
    village: Village,
    march_id: int,
    mission: Mission,
    cell: tuple[int, int],
    duration_ms: int,
    target: Site | None,
) -> MarchStarted:
    return MarchStarted(
        player=village.player,
        march=march_id,
        mission=mission,
        watcher=world.keeper_of(target) if target and mission != "scout" else 0,
        village=village.id,
        from_x=village.x,
        from_y=village.y,
        x=cell[0],
        y=cell[1],
        arrives_ms=world.now_ms + duration_ms,
        target=target.id if target else 0,
        at_oasis=isinstance(target, Oasis),
    )


def recall_march(world: World, sender: Sender, command: RecallMarch) -> Events:
    march = own_march(world, sender, command.march)
    if march.offer:
        detail = "An accepted offer binds both sides. Recall only a march that you sent alone."
        raise RefusedError("cannot_recall", detail, Facts(reason="offer"))
    seconds = world.rules.marches.recall_seconds
    if march.returning or world.now_ms - march.departed_ms > seconds * SECOND_MS:
        detail = f"A march can be recalled only in the first {seconds} seconds of its way out."
        raise RefusedError("cannot_recall", detail, Facts(reason="too_late", limit=seconds))
    yield from uncount_shipment(world, march)
    yield from turn_home(world, march, recalled=True)


def target_of(world: World, march: March) -> Site:
    """What a march set out for, if that still stands."""
    target = world.site(march.target)
    if target is None:
        detail = f"The village at {march.x},{march.y} is gone."
        raise RefusedError("invalid_target", detail, Facts(reason="gone"))
    return target


def turn_home(world: World, march: March, recalled: bool = False) -> Events:
    """The way back takes as long as the march has been out. One with nobody left vanishes."""
    if march.units or march.merchants:
        arrives_ms = 2 * world.now_ms - march.departed_ms
        yield MarchTurned(
            march.player, march.id, march.mission, march.watcher, arrives_ms, recalled
        )
    else:
        yield from vanish(world, march)


def thwart(world: World, march: March, why: RefusedError) -> Events:
    yield MarchThwarted(
        march.player, march.id, march.mission, march.x, march.y, why.code, why.detail
    )
    yield from turn_home(world, march)


def unload(world: World, march: March, village: Village) -> Events:
    """End a march in a village, whose own its units become."""
    yield from move_units(world, march.units, march, village)
    yield from move_resources(world, stock_of(world, march), march, village)
    yield end_of(march)


def vanish(world: World, march: March) -> Events:
    yield from move_units(world, march.units, march, "ruin")
    yield from move_resources(world, stock_of(world, march), march, "ruin")
    yield end_of(march)


def end_of(march: March) -> MarchEnded:
    return MarchEnded(march.player, march.id, march.mission, march.watcher)
