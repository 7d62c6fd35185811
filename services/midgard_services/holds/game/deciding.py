"""How an adventurer makes up its mind. Each function lists its wishes, the most pressing first."""

from typing import Final

from midgard_contracts.holds.rules import AdventurerClass
from midgard_contracts.holds.views import Activity
from midgard_services.holds.game.entities import Adventurer, Bounty, Placed, nearest, within
from midgard_services.holds.game.fog import FOGGED, in_view
from midgard_services.holds.game.growth import is_hurt, sight_of
from midgard_services.holds.game.lodging import refuge_for
from midgard_services.holds.game.pull import choice_of
from midgard_services.holds.game.shopping import smithy_for
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.walking import spot_near

# An activity, and the id of what it is aimed at.
Errand = tuple[Activity, int]

_GLANCES_FOR_FOG: Final = 4


def decide(hold: Hold, adventurer: Adventurer) -> None:
    kind = hold.rules.classes[adventurer.kind]
    adventurer.thinks_at = hold.tick + hold.rules.adventurers.think_ticks
    if hold.bounties and (bounty := choice_of(hold, adventurer).prefers or 0) != adventurer.bounty:
        adventurer.bounty, adventurer.patrolled = bounty, 0
    errand = (_builders_errand if kind.repairs else _fighters_errand)(hold, adventurer, kind)
    if errand != (adventurer.activity, adventurer.target):
        adventurer.activity, adventurer.target = errand
        adventurer.path.clear()


def _builders_errand(hold: Hold, builder: Adventurer, kind: AdventurerClass) -> Errand:
    if _is_weary(hold, builder):
        return "retreating", refuge_for(hold, builder).id
    damaged = [built for built in hold.buildings.values() if built.hp < built.max_hp]
    if building := nearest(builder, damaged, 2 * hold.size):
        return "repairing", building.id
    return _pastime(hold, builder, kind)


def _fighters_errand(hold: Hold, adventurer: Adventurer, kind: AdventurerClass) -> Errand:
    bounty = hold.bounties.get(adventurer.bounty)
    if bounty and bounty.kind == "kill":
        defender = _defender(hold, adventurer, bounty)
        return ("fighting", defender.id) if defender else ("questing", bounty.id)
    if not bounty and is_hurt(hold, adventurer):
        return "retreating", refuge_for(hold, adventurer).id
    if foe := _foe_to_fight(hold, adventurer, kind):
        return "fighting", foe.id
    if bounty:
        return "questing", bounty.id
    if _is_weary(hold, adventurer):
        return "retreating", refuge_for(hold, adventurer).id
    if chest := _chest_to_open(hold, adventurer):
        return "looting", chest.id
    if smithy := smithy_for(hold, adventurer):
        return "shopping", smithy.id
    return _pastime(hold, adventurer, kind)


def _defender(hold: Hold, taker: Adventurer, bounty: Bounty) -> Placed | None:
    """A taker heads for its target past all else. At a stronghold, it then deals with a sally."""
    stronghold = hold.strongholds.get(bounty.target)
    if stronghold and within(taker, stronghold, hold.rules.foes.stronghold_range):
        return nearest(taker, hold.enemies.values(), sight_of(hold, taker))
    return None


def _is_weary(hold: Hold, adventurer: Adventurer) -> bool:
    return adventurer.hp * 100 < adventurer.max_hp * hold.rules.adventurers.weary_percent


def _foe_to_fight(hold: Hold, adventurer: Adventurer, kind: AdventurerClass) -> Placed | None:
    """One in sight, or the one that it is after. With no bounty, also one that is at a building.

    A veteran who loves glory more than safety takes on a stronghold unasked.
    """
    rules, sight = hold.rules.adventurers, sight_of(hold, adventurer)
    if enemy := nearest(adventurer, hold.enemies.values(), sight):
        return enemy
    quarry = hold.enemies.get(adventurer.target)
    if quarry and within(adventurer, quarry, rules.rally) and in_view(hold, quarry):
        return quarry
    if adventurer.bounty:
        return None
    besiegers = [one for one in hold.enemies.values() if one.target in hold.buildings]
    if enemy := nearest(adventurer, besiegers, 2 * hold.size if kind.patrols else rules.rally):
        return enemy
    if adventurer.level >= rules.bold_level and adventurer.glory > adventurer.safety:
        return nearest(adventurer, hold.strongholds.values(), sight)
    return None


def _chest_to_open(hold: Hold, adventurer: Adventurer) -> Placed | None:
    if adventurer.target in hold.chests:
        return hold.chests[adventurer.target]
    chest = nearest(adventurer, hold.chests.values(), sight_of(hold, adventurer))
    return chest if chest and not _is_perilous(hold, hold.tile_of(chest)) else None


def _pastime(hold: Hold, adventurer: Adventurer, kind: AdventurerClass) -> Errand:
    """A walk, once begun, is finished. The next is a patrol, a venture, or a stroll by home."""
    roam = hold.rules.adventurers.roam
    if adventurer.path and adventurer.activity in ("patrolling", "exploring", "idle"):
        return adventurer.activity, 0
    if kind.patrols:
        building = list(hold.buildings.values())[hold.roll(0, len(hold.buildings) - 1)]
        reach = building.radius + hold.rules.bounties.patrol_reach
        adventurer.spot = spot_near(hold, hold.tile_of(building), reach)
        return "patrolling", 0
    if hold.roll(1, 100) <= adventurer.curiosity:
        for glance in range(1, _GLANCES_FOR_FOG + 1):
            adventurer.spot = spot_near(hold, hold.tile_of(adventurer), glance * roam)
            if hold.chart[adventurer.spot] == FOGGED and not _is_perilous(hold, adventurer.spot):
                return "exploring", 0
    home = hold.buildings.get(adventurer.home, hold.castle)
    adventurer.spot = spot_near(hold, hold.tile_of(home), roam // 2)
    return "idle", 0


def _is_perilous(hold: Hold, tile: int) -> bool:
    """In the range of a stronghold that has been seen."""
    place = Placed(0, tile % hold.size, tile // hold.size)
    stronghold = nearest(place, hold.strongholds.values(), hold.rules.foes.stronghold_range)
    return stronghold is not None and in_view(hold, stronghold)
