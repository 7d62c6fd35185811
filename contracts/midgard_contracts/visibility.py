"""The one filter between the world and its players, for receipts, streams and views alike.

What is not granted here is hidden. An event's audience follows from the event alone, so a retry or
a resumed stream shows just what the first showed.
"""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import OwnEvent, PublicEvent
from midgard_contracts.events.books import Transfer
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.marches import GarrisonEvent, MarchEvent, MarchStarted, MarchThwarted
from midgard_contracts.events.villages import FamineStruck, VillageLost
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.state.entities import March, Village
from midgard_contracts.state.world import World

# In an audience, in place of a player's id.
EVERYONE: Final = -1


class Viewer(Struct, frozen=True, omit_defaults=True, gc=False):
    """A player, an operator, who sees all but the seed, or else the public."""

    player: int = 0
    operator: bool = False


PUBLIC: Final = Viewer()


def audience(event: AnyEvent) -> tuple[int, ...]:
    """The players who see an event, whole or in part. It may hold 0, which is nobody."""
    if isinstance(event, OwnEvent):
        return (event.player,)
    if isinstance(event, Transfer):
        return event.players
    if isinstance(event, MarchEvent):
        return (EVERYONE,) if event.mission == "found_village" else (event.player, event.watcher)
    if isinstance(event, GarrisonEvent):
        return (event.player, event.host)
    if isinstance(event, BattleFought):
        defenders = (force.player for force in event.defenders or ())
        return (event.attacker.player, event.defender, *defenders)
    return (EVERYONE,) if isinstance(event, PublicEvent) else ()


def visible_events(events: Iterable[AnyEvent], viewer: Viewer) -> list[AnyEvent]:
    if viewer.operator:
        return [event for event in events if not isinstance(event, WorldCreated)]
    player = viewer.player
    return [
        _redacted(event, player)
        for event in events
        if (player in (seers := audience(event)) and player) or EVERYONE in seers
    ]


def reports_of(event: AnyEvent) -> dict[int, AnyEvent]:
    """The players who keep this event as a report, each with what they may see of it."""
    if isinstance(event, VillageLost):
        return {event.player: event}
    if isinstance(event, BattleFought | MarchThwarted | FamineStruck):
        return {player: _redacted(event, player) for player in audience(event) if player}
    return {}


def sees_inside(viewer: Viewer, village: Village) -> bool:
    """Whether the viewer sees a village's stock, buildings, queues and units."""
    return viewer.operator or (village.player != 0 and village.player == viewer.player)


def sees_march(world: World, viewer: Viewer, march: March) -> bool:
    """Whether the viewer sees a march's route and times."""
    if sees_load(viewer, march) or march.mission == "found_village":
        return True
    target = world.site(march.target)
    aimed_at_viewer = target is not None and target.player != 0 and target.player == viewer.player
    return aimed_at_viewer and not march.returning and march.mission != "scout"


def sees_load(viewer: Viewer, march: March) -> bool:
    """Whether the viewer sees a march's units, load and orders."""
    return viewer.operator or march.player == viewer.player


def _redacted(event: AnyEvent, player: int) -> AnyEvent:
    if isinstance(event, MarchStarted) and player != event.player:
        return replace(event, building="")
    if isinstance(event, BattleFought) and player != event.defender:
        if player == event.attacker.player and not event.attacker.survivors:
            return replace(event, defenders=None, odds=None, winner=None, exposed=None, loot=None)
        return replace(event, exposed=None)
    return event
