"""What a battle scores."""

from collections.abc import Iterable, Sequence

from midgard_contracts.events.combat import BattleFought, Force
from midgard_contracts.events.players import PointsScored
from midgard_contracts.ruleset.schema import Ruleset
from midgard_services.game.kernel.arithmetic import apportion
from midgard_services.game.kernel.rule import Events


def score(rules: Ruleset, battle: BattleFought, weights: Sequence[int]) -> Events:
    """`weights` are the defending stacks' parts of the defence."""
    defenders = battle.defenders or ()
    attack = _points_for(rules, defenders)
    plunder = battle.loot.total() if battle.loot else 0
    if attack or plunder:
        yield PointsScored(battle.attacker.player, attack=attack, plunder=plunder)

    if not (defence := _points_for(rules, (battle.attacker,))):
        return
    parts: dict[int, int] = {}
    for force, weight in zip(defenders, weights, strict=True):
        parts[force.player] = parts.get(force.player, 0) + weight
    if not any(parts.values()):
        parts = {battle.defender: 1}
    shares = apportion(defence, list(parts.values()))
    for player, share in zip(parts, shares, strict=True):
        if player and share:
            yield PointsScored(player, defence=share)


def _points_for(rules: Ruleset, beaten: Iterable[Force]) -> int:
    cost = 0
    for force in beaten:
        for kind, count in force.units.items():
            if (dead := count - force.survivors.get(kind, 0)) and (unit := rules.units.get(kind)):
                cost += unit.cost.total() * dead
    return cost * rules.combat.points_percent // 100
