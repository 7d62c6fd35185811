"""An army meets those who stand in a village or an oasis: the battle, the dead and the loot."""

from collections.abc import Callable, Generator, Sequence

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.combat import BattleFought, Bombardment, Force, Odds
from midgard_contracts.events.oases import OasisLooted
from midgard_contracts.ruleset.schema import WALL
from midgard_contracts.state.entities import Garrison, March, Oasis, Site, Stack, Village
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import NOTHING, Units
from midgard_services.game.combat.battle import fight
from midgard_services.game.combat.loot import exposure, load_of
from midgard_services.game.combat.points import dead_of, score
from midgard_services.game.kernel.books import catch_up, move_resources, move_units
from midgard_services.game.kernel.relations import attack_bonus_percent
from midgard_services.game.kernel.rule import Events
from midgard_services.game.movements.garrisons import end_if_empty, garrisons_at


def clash(
    world: World, march: March, site: Site, bombard: Callable[[Units], Bombardment] | None = None
) -> Generator[AnyEvent, None, bool]:
    """Returns whether the attacker won with a survivor. `bombard` tells a siege's shot."""
    yield from catch_up(world, site)
    stacks = stacks_at(world, site)
    wall = site.level(WALL) if isinstance(site, Village) else 0
    odds = odds_of(world, march.player, site.player, wall)
    outcome = fight(world.rules, march.mission, march.units, [s.units for s in stacks], odds)
    survivors = outcome.attacker_survivors
    won = outcome.winner == "attacker" and bool(survivors)
    store, exposed = exposure(world, site) if won else (site, NOTHING)
    loot = load_of(world.rules, march.mission, survivors, exposed, outcome.strengths.morale)
    battle = BattleFought(
        march=march.id,
        mission=march.mission,
        x=site.x,
        y=site.y,
        cell=kind_of(site),
        target=site.id,
        defender=site.player,
        attacker=force_of(march, survivors),
        defenders=tuple(map(force_of, stacks, outcome.defender_survivors)),
        odds=odds,
        winner=outcome.winner,
        exposed=exposed if won else None,
        loot=loot if won else None,
        bombardment=bombard(survivors) if won and bombard else None,
    )
    yield from wage(world, battle, stacks, outcome.strengths.weights)
    yield from move_resources(world, loot, store, march)
    if loot and store is not site:
        yield OasisLooted(store.player, store.id, site.id)
    return won


def wage(
    world: World, battle: BattleFought, stacks: Sequence[Stack], weights: Sequence[int]
) -> Events:
    """Tell a battle, bury its dead and score it."""
    yield battle
    yield from move_units(world, dead_of(battle.attacker), world.marches[battle.march], "battle")
    for stack, force in zip(stacks, battle.defenders or (), strict=True):
        yield from move_units(world, dead_of(force), stack, "battle")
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
