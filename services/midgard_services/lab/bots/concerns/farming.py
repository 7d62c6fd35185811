"""Farming: keep a list of neighbours that can be raided cheaply, and send it in one step."""

from collections import Counter
from typing import Final

from midgard_contracts.commands.combat import (
    DeleteFarmList,
    FarmTarget,
    SaveFarmList,
    SendFarmList,
)
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_contracts.views import FarmListView
from midgard_services.lab.bots.concerns.raiding import plan_sortie, wants_loot
from midgard_services.lab.bots.restraint import is_fair_game, note_strike
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import heads, share_of, strikers

_REVISES_EVERY_MS: Final = 3 * DAY_MS
_CELLS_WEIGHED: Final = 10
_LEAST_FARMS: Final = 2
# No one farm takes more of the army, and a farm that kills more of its party is dropped.
_PARTY_PERCENT: Final = 25
_BEARABLE_LOSS_PERCENT: Final = 15
_REST_MS: Final = HOUR_MS


def farm(steward: Steward) -> None:
    if not (steward.is_seasoned and steward.temperament.farms and steward.is_seat):
        return
    lists = (each for each in steward.sight.farm_lists if each.village_id == steward.village.id)
    saved = next(lists, None)
    if saved and (kept := _worth_keeping(saved)) != _targets_of(saved):
        _save(steward, saved, kept)
    elif steward.about_every(_REVISES_EVERY_MS):
        _save(steward, saved, _draw_up(steward))
    elif saved:
        _send(steward, saved)


def _targets_of(saved: FarmListView) -> list[FarmTarget]:
    return [FarmTarget(each.x, each.y, each.units) for each in saved.targets]


def _worth_keeping(saved: FarmListView) -> list[FarmTarget]:
    return [
        FarmTarget(each.x, each.y, each.units)
        for each in saved.targets
        if 100 * heads((each.last and each.last.losses) or {})
        <= _BEARABLE_LOSS_PERCENT * heads(each.units)
    ]


def _draw_up(steward: Steward) -> list[FarmTarget]:
    """Only cells that it has fought at or scouted, with parties that can all be out at once."""
    memory = steward.memory
    left = Counter(strikers(steward.rules, steward.at_home))
    most, targets = share_of(left, _PARTY_PERCENT), []
    for cell in memory.villages_near(steward.village)[:_CELLS_WEIGHED] if most else ():
        is_allowed = not cell.player_id or is_fair_game(steward, cell.player_id)
        sortie = (
            is_allowed and (cell.x, cell.y) in memory.intel and plan_sortie(steward, cell, most)
        )
        if sortie and Counter(sortie.party) <= left:
            left -= Counter(sortie.party)
            targets.append(FarmTarget(cell.x, cell.y, sortie.party))
    return targets


def _save(steward: Steward, saved: FarmListView | None, targets: list[FarmTarget]) -> None:
    if len(targets) >= _LEAST_FARMS:
        list_id = saved.id if saved else None
        steward.commands.append(SaveFarmList(steward.village.id, "Farms", tuple(targets), list_id))
    elif saved:
        steward.commands.append(DeleteFarmList(saved.id))


def _send(steward: Steward, saved: FarmListView) -> None:
    ready = [each for each in saved.targets if not (each.next_raid_ms or each.protection)]
    needed = sum((Counter(each.units) for each in ready), Counter[str]())
    if len(ready) < _LEAST_FARMS or not needed <= Counter(steward.at_home):
        return
    if not wants_loot(steward):
        return
    steward.commands.append(SendFarmList(saved.id))
    steward.take(needed)
    raided = {(each.x, each.y) for each in ready}
    for cell in steward.memory.neighbours:
        if (cell.x, cell.y) in raided:
            note_strike(steward, cell, steward.now_ms)
            steward.shun(cell, _REST_MS)
