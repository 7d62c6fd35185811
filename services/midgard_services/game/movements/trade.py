"""Merchants, and sending resources with them."""

from msgspec.structs import replace

from midgard_contracts.commands.movements import SendResources
from midgard_contracts.events.trade import ResourcesDelivered
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import MARKET, Ruleset
from midgard_contracts.state.allowances import free_merchants
from midgard_contracts.state.entities import March, Offer, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.game.kernel.books import move_resources, require_resources, stock_of
from midgard_services.game.kernel.guards import own_village, require_buildings
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import require_room, start_of, target_of, turn_home
from midgard_services.game.movements.travel import way_ms


def send_resources(world: World, sender: Sender, command: SendResources) -> Events:
    village = own_village(world, sender, command.village)
    target = _require_customer(village, world.site_at(command.x, command.y))
    load = Resources.of(command.resources)
    require_shipment(world, village, load)
    require_room(world, village)
    yield from ship(world, sender.new_id, load, village, target)


def merchants_land(world: World, march: March) -> Events:
    target = _require_customer(world.villages[march.village], target_of(world, march))
    load = stock_of(world, march)
    yield from move_resources(world, load, march, target)
    if target.player != march.player:
        yield ResourcesDelivered(target.player, target.id, march.id, march.player, load)
    yield from turn_home(world, march)


def merchants_for(rules: Ruleset, load: Resources) -> int:
    return round_up(load.total(), rules.trade.merchant_carry)


def require_shipment(world: World, village: Village, load: Resources) -> None:
    require_buildings(village, {MARKET: 1}, "Trade")
    require_resources(world, village, load)
    needed, free = merchants_for(world.rules, load), free_merchants(world, village)
    if free < needed:
        carry = world.rules.trade.merchant_carry
        detail = f"Needs {needed} merchants, who carry {carry} each; there are {free} free."
        facts = Facts(needed={"merchants": needed}, present={"merchants": free})
        raise RefusedError("not_enough_merchants", detail, facts)


def ship(
    world: World,
    march_id: int,
    load: Resources,
    source: Village | Offer,
    target: Village,
    offer: int = 0,
) -> Events:
    home = source if isinstance(source, Village) else world.villages[source.village]
    duration_ms = way_ms(home, target.x, target.y, world.rules.trade.merchant_speed)
    start = start_of(world, home, march_id, "trade", (target.x, target.y), duration_ms, target)
    yield replace(start, merchants=merchants_for(world.rules, load), offer=offer)
    yield from move_resources(world, load, source, world.marches[march_id])


def _require_customer(village: Village, site: Site | None) -> Village:
    if not isinstance(site, Village) or site is village or not site.player:
        detail = "Merchants go to another village that a player owns."
        raise RefusedError("invalid_target", detail, Facts(reason="no_players_village"))
    return site
