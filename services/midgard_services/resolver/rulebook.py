"""Which rule answers which cause."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from midgard_contracts.commands import admin, combat, movements, villages
from midgard_contracts.commands import map as land
from midgard_contracts.events.base import DueKind
from midgard_contracts.records import Due, Order
from midgard_contracts.state.entities import Garrison, March, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Mission
from midgard_services.admin import clockwork, grants
from midgard_services.combat import attack
from midgard_services.kernel.rule import Events, RefusedError, Sender
from midgard_services.kernel.vocabulary import require_vocabulary
from midgard_services.map import spawning
from midgard_services.movements import garrisons, marching
from midgard_services.villages import activity, building, economy, founding, naming, training

# Raise this with any change that makes a logged order come out otherwise.
RULES_REVISION: Final = 1

OrderRule = Callable[[World, Sender, Any], Events]

# What still works once the round is over.
_HOUSEKEEPING: Final[Mapping[type, OrderRule]] = {
    admin.CreateWorld: clockwork.create_again,
    admin.BeginEpoch: clockwork.begin_epoch,
    admin.ReviseRules: clockwork.revise_rules,
    admin.AdvanceClock: clockwork.advance_clock,
    admin.PauseWorld: clockwork.pause_world,
    admin.ResumeWorld: clockwork.resume_world,
    admin.SetSpeed: clockwork.set_speed,
}

_ORDERS: Final[Mapping[type, OrderRule]] = {
    **_HOUSEKEEPING,
    admin.GrantVillage: grants.grant_village,
    admin.GrantResources: grants.grant_resources,
    admin.GrantUnits: grants.grant_units,
    admin.SetBuilding: grants.set_building,
    land.JoinWorld: spawning.join_world,
    villages.UpgradeBuilding: building.upgrade_building,
    villages.CancelBuild: building.cancel_build,
    villages.TrainUnits: training.train_units,
    villages.RenameVillage: naming.rename_village,
    villages.NoteActivity: activity.note_activity,
    movements.Reinforce: garrisons.reinforce,
    movements.RecallMarch: marching.recall_march,
    movements.WithdrawUnits: garrisons.withdraw_units,
    combat.Attack: attack.attack,
    combat.Raid: attack.raid,
}

# A landing that is refused turns the march home.
_LANDINGS: Final[Mapping[Mission, Callable[[World, March], Events]]] = {
    "attack": attack.attack_lands,
    "raid": attack.attack_lands,
    "reinforce": garrisons.reinforcement_lands,
}


def _arrive(world: World, march_id: int) -> Events:
    march = world.marches[march_id]
    if march.returning:
        yield from marching.unload(world, march, world.villages[march.village])
        return
    try:
        yield from _LANDINGS[march.mission](world, march)
    except RefusedError as refused:
        yield from marching.thwart(world, march, refused)


_DUE: Final[Mapping[DueKind, Callable[[World, int], Events]]] = {
    "arrival": _arrive,
    "build": building.finish_build,
    "training": training.finish_unit,
    "beginner_bonus": founding.end_beginner_bonus,
}


def decide(world: World, cause: Order | Due) -> Events:
    """The events that come of a cause, or `RefusedError`. Fold each before asking for the next."""
    if isinstance(cause, Due):
        yield from _DUE[cause.kind](world, cause.subject)
    else:
        _admit(world, cause)
        sender = Sender(cause.player, cause.name, world.new_id())
        yield from _ORDERS[type(cause.command)](world, sender, cause.command)
    yield from _aftermath(world)


def _admit(world: World, order: Order) -> None:
    if isinstance(order.command, admin.OperatorCommand):
        if not order.operator:
            raise RefusedError("forbidden", "This command needs an operator's token.")
    elif not order.player:
        raise RefusedError("forbidden", "This command needs a player's token.")
    if world.winner and type(order.command) not in _HOUSEKEEPING:
        raise RefusedError("round_over", "Yggdrasil is taken. Play on in another world.")
    if world.clock.paused and order.player:
        raise RefusedError("world_paused", "The world is paused. Send this again once it runs.")
    require_vocabulary(world.rules, order.command)


def _aftermath(world: World) -> Events:
    """What follows any change to a village, in one place so that no rule can forget it."""
    changed: dict[int, None] = {}
    for entity in world.touched:
        if type(entity) is Village:
            changed[entity.id] = None
        elif type(entity) is March:
            changed[entity.village] = None
        elif type(entity) is Garrison:
            changed[entity.fed_by] = None
    for village_id in sorted(changed):
        village = world.villages.get(village_id)
        if village and village.player:
            yield from economy.review_upkeep(world, village)
