"""Training units, and giving them up."""

from midgard_contracts.commands.villages import CancelTraining, DisbandUnits, TrainUnits
from midgard_contracts.events.villages import (
    TrainingCancelled,
    TrainingQueued,
    TrainingRescheduled,
    UnitsDisbanded,
    UnitTrained,
)
from midgard_contracts.events.world import RoundEnded, RoundWon
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.entities import Batch, Player
from midgard_contracts.state.world import World
from midgard_contracts.values import MINUTE_MS, Resources
from midgard_services.game.kernel.arithmetic import round_half_up
from midgard_services.game.kernel.books import catch_up, move_resources, move_units, pay
from midgard_services.game.kernel.guards import own_village, require_buildings, require_units
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.kernel.sweeps import sweep, sweep_from


def training_terms(rules: Ruleset, kind: str, level: int) -> tuple[Resources, int]:
    """The cost of one unit, and the time it takes, in a training building of that level."""
    unit = rules.units[kind]
    building = rules.buildings[unit.trained_at]
    cuts = 0 if unit.fixed_price else max(0, level - 1)
    cost_percent = 100 - building.training_cost_cut_percent * cuts
    time_percent = 100 - building.training_time_cut_percent * level
    cost = Resources(*[round_half_up(each * cost_percent, 100) for each in unit.cost.amounts()])
    return cost, unit.minutes * MINUTE_MS * time_percent // 100


def train_units(world: World, sender: Sender, command: TrainUnits) -> Events:
    village = own_village(world, sender, command.village)
    kind, count = command.unit, command.count
    unit = world.rules.units[kind]
    require_buildings(village, {unit.trained_at: unit.level}, f"Training a {kind}")
    limit = unit.most_per_player
    if limit and _owned(world, world.players[sender.player], kind) + count > limit:
        detail = f"A player may have {limit} {kind}, alive or in training. Wait until one dies."
        raise RefusedError("unit_limit", detail, Facts(limit=limit, unit=kind))
    batches = (world.batches[batch_id] for batch_id in village.batches)
    queue = [batch for batch in batches if batch.building == unit.trained_at]
    if len(queue) >= (most := world.rules.villages.training_queue):
        detail = f"The {unit.trained_at} queues {most} batches. Wait for one to finish."
        facts = Facts(reason="training", limit=most, building=unit.trained_at)
        raise RefusedError("queue_full", detail, facts)
    cost, each_ms = training_terms(world.rules, kind, village.level(unit.trained_at))
    yield from pay(world, village, cost * count, "training")
    first_ms = (queue[-1].done_ms if queue else world.now_ms) + each_ms
    yield TrainingQueued(
        village.player,
        village.id,
        sender.new_id,
        unit.trained_at,
        kind,
        count,
        first_ms,
        each_ms,
        cost,
    )


def cancel_training(world: World, sender: Sender, command: CancelTraining) -> Events:
    village = own_village(world, sender, command.village)
    if command.batch not in village.batches:
        detail = f"Batch {command.batch} is not in this village's queues. Name one that is."
        raise RefusedError("not_found", detail)
    yield from catch_up(world, village)
    batch = world.batches[command.batch]
    # Revision 1 did not record what a batch had cost.
    cost = (
        batch.each_cost or training_terms(world.rules, batch.unit, village.level(batch.building))[0]
    )
    refund = cost * batch.left * world.rules.villages.refund_percent // 100
    saved_ms = batch.done_ms - max(world.now_ms, batch.next_ms - batch.each_ms)
    later = village.batches[village.batches.index(batch.id) + 1 :]
    yield TrainingCancelled(village.player, village.id, batch.id, batch.unit, batch.left, refund)
    for other in map(world.batches.__getitem__, later):
        if other.building == batch.building:
            yield TrainingRescheduled(
                village.player, village.id, other.id, other.next_ms - saved_ms
            )
    yield from move_resources(world, refund, "training", village)


def disband_units(world: World, sender: Sender, command: DisbandUnits) -> Events:
    village = own_village(world, sender, command.village)
    require_units(world, village, command.units)
    yield from move_units(world, command.units, village, "disbanding")
    yield UnitsDisbanded(village.player, village.id, dict(command.units))


def finish_units(world: World, batch_id: int) -> Events:
    if not world.has(Change.LAZY_TRAINING):
        yield from _finish_one_unit(world, world.batches[batch_id])
    elif batch := world.batches.get(batch_id):  # It may be gone if an operator retries this late.
        yield from catch_up(world, world.villages[batch.village])


def begin_final_count(world: World, event: RoundWon | RoundEnded) -> Events:
    """Nothing touches a village once the round is over, so its ready units go on record now."""
    if world.has(Change.LAZY_TRAINING):
        yield from sweep_from(world, "final_count", 0)


def count_finally(world: World, tile: int) -> Events:
    yield from sweep(world, "final_count", tile, catch_up)


def _finish_one_unit(world: World, batch: Batch) -> Events:
    village = world.villages[batch.village]
    yield UnitTrained(village.player, village.id, batch.id, batch.left - 1)
    yield from move_units(world, {batch.unit: 1}, "training", village)


def _owned(world: World, player: Player, kind: str) -> int:
    owned = 0
    for village in map(world.villages.__getitem__, player.villages):
        owned += village.units.get(kind, 0)
        owned += sum(world.marches[each].units.get(kind, 0) for each in village.marches)
        owned += sum(world.garrisons[each].units.get(kind, 0) for each in village.abroad)
        batches = map(world.batches.__getitem__, village.batches)
        owned += sum(batch.left for batch in batches if batch.unit == kind)
    return owned
