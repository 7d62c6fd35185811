"""An adventurer carries out what it has decided, a step or a stroke at a time."""

from midgard_contracts.holds.events import ChestOpened
from midgard_services.holds.game.bounties import note_work
from midgard_services.holds.game.deciding import decide
from midgard_services.holds.game.entities import (
    TENTHS,
    Adventurer,
    Bounty,
    Building,
    Chest,
    Enemy,
    Placed,
    Stronghold,
    within,
)
from midgard_services.holds.game.fighting import wound_foe
from midgard_services.holds.game.fog import lift_fog
from midgard_services.holds.game.gold import move_gold
from midgard_services.holds.game.growth import blow_of, sight_of
from midgard_services.holds.game.lodging import go_indoors, has_bed, rest
from midgard_services.holds.game.shopping import buy_gear
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.walking import footing, next_tile, step_to, wait


def run_adventurers(hold: Hold) -> None:
    now = hold.tick * TENTHS
    for adventurer in hold.adventurers.values():
        if adventurer.ready > now:
            continue
        if adventurer.inside:
            rest(hold, adventurer)
            continue
        if hold.tick >= adventurer.thinks_at:
            decide(hold, adventurer)
        _act(hold, adventurer)


def _act(hold: Hold, adventurer: Adventurer) -> None:
    target = adventurer.target
    if adventurer.activity in ("idle", "exploring", "patrolling"):
        _walk(hold, adventurer, adventurer.spot)
    elif bounty := hold.bounties.get(target):
        _quest(hold, adventurer, bounty)
    elif foe := hold.foe(target):
        _attack(hold, adventurer, foe)
    elif building := hold.buildings.get(target):
        if _reaches(hold, adventurer, building, building.radius + 1):
            _visit(hold, adventurer, building)
    elif chest := hold.chests.get(target):
        if _reaches(hold, adventurer, chest, 0):
            _open(hold, adventurer, chest)
    else:
        adventurer.think_again()


def _walk(hold: Hold, adventurer: Adventurer, goal: int) -> None:
    if goal == hold.tile_of(adventurer):
        adventurer.path.clear()
        return
    step_to(hold, adventurer, next_tile(hold, adventurer, goal))
    lift_fog(hold, adventurer, sight_of(hold, adventurer))


def _reaches(hold: Hold, adventurer: Adventurer, thing: Placed, reach: int) -> bool:
    """If it does not, it takes a step that way."""
    if within(adventurer, thing, reach):
        return True
    _walk(hold, adventurer, hold.tile_of(thing))
    return False


def _quest(hold: Hold, adventurer: Adventurer, bounty: Bounty) -> None:
    if bounty.kind == "kill":
        if (foe := hold.foe(bounty.target)) and _attack(hold, adventurer, foe):
            note_work(bounty, adventurer)
    elif adventurer.patrolled:
        _walk(hold, adventurer, adventurer.spot)
        if not adventurer.path:
            # It may have been led off by water, out of the building's reach.
            adventurer.spot = hold.tile_of(bounty)
    else:
        _walk(hold, adventurer, footing(hold, bounty.x, bounty.y))


def _attack(hold: Hold, adventurer: Adventurer, foe: Enemy | Stronghold) -> bool:
    """Whether it struck a blow."""
    if not _reaches(hold, adventurer, foe, hold.rules.classes[adventurer.kind].range):
        return False
    wait(hold, adventurer, hold.rules.adventurers.strike_ticks)
    wound_foe(hold, foe, blow_of(hold, adventurer), adventurer)
    return True


def _visit(hold: Hold, adventurer: Adventurer, building: Building) -> None:
    if adventurer.activity == "repairing":
        mended = hold.rules.classes[adventurer.kind].repairs
        building.hp = min(building.max_hp, building.hp + mended)
        wait(hold, adventurer, hold.rules.adventurers.strike_ticks)
    elif adventurer.activity == "shopping":
        buy_gear(hold, adventurer, building)
        adventurer.think_again()
    elif has_bed(hold, building, adventurer):
        go_indoors(hold, adventurer, building)


def _open(hold: Hold, adventurer: Adventurer, chest: Chest) -> None:
    del hold.chests[chest.id]
    found = move_gold(hold, "chest", adventurer, chest.gold)
    hold.events.append(ChestOpened(chest.id, adventurer.id, tick=hold.tick, gold=found))
