"""Reinforcing, and the garrisons that come of it."""

from midgard_contracts.commands.movements import DismissGuests, Reinforce, WithdrawUnits
from midgard_contracts.events.marches import GarrisonEnded, GarrisonFormed, MarchStarted
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import Garrison, March, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Units
from midgard_services.game.kernel.books import move_units
from midgard_services.game.kernel.guards import require_units
from midgard_services.game.kernel.relations import are_allies, require_at_home
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import (
    end_of,
    muster,
    require_room,
    set_out,
    target_of,
)
from midgard_services.game.movements.travel import speed_of, way_ms


def reinforce(world: World, sender: Sender, command: Reinforce) -> Events:
    village = muster(world, sender, command.village, command.units)
    _require_welcome(world, village, world.site_at(command.x, command.y))
    yield from set_out(world, sender, command, "reinforce")


def reinforcement_lands(world: World, march: March) -> Events:
    site = _require_welcome(world, world.villages[march.village], target_of(world, march))
    yield from station(world, march, site)


def station(world: World, march: March, site: Site) -> Events:
    """End a march in a garrison. Units at Yggdrasil are fed by their home village."""
    garrison = next((g for g in garrisons_at(world, site) if g.village == march.village), None)
    if garrison is None:
        fed_by = _host_of(world, site).id if site.player else march.village
        yield GarrisonFormed(march.player, march.id, site.player, march.village, site.id, fed_by)
        garrison = world.garrisons[march.id]
    yield from move_units(world, march.units, march, garrison)
    yield end_of(march)


def withdraw_units(world: World, sender: Sender, command: WithdrawUnits) -> Events:
    garrison = world.garrisons.get(command.garrison)
    if garrison is None or garrison.player != sender.player:
        detail = f"You have no garrison {command.garrison}. Name one that your village lists."
        raise RefusedError("not_found", detail)
    units = command.units or garrison.units
    require_units(world, garrison, units)
    require_room(world, world.villages[garrison.village])
    yield from _march_home(world, garrison, units, sender.new_id)


def dismiss_guests(world: World, sender: Sender, command: DismissGuests) -> Events:
    garrison = world.garrisons.get(command.garrison)
    if garrison is None or world.villages[garrison.fed_by].player != sender.player:
        detail = f"You host no garrison {command.garrison}. Name one of your village's `guests`."
        raise RefusedError("not_found", detail)
    yield from _march_home(world, garrison, garrison.units, sender.new_id)


def send_home(world: World, garrison: Garrison) -> Events:
    """The march takes over the garrison's id, so no order need stand behind it."""
    yield from _march_home(world, garrison, garrison.units, garrison.id)


def garrisons_at(world: World, site: Site) -> list[Garrison]:
    if not world.keeper_of(site):
        return []
    guests = map(world.garrisons.__getitem__, _host_of(world, site).guests)
    return [garrison for garrison in guests if garrison.site == site.id]


def end_if_empty(world: World, garrison: Garrison) -> Events:
    if not garrison.units:
        yield GarrisonEnded(garrison.player, garrison.id, world.villages[garrison.fed_by].player)


def _require_welcome(world: World, village: Village, site: Site | None) -> Site:
    if site is None or site is village or not (host := world.keeper_of(site)):
        detail = "Reinforcements go to another village, or an oasis, of your own or an ally's."
        raise RefusedError("invalid_target", detail, Facts(reason="no_host"))
    if not are_allies(world, village.player, host):
        detail = f"The owner of {site.x},{site.y} would have to be your ally."
        raise RefusedError("not_allied", detail, Facts(player=host))
    if site.player:
        require_at_home(world, village.player, host)
    return site


def _host_of(world: World, site: Site) -> Village:
    return site if isinstance(site, Village) else world.villages[site.village]


def _march_home(world: World, garrison: Garrison, units: Units, march_id: int) -> Events:
    home = world.villages[garrison.village]
    site = world.site(garrison.site) or home
    yield MarchStarted(
        player=garrison.player,
        march=march_id,
        mission="withdraw",
        watcher=0,
        village=home.id,
        from_x=home.x,
        from_y=home.y,
        x=site.x,
        y=site.y,
        arrives_ms=world.now_ms + way_ms(home, site.x, site.y, speed_of(world.rules, units)),
        returning=True,
    )
    yield from move_units(world, units, garrison, world.marches[march_id])
    yield from end_if_empty(world, garrison)
