"""The view of marches that wait for their time, with a warning for each that lacks units."""

from collections import Counter
from typing import Final

from midgard_contracts.alliance_views import TimedMarchesView, TimedMarchView
from midgard_contracts.commands.base import SendUnits
from midgard_contracts.state.alliances import TimedMarch
from midgard_contracts.state.entities import March, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Units
from midgard_contracts.views import PagedQuery
from midgard_contracts.visibility import Viewer
from midgard_projections.views.paging import page_of

_STAYING: Final = ("reinforce", "found_village")


def timed_marches_view(
    world: World, viewer: Viewer, query: PagedQuery, as_of_ms: int
) -> TimedMarchesView:
    player = world.players.get(viewer.player)
    villages = player.villages if player else ()
    own = [each for village in villages for each in world.timetables.get(village, ())]
    waiting = map(world.timed_marches.__getitem__, world.timed_marches if viewer.operator else own)
    shown, next_offset, cursor = page_of(waiting, _leaving_order, query)
    missing: dict[int, Units] = {}
    for village in dict.fromkeys(each.village for each in shown):
        missing |= _missing_units(world, world.villages[village])
    marches = [
        TimedMarchView(t.id, t.village, t.command, t.leaves_ms, t.arrives_ms, missing.get(t.id))
        for t in shown
    ]
    return TimedMarchesView(world.epoch, world.position, as_of_ms, marches, next_offset, cursor)


def _leaving_order(timed: TimedMarch) -> tuple[int, int]:
    return timed.leaves_ms, timed.id


def _missing_units(world: World, village: Village) -> dict[int, Units]:
    """By timed march. Units in training, or that will be back by then, count as at home."""
    away = [(_home_ms(m), m.units) for m in map(world.marches.__getitem__, village.marches)]
    sent: Counter[str] = Counter()
    missing = {}
    waiting = map(world.timed_marches.__getitem__, world.timetables[village.id])
    for timed in sorted(waiting, key=_leaving_order):
        if not isinstance(command := timed.command, SendUnits):
            continue
        home = Counter(village.units)
        for batch in map(world.batches.__getitem__, village.batches):
            home[batch.unit] += batch.finished_by(timed.leaves_ms)
        for home_ms, units in away:
            # An arrival comes after a departure of the same millisecond.
            if home_ms is not None and home_ms < timed.leaves_ms:
                home.update(units)
        wanted = Counter(command.units)
        if short := wanted - (home - sent):
            missing[timed.id] = dict(short)
        if command.allow_fewer or not short:
            sent += wanted - short
            if command.__struct_config__.tag not in _STAYING:
                away.append((2 * timed.arrives_ms - timed.leaves_ms, wanted - short))
    return missing


def _home_ms(march: March) -> int | None:
    if march.returning:
        return march.arrives_ms
    return None if march.mission in _STAYING else 2 * march.arrives_ms - march.departed_ms
