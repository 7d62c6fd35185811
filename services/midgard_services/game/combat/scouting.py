"""Scouting: ravens look inside a village, and fight only the ravens that stand there."""

from collections import Counter

from midgard_contracts.commands.combat import Scout
from midgard_contracts.events.combat import BattleFought, Odds, VillageScouted
from midgard_contracts.events.players import ShieldEnded
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import March, Site, Village
from midgard_contracts.state.training import village_at
from midgard_contracts.state.world import World, kind_of
from midgard_services.game.combat.battle import fight
from midgard_services.game.combat.clash import force_of, stacks_at, wage
from midgard_services.game.combat.protection import require_approachable, require_foe
from midgard_services.game.kernel.books import stock_of
from midgard_services.game.kernel.roles import scouts_of
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import muster, set_out, target_of, turn_home


def scout(world: World, sender: Sender, command: Scout) -> Events:
    muster(world, sender, command.village, command.units)
    if scouts_of(world.rules, command.units) != command.units:
        detail = "Scouting needs ravens, and no other units."
        raise RefusedError("requirements_not_met", detail, Facts(reason="scouts_only"))
    if site := world.site_at(command.x, command.y):
        require_approachable(world, sender.player, site)
    target = _require_scoutable(site)
    is_shielded = world.now_ms < world.players[sender.player].shield_until_ms
    if target.player and is_shielded and world.has(Change.SCOUTING_ENDS_SHIELD):
        yield ShieldEnded(sender.player)
    yield from set_out(world, sender, command, "scout")


def scouts_land(world: World, march: March) -> Events:
    target = _require_scoutable(target_of(world, march))
    has_left_lawfully = world.has(Change.PROTECTION_AT_DEPARTURE)
    (require_foe if has_left_lawfully else require_approachable)(world, march.player, target)
    # Putting its ready units on record would tell the owner that somebody had come.
    target = village_at(world, target, world.now_ms)
    yield from _pass_sentries(world, march, target)
    if march.units:
        yield _report(world, march, target)
    yield from turn_home(world, march)


def _pass_sentries(world: World, march: March, target: Village) -> Events:
    """With no raven there, there is no battle, and so nothing that the target could see."""
    rules = world.rules
    stacks = [stack for stack in stacks_at(world, target) if scouts_of(rules, stack.units)]
    if not stacks:
        return
    sentries = [scouts_of(rules, stack.units) for stack in stacks]
    outcome = fight(rules, "scout", march.units, sentries, Odds())
    battle = BattleFought(
        march=march.id,
        mission="scout",
        x=target.x,
        y=target.y,
        cell=kind_of(target),
        target=target.id,
        defender=target.player,
        attacker=force_of(march, outcome.attacker_survivors),
        defenders=tuple(map(force_of, stacks, outcome.defender_survivors, sentries)),
        odds=Odds(),
        winner=outcome.winner,
    )
    yield from wage(world, battle, stacks, outcome.strengths.weights)


def _report(world: World, march: March, target: Village) -> VillageScouted:
    units: Counter[str] = Counter()
    for stack in stacks_at(world, target):
        units.update(stack.units)
    return VillageScouted(
        player=march.player,
        march=march.id,
        village=target.id,
        owner=target.player,
        x=target.x,
        y=target.y,
        stock=stock_of(world, target),
        buildings={kind: tuple(levels) for kind, levels in target.buildings.items()},
        units=dict(units),
    )


def _require_scoutable(site: Site | None) -> Village:
    if not isinstance(site, Village) or kind_of(site) == "yggdrasil":
        detail = "Ravens scout a player's or an NPC's village."
        raise RefusedError("invalid_target", detail, Facts(reason="no_village"))
    return site
