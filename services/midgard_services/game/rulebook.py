"""Which rule answers which cause."""

from typing import Final

from midgard_contracts.commands import AnyCommand
from midgard_contracts.commands.admin import ReviseRules
from midgard_contracts.commands.base import Departure
from midgard_contracts.events import AnyEvent
from midgard_contracts.records import Due, Order
from midgard_contracts.revisions import changes_between
from midgard_contracts.state.entities import Garrison, March, Village
from midgard_contracts.state.world import World
from midgard_services.game.admin import domain as admin
from midgard_services.game.admin.clockwork import revise_rules
from midgard_services.game.admission import admit
from midgard_services.game.alliances import domain as alliances
from midgard_services.game.alliances import timetable
from midgard_services.game.combat import domain as combat
from midgard_services.game.holds import domain as holds
from midgard_services.game.kernel.domain import OrderRule, Sequel
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map import domain as land
from midgard_services.game.movements import domain as movements
from midgard_services.game.movements import marching
from midgard_services.game.movements.marching import with_units_at_hand
from midgard_services.game.villages import domain as villages
from midgard_services.game.villages import economy

_DOMAINS: Final = (
    villages.DOMAIN,
    movements.DOMAIN,
    land.DOMAIN,
    combat.DOMAIN,
    alliances.DOMAIN,
    holds.DOMAIN,
    admin.DOMAIN,
)


def _arrive(world: World, march_id: int) -> Events:
    march = world.marches[march_id]
    if march.returning:
        yield from marching.unload(world, march, world.villages[march.village])
        return
    try:
        yield from _LANDINGS[march.mission](world, march)
    except RefusedError as refused:
        yield from marching.thwart(world, march, refused)


def _depart(world: World, march_id: int) -> Events:
    return timetable.depart(world, march_id, _ORDERS)


def _revise(world: World, sender: Sender, command: ReviseRules) -> Events:
    changes = changes_between(world.rules_revision, command.revision)
    yield from revise_rules(world, sender, command)
    for change in changes:
        for domain in _DOMAINS:
            if migrate := domain.migrations.get(change):
                yield from migrate(world)


def _sequels_by_event() -> dict[type, list[Sequel]]:
    sequels: dict[type, list[Sequel]] = {}
    for domain in _DOMAINS:
        for event_type, sequel in domain.sequels:
            sequels.setdefault(event_type, []).append(sequel)
    return sequels


_ORDERS: Final[dict[type, OrderRule]] = {
    kind: rule for each in _DOMAINS for kind, rule in each.orders.items()
} | {ReviseRules: _revise}
_LANDINGS: Final = {kind: rule for each in _DOMAINS for kind, rule in each.landings.items()}
_DUE: Final = {kind: rule for each in _DOMAINS for kind, rule in each.due.items()} | {
    "arrival": _arrive,
    "departure": _depart,
}
_SEQUELS: Final = _sequels_by_event()


def decide(world: World, cause: Order | Due) -> Events:
    """The events that come of a cause, or `RefusedError`. Fold each before asking for the next."""
    if isinstance(cause, Due):
        rule = _DUE[cause.kind](world, cause.subject)
    else:
        admit(world, cause)
        sender = Sender(cause.player, cause.name, world.new_id(), cause.operator)
        rule = _order_rule(world, sender, cause.command)
    yield from _with_sequels(world, rule)
    for village in _changed_villages(world):
        # What follows any change to a village is in one place, so that no rule can forget it.
        yield from economy.review_upkeep(world, village)


def _order_rule(world: World, sender: Sender, command: AnyCommand) -> Events:
    rule = _ORDERS[type(command)]
    if isinstance(command, Departure) and command.arrive_at_ms is not None:
        return timetable.order_timed(world, sender, command, command.arrive_at_ms, rule)
    return rule(world, sender, with_units_at_hand(world, sender, command))


def _with_sequels(world: World, rule: Events) -> Events:
    followed: list[AnyEvent] = []
    for event in rule:
        yield event
        if type(event) in _SEQUELS:
            followed.append(event)
    for event in followed:
        for sequel in _SEQUELS[type(event)]:
            yield from _with_sequels(world, sequel(world, event))


def _changed_villages(world: World) -> list[Village]:
    """Those of players, by id."""
    changed: dict[int, None] = {}
    for entity in world.touched:
        if type(entity) is Village:
            changed[entity.id] = None
        elif type(entity) is March:
            changed[entity.village] = None
        elif type(entity) is Garrison:
            changed[entity.fed_by] = None
    found = []
    for village_id in sorted(changed):
        if (village := world.villages.get(village_id)) and village.player:
            found.append(village)
    return found
