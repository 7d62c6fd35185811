"""Folding the events of timed marches."""

from typing import Final

from midgard_contracts.events.timetable import (
    TimedMarchCancelled,
    TimedMarchFailed,
    TimedMarchLeft,
    TimedMarchSet,
)
from midgard_contracts.state.alliances import TimedMarch
from midgard_contracts.state.world import Appliers, World


def _set(world: World, event: TimedMarchSet) -> None:
    world.agenda.schedule("departure", event.march, event.leaves_ms)
    world.timed_marches[event.march] = TimedMarch(
        id=event.march,
        player=event.player,
        village=event.village,
        command=event.command,
        leaves_ms=event.leaves_ms,
        arrives_ms=event.arrives_ms,
    )
    world.timetables.setdefault(event.village, []).append(event.march)


def _strike_off(
    world: World, event: TimedMarchLeft | TimedMarchCancelled | TimedMarchFailed
) -> None:
    timed = world.timed_marches.pop(event.march)
    world.timetables[timed.village].remove(timed.id)
    world.agenda.cancel("departure", timed.id)


APPLY: Final[Appliers] = {
    TimedMarchSet: _set,
    TimedMarchLeft: _strike_off,
    TimedMarchCancelled: _strike_off,
    TimedMarchFailed: _strike_off,
}
