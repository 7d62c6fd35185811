"""Folding the events of villages."""

from typing import Final

from msgspec.structs import replace

from midgard_contracts.events.villages import (
    BuildEnded,
    BuildingChanged,
    BuildingDemolished,
    BuildQueued,
    BuildStarted,
    EconomyChanged,
    FamineStruck,
    TrainingCancelled,
    TrainingQueued,
    TrainingRescheduled,
    UnitsDisbanded,
    UnitTrained,
    UpkeepChanged,
    VillageFounded,
    VillageLost,
    VillageLoyaltySet,
    VillageRenamed,
)
from midgard_contracts.evolve.players import touch_player
from midgard_contracts.evolve.world import NPC_NAME, only_tells, place_npc
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import Batch, Job, Village
from midgard_contracts.state.world import Appliers, World
from midgard_contracts.values import NOTHING


def touch_village(world: World, village_id: int) -> Village:
    village = world.villages[village_id]
    world.touched.append(village)
    return village


def _village_founded(world: World, event: VillageFounded) -> None:
    village = world.villages[event.village] = Village(
        id=event.village,
        player=event.player,
        name=event.name,
        x=event.x,
        y=event.y,
        founded_ms=world.now_ms,
        buildings={kind: list(levels) for kind, levels in event.buildings.items()},
        stock=NOTHING,
        settled_ms=world.now_ms,
        production=NOTHING,
        capacity=NOTHING,
        capital=event.capital,
    )
    world.occupy(village)
    world.touched.append(village)
    touch_player(world, event.player).villages.append(village.id)


def _village_renamed(world: World, event: VillageRenamed) -> None:
    touch_village(world, event.village).name = event.name


def _village_lost(world: World, event: VillageLost) -> None:
    village = touch_village(world, event.village)
    ties = (village.marches, village.guests, village.abroad, village.oases, village.offers)
    if village.units or village.stock or any(ties):
        raise ValueError(f"village {village.id} is lost before what depends on it")
    player = touch_player(world, event.player)
    player.villages.remove(village.id)
    player.population -= village.population
    for batch_id in village.batches:
        world.touched.append(world.batches.pop(batch_id))
        world.agenda.cancel("training", batch_id)
    for timer in ("build", "famine", "beginner_bonus"):
        world.agenda.cancel(timer, village.id)
    del world.villages[village.id]
    world.vacate(village)
    if event.npc:
        npc = place_npc(world, village.id, NPC_NAME, village.x, village.y, event.npc)
        npc.incoming = village.incoming
    elif event.taken_by:
        # A new object, for a digest relies on a removed one never being put back.
        taken = world.villages[village.id] = replace(
            village,
            player=event.taken_by,
            population=0,
            upkeep=0,
            starved_ms=0,
            jobs=[],
            batches=[],
            strikes={},
        )
        world.occupy(taken)
        world.touched.append(taken)
        touch_player(world, event.taken_by).villages.append(taken.id)


def _village_loyalty_set(world: World, event: VillageLoyaltySet) -> None:
    village = touch_village(world, event.village)
    village.loyalty, village.loyal_ms = event.loyalty, world.now_ms


def _economy_changed(world: World, event: EconomyChanged) -> None:
    village = touch_village(world, event.village)
    if growth := event.population - village.population:
        touch_player(world, event.player).population += growth
    village.production = event.production
    village.capacity = event.capacity
    village.population = event.population


def _upkeep_changed(world: World, event: UpkeepChanged) -> None:
    touch_village(world, event.village).upkeep = event.upkeep


def _famine_struck(world: World, event: FamineStruck) -> None:
    touch_village(world, event.village).starved_ms = 0


def _build_queued(world: World, event: BuildQueued) -> None:
    job = Job(
        event.job, event.building, event.index, event.level, event.paid, None, event.demolition
    )
    touch_village(world, event.village).jobs.append(job)


def _build_started(world: World, event: BuildStarted) -> None:
    touch_village(world, event.village).jobs[0].done_ms = event.done_ms
    world.agenda.schedule("build", event.village, event.done_ms)


def _build_ended(world: World, event: BuildEnded) -> None:
    village = touch_village(world, event.village)
    if village.jobs[0].id == event.job:
        world.agenda.cancel("build", village.id)
    village.jobs = [job for job in village.jobs if job.id != event.job]


def _building_changed(world: World, event: BuildingChanged) -> None:
    levels = touch_village(world, event.village).buildings.setdefault(event.building, [])
    levels.extend([0] * (event.index + 1 - len(levels)))
    levels[event.index] = event.level


def _training_queued(world: World, event: TrainingQueued) -> None:
    batch = world.batches[event.batch] = Batch(
        id=event.batch,
        village=event.village,
        building=event.building,
        unit=event.unit,
        left=event.count,
        next_ms=event.first_ms,
        each_ms=event.each_ms,
        each_cost=event.each_cost,
    )
    world.touched.append(batch)
    touch_village(world, event.village).batches.append(batch.id)
    world.agenda.schedule("training", batch.id, batch.next_ms)


def _training_rescheduled(world: World, event: TrainingRescheduled) -> None:
    batch = world.batches[event.batch]
    batch.next_ms = event.next_ms
    world.touched += [batch, world.villages[event.village]]
    world.agenda.schedule("training", batch.id, batch.next_ms)


def _training_cancelled(world: World, event: TrainingCancelled) -> None:
    world.touched.append(world.batches.pop(event.batch))
    touch_village(world, event.village).batches.remove(event.batch)
    world.agenda.cancel("training", event.batch)


def _unit_trained(world: World, event: UnitTrained) -> None:
    batch = world.batches[event.batch]
    world.touched.append(batch)
    batch.left = event.left
    batch.former_upkeep = None
    if batch.left:
        batch.next_ms += batch.each_ms
        if not world.has(Change.LAZY_TRAINING):
            world.agenda.schedule("training", batch.id, batch.next_ms)
    else:
        del world.batches[batch.id]
        touch_village(world, event.village).batches.remove(batch.id)


APPLY: Final[Appliers] = {
    VillageFounded: _village_founded,
    VillageRenamed: _village_renamed,
    VillageLost: _village_lost,
    EconomyChanged: _economy_changed,
    UpkeepChanged: _upkeep_changed,
    FamineStruck: _famine_struck,
    BuildQueued: _build_queued,
    BuildStarted: _build_started,
    BuildEnded: _build_ended,
    BuildingChanged: _building_changed,
    TrainingQueued: _training_queued,
    UnitTrained: _unit_trained,
    VillageLoyaltySet: _village_loyalty_set,
    TrainingRescheduled: _training_rescheduled,
    TrainingCancelled: _training_cancelled,
    BuildingDemolished: only_tells,
    UnitsDisbanded: only_tells,
}
