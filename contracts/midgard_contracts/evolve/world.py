"""Folding the events of the world as a whole."""

from typing import Final

from midgard_contracts.events.base import Event
from midgard_contracts.events.combat import YggdrasilAbandoned, YggdrasilHeld
from midgard_contracts.events.world import (
    ClockSet,
    DueUnparked,
    EpochBegun,
    InvitationsChanged,
    NpcPlan,
    RegistrationSet,
    RoundEnded,
    RoundWon,
    RulesetActivated,
    RulesetAnnounced,
    RulesRevised,
    StartSet,
    TimerSet,
    WorldCreated,
)
from midgard_contracts.records import Due
from midgard_contracts.revisions import Change
from midgard_contracts.ruleset.schema import WALL
from midgard_contracts.state.agenda import Agenda
from midgard_contracts.state.clock import Clock
from midgard_contracts.state.entities import Oasis, Village
from midgard_contracts.state.world import Appliers, Holder, Winner, World
from midgard_contracts.values import GRAINS, NOTHING

NPC_NAME: Final = "Jotun camp"
YGGDRASIL_NAME: Final = "Yggdrasil"


def create(event: WorldCreated, wall_us: int) -> World:
    """The world just before its first event: rules and a clock, and an empty map."""
    clock = Clock(
        event.clock, event.speed_thousandths, anchor_ms=0, anchor_us=max(wall_us, event.starts_us)
    )
    return World(event.seed, event.ruleset, event.rules_revision, clock, event.reserved, Agenda())


def place_npc(world: World, village_id: int, name: str, x: int, y: int, plan: NpcPlan) -> Village:
    """An NPC village that holds nothing yet."""
    village = world.villages[village_id] = Village(
        id=village_id,
        player=0,
        name=name,
        x=x,
        y=y,
        founded_ms=world.now_ms,
        buildings={WALL: [plan.wall]},
        stock=NOTHING,
        settled_ms=world.now_ms,
        production=plan.production,
        capacity=plan.capacity,
        npc=plan,
    )
    world.occupy(village)
    world.touched.append(village)
    return village


def _world_created(world: World, event: WorldCreated) -> None:
    world.starts_us, world.registration = event.starts_us, event.registration
    stock = event.oasis_stock * GRAINS
    for plan in event.oases:
        x, y = world.grid.cell(plan.tile)
        oasis = Oasis(plan.tile, x, y, plan.type, plan.animals, dict(plan.animals), stock)
        world.oases[oasis.id] = oasis
        world.occupy(oasis)
        world.touched.append(oasis)
    tiers = {plan.tier: plan for plan in event.tiers}
    npcs = [(tile, NPC_NAME, tiers[tier]) for tile, tier in event.npc_villages.items()]
    for tile, name, npc in (*npcs, (world.grid.tile(0, 0), YGGDRASIL_NAME, event.yggdrasil)):
        village = place_npc(world, tile, name, *world.grid.cell(tile), npc)
        village.units = dict(npc.units)
        village.stock = npc.capacity * GRAINS


def _clock_set(world: World, event: ClockSet) -> None:
    anchor_us = max(world.wall_us, event.runs_from_us)
    world.clock = Clock(
        world.clock.mode, event.speed_thousandths, world.now_ms, anchor_us, event.paused
    )


def _start_set(world: World, event: StartSet) -> None:
    world.starts_us = event.starts_us


def _registration_set(world: World, event: RegistrationSet) -> None:
    world.registration = None if event.registration == "open" else event.registration


def _invitations_changed(world: World, event: InvitationsChanged) -> None:
    changed = world.invitations | event.uses
    world.invitations = {code: uses for code, uses in changed.items() if uses}


def _epoch_begun(world: World, event: EpochBegun) -> None:
    world.epoch = event.epoch
    world.place = (0, 0)


def _rules_revised(world: World, event: RulesRevised) -> None:
    world.rules_revision = event.revision


def _ruleset_activated(world: World, event: RulesetActivated) -> None:
    for batch in world.batches.values() if world.has(Change.LAZY_TRAINING) else ():
        if batch.next_ms <= world.now_ms and batch.former_upkeep is None:
            batch.former_upkeep = world.rules.units[batch.unit].upkeep
    world.rules = event.ruleset


def _due_unparked(world: World, event: DueUnparked) -> None:
    world.parked.remove(Due(event.kind, event.subject))


def _timer_set(world: World, event: TimerSet) -> None:
    if event.due_ms is None:
        world.agenda.cancel(event.kind, event.subject)
    else:
        world.agenda.schedule(event.kind, event.subject, event.due_ms)


def _round_won(world: World, event: RoundWon) -> None:
    world.winner = Winner(event.player, event.alliance, world.now_ms)


def _round_ended(world: World, event: RoundEnded) -> None:
    world.winner = Winner(0, 0, world.now_ms)


def _yggdrasil_held(world: World, event: YggdrasilHeld) -> None:
    world.holder = Holder(event.player, event.alliance, event.wins_at_ms)
    world.agenda.cancel("npc_regrowth", world.yggdrasil.id)
    world.agenda.schedule("victory", world.yggdrasil.id, event.wins_at_ms)


def _yggdrasil_abandoned(world: World, event: YggdrasilAbandoned) -> None:
    world.holder = None
    world.agenda.cancel("victory", world.yggdrasil.id)


def only_tells(world: World, event: Event) -> None:
    """For an event that explains, and leaves the changes to the events beside it."""


APPLY: Final[Appliers] = {
    WorldCreated: _world_created,
    ClockSet: _clock_set,
    EpochBegun: _epoch_begun,
    RulesRevised: _rules_revised,
    RulesetActivated: _ruleset_activated,
    RulesetAnnounced: only_tells,
    DueUnparked: _due_unparked,
    TimerSet: _timer_set,
    RoundWon: _round_won,
    RoundEnded: _round_ended,
    StartSet: _start_set,
    RegistrationSet: _registration_set,
    InvitationsChanged: _invitations_changed,
    YggdrasilHeld: _yggdrasil_held,
    YggdrasilAbandoned: _yggdrasil_abandoned,
}
