"""Blows, and what follows when one is fatal."""

from midgard_contracts.holds.events import (
    AdventurerDied,
    BuildingFell,
    EnemySlain,
    StrongholdRazed,
)
from midgard_contracts.holds.rules import ROAD
from midgard_services.holds.game.entities import Adventurer, Building, Enemy, Stronghold, within
from midgard_services.holds.game.gold import move_gold
from midgard_services.holds.game.growth import gain_xp, sight_of, softened
from midgard_services.holds.game.state import Hold


def wound_foe(hold: Hold, foe: Enemy | Stronghold, blow: int, by: Adventurer | None) -> None:
    foe.hp -= blow
    if isinstance(foe, Stronghold):
        if foe.hp <= 0:
            _raze(hold, foe)
    elif foe.hp <= 0:
        _slay(hold, foe, by)
    elif by and foe.target not in hold.adventurers:
        foe.target = by.id


def wound_adventurer(hold: Hold, adventurer: Adventurer, blow: int) -> None:
    adventurer.hp -= softened(hold, adventurer, blow)
    if adventurer.hp > 0:
        return
    del hold.adventurers[adventurer.id]
    hold.adventurers_died += 1
    if home := hold.buildings.get(adventurer.home):
        home.housed -= 1
    lost = move_gold(hold, adventurer, "grave", adventurer.gold)
    hold.events.append(
        AdventurerDied(adventurer.id, adventurer.kind, adventurer.level, tick=hold.tick, gold=lost)
    )


def damage_building(hold: Hold, building: Building, blow: int) -> None:
    building.hp = max(0, building.hp - blow)
    if building.hp:
        return
    for adventurer in hold.adventurers.values():
        if adventurer.inside == building.id:
            adventurer.inside = 0
            adventurer.think_again()
        if adventurer.home == building.id:
            adventurer.home = 0
    if building is hold.castle:
        return
    if building.kind == ROAD:
        del hold.roads[hold.tile_of(building)]
        hold.roads_changed()
    else:
        del hold.buildings[building.id]
    hold.events.append(BuildingFell(building.id, building.kind, tick=hold.tick))


def _slay(hold: Hold, enemy: Enemy, by: Adventurer | None) -> None:
    del hold.enemies[enemy.id]
    hold.enemies_slain += 1
    if by:
        kind = hold.rules.enemies[enemy.kind]
        by.kills += 1
        loot = move_gold(hold, "loot", by, kind.gold)
        hold.events.append(EnemySlain(enemy.id, enemy.kind, by.id, tick=hold.tick, gold=loot))
        _share_xp(hold, enemy, kind.xp)


def _raze(hold: Hold, stronghold: Stronghold) -> None:
    del hold.strongholds[stronghold.id]
    figures, left = hold.rules.strongholds[stronghold.id - 1], len(hold.strongholds)
    plunder = move_gold(hold, "plunder", hold, figures.gold)
    hold.events.append(StrongholdRazed(stronghold.id, left, tick=hold.tick, gold=plunder))
    _share_xp(hold, stronghold, figures.xp)


def _share_xp(hold: Hold, fallen: Enemy | Stronghold, xp: int) -> None:
    """Every fighter who is out and sees the fall learns from it in full."""
    for one in hold.adventurers.values():
        fights = not one.inside and not hold.rules.classes[one.kind].repairs
        if fights and within(one, fallen, sight_of(hold, one)):
            gain_xp(hold, one, xp)
