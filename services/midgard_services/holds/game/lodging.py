"""Resting indoors, where no enemy can reach."""

from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.holds.game.entities import Adventurer, Building, nearest
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.walking import wait


def has_bed(hold: Hold, building: Building, adventurer: Adventurer) -> bool:
    """There is always one at home."""
    if building.id == adventurer.home:
        return True
    if building is hold.castle:
        beds = hold.rules.castle.lodges
    elif lodges := hold.rules.buildings[building.kind].lodges:
        beds = lodges[building.level - 1]
    else:
        return False
    guests = (one for one in hold.adventurers.values() if one.inside == building.id != one.home)
    return sum(1 for _ in guests) < beds


def refuge_for(hold: Hold, adventurer: Adventurer) -> Building:
    """The nearest free bed. With none, it waits by the castle."""
    free = [built for built in hold.buildings.values() if has_bed(hold, built, adventurer)]
    return nearest(adventurer, free, 2 * hold.size) or hold.castle


def go_indoors(hold: Hold, adventurer: Adventurer, building: Building) -> None:
    adventurer.inside, adventurer.activity = building.id, "resting"
    wait(hold, adventurer, hold.rules.adventurers.rest_ticks)


def rest(hold: Hold, adventurer: Adventurer) -> None:
    rules = hold.rules.adventurers
    pace = 100 + sum(skill.rest_percent for skill in hold.known_skills())
    healed = round_up(adventurer.max_hp * rules.rest_hp_percent * pace, 100 * 100)
    adventurer.hp = min(adventurer.max_hp, adventurer.hp + healed)
    if adventurer.hp < adventurer.max_hp:
        wait(hold, adventurer, rules.rest_ticks)
    else:
        adventurer.inside = 0
        adventurer.think_again()
