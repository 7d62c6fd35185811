"""Farm lists: saved raids that are sent in one step."""

from msgspec.structs import replace

from midgard_contracts.commands.combat import DeleteFarmList, Raid, SaveFarmList, SendFarmList
from midgard_contracts.events.farm_lists import (
    FarmListDeleted,
    FarmListSaved,
    FarmListSent,
    SkippedTarget,
)
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.facts import Facts
from midgard_contracts.state.farm_lists import FarmList
from midgard_contracts.state.world import World
from midgard_services.game.combat.attack import raid
from midgard_services.game.kernel.guards import own_village
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def save_farm_list(world: World, sender: Sender, command: SaveFarmList) -> Events:
    village = own_village(world, sender, command.village)
    cells = [(target.x, target.y) for target in command.targets]
    for index, (x, y) in enumerate(cells):
        if (x, y) in cells[:index]:
            raise RefusedError("invalid_command", f"`targets` has {x},{y} twice. List it once.")
    most = world.rules.marches.farm_lists_per_player
    if command.farm_list:
        _own_list(world, sender, command.farm_list)
    elif len(world.players[sender.player].farm_lists) >= most:
        detail = f"A player may have {most} farm lists. Delete one first."
        raise RefusedError("too_many_lists", detail, Facts(limit=most))
    list_id = command.farm_list or sender.new_id
    yield FarmListSaved(sender.player, list_id, village.id, command.name, command.targets)


def send_farm_list(world: World, sender: Sender, command: SendFarmList) -> Events:
    saved = _own_list(world, sender, command.farm_list)
    marches: list[int] = []
    skipped = []
    for farm in saved.farms.values():
        raider = replace(sender, new_id=sender.new_id + len(marches))
        try:
            yield from raid(world, raider, Raid(saved.village, farm.x, farm.y, farm.units))
        except RefusedError as refused:
            skipped.append(SkippedTarget(farm.x, farm.y, refused.code))
        else:
            marches.append(raider.new_id)
    yield FarmListSent(saved.player, saved.id, saved.village, tuple(marches), tuple(skipped))


def delete_farm_list(world: World, sender: Sender, command: DeleteFarmList) -> Events:
    yield FarmListDeleted(sender.player, _own_list(world, sender, command.farm_list).id)


def delete_with_village(world: World, lost: VillageLost) -> Events:
    for saved in [world.farm_lists[each] for each in world.players[lost.player].farm_lists]:
        if saved.village == lost.village:
            yield FarmListDeleted(saved.player, saved.id)


def _own_list(world: World, sender: Sender, list_id: int) -> FarmList:
    saved = world.farm_lists.get(list_id)
    if saved is None or saved.player != sender.player:
        detail = f"You have no farm list {list_id}. Name one that `farm-lists` shows."
        raise RefusedError("not_found", detail)
    return saved
