"""Folding: how records and their events change the state. No balance formula belongs here."""

from typing import Final

from msgspec.structs import replace

from midgard_contracts.chain import ChainError
from midgard_contracts.commands.admin import AdvanceClock, ReviseRules
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.evolve import (
    alliances,
    books,
    farm_lists,
    holds,
    marches,
    oases,
    players,
    timetable,
    trade,
    villages,
)
from midgard_contracts.evolve import world as whole
from midgard_contracts.records import Due, Order, Record
from midgard_contracts.revisions import Change
from midgard_contracts.state.world import Appliers, World

APPLY: Final[Appliers] = {
    **whole.APPLY,
    **books.APPLY,
    **players.APPLY,
    **villages.APPLY,
    **marches.APPLY,
    **oases.APPLY,
    **trade.APPLY,
    **timetable.APPLY,
    **alliances.APPLY,
    **holds.APPLY,
    **farm_lists.APPLY,
}


def evolve(world: World, event: AnyEvent) -> None:
    APPLY[type(event)](world, event)


def fold(world: World | None, record: Record) -> World:
    """Apply a whole record. The first record makes the world; later ones change it in place."""
    if world is None:
        first = record.events[0] if record.events else None
        if not isinstance(first, WorldCreated):
            raise ChainError(record.position, "expected the record that creates the world")
        world = whole.create(first, record.wall_us)
    begin(world, record.at_ms, record.wall_us, record.order or record.due)
    for event in record.events:
        APPLY[type(event)](world, event)
    end(world, record)
    return world


def begin(world: World, at_ms: int, wall_us: int, cause: Order | Due | None) -> None:
    """What a cause changes whatever comes of it."""
    world.now_ms = at_ms
    world.wall_us = wall_us
    world.touched.clear()
    if isinstance(cause, Due):
        world.agenda.cancel(cause.kind, cause.subject)
    elif cause is not None and type(cause.command) is not ReviseRules:
        # Ids and dice follow from this count, and an upgrade must not shift them.
        world.orders += 1
        player = world.players.get(cause.player)
        if player and not (player.is_shut_out and world.has(Change.BANS_STOP_ALL)):
            player.active_ms = at_ms
            world.touched.append(player)


def end(world: World, record: Record) -> None:
    world.position = record.position
    world.hash = record.hash
    if record.place:
        world.place = record.place
    if record.failure and record.due:
        world.parked.append(record.due)
    elif record.failure and record.order and isinstance(record.order.command, AdvanceClock):
        # What fell due on the way has happened, so the next step must count from here.
        world.clock = replace(world.clock, anchor_ms=record.at_ms, anchor_us=record.wall_us)
