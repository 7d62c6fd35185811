"""Claiming an oasis: a wild one in one battle, a held one by wearing down its loyalty."""

from midgard_contracts.commands.map import ClaimOasis
from midgard_contracts.events.oases import ClaimFailed, LoyaltyLowered
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.accrual import loyalty_at
from midgard_contracts.state.entities import March, Oasis, Site
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS, Units
from midgard_services.game.combat.attack import muster_army
from midgard_services.game.combat.clash import clash
from midgard_services.game.combat.protection import (
    open_hostilities,
    require_attackable,
    require_lawful_landing,
)
from midgard_services.game.kernel.roles import count_role
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.map.oases import link, linking_village, require_nearest_of_type
from midgard_services.game.movements.marching import set_out, target_of, turn_home


def claim_oasis(world: World, sender: Sender, command: ClaimOasis) -> Events:
    village = muster_army(world, sender, command.village, command.units)
    oasis = _require_oasis(world.site_at(command.x, command.y))
    require_attackable(world, sender.player, oasis)
    _require_hero(world.rules, command.units)
    linked = linking_village(world, village, oasis)
    if world.rules.oases.nearest_of_type_first and not oasis.player:
        require_nearest_of_type(world, linked, oasis)
    yield from open_hostilities(world, village, oasis, "claim_oasis")
    yield from set_out(world, sender, command, "claim_oasis")


def claim_lands(world: World, march: March) -> Events:
    oasis = _require_oasis(target_of(world, march))
    require_lawful_landing(world, march, oasis)
    if (yield from clash(world, march, oasis)):
        try:
            yield from _press_claim(world, march, oasis)
        except RefusedError as why:
            yield ClaimFailed(march.player, march.id, oasis.x, oasis.y, why.code, why.detail)
    yield from turn_home(world, march)


def _press_claim(world: World, march: March, oasis: Oasis) -> Events:
    rules = world.rules.oases
    _require_hero(world.rules, march.units)
    if oasis.player:
        loyalty = loyalty_at(oasis, rules, world.now_ms) - rules.loyalty_per_claim * GRAINS
        yield LoyaltyLowered(oasis.player, oasis.id, max(0, loyalty))
        if loyalty > 0:
            return
    yield from link(world, oasis, linking_village(world, world.villages[march.village], oasis))


def _require_oasis(site: Site | None) -> Oasis:
    if not isinstance(site, Oasis):
        raise RefusedError("invalid_target", "Name a cell with an oasis.", Facts(reason="no_oasis"))
    return site


def _require_hero(rules: Ruleset, units: Units) -> None:
    if rules.oases.needs_hero and not count_role(rules, units, "hero"):
        raise RefusedError("hero_required", "A claim needs the hero, who must survive its battle.")
