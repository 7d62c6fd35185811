"""An army meets those who stand in a village or an oasis: the battle, the dead and the loot."""

from collections.abc import Callable, Generator, Sequence

from msgspec.structs import replace

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.combat import BattleFought, Bombardment, Damage, Force, Odds
from midgard_contracts.events.oases import OasisLooted
from midgard_contracts.ruleset.schema import WALL
from midgard_contracts.state.entities import Garrison, March, Oasis, Site, Stack, Village
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import NOTHING, Units
from midgard_services.game.combat.battle import Strengths, engine_damage, fight, may_loot
from midgard_services.game.combat.loot import exposure, load_of
from midgard_services.game.combat.points import score
from midgard_services.game.kernel.books import catch_up, move_units
from midgard_services.game.kernel.relations import attack_bonus_percent
from midgard_services.game.kernel.rule import Events
from midgard_services.game.map.ruin import raze
from midgard_services.game.movements.garrisons import end_if_empty, garrisons_at
from midgard_services.game.movements.offers import take_goods
from midgard_services.game.villages.economy import set_level


def clash(
    world: World, march: March, site: Site, bombard: Callable[[Units], Bombardment] | None = None
) -> Generator[AnyEvent, None, bool]:
    """Returns whether the attacker won with a survivor. `bombard` tells a siege's shot."""
    yield from catch_up(world, site)
    stacks = stacks_at(world, site)
    wall = site.level(WALL) if isinstance(site, Village) else 0
    defender = world.keeper_of(site)
    odds = odds_of(world, march.player, defender, wall)
    if not site.player:  # Morale would make the smallest ally the best holder of Yggdrasil.
        odds = replace(odds, defender_population=None)
    outcome = fight(world.rules, march.mission, march.units, [s.units for s in stacks], odds)
    survivors = outcome.attacker_survivors
    won = outcome.winner == "attacker" and bool(survivors)
    loots = may_loot(world.rules, march.mission, outcome)
    store, exposed = exposure(world, site) if loots else (site, NOTHING)
    loot = load_of(world.rules, march.mission, survivors, exposed, outcome.strengths.morale)
    battle = BattleFought(
        march=march.id,
        mission=march.mission,
        x=site.x,
        y=site.y,
        cell=kind_of(site),
        target=site.id,
        defender=defender,
        attacker=force_of(march, survivors),
        defenders=tuple(map(force_of, stacks, outcome.defender_survivors)),
        odds=odds,
        winner=outcome.winner,
        exposed=exposed if loots else None,
        loot=loot if loots else None,
        bombardment=bombard(survivors) if won and bombard else None,
        damage=_damage(world, march, site, outcome.strengths),
    )
    yield from wage(world, battle, stacks, outcome.strengths.weights)
    yield from take_goods(world, loot, store, march)
    if loot and store is not site:
        yield OasisLooted(store.player, store.id, site.id)
    if isinstance(site, Village):
        for damage in battle.damage:
            yield from lower(world, site, damage.building, damage.level_after)
    return won


def lower(world: World, village: Village, building: str, level: int) -> Events:
    """Bring the highest copy of a building down to a level."""
    if level < (highest := village.level(building)):
        index = village.buildings[building].index(highest)
        yield from set_level(world, village, building, index, level)


def raze_if_ruined(world: World, site: Site) -> Events:
    """A village with no population is razed, unless it is its owner's only one."""
    is_ruined = isinstance(site, Village) and site.player and not site.population
    if is_ruined and len(world.players[site.player].villages) > 1:
        yield from raze(world, world.villages[site.id])


def wage(
    world: World, battle: BattleFought, stacks: Sequence[Stack], weights: Sequence[int]
) -> Events:
    """Tell a battle, bury its dead and score it."""
    yield battle
    yield from move_units(world, battle.attacker.dead, world.marches[battle.march], "battle")
    for stack, force in zip(stacks, battle.defenders or (), strict=True):
        yield from move_units(world, force.dead, stack, "battle")
        if isinstance(stack, Garrison):
            yield from end_if_empty(world, stack)
    yield from score(world.rules, battle, weights)


def stacks_at(world: World, site: Site) -> list[Stack]:
    return [site, *garrisons_at(world, site)] if site.units else [*garrisons_at(world, site)]


def odds_of(world: World, attacker_id: int, defender_id: int, wall: int) -> Odds:
    attacking = world.players[attacker_id].population
    if not defender_id:
        return Odds(wall, attacking)
    bonus = attack_bonus_percent(world, attacker_id, defender_id)
    return Odds(wall, attacking, world.players[defender_id].population, bonus)


def force_of(stack: Stack, survivors: Units, fighters: Units | None = None) -> Force:
    """All of a stack fights, unless `fighters` names a part."""
    home = (
        0 if isinstance(stack, Oasis) else stack.id if isinstance(stack, Village) else stack.village
    )
    return Force(stack.player, home, dict(fighters or stack.units), survivors)


def _damage(world: World, march: March, site: Site, strengths: Strengths) -> tuple[Damage, ...]:
    """An NPC's buildings are fixed."""
    if not (isinstance(site, Village) and site.player):
        return ()
    aim = march.building, site.level(march.building)
    return engine_damage(world.rules, march.mission, march.units, strengths, site.level(WALL), aim)
