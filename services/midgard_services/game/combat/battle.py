"""The arithmetic of a battle. The resolver, quotes and explanations all call `fight`."""

from collections.abc import Sequence
from math import isqrt

from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.events.combat import Damage, Odds, Winner
from midgard_contracts.ruleset.schema import WALL, Creature, Ruleset, Unit
from midgard_contracts.values import Mission, Units
from midgard_services.game.combat import proportions
from midgard_services.game.kernel.roles import Role, count_role, of_role, scouts_of


class Strengths(Struct, frozen=True, gc=False):
    """Each step on the way to A and D, which are `attack` and `defence` over `scale`.

    Morale is a numerator and a denominator. `cavalry` of `heads` is the cavalry share, and
    `weights` is each defending stack's blended defence, times `heads`.
    """

    attack: int
    defence: int
    scale: int = 1
    attack_sum: int = 0
    morale: tuple[int, int] = (1, 1)
    cavalry: int = 0
    heads: int = 1
    weights: tuple[int, ...] = ()
    wall: int = 0


class Outcome(Struct, frozen=True, gc=False):
    strengths: Strengths
    winner: Winner
    attacker_survivors: Units
    defender_survivors: tuple[Units, ...]


def fight(
    rules: Ruleset, mission: Mission, attackers: Units, defenders: Sequence[Units], odds: Odds
) -> Outcome:
    if mission == "intercept":
        return _fight_escorts(rules, attackers, defenders, odds)
    scouting = mission == "scout"
    strengths = (
        _scout_strengths(rules, attackers, defenders)
        if scouting
        else _strengths(rules, attackers, defenders, odds)
    )
    attack, defence = strengths.attack, strengths.defence
    winner: Winner = "attacker" if attack > defence else "defender" if defence > attack else "draw"
    if (losses := rules.losses) and not scouting:
        is_raid = mission == "raid"
        stacks = [
            proportions.survivors(losses, each, defence, attack, is_raid) for each in defenders
        ]
        survivors = proportions.survivors(losses, attackers, attack, defence, is_raid)
        return Outcome(strengths, winner, survivors, tuple(stacks))
    survivors = _winners(rules, attackers, attack, defence)
    if mission == "raid":
        survivors = _raiders(rules, attackers, survivors, won=winner == "attacker")
    kept = [
        dict(stack) if scouting else _winners(rules, stack, defence, attack) for stack in defenders
    ]
    return Outcome(strengths, winner, survivors, tuple(kept))


def may_loot(rules: Ruleset, mission: Mission, outcome: Outcome) -> bool:
    """A winner loots. So does a beaten raider, where losses are in proportion."""
    is_beaten_raid = mission == "raid" and rules.losses is not None
    return bool(outcome.attacker_survivors) and (outcome.winner == "attacker" or is_beaten_raid)


def engine_damage(
    rules: Ruleset,
    mission: Mission,
    attackers: Units,
    strengths: Strengths,
    wall: int,
    aim: tuple[str, int],
) -> tuple[Damage, ...]:
    """What rams do to a player's `wall`, and then catapults to the building and level `aim`."""
    if rules.sieges is None or mission not in ("attack", "siege", "conquer"):
        return ()
    levels = dict((aim, (WALL, wall)))
    volleys: list[tuple[Role, str]] = [("ram", WALL)]
    if mission == "siege":
        volleys.append(("catapult", aim[0]))
    damage = []
    for role, building in volleys:
        if engines := count_role(rules, attackers, role):
            dealt = proportions.damage_hundredths(
                rules.sieges, engines, strengths.attack, strengths.defence
            )
            before = levels[building]
            levels[building] = proportions.level_after(before, dealt)
            damage.append(Damage(building, engines, dealt, before, levels[building]))
    return tuple(damage)


def attack_power(rules: Ruleset, units: Units) -> int:
    power = 0
    for kind, count in units.items():
        power += rules.units[kind].attack * count
    return power


def _fight_escorts(
    rules: Ruleset, attackers: Units, parties: Sequence[Units], odds: Odds
) -> Outcome:
    """Settlers do not fight. They all go on if their escort wins."""
    settlers = [of_role(rules, party, "settler") for party in parties]
    escorts = [
        {kind: count for kind, count in party.items() if kind not in own}
        for party, own in zip(parties, settlers, strict=True)
    ]
    outcome = fight(rules, "attack", attackers, escorts, replace(odds, wall=0))
    if outcome.winner != "defender":
        return outcome
    kept = zip(outcome.defender_survivors, settlers, strict=True)
    return replace(outcome, defender_survivors=tuple([escort | own for escort, own in kept]))


def _morale(rules: Ruleset, odds: Odds) -> tuple[int, int]:
    defending, attacking = odds.defender_population, odds.attacker_population
    if defending is None or defending >= attacking:
        return 1, 1
    least = rules.combat.least_morale_percent
    return (least, 100) if 100 * defending < least * attacking else (defending, attacking)


def _strengths(
    rules: Ruleset, attackers: Units, defenders: Sequence[Units], odds: Odds
) -> Strengths:
    infantry = cavalry = rams = 0
    for kind, count in attackers.items():
        unit = rules.units[kind]
        infantry += count if unit.unit_class == "infantry" else 0
        cavalry += count if unit.unit_class == "cavalry" else 0
        rams += count if unit.role == "ram" else 0
    heads = infantry + cavalry or 1
    weights = tuple([_blended_defence(rules, stack, cavalry, heads) for stack in defenders])

    wall = max(0, odds.wall - rams // rules.combat.rams_per_wall_level)
    defence_sum = sum(weights) + rules.buildings[WALL].effect_at(wall) * heads
    wall_percent = 100 + rules.combat.wall_bonus_percent * wall

    attack_sum = attack_power(rules, attackers)
    numerator, denominator = morale = _morale(rules, odds)
    return Strengths(
        attack=attack_sum * numerator * (100 + odds.attack_bonus_percent) * heads,
        defence=defence_sum * wall_percent * denominator,
        scale=100 * denominator * heads,
        attack_sum=attack_sum,
        morale=morale,
        cavalry=cavalry,
        heads=heads,
        weights=weights,
        wall=wall,
    )


def _blended_defence(rules: Ruleset, stack: Units, cavalry: int, heads: int) -> int:
    total = 0
    for kind, count in stack.items():
        defender: Unit | Creature = rules.units.get(kind) or rules.animals[kind]
        total += count * (defender.v_infantry * (heads - cavalry) + defender.v_cavalry * cavalry)
    return total


def _scout_strengths(rules: Ruleset, attackers: Units, defenders: Sequence[Units]) -> Strengths:
    visitors, *sentries = [sum(scouts_of(rules, s).values()) for s in (attackers, *defenders)]
    attack = rules.combat.scout_attack * visitors
    weights = tuple([rules.combat.scout_defence * count for count in sentries])
    return Strengths(attack, sum(weights), attack_sum=attack, weights=weights)


def _winners(rules: Ruleset, units: Units, own: int, other: int) -> Units:
    """round(count * margin^(halves / 2)) of each kind. The weaker or equal side keeps none."""
    if own <= other:
        return {}
    halves = rules.combat.survivor_exponent_halves
    gap, whole = (own - other) ** halves, own**halves
    kept = {}
    for kind, count in units.items():
        if left := (isqrt(4 * count * count * gap // whole) + 1) // 2:
            kept[kind] = left
    return kept


def _raiders(rules: Ruleset, sent: Units, survivors: Units, won: bool) -> Units:
    percent = rules.combat.raid_win_keeps_percent if won else rules.combat.raid_loss_keeps_percent
    kept = {}
    for kind, count in sent.items():
        if left := max(survivors.get(kind, 0), count * percent // 100):
            kept[kind] = left
    return kept
