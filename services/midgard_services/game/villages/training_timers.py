"""When a batch in training needs a record of its own.

Units go on record when their village is next touched, so a batch's timer normally rings only at its
end. It rings sooner wherever waiting could change an outcome, or make one record too large.
"""

from collections.abc import Iterator
from typing import Final

from midgard_contracts.events.world import TimerSet
from midgard_contracts.revisions import Change
from midgard_contracts.state.accrual import Granary
from midgard_contracts.state.entities import Batch, Village
from midgard_contracts.state.training import batch_at, first_units, one_by_one
from midgard_contracts.state.world import World
from midgard_services.game.kernel.rule import Events

# The most units of one batch that wait to go on record. It bounds a record and the work of a view.
UNITS_PER_RECORD: Final = 200


def review_timers(world: World, village: Village) -> Events:
    """Follow any change to a village, or to the times at which something befalls it.

    Things that are due in the same millisecond happen in the order in which they were set, and a
    unit counts as set when the one before it is ready. So a unit that is still behind another
    takes its turn after whatever is set now.
    """
    if not (batches := _lazy_batches(world, village)):
        return
    rivals = list(_rival_times(world, village))
    wakes = {batch.id: _wake_ms(world, batch, rivals) for batch in batches}
    if last_fed := _last_unit_before_hunger(world, village, batches, min(wakes.values())):
        unit_ms, batch_id = last_fed
        wakes[batch_id] = unit_ms
    for batch in batches:
        wake_ms = wakes[batch.id]
        yields_turn = wake_ms in rivals and wake_ms > _upcoming_ms(world, batch)
        if yields_turn or wake_ms != world.agenda.due_ms("training", batch.id):
            yield TimerSet("training", batch.id, wake_ms)


def keep_turn(world: World, village: Village, at_ms: int | None) -> Events:
    """Before something is set for `at_ms`: a batch's very next unit, if ready then, goes first."""
    for batch in _lazy_batches(world, village):
        if _upcoming_ms(world, batch) == at_ms != world.agenda.due_ms("training", batch.id):
            yield TimerSet("training", batch.id, at_ms)


def _lazy_batches(world: World, village: Village) -> list[Batch]:
    if not village.batches or not world.has(Change.LAZY_TRAINING):
        return []
    return [world.batches[each] for each in village.batches]


def _upcoming_ms(world: World, batch: Batch) -> int:
    return batch_at(world, batch, world.now_ms).next_ms


def _rival_times(world: World, village: Village) -> Iterator[int]:
    """When something is due whose outcome depends on whether a unit came just before it."""
    for due_ms in (
        world.agenda.due_ms("famine", village.id),
        world.agenda.due_ms("idleness", village.player),
        *(world.agenda.due_ms("departure", each) for each in world.timetables.get(village.id, ())),
    ):
        if due_ms is not None:
            yield due_ms


def _wake_ms(world: World, batch: Batch, rivals: list[int]) -> int:
    # Counted from the batch's end, so that putting some units on record does not move it.
    wake_ms = batch.next_ms + (batch.left - 1) % UNITS_PER_RECORD * batch.each_ms
    for rival_ms in rivals:
        is_tie = rival_ms < wake_ms and not (rival_ms - batch.next_ms) % batch.each_ms
        if is_tie and rival_ms >= _upcoming_ms(world, batch):
            wake_ms = rival_ms
    return wake_ms


def _last_unit_before_hunger(
    world: World, village: Village, batches: list[Batch], until_ms: int
) -> tuple[int, int] | None:
    """The time and batch of the unit that settles when famine strikes, if one does by `until_ms`.

    Each unit brings the famine nearer until the granary is empty, and none does after that.
    """
    coming = [first_units(world, batch, batch.finished_by(until_ms)) for batch in batches]
    deficit = village.upkeep - village.production.wheat
    deficit += sum(each.number * each.upkeep for each in coming)
    if deficit <= 0 or village.stock.wheat > deficit * (until_ms - village.settled_ms):
        return None
    granary, last = Granary(village), None
    for unit_ms, upkeep, batch in one_by_one(coming):
        if (empty_ms := granary.empty_ms()) is not None and empty_ms <= unit_ms:
            return last
        granary.run_until(unit_ms)
        granary.upkeep += upkeep
        last = unit_ms, batch.id
    return None
