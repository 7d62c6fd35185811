"""The one filter between the world and its players, for receipts, streams and views alike.

What is not granted here is hidden. An event's audience follows from the event alone, so a retry or
a resumed stream shows just what the first showed.
"""

from collections.abc import Iterable, Iterator
from typing import Final, get_args

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.diplomacy import alliance_with, members_in, relation
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.alliances import AllianceNews, EnemySighted, MemberLeft
from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent
from midgard_contracts.events.books import Transfer
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.holds import HoldRulesRevised
from midgard_contracts.events.marches import GarrisonEvent, MarchEvent, MarchStarted, MarchThwarted
from midgard_contracts.events.villages import FamineStruck, VillageLost
from midgard_contracts.events.world import (
    DueUnparked,
    InvitationsChanged,
    RulesetActivated,
    RulesRevised,
    TimerSet,
    WorldCreated,
)
from midgard_contracts.records import Order
from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.entities import March, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import MINUTE_MS, OPEN_ATTACKS

# In an audience, in place of a player's id.
EVERYONE: Final = -1

# The events that no player sees. Any other event must get an audience from its base class.
HIDDEN: Final = (
    WorldCreated,
    RulesRevised,
    HoldRulesRevised,
    RulesetActivated,
    DueUnparked,
    TimerSet,
    InvitationsChanged,
)

_REPORTS: Final = (
    VillageLost,
    ReportEvent,
    BattleFought,
    MarchThwarted,
    FamineStruck,
    AllianceNews,
)
# The types of event that someone may keep as a report.
REPORTED: Final = frozenset(
    kind for kind in get_args(AnyEvent) if issubclass(kind, _REPORTS) and kind is not EnemySighted
)


class Viewer(Struct, frozen=True, omit_defaults=True, gc=False):
    """A player, an operator, who sees all but the seed, or else the public."""

    player: int = 0
    operator: bool = False


PUBLIC: Final = Viewer()


def sender_of(order: Order) -> Viewer:
    """Whom an order's receipt is for. A moderator sees no more than the public does."""
    return Viewer(order.player, bool(order.operator) and not order.moderator)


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
    if isinstance(event, AllianceNews):
        return event.recipients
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
    if type(event) not in REPORTED:
        return {}
    if isinstance(event, VillageLost | ReportEvent):
        return {event.player: event} if event.player else {}
    return {player: _redacted(event, player) for player in audience(event) if player}


def sees_inside(viewer: Viewer, village: Village) -> bool:
    """Whether the viewer sees a village's stock, buildings, queues and units."""
    return viewer.operator or (village.player != 0 and village.player == viewer.player)


def sees_affairs(viewer: Viewer, alliance: Alliance) -> bool:
    """Whether the viewer sees an alliance's plans and talks, and the units in its villages."""
    return viewer.operator or viewer.player in alliance.members


def sees_march(world: World, viewer: Viewer, march: March) -> bool:
    """Whether the viewer sees a march's route and times."""
    if sees_load(viewer, march) or march.mission == "found_village":
        return True
    target = world.site(march.target)
    aimed_at = world.keeper_of(target) if target else 0
    if aimed_at and aimed_at == viewer.player:
        return not march.returning and march.mission != "scout"
    alliance = alliance_with(world, viewer.player)
    if alliance is None or not is_open_attack(march):
        return False
    at_war = relation(world, viewer.player, march.player) == "enemy"
    return aimed_at in alliance.members or (at_war and world.now_ms >= sighted_ms(world, march))


def marches_in_shared_sight(world: World, viewer: Viewer) -> Iterator[int]:
    """The ids among which `sees_march` finds what an alliance or Yggdrasil lets the viewer see."""
    if world.holder:
        yield from world.yggdrasil.incoming
    if alliance := alliance_with(world, viewer.player):
        for village in _villages_of(world, alliance.members):
            yield from marches_against(world, village)
        for village in _villages_of(world, members_in(world, alliance, "enemy")):
            yield from village.marches


def marches_against(world: World, village: Village) -> Iterator[int]:
    """The ids of the open attacks on a village and its oases."""
    for incoming in (village.incoming, *(world.oases[oasis].incoming for oasis in village.oases)):
        yield from (march for march in incoming if is_open_attack(world.marches[march]))


def is_open_attack(march: March) -> bool:
    """Whether a march is hostile, on its way out, and not ravens, whom nobody sees coming."""
    return march.mission in OPEN_ATTACKS and not march.returning


def sighted_ms(world: World, march: March) -> int:
    """From when on its owner's enemies see an open attack."""
    rules = world.rules.alliances
    return march.arrives_ms - (rules.enemy_sight_minutes * MINUTE_MS if rules else 0)


def sees_load(viewer: Viewer, march: March) -> bool:
    """Whether the viewer sees a march's units, load and orders."""
    return viewer.operator or march.player == viewer.player


def _villages_of(world: World, players: Iterable[int]) -> Iterator[Village]:
    return (world.villages[each] for player in players for each in world.players[player].villages)


def _redacted(event: AnyEvent, player: int) -> AnyEvent:
    if isinstance(event, MemberLeft) and player != event.player:
        return replace(event, recipients=(), spare=())
    if isinstance(event, AllianceNews):
        return replace(event, recipients=())
    if isinstance(event, MarchStarted) and player != event.player:
        return replace(event, building="")
    if isinstance(event, BattleFought) and player != event.defender:
        if player == event.attacker.player and not event.attacker.survivors:
            return replace(
                event, defenders=None, odds=None, winner=None, exposed=None, loot=None, damage=()
            )
        return replace(event, exposed=None)
    return event
