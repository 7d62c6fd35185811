"""Marches ordered with `arrive_at_ms`. They need no alliance.

Nothing is set aside for such a march. At its time, its command is decided as if just sent.
"""

from collections.abc import Mapping

from midgard_contracts.commands.alliances import CancelTimedMarch
from midgard_contracts.commands.base import SendUnits
from midgard_contracts.commands.movements import SendResources
from midgard_contracts.events.timetable import (
    MarchCommand,
    TimedMarchCancelled,
    TimedMarchFailed,
    TimedMarchLeft,
    TimedMarchSet,
)
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import Village
from midgard_contracts.state.world import World
from midgard_services.game.kernel.domain import OrderRule
from midgard_services.game.kernel.guards import own_village
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.kernel.vocabulary import require_vocabulary
from midgard_services.game.movements.marching import with_units_at_hand
from midgard_services.game.movements.travel import speed_of, way_ms
from midgard_services.game.villages.training_timers import keep_turn, review_timers


def order_timed(
    world: World, sender: Sender, command: MarchCommand, arrives_ms: int, rule: OrderRule
) -> Events:
    village, leaves_ms = _departure(world, sender, command, arrives_ms)
    if leaves_ms == world.now_ms:
        yield from rule(world, sender, with_units_at_hand(world, sender, command))
        return
    if len(world.timetables.get(village.id, ())) >= (most := world.rules.marches.timed_per_village):
        detail = f"A village may have {most} timed marches waiting. Cancel one, or let it leave."
        raise RefusedError("too_many_marches", detail, Facts(reason="timed", limit=most))
    yield from keep_turn(world, village, leaves_ms)
    yield TimedMarchSet(sender.player, sender.new_id, village.id, command, leaves_ms, arrives_ms)
    yield from review_timers(world, village)


def depart(world: World, march_id: int, rules: Mapping[type, OrderRule]) -> Events:
    timed = world.timed_marches[march_id]
    sender = Sender(timed.player, "", timed.id)
    try:
        require_vocabulary(world.rules, timed.command)
        # An operator may retry this late, and a march must not then land at the wrong time.
        _departure(world, sender, timed.command, timed.arrives_ms)
        command = with_units_at_hand(world, sender, timed.command)
        yield from rules[type(command)](world, sender, command)
    except RefusedError as refused:
        yield TimedMarchFailed(timed.player, timed.id, timed.command, refused.code, refused.detail)
    else:
        yield TimedMarchLeft(timed.player, timed.id)


def cancel_timed_march(world: World, sender: Sender, command: CancelTimedMarch) -> Events:
    timed = world.timed_marches.get(command.march)
    if timed is None or timed.player != sender.player:
        detail = f"You have no timed march {command.march}. Name one that has not yet left."
        raise RefusedError("not_found", detail)
    yield TimedMarchCancelled(timed.player, timed.id)


def fail_with_village(world: World, event: VillageLost) -> Events:
    for timed in [world.timed_marches[each] for each in world.timetables.get(event.village, ())]:
        detail = f"Village {event.village}, which it was to leave from, is lost."
        yield TimedMarchFailed(timed.player, timed.id, timed.command, "not_found", detail)


def time_to_leave(
    world: World, village: Village, x: int, y: int, speed: int, arrives_ms: int
) -> int:
    duration = way_ms(village, x, y, speed)
    if arrives_ms < (earliest_ms := world.now_ms + duration):
        detail = f"From village {village.id}, the earliest arrival is {moment(earliest_ms)}."
        raise RefusedError("too_late", detail, Facts(until_ms=earliest_ms, village=village.id))
    return arrives_ms - duration


def _departure(
    world: World, sender: Sender, command: MarchCommand, arrives_ms: int
) -> tuple[Village, int]:
    assert isinstance(command, SendUnits | SendResources)
    village = own_village(world, sender, command.village)
    if isinstance(command, SendUnits):
        speed = speed_of(world.rules, command.units)
    else:
        speed = world.rules.trade.merchant_speed
    return village, time_to_leave(world, village, command.x, command.y, speed, arrives_ms)
