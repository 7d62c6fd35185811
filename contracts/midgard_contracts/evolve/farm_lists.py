"""Folding the events of farm lists, and the outcomes of the raids that they list."""

from typing import Final

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.farm_lists import FarmListDeleted, FarmListSaved, FarmListSent
from midgard_contracts.events.marches import MarchThwarted
from midgard_contracts.evolve.players import touch_player
from midgard_contracts.state.farm_lists import Farm, FarmList, RaidResult
from midgard_contracts.state.world import Appliers, World


def _saved(world: World, event: FarmListSaved) -> None:
    farms = {
        world.grid.tile(each.x, each.y): Farm(each.x, each.y, each.units) for each in event.targets
    }
    if (saved := world.farm_lists.get(event.farm_list)) is None:
        world.farm_lists[event.farm_list] = FarmList(
            event.farm_list, event.player, event.village, event.name, farms
        )
        touch_player(world, event.player).farm_lists.append(event.farm_list)
        return
    for tile, farm in farms.items():
        if saved.village == event.village and tile in saved.farms:
            farm.last = saved.farms[tile].last
    saved.village, saved.name, saved.farms = event.village, event.name, farms


def _deleted(world: World, event: FarmListDeleted) -> None:
    del world.farm_lists[event.farm_list]
    touch_player(world, event.player).farm_lists.remove(event.farm_list)


def _sent(world: World, event: FarmListSent) -> None:
    codes = {world.grid.tile(each.x, each.y): each.code for each in event.skipped}
    farms = world.farm_lists[event.farm_list].farms
    for tile, farm in farms.items():
        farm.skipped = codes.get(tile)
    world.reserve_ids(len(farms))


def _battle_fought(world: World, event: BattleFought) -> None:
    raider = event.attacker
    if event.mission == "raid" and world.players[raider.player].farm_lists:
        won = event.winner == "attacker" and bool(raider.survivors)
        result = RaidResult(world.now_ms, "won" if won else "lost", raider.dead, event.loot)
        _note(world, event.march, result)


def _march_thwarted(world: World, event: MarchThwarted) -> None:
    if event.mission == "raid":
        _note(world, event.march, RaidResult(world.now_ms, "turned_back", code=event.code))


def _note(world: World, march_id: int, result: RaidResult) -> None:
    """Any raid from a list's village counts, whether or not the list sent it."""
    march = world.marches[march_id]
    for saved in map(world.farm_lists.__getitem__, world.players[march.player].farm_lists):
        farm = saved.farms.get(world.grid.tile(march.x, march.y))
        if farm and saved.village == march.village:
            farm.last = result


APPLY: Final[Appliers] = {
    FarmListSaved: _saved,
    FarmListDeleted: _deleted,
    FarmListSent: _sent,
    BattleFought: _battle_fought,
    MarchThwarted: _march_thwarted,
}
