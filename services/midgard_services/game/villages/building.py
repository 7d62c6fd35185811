"""The build queue."""

from midgard_contracts.commands.villages import CancelBuild, DemolishBuilding, UpgradeBuilding
from midgard_contracts.events.villages import (
    BuildEnded,
    BuildingDemolished,
    BuildQueued,
    BuildStarted,
)
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import GREAT_HALL, Ruleset
from midgard_contracts.state.allowances import levels_ahead
from midgard_contracts.state.entities import Village
from midgard_contracts.state.world import World
from midgard_contracts.values import NOTHING, SECOND_MS
from midgard_services.game.kernel.books import move_resources, pay
from midgard_services.game.kernel.guards import own_village, require_buildings
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.villages.economy import set_level


def build_ms(rules: Ruleset, building: str, level: int, great_hall: int) -> int:
    percent = 100 - rules.villages.build_time_cut_percent * great_hall
    return rules.buildings[building].levels[level].seconds * SECOND_MS * percent // 100


def upgrade_building(world: World, sender: Sender, command: UpgradeBuilding) -> Events:
    village = own_village(world, sender, command.village)
    name, index = command.building, command.index
    building = world.rules.buildings[name]
    _require_room(world, village)
    level = _level_after_queue(world, village, name, index) + 1
    if level not in building.levels:
        detail = f"The {name} has, or has queued, its top level. Upgrade another building."
        raise RefusedError("max_level", detail, Facts(building=name))
    require_buildings(village, building.needs, f"The {name}")
    cost = building.levels[level].cost
    yield from pay(world, village, cost, "construction")
    yield BuildQueued(village.player, village.id, sender.new_id, name, index, level, cost)
    yield from _start_next(world, village)


def demolish_building(world: World, sender: Sender, command: DemolishBuilding) -> Events:
    village = own_village(world, sender, command.village)
    name, index = command.building, command.index
    _require_room(world, village)
    if not (level := _level_after_queue(world, village, name, index)):
        detail = f"The {name} is at level 0, or will be. Name a building that stands."
        raise RefusedError("invalid_target", detail, Facts(reason="not_built", building=name))
    yield BuildQueued(
        village.player, village.id, sender.new_id, name, index, level, NOTHING, demolition=True
    )
    yield from _start_next(world, village)


def cancel_build(world: World, sender: Sender, command: CancelBuild) -> Events:
    village = own_village(world, sender, command.village)
    first = next((job for job in village.jobs if job.id == command.job), None)
    if first is None:
        detail = f"Job {command.job} is not in this village's queue. Name one that is."
        raise RefusedError("not_found", detail)
    for job in village.jobs[village.jobs.index(first) :]:
        if (job.building, job.index) == (first.building, first.index):
            yield BuildEnded(village.player, village.id, job.id, cancelled=True)
            refund = job.paid * world.rules.villages.refund_percent // 100
            yield from move_resources(world, refund, "construction", village)
    yield from _start_next(world, village)


def finish_build(world: World, village_id: int) -> Events:
    village = world.villages[village_id]
    job = village.jobs[0]
    level = levels_ahead(world.rules, village)[0]
    yield BuildEnded(village.player, village.id, job.id)
    yield from set_level(world, village, job.building, job.index, level)
    if job.demolition:
        yield BuildingDemolished(village.player, village.id, job.building, job.index, level)
    yield from _start_next(world, village)


def _start_next(world: World, village: Village) -> Events:
    if village.jobs and (job := village.jobs[0]).done_ms is None:
        duration = build_ms(world.rules, job.building, job.level, village.level(GREAT_HALL))
        if job.demolition:
            duration = duration * world.rules.villages.demolition_time_percent // 100
        yield BuildStarted(village.player, village.id, job.id, world.now_ms + duration)


def _require_room(world: World, village: Village) -> None:
    if len(village.jobs) >= (most := world.rules.villages.build_queue):
        detail = f"The queue holds {most} jobs. Wait for one to finish, or cancel one."
        raise RefusedError("queue_full", detail, Facts(reason="building", limit=most))


def _level_after_queue(world: World, village: Village, building: str, index: int) -> int:
    level = village.level_of(building, index)
    for job, ahead in zip(village.jobs, levels_ahead(world.rules, village), strict=True):
        if (job.building, job.index) == (building, index):
            level = ahead
    return level
